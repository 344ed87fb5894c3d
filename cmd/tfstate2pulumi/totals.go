package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/cmd/tfstate2pulumi/internal/terminal"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/page"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/pipeline"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// These limits fit the summary of a large batch on one screen. The batch directory contains the full results.
const (
	maxRowsShown   = 10
	maxKindsShown  = 15
	maxCausesShown = 5
)

// stackRow is a stack's row in a table. Its first cell is the stack name.
type stackRow struct {
	cells     []string
	hasFailed bool
	findings  []finding.Finding
}

// printRows prints all rows if there are at most maxRowsShown, and otherwise only the first failed ones.
func (a *app) printRows(header []string, rows []stackRow) {
	table, failed := [][]string{header}, 0
	for _, row := range rows {
		if row.hasFailed {
			failed++
		}
		if len(rows) <= maxRowsShown || row.hasFailed && failed <= maxCausesShown {
			table = append(table, row.cells)
		}
	}
	if len(table) > 1 {
		a.printer.PrintTable(table)
	}
	if hidden := len(rows) + 1 - len(table); hidden > 0 {
		a.printer.PrintTextf("Not listed: %s, of which %d failed.", phrase.FormatCount(hidden, "stack"), max(0, failed-maxCausesShown))
	}
}

// printKindTotals prints one line with the counts of each kind of error and warning.
func (a *app) printKindTotals(kinds []finding.Kind) {
	if len(kinds) == 0 {
		return
	}
	table, maxNameWidth := [][]string{{"KIND", "STACKS", "TOTAL", "MEANS"}}, 0
	for _, kind := range kinds[:min(maxKindsShown, len(kinds))] {
		name := string(kind.Severity) + " " + string(kind.Code)
		table, maxNameWidth = append(table, []string{name, strconv.Itoa(kind.Stacks), strconv.Itoa(kind.Count), finding.FormatTitle(kind.Code)}), max(maxNameWidth, len(name))
	}
	for _, row := range table {
		if maxTitleWidth := max(10, a.printer.Width()-maxNameWidth-len("  STACKS  TOTAL  ...")-1); a.printer.Width() > 0 && len(row[3]) > maxTitleWidth+len("...") {
			row[3] = fmt.Sprintf("%.*s...", maxTitleWidth, row[3])
		}
	}
	a.printer.PrintLinef("")
	a.printer.PrintTable(table)
	if len(kinds) > maxKindsShown {
		a.printer.PrintTextf("Not listed: %s.", phrase.FormatCount(len(kinds)-maxKindsShown, "more kind"))
	}
}

func countFindingKinds(rows []stackRow) []finding.Kind {
	byStack := make([][]finding.Finding, len(rows))
	for i, row := range rows {
		byStack[i] = row.findings
	}
	return finding.CountKinds(byStack)
}

// printTotals prints rows, the totals of their findings, and one example of each error kind that affects the most stacks.
func (a *app) printTotals(header []string, rows []stackRow) {
	kinds := countFindingKinds(rows)
	a.printRows(header, rows)
	a.printKindTotals(kinds)
	for _, kind := range kinds[:min(maxCausesShown, len(kinds))] {
		isExample := func(f finding.Finding) bool { return f.Severity == report.SeverityError && f.Code == kind.Code }
		if kind.Severity != report.SeverityError {
			break
		}
		row := rows[slices.IndexFunc(rows, func(row stackRow) bool { return slices.ContainsFunc(row.findings, isExample) })]
		f := row.findings[slices.IndexFunc(row.findings, isExample)]
		subject := slices.DeleteFunc([]string{row.cells[0], f.Address, f.Field}, func(part string) bool { return part == "" })
		a.printer.PrintParagraph(terminal.Red, "error: ", strings.Join(subject, ", ")+": "+strings.TrimSpace(f.Cause+" "+f.Remedy))
	}
}

// printResults prints every finding. If page is set and several stacks have many findings, it prints only totals.
func (a *app) printResults(header []string, rows []stackRow, page string) {
	count := 0
	for _, row := range rows {
		count += len(row.findings)
	}
	if page != "" && len(rows) > 1 && max(len(rows), count) > maxRowsShown {
		a.printTotals(header, rows)
		a.printer.PrintTextf("See %s. For every message of one stack, select it with --select.", page)
		return
	}
	table := [][]string{header}
	for _, row := range rows {
		if len(rows) > 1 && len(row.findings) > 0 {
			a.printer.PrintParagraph(terminal.Bold, row.cells[0], "")
		}
		a.printFindings(row.findings)
		table = append(table, row.cells)
	}
	a.printer.PrintTable(table)
}

// updatePage records changes in the batch directory at path, and returns the path of its HTML report.
// It returns "" if path is not a batch, or after printing a warning on failure.
func (a *app) updatePage(path string, changes map[batch.Name]func(*pipeline.ProgressRecord)) (written string) {
	if !batch.IsSummary(path) {
		return ""
	}
	summary, err := batch.ReadSummary(path)
	if err == nil {
		err = pipeline.UpdateProgress(summary, changes)
	}
	var stacks []*pipeline.StackStatus
	if err == nil {
		stacks, err = pipeline.ReadStatuses(summary)
	}
	if err == nil {
		written, err = page.Write(summary, stacks)
	}
	if err != nil {
		a.printer.PrintParagraph(terminal.Yellow, "warning: ", batch.PageFile+" is out of date: "+err.Error()+". Fix that, and run this again.")
		return ""
	}
	return written
}
