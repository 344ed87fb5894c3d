package convert_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// listWarnings returns each warning as "CODE" or "CODE ADDRESS".
func listWarnings(converted *testkit.Conversion) (warnings []string) {
	for _, d := range converted.Report.Diagnostics {
		if d.Severity == report.SeverityWarning {
			warnings = append(warnings, strings.TrimSpace(d.Code+" "+d.Address))
		}
	}
	return warnings
}

func TestVariablesAreValidatedAgainstState(t *testing.T) {
	const address = "random_pet.x"
	state := testkit.EncodeState(testkit.Instance{Address: address, Attributes: `{"id":"p","prefix":"prod","length":3}`})
	const main = `
		variable "env" { default = "dev" }
		variable "words" { default = 3 }
		resource "random_pet" "x" {
			prefix = var.env
			length = var.words
		}`
	for name, c := range map[string]struct {
		files         testkit.Files
		given         string
		prefix, found string
		warnings      []string
	}{
		"the state overrides a mismatched default": {prefix: "prod", warnings: []string{"variable-mismatch"}},
		"the workspace's file":                     {files: testkit.Files{"prod.tfvars": `env = "prod"`}, prefix: "prod", found: "prod.tfvars"},
		"in a subdirectory":                        {files: testkit.Files{"env/prod.tfvars.json": `{"env":"prod"}`}, prefix: "prod", found: "env/prod.tfvars.json"},
		"the stack's file, if it matches":          {files: testkit.Files{"live.tfvars": `env = "prod"`}, prefix: "prod", found: "live.tfvars"},
		"the first matching file": {
			files: testkit.Files{"prod.tfvars": `env = "old"`, "vars/prod.tfvars": `env = "prod"`}, prefix: "prod", found: "vars/prod.tfvars",
		},
		"another workspace's file": {files: testkit.Files{"test.tfvars": `env = "prod"`}, prefix: "prod", warnings: []string{"variable-mismatch"}},
		"a file that the state contradicts": {
			files: testkit.Files{"prod.tfvars": `env = "test"`}, prefix: "prod", warnings: []string{"var-file-unread", "variable-mismatch"},
		},
		"an explicit file takes precedence, with a warning": {
			files: testkit.Files{"test.tfvars": `env = "test"`}, given: "root/test.tfvars", prefix: "test", warnings: []string{"variable-mismatch"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := testkit.Files{"main.tf": main}
			maps.Copy(files, c.files)
			configuration := files.BuildConfiguration()
			if c.given != "" {
				configuration.Source.Variables = []config.Variables{{Name: c.given, File: c.given}}
			}
			converted := testkit.Convert(t, state, convert.Options{Project: "p", Stack: "live", Configuration: configuration})
			testkit.ExpectEqual(t, "prefix", fmt.Sprint(converted.GetResource(t, address).Inputs["prefix"]), c.prefix)
			testkit.ExpectEqual(t, "warnings", listWarnings(converted), c.warnings)
			for _, d := range converted.ListDiagnostics("variable-mismatch") {
				testkit.ExpectEqual(t, "message names only var.env", strings.Contains(d.Message, "var.env") && !strings.Contains(d.Message, "var.words"), true)
			}
			found := converted.ListDiagnostics("var-file-found")
			testkit.ExpectEqual(t, "found", len(found) == 1 && strings.Contains(found[0].Message, "from "+c.found+","), c.found != "")
			testkit.ExpectEqual(t, "uses the stored value", len(converted.GetEntry(t, address).FromState) > 0, c.found == "" && c.given == "")
		})
	}
}

func TestProviderSettingsAreValidatedAgainstState(t *testing.T) {
	state := testkit.EncodeState(testkit.Instance{
		Address:    "aws_sns_topic.x",
		Attributes: `{"id":"t","name":"t","region":"eu-west-1","tags":{"Team":"a"},"tags_all":{"Team":"a","Env":"prod"}}`,
	})
	for name, c := range map[string]struct {
		region, env, given string
		expected           [2]string
		warnings           int
	}{
		"matching defaults":   {region: "eu-west-1", env: "prod", expected: [2]string{"eu-west-1", `{"tags":{"Env":"prod","Team":"b"}}`}},
		"mismatched defaults": {region: "us-east-1", env: "dev", expected: [2]string{"eu-west-1", `{"tags":{"Env":"prod"}}`}, warnings: 2},
		"a mismatched explicit value": {
			region: "eu-west-1", env: "prod", given: `env = "dev"`, expected: [2]string{"eu-west-1", `{"tags":{"Env":"dev","Team":"b"}}`}, warnings: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := testkit.Files{"terraform.tfvars": c.given, "main.tf": fmt.Sprintf(`
				variable "region" { default = %q }
				variable "env" { default = %q }
				provider "aws" {
					region = var.region
					default_tags { tags = { Env = var.env, Team = "b" } }
				}
				resource "aws_sns_topic" "x" {
					name = "t"
					tags = { Team = "a" }
				}`, c.region, c.env)}
			converted := testkit.Convert(t, state, convert.Options{Configuration: files.BuildConfiguration()})
			inputs := converted.GetResource(t, "aws").Inputs
			testkit.ExpectEqual(t, "settings", [2]string{fmt.Sprint(inputs["region"]), fmt.Sprint(inputs["defaultTags"])}, c.expected)
			testkit.ExpectEqual(t, "warnings", len(converted.ListDiagnostics("variable-mismatch")), c.warnings)
		})
	}
}

