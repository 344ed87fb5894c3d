package probe

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// stableRounds is the number of consecutive rounds without a new conflict after which the search ends.
const stableRounds = 6

// probeDistantConflicts finds the conflicts between members of different objects. A provider reports only one
// error per attribute, so each round sets as many attributes as the known conflicts allow, in a seeded random order.
func (v *validator) probeDistantConflicts(ctx context.Context) error {
	if !slices.ContainsFunc(listConfigurableAttributes(v.resource, &v.resource.Type), isNested) {
		return nil
	}
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // the catalog must be deterministic
	for stable := 0; stable < stableRounds; stable++ {
		config := v.buildMaximalObject(&v.resource.Type, nil, random, map[string]bool{})
		diagnostics, err := v.provider.validateResource(ctx, v.tfType, config)
		if errors.Is(err, errCrashed) {
			return nil
		}
		if err != nil {
			return err
		}
		if v.recordDistantRelations(diagnostics) {
			stable = -1
		}
	}
	return nil
}

// buildMaximalObject returns an object with as many members as the known conflicts allow. It adds their paths to usedPaths.
func (v *validator) buildMaximalObject(t *schema.Type, path namePath, random *rand.Rand, usedPaths map[string]bool) cty.Value {
	candidates, members := listConfigurableAttributes(v.resource, t), map[string]cty.Value{}
	random.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	for _, a := range candidates {
		isSibling := func(name string) bool { return members[name] != cty.NilVal }
		isUsed := func(conflictPath string) bool { return usedPaths[conflictPath] }
		if slices.ContainsFunc(a.Conflicts, isSibling) || slices.ContainsFunc(a.CrossBlockConflicts, isUsed) {
			continue
		}
		own := append(slices.Clip(path), a.Name)
		usedPaths[own.String()] = true
		if isNested(a) && len(path) < v.maxDepth {
			members[a.Name] = wrapInCollections(&a.Type, v.buildMaximalObject(a.UnwrapCollections(), own, random, usedPaths))
		} else {
			members[a.Name] = buildSample(&a.Type)
		}
	}
	return buildObject(t, members)
}

// recordDistantRelations records the relations between members of different objects, and reports whether any is new.
func (v *validator) recordDistantRelations(diagnostics []diagnostic) (hasNewRelation bool) {
	add := func(list *[]string, path namePath) {
		known := len(*list)
		*list = insertSorted(*list, path.String())
		hasNewRelation = hasNewRelation || len(*list) > known
	}
	for _, d := range diagnostics {
		r, _ := d.parseRelation()
		for _, from := range r.subjects {
			for _, to := range r.others {
				subject, other := findAttribute(&v.resource.Type, from), findAttribute(&v.resource.Type, to)
				switch {
				case subject == nil || other == nil || !from.isDistantFrom(to):
				case r.excludes:
					add(&subject.CrossBlockConflicts, to)
					add(&other.CrossBlockConflicts, from)
				default:
					add(&subject.CrossBlockRequires, to)
				}
			}
		}
	}
	return hasNewRelation
}

func (p namePath) String() string { return strings.Join(p, ".") }

// isDistantFrom reports whether p and other are neither siblings nor an ancestor and its descendant.
func (p namePath) isDistantFrom(other namePath) bool {
	shared := min(len(p), len(other))
	return !slices.Equal(p[:len(p)-1], other[:len(other)-1]) && !slices.Equal(p[:shared], other[:shared])
}
