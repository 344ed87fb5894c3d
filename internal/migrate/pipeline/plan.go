// Package pipeline migrates a batch's states to verified stacks: it converts, installs, checks, imports and verifies.
// Each step's result is saved immediately, so that a rerun repeats only the verification.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

// Migration configures one run of the pipeline.
type Migration struct {
	Batch *batch.Run
	Tools Tools
	// To is a directory that may contain the user's existing programs, each in a subdirectory named after its project.
	To    string
	Allow finding.Allow
	// Parallelism limits the number of concurrently processed stacks, and MemoryBudget their total estimated memory in bytes.
	Parallelism  int
	MemoryBudget int64
	// OnStep is called when a stack starts a step, and with NoStep when it finishes one. Calls may be concurrent.
	OnStep func(*StackPlan, Step)
}

// Step is the operation in progress on a stack.
type Step string

// The steps.
const (
	NoStep     Step = ""
	Installing Step = "installing"
	Checking   Step = "checking"
	Importing  Step = "importing"
	Verifying  Step = "verifying"
)

// StackPlan is a selected stack and its destination.
type StackPlan struct {
	*StackStatus
	// Backend is the destination's URL without credentials, and Owner its organization.
	Backend, Owner string
}

func (s *StackPlan) formatDestination() string { return s.Backend + " " + s.Owner }

// Plan contains a run's conversion results and its remaining steps.
type Plan struct {
	Summary *batch.Summary
	// All are the batch's stacks, and Selected those of this run.
	All      []*StackStatus
	Selected []*StackPlan
	// Plugins must be installed first, and their stacks converted again.
	Plugins []MissingPlugin
	// Installs groups by program the stacks whose dependencies must be installed.
	Installs          [][]*StackPlan
	Imports, Verifies []*StackPlan
}

// PreparePlan converts the states that are not yet imported, writes their programs, and computes the remaining steps. It changes no stack.
func (m *Migration) PreparePlan(ctx context.Context, manifest *batch.Manifest) (*Plan, error) {
	m.findExistingPrograms(manifest)
	imported, err := m.findImportedStacks(ctx)
	if err != nil {
		return nil, err
	}
	m.Batch.UpdatesPrograms, m.Batch.Imported = true, imported
	p := new(Plan)
	if p.Summary, err = m.Batch.ConvertRows(ctx, manifest); err != nil {
		return nil, err
	}
	if p.All, err = ReadStatuses(p.Summary); err != nil {
		return nil, err
	}
	var reports []*report.Report
	for _, s := range p.All {
		if m.Batch.Select.Matches(s.Name) {
			p.Selected, reports = append(p.Selected, &StackPlan{StackStatus: s}), append(reports, s.Converted)
		}
	}
	p.Plugins = listMissingPlugins(p.Selected, m.Batch.Imported)
	if err := m.Allow.CheckAddresses(reports); err != nil {
		return nil, err
	}
	converted := slices.DeleteFunc(slices.Clone(p.Selected), func(s *StackPlan) bool { return s.Checkpoint == "" })
	if err := m.locateStacks(ctx, converted); err != nil {
		return nil, err
	}
	for _, s := range converted {
		if err := s.DiscardStaleResults(imported[s.Name]); err != nil {
			return nil, err
		}
		if !s.Import.HasPassedFor(s.formatDestination()) {
			p.Imports = append(p.Imports, s)
		}
	}
	p.Verifies = converted
	p.Installs = slices.DeleteFunc(groupByProgram(p.Verifies), func(stacks []*StackPlan) bool {
		return !slices.ContainsFunc(stacks, func(s *StackPlan) bool { return m.needsInstall(ctx, p.Summary, s) })
	})
	return p, ctx.Err()
}

func (m *Migration) findExistingPrograms(manifest *batch.Manifest) {
	for i := range manifest.Rows {
		if row := &manifest.Rows[i]; m.To != "" && row.To == "" {
			dir := (&batch.StackSummary{Name: row.Name}).ResolveProjectDir(m.To)
			if _, err := workspace.LoadProject(dir); err == nil {
				row.To = conversion.ResolvePath(dir)
			}
		}
	}
}

// findImportedStacks returns the stacks whose checkpoints must not change, since a backend contains them.
// It queries the backend for each selected one: removing a stack is how a user requests a new conversion.
func (m *Migration) findImportedStacks(ctx context.Context) (map[batch.Name]bool, error) {
	imported := map[batch.Name]bool{}
	summary, err := batch.ReadSummary(filepath.Join(m.Batch.OutputDirectory.Dir, batch.SummaryFile))
	if errors.Is(err, fs.ErrNotExist) {
		return imported, nil
	}
	if err != nil {
		return nil, err
	}
	found, errs := make([]bool, len(summary.Stacks)), make([]error, len(summary.Stacks))
	parallel.ForEach(ctx, len(found), m.Parallelism, func(i int) {
		row := &summary.Stacks[i]
		var record *ProgressRecord
		if record, errs[i] = ReadProgress(summary, row); errs[i] == nil && record.IsImported() {
			found[i] = !m.Batch.Select.Matches(row.Name) || m.Tools.HasResources(ctx, row)
		}
	})
	for i, isImported := range found {
		if isImported {
			imported[summary.Stacks[i].Name] = true
		}
	}
	return imported, cmp.Or(append(errs, ctx.Err())...)
}

// locateStacks fails only if no stack can be located. Otherwise the import of each unlocated stack reports its error.
func (m *Migration) locateStacks(ctx context.Context, stacks []*StackPlan) error {
	errs := make([]error, len(stacks))
	parallel.ForEach(ctx, len(stacks), m.Parallelism, func(i int) { errs[i] = m.Tools.LocateStack(ctx, stacks[i]) })
	if slices.Contains(errs, nil) {
		return nil
	}
	return cmp.Or(errs...)
}

// needsInstall is false for a YAML program whose plugins are installed, since it has no other dependencies.
func (m *Migration) needsInstall(ctx context.Context, summary *batch.Summary, s *StackPlan) bool {
	project, err := workspace.LoadProject(s.To)
	return err != nil || project.Runtime != "yaml" && !s.Install.HasPassedFor(computeInstallFingerprint(s)) || m.Tools.IsMissingPlugin(ctx, summary, s)
}

func groupByProgram(stacks []*StackPlan) (groups [][]*StackPlan) {
	positions := map[string]int{}
	for _, s := range stacks {
		if _, isKnown := positions[s.To]; !isKnown {
			positions[s.To], groups = len(groups), append(groups, nil)
		}
		groups[positions[s.To]] = append(groups[positions[s.To]], s)
	}
	return groups
}
