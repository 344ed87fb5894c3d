// Package retire generates the files that prevent Terraform from modifying or destroying resources that Pulumi now manages.
package retire

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// Retirer checks the migrated resources, and plans their removal from Terraform.
type Retirer struct {
	Checker source.ChangeChecker
	// SkipSourceCheck accepts a changed state. An address whose object differs from the migrated one is still rejected.
	SkipSourceCheck bool

	// runSources are the states that are retired in the same run.
	runSources []report.Source
}

// RegisterStacks records the source states of all stacks in this run.
func (r *Retirer) RegisterStacks(stacks []batch.ReportedStack) {
	for _, stack := range stacks {
		for _, wave := range stack.Reports {
			r.runSources = append(r.runSources, wave.Source)
		}
	}
}

// Retire checks stack, and writes its files to outputDir, or to outputDir/PROJECT/STACK for a stack of a batch.
// If stack failed to convert, the plan contains only a warning.
func (r *Retirer) Retire(ctx context.Context, stack batch.ReportedStack, outputDir string) (*Plan, error) {
	if len(stack.Reports) == 0 {
		plan := new(Plan)
		plan.Warnings.Warnf(report.CodeNotConverted, "", "%s failed to convert, so Terraform must continue to manage its resources. Nothing was written for this stack.", stack.Name)
		return plan, nil
	}
	dir := outputDir
	if stack.InBatch {
		dir = filepath.Join(outputDir, stack.Project, stack.Stack)
	}
	if project, err := workspace.LoadProject(dir); err == nil && project.Runtime == "hcl" {
		return nil, fmt.Errorf("%s is a Pulumi HCL project too, which these files would block as well. "+
			"Copy the directory, move Pulumi.yaml, the stack files and sdks to the copy, and run `tfstate2pulumi retire` again", dir)
	}
	plan, err := r.BuildPlan(ctx, stack.Reports, dir)
	if err != nil {
		return nil, err
	}
	if !IsTerraformDir(dir) {
		plan.CopyFrom = dir
	}
	return plan, plan.Write(dir)
}

// BuildPlan returns the plan for the reports of one state, which must be sorted oldest first. dir is the output directory.
func (r *Retirer) BuildPlan(ctx context.Context, converted []*report.Report, dir string) (*Plan, error) {
	w, err := readWaves(converted)
	if err != nil {
		return nil, err
	}
	source := w.last.Source
	directory, err := r.checkDirectory(ctx, w, dir)
	if err != nil {
		return nil, err
	}
	warnings, err := r.checkSource(ctx, w)
	if err != nil {
		return nil, err
	}
	if err := w.compareWithLastWave(); err != nil {
		return nil, err
	}
	if !w.isFullyMigrated() && source.Lineage != "" {
		if source.Serial, err = r.checkObjects(ctx, w, directory.state); err != nil {
			return nil, err
		}
	}
	plan, err := w.buildPlan(source)
	if err != nil {
		return nil, err
	}
	plan.Warnings = slices.Concat(warnings, directory.warnings, plan.Warnings)
	return plan, nil
}

// checkSource only warns of a changed state that is fully migrated, since a guard is safe for any state.
func (r *Retirer) checkSource(ctx context.Context, w *waves) (warnings diag.List, err error) {
	if r.SkipSourceCheck {
		return nil, nil
	}
	switch err := r.Checker.Check(ctx, w.last.Source); {
	case err == nil:
	case source.IsChangeWarning(err):
		warnings.Warnf(report.CodeSourceUnchecked, "", "%s", phrase.FormatSentence(err))
	case w.isFullyMigrated():
		warnings.Warnf(report.CodeSourceMoved, "", "%s", phrase.FormatSentence(err))
	default:
		return nil, fmt.Errorf("%w; or pass --skip-source-check", err)
	}
	return warnings, nil
}
