package convert_test

import (
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

func parseMappings(t *testing.T, text string) []*providers.Mapping {
	t.Helper()
	mappings, err := providers.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return mappings
}

func newSchemaMappings(t *testing.T, source, tfType string) []*providers.Mapping {
	return parseMappings(t, `{"provider_schemas":{"`+source+`":{"resource_schemas":{"`+tfType+`":{"block":{"attributes":{"id":{"type":"string","computed":true}}}}}}}}`)
}

func newBridgeMappings(t *testing.T, name, version, tfType, token string) []*providers.Mapping {
	return parseMappings(t, `{"name":"`+name+`","version":"`+version+`","provider":{"resources":{"`+tfType+`":{}}},"resources":{"`+tfType+`":{"tok":"`+token+`"}}}`)
}

func TestPackageSelection(t *testing.T) {
	const public = "registry.terraform.io/"
	lock := func(source, version string) *config.Configuration {
		return &config.Configuration{LockedVersions: map[string]string{source: version}}
	}
	for _, c := range []struct {
		name, tfType, source string
		opts                 convert.Options
		// expected is the token, the package's version and the provider that the dynamic bridge runs.
		expected, code string
	}{
		{name: "static by default", tfType: "random_pet", expected: "random:index/randomPet:RandomPet 4.20.0"},
		{
			name: "auto follows the project", tfType: "random_pet", expected: "random:index/pet:Pet 3.9.0 hashicorp/random",
			opts: convert.Options{Packages: []report.Package{{Name: "random", Provider: "hashicorp/random", Version: "3.9.0"}}},
		},
		{
			name: "the flag overrides the project", tfType: "random_pet", expected: "random:index/randomPet:RandomPet 4.20.0",
			opts: convert.Options{Bridge: convert.BridgeStatic, Packages: []report.Package{{Name: "random", Provider: "hashicorp/random", Version: "3.9.0"}}},
		},
		{
			name: "a renamed package", tfType: "random_pet", expected: "dice:index/pet:Pet 3.9.0 hashicorp/random",
			opts: convert.Options{Packages: []report.Package{{Name: "dice", Provider: "hashicorp/random"}}},
		},
		{
			name: "a type that the package filters out", tfType: "random_pet", code: "unmapped-type",
			opts: convert.Options{Packages: []report.Package{{Name: "random", Provider: "hashicorp/random", Include: "random_id,random_uuid"}}},
		},
		{name: "google-beta", tfType: "google_pubsub_topic", source: "hashicorp/google-beta", expected: "gcp:pubsub/topic:Topic 9.25.0"},
		{
			name: "a former source address", tfType: "github_team", source: "hashicorp/github", opts: convert.Options{Bridge: convert.BridgeDynamic},
			expected: "github:index/team:Team 5.45.0 " + public + "integrations/github",
		},
		{name: "another publisher", tfType: "random_pet", source: "acme/random", code: "unmapped-provider"},
		{name: "another registry", tfType: "random_pet", source: "example.com/hashicorp/random", code: "unmapped-provider"},
		{
			name: "another major version", tfType: "aws_vpc", code: "version-mismatch",
			opts: convert.Options{Packages: []report.Package{{Name: "aws", Version: "6.83.0"}}},
		},
		{
			name: "another minor version", tfType: "random_pet", expected: "random:index/randomPet:RandomPet 4.18.0", code: "version-mismatch",
			opts: convert.Options{Packages: []report.Package{{Name: "random", Version: "4.18.0"}}},
		},
		{
			name: "the lock overrides the catalog", tfType: "random_pet", expected: "random:index/pet:Pet 3.6.0 " + public + "hashicorp/random",
			opts: convert.Options{Bridge: convert.BridgeDynamic, Configuration: lock(public+"hashicorp/random", "3.6.0")},
		},
		{
			name: "a lock of another major version", tfType: "random_pet", expected: "random:index/pet:Pet 3.9.0 " + public + "hashicorp/random",
			opts: convert.Options{Bridge: convert.BridgeDynamic, Configuration: lock(public+"hashicorp/random", "2.3.0")}, code: "provider-step",
		},
		{
			name: "a flag that downgrades", tfType: "random_pet", code: "provider-downgrade",
			opts: convert.Options{
				Bridge: convert.BridgeDynamic, Configuration: lock(public+"hashicorp/random", "3.6.0"), ProviderVersions: map[string]string{"random": "3.5.0"},
			},
		},
		{
			name: "a static package of a later major version", tfType: "random_pet", expected: "random:index/randomPet:RandomPet 4.20.0", code: "provider-step",
			opts: convert.Options{Configuration: lock(public+"hashicorp/random", "2.3.0")},
		},
		{name: "built in for the dynamic bridge only", tfType: "helm_release", expected: "helm:index/release:Release 3.1.2 " + public + "hashicorp/helm"},
		{
			name: "a schema's version from the lock", tfType: "helm_release", expected: "helm:index/release:Release 2.17.0 " + public + "hashicorp/helm",
			opts: convert.Options{Mappings: newSchemaMappings(t, "registry.opentofu.org/hashicorp/helm", "helm_release"), Configuration: lock("hashicorp/helm", "2.17.0")},
		},
		{name: "a schema without a version", tfType: "helm_release", opts: convert.Options{Mappings: newSchemaMappings(t, "hashicorp/helm", "helm_release")}, code: "missing-version"},
		{
			name: "a version that is a range", tfType: "random_pet", code: "invalid-version",
			opts: convert.Options{Bridge: convert.BridgeDynamic, ProviderVersions: map[string]string{"random": "~> 3.9"}},
		},
		{
			name: "a static package's own mapping", tfType: "random_pet", expected: "random:index/oldPet:OldPet 3.0.0",
			opts: convert.Options{Mappings: newBridgeMappings(t, "random", "3.0.0", "random_pet", "random:index/oldPet:OldPet")},
		},
		{
			name: "a static mapping for the dynamic bridge", tfType: "random_pet", code: "bridge-mismatch",
			opts: convert.Options{Bridge: convert.BridgeDynamic, Mappings: newBridgeMappings(t, "random", "3.0.0", "random_pet", "random:index/oldPet:OldPet")},
		},
		{
			name: "a mapping that either bridge could have written", tfType: "acme_box", source: "acme/acme", code: "bridge-assumed",
			opts: convert.Options{Mappings: newBridgeMappings(t, "acme", "1.0.0", "acme_box", "acme:index/box:Box")}, expected: "acme:index/box:Box 1.0.0 " + public + "acme/acme",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			instance := testkit.Instance{Address: c.tfType + ".x"}
			if c.source != "" {
				instance.Provider = `provider["` + c.source + `"]`
			}
			converted, got := testkit.Convert(t, testkit.EncodeState(instance), c.opts), ""
			if converted.Checkpoint != nil {
				p := converted.Report.Packages[0]
				got = strings.TrimSpace(string(converted.GetResource(t, instance.Address).Type) + " " + p.Version + " " + p.Provider)
			}
			testkit.ExpectEqual(t, "package", got, c.expected)
			if c.code != "" && len(converted.ListDiagnostics(c.code)) != 1 {
				t.Errorf("expected one %s, got %+v", c.code, converted.Report.Diagnostics)
			}
		})
	}
}

