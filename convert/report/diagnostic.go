package report

import (
	"slices"
	"strconv"
)

// Severity determines whether a diagnostic fails a conversion.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	// SeverityNote records a decision that needs no action.
	SeverityNote Severity = "note"
)

// Diagnostic is one error, warning or note, with its cause and its remedy. It never contains a secret value.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	// Code is the text of a [Code].
	Code string `json:"code"`
	// Address is empty if the diagnostic applies to the whole state.
	Address string `json:"address"`
	Message string `json:"message"`
	// Properties are the Pulumi properties that the remedy concerns.
	Properties []string `json:"properties,omitempty"`
	// Arguments are the Terraform arguments of a pending update. A pending creation or deletion has none.
	Arguments []string `json:"arguments,omitempty"`
	// Range locates the block or expression that the diagnostic concerns. It is nil if there is none in the configuration.
	Range *Range `json:"range,omitempty"`
}

// Range is a span of a Terraform file. Lines and columns count from 1, and the end is exclusive.
type Range struct {
	// File is relative to the root module's directory, with slashes.
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
}

// String formats the start of r as file:line.
func (r Range) String() string { return r.File + ":" + strconv.Itoa(r.Line) }

// Is reports whether the diagnostic has one of the codes.
func (d Diagnostic) Is(codes ...Code) bool { return slices.Contains(codes, Code(d.Code)) }
