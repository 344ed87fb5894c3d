package naming

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

// resolveOmittedFromBase replaces each omitted instance that an earlier wave imported with its resource in b.Base.
// It rejects an instance whose parent is omitted and is not in b.Base.
func (b *binder) resolveOmittedFromBase() {
	existing := IndexByURN(b.Base)
	adopted := map[*graph.Resource]*graph.Resource{}
	for _, instance := range b.Instances {
		if r := instance.Resource; instance.Omitted && !r.Delete {
			if adopted[r] = existing[r.URN]; adopted[r] != nil {
				instance.Resource = adopted[r]
				instance.Resource.Address = r.Address
			}
		}
	}
	for _, instance := range b.Instances {
		for r := instance.Resource; r.Parent != nil && !instance.Omitted; r = r.Parent {
			kept, omitted := adopted[r.Parent]
			if kept != nil {
				r.Parent = kept
			} else if omitted {
				b.diags.Errorf(report.CodeNameMap, instance.Resource.Address,
					"The name map assigns this resource the parent %s, which is not being converted. Convert the two together.", r.Parent.Address)
			}
		}
	}
}

// baseHasName reports whether b.Base contains a resource with that name.
func (b *binder) baseHasName(name string) bool {
	if b.baseNames == nil {
		b.baseNames = map[string]bool{}
		for _, r := range b.Base {
			b.baseNames[r.Name] = true
		}
	}
	return name != "" && b.baseNames[name]
}

// LinkByValue restores the dependencies between the existing resources[:added] and the new resources[added:]. Terraform drops
// such a dependency when either resource leaves its state, but the referencing input still contains the other's ID or ARN.
func LinkByValue(resources []*graph.Resource, added int) {
	earlier, later := resources[:added], resources[added:]
	if !slices.ContainsFunc(earlier, func(r *graph.Resource) bool { return r.Kind == graph.Custom }) {
		return
	}
	for _, sides := range [][2][]*graph.Resource{{later, earlier}, {earlier, later}} {
		targets := graph.IndexByIdentifier(sides[1])
		for _, r := range sides[0] {
			if r.Kind != graph.Custom {
				continue
			}
			r.Inputs.Parse().Walk(func(n *jsontree.Node) {
				if target, found := targets[n.Text()]; found && graph.MayBeReference(n) && !isLinked(target.Resource, r) {
					r.Dependencies = append(r.Dependencies, target.Resource)
				}
			})
		}
	}
}

func isLinked(from, to *graph.Resource) bool { return slices.Contains(from.Dependencies, to) }
