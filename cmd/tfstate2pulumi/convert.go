package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

// convertFlags are the flags of the convert and stack commands.
type convertFlags struct {
	spec conversion.Spec
	conversion.OutputFiles
}

func (a *app) newConvertCommand() *cobra.Command {
	var c convertFlags
	command := &cobra.Command{
		Use:   "convert SOURCE (--project P --stack S | --to DIR [--stack S])",
		Short: "Convert one state into a checkpoint",
		Long: `Convert one state into a checkpoint for 'pulumi stack import'.

SOURCE is a state file, - for standard input, a Terraform directory, or a URL: s3://, gs://,
azblob://, https:// or tfe://HOST/ORGANIZATION/WORKSPACE. It is never written to or locked.
The checkpoint goes to --out, else to standard output; the summary goes to standard error.`,
		Example: `  tfstate2pulumi convert terraform.tfstate --project net --stack dev --out checkpoint.json

  # Into an existing project: its packages, configuration and secrets manager are used.
  tfstate2pulumi convert ../terraform --to . --stack dev --out checkpoint.json --report report.json

  # Also generate a Pulumi program.
  tfstate2pulumi convert ../terraform --project net --stack dev --program net --out checkpoint.json

  # With the resource names of a hand-written program.
  pulumi preview --json > preview.json
  tfstate2pulumi convert ../terraform --to . --match preview.json --write-name-map names.json \
      --out checkpoint.json

  # With a provider that is not built in.
  tofu providers schema -json > schema.json
  tofu state pull | tfstate2pulumi convert - --config . --to ../pulumi --mapping schema.json \
      --out checkpoint.json`,
		Args: requireOneArgument("the location of the state"),
		RunE: func(command *cobra.Command, args []string) error {
			c.spec.Source.Location = args[0]
			flags := command.Flags()
			hasProject := flags.Changed("project") || workspace.ParseStackName(c.spec.Options.Stack).Project != ""
			switch {
			case c.spec.To == "" && (!hasProject || !flags.Changed("stack")):
				return usageErrorf("the target stack is not specified: pass --project and --stack, or --to with the Pulumi project directory")
			case c.NameMap != "" && c.spec.Match == "":
				return usageErrorf("--write-name-map requires --match, whose result it writes")
			case c.Program != "" && c.spec.Match != "":
				return usageErrorf("--program generates a new program, and --match matches an existing one. Omit one of them")
			}
			naming, err := resolveProgramNaming(command, &c.spec.Options, c.Program != "", "--program")
			if err != nil {
				return err
			}
			c.spec.ProgramDir, c.spec.Options.Naming = c.Program, naming
			return a.runConvert(command.Context(), &c)
		},
	}
	flags, spec := command.Flags(), &c.spec
	flags.SortFlags = false
	flags.StringVar(&spec.Options.Project, "project", "", "`NAME` of the Pulumi project")
	flags.StringVar(&spec.Options.Stack, "stack", "", "`NAME` of the stack, or ORG/NAME, or ORG/PROJECT/NAME")
	flags.StringVar(&spec.To, "to", "", "the Pulumi project's `DIR`, for its name, packages, configuration and secrets manager")
	flags.StringVar(&spec.Base, "base", "", "`FILE` from 'pulumi stack export', whose resources and secrets manager are preserved")
	flags.StringVar(&c.Checkpoint, "out", "", "write the checkpoint to `FILE`")
	flags.StringVar(&c.Report, "report", "", "write a JSON report to `FILE`, on failure too")
	flags.StringVar(&c.Plugins, "plugins", "", "write the list of required plugins to `FILE`")
	flags.StringVar(&c.Program, "program", "", "write a Pulumi project into `DIR`")
	addLanguageFlag(command, spec)
	flags.StringVar(&spec.Source.Workspace, "workspace", "", "`NAME` of the Terraform workspace to select, or that a state file belongs to")
	flags.StringVar(&spec.Config, "config", "", "read the Terraform files in `DIR`, when SOURCE is not that directory")
	flags.StringArrayVar(&spec.VarFiles, "var-file", nil, "read Terraform variables from `FILE`; repeatable")
	flags.StringArrayVar(&spec.Options.Include, "include", nil, "convert only the instances that `PATTERN` selects; repeatable")
	flags.StringArrayVar(&spec.Options.Exclude, "exclude", nil, "exclude the instances that `PATTERN` selects; repeatable")
	flags.StringVar(&spec.NameMap, "name-map", "", "read names, parents and providers from `FILE`")
	flags.StringVar(&spec.Match, "match", "", "match names, parents and providers against a program's 'pulumi preview --json' on an empty stack, in `FILE`")
	flags.StringVar(&c.NameMap, "write-name-map", "", "write the name map from --match to `FILE`, on failure too")
	a.addConversionFlags(command, spec)
	return command
}

func (a *app) runConvert(ctx context.Context, c *convertFlags) error {
	if err := c.spec.ParseSettings(); err != nil {
		return usageError{err}
	}
	if c.Checkpoint == "-" {
		c.Checkpoint = ""
	}
	if err := c.CheckDistinct(); err != nil {
		return usageError{err}
	}
	// Plaintext secrets may be written only to a file that --out specifies, not to a stream.
	c.spec.AllowPlaintext = c.Checkpoint != "" && !fileio.IsStream(c.Checkpoint)
	c.Stdout = a.stdout
	loader, err := a.newLoader()
	if err != nil {
		return c.reportFailure(ctx, report.CodeSecrets, err)
	}
	defer loader.Close()
	outcome := conversion.Run(ctx, loader, c.spec)
	if ctx.Err() != nil {
		return c.reportFailure(ctx, report.CodeInterrupted, errInterrupted)
	}
	outcome.AddDiagnostics(conversion.CheckUnusedVersions(outcome, c.spec.Options)...)
	c.Write(ctx, outcome)
	a.summarizeConversion(c, outcome)
	switch outcome.Result.Outcome() {
	case report.OutcomeComplete:
		return nil
	case report.OutcomePartial:
		return exitIncomplete
	default:
		return exitFailure
	}
}

// reportFailure overwrites the report of an earlier run with a report of err, and returns err.
func (c *convertFlags) reportFailure(ctx context.Context, code report.Code, err error) error {
	c.Write(ctx, conversion.NewFailedOutcome(ctx, c.spec, code, err))
	return err
}
