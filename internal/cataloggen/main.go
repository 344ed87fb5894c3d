// Command cataloggen writes the built-in provider catalog. Run it through
// lab/catalog.sh, which installs its inputs; docs/providers.md describes it.
//
// Usage:
//
//	cataloggen -lab DIR -out DIR [PROVIDER...]
//	cataloggen -lab DIR -out DIR -states [-sample N] [-binary FILE] PROVIDER...
//	cataloggen -list [PROVIDER...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/cataloggen/probe"
)

func main() {
	log.SetFlags(0)
	labDir := flag.String("lab", "", "the directory into which lab/catalog.sh installs providers and SDKs")
	outDir := flag.String("out", "", "the output directory")
	list := flag.Bool("list", false, "print each provider's name, version, SDK and tarball, for lab/catalog.sh")
	states := flag.Bool("states", false, "write synthetic states for the census instead of the catalog")
	var request statesRequest
	flag.StringVar(&request.binary, "binary", "", "with -states, the provider binary to use instead of the pinned release")
	flag.IntVar(&request.sample, "sample", 0, "with -states, the number of types to sample")
	flag.Uint64Var(&request.seed, "seed", 1, "the random seed for -sample")
	flag.Parse()

	pins, err := loadPins(overridesJSON)
	if err == nil {
		pins, err = selectPins(pins, flag.Args())
	}
	switch {
	case err != nil:
	case *list:
		for _, p := range pins {
			fmt.Println(p.getProviderName(), p.Version, p.SDK, p.formatTarballName())
		}
	case *labDir == "" || *outDir == "":
		err = errors.New("usage: cataloggen (-lab DIR -out DIR | -list) [PROVIDER...]")
	case *states:
		err = runForEachPin(*labDir, pins, func(ctx context.Context, l lab, sandbox *probe.Sandbox, p pin) error {
			return writeStates(ctx, l, sandbox, p, *outDir, request)
		})
	default:
		err = runForEachPin(*labDir, pins, func(ctx context.Context, l lab, sandbox *probe.Sandbox, p pin) error {
			archive, err := generateCatalog(ctx, l, sandbox, p)
			if err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(*outDir, p.formatFileName()), archive, 0o644) //nolint:gosec // a source file
		})
	}
	if err != nil {
		log.Fatal(err)
	}
}

func runForEachPin(labDir string, pins []pin, write func(context.Context, lab, *probe.Sandbox, pin) error) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	if labDir, err = filepath.Abs(labDir); err != nil {
		return err
	}
	sandbox, err := probe.NewSandbox(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sandbox.Close()) }()

	var failures []error
	for _, p := range pins {
		err := write(ctx, lab(labDir), sandbox, p)
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s:\n%w", p.getProviderName(), err))
		}
	}
	return errors.Join(failures...)
}

func generateCatalog(ctx context.Context, l lab, sandbox *probe.Sandbox, p pin) ([]byte, error) {
	binary, err := l.findProviderBinary(p)
	if err != nil {
		return nil, err
	}
	provider, err := fetchSchemas(ctx, p, binary, sandbox.BuildEnv())
	if err != nil {
		return nil, err
	}
	provider.SetDynamicNames()
	header := schema.CatalogHeader{Source: p.Source, Version: p.Version, BridgeVersion: p.Bridge.Version}
	if p.SDK != "" {
		sdk, err := l.readSDK(p)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", p.SDK, err)
		}
		if err := JoinSchemas(provider, sdk, p.Overrides); err != nil {
			return nil, err
		}
		header.Package, header.PackageVersion, header.PluginDownloadURL = sdk.Name, sdk.Version, sdk.PluginDownloadURL
	}
	if err := probeProvider(ctx, probe.NewProvider(binary, sandbox.BuildEnv()), p, provider); err != nil {
		return nil, err
	}
	return schema.EncodeCatalog(header, provider.Config, provider.Resources)
}

// probeProvider sets the resources' validation rules, and logs the number of probed types.
func probeProvider(ctx context.Context, process *probe.Provider, p pin, provider Provider) error {
	defer process.Close()
	if err := process.ProbeValidation(ctx, provider.Resources); err != nil {
		return err
	}
	if p.Offline != nil {
		if err := process.ProbeDefaults(ctx, provider.Config, provider.Resources, p.Offline.buildPlanningOptions()); err != nil {
			return err
		}
	}

	zeros, defaults := 0, 0
	for _, resource := range provider.Resources {
		if resource.ZerosProbed {
			zeros++
		}
		if resource.DefaultsProbed {
			defaults++
		}
	}
	log.Printf("%s: %d types, zeros probed in %d, defaults in %d", p.getProviderName(), len(provider.Resources), zeros, defaults)
	if len(process.Crashes) > 0 {
		log.Printf("%s: restarted after crashes on %v", p.getProviderName(), process.Crashes)
	}
	return nil
}
