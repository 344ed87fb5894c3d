package pipeline

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
)

// Stage is the migration status of a stack.
type Stage string

// The stages, in the order in which a stack can reach them.
const (
	Empty         Stage = "nothing to move"
	NotConverted  Stage = "not converted"
	InstallFailed Stage = "install failed"
	CheckFailed   Stage = "check failed"
	Ready         Stage = "ready"
	ImportFailed  Stage = "import failed"
	Imported      Stage = "imported"
	VerifyFailed  Stage = "verify failed"
	Verified      Stage = "verified"
)

// Stages lists all stages in order.
var Stages = []Stage{Empty, NotConverted, InstallFailed, CheckFailed, Ready, ImportFailed, Imported, VerifyFailed, Verified}

// HasReached reports whether s equals or follows other.
func (s Stage) HasReached(other Stage) bool {
	return slices.Index(Stages, s) >= slices.Index(Stages, other)
}

// IsFailure reports whether s denotes a failed step.
func (s Stage) IsFailure() bool { return s != Empty && s != Ready && s != Imported && s != Verified }

// StackStatus combines a stack's summary, progress record and report from the batch's output directory.
type StackStatus struct {
	*batch.StackSummary
	*ProgressRecord
	// Converted is the conversion report, which is empty if none could be written.
	Converted *report.Report

	// estateWarnings are the summary's diagnostics for this stack.
	estateWarnings []report.Diagnostic
}

// ReadStatuses reads the report and the progress record of each stack in summary.
func ReadStatuses(summary *batch.Summary) ([]*StackStatus, error) {
	estateWarnings := map[string][]report.Diagnostic{}
	for _, d := range summary.Diagnostics {
		estateWarnings[d.Address] = append(estateWarnings[d.Address], d)
	}
	stacks, errs := make([]*StackStatus, len(summary.Stacks)), make([]error, len(summary.Stacks))
	parallel.ForEach(context.Background(), len(stacks), runtime.GOMAXPROCS(0), func(i int) {
		row := &summary.Stacks[i]
		s := &StackStatus{StackSummary: row, Converted: new(report.Report), estateWarnings: estateWarnings[row.String()]}
		if s.ProgressRecord, errs[i] = ReadProgress(summary, row); errs[i] == nil && row.Report != "" {
			s.Converted, errs[i] = conversion.ReadReport(summary.ResolvePath(row.Report))
		}
		stacks[i] = s
	})
	return stacks, cmp.Or(errs...)
}

// GetStage derives the stack's stage from its step results.
func (s *StackStatus) GetStage() Stage {
	switch {
	case s.Status == batch.Skipped:
		return Empty
	case s.Checkpoint == "":
		return NotConverted
	case s.Install.HasFailed():
		return InstallFailed
	case s.Verify.Passed:
		return Verified
	case s.Import.Passed && s.Verify.HasFailed():
		return VerifyFailed
	case s.Import.Passed:
		return Imported
	case s.Check.HasFailed():
		return CheckFailed
	case s.Import.HasFailed(), s.Verify.HasFailed():
		return ImportFailed
	default:
		return Ready
	}
}

// ListFindings returns the stack's current findings. Those of a verification supersede those of the check.
func (s *StackStatus) ListFindings() (all []finding.Finding) {
	if s.Status == batch.Skipped {
		return nil
	}
	if s.Report == "" {
		all = append(all, finding.Finding{Severity: report.SeverityError, Code: report.CodeWrite, Cause: s.Reason})
	}
	// The check and the verification repeat each blocking diagnostic as an error, or as allowed.
	isRepeated := map[[2]string]bool{}
	for _, f := range slices.Concat(s.Check.Findings, s.Verify.Findings) {
		isRepeated[[2]string{string(f.Code), f.Address}] = true
	}
	for _, d := range s.Converted.Diagnostics {
		if d.Severity != report.SeverityNote && (!finding.IsBlocking(d) || !isRepeated[[2]string{d.Code, d.Address}]) {
			all = append(all, finding.ConvertDiagnostic(d))
		}
	}
	for _, d := range s.estateWarnings {
		if !slices.ContainsFunc(all, func(f finding.Finding) bool { return f.Cause == d.Message }) {
			all = append(all, finding.ConvertStackDiagnostic(d))
		}
	}
	if stage := s.GetStage(); stage != Verified && stage != VerifyFailed {
		all = append(all, s.Check.Findings...)
	}
	if s.Import.Passed || !s.Verify.Passed {
		all = append(all, s.Import.Findings...)
	}
	return slices.Concat(all, s.Install.Findings, s.Verify.Findings)
}
