package naming

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// parentReference is a parent that the name map specifies. It is resolved after all resources are named.
type parentReference struct {
	child  *graph.Resource
	parent string
}

// registerResource records r, and applies the name and the parent that placement specifies.
func (b *binder) registerResource(r *graph.Resource, placement Placement) {
	r.Name = cmp.Or(placement.Name, r.Name)
	if placement.Parent != "" {
		b.parents = append(b.parents, parentReference{r, placement.Parent})
	}
	b.named = append(b.named, r)
}

func compactInputs(raw jsontext.Value) secretjson.Text {
	n, err := jsontree.Parse(raw)
	if err != nil {
		return nil
	}
	return n.AppendTo(nil)
}

// nameStandaloneComponents creates the name map's components that correspond to no module.
func (b *binder) nameStandaloneComponents() []*graph.Resource {
	var components []*graph.Resource
	for _, key := range slices.Sorted(maps.Keys(b.NameMap.Components)) {
		if entry := b.NameMap.Components[key]; !isModuleAddress(key) {
			r := &graph.Resource{Kind: graph.Component, Address: key, Type: entry.Type, Name: key, Parent: b.root, Inputs: compactInputs(entry.Inputs)}
			b.registerResource(r, entry.Placement)
			b.components[key], components = r, append(components, r)
		}
	}
	return components
}

func (b *binder) resolveParents() {
	for _, reference := range b.parents {
		parent := cmp.Or(b.components[reference.parent], b.resources[reference.parent])
		if reference.parent == stackParentKey {
			parent = b.root
		}
		switch {
		case parent == nil:
			b.diags.Errorf(report.CodeNameMap, reference.child.Address, "The name map assigns this resource the parent %q, which is neither %q, "+
				"a component nor a resource of the state. Correct the entry.", reference.parent, stackParentKey)
		case hasPrerequisite(parent, reference.child):
			b.diags.Errorf(report.CodeNameMap, reference.child.Address,
				"The name map assigns this resource the parent %q, which creates a cycle. Correct the entry.", reference.parent)
		default:
			reference.child.Parent = parent
		}
	}
}

// hasPrerequisite reports whether other is r, or is reachable from r through parents and providers.
func hasPrerequisite(r, other *graph.Resource) bool {
	return r != nil && (r == other || hasPrerequisite(r.Parent, other) || hasPrerequisite(r.Provider, other))
}

// checkNameMap rejects entries that match no address, since a misspelled key would result in a wrong URN.
func (b *binder) checkNameMap() {
	unmatched := func(kind string, keys []string, matches func(key string) bool) {
		for _, key := range keys {
			if !matches(key) {
				b.diags.Errorf(report.CodeNameMap, key, "The name map has an entry for this address, but the state has no such %s. Correct or remove the entry.", kind)
			}
		}
	}
	m := b.NameMap
	unmatched("resource instance", slices.Sorted(maps.Keys(m.Resources)), func(key string) bool {
		return b.resources[key] != nil || b.baseHasName(m.Resources[key].Name)
	})
	unmatched("module instance", slices.Sorted(maps.Keys(m.Components)), func(key string) bool {
		return b.components[key] != nil || b.baseHasName(m.Components[key].Name)
	})
	unmatched("provider configuration", slices.Sorted(maps.Keys(m.Providers)), func(key string) bool {
		return b.providers[key] != nil || b.baseHasName(m.Providers[key].Name)
	})
}
