package outputs

import (
	"cmp"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// inputPriority ranks the likelihood that a stored value was configured. The state does not record that, and a program
// that sets every stored value fails validation. Of two conflicting attributes, the one with the higher priority is the input.
type inputPriority uint8

const (
	// NotInput is the priority of a value that is excluded from the inputs.
	NotInput inputPriority = iota
	// priorityDefault is for a value that equals the provider's default.
	priorityDefault
	// priorityZero is for a zero that may override an unknown default.
	priorityZero
	// priorityComputed is for a value that may be either computed or configured.
	priorityComputed
	// priorityOverridingZero is for a zero that overrides a known default.
	priorityOverridingZero
	// priorityConfigured is for a value that can only have been configured.
	priorityConfigured
)

// InputSelector selects the stored attributes of one instance that become inputs.
type InputSelector struct {
	// Legacy is set for the plugin SDK, which stores unset attributes as zeros.
	Legacy                      bool
	ZerosProbed, DefaultsProbed bool
	// NullBlocks is set if the plugin SDK would receive null for omitted repeated blocks.
	NullBlocks bool
	// Upgraded is set for an older schema version, which the plugin SDK may have written even if the type now uses the framework.
	Upgraded bool
	// Overrides specifies, by top-level attribute, whether a rule includes or excludes it.
	Overrides map[string]bool
	// Excluded are the fields, at any depth, that must not be inputs.
	Excluded []*schema.Field
}

// ListEmptyBlocks returns the repeated blocks of s that must be [] instead of omitted. Terraform sends [],
// the dynamic bridge sends null, and a provider that inspects a block's raw configuration can crash on null.
func (p *InputSelector) ListEmptyBlocks(s *schema.Shape, topLevel bool) []*schema.Field {
	if topLevel || !p.NullBlocks {
		return nil
	}
	return s.Repeated
}

// SelectInputs sets the Priority of each member of one object. Excluded members get NotInput.
func (p *InputSelector) SelectInputs(members []Member, topLevel bool) {
	constrained := false
	for i := range members {
		if m := &members[i]; m.Field != nil {
			m.Priority = p.computePriority(m.Node, m.Field, topLevel)
			constrained = constrained || m.Priority != NotInput && len(m.Field.Conflicts)+len(m.Field.Requires) > 0
		}
	}
	if constrained {
		dropUnsatisfiableInputs(members)
		satisfyRequirements(members)
		resolveConflicts(members)
		satisfyRequirements(members)
	}
	satisfyOneOf(members)
}

func (p *InputSelector) computePriority(n *jsontree.Node, f *schema.Field, topLevel bool) inputPriority {
	keep, decided := p.Overrides[f.Name]
	switch {
	case f.ReadOnly, topLevel && decided && !keep, n.Added && !keep, slices.Contains(p.Excluded, f):
		return NotInput
	case topLevel && f.Name == "id" && f.Computed:
		return NotInput
	case f.Block && n.IsEmpty():
		return NotInput
	case f.Required, topLevel && decided:
		return priorityConfigured
	case f.Block && p.Legacy && (isPlaceholderBlock(n, f.Shape) || p.isProviderGeneratedBlock(n, f)):
		return NotInput
	case n.IsZero():
		return p.computeZeroPriority(n, f, topLevel)
	case topLevel && f.Name == "name" && (f.Deprecated || f.IsDefault(n)):
		// The bridge generates a name that is not an input, regardless of its default.
		return priorityComputed
	case f.Computed && f.Deprecated, f.RejectsValue(n), f.IsDefault(n) && (f.RejectsDefault || f.Deprecated):
		return NotInput
	case f.IsDefault(n):
		return priorityDefault
	case f.Computed:
		return priorityComputed
	default:
		return priorityConfigured
	}
}

func (p *InputSelector) computeZeroPriority(n *jsontree.Node, f *schema.Field, topLevel bool) inputPriority {
	switch {
	case f.RejectsZero:
		return NotInput
	case f.HasDefault:
		return priorityOverridingZero
	case !p.Legacy && p.Upgraded && f.Kind == schema.String:
		// The state upgrade converts the empty string to null.
		return NotInput
	case !p.Legacy && !f.Computed:
		// The plugin framework stores null for an unset attribute.
		return priorityConfigured
	case n.IsEmpty(), p.Legacy && f.Computed, topLevel && p.DefaultsProbed, f.IsDefault(n):
		return NotInput
	case n.Kind == jsontree.Bool || p.ZerosProbed || !p.Legacy:
		return priorityZero
	default:
		return NotInput
	}
}

// FindMember returns the member whose field has the Terraform name, or nil.
func FindMember(members []Member, name string) *Member {
	for i := range members {
		if members[i].Field != nil && members[i].Field.Name == name {
			return &members[i]
		}
	}
	return nil
}

// resolveConflicts excludes the lower-priority member of each conflicting pair. On a tie it keeps "name", which
// the bridge would otherwise generate, or else the first in alphabetical order, such as bucket over bucket_prefix.
func resolveConflicts(members []Member) {
	order := make([]*Member, 0, len(members))
	for i := range members {
		if members[i].Priority != NotInput && members[i].Field.Conflicts != nil {
			order = append(order, &members[i])
		}
	}
	rank := func(m *Member) string {
		if m.Field.Name == "name" {
			return ""
		}
		return m.Field.Name
	}
	slices.SortFunc(order, func(a, b *Member) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(rank(a), rank(b)))
	})
	for _, m := range order {
		if m.Priority == NotInput {
			continue
		}
		for _, name := range m.Field.Conflicts {
			if conflicting := FindMember(members, name); conflicting != nil && !conflicting.Field.Required {
				conflicting.Priority = NotInput
			}
		}
	}
}

