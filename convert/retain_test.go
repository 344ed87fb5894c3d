package convert_test

import (
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
)

func TestSkipDestroyAndRemovedBlocksSetRetainOnDelete(t *testing.T) {
	const address = `module.outer["a"].module.inner.random_pet.x[0]`
	const resource = "module.outer.module.inner.random_pet.x"
	removed := func(address string) *config.Configuration {
		return testkit.Files{"main.tf": "removed {\n from = " + address + "\n lifecycle { destroy = false }\n}"}.BuildConfiguration()
	}
	declared := func(lifecycle string) *config.Configuration {
		return testkit.Files{
			"main.tf":       "module \"outer\" {\n source = \"./outer\"\n for_each = { a = 1 }\n}",
			"outer/main.tf": `module "inner" { source = "../inner" }`,
			"inner/main.tf": "resource \"random_pet\" \"x\" {\n count = 1\n lifecycle { " + lifecycle + " }\n}",
		}.BuildConfiguration()
	}
	for name, c := range map[string]struct {
		markCurrent, markDeposed bool
		config                   *config.Configuration
		// expected specifies whether the current object is retained, and whether the deposed one is.
		expected []bool
	}{
		"no retention setting":                  {expected: []bool{false, false}},
		"state marks both":                      {markCurrent: true, markDeposed: true, expected: []bool{true, true}},
		"state marks the current":               {markCurrent: true, expected: []bool{true, true}},
		"state marks the deposed":               {markDeposed: true, expected: []bool{false, true}},
		"a removed resource":                    {config: removed(resource), expected: []bool{true, true}},
		"a removed module":                      {config: removed("module.outer"), expected: []bool{true, true}},
		"a removed resource in another module":  {config: removed("random_pet.x"), expected: []bool{false, false}},
		"a removed module with a common prefix": {config: removed("module.out"), expected: []bool{false, false}},
		"destroy = false": {
			config: declared("destroy = false"), expected: []bool{true, true},
		},
		"an edit that is not yet applied": {
			markCurrent: true, config: declared(""), expected: []bool{true, true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			state := testkit.EncodeState(
				testkit.Instance{Address: address, SkipDestroy: c.markCurrent},
				testkit.Instance{Address: address, SkipDestroy: c.markDeposed, Deposed: "00000001"},
			)
			opts := convert.Options{Project: "p", Stack: "dev", Naming: convert.NamingFlat, Configuration: c.config}
			converted := testkit.Convert(t, state, opts)
			entries := converted.Report.Resources
			testkit.ExpectEqual(t, "report", []bool{entries[0].RetainOnDelete, entries[1].RetainOnDelete}, c.expected)
			testkit.ExpectEqual(t, "checkpoint", readRetainOnDelete(t, converted.Checkpoint, entries[0].URN), c.expected)
			testkit.ExpectEqual(t, "program", strings.Contains(generateProgramText(t, state, opts), "retainOnDelete: true"), c.expected[0])
			testkit.ExpectEqual(t, "retain-on-delete warning", len(converted.ListDiagnostics("retain-on-delete")) == 1, c.expected[0])
			testkit.ExpectEqual(t, "removed-block warning", len(converted.ListDiagnostics("removed-block")) == 1, c.expected[0] && strings.HasPrefix(name, "a removed"))
			testkit.ExpectEqual(t, "message contains forget", strings.Contains(converted.ListDiagnostics("deposed")[0].Message, "forget"), c.expected[1])
		})
	}
}

// readRetainOnDelete returns RetainOnDelete of the current and the deposed object of urn in the checkpoint text.
func readRetainOnDelete(t *testing.T, text []byte, urn string) []bool {
	t.Helper()
	read, err := checkpoint.Read(text, nil)
	if err != nil {
		t.Fatal(err)
	}
	byDeletion := map[bool]bool{}
	for _, r := range read.Resources {
		if r.URN == urn {
			byDeletion[r.Delete] = r.RetainOnDelete
		}
	}
	return []bool{byDeletion[false], byDeletion[true]}
}

func generateProgramText(t *testing.T, state []byte, opts convert.Options) string {
	t.Helper()
	result, err := convert.Convert(t.Context(), state, opts)
	if err != nil {
		t.Fatal(err)
	}
	program, err := result.Program(convert.Secrets{})
	if err != nil {
		t.Fatal(err)
	}
	return string(program.Files["Pulumi.yaml"])
}
