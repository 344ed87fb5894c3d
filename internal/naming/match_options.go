package naming

import (
	"context"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// isOption reports whether c can be paired with in. A matching physical name identifies the object even if other inputs differ.
func isOption(in *MatchInstance, c *candidate) bool {
	v := compareInputs(in, c)
	return v.differing == nil || v.physicalNameMatches && !v.physicalNameDiffers
}

// findCandidatesByName returns the candidates whose name is in in.Names.
func (k *typeGroup) findCandidatesByName(in *MatchInstance) (found []*candidate) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(in.Names))) {
		found = append(found, k.candidatesByName[name]...)
	}
	return found
}

// pairByLogicalName pairs by unique name early, which avoids a pairwise comparison of resources with equal inputs.
// It pairs a candidate only after all of its dependencies, so that every reference is checked.
func (m *matcher) pairByLogicalName() {
	tried := map[*candidate]bool{}
	var tryPair func(c *candidate) bool
	tryPair = func(c *candidate) bool {
		if c.paired != nil || tried[c] {
			return c.paired != nil
		}
		tried[c] = true
		for _, urns := range c.PropertyDependencies {
			for _, urn := range urns {
				if source := m.byURN[urn]; source != nil && source.Custom && !source.IsProvider() && !tryPair(source) {
					return false
				}
			}
		}
		k := m.getTypeGroup(c.Type)
		if named := k.instancesByName[c.name]; len(named) == 1 && named[0].paired == nil && len(k.findCandidatesByName(named[0])) == 1 {
			if _, other := m.compareReferences(named[0], c); !other && compareInputs(named[0], c).differing == nil {
				m.recordPair(named[0], c)
			}
		}
		return c.paired != nil
	}
	for _, c := range m.candidates {
		tryPair(c)
	}
}

func (m *matcher) findOptions(ctx context.Context) {
	for _, k := range m.typeGroups {
		free := unpairedInstances{byProperty: map[string]*preview.ValueIndex{}, byPhysicalName: map[string][]int{}}
		for _, in := range k.instances {
			if in.options = nil; in.paired == nil {
				free.addInstance(in)
			}
		}
		for _, c := range k.candidates {
			if c.paired != nil || ctx.Err() != nil {
				continue
			}
			for _, i := range free.findPossibleMatches(c) {
				if in := free.all[i]; !endsWith(in.options, c) && isOption(in, c) {
					in.options = append(in.options, c)
				}
			}
		}
	}
}

// unpairedInstances indexes the unpaired instances of one type. The integers are indexes into all.
type unpairedInstances struct {
	all            []*MatchInstance
	positions      []int
	byProperty     map[string]*preview.ValueIndex
	byPhysicalName map[string][]int
}

func (f *unpairedInstances) addInstance(in *MatchInstance) {
	for _, name := range listPhysicalNames(in.ID) {
		f.byPhysicalName[name] = append(f.byPhysicalName[name], len(f.all))
	}
	f.all, f.positions = append(f.all, in), append(f.positions, len(f.all))
}

// findPossibleMatches returns the indexes of the instances that match a physical name or the most selective input of c.
func (f *unpairedInstances) findPossibleMatches(c *candidate) []int {
	fewest, named := f.positions, []int(nil)
	for _, input := range c.explicitInputs {
		if positions, isNarrowed := f.getPropertyIndex(string(input.Name())).FindCandidates(input); isNarrowed && len(positions) < len(fewest) {
			fewest = positions
		}
		if input.Kind < jsontree.Array {
			named = append(named, f.byPhysicalName[input.Text()]...)
		}
	}
	return append(named, fewest...)
}

func (f *unpairedInstances) getPropertyIndex(property string) *preview.ValueIndex {
	if f.byProperty[property] == nil {
		f.byProperty[property] = new(preview.ValueIndex)
		for i, in := range f.all {
			if isIgnored(in.IgnoreChanges, property) {
				f.byProperty[property].AddUnknown(i)
			} else {
				f.byProperty[property].Add(i, in.outputs.GetMember(property))
			}
		}
	}
	return f.byProperty[property]
}
