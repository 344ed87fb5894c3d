package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfstate2pulumi/tfstate2pulumi/cmd/tfstate2pulumi/internal/terminal"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

type providersQuery struct {
	bridge convert.Bridge
	files  []string
	asJSON bool
}

func (a *app) newProvidersCommand() *cobra.Command {
	var q providersQuery
	command := &cobra.Command{
		Use:   "providers [PROVIDER | TYPE]",
		Short: "List the built-in providers, a provider's types, or a type's token and fields",
		Example: `  tfstate2pulumi providers
  tfstate2pulumi providers random
  tfstate2pulumi providers aws_s3_bucket --bridge dynamic`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			mappings, err := new(load.Loader).LoadMappings(command.Context(), q.files, nil)
			if err != nil {
				return err
			}
			mappings = append(mappings, providers.Builtin()...)
			if len(args) == 0 {
				return a.listProviders(q, mappings)
			}
			return a.describeProviderOrType(q, mappings, args[0])
		},
	}
	addEnumFlag(command, &q.bridge, "bridge", "the bridge whose tokens and names are shown", convert.BridgeStatic, convert.BridgeDynamic)
	command.Flags().StringArrayVar(&q.files, "mapping", nil, "also search the mapping `FILE`; repeatable")
	command.Flags().BoolVar(&q.asJSON, "json", false, "print JSON")
	return command
}

// printJSONOrTable prints value as JSON if asJSON is set, and otherwise table.
func printJSONOrTable[T any](a *app, asJSON bool, value T, table [][]string) error {
	if asJSON {
		return codec.NewJSONWriter(value)(a.stdout)
	}
	terminal.NewPrinter(a.stdout).PrintTable(table)
	return nil
}

func (a *app) listProviders(q providersQuery, mappings []*providers.Mapping) error {
	type entry struct {
		providers.Info
		Types int `json:"types"`
	}
	var entries []entry
	table := [][]string{{"PROVIDER", "VERSION", "PULUMI PACKAGE", "VERSION", "BRIDGE", "TYPES"}}
	for _, m := range mappings {
		info, err := m.Info()
		if err != nil {
			return err
		}
		count := len(m.Types())
		entries = append(entries, entry{info, count})
		table = append(table, []string{info.Provider, info.ProviderVersion, info.Package, info.PackageVersion, info.BridgeVersion, strconv.Itoa(count)})
	}
	return printJSONOrTable(a, q.asJSON, entries, table)
}

func (a *app) describeProviderOrType(q providersQuery, mappings []*providers.Mapping, name string) error {
	for _, m := range mappings {
		t, err := m.Describe(name, q.bridge == convert.BridgeDynamic)
		if errors.Is(err, providers.ErrUnknownType) {
			continue
		}
		if err != nil {
			return err
		}
		if !q.asJSON {
			if t.Token == "" {
				t.Token = "not in the static package; see --bridge dynamic"
			}
			terminal.NewPrinter(a.stdout).PrintLinef("%s: %s", t.Name, t.Token)
		}
		return printJSONOrTable(a, q.asJSON, t, appendFieldRows([][]string{{"TERRAFORM", "PULUMI", "TYPE", "NOTES"}}, t.Fields, ""))
	}
	for _, m := range mappings {
		if info, _ := m.Info(); info.Package == name || strings.HasSuffix("/"+info.Provider, "/"+name) {
			var table [][]string
			for _, tfType := range m.Types() {
				table = append(table, []string{tfType})
			}
			return printJSONOrTable(a, q.asJSON, m.Types(), table)
		}
	}
	return fmt.Errorf("%q is neither a built-in provider nor one of their types. "+
		"For another provider, run `tofu providers schema -json > schema.json` and pass --mapping schema.json", name)
}

func appendFieldRows(rows [][]string, fields []providers.Field, indent string) [][]string {
	for _, f := range fields {
		var notes []string
		for note, applies := range map[string]bool{"required": f.Required, "output only": f.OutputOnly, "secret": f.Secret} {
			if applies {
				notes = append(notes, note)
			}
		}
		slices.Sort(notes)
		rows = appendFieldRows(append(rows, []string{indent + f.Name, indent + f.Property, f.Type, strings.Join(notes, ", ")}), f.Fields, indent+"  ")
	}
	return rows
}
