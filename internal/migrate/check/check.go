// Package check predicts a checkpoint's first preview by calling the provider plugins directly, without a stack, program or backend.
package check

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

// Version is the version of the JSON that check prints. Adding a field does not change it.
const Version = 1

// Summary is the JSON output of `check --json`.
type Summary struct {
	Version int      `json:"version"`
	Passed  bool     `json:"passed"`
	Stacks  []Result `json:"stacks"`
}

// Result is the check result of one stack.
type Result struct {
	Project string `json:"project"`
	Stack   string `json:"stack"`
	Passed  bool   `json:"passed"`
	// Each resource is unchanged, has a finding that describes its change, or is unchecked because its provider returned no response.
	Unchanged int               `json:"unchanged"`
	Changed   int               `json:"changed"`
	Unchecked int               `json:"unchecked"`
	Findings  []finding.Finding `json:"findings"`
}

// Checker checks checkpoints.
type Checker struct {
	Allow []string
	// Timeout limits each call to a plugin.
	Timeout time.Duration
	// MaxProviders is the maximum number of concurrent provider processes.
	MaxProviders int
}

// Check checks all targets. It fails only if ctx is canceled, or if a value of Allow matches no target's resource.
func (c *Checker) Check(ctx context.Context, targets []Target, progress func(done, total int)) (*Summary, error) {
	if err := c.checkAllow(targets); err != nil {
		return nil, err
	}
	results, err := c.CheckEach(ctx, targets, progress)
	if err != nil {
		return nil, err
	}
	return &Summary{Version: Version, Passed: !slices.ContainsFunc(results, func(r Result) bool { return !r.Passed }), Stacks: results}, nil
}

// CheckEach returns a result for each target. It fails only if ctx is canceled.
func (c *Checker) CheckEach(ctx context.Context, targets []Target, progress func(done, total int)) ([]Result, error) {
	work := planWorkload(targets)
	var mu sync.Mutex
	done := 0
	progress(done, work.requestCount)
	reportProgress := func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		progress(done, work.requestCount)
	}
	parallel.ForEach(ctx, len(work.sessions), c.MaxProviders, func(i int) { work.sessions[i].runRequests(ctx, c.Timeout, reportProgress) })
	if err := ctx.Err(); err != nil {
		progress(work.requestCount, work.requestCount)
		return nil, err
	}
	results := make([]Result, len(targets))
	for i, target := range targets {
		results[i] = evaluateTarget(target, work.byTarget[i], c.Allow)
	}
	return results, nil
}

func (c *Checker) checkAllow(targets []Target) error {
	var reports []*report.Report
	for _, target := range targets {
		if target.Report != nil {
			reports = append(reports, target.Report)
		}
	}
	if err := finding.Allow(c.Allow).CheckAddresses(reports); err != nil {
		return err
	}
	return finding.Allow(c.Allow).CheckURNs(func(urn string) bool {
		return slices.ContainsFunc(targets, func(t Target) bool {
			return t.Checkpoint != nil && slices.ContainsFunc(t.Checkpoint.Resources, func(r *graph.Resource) bool { return r.URN == urn })
		})
	})
}
