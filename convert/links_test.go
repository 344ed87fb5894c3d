package convert_test

import (
	"bytes"
	"context"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func TestLinksAreRecordedInCheckpointAndReport(t *testing.T) {
	state := testkit.EncodeState(
		testkit.Instance{Address: "random_pet.b", Attributes: `{"id":"cat-dog","prefix":"cat","separator":"CAT"}`},
		testkit.Instance{Address: "random_pet.a", Attributes: `{"id":"cat"}`},
	)
	files := testkit.Files{"main.tf": `
		resource "random_pet" "a" {}
		resource "random_pet" "b" {
			prefix    = random_pet.a.id
			separator = upper(random_pet.a.id)
			lifecycle { replace_triggered_by = [random_pet.a.id, random_pet.gone] }
		}`}
	converted := testkit.Convert(t, state, convert.Options{Configuration: files.BuildConfiguration()})
	b, a := converted.GetResource(t, "random_pet.b"), []resource.URN{converted.GetResource(t, "random_pet.a").URN}
	testkit.ExpectEqual(t, "dependencies", b.Dependencies, a)
	testkit.ExpectEqual(t, "property dependencies", b.PropertyDependencies, map[resource.PropertyKey][]resource.URN{"prefix": a})
	testkit.ExpectEqual[any](t, "trigger", b.ReplacementTrigger, []any{"cat"})
	testkit.ExpectEqual(t, "warnings of the unknown trigger", len(converted.ListDiagnostics("lifecycle-unevaluated")), 1)
	var frozen []report.FrozenLink
	for _, entry := range converted.Report.Resources {
		frozen = append(frozen, entry.Frozen...)
	}
	testkit.ExpectEqual(t, "frozen", frozen, []report.FrozenLink{{Property: "separator", Source: "random_pet.a.id"}})

	hcl := testkit.Convert(t, state, convert.Options{Configuration: files.BuildConfiguration(), Naming: convert.NamingHCL, Bridge: convert.BridgeDynamic})
	testkit.ExpectEqual(t, "trigger under Pulumi HCL", hcl.GetResource(t, "random_pet.b").ReplacementTrigger, nil)
}

// convertConsumer converts a state without secrets, whose only resource reads an output of another state.
func convertConsumer(t *testing.T, configuration func(*config.Configuration)) *convert.Result {
	t.Helper()
	state := testkit.EncodeState(
		testkit.Instance{
			Address: "data.terraform_remote_state.up", Provider: `provider["terraform.io/builtin/terraform"]`,
			Attributes: `{"outputs":{"value":{"word":"maybe"},"type":["object",{"word":"string"}]}}`,
		},
		testkit.Instance{Address: "random_pet.a", Attributes: `{"id":"cat","prefix":"maybe"}`},
	)
	files := testkit.Files{"main.tf": `
		data "terraform_remote_state" "up" { backend = "s3" }
		resource "random_pet" "a" { prefix = data.terraform_remote_state.up.outputs.word }`}.BuildConfiguration()
	configuration(files)
	result, err := convert.Convert(t.Context(), state, convert.Options{Project: "p", Stack: "dev", Configuration: files})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestRemoteStateOutputIsSecretUnlessKnownNonSensitive(t *testing.T) {
	const address = "data.terraform_remote_state.up"
	for name, c := range map[string]struct {
		upstream config.Upstream
		isSecret bool
	}{
		"unread":        {isSecret: true},
		"not sensitive": {upstream: config.Upstream{Checked: []string{address}}},
		"sensitive":     {config.Upstream{Checked: []string{address}, Sensitive: map[string][]string{address: {"word"}}}, true},
	} {
		result := convertConsumer(t, func(files *config.Configuration) {
			files.Producers = func(context.Context, []config.RemoteState) config.Upstream { return c.upstream }
		})
		secrets := convert.Secrets{Passphrase: convert.NewPassphrase("x")}
		program, err := result.Program(secrets)
		if err != nil {
			t.Fatal(err)
		}
		testkit.ExpectEqual(t, name+": in the code", bytes.Contains(program.Files["Pulumi.yaml"], []byte("maybe")), false)
		testkit.ExpectEqual(t, name+": plaintext setting", bytes.Contains(program.Files["Pulumi.dev.yaml"], []byte("p:word: maybe")), !c.isSecret)

		// Without a program, a state without secrets requires no passphrase.
		storageWithoutProgram, _ := result.Storage(convert.Secrets{})
		secrets.Config = program.Config
		storageWithProgram, _ := result.Storage(secrets)
		testkit.ExpectEqual(t, name+": storage without the program", storageWithoutProgram, convert.StorageNone)
		testkit.ExpectEqual(t, name+": encrypted with the program", storageWithProgram == convert.StorageEncrypted, c.isSecret)
	}
}
