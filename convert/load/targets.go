package load

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// listProvidersInUse returns the providers of the instances that opts select. The conversion reports an invalid state or pattern.
func listProvidersInUse(data []byte, opts convert.Options) []addr.Provider {
	state, diags := tfstate.Read(data, opts.StatePassphrase)
	if diags.FirstError() != nil {
		return nil
	}
	managed := slices.DeleteFunc(state.Objects, func(o tfstate.Object) bool { return o.Addr.Data })
	isIncluded, isExcluded := newInstanceMatcher(opts.Include, managed), newInstanceMatcher(opts.Exclude, managed)
	var inUse []addr.Provider
	for i := range managed {
		instance, provider := managed[i].Addr, managed[i].Provider.Provider
		isSelected := (len(opts.Include) == 0 || isIncluded(instance)) && !isExcluded(instance)
		if isSelected && !slices.Contains(inUse, provider) {
			inUse = append(inUse, provider)
		}
	}
	return inUse
}

// newInstanceMatcher returns a function that reports whether any pattern in texts matches an instance.
func newInstanceMatcher(texts []string, objects []tfstate.Object) func(addr.Instance) bool {
	instances := func(yield func(addr.Instance) bool) {
		for i := range objects {
			if !yield(objects[i].Addr) {
				return
			}
		}
	}
	var patterns []addr.Pattern
	for _, text := range texts {
		if pattern, err := addr.ParsePattern(text); err == nil {
			patterns = append(patterns, pattern.PreferExactKeys(instances))
		}
	}
	return func(instance addr.Instance) bool {
		return slices.ContainsFunc(patterns, func(p addr.Pattern) bool { return p.Matches(instance) })
	}
}

// chooseTargets returns the packages that a conversion with opts would choose for the providers in inUse.
func chooseTargets(inUse []addr.Provider, opts convert.Options) []*target.Target {
	chooser := target.Resolver{
		Bridge: target.Bridge(opts.Bridge), BridgeVersion: opts.BridgeVersion,
		Given: mapping.UnwrapAll(opts.Mappings), Builtin: mapping.UnwrapAll(providers.Builtin()),
		Packages: opts.Packages, ProviderVersions: opts.ProviderVersions,
		LockedVersions: opts.Configuration.LockedVersions, VersionConstraints: opts.Configuration.VersionConstraints,
	}
	if opts.Naming == convert.NamingHCL && opts.Bridge != convert.BridgeStatic {
		chooser.Bridge = target.Dynamic
	}
	for _, provider := range inUse {
		chooser.GetTarget(provider)
	}
	return chooser.ListTargets()
}
