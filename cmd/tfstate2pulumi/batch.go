package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfstate2pulumi/tfstate2pulumi/cmd/tfstate2pulumi/internal/terminal"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/page"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/pipeline"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

type batchFlags struct {
	batch.Run
	query                               load.Query
	out, projectTemplate, stackTemplate string
	varFileTemplates                    []string
	dryRun                              bool
}

func (a *app) newBatchCommand() *cobra.Command {
	var b batchFlags
	command := &cobra.Command{
		Use:   "batch SOURCE --out DIR",
		Short: "Convert every state of a repository, a bucket, an organization or a manifest",
		Long: `Convert many states in one run.

SOURCE is a directory, a bucket prefix (s3://, gs://, azblob://), an organization
(tfe://HOST/ORGANIZATION), or a manifest that --dry-run wrote. Each stack gets
PROJECT/STACK.checkpoint.json, .report.json and .plugins.json, beside one summary.json and one report.html.

--project, --stack and --var-file are Go templates over .Folder, .Base, .Parent, .Part N and .Workspace.`,
		Example: `  tfstate2pulumi batch ./infrastructure --out migration
  tfstate2pulumi batch ./infrastructure --out migration --programs pulumi --language typescript
  tfstate2pulumi batch s3://acme-state/live --out migration --dry-run
  tfstate2pulumi batch migration/manifest.json --out migration --select 'network/*'
  tfstate2pulumi batch ./live --terragrunt --project '{{.Base}}' --stack '{{.Parent}}' --out migration
  tfstate2pulumi batch tfe://app.terraform.io/acme --hcp-tag prod --out migration`,
		Args: requireOneArgument("the location of the states"),
		RunE: func(command *cobra.Command, args []string) error {
			b.query.Location = args[0]
			if b.out == "" || b.Parallel < 1 {
				return usageErrorf("--out must specify the output directory, and --parallel must be at least 1")
			}
			naming, err := resolveProgramNaming(command, &b.Common.Options, b.Programs != "", "--programs")
			if err != nil {
				return err
			}
			b.ProgramNaming = naming
			return a.runBatch(command.Context(), &b)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&b.dryRun, "dry-run", false, "only write DIR/manifest.json, to review, edit and run")
	addSelectFlag(command, &b.Select)
	flags.IntVar(&b.Parallel, "parallel", getDefaultParallelism(), "convert `N` states concurrently")
	a.addBatchFlags(command, &b)
	return command
}

// getDefaultParallelism exceeds the core count of a small machine, because most states are fetched over a network.
func getDefaultParallelism() int { return max(8, runtime.GOMAXPROCS(0)) }

// addBatchFlags adds the flags for discovering, naming and converting the states of a batch.
func (a *app) addBatchFlags(command *cobra.Command, b *batchFlags) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&b.out, "out", "", "write checkpoints and reports into `DIR`")
	flags.StringVar(&b.Programs, "programs", "", "write a Pulumi program for each project into `DIR`")
	addLanguageFlag(command, &b.Common)
	flags.StringVar(&b.projectTemplate, "project", batch.DefaultProjectTemplate, "`TEMPLATE` of each project's name")
	flags.StringVar(&b.stackTemplate, "stack", batch.DefaultStackTemplate, "`TEMPLATE` of each stack's name")
	flags.StringArrayVar(&b.varFileTemplates, "var-file", nil, "`TEMPLATE` of a variable file's path relative to each Terraform directory; repeatable")
	flags.StringVar(&b.query.WorkspacePrefix, "workspace-prefix", "", "S3's workspace_key_prefix, as `PREFIX`, if it is not env:")
	flags.StringVar(&b.query.Project, "hcp-project", "", "select only the workspaces of the HCP Terraform project `NAME`")
	flags.StringArrayVar(&b.query.Tags, "hcp-tag", nil, "select only the workspaces that have `TAG`; repeatable")
	flags.StringVar(&b.query.Name, "hcp-name", "", "select only the workspaces whose name matches `GLOB`")
	a.addConversionFlags(command, &b.Common)
}

