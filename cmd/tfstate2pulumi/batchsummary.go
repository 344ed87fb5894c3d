package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tfstate2pulumi/tfstate2pulumi/cmd/tfstate2pulumi/internal/terminal"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/pipeline"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

func (a *app) summarizeBatch(summary *batch.Summary, all []*pipeline.StackStatus, page string) error {
	dir, file := summary.Dir, summary.ResolvePath(batch.SummaryFile)
	stacks := slices.DeleteFunc(slices.Clone(all), func(s *pipeline.StackStatus) bool { return s.Earlier })
	counts, storage := map[batch.Status]int{}, convert.StorageNone
	for _, s := range stacks {
		counts[s.Status]++
		if s.Secrets != "" && s.Secrets != convert.StorageNone && storage != convert.StoragePlaintext {
			storage = s.Secrets
		}
	}
	a.printStacks(stacks)
	failures := summary.ListStateErrors()
	a.printErrors(failures[:min(maxCausesShown, len(failures))])
	a.printBlockers(summary.Blockers, file)
	a.printWarnings(summary.Diagnostics, file)
	a.printSkipped(summary.Skipped, file)
	a.printConsumers(summary)

	written := counts[batch.Converted] + counts[batch.Partial]
	text := fmt.Sprintf("%d of %s", written, phrase.FormatCount(len(stacks), "state"))
	for _, status := range []batch.Status{batch.Partial, batch.Failed, batch.Skipped} {
		if counts[status] > 0 {
			text += fmt.Sprintf("; %d %s", counts[status], status)
		}
	}
	if counts[batch.Skipped] > 0 {
		text += " (no resources)"
	}
	a.printer.PrintLinef("")
	if written == 0 {
		a.printer.PrintParagraph(terminal.Red, "Converted ", text+". No checkpoint was written. See "+page+".")
		return exitFailure
	}
	a.printer.PrintParagraph(terminal.Green, "Converted ", text+". See "+page+".")
	a.printSecretStorage(storage)
	a.printer.PrintParagraph(terminal.Bold, "Next:", "")
	a.printCommand("tfstate2pulumi", "import", toAbsolutePath(dir), "--dry-run")
	a.printCommand("tfstate2pulumi", "import", toAbsolutePath(dir))
	if slices.ContainsFunc(stacks, func(s *pipeline.StackStatus) bool { return s.Language != "" }) {
		a.printer.PrintTextf("Then run `pulumi install` in each program's directory, and:")
		a.printCommand("tfstate2pulumi", "verify", toAbsolutePath(dir), "--live")
	}
	a.printer.PrintTextf(keepStateAdvice)
	if counts[batch.Failed]+counts[batch.Partial] > 0 {
		return exitIncomplete
	}
	return nil
}

func (a *app) printStacks(stacks []*pipeline.StackStatus) {
	rows := make([]stackRow, len(stacks))
	for i, s := range stacks {
		rows[i].cells = []string{s.String(), string(s.Status), strconv.Itoa(s.Instances.Converted), strconv.Itoa(s.Instances.Failed), strconv.Itoa(s.Warnings)}
		rows[i].hasFailed, rows[i].findings = s.Status == batch.Failed || s.Status == batch.Partial, s.ListFindings()
	}
	a.printRows([]string{"STACK", "STATUS", "CONVERTED", "FAILED", "WARNINGS"}, rows)
	a.printKindTotals(countFindingKinds(rows))
}

func (a *app) printBlockers(blockers []batch.Blocker, file string) {
	if len(blockers) == 0 {
		return
	}
	table := [][]string{{"BLOCKED BY", "TYPE", "CAUSE", "STACKS", "INSTANCES"}}
	for _, b := range blockers[:min(maxCausesShown, len(blockers))] {
		table = append(table, []string{b.Provider, b.Type, b.Code, strconv.Itoa(b.Stacks), strconv.Itoa(b.Instances)})
	}
	a.printer.PrintLinef("")
	a.printer.PrintTable(table)
	a.printer.PrintParagraph(terminal.Red, "error: ", blockers[0].Type+": "+blockers[0].Remedy)
	if len(blockers) > 1 {
		a.printer.PrintTextf("The remedies for all %d are in %s.", len(blockers), file)
	}
}

func (a *app) printConsumers(summary *batch.Summary) {
	table, isConsumer := [][]string{{"PRODUCER", "IS READ BY", "THROUGH", "STACK REFERENCE"}}, map[string]bool{}
	for _, producer := range summary.Stacks {
		for _, c := range producer.Consumers {
			table, isConsumer[c.Stack] = append(table, []string{producer.String(), c.Stack, c.Through, c.StackReference}), true
		}
	}
	if len(table) == 1 {
		return
	}
	a.printer.PrintLinef("")
	if len(table) <= maxCausesShown+1 {
		a.printer.PrintTable(table)
	}
	consumers := slices.DeleteFunc(slices.Clone(summary.Order), func(name string) bool { return !isConsumer[name] })
	a.printer.PrintTextf("Once a state is frozen, the stacks that read its outputs get stale values. Migrate those first: %s.", phrase.FormatShortList(consumers))
}
