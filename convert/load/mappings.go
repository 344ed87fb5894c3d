package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/provider"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// mappingSource is a file or a plugin.
type mappingSource struct {
	file   string
	plugin provider.Plugin
}

func (s mappingSource) readMapping(ctx context.Context, timeout time.Duration) (data []byte, name string, err error) {
	if s.file != "" {
		data, err = fileio.ReadFile(s.file)
		return data, s.file, err
	}
	data, err = s.plugin.LoadMapping(ctx, timeout)
	return data, "of the plugin " + s.plugin.String(), err
}

// getCachedMappings loads each source once, and shares the result among requests.
func (l *Loader) getCachedMappings(ctx context.Context, s mappingSource) ([]*providers.Mapping, error) {
	return l.mappings.Get(s, func() ([]*providers.Mapping, error) {
		data, name, err := s.readMapping(ctx, l.PluginTimeout)
		if err != nil {
			return nil, err
		}
		mappings, err := providers.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("the mapping %s cannot be used: %w", name, err)
		}
		return mappings, nil
	})
}

// LoadMappings returns the mappings of files, and of installed plugins that are given as NAME@VERSION.
// If some cannot be loaded, it returns the others with the error.
func (l *Loader) LoadMappings(ctx context.Context, files, plugins []string) ([]*providers.Mapping, error) {
	// BridgeDynamic prevents queries to plugins that are not in plugins.
	found, diags := l.loadRequestMappings(ctx, Request{Mappings: files, Plugins: plugins}, convert.Options{Bridge: convert.BridgeDynamic})
	if first := diags.FirstError(); first != nil {
		return found.mappings, errors.New(strings.TrimSuffix(first.Message, "."))
	}
	return found.mappings, nil
}

// foundMappings are mappings, with the packages whose plugins supplied them.
type foundMappings struct {
	mappings []*providers.Mapping
	packages []report.Package
}

// addToOptions prepends the packages, so that their versions take precedence.
func (f foundMappings) addToOptions(opts *convert.Options) {
	opts.Mappings = slices.Concat(opts.Mappings, f.mappings)
	opts.Packages = slices.Concat(f.packages, opts.Packages)
}

// loadRequestMappings loads the mappings that request specifies, and those of the static packages in opts.
func (l *Loader) loadRequestMappings(ctx context.Context, request Request, opts convert.Options) (found foundMappings, diags diag.List) {
	add := func(s mappingSource) {
		mappings, err := l.getCachedMappings(ctx, s)
		diags.CheckError(report.CodeInvalidMapping, err)
		found.mappings = append(found.mappings, mappings...)
	}
	for _, file := range request.Mappings {
		add(mappingSource{file: file})
	}
	for _, text := range request.Plugins {
		name, version, _ := strings.Cut(text, "@")
		if name == graph.DynamicBridgePlugin {
			continue
		}
		version = cmp.Or(version, findStaticVersion(slices.Concat(found.packages, opts.Packages), name))
		version = strings.TrimPrefix(version, "v")
		found.packages = slices.Insert(found.packages, 0, report.Package{Name: name, Version: version})
		add(mappingSource{plugin: provider.Plugin{Name: name, Version: version}})
	}
	if opts.Bridge != convert.BridgeDynamic && opts.Naming != convert.NamingHCL {
		found.mappings = append(found.mappings, l.queryInstalledPlugins(ctx, slices.Concat(found.packages, opts.Packages))...)
	}
	return found, diags
}

func findStaticVersion(packages []report.Package, name string) string {
	for _, p := range packages {
		if p.Name == name && p.Provider == "" {
			return p.Version
		}
	}
	return ""
}

// queryInstalledPlugins requests the mapping of each static package whose plugin is installed and differs from the built-in version.
func (l *Loader) queryInstalledPlugins(ctx context.Context, packages []report.Package) []*providers.Mapping {
	var all []*providers.Mapping
	var seen []string
	for _, p := range packages {
		if slices.Contains(seen, p.Name) {
			continue
		}
		seen = append(seen, p.Name)
		installed := provider.Plugin{Name: p.Name, Version: p.Version}
		if p.Provider == "" && p.Version != getBuiltinVersion(p.Name) && installed.IsAvailable() {
			// Many packages are not bridged. One that a resource needs is reported with that resource.
			mappings, _ := l.getCachedMappings(ctx, mappingSource{plugin: installed})
			all = append(all, mappings...)
		}
	}
	return all
}

// queryDynamicBridge requests the missing mappings from the dynamic bridge.
// It does so only if plugins contains the bridge, because the bridge may download providers.
func (l *Loader) queryDynamicBridge(
	ctx context.Context, plugins []string, opts convert.Options, inUse func() []addr.Provider,
) (found foundMappings, diags diag.List) {
	i := slices.IndexFunc(plugins, func(text string) bool { return strings.HasPrefix(text+"@", graph.DynamicBridgePlugin+"@") })
	if i < 0 {
		return found, nil
	}
	_, bridgeVersion, _ := strings.Cut(plugins[i], "@")
	for _, t := range chooseTargets(inUse(), opts) {
		if t.Mapping != nil {
			continue
		}
		p := newDynamicPackage(t.Terraform, opts)
		p.BridgeVersion = strings.TrimPrefix(cmp.Or(bridgeVersion, p.BridgeVersion, opts.BridgeVersion), "v")
		if p.Version == "" && !addr.IsProviderPath(p.Provider) {
			diags.Errorf(report.CodeMissingVersion, "", "the version of %s is not known. Pass --provider-version %s=VERSION.",
				t.Terraform, t.Terraform.Type)
			continue
		}
		bridge := provider.Plugin{Name: graph.DynamicBridgePlugin, Version: p.BridgeVersion, Provider: p.Provider, ProviderVersion: p.Version}
		mappings, err := l.getCachedMappings(ctx, mappingSource{plugin: bridge})
		if diags.CheckError(report.CodeInvalidMapping, err) {
			found.mappings = append(found.mappings, mappings...)
			found.packages = slices.Insert(found.packages, 0, p)
		}
	}
	return found, diags
}

func newDynamicPackage(provider addr.Provider, opts convert.Options) report.Package {
	p := report.Package{Name: provider.Type, Provider: provider.String()}
	if provider.IsLegacy() {
		p.Provider = "hashicorp/" + provider.Type
	}
	for _, declared := range opts.Packages {
		if declared.Provider != "" && declared.Name == provider.Type {
			p = declared
		}
	}
	p.Version = cmp.Or(provider.Lookup(opts.ProviderVersions), p.Version, provider.Lookup(opts.Configuration.LockedVersions))
	return p
}
