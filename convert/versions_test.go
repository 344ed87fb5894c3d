package convert_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func TestProviderVersionSelectsPackage(t *testing.T) {
	const topic, subnet, network = "aws_sns_topic", "azurerm_subnet", "google_compute_network"
	declare := func(name, version string) convert.Options {
		return convert.Options{Packages: []report.Package{{Name: name, Version: version}}}
	}
	dynamic, static := convert.Options{Bridge: convert.BridgeDynamic}, convert.Options{Bridge: convert.BridgeStatic}
	for name, c := range map[string]struct {
		tfType, locked, constraint string
		opts                       convert.Options
		// expected is the package's name and version, after "dynamic" under that bridge. It is empty for a failure.
		expected string
		// code is that of a warning or an error, whose message contains text.
		code, text, missingPlugin string
	}{
		"the catalog's version":        {tfType: topic, locked: "6.46.0", expected: "aws 7.31.0"},
		"a release that contains it":   {tfType: topic, locked: "6.75.0", expected: "aws 7.58.0", missingPlugin: "aws@7.58.0"},
		"the first of two releases":    {tfType: topic, locked: "6.50.0", expected: "aws 7.33.0", missingPlugin: "aws@7.33.0"},
		"a version between releases":   {tfType: topic, locked: "6.48.0", expected: "aws 7.33.0", missingPlugin: "aws@7.33.0"},
		"newer than every release":     {tfType: topic, locked: "6.99.0", expected: "dynamic aws 6.99.0", code: "bridge-assumed", missingPlugin: "aws@"},
		"a package without releases":   {tfType: "random_pet", locked: "3.10.0", expected: "dynamic random 3.10.0", code: "bridge-assumed", missingPlugin: "random@"},
		"a static package is required": {tfType: topic, locked: "6.99.0", opts: static, code: "provider-downgrade", missingPlugin: "aws@"},
		"a package on another server":  {tfType: "time_static", locked: "0.15.0", expected: "dynamic time 0.15.0"},
		"a later major release": {
			tfType: network, locked: "8.2.0", code: "version-mismatch", text: "`pulumi plugin install resource gcp 10.0.0`", missingPlugin: "gcp@10.0.0",
		},
		"a major version without a release": {tfType: subnet, locked: "5.16.0", code: "version-mismatch", text: "--installed-providers"},
		"the same with its schema": {
			tfType: subnet, locked: "5.16.0", opts: convert.Options{Mappings: newSchemaMappings(t, "hashicorp/azurerm", subnet)}, expected: "dynamic azurerm 5.16.0",
		},
		"the project has an older release":    {tfType: topic, locked: "6.75.0", opts: declare("aws", "7.31.0"), code: "provider-downgrade"},
		"the project has an unlisted release": {tfType: topic, locked: "6.99.0", opts: declare("aws", "7.90.0"), expected: "aws 7.90.0", missingPlugin: "aws@7.90.0"},
		"a range that has the catalog's":      {tfType: topic, constraint: "~> 6.0", expected: "aws 7.31.0"},
		"a newer range":                       {tfType: topic, constraint: ">= 6.60, < 6.66", expected: "aws 7.47.0", missingPlugin: "aws@7.47.0"},
		"a newer range of unknown versions":   {tfType: subnet, constraint: "~> 5.0", code: "missing-version", text: "tofu init"},
		"an older major version":              {tfType: subnet, constraint: "3.115.0", expected: "azure 6.38.0", code: "provider-step", text: `"3.115.0"`},
		"an older range":                      {tfType: "random_pet", constraint: "< 3.0", opts: dynamic, expected: "dynamic random 3.9.0", code: "provider-step"},
		"an exact version":                    {tfType: topic, constraint: ">= 6.0, = 6.40.0", opts: dynamic, expected: "dynamic aws 6.40.0"},
	} {
		t.Run(name, func(t *testing.T) {
			provider, _, _ := strings.Cut(c.tfType, "_")
			source := "registry.terraform.io/hashicorp/" + provider
			c.opts.Configuration = &config.Configuration{
				LockedVersions: map[string]string{source: c.locked}, VersionConstraints: map[string]string{source: c.constraint},
			}
			converted := testkit.Convert(t, testkit.EncodeState(testkit.Instance{Address: c.tfType + ".x"}), c.opts)
			var actual, missingPlugin string
			for _, p := range converted.Report.Packages {
				if actual = p.Name + " " + p.Version; p.Provider != "" {
					actual = "dynamic " + actual
				}
			}
			for _, plugin := range converted.Report.MissingPlugins {
				missingPlugin += plugin.Name + "@" + plugin.Version
			}
			testkit.ExpectEqual(t, "package", actual, c.expected)
			testkit.ExpectEqual(t, "missing plugin", missingPlugin, c.missingPlugin)
			if c.code != "" {
				expectDiagnostic(t, converted, c.code, c.text)
			}
		})
	}
}

