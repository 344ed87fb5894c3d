package main

import (
	"github.com/spf13/cobra"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
)

func addLanguageFlag(command *cobra.Command, spec *conversion.Spec) {
	addEnumFlag(command, &spec.Options.Language, "language", "the language of the program",
		convert.LanguageYAML, convert.LanguageTypeScript, convert.LanguagePython)
}

// resolveProgramNaming validates --language and --naming, and returns the naming scheme. flag is the flag that requests a program.
func resolveProgramNaming(command *cobra.Command, opts *convert.Options, isRequested bool, flag string) (convert.Naming, error) {
	flags := command.Flags()
	switch isYAML := opts.Language == convert.LanguageYAML; {
	case !isRequested && flags.Changed("language"):
		return "", usageErrorf("--language applies only to a generated program. Specify its directory with %s", flag)
	case !isRequested:
		opts.Language = ""
	case isYAML && flags.Changed("naming") && opts.Naming != convert.NamingFlat:
		return "", usageErrorf("%s writes a YAML program, which has no components. Omit --naming, or choose another --language", flag)
	case isYAML:
		return convert.NamingFlat, nil
	case opts.Naming != convert.NamingFlat && opts.Naming != convert.NamingConvert:
		return "", usageErrorf("a generated program requires --naming convert or --naming flat")
	}
	return opts.Naming, nil
}
