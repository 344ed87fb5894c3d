package main

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/check"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/pipeline"
)

type checkFlags struct {
	check.Request
	check.Checker
	asJSON bool
}

func (a *app) newCheckCommand() *cobra.Command {
	var f checkFlags
	command := &cobra.Command{
		Use:   "check (CHECKPOINT | BATCH_DIR)",
		Short: "Predict the first preview, before anything is imported",
		Long: `Call Check and Diff of the Pulumi plugins for each resource of one checkpoint or of a batch.

It needs no stack, program or backend, and lists every invalid input, update and replacement in one run.
It needs the plugins installed, and the credentials that the providers need for a plan. It never reads,
changes or deletes a resource, and installs nothing. It exits 1 if any stack has an error.`,
		Example: `  tfstate2pulumi check checkpoint.json --report report.json
  tfstate2pulumi check migration --select 'network/*' --json > findings.json`,
		Args: requireOneArgument("a checkpoint or a batch directory"),
		RunE: func(command *cobra.Command, args []string) error {
			f.Path = args[0]
			return a.runCheck(command.Context(), &f)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.Report, "report", "", "the checkpoint's report `FILE`, which contains the Terraform addresses")
	flags.StringVar(&f.To, "to", "", "the Pulumi project's `DIR`, the base of relative paths; for a batch, the parent directory of the projects")
	addSelectFlag(command, &f.Select)
	flags.StringArrayVar(&f.Allow, "allow", nil, allowUsage)
	flags.IntVar(&f.MaxProviders, "parallel", 4, "run `N` providers concurrently")
	flags.DurationVar(&f.Timeout, "timeout", time.Minute, "maximum `TIME` to wait for each provider response")
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON to standard output")
	return command
}

func (a *app) runCheck(ctx context.Context, f *checkFlags) error {
	if f.MaxProviders < 1 {
		return usageErrorf("--parallel must be at least 1")
	}
	if f.Timeout <= 0 {
		return usageErrorf("--timeout must be greater than 0, such as 90s")
	}
	loader, err := a.newLoader()
	if err != nil {
		return err
	}
	f.Passphrase = loader.Passphrase
	targets, err := check.ReadTargets(f.Request)
	if err != nil {
		return err
	}
	result, err := f.Check(ctx, targets, a.printer.PrintProgress)
	if ctx.Err() != nil {
		return errInterrupted
	}
	if err != nil {
		return err
	}
	a.printCheckResults(f.Path, result.Stacks)
	return finishWithResult(a.stdout, result, f.asJSON, result.Passed, exitFailure)
}

func (a *app) printCheckResults(path string, results []check.Result) {
	rows, changes := make([]stackRow, len(results)), map[batch.Name]func(*pipeline.ProgressRecord){}
	for i, r := range results {
		name := batch.Name{Project: r.Project, Stack: r.Stack}
		rows[i] = stackRow{[]string{name.String(), formatStatus(r.Passed), strconv.Itoa(r.Unchanged), strconv.Itoa(r.Changed), strconv.Itoa(r.Unchecked)}, !r.Passed, r.Findings}
		changes[name] = func(record *pipeline.ProgressRecord) {
			record.Check = pipeline.StepResult{Passed: r.Passed, Findings: r.Findings}
		}
	}
	a.printResults([]string{"STACK", "STATUS", "UNCHANGED", "CHANGED", "UNCHECKED"}, rows, a.updatePage(path, changes))
}
