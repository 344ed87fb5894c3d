// Package verify verifies a migrated stack with a Pulumi preview, and reports findings by Terraform address and attribute.
package verify

import (
	"context"
	"errors"
	"fmt"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// Version is the version of the JSON that verify prints. Adding a field does not change it.
const Version = 1

// Target is a stack, with the reports of the conversions that were imported into it.
type Target struct {
	// Dir is the Pulumi project directory.
	Dir            string
	Project, Stack string
	// Reports is empty if the conversion failed.
	Reports []*report.Report
	// IsChecked is set if the stack's checkpoint has passed `check`.
	IsChecked bool
}

// StackPreviewer contains the read-only Pulumi CLI operations that verification needs.
type StackPreviewer interface {
	Exporter
	// Organization is the stack's owner, if one was named or selected.
	Organization() string
	Preview(ctx context.Context) (*preview.Log, map[string]preview.Goal, error)
	PreviewWithRefresh(ctx context.Context, runProgram bool) (*preview.Log, map[string]preview.Goal, error)
	PreviewRefresh(ctx context.Context) (*preview.Log, error)
}

// Verifier verifies stacks. It is safe for concurrent use.
type Verifier struct {
	// OpenStack returns the stack of target.
	OpenStack func(target Target) (StackPreviewer, error)
	// CheckSource returns an error if the Terraform state has changed since the conversion.
	CheckSource           func(ctx context.Context, converted report.Source) error
	Allow                 []string
	Live, SkipSourceCheck bool
}

type verification struct {
	Result
	*migration
	allow    finding.Allow
	project  *workspace.Project
	mappings mapping.Set
	// stored is the stack's export, with plaintext secrets.
	stored *checkpoint.Checkpoint
	// generatedValues is the lazily computed set of values that can only originate from a converted resource.
	generatedValues map[string]bool
	// goals are the program's resource options, by URN.
	goals map[string]preview.Goal
	// warned contains the address and the text of each reported warning.
	warned map[[2]string]bool
	// providerSteps are the preview's steps of providers, by URN.
	providerSteps map[string]preview.Step
	// unmatched contains the URNs that have an error because the converted, stored and live objects are not the same.
	unmatched map[string]bool
	// pendingUpdates are the pending-changes diagnostics that the preview decides, by URN.
	pendingUpdates map[string]report.Diagnostic
}

// Verify verifies one stack.
func (v *Verifier) Verify(ctx context.Context, target Target) Result {
	c := newVerification(target, v.Allow)
	c.checkUnconvertedInstances()
	c.checkBlockingDiagnostics(target.Reports)
	if err := v.runChecks(ctx, c, target); err != nil {
		c.addFinding(finding.Finding{Code: report.CodePreviewFailed, Cause: err.Error() + ".", Remedy: "Fix the error, and verify again."})
	}
	c.Passed = !finding.HasError(c.Findings)
	return c.Result
}

func newVerification(target Target, allow []string) *verification {
	return &verification{
		Result:    Result{Project: target.Project, Stack: target.Stack},
		migration: newMigration(target.Reports), allow: allow, warned: map[[2]string]bool{}, unmatched: map[string]bool{},
		mappings: mapping.UnwrapAll(providers.Builtin()), pendingUpdates: map[string]report.Diagnostic{},
	}
}

func (v *Verifier) runChecks(ctx context.Context, c *verification, target Target) error {
	if len(target.Reports) == 0 {
		c.addFinding(finding.NewStateNotConverted())
		return nil
	}
	v.checkSources(ctx, c)
	project, err := loadProject(target)
	if err != nil {
		return err
	}
	c.project = project
	stack, err := v.OpenStack(target)
	if err != nil {
		return err
	}
	c.Organization = stack.Organization()
	if imported, err := c.checkStoredObjects(ctx, stack, v.SkipSourceCheck); !imported {
		return err
	}
	return c.runPreviews(ctx, redactingStack{stack, newRedactor(c.stored)}, v.Live, target.IsChecked)
}

func (c *verification) runPreviews(ctx context.Context, stack StackPreviewer, isLive, isChecked bool) error {
	var refreshing *refreshingPreview
	if isLive {
		if refreshing = c.runRefreshingPreview(ctx, stack); c.verifyWithSinglePreview(refreshing, isChecked) {
			return nil
		}
	}
	log, goals, err := stack.Preview(ctx)
	if err != nil {
		return err
	}
	c.evaluatePreview(log, goals)
	// The refresh runs the same program, and would fail in the same way.
	if !isLive || log.Errors != nil {
		return nil
	}
	refresh := refreshing.refresh
	if !refreshing.coversProgramRefresh {
		if refresh, err = stack.PreviewRefresh(ctx); err != nil {
			return err
		}
	}
	if c.evaluateRefresh(refresh); refresh.Errors == nil {
		c.checkRefreshingPreview(refreshing, log)
	}
	return nil
}

func loadProject(target Target) (*workspace.Project, error) {
	if target.Dir == "" {
		return nil, errors.New(`the stack has no program to preview: set "to" in its manifest row, or pass --to with the directory that contains the projects`)
	}
	project, err := workspace.LoadProject(target.Dir)
	if err == nil && project.Name != target.Project {
		err = fmt.Errorf("the report is for the project %s, but %s contains the project %s", target.Project, target.Dir, project.Name)
	}
	return project, err
}

// checkSources compares each Terraform state with its last wave's report. Changes since earlier waves are expected.
func (v *Verifier) checkSources(ctx context.Context, c *verification) {
	if v.SkipSourceCheck {
		return
	}
	for _, converted := range c.lastWaves {
		switch err := v.CheckSource(ctx, converted.Source); {
		case err == nil:
		case source.IsChangeWarning(err):
			c.addFinding(finding.Finding{
				Severity: report.SeverityWarning, Code: report.CodeSourceUnchecked, Cause: phrase.FormatSentence(err),
				Remedy: "Check that no Terraform run is in progress, and that `tofu state pull` shows the report's serial.",
			})
		default:
			c.addFinding(finding.Finding{
				Code: report.CodeSourceMoved, Cause: phrase.FormatSentence(err),
				Remedy: "If the state changed only by the removal of these resources, pass --skip-source-check.",
			})
		}
	}
}

func (c *verification) addFinding(f finding.Finding) {
	if f.Severity == "" {
		f.Severity = report.SeverityError
	}
	c.Findings = append(c.Findings, f)
}

// Result is the verification result of one stack.
type Result struct {
	Project string `json:"project"`
	Stack   string `json:"stack"`
	// Organization is the stack's owner, if one was named or selected.
	Organization string `json:"organization,omitempty"`
	Passed       bool   `json:"passed"`
	// Unchanged counts the converted resources that preview as the same, and Live those that the refresh found.
	Unchanged int               `json:"unchanged"`
	Live      int               `json:"live"`
	Findings  []finding.Finding `json:"findings"`

	// urns is the set of URNs in the stack.
	urns map[string]bool
}
