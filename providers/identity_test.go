package providers_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

const devAccount, prodAccount = "111111111111", "222222222222"

// identityCase is a state with its configuration. expectedError is the code of the only error, and then fragments of its message.
type identityCase struct {
	mainTF, tfvars string
	instances      []testkit.Instance
	opts           convert.Options
	expectedError  []string
}

func makeParameter(name, region, account string) testkit.Instance {
	return testkit.Instance{Address: "aws_ssm_parameter." + name, Attributes: fmt.Sprintf(
		`{"id":%[1]q,"name":%[1]q,"type":"String","region":%[2]q,"arn":"arn:aws:ssm:%[2]s:%[3]s:parameter/%[1]s"}`, name, region, account)}
}

func declareParameter(name, arguments string) string {
	return fmt.Sprintf("\nresource \"aws_ssm_parameter\" %[1]q {\nname = %[1]q\ntype = \"String\"\n%[2]s\n}\n", name, arguments)
}

func declareProvider(name string, settings ...string) string {
	return fmt.Sprintf("\nprovider %q {\n%s\n}\n", name, strings.Join(settings, "\n"))
}

func declareRole(account string) string {
	return `assume_role { role_arn = "arn:aws:iam::` + account + `:role/deploy" }`
}

func checkIdentityCases(t *testing.T, cases map[string]identityCase) {
	t.Helper()
	for name, c := range cases {
		for _, bridge := range []convert.Bridge{convert.BridgeStatic, convert.BridgeDynamic} {
			t.Run(name+"/"+string(bridge), func(t *testing.T) {
				if c.opts.Bridge = bridge; c.mainTF != "" {
					c.opts.Configuration = testkit.Files{"main.tf": c.mainTF, "terraform.tfvars": c.tfvars}.BuildConfiguration()
				}
				diagnostics := testkit.Convert(t, testkit.EncodeState(c.instances...), c.opts).Report.Diagnostics
				failures := slices.DeleteFunc(diagnostics, func(d report.Diagnostic) bool { return d.Severity != report.SeverityError })
				if len(failures) != min(len(c.expectedError), 1) {
					t.Fatalf("expected the error %q, got %+v", c.expectedError, failures)
				}
				for _, fragment := range c.expectedError {
					if text := failures[0].Code + ": " + failures[0].Message; !strings.Contains(text, fragment) {
						t.Errorf("expected %q in %s", fragment, text)
					}
				}
			})
		}
	}
}

