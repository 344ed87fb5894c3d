package main

import (
	"github.com/spf13/cobra"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
)

func (a *app) newStackCommand() *cobra.Command {
	var c convertFlags
	var strict bool
	command := &cobra.Command{
		Use:   "stack --from DIR --to DIR --out FILE",
		Short: "Convert as pulumi-terraform-migrate's stack command does",
		Long: `Convert with the flags and the resource names of pulumi-terraform-migrate's stack command.

It needs no tofu, and no 'pulumi up' before or after. If the Pulumi CLI is installed, the resources of the
project's selected stack are preserved. Without --strict, instances that cannot be converted
are omitted, and the exit code is 3.`,
		Example: `  tfstate2pulumi stack --from ../terraform --to . --out state.json --plugins plugins.json
  pulumi plugin run tfstate2pulumi -- stack -f ../terraform -t . -o state.json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if c.spec.Source.Location == "" || c.spec.To == "" || c.Checkpoint == "" {
				return usageErrorf("--from, --to and --out are required")
			}
			c.spec.Options.Naming, c.spec.Options.Partial = convert.NamingMigrate, !strict
			warnings, err := c.spec.ExportTarget(command.Context())
			a.printAllWarnings(warnings)
			if err != nil {
				return c.reportFailure(command.Context(), report.CodeProject, err)
			}
			return a.runConvert(command.Context(), &c)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&c.spec.Source.Location, "from", "f", "", "the Terraform directory, or any other `SOURCE`")
	flags.StringVarP(&c.spec.To, "to", "t", "", "the Pulumi project's `DIR`")
	flags.StringVarP(&c.Checkpoint, "out", "o", "", "write the checkpoint to `FILE`")
	flags.StringVarP(&c.Plugins, "plugins", "p", "", "write the list of required plugins to `FILE`")
	flags.BoolVarP(&strict, "strict", "s", false, "fail if any instance cannot be converted")
	flags.StringVar(&c.spec.Options.Stack, "stack", "", "`NAME` or ORG/NAME of the stack, if not the selected one")
	flags.StringVar(&c.Report, "report", "", "write a JSON report to `FILE`, on failure too")
	flags.StringArrayVar(&c.spec.Mappings, "mapping", nil, "`FILE` from 'tofu providers schema -json' or 'pulumi package get-mapping'; repeatable")
	return command
}
