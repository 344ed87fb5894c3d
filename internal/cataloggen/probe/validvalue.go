package probe

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// findValidValue returns a value that the provider accepts for a in isolation, or null.
func (s scope) findValidValue(ctx context.Context, a *schema.Attribute) cty.Value {
	if value, found := s.values[a]; found {
		return value
	}
	s.values[a] = null
	members := s.sampleRequiredSiblings(ctx, a)
	others, _ := s.validate(ctx, members)
	candidates := listInitialCandidates(a.UnwrapCollections().Kind, a.Name)
	if value := s.findSuccessorValue(ctx, a); !value.IsNull() {
		candidates = slices.Insert(candidates, 0, value)
	}
	const maxCandidates = 70
	for i := 0; i < min(len(candidates), maxCandidates); i++ {
		if slices.ContainsFunc(candidates[:i], candidates[i].RawEquals) {
			continue
		}
		members[a.Name] = wrapInCollections(&a.Type, candidates[i])
		problems, _ := s.validate(ctx, members)
		problems = slices.DeleteFunc(problems, func(d diagnostic) bool {
			isSiblingError := s.findMember(d.path) != nil && s.findMember(d.path) != a
			return isSiblingError || d.isCombinationError() || slices.ContainsFunc(others, func(other diagnostic) bool { return other.text == d.text })
		})
		if len(problems) == 0 {
			s.values[a] = members[a.Name]
			break
		}
		suggested := deriveCandidates(candidates[i], problems[0].text)
		candidates = slices.Insert(candidates, i+1, slices.DeleteFunc(suggested, func(v cty.Value) bool { return slices.ContainsFunc(candidates, v.RawEquals) })...)
	}
	return s.values[a]
}

// findSuccessorValue returns a scalar that the later release accepts for the attribute, or null.
// An older release may accept any string as an ID, whereas a real state contains a well-formed one.
func (s scope) findSuccessorValue(ctx context.Context, a *schema.Attribute) cty.Value {
	if s.successor == nil {
		return null
	}
	later := scope{validator: s.successor, object: &s.successor.resource.Type}
	for _, parent := range s.ancestors {
		counterpart := later.object.Attribute(parent.Name)
		if counterpart == nil {
			return null
		}
		later.ancestors, later.object = append(later.ancestors, counterpart), counterpart.UnwrapCollections()
	}
	counterpart := later.object.Attribute(a.Name)
	if counterpart == nil || counterpart.ReadOnly || counterpart.UnwrapCollections().Kind != a.UnwrapCollections().Kind {
		return null
	}
	value := later.findValidValue(ctx, counterpart)
	for !value.IsNull() && value.CanIterateElements() {
		value = value.AsValueSlice()[0]
	}
	return value
}

// sampleRequiredSiblings returns samples of the siblings without which the provider does not validate a's value.
func (s scope) sampleRequiredSiblings(ctx context.Context, a *schema.Attribute) map[string]cty.Value {
	found := map[string]cty.Value{}
	problems, _ := s.validate(ctx, map[string]cty.Value{a.Name: buildSample(&a.Type)})
	for _, d := range problems {
		if r, isRelation := d.parseRelation(); isRelation && !r.excludes {
			for _, path := range r.others {
				if other := s.findMember(path); other != nil && other != a {
					found[other.Name] = buildSample(&other.Type)
				}
			}
		}
	}
	return found
}
