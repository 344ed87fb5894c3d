// Package diag collects diagnostics, so that one run can report them all.
package diag

import (
	"fmt"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
)

// List collects diagnostics.
type List []report.Diagnostic

// New returns a diagnostic. The message must state the cause and the remedy, and must not contain a secret value.
func New(severity report.Severity, code report.Code, address, format string, args ...any) report.Diagnostic {
	return report.Diagnostic{Severity: severity, Code: string(code), Address: address, Message: fmt.Sprintf(format, args...)}
}

// FromError converts err to a diagnostic of error severity.
func FromError(code report.Code, err error) report.Diagnostic {
	return New(report.SeverityError, code, "", "%s.", strings.TrimSuffix(err.Error(), "."))
}

// CheckError appends err as a diagnostic unless it is nil, and reports whether it is nil.
func (l *List) CheckError(code report.Code, err error) bool {
	if err != nil {
		*l = append(*l, FromError(code, err))
	}
	return err == nil
}

// Errorf adds an error.
func (l *List) Errorf(code report.Code, address, format string, args ...any) {
	*l = append(*l, New(report.SeverityError, code, address, format, args...))
}

// Warnf adds a warning.
func (l *List) Warnf(code report.Code, address, format string, args ...any) {
	*l = append(*l, New(report.SeverityWarning, code, address, format, args...))
}

// Notef adds a note.
func (l *List) Notef(code report.Code, address, format string, args ...any) {
	*l = append(*l, New(report.SeverityNote, code, address, format, args...))
}

// FirstError returns the first diagnostic that is an error, or nil.
func (l List) FirstError() *report.Diagnostic {
	for i := range l {
		if l[i].Severity == report.SeverityError {
			return &l[i]
		}
	}
	return nil
}
