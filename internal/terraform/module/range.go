package module

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
)

// SourceError is an error at a range of a file. Its message includes the position.
type SourceError struct {
	Range   *report.Range
	message string
}

func (e *SourceError) Error() string { return e.message }

// ConvertRange returns r as a range of file.
func ConvertRange(file string, r hcl.Range) *report.Range {
	return &report.Range{File: file, Line: r.Start.Line, Column: r.Start.Column, EndLine: r.End.Line, EndColumn: r.End.Column}
}