func TestAWSAccountIsComparedWithARNs(t *testing.T) {
	const variable = `variable "account" { default = "` + devAccount + `" }`
	inProd := []testkit.Instance{makeParameter("a", "us-east-1", prodAccount)}
	inBoth := append(slices.Clip(inProd), makeParameter("b", "us-east-1", devAccount))
	configure := func(settings ...string) string {
		return declareProvider("aws", append(settings, `region = "us-east-1"`)...) + declareParameter("a", "")
	}
	isolate := func(address, attributes string) identityCase {
		mainTF := declareProvider("aws", `region = "us-east-1"`, declareRole(devAccount))
		return identityCase{mainTF: mainTF, instances: []testkit.Instance{{Address: address, Attributes: attributes}}}
	}
	const foreignARN = `"region":"us-east-1","arn":"arn:aws:service:us-east-1:` + prodAccount + `:x"`
	checkIdentityCases(t, map[string]identityCase{
		"variable default": {
			mainTF: variable + configure(declareRole("${var.account}")), instances: inProd,
			expectedError: []string{"account-mismatch", "assume_role", devAccount, "aws_ssm_parameter.a is in " + prodAccount,
				"default of var.account", "--var-file"},
		},
		"given variable": {
			mainTF: variable + configure(declareRole("${var.account}")), tfvars: `account = "333333333333"`, instances: inProd,
			expectedError: []string{"account-mismatch", "333333333333", "from var.account"},
		},
		"role with an external ID": {
			mainTF: configure("assume_role {\nrole_arn = \"arn:aws:iam::" + devAccount + ":role/x\"\nexternal_id = \"id\"\n}"), instances: inProd,
			expectedError: []string{"account-mismatch"},
		},
		"correct variable": {
			mainTF: variable + configure(declareRole("${var.account}")), tfvars: `account = "` + prodAccount + `"`, instances: inProd,
		},
		"chain that ends in the account": {mainTF: configure(declareRole(devAccount), declareRole(prodAccount)), instances: inProd},
		"chain that ends elsewhere": {
			mainTF: configure(declareRole(prodAccount), declareRole(devAccount)), instances: inProd,
			expectedError: []string{"account-mismatch", "provider block"},
		},
		"web identity": {
			mainTF:    configure(`assume_role_with_web_identity { role_arn = "arn:aws:iam::` + devAccount + `:role/ci" }`),
			instances: inProd, expectedError: []string{"account-mismatch", "assume_role_with_web_identity"},
		},
		"web identity before a role": {
			mainTF:    configure(`assume_role_with_web_identity { role_arn = "arn:aws:iam::`+devAccount+`:role/ci" }`, declareRole(prodAccount)),
			instances: inProd,
		},
		"not allowed": {
			mainTF: configure(`allowed_account_ids = ["` + devAccount + `"]`), instances: inProd,
			expectedError: []string{"account-mismatch", "allowed_account_ids"},
		},
		"allowed": {mainTF: configure(`allowed_account_ids = ["` + devAccount + `", "` + prodAccount + `"]`), instances: inProd},
		"forbidden": {
			mainTF: configure(`forbidden_account_ids = ["` + prodAccount + `"]`), instances: inProd,
			expectedError: []string{"account-mismatch", "forbidden_account_ids"},
		},
		"not forbidden": {mainTF: configure(`forbidden_account_ids = ["` + devAccount + `"]`), instances: inProd},
		"flag": {
			opts:      convert.Options{Settings: []convert.Setting{{Provider: "aws", Name: "allowed_account_ids", Value: `["` + devAccount + `"]`}}},
			instances: inProd, expectedError: []string{"account-mismatch", "from --provider-config"},
		},
		"stack configuration over a correct block": {
			opts:   convert.Options{StackConfig: map[string]string{"aws:assumeRoles": `[{"roleArn":"arn:aws:iam::` + devAccount + `:role/x"}]`}},
			mainTF: configure(declareRole(prodAccount)), instances: inProd, expectedError: []string{"account-mismatch", "stack's aws:assumeRoles"},
		},
		"one of two resources": {
			mainTF: configure(declareRole(prodAccount)) + declareParameter("b", ""), instances: inBoth,
			expectedError: []string{"account-mismatch", "aws_ssm_parameter.b is in " + devAccount},
		},
		"two accounts and no role": {instances: inBoth, expectedError: []string{"mixed-accounts", devAccount, prodAccount}},
		"shared resource of an unlisted type": {
			mainTF: configure(declareRole(prodAccount)),
			instances: append(slices.Clip(inProd), testkit.Instance{Address: "aws_subnet.x",
				Attributes: `{"id":"subnet-1","arn":"arn:aws:ec2:us-east-1:` + devAccount + `:subnet/1"}`}),
		},
		"subscription to a foreign topic": isolate("aws_sns_topic_subscription.x", `{"id":"x",`+foreignARN+`}`),
		"foreign event target":            isolate("aws_cloudwatch_event_target.x", `{"id":"x","rule":"r","target_id":"t",`+foreignARN+`}`),
		"accepted share":                  isolate("aws_dx_hosted_private_virtual_interface_accepter.x", `{"id":"x",`+foreignARN+`}`),
		"foreign catalog":                 isolate("aws_glue_catalog_database.x", `{"id":"x","name":"x","catalog_id":"`+prodAccount+`",`+foreignARN+`}`),
		"masked account":                  isolate("aws_iam_user.x", `{"id":"x","name":"x","arn":"arn:aws:iam::xxxxxxxxxxxx:user/x"}`),
		"AWS-managed ARN":                 isolate("aws_iam_policy.x", `{"id":"x","arn":"arn:aws:iam::aws:policy/x"}`),
	})
}

func TestAWSRegionIsComparedWithResources(t *testing.T) {
	provider, inIreland := declareProvider("aws", `region = "us-east-1"`), makeParameter("a", "eu-west-1", prodAccount)
	inBoth := []testkit.Instance{inIreland, makeParameter("b", "us-east-1", prodAccount)}
	fromVariable := `variable "region" { default = "us-east-1" }` + declareProvider("aws", "region = var.region")
	inVirginia := convert.Options{StackConfig: map[string]string{"aws:region": "us-east-1"}}
	checkIdentityCases(t, map[string]identityCase{
		"constant": {
			mainTF: provider + declareParameter("a", ""), instances: inBoth[:1],
			expectedError: []string{"region-mismatch", "is us-east-1", "aws_ssm_parameter.a is in eu-west-1", "'aws:region=VALUE'"},
		},
		"given variable": {
			mainTF: fromVariable + declareParameter("a", ""), tfvars: `region = "us-west-2"`, instances: inBoth[:1],
			expectedError: []string{"region-mismatch", "from var.region"},
		},
		"default that the state corrects": {mainTF: fromVariable + declareParameter("a", ""), instances: inBoth[:1]},
		"own region":                      {mainTF: provider + declareParameter("a", `region = "eu-west-1"`), instances: inBoth[:1]},
		"own region beside an inherited one": {
			mainTF: provider + declareParameter("a", `region = "eu-west-1"`) + declareParameter("b", ""), instances: inBoth,
		},
		"one of two resources": {
			mainTF: provider + declareParameter("a", "") + declareParameter("b", ""), instances: inBoth, expectedError: []string{"region-mismatch"},
		},
		"two inherited regions": {mainTF: declareParameter("a", "") + declareParameter("b", ""), instances: inBoth,
			expectedError: []string{"mixed-regions"}},
		"state only":              {opts: inVirginia, instances: inBoth[:1], expectedError: []string{"region-mismatch", "stack's aws:region", "--config"}},
		"state only, two regions": {opts: inVirginia, instances: inBoth},
		"global service": {
			opts: inVirginia, instances: []testkit.Instance{{Address: "aws_globalaccelerator_accelerator.x",
				Attributes: `{"id":"x","arn":"arn:aws:x:us-west-2:` + prodAccount + `:x"}`}},
		},
		"provider 5 with a target in another region": {opts: inVirginia, instances: []testkit.Instance{{
			Address:    "aws_cloudwatch_event_target.x",
			Attributes: `{"id":"x","rule":"r","target_id":"t","arn":"arn:aws:events:eu-west-1:` + prodAccount + `:x"}`,
		}}},
	})
}

