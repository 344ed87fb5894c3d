//go:build e2e

package harness

import (
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

// Conversion is the output of one `tfstate2pulumi convert`.
type Conversion struct {
	// Checkpoint and ReportFile are paths.
	Checkpoint, ReportFile string
	Report                 Report
	// Summary is the command's standard error.
	Summary string

	checked sync.Once
}

// Report is the part of the documented report that the tests read. It is
// declared separately from the product's type, so that a renamed field fails a test.
type Report struct {
	Resources   []ReportedResource
	Diagnostics []Diagnostic
}

// ReportedResource is the report's entry for one object.
type ReportedResource struct {
	Address, Status, URN string
	Adjusted             []string
}

// Diagnostic is a warning or an error in the report.
type Diagnostic struct {
	Severity, Code, Address, Message string
	Properties                       []string
}

// RunTool runs the product's binary in the test package's directory.
func (s *Sandbox) RunTool(t *testing.T, args ...string) CommandResult {
	t.Helper()
	return s.RunCommand(t, "", GetProductPath(), args...)
}

// ConvertState converts state, and fails the test unless the conversion is complete.
func (s *Sandbox) ConvertState(t *testing.T, state string, flags ...string) *Conversion {
	t.Helper()
	dir := t.TempDir()
	c := &Conversion{Checkpoint: filepath.Join(dir, "checkpoint.json"), ReportFile: filepath.Join(dir, "report.json")}
	args := append([]string{"convert", state, "--out", c.Checkpoint, "--report", c.ReportFile}, flags...)
	c.Summary = s.RunTool(t, args...).ExpectExitCode(t, 0).Stderr
	c.Report = DecodeJSON[Report](t, ReadFile(t, c.ReportFile))
	return c
}

// ListConverted returns the entries of the objects that are in the checkpoint.
func (r Report) ListConverted() []ReportedResource {
	var converted []ReportedResource
	for _, resource := range r.Resources {
		if resource.Status == "converted" {
			converted = append(converted, resource)
		}
	}
	return converted
}

// FindDiagnostics returns the diagnostics that have the given code.
func (r Report) FindDiagnostics(code string) []Diagnostic {
	var found []Diagnostic
	for _, d := range r.Diagnostics {
		if d.Code == code {
			found = append(found, d)
		}
	}
	return found
}

// ListIgnoredProperties returns, by address, the properties that the report recommends for ignoreChanges.
func (r Report) ListIgnoredProperties() map[string][]string {
	advice := map[string][]string{}
	for _, d := range r.FindDiagnostics("ignore-changes") {
		advice[d.Address] = append(advice[d.Address], d.Properties...)
	}
	return advice
}

// HasWarning reports whether the report has a warning for an address.
func (r Report) HasWarning(address string) bool {
	return slices.ContainsFunc(r.Diagnostics, func(d Diagnostic) bool { return d.Address == address && d.Severity == "warning" })
}
