package outputs

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// computePriorityAt returns the highest input priority among the stored values at path below n.
func (p *InputSelector) computePriorityAt(n *jsontree.Node, path schema.FieldPath, topLevel bool) (highest inputPriority) {
	if n != nil && n.Kind == jsontree.Array {
		for i := range n.Children {
			highest = max(highest, p.computePriorityAt(&n.Children[i], path, topLevel))
		}
		return highest
	}
	value := n.GetMember(path[0].Name)
	if value.IsNull() {
		return NotInput
	}
	if highest = p.computePriority(value, path[0], topLevel); len(path) == 1 || highest == NotInput {
		return highest
	}
	if highest = p.computePriorityAt(value, path[1:], false); path[0].Computed {
		// The provider may have computed the whole block.
		return min(highest, priorityComputed)
	}
	return highest
}

// resolveCrossBlockConstraints excludes the lower-priority value of each cross-block conflict, and each possibly unconfigured value
// that requires a non-input. On a tie the deeper value is kept: providers move arguments into blocks, and retain the old name.
func (p *InputSelector) resolveCrossBlockConstraints(attributes *jsontree.Node, relations []schema.CrossBlockConstraint) {
	for _, r := range relations {
		own, other := p.computePriorityAt(attributes, r.Subject, true), p.computePriorityAt(attributes, r.Other, true)
		subject := r.Subject[len(r.Subject)-1]
		loses := own < other || own == other && (len(r.Subject) <= len(r.Other) || r.Other[len(r.Other)-1].Required)
		if own != NotInput && !subject.Required && (r.IsConflict && loses || !r.IsConflict && other == NotInput && own < priorityConfigured) {
			p.Excluded = append(p.Excluded, subject)
		}
	}
}
