package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

const childConfig = `
terraform {
  required_providers {
    cloud = { source = "acme/aws", configuration_aliases = [cloud.peer] }
  }
}
variable "region" { default = "default" }
provider "cloud" { region = var.region }
resource "a_b" "c" {}
`

func TestFactsIncludeChildModules(t *testing.T) {
	source := newSource(files{
		"a.tf": `
			variable "token" {
				default   = "hunter2"
				sensitive = true
			}
			locals { region = "given" }
			data "a_b" "facts" {}
			module "z" {
				source = "./child"
				region = local.region
			}
			module "hidden" {
				source = "./child"
				region = var.token
			}`,
		"b.tf": `
			module "vpc" {
				source  = "acme/vpc/aws"
				version = "~> 5.0"
			}`,
		"child/main.tf": childConfig,
		".terraform/modules/modules.json": `{"Modules":[{"Key":"","Source":"","Dir":"."},
			{"Key":"vpc","Source":"registry.opentofu.org/acme/vpc/aws","Version":"5.1.2","Dir":".terraform/modules/vpc"},
			{"Key":"vpc.git","Source":"git::https://example.com/x.git?ref=v1","Dir":".terraform/modules/vpc.git"}]}`,
		".terraform/modules/vpc/main.tf":     `module "git" { source = "git::https://example.com/x.git?ref=v1" }`,
		".terraform/modules/vpc.git/main.tf": childConfig,
	})
	configured := collectFacts(t, source)
	siblings := []string{"facts", "region", "token"}
	checkEqual(t, "modules", configured.Modules, map[string]symbolic.ModuleCall{
		"module.z":              {Source: "./child", Siblings: siblings},
		"module.hidden":         {Source: "./child", Siblings: siblings, PrecedingCalls: []string{"z"}},
		"module.vpc":            {Source: "acme/vpc/aws", Version: "5.1.2", Siblings: siblings, PrecedingCalls: []string{"z", "hidden"}},
		"module.vpc.module.git": {Source: "git::https://example.com/x.git?ref=v1"},
	})
	checkEqual(t, "resources", configured.Resources, lifecycles{"module.z.a_b.c": {}, "module.hidden.a_b.c": {}, "module.vpc.module.git.a_b.c": {}})
	checkEqual(t, "providers", configured.Providers, []symbolic.ProviderBlock{
		{Module: "module.z", Name: "cloud", Source: "acme/aws", Settings: settings{"region": `"given"`}},
		{Module: "module.hidden", Name: "cloud", Source: "acme/aws", Unevaluated: []string{"region"}},
		{Module: "module.vpc.module.git", Name: "cloud", Source: "acme/aws", Settings: settings{"region": `"default"`}},
	})
}

func TestUnreadableModulesProduceWarning(t *testing.T) {
	for name, c := range map[string]struct{ block, installed, version, message string }{
		"not installed":   {block: `source = "git::https://user:hunter2@example.com/x.git"`, message: "tofu get"},
		"pinned":          {block: "source = \"acme/vpc/aws\"\nversion = \"= 5.1.2\"", version: "5.1.2", message: "not installed"},
		"another version": {block: "source = \"acme/vpc/aws\"\nversion = \">= 6\"", installed: `"Version":"5.1.2"`, message: "version"},
		"another ref":     {block: `source = "example.com/x.git?ref=v2"`, installed: `"Source":"example.com/x.git?ref=v1"`, message: "version"},
		"no directory":    {block: `source = "./hunter2"`, message: "cannot be found"},
		"no files":        {block: `source = "./.terraform"`, message: "no .tf"},
		"unknown source":  {block: "source = var.unset", message: "--var-file"},
		"cycle":           {block: `source = "./child/.."`, message: "calls itself"},
	} {
		t.Run(name, func(t *testing.T) {
			manifest := "{}"
			if c.installed != "" {
				manifest = `{"Modules":[{"Key":"m","Dir":"child",` + c.installed + "}]}"
			}
			source := newSource(files{"main.tf": "module \"m\" {\n" + c.block + "\n}", "child/main.tf": childConfig, ".terraform/modules/modules.json": manifest})
			configured := collectFacts(t, source, "module-unread module.m")
			checkEqual(t, "version", configured.Modules["module.m"].Version, c.version)
			checkEqual(t, "resources", configured.Resources, nil)
			checkEqual(t, "message contains "+c.message, strings.Contains(configured.Diagnostics[0].Message, c.message), true)
		})
	}
}

func TestModuleCallsAreBounded(t *testing.T) {
	// Each module calls the next one twice, which expands to a billion calls.
	directory := files{"30/main.tf": ""}
	for i := range 30 {
		directory[fmt.Sprintf("%d/main.tf", i)] = fmt.Sprintf("module \"a\" { source = \"../%d\" }\nmodule \"b\" { source = \"../%[1]d\" }", i+1)
	}
	source := newSource(directory)
	source.Dir += "/0"
	configured := collectFacts(t, source, "module-unread")
	checkEqual(t, "calls", len(configured.Modules), 20000)
}
