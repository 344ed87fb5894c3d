package probe

import (
	"context"
	"math/bits"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// probeRelations sets Conflicts, Requires and OneOf on the object's members.
func (s scope) probeRelations(ctx context.Context) error {
	if len(s.optional) == 0 {
		return nil
	}
	for _, group := range append(buildSeparatingGroups(s.optional), s.optional, nil) {
		if err := s.probeGroup(ctx, group); err != nil {
			return err
		}
	}
	// The plugin SDK reports one error per attribute, which masks its other conflicts and requirements.
	// Omit the known conflicting attributes until no new conflict appears.
	for _, a := range s.optional {
		if len(a.Conflicts) == 0 {
			continue
		}
		for known := 0; len(a.Conflicts) > known; {
			known = len(a.Conflicts)
			compatible := slices.DeleteFunc(slices.Clone(s.optional), func(other *schema.Attribute) bool {
				return slices.Contains(a.Conflicts, other.Name)
			})
			if err := s.probeGroup(ctx, compatible); err != nil {
				return err
			}
		}
		if err := s.probeGroup(ctx, []*schema.Attribute{a}); err != nil {
			return err
		}
	}
	return nil
}

// buildSeparatingGroups returns a few groups such that, for any two members, some group contains the first but not the second.
// Each member is assigned a distinct subset of half of the groups, so no subset contains another.
func buildSeparatingGroups[T any](members []T) [][]T {
	for count := 2; ; count++ {
		groups, placed := make([][]T, count), 0
		for half := uint(0); half < 1<<count && placed < len(members); half++ {
			if bits.OnesCount(half) != count/2 {
				continue
			}
			for i := range groups {
				if half>>i&1 == 1 {
					groups[i] = append(groups[i], members[placed])
				}
			}
			placed++
		}
		if placed == len(members) {
			return groups
		}
	}
}

// probeGroup sets members together, and records the relations in the provider's errors.
func (s scope) probeGroup(ctx context.Context, members []*schema.Attribute) error {
	values := map[string]cty.Value{}
	for _, a := range members {
		values[a.Name] = buildSample(&a.Type)
		// The plugin framework cannot decode a malformed ARN or enum value, and then treats the attribute as unset.
		if !s.resource.IsLegacySDK() && a.Kind == schema.String && !s.findValidValue(ctx, a).IsNull() {
			values[a.Name] = s.findValidValue(ctx, a)
		}
	}
	diagnostics, err := s.validate(ctx, values)
	if err != nil {
		return err
	}
	s.recordDistantRelations(diagnostics)
	for _, d := range diagnostics {
		s.recordAlternatives(d)
		r, _ := d.parseRelation()
		for _, subject := range r.subjects {
			for _, other := range r.others {
				recordRelation(s.findMember(subject), s.findMember(other), r.excludes)
			}
		}
	}
	return nil
}

// recordAlternatives records the siblings of which the provider requires one.
func (s scope) recordAlternatives(d diagnostic) {
	var members []*schema.Attribute
	for _, path := range d.parseAlternatives() {
		if a := s.findMember(path); a != nil {
			members = append(members, a)
		}
	}
	for _, a := range members {
		for _, other := range members {
			a.OneOf = insertSorted(a.OneOf, other.Name)
		}
	}
}

func recordRelation(subject, other *schema.Attribute, excludes bool) {
	switch {
	case subject == nil || other == nil || subject == other:
	case excludes:
		subject.Conflicts = insertSorted(subject.Conflicts, other.Name)
		other.Conflicts = insertSorted(other.Conflicts, subject.Name)
	default:
		subject.Requires = insertSorted(subject.Requires, other.Name)
	}
}

func insertSorted(names []string, name string) []string {
	i, found := slices.BinarySearch(names, name)
	if found {
		return names
	}
	return slices.Insert(names, i, name)
}