func addSelectFlag(command *cobra.Command, selection *batch.Selection) {
	command.Flags().StringArrayVar((*[]string)(selection), "select", nil,
		"select only the batch's rows that match `PROJECT[/STACK]`, where * is a wildcard; repeatable")
}

const nameConflictRemedy = "Nothing was converted. Change --project or --stack, or edit the manifest that `batch --dry-run` writes."

// discoverRows discovers the states and sets b.Loader. The caller must close b.Loader if it is not nil, even after an error.
func (a *app) discoverRows(ctx context.Context, b *batchFlags, writesManifest bool) (*batch.Manifest, error) {
	namer, err := batch.NewNamer(b.projectTemplate, b.stackTemplate, b.varFileTemplates...)
	if err = errors.Join(err, b.ParseSettings()); err != nil {
		return nil, usageError{err}
	}
	if err := batch.CheckOutput(b.out, b.query.Location, writesManifest); err != nil {
		return nil, err
	}
	if b.Loader, err = a.newLoader(); err != nil {
		return nil, err
	}
	manifest, err := b.FindRows(ctx, b.query, namer)
	if err != nil || writesManifest {
		// In the other cases, summarizeBatch prints them.
		a.printSkipped(b.Skipped, "")
	}
	if err != nil {
		return nil, err
	}
	return manifest, b.Select.CheckPatterns(manifest.ListNames())
}

func (a *app) runBatch(ctx context.Context, b *batchFlags) error {
	manifest, err := a.discoverRows(ctx, b, b.dryRun)
	if b.Loader != nil {
		defer b.Loader.Close()
	}
	if err != nil {
		return err
	}
	nameConflicts := manifest.Validate()
	if nameConflicts != nil && !b.dryRun {
		return a.reportNameConflicts(nameConflicts, nameConflictRemedy)
	}
	if b.OutputDirectory, err = batch.OpenOutputDirectory(b.out); err != nil {
		return err
	}
	defer b.OutputDirectory.Close()
	if b.dryRun {
		return a.writeManifest(b, manifest, nameConflicts)
	}
	b.Progress = a.printer.PrintProgress
	summary, err := b.ConvertRows(ctx, manifest)
	if err != nil {
		return err
	}
	stacks, err := pipeline.ReadStatuses(summary)
	if err != nil {
		return err
	}
	path, err := page.Write(summary, stacks)
	if err != nil {
		return err
	}
	return a.summarizeBatch(summary, stacks, path)
}

func (a *app) reportNameConflicts(problems error, advice string) error {
	for problem := range strings.Lines(problems.Error()) {
		a.printer.PrintParagraph(terminal.Red, "error: ", strings.TrimSpace(problem)+".")
	}
	a.printer.PrintTextf("%s", advice)
	return exitFailure
}

func (a *app) writeManifest(b *batchFlags, manifest *batch.Manifest, nameConflicts error) error {
	manifest = manifest.SelectRows(b.Select)
	path, err := b.OutputDirectory.WriteManifest(manifest)
	if err != nil {
		return err
	}
	table := [][]string{{"STACK", "SOURCE"}}
	for _, row := range manifest.Rows[:min(maxRowsShown, len(manifest.Rows))] {
		table = append(table, []string{row.String(), location.Redact(row.Source)})
	}
	a.printer.PrintTable(table)
	unresolved := manifest.ListDiscoveryErrors()
	a.printErrors(unresolved)
	found := phrase.FormatCount(len(manifest.Rows)-len(unresolved), "state")
	a.printer.PrintParagraph(terminal.Green, "Found ", fmt.Sprintf("%s, listed in %s. Nothing was converted.", found, path))
	if nameConflicts != nil {
		return a.reportNameConflicts(nameConflicts, "Correct those names in the manifest before you run it.")
	}
	a.printer.PrintParagraph(terminal.Bold, "Next, ", "review it, and add the same conversion flags to:")
	a.printCommand("tfstate2pulumi", "batch", path, "--out", b.out)
	return getExitStatus(len(unresolved), len(manifest.Rows))
}
