package load_test

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func TestProviderSourceFromVariables(t *testing.T) {
	const queue = `resource "aws_sqs_queue" "jobs" { provider = cloud }`
	const call = "module \"app\" {\n source = var.directory\n}\nvariable \"directory\" {\n default = \"./app\"\n const = true\n}"
	for name, c := range map[string]struct {
		variable, source, body, address, expectedProfile string
	}{
		"default":            {`default = "hashicorp/aws"`, "var.provider", queue, "aws_sqs_queue.jobs", "production"},
		"overridden default": {`default = "acme/aws"`, "var.provider", queue, "aws_sqs_queue.jobs", "production"},
		"no value":           {"", "var.provider", queue, "aws_sqs_queue.jobs", "production"},
		"template of a local value, inherited by a module": {
			`default = "aws"`, `"hashicorp/${local.name}"`, call, "module.app.aws_sqs_queue.jobs", "production",
		},
		"no value and no resource in the module": {"", "var.provider", call, "module.app.aws_sqs_queue.jobs", ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir := storetest.WriteTree(t, map[string]string{
				"terraform.tfstate": string(testkit.EncodeState(testkit.Instance{Address: c.address, Attributes: `{"id":"q","region":"us-east-1"}`})),
				"app/main.tf":       `resource "aws_sqs_queue" "jobs" {}`,
				"main.tf": "variable \"provider\" {\n const = true\n" + c.variable + "\n}\nlocals { name = var.provider }\n" +
					"terraform {\n required_providers {\n cloud = { source = " + c.source + " }\n }\n}\n" +
					"provider \"cloud\" { profile = \"production\" }\n" + c.body,
			})
			in, err := new(load.Loader).Load(t.Context(), load.Request{
				Source: load.Source{Location: dir}, Options: convert.Options{Project: "p", Stack: "dev"},
			})
			storetest.RequireNoError(t, err)
			converted := testkit.Convert(t, in.State, in.Options)
			profile, _ := converted.GetResource(t, "aws").Inputs["profile"].(string)
			testkit.ExpectEqual(t, "profile", profile, c.expectedProfile)
			testkit.ExpectEqual(t, "warning of an unknown source", len(converted.ListDiagnostics("provider-config-unevaluated")) > 0, c.expectedProfile == "")
			testkit.ExpectEqual(t, "unread modules", len(converted.ListDiagnostics("module-unread")), 0)
		})
	}
}
