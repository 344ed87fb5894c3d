package main

import (
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/cataloggen/probe"
)

//go:embed overrides.json
var overridesJSON []byte

// pin names one provider release and the SDK release that bridges it.
type pin struct {
	// Source is the provider's namespace and name, as recorded in states.
	Source  string `json:"source"`
	Version string `json:"version"`
	// SDK is the npm package and its version, such as "@pulumi/aws@7.31.0". Without one, the catalog serves the dynamic bridge only.
	SDK    string `json:"sdk"`
	Bridge struct {
		Version string `json:"version"`
		// Evidence documents the source of Version, which the SDK does not record.
		Evidence string `json:"evidence"`
	} `json:"bridge"`
	// Offline is present, even if empty, for the providers whose defaults are probed. Other providers are never configured.
	Offline   *offlineConfig `json:"offline"`
	Overrides []Override     `json:"overrides"`
}

// formatFileName returns the file name of the pin's catalog.
func (p pin) formatFileName() string {
	return schema.CatalogHeader{Source: p.Source, Version: p.Version}.FileName()
}

// offlineConfig is the JSON form of [probe.PlanningOptions].
type offlineConfig struct {
	Settings attributeValues            `json:"settings"`
	Hints    map[string]attributeValues `json:"hints"`
}

type attributeValues map[string]ctyjson.SimpleJSONValue

func (o *offlineConfig) buildPlanningOptions() probe.PlanningOptions {
	planning := probe.PlanningOptions{Settings: o.Settings.unwrapValues(), Hints: map[string]probe.Values{}}
	for tfType, hints := range o.Hints {
		planning.Hints[tfType] = hints.unwrapValues()
	}
	return planning
}

func (v attributeValues) unwrapValues() probe.Values {
	unwrapped := probe.Values{}
	for name, value := range v {
		unwrapped[name] = value.Value
	}
	return unwrapped
}

func loadPins(text []byte) ([]pin, error) {
	var pins []pin
	if err := json.Unmarshal(text, &pins, json.RejectUnknownMembers(true)); err != nil {
		return nil, fmt.Errorf("overrides.json: %w", err)
	}
	for _, p := range pins {
		if p.SDK != "" && (p.Bridge.Version == "" || p.Bridge.Evidence == "") {
			return nil, fmt.Errorf("overrides.json: %s must specify bridge.version and bridge.evidence", p.Source)
		}
	}
	return pins, nil
}

// selectPins returns the pins of the named providers, or all if none is named.
func selectPins(pins []pin, names []string) ([]pin, error) {
	if len(names) == 0 {
		return pins, nil
	}
	var selected []pin
	for _, name := range names {
		majors := slices.DeleteFunc(slices.Clone(pins), func(p pin) bool { return p.getProviderName() != name })
		if len(majors) == 0 {
			return nil, fmt.Errorf("overrides.json has no provider %q", name)
		}
		selected = append(selected, majors...)
	}
	return selected, nil
}

func (p pin) getProviderName() string { return path.Base(p.Source) }

// formatMirrorAddress returns the address under which conda-forge installs the provider, regardless of its namespace.
func (p pin) formatMirrorAddress() string {
	return "registry.terraform.io/hashicorp/" + p.getProviderName()
}

// formatTarballName returns the file name that `npm pack` writes for the SDK.
func (p pin) formatTarballName() string {
	return strings.NewReplacer("/", "-", "@", "-").Replace(strings.TrimPrefix(p.SDK, "@")) + ".tgz"
}
