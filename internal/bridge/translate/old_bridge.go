package translate

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// FindInputRejectedByOldBridge returns the Terraform name of a top-level input that the dynamic bridge rejects before
// release 1.1.4, or "". That bridge generates a name even where an input conflicts with it, and requires every
// member of the objects that the plugin SDK declares as attributes, such as a security group's inline rules.
func FindInputRejectedByOldBridge(p *schema.Plan, text secretjson.Text) string {
	inputs, name := text.Parse(), p.Root.Fields["name"]
	generatesName := slices.Contains(p.Generated, name) && inputs.GetMember(name.PulumiName()) == nil
	for _, f := range p.Root.Ordered {
		input := inputs.GetMember(f.PulumiName())
		if input != nil && (generatesName && slices.Contains(name.Conflicts, f.Name) || p.Legacy && omitsMember(input, f.Shape, !f.Block)) {
			return f.Name
		}
	}
	return ""
}

// omitsMember reports whether an object that is part of an attribute's value, and not a block, is missing a member.
func omitsMember(n *jsontree.Node, s *schema.Shape, isAttribute bool) bool {
	n = secretjson.UnwrapSecret(n)
	if s = s.UnwrapCollections(); s.Kind != schema.Object {
		return false
	}
	if n.Kind == jsontree.Array {
		return slices.ContainsFunc(n.Children, func(element jsontree.Node) bool { return omitsMember(&element, s, isAttribute) })
	}
	return slices.ContainsFunc(s.Ordered, func(f *schema.Field) bool {
		member := n.GetMember(f.PulumiName())
		return member == nil && isAttribute || member != nil && omitsMember(member, f.Shape, isAttribute || !f.Block)
	})
}
