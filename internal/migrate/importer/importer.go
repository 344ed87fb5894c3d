// Package importer imports checkpoints into Pulumi stacks, and preserves the stacks' existing resources.
package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/pulumicli"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
)

// Item is one checkpoint to import.
type Item struct {
	File string
	// SHA256 is the file's hash, if a batch recorded one.
	SHA256 string
	// Source is the Terraform state that was converted, if there is a report.
	Source report.Source
	// Reported and Fingerprint identify the stack and the checkpoint that the report describes.
	Reported    batch.Name
	Fingerprint string
	// Org and Claims come from the report.
	Org    string
	Claims []Claim
	// To is the Pulumi project directory, or "".
	To string
}

// Status is the result of an item's import.
type Status string

// The statuses.
const (
	Imported Status = "imported"
	Merged   Status = "merged"
	// Present means that a previous run imported the item.
	Present Status = "already there"
	// Ready is a dry run's status for an item that would be imported.
	Ready  Status = "ready"
	Failed Status = "failed"
)

// Result is the outcome of one item.
type Result struct {
	// Label is the stack's full name, or the file if that is not known.
	Label          string
	Project, Stack string
	// Owner is the stack's organization, on a backend that has them.
	Owner  string
	Status Status
	// Diagnostics have Label as their address.
	Diagnostics diag.List
	// Saved are the paths of the written files: the backup export before a merge, and a new stack's file.
	Saved []string
}

// Importer imports checkpoints. It is safe for concurrent use.
type Importer struct {
	Backend Backend
	Checker source.ChangeChecker
	// Passphrase decrypts the checkpoints' secrets. It may be nil.
	Passphrase *convert.Passphrase
	// Home is the directory for this machine's lock files and import records.
	Home string
	// SecretsProvider is for the stacks that must be created.
	SecretsProvider string
	// AllowShared lets two stacks claim one cloud resource.
	Merge, DryRun, SkipSourceCheck, AllowShared bool
	// OnPlan is called with each destination and the planned action, before the destination is written.
	OnPlan func(destination, action string)
	// Sleep, if set, replaces the delay before a write is read back.
	Sleep func(time.Duration)

	batch         claimIndex
	earlierClaims parallel.OnceMap[workspace.Backend, claimIndex]
}

// task is the import of one item.
type task struct {
	*Importer
	Item
	Result
	*destination
	data []byte
	// checkpoint contains the converted resources, and base those extracted by extractBaseResources. fromBase has all URNs of --base.
	checkpoint *checkpoint.Checkpoint
	base       []*graph.Resource
	fromBase   map[string]bool
	// encrypted and manager describe the checkpoint file, and do not change when it is decrypted.
	encrypted bool
	manager   *checkpoint.SecretsManager
	// created is set once this run has created the stack.
	created bool
}

// Import imports one item.
func (im *Importer) Import(ctx context.Context, item Item) Result {
	t := &task{Importer: im, Item: item}
	if err := t.runImport(ctx); err != nil {
		t.Status = Failed
		t.Diagnostics = append(t.Diagnostics, convertToDiagnostics(err, report.CodeImportFailed)...)
	}
	t.Label = item.File
	if t.Stack != "" {
		t.Label = workspace.Name{Org: t.Owner, Project: t.Project, Stack: t.Stack}.String()
	}
	for i := range t.Diagnostics {
		t.Diagnostics[i].Address = t.Label
	}
	return t.Result
}

// ImportAll imports up to parallelism items concurrently. The results are incomplete if ctx is canceled.
func (im *Importer) ImportAll(ctx context.Context, items []Item, parallelism int) []Result {
	results := make([]Result, len(items))
	parallel.ForEach(ctx, len(items), parallelism, func(i int) { results[i] = im.Import(ctx, items[i]) })
	return results
}

func (t *task) runImport(ctx context.Context) (err error) {
	if err := t.readCheckpoint(); err != nil {
		return wrapWithCode(report.CodeInvalidCheckpoint, err)
	}
	for _, need := range pulumicli.ListResourceRequirements(t.checkpoint.Resources) {
		if err := t.Backend.CheckRequirement(need); err != nil {
			return wrapWithCode(report.CodePulumiTooOld, err)
		}
	}
	if t.destination, err = t.openDestination(ctx, t.To, workspace.Name{Org: t.Org, Project: t.Project, Stack: t.Stack}); err != nil {
		return err
	}
	defer t.close()
	t.Owner = t.stackLocation.Org
	if !t.DryRun {
		unlock, err := t.lockStack(ctx)
		if err != nil {
			return err
		}
		defer unlock()
	}
	if err := t.importIfMissing(ctx); err != nil || t.DryRun {
		return err
	}
	return t.storeProviderSettings(ctx)
}