func TestResourceRegionDoesNotOverrideProviderVariable(t *testing.T) {
	files := testkit.Files{"main.tf": `variable "region" { default = "us-east-1" }` +
		declareProvider("aws", "region = var.region") + declareParameter("a", `region = "eu-west-1"`)}
	converted := testkit.Convert(t, testkit.EncodeState(makeParameter("a", "eu-west-1", prodAccount)), convert.Options{Configuration: files.BuildConfiguration()})
	testkit.ExpectEqual[any](t, "region", converted.GetResource(t, "aws").Inputs["region"], "us-east-1")
}

func TestGoogleLocationIsComparedWithResources(t *testing.T) {
	address := []testkit.Instance{{Address: "google_compute_address.x", Attributes: `{"id":"x","name":"x","project":"prod","region":"europe-west1"}`}}
	declareAddress := func(arguments string) string {
		return "resource \"google_compute_address\" \"x\" {\nname = \"x\"\n" + arguments + "\n}"
	}
	inDev := declareProvider("google", `project = "dev"`)
	fromVariable := `variable "project" { default = "dev" }` + declareProvider("google", "project = var.project") + declareAddress("")
	checkIdentityCases(t, map[string]identityCase{
		"project": {mainTF: inDev + declareAddress(""), instances: address, expectedError: []string{"account-mismatch", "project is dev", "is in prod"}},
		"region": {
			mainTF: declareProvider("google", `region = "us-east1"`) + declareAddress(""), instances: address, expectedError: []string{"region-mismatch"},
		},
		"given variable": {mainTF: fromVariable, tfvars: `project = "test"`, instances: address, expectedError: []string{"account-mismatch", "var.project"}},
		"correct":        {mainTF: declareProvider("google", `project = "prod"`, `region = "europe-west1"`) + declareAddress(""), instances: address},
		"own project":    {mainTF: inDev + declareAddress(`project = "prod"`), instances: address},
		"project number": {mainTF: declareProvider("google", `project = "1234"`) + declareAddress(""), instances: address},
		"state only":     {opts: convert.Options{Settings: []convert.Setting{{Provider: "google", Name: "project", Value: "dev"}}}, instances: address},
		"project of a parent": {
			mainTF: inDev + `resource "google_secret_manager_secret_version" "x" { secret = "projects/prod/secrets/s" }`,
			instances: []testkit.Instance{{
				Address: "google_secret_manager_secret_version.x", Attributes: `{"id":"x","secret":"projects/prod/secrets/s","project":"prod"}`,
			}},
		},
	})
	files := testkit.Files{"main.tf": fromVariable}
	converted := testkit.Convert(t, testkit.EncodeState(address...), convert.Options{Configuration: files.BuildConfiguration()})
	testkit.ExpectEqual[any](t, "project that the state corrects", converted.GetResource(t, "google").Inputs["project"], "prod")
}

func TestAzureSubscriptionIsComparedWithIDs(t *testing.T) {
	group := []testkit.Instance{{Address: "azurerm_resource_group.x", Attributes: `{"id":"/subscriptions/ab12/resourceGroups/g"}`}}
	fromVariable := `variable "subscription" {}` + declareProvider("azurerm", "subscription_id = var.subscription")
	checkIdentityCases(t, map[string]identityCase{
		"given variable": {
			mainTF: fromVariable, tfvars: `subscription = "cd34"`, instances: group,
			expectedError: []string{"account-mismatch", "subscription_id is cd34", "azurerm_resource_group.x is in ab12", "var.subscription"},
		},
		"other case": {mainTF: fromVariable, tfvars: `subscription = "AB12"`, instances: group},
		"role in another subscription": {
			mainTF: fromVariable, tfvars: `subscription = "cd34"`,
			instances: []testkit.Instance{{Address: "azurerm_role_assignment.x", Attributes: `{"id":"/subscriptions/ab12/providers/x/roleAssignments/1"}`}},
		},
	})
}
