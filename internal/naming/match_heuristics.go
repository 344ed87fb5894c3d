package naming

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

func acceptAnyOption(*MatchInstance, *candidate) bool { return true }

func hasName(in *MatchInstance, c *candidate) bool { return slices.Contains(in.Names, c.name) }

// hasNormalizedName is tried after hasName, since normalization makes a.b and a_b equal.
func hasNormalizedName(in *MatchInstance, c *candidate) bool {
	return slices.ContainsFunc(in.Names, func(name string) bool { return normalizeName(name) == normalizeName(c.name) })
}

func normalizeName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// conflictsWithNames reports whether the names suggest a different pairing, and no identifying input or reference confirms this one.
// Without this check, two passwords whose lengths are swapped in the program would be paired with each other's resource.
func (m *matcher) conflictsWithNames(in *MatchInstance, c *candidate) bool {
	k := m.getTypeGroup(in.Type)
	if hasName(in, c) || compareInputs(in, c).physicalNameMatches || k.findCandidatesByName(in) == nil && k.instancesByName[c.name] == nil {
		return false
	}
	identifies := func(input *jsontree.Node) bool {
		matches := func(i *MatchInstance) bool {
			return preview.MatchesStoredValue(input, i.outputs.GetMember(string(input.Name())))
		}
		return input.Kind >= jsontree.String && matches(in) && !slices.ContainsFunc(k.instances, func(other *MatchInstance) bool { return other != in && matches(other) })
	}
	same, _ := m.compareReferences(in, c)
	return !same && !slices.ContainsFunc(c.explicitInputs, identifies)
}

// compareReferences checks the properties of c that depend on paired resources. same is set if the instance's value
// contains the identifier of that resource, and other if it contains the identifier of a different resource of that type.
func (m *matcher) compareReferences(in *MatchInstance, c *candidate) (same, other bool) {
	for property, urns := range c.PropertyDependencies {
		var referenced []*MatchInstance
		for _, urn := range urns {
			source := m.byURN[urn]
			if source == nil || source.paired == nil {
				continue
			}
			if referenced == nil {
				in.outputs.GetMember(property).Walk(func(n *jsontree.Node) { referenced = append(referenced, m.instancesByIdentifier[n.Text()]...) })
			}
			if slices.Contains(referenced, source.paired) {
				same = true
			} else if slices.ContainsFunc(referenced, func(owner *MatchInstance) bool { return owner.Type == source.Type && owner != in }) {
				other = true
			}
		}
	}
	return same, other
}

func (m *matcher) pruneByReferences() (pruned bool) {
	for _, in := range m.instances {
		before := len(in.listUnpairedOptions())
		in.options = slices.DeleteFunc(in.options, func(c *candidate) bool {
			_, other := m.compareReferences(in, c)
			return other
		})
		pruned = pruned || len(in.options) < before
	}
	return pruned
}
