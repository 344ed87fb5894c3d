package naming

import (
	"cmp"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

// assignURNs assigns each resource its URN. On a collision, every colliding resource is renamed to its address,
// since a program could otherwise bind the URN to the wrong object.
func (b *binder) assignURNs() {
	prefix := graph.FormatURNPrefix(b.Project, b.Stack)
	claims := make(map[string]*graph.Resource, len(b.named))
	isColliding := map[string]bool{}
	pending := append([]*graph.Resource(nil), b.named...)
	for i := 0; i < len(pending); i++ {
		r := pending[i]
		r.URN = prefix + r.FormatQualifiedType() + "::" + r.Name
		existing := claims[r.URN]
		if existing == nil && !isColliding[r.URN] {
			claims[r.URN] = r
			continue
		}
		isColliding[r.URN] = true
		delete(claims, r.URN)
		var owner *graph.Resource
		for _, resource := range []*graph.Resource{existing, r} {
			switch {
			case resource == nil:
			case b.renameToAddress(resource):
				pending = append(pending, resource)
			case owner != nil:
				b.diags.Errorf(report.CodeNameCollision, r.Address, "This resource and %s would both be named %q. Rename one of them in a name map.", owner.Address, r.Name)
			default:
				owner = resource
			}
		}
		if owner != nil {
			claims[r.URN] = owner
		}
	}
	for _, r := range b.named {
		if r.Kind == graph.Provider {
			r.ID = deriveProviderID(r.URN)
		}
	}
}

// renameToAddress sets r.Name to r.Address. It returns false if the name map or the engine fixes the name, or it already is the address.
func (b *binder) renameToAddress(r *graph.Resource) bool {
	given := cmp.Or(b.NameMap.Resources[r.Address].Name, b.NameMap.Components[r.Address].Name, b.NameMap.Providers[r.Address].Name)
	if r.Name == r.Address || r.Parent == nil || given != "" {
		return false
	}
	r.Name, b.renamedOnCollision = r.Address, append(b.renamedOnCollision, r)
	return true
}

// warnOfRenamedResources skips components that are not in resources, such as one whose members a name map has reparented.
func (b *binder) warnOfRenamedResources(resources []*graph.Resource) {
	for _, r := range b.renamedOnCollision {
		if r.Kind != graph.Component || slices.Contains(resources, r) {
			b.diags.Warnf(report.CodeNameCollision, r.Address, "The default name collides with another resource's, so this resource is named by its full Terraform address. "+
				"Use that name in the program, or set a different name in a name map.")
		}
	}
}
