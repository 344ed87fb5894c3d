// Package finding defines the findings that `check` and `verify` report for a stack, so that both use the same messages.
package finding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
)

// SeverityAllowed is the severity of an error that --allow accepts.
const SeverityAllowed report.Severity = "allowed"

// Finding is a diagnostic with the separate fields that --json prints.
// It contains no property value, except the account or region of an identifier.
type Finding struct {
	Severity report.Severity `json:"severity"`
	Code     report.Code     `json:"code"`
	// Address is the Terraform address, or the URN if there is none.
	Address string `json:"address,omitempty"`
	// Field is the Terraform attribute name of Property.
	Field    string `json:"field,omitempty"`
	Property string `json:"property,omitempty"`
	Cause    string `json:"cause"`
	Remedy   string `json:"remedy"`
	// Lines are lines of source code that fix the program.
	Lines []string `json:"lines,omitempty"`
	// Range is that of the conversion diagnostic from which the finding derives.
	Range *report.Range `json:"range,omitempty"`
}

// ToDiagnostic converts f to a diagnostic whose message is Cause followed by Remedy.
func (f Finding) ToDiagnostic() report.Diagnostic {
	d := report.Diagnostic{Severity: f.Severity, Code: string(f.Code), Address: f.Address, Message: f.Cause + " " + f.Remedy, Range: f.Range}
	if f.Property != "" {
		d.Properties = []string{f.Property}
	}
	return d
}

// HasError reports whether any of findings has SeverityError.
func HasError(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == report.SeverityError })
}

// QuoteMessage formats a message of the engine, a program or a provider as one line.
// It truncates a long one in the middle, since a stack trace has its cause at either end.
func QuoteMessage(message string) string {
	const endLength = 400
	text := []rune(strings.TrimSuffix(strings.Join(strings.Fields(message), " "), "."))
	if len(text) > 2*endLength {
		text = slices.Concat(text[:endLength], []rune(" [...] "), text[len(text)-endLength:])
	}
	return fmt.Sprintf("Pulumi reported: %s.", string(text))
}

// NewProviderWarning returns a finding that quotes a provider's warning message.
func NewProviderWarning(message string) Finding {
	return Finding{
		Severity: report.SeverityWarning, Code: report.CodeProviderWarning,
		Cause: QuoteMessage(message), Remedy: "Check that the warning does not affect the migration.",
	}
}

// NewTainted returns the finding for the replacement of a tainted instance.
func NewTainted() Finding {
	return Finding{
		Code: report.CodeTainted, Cause: "The resource was tainted in Terraform, so it will be replaced.",
		Remedy: "To prevent the replacement, run `pulumi state untaint`.",
	}
}

// NewStateNotConverted returns the finding for a batch row that has no checkpoint.
func NewStateNotConverted() Finding {
	return Finding{
		Code: report.CodeNotConverted, Cause: "The stack's Terraform state failed to convert.",
		Remedy: "Fix the conversion error and run the batch again, or exclude the stack with --select.",
	}
}
