package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tfstate2pulumi/tfstate2pulumi/cmd/tfstate2pulumi/internal/terminal"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/retire"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

type retireFlags struct {
	pulumiFlags
	out string
}

func (a *app) newRetireCommand() *cobra.Command {
	f := retireFlags{pulumiFlags: pulumiFlags{parallel: 1}}
	command := &cobra.Command{
		Use:   "retire (REPORT... | BATCH_DIR) --out DIR [--to DIR]",
		Short: "Write the files that prevent Terraform from changing migrated resources",
		Long: `Write the files that prevent Terraform from changing migrated resources. The state and existing files are never modified.

For a whole state, that is a guard that fails every plan. For a wave, it is 'removed' blocks, and a
script of 'state rm' commands for single instances. A batch's stacks each get DIR/PROJECT/STACK.
The command rejects the directory of another state, and with --to a stack that is missing the converted objects.`,
		Example: `  tfstate2pulumi retire report.json --to ./net --out ../terraform
  tfstate2pulumi retire wave1.json wave2.json --to ./net --out ../terraform
  tfstate2pulumi retire migration --select 'network/*' --out retired`,
		RunE: func(command *cobra.Command, args []string) error {
			if f.out == "" {
				return usageErrorf("--out must specify the output directory")
			}
			if f.to == "" && f.backend+f.org != "" {
				return usageErrorf("--backend and --org require --to, whose stack they locate")
			}
			return a.runRetire(command.Context(), &f, args)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.out, "out", "", "write into `DIR`, such as the Terraform directory")
	flags.StringVar(&f.to, "to", "",
		"check that the stack of the Pulumi project in `DIR` contains the objects; for a batch, the parent directory of the projects")
	flags.StringVar(&f.backend, "backend", "", "`URL` of the Pulumi backend, if not the one that you are logged in to")
	flags.StringVar(&f.org, "org", "", "`NAME` of the Pulumi organization, if not your default one")
	addSelectFlag(command, &f.selection)
	flags.BoolVar(&f.skipSourceCheck, "skip-source-check", false, skipSourceCheckUsage)
	return command
}

func (a *app) runRetire(ctx context.Context, f *retireFlags, paths []string) error {
	stacks, err := f.readStacks(paths)
	if err != nil {
		return err
	}
	loader, err := a.newLoader()
	if err != nil {
		return err
	}
	retirer := retire.Retirer{Checker: newChangeChecker(loader), SkipSourceCheck: f.skipSourceCheck}
	defer retirer.Checker.Fetcher.Close()
	if f.to != "" {
		cli, err := f.newCLI()
		if err != nil {
			return err
		}
		if err := retirer.CheckImported(ctx, cli, stacks, a.printStackFindings); err != nil {
			return err
		}
	}
	retirer.RegisterStacks(stacks)
	for _, stack := range stacks {
		plan, err := retirer.Retire(ctx, stack, f.out)
		if err != nil {
			return err
		}
		a.printRetirePlan(plan, cmp.Or(stack.Config, "the Terraform directory"))
	}
	if f.to == "" {
		a.printer.PrintTextf("The stack was not checked: use these files only once it passes `tfstate2pulumi verify`, or pass --to.")
	}
	a.printer.PrintTextf("These files apply to all workspaces of a Terraform directory. %s", keepStateAdvice)
	return nil
}

func (a *app) printStackFindings(stack string, findings []finding.Finding) {
	a.printer.PrintParagraph(terminal.Bold, stack, "")
	a.printFindings(findings)
}

func (a *app) printRetirePlan(plan *retire.Plan, terraformDir string) {
	if plan.Guard != nil {
		a.printer.PrintParagraph(terminal.Green, "Wrote ", plan.Guard.Name+", which fails every plan and apply.")
	}
	if plan.Removed != nil {
		a.printer.PrintParagraph(terminal.Green, "Wrote ", fmt.Sprintf("%s. Delete the blocks of %s, and replace the references to them. "+
			"Apply only a plan that forgets them and destroys nothing.", plan.Removed.Name, phrase.FormatShortList(plan.Blocks)))
	}
	if plan.Script != nil {
		a.printer.PrintParagraph(terminal.Green, "Wrote ", fmt.Sprintf("%s. Remove %s from count or for_each, "+
			"then run this in the Terraform directory, before any apply:", plan.Script.Name, phrase.FormatShortList(plan.Instances)))
		a.printCommand("sh", toAbsolutePath(plan.Script.Name))
	}
	a.printAllWarnings(plan.Warnings)
	if plan.CopyFrom != "" {
		a.printer.PrintParagraph(terminal.Yellow, "Not in effect: ", fmt.Sprintf("copy the files of %s into %s.", plan.CopyFrom, terraformDir))
	}
}
