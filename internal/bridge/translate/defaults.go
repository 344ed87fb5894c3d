package translate

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/outputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// addDefaultsLists adds the __defaults lists that a static package expects in the checkpoint's inputs.
//
// For a property that has a default and that the program omits, the bridge keeps the stored input if __defaults
// lists it, or if there is no such list. That keeps a generated name, but would also keep a forceDestroy that was
// deleted from the program. So an object that overrides a default of Terraform's gets a list of its other strings.
func addDefaultsLists(n *jsontree.Node, s *schema.Shape) (changed bool) {
	if n.Kind == jsontree.Array {
		for i := range n.Children {
			changed = addDefaultsLists(&n.Children[i], s) || changed
		}
		return changed
	}
	if s = s.UnwrapCollections(); n.Kind != jsontree.Object || s.Kind != schema.Object {
		return false
	}
	kept, overrides := make([]*schema.Field, 0, 32), false
	for i := range n.Children {
		member := &n.Children[i]
		switch f := s.Properties[string(member.Name())]; {
		case f == nil:
		case f.DefaultValue != nil && !f.Computed && !f.HasPackageDefault():
			overrides = overrides || !f.IsDefault(member)
		case f.Kind == schema.String || f.HasPackageDefault():
			kept = append(kept, f)
		default:
			changed = addDefaultsLists(member, f.Shape) || changed
		}
	}
	if overrides {
		list := jsontree.Node{Kind: jsontree.Array, Key: jsontree.AppendString(nil, outputs.DefaultsKey)}
		for _, f := range kept {
			list.Children = append(list.Children, jsontree.NewString(f.PulumiName()))
		}
		n.Children = append(slices.Clip(n.Children), list)
	}
	return changed || overrides
}
