package load

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/provider"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// queryNewerPlugins returns the mappings of the installed static plugins that describe a provider better than the catalog.
// It installs nothing.
func (l *Loader) queryNewerPlugins(ctx context.Context, in *Input, inUse func() []addr.Provider) (found foundMappings) {
	if !mayNeedPlugin(in) {
		return found
	}
	for _, t := range chooseTargets(inUse(), in.Options) {
		release, isUnlisted := t.FindUnlistedRelease(provider.ListInstalledVersions), true
		if missing, isMissing := t.FindMissingPlugin(); isMissing && missing.Version != "" {
			release, isUnlisted = report.Package{Name: missing.Name, Version: missing.Version}, false
		}
		installed := provider.Plugin{Name: release.Name, Version: release.Version}
		if release.Version == "" || !installed.IsAvailable() {
			continue
		}
		// Without the mapping, the conversion reports the types and arguments that the catalog is missing.
		mappings, err := l.getCachedMappings(ctx, mappingSource{plugin: installed})
		candidate := foundMappings{mappings: mappings}
		if isUnlisted || !slices.ContainsFunc(in.Options.Packages, func(p report.Package) bool { return p.Name == release.Name }) {
			candidate.packages = []report.Package{release}
		}
		if err == nil && (!isUnlisted || coversState(ctx, in, candidate, t.Terraform)) {
			found.mappings, found.packages = append(found.mappings, candidate.mappings...), append(found.packages, candidate.packages...)
		}
	}
	return found
}

// mayNeedPlugin is false for most states, and avoids parsing them twice.
func mayNeedPlugin(in *Input) bool {
	var candidates []addr.Provider
	configuration := in.Options.Configuration
	for _, source := range slices.AppendSeq(slices.Collect(maps.Keys(configuration.LockedVersions)), maps.Keys(configuration.VersionConstraints)) {
		if provider, err := addr.ParseProvider(source); err == nil {
			candidates = append(candidates, provider)
		}
	}
	for _, builtin := range mapping.UnwrapAll(providers.Builtin()) {
		for _, source := range builtin.Sources {
			if source.Type != builtin.Sources[0].Type && bytes.Contains(in.State, []byte(source.Type)) {
				candidates = append(candidates, source)
			}
		}
	}
	return slices.ContainsFunc(chooseTargets(candidates, in.Options), (*target.Target).MayUsePlugin)
}

// coversState reports whether release has every type and argument of provider that the state uses.
// That is the only evidence of which provider version an unlisted release contains.
func coversState(ctx context.Context, in *Input, release foundMappings, provider addr.Provider) bool {
	opts, configuration := in.Options, *in.Options.Configuration
	configuration.Producers, opts.Configuration = nil, &configuration
	release.addToOptions(&opts)
	// The summary contains every error.
	result, _ := convert.Convert(ctx, in.State, opts)
	summary := result.Summary()
	ofProvider := map[string]bool{}
	for _, resource := range summary.Resources {
		ofProvider[resource.Address] = resource.Source == provider.String()
	}
	return !slices.ContainsFunc(summary.Diagnostics, func(d report.Diagnostic) bool {
		return ofProvider[d.Address] && d.Is(report.CodeUnmappedArgument, report.CodeUnmappedType, report.CodeStateTooNew)
	})
}
