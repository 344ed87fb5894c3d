package main

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/tfstate2pulumi/tfstate2pulumi/cmd/tfstate2pulumi/internal/terminal"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/importer"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/pipeline"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/pulumicli"
)

type importFlags struct {
	pulumiFlags
	importer.Importer
	report string
}

func (a *app) newImportCommand() *cobra.Command {
	var f importFlags
	command := &cobra.Command{
		Use:   "import (CHECKPOINT | BATCH_DIR)",
		Short: "Import one checkpoint, or a batch's, into Pulumi",
		Long: `Import one checkpoint, or those that a batch's summary lists, into Pulumi.

Missing stacks are created, and an existing one keeps its secrets manager. A stack that contains
resources is rejected without --merge, and so is a checkpoint whose Terraform state has changed
or is locked. So is a cloud resource that another stack manages, without --allow-shared.
Each write is read back. A second run imports the remaining stacks.`,
		Example: `  tfstate2pulumi import checkpoint.json --report report.json --to ./net
  tfstate2pulumi import migration --backend s3://acme-pulumi --secrets-provider awskms://alias/pulumi --dry-run
  tfstate2pulumi import migration --org acme --select 'network/*'`,
		Args: requireOneArgument("a checkpoint or a batch directory"),
		RunE: func(command *cobra.Command, args []string) error { return a.runImport(command.Context(), &f, args[0]) },
	}
	f.addFlags(command, 4)
	flags := command.Flags()
	flags.StringVar(&f.report, "report", "", "the checkpoint's report `FILE`, used to check its Terraform state for changes")
	addImportFlags(command, &f.Importer)
	flags.BoolVar(&f.DryRun, "dry-run", false, "run every check and print each destination, but write nothing")
	return command
}

func addImportFlags(command *cobra.Command, im *importer.Importer) {
	flags := command.Flags()
	flags.StringVar(&im.SecretsProvider, "secrets-provider", "", "`PROVIDER` of the stacks that are created, as 'pulumi stack init' takes it")
	flags.BoolVar(&im.Merge, "merge", false, "add to a stack that contains resources, after saving its export beside the checkpoint")
	flags.BoolVar(&im.AllowShared, "allow-shared", false, "import a cloud resource even if another stack manages it too")
}

// configureImporter configures im to use cli. On success, the caller must close im.Checker.Fetcher.
func configureImporter(im *importer.Importer, cli *pulumicli.CLI, loader *load.Loader, skipSourceCheck bool) (err error) {
	im.Backend, im.Checker, im.Passphrase, im.SkipSourceCheck = importer.CLI{CLI: cli}, newChangeChecker(loader), loader.Passphrase, skipSourceCheck
	im.Home, err = importer.GetDefaultHome()
	return err
}

func (a *app) runImport(ctx context.Context, f *importFlags, path string) error {
	items, err := f.LoadItems(importer.Request{Path: path, Report: f.report, To: f.to, Select: f.selection})
	if err != nil {
		return err
	}
	cli, err := f.newCLI()
	if err != nil {
		return err
	}
	loader, err := a.newLoader()
	if err != nil {
		return err
	}
	if err := configureImporter(&f.Importer, cli, loader, f.skipSourceCheck); err != nil {
		return err
	}
	defer f.Checker.Fetcher.Close()
	var printMutex sync.Mutex
	f.OnPlan = func(destination, action string) {
		printMutex.Lock()
		defer printMutex.Unlock()
		a.printer.PrintLinef("%s: %s", destination, action)
	}
	results := f.ImportAll(ctx, items, f.parallel)
	if ctx.Err() != nil {
		return errInterrupted
	}
	page := ""
	if !f.DryRun {
		changes := map[batch.Name]func(*pipeline.ProgressRecord){}
		for i, r := range results {
			changes[items[i].Reported] = func(record *pipeline.ProgressRecord) {
				record.RecordImport("", r.Diagnostics, r.Status != importer.Present)
			}
		}
		page = a.updatePage(path, changes)
	}
	return a.summarizeImport(results, f.DryRun, page)
}

func (a *app) summarizeImport(results []importer.Result, dryRun bool, page string) error {
	table, rows := [][]string{{"STACK", "STATUS", "SAVED"}}, make([]stackRow, len(results))
	var diagnostics []report.Diagnostic
	failed := 0
	for i, r := range results {
		rows[i] = stackRow{cells: []string{r.Label, string(r.Status), strings.Join(r.Saved, ", ")}, hasFailed: r.Status == importer.Failed}
		for _, d := range r.Diagnostics {
			rows[i].findings = append(rows[i].findings, finding.ConvertStackDiagnostic(d))
		}
		table, diagnostics = append(table, rows[i].cells), append(diagnostics, r.Diagnostics...)
		if r.Status == importer.Failed {
			failed++
		}
	}
	if page != "" && len(rows) > maxRowsShown {
		a.printResults(table[0], rows, page)
		if slices.ContainsFunc(results, func(r importer.Result) bool { return r.Saved != nil }) {
			a.printer.PrintTextf("Exports from before a merge, and the settings of new stacks that have no project, were saved beside their checkpoints.")
		}
	} else {
		a.printer.PrintTable(table)
		a.printErrors(diagnostics)
		a.printAllWarnings(diagnostics)
	}
	switch {
	case dryRun:
		a.printer.PrintTextf("Nothing was written.")
	case failed < len(results):
		a.printer.PrintParagraph(terminal.Bold, "Next, ", "run `tfstate2pulumi verify REPORT --to PROJECT --live` before any update, "+
			"with the same --org and --backend; for a batch, pass its directory. "+keepStateAdvice)
	}
	return getExitStatus(failed, len(results))
}