func TestPendingChangesAndSideEffectsWarn(t *testing.T) {
	pet := testkit.Instance{
		Address: "random_pet.x", Attributes: `{"id":"p","length":2}`,
		Dependencies: []string{"random_pet.none", "module.db.ephemeral.random_password.this"},
	}
	const none = "resource \"random_pet\" \"none\" { count = 0 }\n"
	block := func(body string) string { return none + "resource \"random_pet\" \"x\" {\n" + body + "\n}\n" }
	for name, c := range map[string]struct {
		main     string
		warnings []string
		says     string
	}{
		"dependencies without instances": {main: block("length = 2")},
		"not yet created":                {block("") + `resource "random_pet" "new" { count = 2 }`, []string{"pending-changes random_pet.new[0]"}, "not in the state"},
		"not yet destroyed":              {none, []string{"pending-changes random_pet.x"}, "not configured"},
		"not yet changed":                {block("length = 3"), []string{"pending-changes random_pet.x"}, "differ in length"},
		"an ignored change":              {main: block("length = 3\nlifecycle { ignore_changes = [length] }")},
		"a provisioner":                  {block(`provisioner "local-exec" { command = "x" }`), []string{"provisioner random_pet.x"}, "when it replaces"},
		"a destroy-time provisioner": {
			block("provisioner \"local-exec\" {\nwhen = destroy\ncommand = \"x\"\n}"),
			[]string{"provisioner random_pet.x", "destroy-provisioner random_pet.x"}, "when it is destroyed",
		},
		"an action trigger": {
			block("lifecycle {\naction_trigger {\nevents = [before_destroy]\nactions = [action.a.b]\n}\n}"), []string{"action-trigger random_pet.x"}, "actions",
		},
	} {
		t.Run(name, func(t *testing.T) {
			opts := convert.Options{Configuration: testkit.Files{"main.tf": c.main}.BuildConfiguration()}
			converted := testkit.Convert(t, testkit.EncodeState(pet), opts)
			testkit.ExpectEqual(t, "warnings", listWarnings(converted), c.warnings)
			testkit.ExpectEqual(t, "dangling", converted.ListAddresses("dangling-dependency"), nil)
			testkit.ExpectEqual(t, "diagnostics contain "+c.says, strings.Contains(fmt.Sprint(converted.Report.Diagnostics), c.says), true)
		})
	}
}

func TestSideEffectsAreReportedInEverySyntax(t *testing.T) {
	const trigger = `{"events": ["after_update"], "actions": ["action.a.b"]}`
	state := testkit.EncodeState(testkit.Instance{Address: "terraform_data.x", Attributes: `{"id":"1"}`, Provider: `provider["terraform.io/builtin/terraform"]`})
	for name, files := range map[string]testkit.Files{
		"JSON object": {"main.tf.json": `{"resource": {"terraform_data": {"x": {"lifecycle": {"action_trigger": ` + trigger + `},
			"provisioner": [{"local-exec": {"when": "destroy", "command": "x"}}]}}}}`},
		"JSON array": {"main.tf.json": `{"resource": {"terraform_data": {"x": {"lifecycle": [{"action_trigger": [` + trigger + `]}],
			"provisioner": {"local-exec": {"when": "destroy", "command": "x"}}}}}}`},
		"override": {
			"main.tf":     "resource \"terraform_data\" \"x\" {\nlifecycle {\naction_trigger {}\n}\n}",
			"override.tf": "resource \"terraform_data\" \"x\" {\nlifecycle {}\nprovisioner \"local-exec\" { when = \"destroy\" }\n}",
		},
	} {
		converted := testkit.Convert(t, state, convert.Options{Configuration: files.BuildConfiguration()})
		for _, code := range []string{"action-trigger", "destroy-provisioner"} {
			testkit.ExpectEqual(t, name+": "+code, converted.ListAddresses(code), []string{"terraform_data.x"})
		}
	}
}

func TestProviderNormalizationIsNotPendingChange(t *testing.T) {
	for address, c := range map[string]struct{ arguments, stored string }{
		"aws_security_group_rule.x":          {"from_port = -1", `"from_port":0`},
		"aws_dynamodb_table.x":               {"server_side_encryption { enabled = false }", `"server_side_encryption":[]`},
		"google_storage_bucket_iam_member.x": {`bucket = "logs"`, `"bucket":"b/logs"`},
	} {
		main := fmt.Sprintf("resource %q \"x\" {\n%s\n}", strings.TrimSuffix(address, ".x"), c.arguments)
		state := testkit.EncodeState(testkit.Instance{Address: address, Attributes: `{"id":"i",` + c.stored + "}"})
		converted := testkit.Convert(t, state, convert.Options{Configuration: testkit.Files{"main.tf": main}.BuildConfiguration()})
		testkit.ExpectEqual(t, address, converted.ListAddresses("pending-changes"), nil)
	}
}

func TestGeneratedProgramSuppressesHandledWarnings(t *testing.T) {
	state := testkit.EncodeState(testkit.Instance{Address: "random_pet.x", SkipDestroy: true})
	testkit.ExpectEqual(t, "without", listWarnings(testkit.Convert(t, state, convert.Options{})), []string{"retain-on-delete random_pet.x"})
	testkit.ExpectEqual(t, "with", listWarnings(testkit.Convert(t, state, convert.Options{ProgramDir: "/program"})), nil)
}
