package pipeline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// ProgressVersion is the format version of ProgressRecord. Adding a field does not change it.
const ProgressVersion = 1

// ProgressRecord contains the latest result of each step that has run for a stack.
type ProgressRecord struct {
	Version int `json:"version"`
	// Conversion identifies the checkpoint to which the results apply.
	Conversion string     `json:"conversion"`
	Install    StepResult `json:"install,omitzero"`
	Check      StepResult `json:"check,omitzero"`
	Import     StepResult `json:"import,omitzero"`
	Verify     StepResult `json:"verify,omitzero"`

	path string
}

// StepResult is the result of a step. The zero value means that the step has not run.
type StepResult struct {
	Passed bool `json:"passed"`
	// For identifies the program or the backend to which the result applies, if migrate ran the step.
	For      string            `json:"for,omitempty"`
	Findings []finding.Finding `json:"findings,omitempty"`
}

// HasFailed reports whether the step has an error finding.
func (r StepResult) HasFailed() bool { return finding.HasError(r.Findings) }

// HasPassedFor reports whether the step passed for subject, which identifies a program or a backend.
func (r StepResult) HasPassedFor(subject string) bool { return r.Passed && r.For == subject }

// HasFinding reports whether the step has a finding with code.
func (r StepResult) HasFinding(code report.Code) bool {
	return slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Code == code })
}

// ReadProgress returns the record of stack, or an empty record if none matches its current checkpoint.
func ReadProgress(summary *batch.Summary, stack *batch.StackSummary) (*ProgressRecord, error) {
	empty := ProgressRecord{
		Version: ProgressVersion, Conversion: fmt.Sprintf("%s %d %s", stack.Source.Lineage, stack.Source.Serial, stack.Fingerprint),
		path: summary.ResolvePath(stack.String() + ".progress.json"),
	}
	data, err := os.ReadFile(empty.path)
	if errors.Is(err, fs.ErrNotExist) || stack.Checkpoint == "" {
		return &empty, nil
	}
	stored := ProgressRecord{path: empty.path}
	if err == nil {
		err = codec.ParseVersionedJSON(data, ProgressVersion, &stored)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w. Delete the file to rerun the stack's steps", empty.path, err)
	}
	if stored.Conversion != empty.Conversion {
		return &empty, nil
	}
	return &stored, nil
}

// Save writes the record.
func (r *ProgressRecord) Save() error {
	data, err := codec.EncodeJSON(r)
	if err != nil {
		return err
	}
	return fileio.WriteAtomic(r.path, data)
}

// IsImported reports whether the stack's resources were imported into any backend.
func (r *ProgressRecord) IsImported() bool { return r.Import.Passed || r.Verify.Passed }

// DiscardStaleResults resets the verification, every failed step, and the import unless isImported is set, and saves any change.
// A previous verification may be stale, and a failed step is about to run again.
func (r *ProgressRecord) DiscardStaleResults(isImported bool) error {
	isChanged := r.Verify.Passed || r.Import.Passed != isImported
	for _, result := range []*StepResult{&r.Install, &r.Check, &r.Import, &r.Verify} {
		if result.HasFailed() {
			*result, isChanged = StepResult{}, true
		}
	}
	if r.Verify = (StepResult{}); !isImported {
		r.Import = StepResult{}
	}
	if r.Import.Passed = isImported; !isChanged {
		return nil
	}
	return r.Save()
}

// RecordImport records the result of an import. A failed import removes no resources, so it does not override an earlier success.
func (r *ProgressRecord) RecordImport(destination string, diagnostics []report.Diagnostic, hasWritten bool) {
	result := StepResult{For: destination}
	for _, d := range diagnostics {
		result.Findings = append(result.Findings, finding.ConvertStackDiagnostic(d))
	}
	if result.Passed = !result.HasFailed(); !result.Passed && r.Import.Passed && (destination == "" || destination == r.Import.For) {
		return
	}
	if r.Import = result; hasWritten || !result.Passed {
		r.Verify = StepResult{}
	}
}

// RecordVerification records result, and resets the import or the installation if a finding shows that it must be repeated.
func (r *ProgressRecord) RecordVerification(result StepResult) {
	if r.Verify = result; result.HasFinding(report.CodeNotImported) {
		r.Import = StepResult{}
	}
	if result.HasFinding(report.CodePreviewFailed) {
		r.Install = StepResult{}
	}
}

// UpdateProgress applies changes to the records of the named stacks, and saves them. It skips stacks that have no checkpoint.
func UpdateProgress(summary *batch.Summary, changes map[batch.Name]func(*ProgressRecord)) error {
	for i := range summary.Stacks {
		stack := &summary.Stacks[i]
		if changes[stack.Name] == nil || stack.Checkpoint == "" {
			continue
		}
		record, err := ReadProgress(summary, stack)
		if err != nil {
			return err
		}
		changes[stack.Name](record)
		if err := record.Save(); err != nil {
			return err
		}
	}
	return nil
}
