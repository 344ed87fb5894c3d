package outputs

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// isPlaceholderBlock reports whether the block n only records a disabled feature: it contains only zeros,
// and a required attribute is unset. A required number that is 0 counts as unset if the block has an optional `enabled`.
func isPlaceholderBlock(n *jsontree.Node, s *schema.Shape) bool {
	if s.Elem == nil || len(n.Children) != 1 {
		return false
	}
	enabled, isRequiredMissing := s.Elem.Fields["enabled"], false
	hasEnabledFlag := enabled != nil && enabled.Kind == schema.Bool && !enabled.Required && !enabled.HasDefault
	for i := range n.Children[0].Children {
		child := &n.Children[0].Children[i]
		if !child.IsZero() {
			return false
		}
		f := s.Elem.Fields[string(child.Name())]
		isRequiredMissing = isRequiredMissing || f != nil && f.Required && (child.IsNull() || f.Kind == schema.String || f.Kind == schema.Number && hasEnabledFlag)
	}
	return isRequiredMissing
}

// isProviderGeneratedBlock reports whether a computed block cannot have been configured: a default is missing from it,
// and hasConfiguredValue is false. As an input, the block would plan that default as a change.
func (p *InputSelector) isProviderGeneratedBlock(n *jsontree.Node, block *schema.Field) bool {
	if !block.Computed && !block.IsInsideComputed || block.Shape.Elem == nil || len(n.Children) != 1 {
		return false
	}
	isDefaultMissing := func(member jsontree.Node) bool {
		f := block.Shape.Elem.Fields[string(member.Name())]
		return f != nil && f.HasDefault && !f.Computed && (member.IsNull() || f.RejectsZero && member.IsZero())
	}
	return slices.ContainsFunc(n.Children[0].Children, isDefaultMissing) && !p.hasConfiguredValue(n, block)
}

// hasConfiguredValue reports whether an element of the block n has a value with priorityConfigured.
// Below a top-level block it searches one level, since a provider computes deeper blocks too.
func (p *InputSelector) hasConfiguredValue(n *jsontree.Node, block *schema.Field) bool {
	isConfigured := func(member jsontree.Node) bool {
		f := block.Shape.UnwrapCollections().Fields[string(member.Name())]
		if f == nil || member.IsNull() || p.computePriority(&member, f, false) != priorityConfigured {
			return false
		}
		return !f.Block || !block.IsInsideComputed && p.hasConfiguredValue(&member, f)
	}
	return slices.ContainsFunc(n.Children, func(element jsontree.Node) bool { return slices.ContainsFunc(element.Children, isConfigured) })
}
