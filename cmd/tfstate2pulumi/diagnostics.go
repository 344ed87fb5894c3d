package main

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/cmd/tfstate2pulumi/internal/terminal"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// maxMessagesPerCode limits a summary to one screen.
const maxMessagesPerCode = 2

var severityStyles = map[report.Severity]terminal.Style{
	report.SeverityError: terminal.Red, report.SeverityWarning: terminal.Yellow, report.SeverityNote: terminal.Yellow,
	finding.SeverityAllowed: terminal.Green,
}

// diagnosticGroup is one printed message, with the addresses of all diagnostics that share it.
type diagnosticGroup struct {
	report.Diagnostic
	addresses []string
	// positions are the source ranges as file:line.
	positions []string
	// field and lines are set only for a finding.
	field string
	lines []string
}

func newDiagnosticGroups(diagnostics []report.Diagnostic) []diagnosticGroup {
	problems := make([]diagnosticGroup, len(diagnostics))
	for i, d := range diagnostics {
		problems[i].Diagnostic = d
	}
	return problems
}

// groupByMessage returns the diagnostics of severity, merging those that differ only in their address.
func groupByMessage(problems []diagnosticGroup, severity report.Severity) []*diagnosticGroup {
	var groups []*diagnosticGroup
	index := map[[3]string]*diagnosticGroup{}
	for _, p := range problems {
		if p.Severity != severity {
			continue
		}
		key := [3]string{p.Code, p.field, p.Message}
		if index[key] == nil {
			index[key] = &p
			groups = append(groups, &p)
		}
		if p.Address != "" {
			index[key].addresses = append(index[key].addresses, p.Address)
		}
		if p.Range != nil && !strings.Contains(p.Message, p.Range.String()) {
			index[key].positions = append(index[key].positions, p.Range.String())
		}
	}
	return groups
}

// printGroup prints the message of p with at most phrase.MaxListedNames of its addresses.
func (a *app) printGroup(label string, p *diagnosticGroup) {
	subject := phrase.FormatShortList(p.addresses)
	if p.field != "" {
		subject += ", " + p.field
	}
	a.printer.PrintParagraph(severityStyles[p.Severity], label+": ", strings.TrimPrefix(subject+": ", ": ")+p.Message)
	if len(p.positions) > 0 {
		a.printer.PrintLinef("  at %s", phrase.FormatShortList(slices.Compact(p.positions)))
	}
	for _, line := range p.lines {
		a.printer.PrintLinef("    %s", line)
	}
}

// printErrors prints every error with all of its addresses.
func (a *app) printErrors(diagnostics []report.Diagnostic) {
	for _, p := range groupByMessage(newDiagnosticGroups(diagnostics), report.SeverityError) {
		p.addresses = slices.Compact(p.addresses)
		var listed []string
		if len(p.addresses) > 1 {
			listed, p.addresses = p.addresses, nil
		}
		a.printGroup("error", p)
		for _, address := range listed {
			a.printer.PrintLinef("  - %s", address)
		}
	}
}

// printAllWarnings omits no warning. It is for diagnostics that are not written to a report.
func (a *app) printAllWarnings(diagnostics []report.Diagnostic) {
	for _, p := range groupByMessage(newDiagnosticGroups(diagnostics), report.SeverityWarning) {
		a.printGroup("warning", p)
	}
}

// printWarnings prints up to maxMessagesPerCode warnings of each code, and refers to file for the others.
func (a *app) printWarnings(diagnostics []report.Diagnostic, file string) {
	a.printGroupsByCode("warning", groupByMessage(newDiagnosticGroups(diagnostics), report.SeverityWarning), file)
}

// printSkipped prints the locations that discovery skipped, grouped by code.
func (a *app) printSkipped(skipped []report.Diagnostic, file string) {
	a.printGroupsByCode("skipped", groupByMessage(newDiagnosticGroups(skipped), report.SeverityNote), file)
}

func (a *app) printGroupsByCode(label string, problems []*diagnosticGroup, file string) {
	shown, hidden := map[string]int{}, 0
	for _, p := range problems {
		shown[p.Code]++
		if shown[p.Code] > maxMessagesPerCode {
			hidden += max(1, len(p.addresses))
			continue
		}
		a.printGroup(label, p)
	}
	if hidden == 0 {
		return
	}
	reference := "The report lists all of them."
	if file != "" {
		reference = "All are in " + file + "."
	}
	a.printer.PrintTextf("%d more of the same kinds. %s", hidden, reference)
}

// printFindings prints the errors last, so that they stay on the screen, and with all of their addresses.
func (a *app) printFindings(findings []finding.Finding) {
	problems := make([]diagnosticGroup, len(findings))
	for i, f := range findings {
		problems[i] = diagnosticGroup{Diagnostic: f.ToDiagnostic(), field: f.Field, lines: f.Lines}
	}
	for _, severity := range []report.Severity{finding.SeverityAllowed, report.SeverityWarning, report.SeverityError} {
		for _, p := range groupByMessage(problems, severity) {
			a.printGroup(string(severity), p)
			if severity == report.SeverityError && len(p.addresses) > phrase.MaxListedNames {
				for _, address := range p.addresses[phrase.MaxListedNames:] {
					a.printer.PrintLinef("  - %s", address)
				}
			}
		}
	}
}
