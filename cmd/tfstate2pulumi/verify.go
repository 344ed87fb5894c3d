package main

import (
	"context"
	"path"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/pipeline"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/verify"
)

const allowUsage = "accept the changes and blocking findings of the instance at `ADDRESS`, or with ADDRESS#CODE only one kind; repeatable"

type verifyFlags struct {
	pulumiFlags
	verify.Verifier
	asJSON bool
}

func (a *app) newVerifyCommand() *cobra.Command {
	var f verifyFlags
	command := &cobra.Command{
		Use:   "verify (REPORT... | BATCH_DIR)",
		Short: "Preview an imported stack, and report each problem by its Terraform address",
		Long: `Run the real 'pulumi preview' on one imported stack or on the stacks of a batch, never an update.

It fails on any change, and on problems that a clean preview does not show: a different object under the expected name,
dropped protection, a resource under another provider, a missing output, a Terraform state that
has changed. For a stack that was migrated in waves, pass each wave's report, oldest first.
It exits 1 if any stack fails.`,
		Example: `  tfstate2pulumi verify report.json --to ./net --live
  tfstate2pulumi verify report.json --allow random_id.tainted
  tfstate2pulumi verify migration --to ./projects --select 'network/*' --json > result.json`,
		RunE: func(command *cobra.Command, args []string) error { return a.runVerify(command.Context(), &f, args) },
	}
	f.addFlags(command, 2)
	a.addTimeoutFlag(command)
	flags := command.Flags()
	flags.BoolVar(&f.Live, "live", false, "also compare every resource with the cloud, by a refresh that stores nothing")
	flags.StringArrayVar(&f.Allow, "allow", nil, allowUsage)
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON to standard output")
	return command
}

func (a *app) runVerify(ctx context.Context, f *verifyFlags, paths []string) error {
	stacks, err := f.readStacks(paths)
	if err != nil {
		return err
	}
	targets := verify.NewTargets(stacks)
	if err := verify.CheckAllow(f.Allow, targets); err != nil {
		return err
	}
	cli, err := f.newCLI()
	if err != nil {
		return err
	}
	cli.Timeout = a.timeout
	loader, err := a.newLoader()
	if err != nil {
		return err
	}
	checker := newChangeChecker(loader)
	defer checker.Fetcher.Close()
	f.UseCLI(cli)
	f.CheckSource, f.SkipSourceCheck = checker.Check, f.skipSourceCheck
	result, err := f.VerifyAll(ctx, targets, f.parallel, a.printer.PrintProgress)
	if ctx.Err() != nil {
		return errInterrupted
	}
	if err != nil {
		return err
	}
	a.printVerifyResults(paths[0], result.Stacks, f.Live)
	if result.Passed && !f.Live {
		a.printer.PrintTextf("The cloud was not read. Verify with --live before the first `pulumi up`.")
	}
	return finishWithResult(a.stdout, result, f.asJSON, result.Passed, exitFailure)
}

func (a *app) printVerifyResults(source string, results []verify.Result, live bool) {
	rows, changes := make([]stackRow, len(results)), map[batch.Name]func(*pipeline.ProgressRecord){}
	for i, r := range results {
		name, counts := path.Join(r.Organization, r.Project, r.Stack), map[report.Severity]int{}
		for _, finding := range r.Findings {
			counts[finding.Severity]++
		}
		found := "not checked"
		if live {
			found = strconv.Itoa(r.Live)
		}
		errors, warnings := strconv.Itoa(counts[report.SeverityError]), strconv.Itoa(counts[report.SeverityWarning])
		rows[i] = stackRow{[]string{name, formatStatus(r.Passed), strconv.Itoa(r.Unchanged), found, errors, warnings}, !r.Passed, r.Findings}
		changes[batch.Name{Project: r.Project, Stack: r.Stack}] = func(record *pipeline.ProgressRecord) {
			record.RecordVerification(pipeline.StepResult{Passed: r.Passed, Findings: r.Findings})
		}
	}
	a.printResults([]string{"STACK", "STATUS", "UNCHANGED", "LIVE", "ERRORS", "WARNINGS"}, rows, a.updatePage(source, changes))
}

func formatStatus(passed bool) string {
	if passed {
		return "passed"
	}
	return "FAILED"
}