func (t *task) importIfMissing(ctx context.Context) error {
	stored, _, err := t.exportStack(ctx)
	if err != nil && !errors.Is(err, pulumicli.ErrNoStack) {
		return err
	}
	if stored != nil {
		if present, err := t.isAlreadyImported(ctx, stored); present || err != nil {
			t.Status = Present
			if err := errors.Join(err, t.checkSource(ctx), t.checkClaims(ctx)); err != nil || t.DryRun {
				return err
			}
			// An interrupted run may not have completed these steps.
			return errors.Join(t.recordClaims(), t.configureProgram(ctx, stored.Manager))
		}
	}
	action, err := t.planImport(ctx, stored)
	if err != nil {
		return err
	}
	t.OnPlan(formatStackLocation(t.stackLocation), action)
	if t.DryRun {
		t.Status = Ready
		return nil
	}
	if err := t.recordClaims(); err != nil {
		return err
	}
	if stored == nil {
		if err := t.createStack(ctx); err != nil {
			return err
		}
	}
	return t.writeStack(ctx)
}

func (t *task) exportStack(ctx context.Context) (*checkpoint.Checkpoint, []byte, error) {
	export, err := t.stack.Export(ctx)
	if err != nil {
		return nil, nil, err
	}
	destination, err := checkpoint.Read(export, nil)
	if err != nil {
		return nil, nil, fmt.Errorf("the destination stack's export cannot be used: %w", err)
	}
	return destination, export, nil
}

// checkSource rejects a checkpoint whose Terraform state has changed. If the checkpoint is already
// imported it only warns, since retiring a wave changes the Terraform state.
func (t *task) checkSource(ctx context.Context) error {
	if t.SkipSourceCheck {
		return nil
	}
	switch err := t.Checker.Check(ctx, t.Source); {
	case err == nil:
	case source.IsChangeWarning(err):
		t.warnf(report.CodeSourceUnchecked, "%v", err)
	case t.Status == Present:
		t.warnf(report.CodeSourceMoved, "%v", err)
	default:
		return wrapWithCode(report.CodeSourceMoved, fmt.Errorf("%w; or pass --skip-source-check", err))
	}
	return nil
}

// planImport runs every read-only check, and returns a description of the planned action.
func (t *task) planImport(ctx context.Context, destination *checkpoint.Checkpoint) (string, error) {
	if err := t.checkSource(ctx); err != nil {
		return "", err
	}
	if err := t.checkClaims(ctx); err != nil {
		return "", err
	}
	if destination == nil {
		return "create the stack, and import", t.planNewStack()
	}
	if t.SecretsProvider != "" {
		t.warnf(report.CodeSecretsProviderKept, "the stack exists, so --secrets-provider is ignored")
	}
	if _, err := t.mergeCheckpoint(destination); err != nil {
		return "", err
	}
	if stored := countResources(destination); stored > 0 {
		return fmt.Sprintf("merge with the stack's %d resources", stored), nil
	}
	return "import into the empty stack", nil
}

func (t *task) planNewStack() error {
	provider, err := t.selectSecretsProvider()
	if err := errors.Join(err, t.decryptCheckpoint(nil)); err != nil {
		return err
	}
	if slices.ContainsFunc(t.checkpoint.Resources, (*graph.Resource).HasCiphertext) {
		return errOtherKey
	}
	if err := t.relinkBase(new(checkpoint.Checkpoint)); err != nil {
		return err
	}
	return t.requireServiceSecrets(t.checkpoint, t.stackLocation.Backend.IsService() && (provider == "" || provider == "default"))
}

func (t *task) writeStack(ctx context.Context) error {
	// The stack may have changed during the checks, so it is exported again.
	start := time.Now()
	stored, export, err := t.exportStack(ctx)
	if err != nil {
		return err
	}
	merged, err := t.mergeCheckpoint(stored)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := merged.Write(ctx, &text, nil); err != nil {
		return err
	}
	t.Status = Imported
	if countResources(stored) > 0 {
		t.Status = Merged
		if err := t.saveExport(export); err != nil {
			return err
		}
	}
	if err := t.stack.Import(ctx, text.Bytes()); err != nil {
		return err
	}
	// Several users may merge waves concurrently. An import into an empty stack without --merge skips the delay.
	if t.Merge || t.Status == Merged {
		t.sleepWithContext(ctx, computeReadBackDelay(time.Since(start)))
	}
	if err := t.verifyWrite(ctx, merged); err != nil {
		return wrapWithCode(report.CodeWriteUnconfirmed, err)
	}
	return t.configureProgram(ctx, merged.Manager)
}
