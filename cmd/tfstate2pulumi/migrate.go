package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tfstate2pulumi/tfstate2pulumi/cmd/tfstate2pulumi/internal/terminal"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/check"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/importer"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/page"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/pipeline"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/verify"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

type migrateFlags struct {
	batchFlags
	pulumi      pulumiFlags
	imports     importer.Importer
	checker     check.Checker
	yes, asJSON bool
}

func (a *app) newMigrateCommand() *cobra.Command {
	var f migrateFlags
	command := &cobra.Command{
		Use:   "migrate SOURCE --out DIR --programs DIR",
		Short: "Migrate one directory, or a whole estate, to verified Pulumi stacks",
		Long: `Convert states, write their programs, and after one confirmation: install, check, import and verify --live.

SOURCE is a Terraform directory, or any source that batch accepts. The providers that 'tofu init' installed are
queried for their schemas where needed. It never runs 'pulumi up' or 'destroy', and never retires Terraform.

A stack that fails does not stop the others, and sets exit code 3. Run the same command again to resume.
DIR/report.html shows the stage of each stack.`,
		Example: `  tfstate2pulumi migrate ./terraform --out migration --programs pulumi --language typescript
  tfstate2pulumi migrate ./infrastructure --out migration --programs pulumi --bridge dynamic --dry-run
  tfstate2pulumi migrate migration/manifest.json --out migration --programs pulumi --select 'network/*' --yes`,
		Args: requireOneArgument("the location of the states"),
		RunE: func(command *cobra.Command, args []string) (err error) {
			f.query.Location, f.Common.InstalledProviders = args[0], true
			if f.out == "" || f.Programs == "" || f.pulumi.parallel < 1 {
				return usageErrorf("--out and --programs must specify directories, and --parallel must be at least 1")
			}
			if f.ProgramNaming, err = resolveProgramNaming(command, &f.Common.Options, true, "--programs"); err != nil {
				return err
			}
			if file, isFile := a.stdin.(*os.File); !f.yes && !f.dryRun && (!isFile || !term.IsTerminal(int(file.Fd()))) {
				return usageErrorf("cannot prompt for confirmation: standard input is not a terminal. Review the plan with --dry-run, and then pass --yes")
			}
			err = a.runMigrate(command.Context(), &f)
			if command.Context().Err() != nil {
				return errInterrupted
			}
			return err
		},
	}
	flags := command.Flags()
	flags.BoolVar(&f.yes, "yes", false, "skip the confirmation prompt")
	flags.BoolVar(&f.dryRun, "dry-run", false, "convert, write the programs and show the plan, but install and import nothing")
	a.addBatchFlags(command, &f.batchFlags)
	f.pulumi.addFlags(command, runtime.GOMAXPROCS(0))
	addImportFlags(command, &f.imports)
	flags.StringArrayVar(&f.checker.Allow, "allow", nil, allowUsage)
	flags.BoolVar(&f.asJSON, "json", false, "print each stack's stage and findings as JSON to standard output")
	flags.Bool("live", true, "implied")
	// These fail only for a flag that does not exist.
	_, _ = flags.MarkHidden("live"), flags.MarkHidden("installed-providers")
	return command
}

func (a *app) runMigrate(ctx context.Context, f *migrateFlags) error {
	cli, err := f.pulumi.newCLI()
	if err != nil {
		return err
	}
	cli.Timeout, f.checker.Timeout = a.timeout, cmp.Or(a.timeout, time.Minute)
	f.Select, f.Parallel = f.pulumi.selection, getDefaultParallelism()
	manifest, err := a.discoverRows(ctx, &f.batchFlags, false)
	if f.Loader != nil {
		defer f.Loader.Close()
	}
	if err != nil {
		return err
	}
	if nameConflicts := manifest.Validate(); nameConflicts != nil {
		return a.reportNameConflicts(nameConflicts, nameConflictRemedy)
	}
	if f.OutputDirectory, err = batch.OpenOutputDirectory(f.out); err != nil {
		return err
	}
	defer f.OutputDirectory.Close()

	if err := configureImporter(&f.imports, cli, f.Loader, f.pulumi.skipSourceCheck); err != nil {
		return err
	}
	defer f.imports.Checker.Fetcher.Close()
	f.imports.OnPlan = func(string, string) {}
	verifier := &verify.Verifier{CheckSource: f.imports.Checker.Check, Allow: f.checker.Allow, Live: true, SkipSourceCheck: f.pulumi.skipSourceCheck}
	verifier.UseCLI(cli)
	f.Progress = a.printer.PrintProgress
	m := &pipeline.Migration{
		Batch: &f.Run, Tools: &pipeline.Pulumi{CLI: cli, Checker: f.checker, Imports: &f.imports, Verifier: verifier},
		To: f.pulumi.to, Allow: f.checker.Allow, Parallelism: f.pulumi.parallel, MemoryBudget: pipeline.GetMemoryBudget(),
	}
	plan, err := m.PreparePlan(ctx, manifest)
	if err != nil {
		return err
	}
	return a.executePlan(ctx, f, m, manifest, plan)
}

func (a *app) executePlan(ctx context.Context, f *migrateFlags, m *pipeline.Migration, manifest *batch.Manifest, plan *pipeline.Plan) error {
	path, err := page.Write(plan.Summary, plan.All)
	if err != nil {
		return err
	}
	if len(plan.Verifies)+len(plan.Plugins) == 0 {
		return a.summarizeMigration(f, plan, path)
	}
	a.printPlan(f, plan, path)
	if f.dryRun {
		a.printer.PrintTextf("Nothing was installed or imported.")
		return a.finishMigration(f, plan)
	}
	if !f.yes && !a.confirmPlan(ctx) {
		a.printer.PrintTextf("Nothing was installed or imported. You can edit the programs before you run this again.")
		return exitFailure
	}
	plan, err = m.InstallPlugins(ctx, manifest, plan, func(err error) { a.printer.PrintParagraph(terminal.Yellow, "warning: ", phrase.FormatSentence(err)) })
	if err != nil {
		return err
	}
	view := a.printer.NewStatusView()
	m.OnStep = newStepListener(view, plan)
	err = m.ExecutePlan(ctx, plan)
	view.Close()
	if _, writeErr := page.Write(plan.Summary, plan.All); err != nil || writeErr != nil {
		return errors.Join(err, writeErr)
	}
	return a.summarizeMigration(f, plan, path)
}

func (a *app) confirmPlan(ctx context.Context) bool {
	a.printer.Prompt("Continue? [y/N] ")
	responses := make(chan string, 1)
	go func() {
		// At EOF the response is empty, which declines.
		response, _ := bufio.NewReader(a.stdin).ReadString('\n')
		responses <- strings.ToLower(strings.TrimSpace(response))
	}()
	select {
	case response := <-responses:
		return response == "y" || response == "yes"
	case <-ctx.Done():
		return false
	}
}
