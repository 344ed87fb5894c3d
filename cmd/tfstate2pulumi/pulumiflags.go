package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/pulumicli"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

const skipSourceCheckUsage = "continue even if the Terraform state has changed, is locked or cannot be read"

// pulumiFlags are the flags of the commands that run the Pulumi CLI on one stack or on the stacks of a batch.
type pulumiFlags struct {
	backend, org, to string
	selection        batch.Selection
	parallel         int
	skipSourceCheck  bool
}

func (p *pulumiFlags) addFlags(command *cobra.Command, parallel int) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&p.to, "to", "", "the Pulumi project's `DIR`; for a batch, the parent directory of the projects")
	flags.StringVar(&p.backend, "backend", "", "`URL` of the Pulumi backend, if not the one that you are logged in to")
	flags.StringVar(&p.org, "org", "", "`NAME` of the Pulumi organization, if not the report's, the selected stack's or your default one")
	addSelectFlag(command, &p.selection)
	flags.IntVar(&p.parallel, "parallel", parallel, "process `N` stacks concurrently")
	flags.BoolVar(&p.skipSourceCheck, "skip-source-check", false, skipSourceCheckUsage)
}

func (p *pulumiFlags) newCLI() (*pulumicli.CLI, error) {
	if p.parallel < 1 {
		return nil, usageErrorf("--parallel must be at least 1")
	}
	return pulumicli.New(p.backend, p.org)
}

// readStacks reads paths, which are either one batch directory or the reports of one stack.
func (p *pulumiFlags) readStacks(paths []string) ([]batch.ReportedStack, error) {
	if len(paths) == 0 {
		return nil, usageErrorf("missing argument: pass the report that `convert --report` wrote, or a batch directory")
	}
	return batch.ReadReportedStacks(paths, p.selection, p.to)
}

// newChangeChecker returns a checker with the state passphrase of loader. The caller must close its Fetcher.
func newChangeChecker(loader *load.Loader) source.ChangeChecker {
	return source.ChangeChecker{Fetcher: new(source.Fetcher), Passphrase: loader.StatePassphrase}
}

// getExitStatus returns the exit status of a run from its counts of failed and total stacks.
func getExitStatus(failed, total int) error {
	switch failed {
	case 0:
		return nil
	case total:
		return exitFailure
	default:
		return exitIncomplete
	}
}

// finishWithResult prints result if asJSON is set, and returns failure unless passed is set.
func finishWithResult[T any](stdout io.Writer, result T, asJSON, passed bool, failure exitCode) error {
	if asJSON {
		if err := codec.NewJSONWriter(result)(stdout); err != nil {
			return err
		}
	}
	if !passed {
		return failure
	}
	return nil
}
