package verify

import (
	"context"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
)

// Summary is the JSON output of `verify --json`.
type Summary struct {
	Version int      `json:"version"`
	Passed  bool     `json:"passed"`
	Stacks  []Result `json:"stacks"`
}

// NewTargets returns a Target for each of stacks.
func NewTargets(stacks []batch.ReportedStack) []Target {
	targets := make([]Target, len(stacks))
	for i, s := range stacks {
		targets[i] = Target{Dir: s.Dir, Project: s.Project, Stack: s.Stack, Reports: s.Reports}
	}
	return targets
}

// VerifyAll verifies up to parallelism targets concurrently. It fails if ctx is canceled, or if Allow has a URN that no stack contains.
func (v *Verifier) VerifyAll(ctx context.Context, targets []Target, parallelism int, progress func(done, total int)) (*Summary, error) {
	results := make([]Result, len(targets))
	progress(0, len(targets))
	parallel.ForEachWithProgress(ctx, len(targets), parallelism, progress, func(i int) { results[i] = v.Verify(ctx, targets[i]) })
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := CheckAllowedURNs(v.Allow, results); err != nil {
		return nil, err
	}
	passed := !slices.ContainsFunc(results, func(r Result) bool { return !r.Passed })
	return &Summary{Version: Version, Passed: passed, Stacks: results}, nil
}
