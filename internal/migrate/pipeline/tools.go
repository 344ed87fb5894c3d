package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/check"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/importer"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/verify"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/pulumicli"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// Tools contains the operations of a migration that have effects outside its output directories. Implementations are safe for concurrent use.
type Tools interface {
	// HasResources is false only if the backend reports that the stack does not exist, or is empty.
	HasResources(ctx context.Context, row *batch.StackSummary) bool
	// LocateStack sets s.Backend and s.Owner.
	LocateStack(ctx context.Context, s *StackPlan) error
	IsMissingPlugin(ctx context.Context, summary *batch.Summary, s *StackPlan) bool
	InstallDependencies(ctx context.Context, s *StackPlan) error
	// InstallPlugin installs the latest release if the plugin's version is empty.
	InstallPlugin(ctx context.Context, plugin report.Plugin) error
	CheckStacks(ctx context.Context, summary *batch.Summary, stacks []*StackPlan, providers int) ([]check.Result, error)
	// NewImportFunc returns a function that imports stacks[i]. It needs all stacks, to reject a resource that two of them claim.
	NewImportFunc(summary *batch.Summary, stacks []*StackPlan) (func(ctx context.Context, i int) importer.Result, error)
	VerifyStack(ctx context.Context, s *StackPlan) verify.Result
}

// Pulumi implements Tools with the installed Pulumi CLI, in the same way as the commands check, import and verify.
type Pulumi struct {
	CLI      *pulumicli.CLI
	Checker  check.Checker
	Imports  *importer.Importer
	Verifier *verify.Verifier
}

// HasResources implements Tools.
func (p *Pulumi) HasResources(ctx context.Context, row *batch.StackSummary) bool {
	export, err := p.CLI.NewStackClient(row.To, row.Project, row.Stack).Export(ctx)
	if err != nil {
		return !errors.Is(err, pulumicli.ErrNoStack)
	}
	stored, err := checkpoint.Read(export, nil)
	return err != nil || slices.ContainsFunc(stored.Resources, func(r *graph.Resource) bool { return r.Kind != graph.Stack })
}

func newVerifyTarget(s *StackPlan) verify.Target {
	return verify.Target{Dir: s.To, Project: s.Project, Stack: s.Stack, Reports: []*report.Report{s.Converted}, IsChecked: s.Check.Passed}
}

// LocateStack implements Tools.
func (p *Pulumi) LocateStack(ctx context.Context, s *StackPlan) error {
	stack, err := verify.OpenStack(p.CLI, newVerifyTarget(s))
	if err != nil {
		return err
	}
	stackLocation, err := stack.Locate(ctx)
	s.Backend, s.Owner = location.Redact(string(stackLocation.Backend)), stackLocation.Org
	return err
}

func (p *Pulumi) readTarget(summary *batch.Summary, s *StackPlan) (check.Target, error) {
	target, err := check.ReadTarget(summary.ResolvePath(s.Checkpoint), s.Converted, p.Imports.Passphrase)
	target.Dir = s.To
	return target, err
}

// IsMissingPlugin implements Tools.
func (p *Pulumi) IsMissingPlugin(ctx context.Context, summary *batch.Summary, s *StackPlan) bool {
	// A checkpoint that cannot be read fails its check.
	target, err := p.readTarget(summary, s)
	return err == nil && target.IsMissingPlugin(ctx)
}

// InstallDependencies implements Tools.
func (p *Pulumi) InstallDependencies(ctx context.Context, s *StackPlan) error {
	return p.CLI.NewStackClient(s.To, s.Project, s.Stack).Install(ctx)
}

// InstallPlugin implements Tools.
func (p *Pulumi) InstallPlugin(ctx context.Context, plugin report.Plugin) error {
	return p.CLI.InstallPlugin(ctx, plugin.Name, plugin.Version)
}

// CheckStacks implements Tools.
func (p *Pulumi) CheckStacks(ctx context.Context, summary *batch.Summary, stacks []*StackPlan, providers int) ([]check.Result, error) {
	targets := make([]check.Target, len(stacks))
	for i, s := range stacks {
		var err error
		if targets[i], err = p.readTarget(summary, s); err != nil {
			return nil, err
		}
	}
	checker := p.Checker
	checker.MaxProviders = providers
	return checker.CheckEach(ctx, targets, func(int, int) {})
}

// NewImportFunc implements Tools.
func (p *Pulumi) NewImportFunc(summary *batch.Summary, stacks []*StackPlan) (func(context.Context, int) importer.Result, error) {
	var names batch.Selection
	for _, s := range stacks {
		names = append(names, s.String())
	}
	items, err := p.Imports.LoadItems(importer.Request{Path: summary.Dir, Select: names})
	return func(ctx context.Context, i int) importer.Result {
		return p.Imports.Import(ctx, items[slices.IndexFunc(items, func(item importer.Item) bool { return item.Reported == stacks[i].Name })])
	}, err
}

// VerifyStack implements Tools.
func (p *Pulumi) VerifyStack(ctx context.Context, s *StackPlan) verify.Result {
	// The user may have set a provider's credentials since the import.
	if err := p.Imports.StoreProviderSettings(ctx, s.To, workspace.Name{Org: s.Owner, Project: s.Project, Stack: s.Stack}); err != nil {
		return verify.Result{Findings: []finding.Finding{{
			Severity: report.SeverityError, Code: report.CodeStoredProvider, Cause: phrase.FormatSentence(err), Remedy: "Fix that, and run the same command again.",
		}}}
	}
	return p.Verifier.Verify(ctx, newVerifyTarget(s))
}
