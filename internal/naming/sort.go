package naming

import (
	"cmp"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

type visitState struct {
	inProgress, done bool
	// listedBy is the last resource that listed this one as a dependency.
	listedBy *graph.Resource
}

type sorter struct {
	visits map[*graph.Resource]*visitState
	sorted []*graph.Resource
	diags  diag.List
}

// SortTopologically orders each resource after the resources that it references, and otherwise preserves the input order.
// It removes duplicate dependencies, and one dependency of each cycle.
func SortTopologically(resources []*graph.Resource) ([]*graph.Resource, diag.List) {
	s := &sorter{visits: make(map[*graph.Resource]*visitState, len(resources)), sorted: make([]*graph.Resource, 0, len(resources))}
	visits := make([]visitState, len(resources))
	for i, r := range resources {
		s.visits[r] = &visits[i]
	}
	for _, r := range resources {
		s.removeDuplicateDependencies(r)
	}
	for _, r := range resources {
		s.visitResource(r)
	}
	return s.sorted, s.diags
}

func (s *sorter) removeDuplicateDependencies(r *graph.Resource) {
	kept := r.Dependencies[:0]
	for _, dependency := range r.Dependencies {
		if v := s.visits[dependency]; v.listedBy != r {
			v.listedBy, kept = r, append(kept, dependency)
		}
	}
	r.Dependencies = kept
}

func (s *sorter) visitResource(r *graph.Resource) {
	v := s.visits[r]
	if r == nil || v.done || v.inProgress {
		return
	}
	v.inProgress = true
	s.visitResource(r.Parent)
	s.visitResource(r.Provider)
	for _, earlier := range r.After {
		s.visitResource(earlier)
	}
	kept := r.Dependencies[:0]
	for _, dependency := range r.Dependencies {
		if s.visits[dependency].done || !s.isBlocked(dependency, map[*graph.Resource]bool{}) {
			s.visitResource(dependency)
			kept = append(kept, dependency)
			continue
		}
		s.diags.Warnf(report.CodeDependencyCycle, cmp.Or(r.Address, r.URN), "The dependency on %s was dropped, because it creates a cycle. "+
			"Declare the required order in the program.", cmp.Or(dependency.Address, dependency.URN))
	}
	r.Dependencies = kept
	v.inProgress, v.done = false, true
	s.sorted = append(s.sorted, r)
}

// isBlocked reports whether r must follow a resource whose visit is in progress, through references that cannot be removed.
func (s *sorter) isBlocked(r *graph.Resource, seen map[*graph.Resource]bool) bool {
	if r == nil || s.visits[r].done || seen[r] {
		return false
	}
	seen[r] = true
	if s.visits[r].inProgress || s.isBlocked(r.Parent, seen) || s.isBlocked(r.Provider, seen) {
		return true
	}
	for _, earlier := range r.After {
		if s.isBlocked(earlier, seen) {
			return true
		}
	}
	for _, dependency := range r.Dependencies {
		if r.FromCheckpoint && dependency.FromCheckpoint && s.isBlocked(dependency, seen) {
			return true
		}
	}
	return false
}
