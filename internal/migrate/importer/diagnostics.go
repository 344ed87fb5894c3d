package importer

import (
	"errors"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
)

type codedError struct {
	error
	code report.Code
}

func (e codedError) Unwrap() error { return e.error }

// wrapWithCode attaches code to err. It returns nil if err is nil.
func wrapWithCode(code report.Code, err error) error {
	if err == nil {
		return nil
	}
	return codedError{err, code}
}

// convertToDiagnostics returns a diagnostic for each error that err joins. code is the default for errors that have none.
func convertToDiagnostics(err error, code report.Code) diag.List {
	switch e := err.(type) { //nolint:errorlint // this walks the tree, one level at a time
	case codedError:
		return convertToDiagnostics(e.error, e.code)
	case interface{ Unwrap() []error }:
		// An error that wraps several causes in its own message is a single diagnostic.
		if causes := e.Unwrap(); errors.Join(causes...).Error() == err.Error() {
			var diags diag.List
			for _, cause := range causes {
				diags = append(diags, convertToDiagnostics(cause, code)...)
			}
			return diags
		}
	}
	return diag.List{diag.FromError(code, err)}
}

// warnf adds a warning unless it is a duplicate, since a check may run twice.
func (t *task) warnf(code report.Code, format string, args ...any) {
	warning := diag.New(report.SeverityWarning, code, "", format+".", args...)
	if !slices.ContainsFunc(t.Diagnostics, func(d report.Diagnostic) bool { return d.Message == warning.Message }) {
		t.Diagnostics = append(t.Diagnostics, warning)
	}
}
