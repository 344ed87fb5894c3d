package load_test

import (
	"maps"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func formatLockEntry(name, version string) string {
	return `provider "registry.opentofu.org/hashicorp/` + name + `" { version = "` + version + "\" }\n"
}

func TestVersionConstraints(t *testing.T) {
	const aws, random = "registry.terraform.io/hashicorp/aws", "registry.terraform.io/hashicorp/random"
	files := map[string]string{
		"terraform.tfstate": string(testkit.EncodeState(testkit.Instance{Address: "aws_sqs_queue.a"}, testkit.Instance{Address: "random_pet.a"})),
		"terraform.tfvars":  `maximum = "< 5.90"`,
		"main.tf": `
			variable "maximum" { const = true }
			terraform {
				required_providers {
					cloud  = { source = "hashicorp/aws", version = "~> 5.0", configuration_aliases = [cloud.east] }
					random = ">= 3.1"
					tls    = { source = "hashicorp/tls" }
					time   = { version = var.undeclared }
					null   = { version = "newest" }
				}
			}
			provider "cloud" { version = "!= 5.1.0" }
			module "a" {
				source  = "./child"
				maximum = var.maximum
			}
			module "b" {
				source  = "./child"
				maximum = var.maximum
			}
			module "uninstalled" { source = "acme/vpc/aws" }`,
		"child/main.tf.json": `{"variable": {"maximum": {"const": true}}, "terraform": {"required_providers": {
			"aws": {"source": "registry.opentofu.org/hashicorp/aws", "version": "${var.maximum}"}}}}`,
	}
	for name, c := range map[string]struct {
		lock     string
		expected map[string]string
	}{
		"no lock file":       {"", map[string]string{aws: "~> 5.0, != 5.1.0, < 5.90", random: ">= 3.1"}},
		"partial lock file":  {formatLockEntry("aws", "5.2.0"), map[string]string{random: ">= 3.1"}},
		"complete lock file": {formatLockEntry("aws", "5.2.0") + formatLockEntry("random", "3.1.0"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			tree := maps.Clone(files)
			if c.lock != "" {
				tree[".terraform.lock.hcl"] = c.lock
			}
			in, err := new(load.Loader).Load(t.Context(), load.Request{
				Source: load.Source{Location: storetest.WriteTree(t, tree)}, Options: convert.Options{Project: "p", Stack: "dev"},
			})
			storetest.RequireNoError(t, err)
			testkit.ExpectEqual(t, "VersionConstraints", in.Options.Configuration.VersionConstraints, c.expected)
		})
	}
}
