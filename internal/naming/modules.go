package naming

import (
	"cmp"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// moduleScope is the naming context of a module instance's members.
type moduleScope struct {
	// name prefixes the members' names.
	name string
	// component is the members' parent.
	component *graph.Resource
	call      *moduleCall
}

// moduleCall is the data that all instances of one module block share.
type moduleCall struct {
	address, label, componentType string
	// needsInferredTypeWarning is set if the component type is derived from the label and that has not been reported yet.
	needsInferredTypeWarning bool
}

func (b *binder) resolveModule(m *addr.Module) *moduleScope {
	if known := b.modules[m.String()]; known != nil {
		return known
	}
	named := &moduleScope{component: b.root}
	if m != nil {
		outer := b.resolveModule(m.Parent)
		named.call = b.resolveModuleCall(m)
		entry, mapped := b.NameMap.Components[m.String()]
		named.name, named.component = cmp.Or(entry.Name, b.Scheme.formatChildName(outer.name, named.call.label, m.Key)), outer.component
		if mapped || b.Scheme.hasComponents() {
			named.component = &graph.Resource{
				Kind: graph.Component, Address: m.String(), Type: cmp.Or(entry.Type, named.call.componentType),
				Name: named.name, Parent: outer.component, Inputs: compactInputs(entry.Inputs),
			}
			b.registerResource(named.component, entry.Placement)
			b.components[m.String()] = named.component
		}
	}
	b.modules[m.String()] = named
	return named
}

func (b *binder) resolveModuleCall(m *addr.Module) *moduleCall {
	if known := b.calls[m.Call()]; known != nil {
		return known
	}
	block, configured := b.Calls[m.Call()]
	if !configured {
		block.Siblings = b.listLabels(m.Parent)
	}
	c := &moduleCall{
		address: m.Call(), label: b.Scheme.deriveModuleLabel(m.Name, block),
		componentType: b.Scheme.deriveComponentType(m.Name, block), needsInferredTypeWarning: block.Source == "",
	}
	b.calls[m.Call()] = c
	return c
}

// listLabels returns the resource labels that the state contains in module m.
func (b *binder) listLabels(m *addr.Module) []string {
	if b.labels == nil {
		b.labels = map[string][]string{}
		seen := map[[2]string]bool{}
		add := func(a addr.Instance) {
			if key := [2]string{a.Module.Call(), a.Name}; !seen[key] {
				seen[key] = true
				b.labels[key[0]] = append(b.labels[key[0]], a.Name)
			}
		}
		for _, instance := range b.Instances {
			add(instance.Object.Addr)
		}
		for _, data := range b.DataSources {
			add(data)
		}
	}
	return b.labels[m.Call()]
}

func (b *binder) warnOfInferredTypes(resources []*graph.Resource) {
	for _, r := range resources {
		if r.Kind != graph.Component || b.modules[r.Address] == nil || b.NameMap.Components[r.Address].Type != "" {
			continue
		}
		if c := b.modules[r.Address].call; c != nil && c.needsInferredTypeWarning {
			c.needsInferredTypeWarning = false
			b.diags.Warnf(report.CodeComponentTypeGuessed, c.address,
				"The state does not record a module's source, so the component's type is derived from its label. If the program's type differs, "+
					"every resource in the module gets a different URN: pass --config with the Terraform directory, or use --naming flat.")
		}
	}
}
