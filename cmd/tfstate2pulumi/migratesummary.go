package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/cmd/tfstate2pulumi/internal/terminal"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/pipeline"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

func (a *app) printPlan(f *migrateFlags, plan *pipeline.Plan, page string) {
	var converted, failed []string
	var findings [][]finding.Finding
	for _, s := range plan.Selected {
		if s.GetStage() == pipeline.NotConverted && s.Converted.MissingPlugins == nil {
			failed = append(failed, s.String())
		} else if s.Checkpoint != "" {
			converted = append(converted, s.String())
		}
		findings = append(findings, s.ListFindings())
	}
	a.printKindTotals(finding.CountKinds(findings))
	a.printer.PrintLinef("")
	a.printer.PrintParagraph(terminal.Green, "Converted ", fmt.Sprintf("%s, with programs in %s. See %s.", phrase.FormatCount(len(converted), "state"), f.Programs, page))
	if failed != nil {
		a.printer.PrintParagraph(terminal.Red, "Not converted, ", "and excluded from the plan: "+phrase.FormatShortList(failed)+".")
	}
	a.printer.PrintLinef("")
	// The user confirms these names, so print as many as fit on one screen. The HTML report lists all of them.
	const namesInPlan = 24
	a.printer.PrintParagraph(terminal.Bold, "The plan:", "")
	for _, missing := range plan.Plugins {
		a.printer.PrintTextf("- Install the plugin %s %s, and convert again with its mapping: %s. A stack that then converts is imported too.",
			missing.Name, cmp.Or(missing.Version, "at its latest release"), phrase.FormatList(namesInPlan, missing.Stacks))
	}
	if len(plan.Installs) > 0 {
		var dirs []string
		plugins := map[string]bool{}
		for _, stacks := range plan.Installs {
			dirs = append(dirs, stacks[0].To)
			for _, p := range stacks[0].Converted.Packages {
				if p.Provider != "" {
					plugins["terraform-provider "+p.BridgeVersion], p.Name = true, p.Provider
				}
				plugins[p.Name+" "+p.Version] = true
			}
		}
		a.printer.PrintTextf("- Run `pulumi install` in %s. It downloads each program's libraries, and any of these plugins that is missing: %s.",
			phrase.FormatShortList(dirs), strings.Join(slices.Sorted(maps.Keys(plugins)), ", "))
	}
	stacksByDestination := map[string][]string{}
	for _, s := range plan.Imports {
		destination := s.Backend
		if s.Owner != "" {
			destination = "the organization " + s.Owner + " at " + destination
		}
		if s.Backend != "" {
			stacksByDestination[destination] = append(stacksByDestination[destination], s.String())
		}
	}
	for _, destination := range slices.Sorted(maps.Keys(stacksByDestination)) {
		a.printer.PrintTextf("- Create and import %s in %s, if they pass their check: %s.",
			phrase.FormatCount(len(stacksByDestination[destination]), "stack"), destination, phrase.FormatList(namesInPlan, stacksByDestination[destination]))
	}
	previewed := phrase.FormatCount(len(plan.Verifies), "stack")
	if plan.Plugins != nil {
		previewed = "each imported stack"
	}
	a.printer.PrintTextf("- Preview %s, and check that each resource exists in the cloud.", previewed)
	a.printer.PrintTextf("Nothing in the cloud or in Terraform will be changed.")
}

// newStepListener returns a callback that updates view when a stack starts or finishes a step.
func newStepListener(view *terminal.StatusView, plan *pipeline.Plan) func(*pipeline.StackPlan, pipeline.Step) {
	var mu sync.Mutex
	// stages is a copy, because other goroutines modify the stacks' progress records.
	stages := map[*pipeline.StackPlan]pipeline.Stage{}
	heading := func() string {
		var imported, verified, failed int
		for _, stage := range stages {
			switch {
			case stage.IsFailure():
				failed++
			case stage == pipeline.Verified:
				verified++
			case stage == pipeline.Imported:
				imported++
			}
		}
		return fmt.Sprintf("%d of %d verified, %d more imported, %d failed", verified, len(plan.Verifies), imported, failed)
	}
	view.EndTask("", heading())
	return func(s *pipeline.StackPlan, step pipeline.Step) {
		mu.Lock()
		defer mu.Unlock()
		if step != pipeline.NoStep {
			view.StartTask(s.String(), string(step))
			return
		}
		stages[s] = s.GetStage()
		view.EndTask(s.String(), heading())
	}
}

