package convert

import (
	"fmt"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// Result is a converted state. It is immutable and safe for concurrent use.
type Result struct {
	opts        Options
	state       *tfstate.State
	instances   []instance
	diagnostics diagnosticCollector
	blockRanges symbolic.BlockRanges
	// secrets must not occur in a generated file.
	secrets *secretscan.Set
	// stack is nil if the conversion failed.
	stack *convertedStack
	// matchedNameMap is the name map from matching Options.Preview.
	matchedNameMap []byte
}

// WithDiagnostics returns a copy of r with diagnostics appended to its report, such as those of generating its program
// or of writing its files. An error among them marks the copy as failed.
func (r *Result) WithDiagnostics(diagnostics ...report.Diagnostic) *Result {
	next := *r
	next.diagnostics.list = slices.Concat(r.diagnostics.list, diagnostics)
	r.blockRanges.Annotate(next.diagnostics.list[len(r.diagnostics.list):])
	if diag.List(diagnostics).FirstError() != nil {
		next.stack = nil
	}
	return &next
}

// Outcome returns the report's Outcome.
func (r *Result) Outcome() report.Outcome {
	switch {
	case r.stack == nil:
		return report.OutcomeFailed
	case r.diagnostics.instanceErrorCount > 0:
		return report.OutcomePartial
	default:
		return report.OutcomeComplete
	}
}

// NameMap returns the name map from matching Options.Preview, for review and reuse as Options.NameMap.
// It is also available after a failure, and is nil without Options.Preview.
func (r *Result) NameMap() []byte { return slices.Clone(r.matchedNameMap) }

func (r *Result) newFailureError() error {
	first := r.diagnostics.list.FirstError()
	switch {
	case first == nil:
		return ErrFailed
	case first.Address == "":
		return fmt.Errorf("%w: %s", ErrFailed, first.Message)
	default:
		return fmt.Errorf("%w: %s: %s", ErrFailed, first.Address, first.Message)
	}
}
