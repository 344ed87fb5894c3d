package eval_test

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
)

const remoteStates = `
terraform {
  backend "s3" {
    bucket = "states"
    key    = var.unset
  }
}
data "terraform_remote_state" "net" {
  backend   = "s3"
  workspace = terraform.workspace
  config    = { bucket = "states", key = "net/${terraform.workspace}", region = var.unset }
}
data "terraform_remote_state" "each" {
  for_each = toset(["a", "b"])
  backend  = "local"
  config   = { path = "../${each.key}" }
}
data "terraform_remote_state" "off" {
  count   = 0
  backend = "local"
}
data "terraform_remote_state" "legacy" {
  backend = "gcs"
  config { bucket = "old" }
}
data "a_b" "other" {}
locals {
  vpc   = data.terraform_remote_state.net.outputs.vpc.id
  names = [for k in ["a"] : data.terraform_remote_state.each[k].outputs["name"]]
}
resource "a_b" "c" {
  nested { x = "${data.terraform_remote_state.net.outputs.subnets[0]}" }
}
module "m" { source = "./m" }
`

func TestFactsListRemoteStateDataSources(t *testing.T) {
	result := collectFacts(t, newSource(files{"main.tf": remoteStates, "m/main.tf.json": `{
		"data": {"tfe_outputs": {"db": {"organization": "acme", "workspace": "db"}, "vague": {"workspace": "db"}}},
		"output": {"host": {"value": "${data.tfe_outputs.db.nonsensitive_values.host}"}}
	}`}))
	checkEqual(t, "remote states", result.RemoteStates, []config.RemoteState{
		{
			Address: "data.terraform_remote_state.net", Backend: "s3", Workspace: "prod", Unevaluated: true,
			Config: settings{"bucket": `"states"`, "key": `"net/prod"`}, Outputs: []string{"subnets", "vpc"},
		},
		{Address: `data.terraform_remote_state.each["a"]`, Backend: "local", Config: settings{"path": `"../a"`}, Outputs: []string{"name"}},
		{Address: `data.terraform_remote_state.each["b"]`, Backend: "local", Config: settings{"path": `"../b"`}, Outputs: []string{"name"}},
		{Address: "data.terraform_remote_state.legacy", Backend: "gcs", Config: settings{"bucket": `"old"`}},
		{
			Address: "module.m.data.tfe_outputs.db", Backend: "remote",
			Config: settings{"organization": `"acme"`, "workspaces": `{"name":"db"}`}, Outputs: []string{"host"},
		},
		{Address: "module.m.data.tfe_outputs.vague", Backend: "remote", Config: settings{"workspaces": `{"name":"db"}`}, Unevaluated: true},
	})
}
