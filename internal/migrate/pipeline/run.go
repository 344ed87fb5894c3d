package pipeline

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/importer"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/verify"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

type executor struct {
	*Migration
	*Plan
	memory *semaphore.Weighted
	// cancel aborts the run, for an error that is not specific to one stack.
	cancel context.CancelCauseFunc
}

// ExecutePlan executes plan. A stack that fails a step skips the remaining ones, and its record contains the findings.
// All imports precede the first preview, which may read another stack's outputs.
func (m *Migration) ExecutePlan(ctx context.Context, plan *Plan) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	r := &executor{Migration: m, Plan: plan, memory: semaphore.NewWeighted(m.MemoryBudget), cancel: cancel}
	for _, step := range []func(context.Context) error{r.installPrograms, r.checkStacks, r.importStacks, r.verifyStacks} {
		if err := step(ctx); err != nil {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}

// forEachStack calls work concurrently for stacks, within MemoryBudget. A stack whose estimate exceeds the budget runs exclusively.
func (r *executor) forEachStack(ctx context.Context, stacks []*StackPlan, work func(i int)) {
	parallel.ForEach(ctx, len(stacks), r.Parallelism, func(i int) {
		bytes := min(estimateMemory(stacks[i]), r.MemoryBudget)
		if r.memory.Acquire(ctx, bytes) == nil {
			defer r.memory.Release(bytes)
			work(i)
		}
	})
}

// saveResult calls updateRecord and saves the record of s, unless ctx was canceled during the step.
func (r *executor) saveResult(ctx context.Context, s *StackPlan, updateRecord func()) {
	if ctx.Err() != nil {
		return
	}
	updateRecord()
	if err := s.Save(); err != nil {
		r.cancel(err)
	}
	r.OnStep(s, NoStep)
}

func filterInstalledStacks(stacks []*StackPlan, predicate func(*StackPlan) bool) []*StackPlan {
	return slices.DeleteFunc(slices.Clone(stacks), func(s *StackPlan) bool { return s.Install.HasFailed() || !predicate(s) })
}

func (r *executor) installPrograms(ctx context.Context) error {
	firstStacks := make([]*StackPlan, len(r.Installs))
	for i, stacks := range r.Installs {
		firstStacks[i] = stacks[0]
	}
	var downloadMutex sync.Mutex
	r.forEachStack(ctx, firstStacks, func(i int) {
		stacks := r.Installs[i]
		isMissingPlugin := func(s *StackPlan) bool { return r.Tools.IsMissingPlugin(ctx, r.Summary, s) }
		r.OnStep(stacks[0], Installing)
		// Programs share the plugin cache, so downloads are serialized.
		downloadMutex.Lock()
		if slices.ContainsFunc(stacks, isMissingPlugin) {
			defer downloadMutex.Unlock()
		} else {
			downloadMutex.Unlock()
		}
		var findings []finding.Finding
		if err := r.Tools.InstallDependencies(ctx, stacks[0]); err != nil {
			findings = append(findings, finding.Finding{
				Severity: report.SeverityError, Code: report.CodeInstallFailed, Cause: phrase.FormatSentence(err),
				Remedy: "Fix the error, so that `" + phrase.FormatCommand("pulumi", "-C", stacks[0].To, "install") + "` succeeds.",
			})
		}
		for _, s := range stacks {
			r.saveResult(ctx, s, func() {
				s.Install = StepResult{Passed: findings == nil, For: computeInstallFingerprint(s), Findings: findings}
			})
		}
	})
	return nil
}

// checkStacks checks all stacks in one call, since those with the same settings share a provider process.
func (r *executor) checkStacks(ctx context.Context) error {
	stacks := filterInstalledStacks(r.Imports, func(s *StackPlan) bool { return !s.Check.Passed })
	if len(stacks) == 0 {
		return nil
	}
	for _, s := range stacks {
		r.OnStep(s, Checking)
	}
	results, err := r.Tools.CheckStacks(ctx, r.Summary, stacks, r.getProviderLimit())
	for i, result := range results {
		// Blocking diagnostics fail before the import, while a rerun can still convert the corrected configuration.
		findings := slices.Concat(result.Findings, verify.ListBlockingFindings(newVerifyTarget(stacks[i]), r.Allow))
		r.saveResult(ctx, stacks[i], func() { stacks[i].Check = StepResult{Passed: !finding.HasError(findings), Findings: findings} })
	}
	return err
}

func (r *executor) importStacks(ctx context.Context) error {
	stacks := filterInstalledStacks(r.Imports, func(s *StackPlan) bool { return s.Check.Passed })
	if len(stacks) == 0 {
		return nil
	}
	importOne, err := r.Tools.NewImportFunc(r.Summary, stacks)
	if err != nil {
		return err
	}
	r.forEachStack(ctx, stacks, func(i int) {
		s := stacks[i]
		r.OnStep(s, Importing)
		result := importOne(ctx, i)
		r.saveResult(ctx, s, func() { s.RecordImport(s.formatDestination(), result.Diagnostics, result.Status != importer.Present) })
	})
	return nil
}

func (r *executor) verifyStacks(ctx context.Context) error {
	missing := r.listUnimportedProducers()
	stacks := filterInstalledStacks(r.Verifies, func(s *StackPlan) bool { return s.Import.HasPassedFor(s.formatDestination()) })
	r.forEachStack(ctx, stacks, func(i int) {
		s := stacks[i]
		r.OnStep(s, Verifying)
		verification := r.Tools.VerifyStack(ctx, s)
		result := StepResult{Passed: verification.Passed, Findings: verification.Findings}
		if producers := missing[s.String()]; producers != nil && result.HasFinding(report.CodePreviewFailed) {
			result.Findings = append(result.Findings, finding.Finding{
				Severity: report.SeverityError, Code: report.CodeProducerNotImported,
				Cause: "The stack reads the outputs of " + phrase.FormatShortList(producers) + ", which is not imported yet.", Remedy: "Import that stack first.",
			})
		}
		r.saveResult(ctx, s, func() { s.RecordVerification(result) })
	})
	return nil
}

// listUnimportedProducers returns the converted producers that are not imported, by consumer name.
func (r *executor) listUnimportedProducers() map[string][]string {
	missing := map[string][]string{}
	for _, producer := range r.All {
		for _, consumer := range producer.Consumers {
			if producer.Checkpoint != "" && !producer.IsImported() && !slices.Contains(missing[consumer.Stack], producer.String()) {
				missing[consumer.Stack] = append(missing[consumer.Stack], producer.String())
			}
		}
	}
	return missing
}
