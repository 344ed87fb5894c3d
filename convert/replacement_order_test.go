package convert_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// replacementCase declares local_file.target, local_file.dependent, random_id.suffix and local_file.leaf.
type replacementCase struct {
	trigger, lifecycle string
	// These are the expressions of each file's content.
	targetContent, dependentContent, leafContent string
	expectedReplaceWith                          []string
	// expectedWarning is a fragment of the only replacement-order warning.
	expectedWarning string
}

func (c replacementCase) convertState(t *testing.T) *testkit.Conversion {
	t.Helper()
	instances := []testkit.Instance{{Address: "random_id.suffix", Attributes: `{"id":"x","hex":"x","byte_length":1}`}}
	mainTF := `resource "random_id" "suffix" { byte_length = 1 }`
	for _, file := range [][3]string{
		{"target", c.targetContent, ""},
		{"dependent", c.dependentContent, fmt.Sprintf("replace_triggered_by = [%s]\n%s", c.trigger, c.lifecycle)},
		{"leaf", c.leafContent, ""},
	} {
		name, content, lifecycle := file[0], file[1], file[2]
		if content == "" {
			content = `"x"`
		}
		mainTF += fmt.Sprintf("\nresource \"local_file\" %[1]q {\nfilename = \"/%[1]s\"\ncontent = %s\nlifecycle {\n%s\n}\n}", name, content, lifecycle)
		instances = append(instances, testkit.Instance{
			Address: "local_file." + name, Attributes: fmt.Sprintf(`{"id":%[1]q,"filename":"/%[1]s","content":"x","content_md5":"x"}`, name),
		})
	}
	return testkit.Convert(t, testkit.EncodeState(instances...), convert.Options{Configuration: testkit.Files{"main.tf": mainTF}.BuildConfiguration()})
}

func TestTriggeredDependentIsDeletedFirst(t *testing.T) {
	target := []string{"local_file.target"}
	const dependentOutput, suffix = "local_file.dependent.content_md5", "random_id.suffix.hex"
	for name, c := range map[string]replacementCase{
		"whole resource":                       {trigger: "local_file.target", expectedReplaceWith: target},
		"ID and output":                        {trigger: "local_file.target.id, local_file.target.content_md5", expectedReplaceWith: target},
		"argument":                             {trigger: "local_file.target.content", expectedWarning: "names an argument of local_file.target"},
		"argument and ID":                      {trigger: "local_file.target.content, local_file.target.id", expectedReplaceWith: target},
		"create_before_destroy":                {trigger: "local_file.target.content", lifecycle: "create_before_destroy = true"},
		"stateless target":                     {trigger: suffix, dependentContent: suffix, expectedReplaceWith: []string{"random_id.suffix"}},
		"stateless target of another provider": {trigger: suffix},
		"stateless argument":                   {trigger: "random_id.suffix.byte_length"},
		"stateless target and a dependent":     {trigger: suffix, dependentContent: suffix, leafContent: dependentOutput},
		"dependent of the dependent": {
			trigger: "local_file.target.id", leafContent: dependentOutput, expectedReplaceWith: target, expectedWarning: "local_file.leaf",
		},
		"target that a stateless resource replaces": {
			trigger: "local_file.target.id", targetContent: suffix, expectedReplaceWith: target, expectedWarning: "random_id.suffix",
		},
		"both are watched": {
			trigger: "local_file.target.id, random_id.suffix", targetContent: suffix, dependentContent: suffix,
			expectedReplaceWith: []string{"local_file.target", "random_id.suffix"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			converted := c.convertState(t)
			testkit.ExpectEqual(t, "report", converted.GetEntry(t, "local_file.dependent").ReplaceWith, c.expectedReplaceWith)
			stored := converted.GetResource(t, "local_file.dependent").ReplaceWith
			testkit.ExpectEqual(t, "URN count", len(stored), len(c.expectedReplaceWith))
			for i, urn := range stored {
				testkit.ExpectEqual(t, "URN", urn, converted.GetResource(t, c.expectedReplaceWith[i]).URN)
			}
			warnings := converted.ListDiagnostics("replacement-order")
			if len(warnings) != min(len(c.expectedWarning), 1) {
				t.Fatalf("expected the warning %q, got %+v", c.expectedWarning, warnings)
			}
			for _, warning := range warnings {
				isAtDependent := warning.Address == "local_file.dependent"
				if !isAtDependent || warning.Severity != report.SeverityWarning || !strings.Contains(warning.Message, c.expectedWarning) {
					t.Errorf("expected the warning %q at local_file.dependent, got %+v", c.expectedWarning, warning)
				}
			}
		})
	}
}

func TestTriggerThroughTerraformDataWarns(t *testing.T) {
	state := testkit.EncodeState(
		testkit.Instance{Address: "local_file.target", Attributes: `{"id":"t","filename":"/t"}`},
		testkit.Instance{Address: "local_file.dependent", Attributes: `{"id":"d","filename":"/d","content":"t"}`},
		testkit.Instance{
			Address: "terraform_data.relay", Provider: `provider["terraform.io/builtin/terraform"]`,
			Attributes: `{"id":"r","input":{"value":"t","type":"string"}}`,
		},
	)
	for content, expected := range map[string][]string{"local_file.target.id": {"local_file.dependent"}, `"t"`: nil} {
		files := testkit.Files{"main.tf": `
			resource "local_file" "target" { filename = "/t" }
			resource "terraform_data" "relay" { input = local_file.target.id }
			resource "local_file" "dependent" {
				filename = "/d"
				content  = ` + content + `
				lifecycle { replace_triggered_by = [terraform_data.relay] }
			}`}
		converted := testkit.Convert(t, state, convert.Options{Configuration: files.BuildConfiguration()})
		testkit.ExpectEqual(t, content, converted.ListAddresses("replacement-order"), expected)
	}
}

func TestTriggerAcrossProvidersWarns(t *testing.T) {
	state := testkit.EncodeState(
		testkit.Instance{Address: "local_file.target", Attributes: `{"id":"t","filename":"/t"}`},
		testkit.Instance{Address: "aws_iam_user.dependent", Attributes: `{"id":"d","name":"d"}`},
	)
	files := testkit.Files{"main.tf": `
		resource "local_file" "target" { filename = "/t" }
		resource "aws_iam_user" "dependent" {
			name = "d"
			lifecycle { replace_triggered_by = [local_file.target] }
		}`}
	converted := testkit.Convert(t, state, convert.Options{Configuration: files.BuildConfiguration()})
	testkit.ExpectEqual(t, "warnings", converted.ListAddresses("replacement-order"), []string{"aws_iam_user.dependent"})
	testkit.ExpectEqual(t, "replaceWith", converted.GetEntry(t, "aws_iam_user.dependent").ReplaceWith, nil)
}
