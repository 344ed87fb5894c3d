package eval_test

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

func TestLoadSelectsSourceFiles(t *testing.T) {
	resource := func(name string) string { return `resource "a_b" "` + name + `" {}` }
	source := newSource(files{
		"a.tf": resource("hidden"), "a.tofu": resource("tofu"), "a.tf.json": `{"resource":{"a_b":{"json":{}}}}`,
		"b.tf.json": "hidden", "b.tofu.json": `{"resource":{"a_b":{"tofu_json":{}}}}`,
		"c.tf": resource("replaced"), "windows.tf": "\xef\xbb\xbf" + resource("windows") + "\r\n",
		"broken.tf": resource("lost") + "\npassword = \"hunter2", "labels.tf": `resource "a_b" {}`,
	})
	source.Generated = files{"./c.tf": resource("generated")}
	got := collectFacts(t, source, "config-unreadable", "config-unreadable")
	checkEqual(t, "resources", slices.Sorted(maps.Keys(got.Resources)), []string{"a_b.generated", "a_b.json", "a_b.tofu", "a_b.tofu_json", "a_b.windows"})
	if message := got.Diagnostics[0].Message; !strings.Contains(message, "broken.tf:2 does not parse") {
		t.Errorf("the message is missing the file and line: %s", message)
	}
}

const jsonSyntax = `{
	"//": "a comment",
	"terraform": {"required_providers": {"cloud": {"source": "acme/aws"}}, "backend": {"remote": {"workspaces": [{"name": "w"}]}}},
	"variable": {"zones": {"type": "list(string)", "default": ["${a}"]}, "bare": {"type": "map", "default": {"k": 1}}},
	"provider": {"cloud": [{
		"//": "a comment", "alias": "east", "zones": "${var.zones}", "key": "${upper(var.bare.k)}",
		"tags": {"a": ["${try(file(\"x\"), \"guess\")}"]},
		"dynamic": {"role": {"for_each": [1], "content": {"n": "${role.value}"}}}
	}]},
	"resource": {"a_b": {
		"some": {"lifecycle": {"ignore_changes": ["tags[\"k\"]", "ami"], "prevent_destroy": true}},
		"all": {"lifecycle": [{"ignore_changes": "all"}]}
	}}
}`

func TestFactsSupportJSONSyntax(t *testing.T) {
	result := collectFacts(t, newSource(files{"main.tf.json": jsonSyntax}))
	checkEqual(t, "providers", result.Providers, []symbolic.ProviderBlock{{
		Name: "cloud", Source: "acme/aws", Alias: "east", Unevaluated: []string{"tags"},
		Settings:  settings{"zones": `["${a}"]`, "key": `"1"`, "role": `[{"n":1}]`},
		Variables: map[string][]string{"key": {"bare"}, "zones": {"zones"}},
	}})
	checkEqual(t, "resources", result.Resources, lifecycles{
		"a_b.some": {IgnoreChanges: [][]string{{"tags", "k"}, {"ami"}}, PreventDestroy: true}, "a_b.all": {IgnoreAll: true},
	})

	repeated := newSource(files{"main.tf.json": `{"provider":{"a":{"role":{"n":1},"role":{"n":2}}}}`})
	checkProvider(t, collectFacts(t, repeated), settings{"role": `[{"n":1},{"n":2}]`})
	checkProvider(t, collectFacts(t, newSource(files{"main.tf.json": `{"provider":{"a":{"n":1,"n":2}}}`})), nil, "n")
}