// satisfyOneOf makes a stored value an input, even a zero or a default, if no member of its OneOf group is one.
func satisfyOneOf(members []Member) {
	isInput := func(name string) bool {
		other := FindMember(members, name)
		return other != nil && other.Priority != NotInput
	}
	// A non-empty value is more likely to have been configured.
	for _, allowsEmpty := range []bool{false, true} {
		for i := range members {
			m := &members[i]
			if m.Field == nil || m.Field.OneOf == nil || m.Node.IsEmpty() && (!allowsEmpty || m.Field.Block) {
				continue
			}
			isRejected := m.Field.RejectsZero && m.Node.IsZero() || m.Field.RejectsDefault && m.Field.IsDefault(m.Node)
			if !isRejected && !m.Node.Added && m.Field.CrossBlockConflicts == nil && !slices.ContainsFunc(m.Field.OneOf, isInput) {
				m.Priority = priorityConfigured
			}
		}
	}
}

// dropUnsatisfiableInputs excludes a value that requires an attribute whose stored zero the provider rejects. Such a value must be a default.
func dropUnsatisfiableInputs(members []Member) {
	isRejected := func(name string) bool {
		dependency := FindMember(members, name)
		return dependency != nil && dependency.Priority == NotInput && dependency.Field.RejectsZero && dependency.Node.IsZero()
	}
	for i := range members {
		if m := &members[i]; m.Priority != NotInput && !m.Field.Required && slices.ContainsFunc(m.Field.Requires, isRejected) {
			m.Priority = NotInput
		}
	}
}

// satisfyRequirements includes the attributes that configured values require, and excludes other values that require a non-input.
func satisfyRequirements(members []Member) {
	for changed := true; changed; {
		changed = false
		for i := range members {
			m := &members[i]
			if m.Priority == NotInput {
				continue
			}
			for _, name := range m.Field.Requires {
				dependency := FindMember(members, name)
				switch {
				case dependency != nil && dependency.Priority >= min(m.Priority, priorityComputed):
				case m.Priority == priorityConfigured && dependency != nil:
					dependency.Priority, changed = priorityConfigured, true
				case m.Priority != priorityConfigured && (dependency == nil || dependency.Priority == NotInput):
					m.Priority, changed = NotInput, true
				}
			}
		}
	}
}
