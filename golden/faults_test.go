package golden_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// faultCase is a directory in faults/ whose stored values are incorrect as inputs. Each expected input is JSON, or "" if it must be absent.
type faultCase struct {
	directory, address string
	isStateOnly        bool
	inputs             map[string]string
	ignored            []string
	// warnings are the expected warning codes for address.
	warnings []string
}

type inputs = map[string]string

func formatPlaintextSecret(text string) string {
	return `{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","plaintext":"\"` + text + `\""}`
}

var faultCases = []faultCase{
	{directory: "azure-subnet-mirror", address: "azurerm_virtual_network.v", inputs: inputs{"subnets": "", "name": `"mirror"`}},
	{directory: "azure-subnet-mirror", isStateOnly: true, address: "azurerm_virtual_network.v", inputs: inputs{"subnets": ""}},
	{directory: "aws-computed-pinned", address: "aws_autoscaling_group.a", inputs: inputs{"desiredCapacity": "", "maxSize": "5"}},
	{directory: "aws-computed-pinned", isStateOnly: true, address: "aws_autoscaling_group.a", inputs: inputs{"desiredCapacity": ""}},
	{directory: "aws-oidc-url", address: "aws_iam_openid_connect_provider.o", inputs: inputs{"url": `"https://issuer.example.test"`}},
	{
		directory: "aws-oidc-url", isStateOnly: true, address: "aws_iam_openid_connect_provider.o",
		inputs: inputs{"url": `"https://issuer.example.test"`},
	},
	{
		directory: "azure-vm-empty-id", address: "azurerm_linux_virtual_machine.m",
		inputs: inputs{"platformFaultDomain": "", "virtualMachineScaleSetId": "", "maxBidPrice": "", "resourceGroupName": `"wild"`},
	},
	{
		directory: "azure-vm-empty-id", isStateOnly: true, address: "azurerm_linux_virtual_machine.m",
		inputs: inputs{"platformFaultDomain": "", "virtualMachineScaleSetId": "", "maxBidPrice": ""},
	},
	{directory: "aws-hashed-user-data", address: "aws_launch_configuration.c", inputs: inputs{"userData": `"echo hello"`}},
	{
		directory: "aws-hashed-user-data", isStateOnly: true, address: "aws_launch_configuration.c",
		inputs: inputs{"userData": "", "userDataBase64": ""}, ignored: []string{"userData", "userDataBase64"},
		warnings: []string{"missing-argument"},
	},
	{
		directory: "aws-block-in-block", address: "aws_dynamodb_table.orders",
		inputs: inputs{
			"globalSecondaryIndices": `[{"hashKey":"buyer","keySchemas":[],"name":"by-buyer","projectionType":"KEYS_ONLY"}]`,
			"localSecondaryIndices":  "",
		},
	},
	{directory: "aws-unset-name", address: "aws_kms_grant.g", inputs: inputs{"name": ""}, ignored: []string{"name"}},
	{directory: "write-only", address: "aws_ssm_parameter.p", inputs: inputs{"valueWo": formatPlaintextSecret("write-only-value"), "valueWoVersion": "1"}},
	{
		directory: "write-only", isStateOnly: true, address: "aws_ssm_parameter.p", inputs: inputs{"valueWo": formatPlaintextSecret(""), "valueWoVersion": "1"},
		ignored: []string{"valueWoVersion"}, warnings: []string{"write-only"},
	},
	{
		directory: "lambda-without-code", isStateOnly: true, address: "aws_lambda_function.image",
		inputs: inputs{"filename": `""`, "codeSha256": ""}, warnings: []string{"missing-argument"},
	},
	{directory: "helm-relative-chart", address: "helm_release.relative", inputs: inputs{"chart": `"../faults/helm-relative-chart/chart"`}},
	{
		directory: "helm-relative-chart", isStateOnly: true, address: "helm_release.relative",
		inputs: inputs{"chart": `"./chart"`}, warnings: []string{"relative-path"},
	},
}

// convertFault converts a fixture in faults/, with ProgramDir set to a sibling of faults/.
func convertFault(t *testing.T, directory string, isStateOnly bool) *testkit.Conversion {
	t.Helper()
	here, err := filepath.Abs(".")
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	if err != nil {
		t.Fatal(err)
	}
	request := load.Request{
		Source:  load.Source{Location: filepath.Join("faults", directory)},
		Options: convert.Options{Project: "p", Stack: "dev", Bridge: convert.BridgeDynamic, ProgramDir: filepath.ToSlash(here) + "/program"},
	}
	if isStateOnly {
		request.Source.Location += "/terraform.tfstate"
	}
	in, err := load.Load(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Convert(t, in.State, in.Options)
}

func TestInputsCorrectMisleadingStoredValues(t *testing.T) {
	for _, c := range faultCases {
		t.Run(c.directory+map[bool]string{true: " from state only"}[c.isStateOnly], func(t *testing.T) {
			converted := convertFault(t, c.directory, c.isStateOnly)
			r := converted.GetResource(t, c.address)
			for name, expected := range c.inputs {
				var got []byte
				if value, isInput := r.Inputs[name]; isInput {
					got, _ = json.Marshal(value)
				}
				testkit.ExpectEqual(t, name, string(got), expected)
			}
			testkit.ExpectEqual(t, "ignoreChanges", r.IgnoreChanges, c.ignored)
			var warnings []string
			for _, d := range converted.Report.Diagnostics {
				if d.Address == c.address && d.Severity == report.SeverityWarning {
					warnings = append(warnings, d.Code)
				}
			}
			testkit.ExpectEqual(t, "warnings", warnings, c.warnings)
		})
	}
}

func TestStoredTagsOverrideVariableDefault(t *testing.T) {
	converted := convertFault(t, "variable-default", false)
	provider := converted.GetResource(t, converted.GetEntry(t, "aws_sns_topic.t").Provider)
	testkit.ExpectEqual(t, "default tags", provider.Inputs["defaultTags"], any(`[{"tags":{"Env":"prod"}}]`))
	warnings := converted.ListDiagnostics("variable-mismatch")
	if len(warnings) != 1 || !strings.Contains(warnings[0].Address+warnings[0].Message, "var.env") {
		t.Errorf("expected one warning that names var.env, got %+v", converted.Report.Diagnostics)
	}
}

func TestEachSubscriptionGetsSeparateProvider(t *testing.T) {
	in, err := load.Load(t.Context(), load.Request{
		Source: load.Source{Location: "faults/azure-subscriptions"}, Options: convert.Options{Project: "p", Stack: "dev", Partial: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	converted := testkit.Convert(t, in.State, in.Options)
	for address, last := range map[string]string{"azurerm_resource_group.a": "1", "azurerm_resource_group.hub": "3"} {
		provider := converted.GetResource(t, converted.GetEntry(t, address).Provider)
		testkit.ExpectEqual(t, address, provider.Inputs["subscriptionId"], any("00000000-0000-0000-0000-00000000000"+last))
	}
	testkit.ExpectEqual(t, "rejected", converted.ListAddresses("package-limit"), []string{"aws_quicksight_template.q"})
}
