package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/cataloggen/probe"
)

// statesRequest contains the options for generating the synthetic states of the census.
type statesRequest struct {
	// binary, if set, is the path of a provider release to use instead of the pinned one.
	binary string
	// sample is the number of types to select at random, or 0 for all.
	sample int
	seed   uint64
}

type stateFile struct {
	Version          int             `json:"version"`
	TerraformVersion string          `json:"terraform_version"`
	Serial           int             `json:"serial"`
	Lineage          string          `json:"lineage"`
	Resources        []stateResource `json:"resources"`
}

type stateResource struct {
	Mode      string          `json:"mode"`
	Type      string          `json:"type"`
	Name      string          `json:"name"`
	Provider  string          `json:"provider"`
	Instances []stateInstance `json:"instances"`
}

type stateInstance struct {
	SchemaVersion int            `json:"schema_version"`
	Attributes    jsontext.Value `json:"attributes"`
}

// writeStates writes PROVIDER.tfstate, and PROVIDER.refused.json with the error for each type that has no state.
func writeStates(ctx context.Context, l lab, sandbox *probe.Sandbox, p pin, outDir string, request statesRequest) error {
	if p.Offline == nil {
		return fmt.Errorf("overrides.json specifies no offline settings for %s", p.getProviderName())
	}
	pinned, err := l.findProviderBinary(p)
	if err != nil {
		return err
	}
	process, provider, err := startConfiguredProvider(ctx, p, cmp.Or(request.binary, pinned), sandbox)
	if err != nil {
		return err
	}
	defer process.Close()
	successor, later := process, Provider{}
	if request.binary != "" {
		if successor, later, err = startConfiguredProvider(ctx, p, pinned, sandbox); err != nil {
			return err
		}
		defer successor.Close()
	}

	file, rejected := stateFile{Version: 4, TerraformVersion: "1.11.5", Serial: 1, Lineage: "census"}, map[string]string{}
	for _, tfType := range request.sampleTypes(slices.Sorted(maps.Keys(provider.Resources))) {
		resource := provider.Resources[tfType]
		states, err := process.SynthesizeStates(ctx, tfType, resource, p.Offline.Hints[tfType].unwrapValues(), probe.Successor{Provider: successor, Resource: later.Resources[tfType]})
		if err != nil {
			rejected[tfType] = err.Error()
		}
		for i, attributes := range states {
			file.Resources = append(file.Resources, stateResource{
				Mode: "managed", Type: tfType, Name: []string{"least", "most"}[i], Provider: "provider[" + strconv.Quote(p.formatMirrorAddress()) + "]",
				Instances: []stateInstance{{resource.Version, attributes}},
			})
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := os.MkdirAll(outDir, 0o700); err != nil {
		return err
	}
	if err := writeJSON(filepath.Join(outDir, p.getProviderName()+".tfstate"), file); err != nil {
		return err
	}
	return writeJSON(filepath.Join(outDir, p.getProviderName()+".refused.json"), rejected)
}

func startConfiguredProvider(ctx context.Context, p pin, binary string, sandbox *probe.Sandbox) (*probe.Provider, Provider, error) {
	provider, err := fetchSchemas(ctx, p, binary, sandbox.BuildEnv())
	if err != nil {
		return nil, provider, err
	}
	process := probe.NewProvider(binary, sandbox.BuildEnv())
	if err := process.Configure(ctx, provider.Config, p.Offline.Settings.unwrapValues()); err != nil {
		process.Close()
		return nil, provider, err
	}
	// A type that calls its API while it plans may retry for minutes.
	process.Timeout = 10 * time.Second
	return process, provider, nil
}

func (r statesRequest) sampleTypes(types []string) []string {
	if r.sample == 0 {
		return types
	}
	random := rand.New(rand.NewPCG(r.seed, 0)) //nolint:gosec // the sample must be reproducible
	random.Shuffle(len(types), func(i, j int) { types[i], types[j] = types[j], types[i] })
	return types[:min(r.sample, len(types))]
}

func writeJSON[T any](path string, value T) error {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.Multiline(true))
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