func expectDiagnostic(t *testing.T, converted *testkit.Conversion, code, text string) {
	t.Helper()
	matches := func(d report.Diagnostic) bool { return d.Severity != "note" && strings.Contains(d.Message, text) }
	if !slices.ContainsFunc(converted.ListDiagnostics(code), matches) {
		t.Errorf("expected a warning or an error %s with %q, got %+v", code, text, converted.Report.Diagnostics)
	}
}

func TestUnmappedValuesFailTheInstance(t *testing.T) {
	const install = "`pulumi plugin install resource aws 7.58.0`"
	configure := func(arguments string) *config.Configuration {
		return testkit.Files{"main.tf": `resource "aws_sns_topic" "x" {` + "\n" + arguments + "\n}"}.BuildConfiguration()
	}
	for name, c := range map[string]struct {
		configuration  *config.Configuration
		stored, locked string
		// remedy is empty if the instance converts.
		remedy string
	}{
		"a newer argument":         {configure("new_size = 9"), `"new_size":9`, "6.75.0", install},
		"a newer block":            {configure("new_block { size = 9 }"), `"new_block":[{"size":9}]`, "6.75.0", install},
		"a newer argument, unset":  {configure("new_size = null"), `"new_size":9`, "6.75.0", ""},
		"a dropped argument":       {configure("old_size = 9"), `"old_size":9`, "5.100.0", "--bridge dynamic --installed-providers"},
		"no lock file":             {configure("new_size = 9"), `"new_size":9`, "", "tofu init"},
		"a newer provider setting": {configure("}\nprovider \"aws\" {\nnew_setting = 9"), `"name":"t"`, "6.75.0", install},
		"a newer stored value":     {new(config.Configuration), `"new_size":9`, "6.75.0", install},
		"a newer stored zero":      {new(config.Configuration), `"new_size":0`, "6.75.0", ""},
		"a dropped stored value":   {new(config.Configuration), `"old_size":9`, "5.100.0", ""},
	} {
		t.Run(name, func(t *testing.T) {
			c.configuration.LockedVersions = map[string]string{"hashicorp/aws": c.locked}
			state := testkit.EncodeState(testkit.Instance{Address: "aws_sns_topic.x", Attributes: `{"id":"t","region":"r",` + c.stored + `}`})
			converted := testkit.Convert(t, state, convert.Options{Configuration: c.configuration})
			testkit.ExpectEqual(t, "converts", converted.Checkpoint != nil, c.remedy == "")
			if c.remedy != "" {
				expectDiagnostic(t, converted, "unmapped-argument", c.remedy)
			}
		})
	}
}

func TestOldDynamicBridgeIsRejectedOnlyWhereItFails(t *testing.T) {
	for attributes, isRejected := range map[string]bool{
		`"name":"web"`:                   false,
		`"name":"","name_prefix":"web-"`: true,
		`"name":"web","ingress":[{"from_port":1,"to_port":1,"protocol":"tcp"}]`: true,
	} {
		state := testkit.EncodeState(testkit.Instance{Address: "aws_security_group.x", SchemaVersion: 1, Attributes: `{"id":"sg","region":"r",` + attributes + `}`})
		for version, isAffected := range map[string]bool{"1.1.0": true, "1.1.4": false, "": false} {
			converted := testkit.Convert(t, state, convert.Options{Bridge: convert.BridgeDynamic, BridgeVersion: version})
			testkit.ExpectEqual(t, attributes+" is rejected under "+version, converted.ListAddresses("old-bridge") != nil, isRejected && isAffected)
		}
	}
}

func TestUnmappedValueInsideFallbackFailsTheInstance(t *testing.T) {
	configuration := testkit.Files{"main.tf": `variable "options" {}
resource "aws_instance" "x" {
  dynamic "metadata_options" {
    for_each = var.options
    content { new_mode = "strict" }
  }
}`}.BuildConfiguration()
	configuration.LockedVersions = map[string]string{"hashicorp/aws": "6.75.0"}
	state := testkit.EncodeState(testkit.Instance{
		Address: "aws_instance.x", Attributes: `{"id":"i","region":"r","metadata_options":[{"http_tokens":"required","new_mode":"strict"}]}`,
	})
	expectDiagnostic(t, testkit.Convert(t, state, convert.Options{Configuration: configuration}), "unmapped-argument", "new_mode")
}