func TestOverrideFilesMergeIntoBlocks(t *testing.T) {
	directory := files{
		"main.tf": `
			terraform {
				backend "s3" {}
			}
			variable "n" {
				type    = string
				default = 1
			}
			locals { region = "base" }
			provider "aws" {
				region  = local.region
				profile = "base"
				kept    = var.n
				role { n = 1 }
				role { n = 2 }
			}
			resource "a_b" "c" {
				lifecycle {
					ignore_changes  = [a]
					prevent_destroy = true
				}
			}`,
		"a_override.tf": `
			terraform {
				cloud { organization = "o" }
			}
			variable "n" { default = 2 }
			locals { region = "override" }
			provider "aws" {
				profile = "first"
				dynamic "role" {
					for_each = [3]
					content { n = role.value }
				}
			}
			resource "a_b" "c" {
				lifecycle {
					ignore_changes        = []
					create_before_destroy = true
				}
			}`,
		"override.tf.json": `{"provider":{"aws":{"profile":"last"}}}`,
	}
	result := collectFacts(t, newSource(directory))
	checkProvider(t, result, settings{"region": `"override"`, "profile": `"last"`, "kept": `"2"`, "role": `[{"n":3}]`})
	expected := lifecycles{"a_b.c": {IgnoreChanges: [][]string{{"a"}}, PreventDestroy: true, CreateBeforeDestroy: true}}
	checkEqual(t, "resources", result.Resources, expected)

	for name, text := range (files{"z_override.tf": "{", "repeated.tf": `locals { region = "again" }`}) {
		invalid := maps.Clone(directory)
		invalid[name] = text
		result := collectFacts(t, newSource(invalid), "config-unreadable")
		checkProvider(t, result, nil, "kept", "profile", "region", "role")
		checkEqual(t, "resources with invalid "+name, result.Resources, expected)
	}
}

func TestProviderSettingsIncludeNestedAndDynamicBlocks(t *testing.T) {
	source := newSource(files{"main.tf": `
		provider "aws" {
			version = "~> 6.0"
			profile = null
			assume_role { role_arn = "first" }
			dynamic "assume_role" {
				for_each = { second = [1, 2] }
				iterator = role
				content {
					role_arn = role.key
					dynamic "tag" {
						for_each = role.value
						content { name = "${role.key}-${tag.value}" }
					}
				}
			}
			dynamic "none" {
				for_each = []
				content {}
			}
			dynamic "endpoints" {
				for_each = data.a.b.c
				content {}
			}
			default_tags { tags = { known = 1, unknown = data.a.b.c } }
		}`})
	checkProvider(t, collectFacts(t, source),
		settings{"assume_role": `[{"role_arn":"first"},{"role_arn":"second","tag":[{"name":"second-1"},{"name":"second-2"}]}]`},
		"default_tags", "endpoints")
}

func TestLoadReportsMissingConfiguration(t *testing.T) {
	source := newSource(files{"terraform.tfvars": "", ".hidden.tf": "", "main.tf~": "", "folder.tf/main.tf": "", "a.tftest.hcl": ""})
	if _, err := eval.Load(source); !errors.Is(err, module.ErrNoFiles) {
		t.Errorf("no files: got %v", err)
	}
	source.Generated = files{"p.tf": `provider "a" { x = 1 }`}
	checkProvider(t, collectFacts(t, source, "config-incomplete"), settings{"x": "1"})
	source.Dir = "missing"
	if _, err := eval.Load(source); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing directory: got %v", err)
	}
}

func TestProviderSettingsUseStateAndOmitSecrets(t *testing.T) {
	source := newSource(files{"m/main.tf": childModule, "main.tf": declarations + `
		provider "a" {
			data       = data.zones.z.unsorted
			module     = module.m.id
			bearer     = "Bearer ${var.token}"
			revealed   = nonsensitive(var.token)
			session    = var.session
			stored     = { a = vpc.main.password }
			workspace  = terraform.workspace
		}`})
	source.Workspace = ""
	facts := newEvaluation(t, source, eval.Input{State: parseState(t, storedState)}).CollectFacts()
	checkProvider(t, facts, settings{"data": `["b","a"]`, "module": `"vpc-1"`},
		"bearer", "revealed", "session", "stored", "workspace")
}

func TestProviderForEachExpandsPerKey(t *testing.T) {
	got := collectFacts(t, newSource(files{"main.tf": `
		provider "a" {
			alias    = "by_region"
			for_each = { east = "us-east-1", west = "us-west-2" }
			region   = each.value
		}
		provider "a" {
			alias    = "vague"
			for_each = var.unset
			region   = each.key
			retries  = 1
		}`}))
	checkEqual(t, "providers", got.Providers, []symbolic.ProviderBlock{
		{Name: "a", Source: "hashicorp/a", Alias: "by_region", Key: `["east"]`, Settings: settings{"region": `"us-east-1"`}},
		{Name: "a", Source: "hashicorp/a", Alias: "by_region", Key: `["west"]`, Settings: settings{"region": `"us-west-2"`}},
		{Name: "a", Source: "hashicorp/a", Alias: "vague", Settings: settings{"retries": "1"}, Unevaluated: []string{"region"}},
	})
}