func (a *app) summarizeMigration(f *migrateFlags, plan *pipeline.Plan, page string) error {
	var rows []stackRow
	var verified []string
	total := 0
	for _, s := range plan.Selected {
		rows = append(rows, stackRow{
			cells: []string{s.String(), string(s.GetStage()), strconv.Itoa(s.Instances.Converted)}, hasFailed: s.GetStage().IsFailure(), findings: s.ListFindings(),
		})
		if s.GetStage() != pipeline.Empty {
			total++
		}
		if s.GetStage() == pipeline.Verified {
			verified = append(verified, s.String())
		}
	}
	a.printer.PrintLinef("")
	a.printTotals([]string{"STACK", "STAGE", "RESOURCES"}, rows)
	a.printer.PrintLinef("")
	style := terminal.Green
	if len(verified) < total {
		style = terminal.Red
	}
	a.printer.PrintParagraph(style, "Verified ", fmt.Sprintf("%d of %s. See %s.", len(verified), phrase.FormatCount(total, "stack"), page))
	a.printer.PrintParagraph(terminal.Bold, "Remaining steps:", "")
	if len(verified) < total {
		a.printer.PrintTextf("- Fix the errors, and run the same command again. Each stack's messages are in %s/PROJECT/STACK.report.json and .progress.json.", f.out)
	}
	if verified != nil {
		a.printer.PrintTextf("- Stop Terraform from changing the migrated resources, with the files that this command writes:")
		a.printCommand(f.buildRetireCommandLine(verified, len(verified) == len(plan.All))...)
		a.printer.PrintTextf("- Commit the programs, and run `pulumi up` once in each verified stack, before you change them.")
	}
	a.printer.PrintTextf(keepStateAdvice)
	return a.finishMigration(f, plan)
}

func (f *migrateFlags) buildRetireCommandLine(verified []string, isAll bool) []string {
	words := []string{"tfstate2pulumi", "retire", f.out, "--to", cmp.Or(f.pulumi.to, f.Programs), "--out", "retired"}
	for _, flag := range [][]string{{"--backend", location.Redact(f.pulumi.backend)}, {"--org", f.pulumi.org}} {
		if flag[1] != "" {
			words = append(words, flag...)
		}
	}
	if isAll {
		return words
	}
	if len(verified) > phrase.MaxListedNames {
		verified = []string{"PROJECT/STACK"}
	}
	for _, name := range verified {
		words = append(words, "--select", name)
	}
	return words
}

// migrationJSON is the output of `migrate --json`.
type migrationJSON struct {
	Version int         `json:"version"`
	Passed  bool        `json:"passed"`
	Stacks  []stageJSON `json:"stacks"`
}

type stageJSON struct {
	Project  string            `json:"project"`
	Stack    string            `json:"stack"`
	Stage    pipeline.Stage    `json:"stage"`
	Findings []finding.Finding `json:"findings"`
}

// finishMigration prints the result if --json is set, and returns the exit status.
func (a *app) finishMigration(f *migrateFlags, plan *pipeline.Plan) error {
	result := migrationJSON{Version: 1, Passed: true}
	for _, s := range plan.Selected {
		result.Stacks = append(result.Stacks, stageJSON{s.Project, s.Stack, s.GetStage(), s.ListFindings()})
		isDone := s.GetStage() == pipeline.Verified || s.GetStage() == pipeline.Empty
		result.Passed = result.Passed && (isDone || f.dryRun && !s.GetStage().IsFailure())
	}
	return finishWithResult(a.stdout, result, f.asJSON, result.Passed, exitIncomplete)
}
