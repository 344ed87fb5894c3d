package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
)

// addConversionFlags adds the flags that convert, batch and migrate share.
func (a *app) addConversionFlags(command *cobra.Command, spec *conversion.Spec) {
	flags, o := command.Flags(), &spec.Options
	addEnumFlag(command, &o.Naming, "naming", "how the program names resources",
		convert.NamingConvert, convert.NamingFlat, convert.NamingHCL, convert.NamingMigrate)
	addEnumFlag(command, &o.Bridge, "bridge", "how Pulumi runs the providers; auto follows the project's packages, and is otherwise static",
		convert.BridgeAuto, convert.BridgeStatic, convert.BridgeDynamic)
	flags.StringVar(&o.BridgeVersion, "bridge-version", "", "`VERSION` of the dynamic bridge's plugin (default 1.1.4)")
	flags.BoolVar(&spec.InstalledProviders, "installed-providers", false, "run the providers that 'tofu init' installed, to get their schemas")
	flags.StringArrayVar(&spec.Mappings, "mapping", nil, "`FILE` from 'tofu providers schema -json' or 'pulumi package get-mapping'; repeatable")
	flags.StringArrayVar(&spec.Plugins, "plugin", nil, "request the mapping of the installed Pulumi plugin `NAME@VERSION`; repeatable")
	flags.Var(pairFlag(func(name, version string) error {
		if o.ProviderVersions == nil {
			o.ProviderVersions = map[string]string{}
		}
		o.ProviderVersions[name] = version
		return nil
	}), "provider-version", "`NAME=VERSION` of a Terraform provider under the dynamic bridge; repeatable")
	flags.Var(pairFlag(func(name, version string) error {
		o.Packages = slices.Insert(o.Packages, 0, report.Package{Name: name, Version: strings.TrimPrefix(version, "v")})
		return nil
	}), "package-version", "`NAME=VERSION` of a static Pulumi package; repeatable")
	flags.StringArrayVar(&spec.Settings, "provider-config", nil, "set a provider configuration's input, as `CONFIG:NAME=VALUE`; repeatable")
	flags.StringVar(&spec.Source.Profile, "profile", "", "`NAME` of the AWS profile that reads state from S3")
	flags.StringVar(&spec.Source.Role, "role", "", "`ARN` of the AWS role that reads state from S3")
	flags.BoolVar(&a.terragrunt, "terragrunt", false, "run 'terragrunt render', and any command that the repository's files call, to resolve units")
	a.addTimeoutFlag(command)
	flags.BoolVar(&spec.ShowSecrets, "show-secrets", false, "write secrets in plaintext, for 'pulumi stack import' to encrypt")
	flags.BoolVar(&o.Partial, "partial", false, "omit the instances that cannot be converted, and exit 3")
	flags.BoolVar(&o.NoProtect, "no-protect", false, "do not protect the resources from deletion")
}

// pairFlag is a repeatable NAME=VALUE flag.
type pairFlag func(name, value string) error

func (f pairFlag) String() string { return "" }

func (f pairFlag) Type() string { return "pair" }

func (f pairFlag) Set(text string) error {
	name, value, _ := strings.Cut(text, "=")
	if name == "" || value == "" {
		return usageErrorf("the value must have the format NAME=VALUE")
	}
	return f(name, value)
}

// enumFlag is a flag whose value must be one of allowedValues.
type enumFlag[T ~string] struct {
	value         *T
	allowedValues []string
}

func addEnumFlag[T ~string](command *cobra.Command, value *T, name, usage string, choices ...T) {
	c := enumFlag[T]{value: value}
	for _, word := range choices {
		c.allowedValues = append(c.allowedValues, string(word))
	}
	*value = choices[0]
	command.Flags().Var(c, name, usage)
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.allowedValues, cobra.ShellCompDirectiveNoFileComp))
}

func (c enumFlag[T]) String() string { return string(*c.value) }

func (c enumFlag[T]) Type() string { return strings.Join(c.allowedValues, "|") }

func (c enumFlag[T]) Set(word string) error {
	if !slices.Contains(c.allowedValues, word) {
		return fmt.Errorf("the value must be one of %s", strings.Join(c.allowedValues, ", "))
	}
	*c.value = T(word)
	return nil
}

// requireOneArgument returns a validator that requires exactly one argument. Its error includes description.
func requireOneArgument(description string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != 1 {
			example, _, _ := strings.Cut(strings.TrimSpace(command.Example), "\n")
			return usageErrorf("%s takes one argument, %s. For example: %s", command.Name(), description, example)
		}
		return nil
	}
}

// newLoader returns a loader with the passphrases of the environment.
func (a *app) newLoader() (*load.Loader, error) {
	loader, err := load.NewLoader()
	if err != nil {
		return nil, err
	}
	loader.Stdin, loader.Terragrunt, loader.PluginTimeout = a.stdin, a.terragrunt, a.timeout
	return loader, nil
}
