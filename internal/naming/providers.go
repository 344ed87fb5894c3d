package naming

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// providerBinding associates a provider resource with its Terraform configuration.
type providerBinding struct {
	*Provider
	resource *graph.Resource
}

func (b *binder) nameProviders() {
	for _, p := range b.Providers {
		address := p.Config.String()
		p.Resource = b.nameProvider(p, address, b.NameMap.Providers[address])
		// Two providers of one name, from different publishers, share a short address.
		if b.providers[address] == nil {
			b.providers[address] = &providerBinding{p, p.Resource}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(b.NameMap.Providers)) {
		entry := b.NameMap.Providers[key]
		if original := b.providers[entry.Configuration]; original != nil && b.providers[key] == nil {
			entry.Name = cmp.Or(entry.Name, key)
			b.providers[key] = &providerBinding{original.Provider, b.nameProvider(original.Provider, key, entry)}
		}
	}
}

func (b *binder) nameProvider(p *Provider, address string, entry NameMapProvider) *graph.Resource {
	r := &graph.Resource{Kind: graph.Provider, Address: address, Type: graph.ProviderTypePrefix + p.Package}
	state := p.AsExplicit
	if entry.Default || p.IsDefault && entry.Name == "" && entry.Parent == "" {
		r.Name, state, entry.Placement = p.DefaultName, p.AsDefault, Placement{}
	} else {
		enclosingModule := b.resolveModule(p.Config.Module)
		r.Name, r.Parent = b.Scheme.formatChildName(enclosingModule.name, cmp.Or(p.Config.Alias, p.LocalName), p.Config.Key), enclosingModule.component
	}
	r.Inputs, r.Outputs = state.Inputs, state.Outputs
	if entry.Inputs != nil {
		r.Inputs, r.Outputs = applyProgramInputs(state, compactInputs(entry.Inputs))
		for _, name := range findConflictingSettings(r.Inputs, p.AsDefault.Inputs) {
			b.diags.Warnf(report.CodeProviderConflict, address, "The program's provider %s has a different value of %s than the Terraform provider. "+
				"Check that it targets the same account and region.", cmp.Or(entry.Name, r.Name), name)
		}
	}
	b.registerResource(r, entry.Placement)
	return r
}

// applyProgramInputs replaces the settings in state with those in program. Unless program sets them, it preserves
// the inputs that select the plugin, and the secrets, which a name map never contains.
func applyProgramInputs(state graph.ProviderState, program secretjson.Text) (inputs, outputs secretjson.Text) {
	var in, out secretjson.Object
	given := program.Parse()
	members := given.Elements()
	for _, member := range state.Inputs.Parse().Elements() {
		name := string(member.Name())
		if given.GetMember(name) == nil && (name == "version" || name == "__internal" || secretjson.IsEnvelope(&member)) {
			members = append(members, member)
		}
	}
	for _, member := range members {
		name, value := string(member.Name()), secretjson.MarkEnvelopes(&member)
		if in.Add(name, value); name != "__internal" {
			out.Add(name, value)
		}
	}
	return in.Text(), out.Text()
}

// resolveProvider returns the provider that the name map's reference selects, or the instance's own provider if reference is empty.
func (b *binder) resolveProvider(instance *Instance, reference string) *graph.Resource {
	if instance.Provider == nil {
		return nil
	}
	address := instance.Resource.Address
	switch chosen := b.providers[reference]; {
	case reference == "":
	case chosen == nil:
		b.diags.Errorf(report.CodeNameMap, address, "The name map assigns this resource the provider %q, which is neither a provider "+
			"configuration of the state nor an entry under \"providers\". Correct the entry.", reference)
	case chosen.Package != instance.Provider.Package:
		b.diags.Errorf(report.CodeNameMap, address, "The name map assigns this resource the provider %q, whose package is %s, not %s. Correct the entry.",
			reference, chosen.Package, instance.Provider.Package)
	default:
		if chosen.Provider != instance.Provider {
			b.diags.Warnf(report.CodeProviderRebound, address, "The name map moves this resource from the provider configuration %s to %s. "+
				"Check that both target the same account and region.", instance.Provider.Config, chosen.Config)
		}
		return chosen.resource
	}
	return instance.Provider.Resource
}