func TestCatalogMetadataAppliesToUserMapping(t *testing.T) {
	mappings := parseMappings(t, `{"provider_schemas":{"hashicorp/aws":{"resource_schemas":{"aws_iam_role":{"block":{"attributes":{
		"id":{"type":"string","optional":true,"computed":true},
		"name":{"type":"string","optional":true,"computed":true},"name_prefix":{"type":"string","optional":true,"computed":true}}}}}}}}`)
	state := testkit.EncodeState(testkit.Instance{Address: "aws_iam_role.x", Attributes: `{"id":"a1","name":"a1","name_prefix":"a"}`})
	converted := testkit.Convert(t, state, convert.Options{Mappings: mappings, Bridge: convert.BridgeDynamic, ProviderVersions: map[string]string{"aws": "6.1.0"}})
	testkit.ExpectEqual(t, "inputs", converted.GetResource(t, "aws_iam_role.x").Inputs, map[string]any{"name": "a1"})
}

func TestNativeKubernetesMappingIsRejected(t *testing.T) {
	_, err := providers.Parse([]byte(`{"name":"kubernetes","provider":{"resources":{"kubernetes_pod":{}}},"resources":{"kubernetes_pod":{"tok":"kubernetes:core/v1:Pod"}}}`))
	if err == nil || !strings.Contains(err.Error(), "dynamic bridge") {
		t.Errorf("got %v, expected advice to use the dynamic bridge", err)
	}
}

func TestOldSchemaWithOldBridgeWarns(t *testing.T) {
	state := testkit.EncodeState(testkit.Instance{Address: "github_repository.old"}, testkit.Instance{Address: "github_repository.new", SchemaVersion: 1})
	testkit.ExpectEqual(t, "static", testkit.Convert(t, state, convert.Options{}).ListAddresses("old-bridge"), []string{"github_repository.old"})
	testkit.ExpectEqual(t, "dynamic", testkit.Convert(t, state, convert.Options{Bridge: convert.BridgeDynamic}).ListAddresses("old-bridge"), nil)
}

func TestEachConfigurationHasItsOwnProvider(t *testing.T) {
	converted := testkit.Convert(t, testkit.EncodeState(
		testkit.Instance{Address: "google_pubsub_topic.beta", Provider: `provider["hashicorp/google-beta"]`},
		testkit.Instance{Address: "google_pubsub_topic.plain"},
		testkit.Instance{Address: "google_pubsub_topic.eu", Provider: `provider["hashicorp/google"].by_region["eu"]`},
	), convert.Options{
		StackConfig: map[string]string{"gcp:project": "from-stack", "gcp:region": "from-stack", "other:region": "no"},
		Settings:    []convert.Setting{{Provider: "google", Name: "region", Value: "from-flag"}},
	})
	var names []string
	for _, p := range converted.Report.Providers {
		names = append(names, p.Address+" "+p.URN[strings.LastIndex(p.URN, ":")+1:])
	}
	testkit.ExpectEqual(t, "providers", names, []string{"google-beta google-beta", "google default_9_25_0", `google.by_region["eu"] by_region-eu`})
	testkit.ExpectEqual(t, "the default's settings", converted.GetResource(t, "google").Outputs, map[string]any{"project": "from-stack", "region": "from-flag", "version": "9.25.0"})
	testkit.ExpectEqual(t, "google-beta's project", converted.GetResource(t, "google-beta").Outputs["project"], nil)
}
