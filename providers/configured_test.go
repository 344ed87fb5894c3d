package providers_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

const (
	zipContent   = "a zip"
	scriptHash   = `"user_data":"2e26648e784ec7a0cf4d08534ddda41df35f1a30"`
	storedSubnet = `"id":"s","region":"r"`
)

func computeZipHash() string {
	sum := sha256.Sum256([]byte(zipContent))
	return base64.StdEncoding.EncodeToString(sum[:])
}

// newOptionsWithConfig returns options for a root module in /repo/tf, and a program under the dynamic bridge in /repo/pulumi.
func newOptionsWithConfig(mainTF string) convert.Options {
	files := fstest.MapFS{
		"repo/tf/main.tf":          {Data: []byte(mainTF)},
		"repo/tf/build/f.zip":      {Data: []byte(zipContent)},
		"repo/tf/chart/Chart.yaml": {},
	}
	source := &config.Source{Files: files, Dir: "repo/tf", DataDir: "repo/tf/.terraform"}
	return convert.Options{Bridge: convert.BridgeDynamic, ProgramDir: "/repo/pulumi", Configuration: &config.Configuration{Source: source}}
}

// configureResource declares the resource x of tfType. Each of lines is an argument or a block.
func configureResource(tfType string, lines ...string) convert.Options {
	return newOptionsWithConfig(`variable "v" { default = "other" }` + "\n" + `resource "` + tfType + `" "x" {` + "\n" + strings.Join(lines, "\n") + "\n}\n")
}

func setProgramDirectory(dir string, opts convert.Options) convert.Options {
	opts.ProgramDir = dir
	return opts
}

func newFileCase(name, path, expected, programDir string) ruleCase {
	c := ruleCase{
		name: name, tfType: "local_file", attributes: `{"id":"f","filename":"` + path + `"}`,
		opts:   setProgramDirectory(programDir, configureResource("local_file", `filename = "`+path+`"`)),
		inputs: props{"filename": `"` + expected + `"`}, outputs: props{"filename": `"` + expected + `"`}, absentCodes: []string{"relative-path"},
	}
	if expected != path {
		c.adjusted = []string{"filename"}
	}
	return c
}

func expectWarning(c ruleCase) ruleCase {
	c.expectedCodes, c.absentCodes = c.absentCodes, nil
	return c
}

func TestRelativePathsAreRebased(t *testing.T) {
	checkRules(t, []ruleCase{
		newFileCase("sibling directory", "./out/a", "../tf/out/a", "/repo/pulumi"),
		newFileCase("subdirectory", "a", "../a", "/repo/tf/pulumi"),
		newFileCase("parent directory", "a", "./tf/a", "/repo"),
		newFileCase("unrelated directory", "a", "../../repo/tf/a", "/home/p"),
		newFileCase("the same directory", "./a", "./a", "/repo/tf"),
		newFileCase("into the program's directory", "../pulumi/a", "./a", "/repo/pulumi"),
		newFileCase("a parent segment after a possible symlink", "m/../a", "../tf/m/../a", "/repo/pulumi"),
		newFileCase("absolute", "/etc/a", "/etc/a", "/repo/pulumi"),
		newFileCase("in the home directory", "~/a", "~/a", "/repo/pulumi"),
		expectWarning(newFileCase("no program", "a", "a", "")),
		expectWarning(newFileCase("another drive", "a", "a", "D:/pulumi")),
		expectWarning(newFileCase("a downloaded module", ".terraform/modules/m/a", "../tf/.terraform/modules/m/a", "/repo/pulumi")),
		expectWarning(newFileCase("the ID", "f", "f", "/repo/pulumi")),
		{
			name: "a fallback is rebased", tfType: "local_file", attributes: `{"id":"f","filename":"a"}`,
			opts:   configureResource("local_file", `filename = var.v`),
			inputs: props{"filename": `"../tf/a"`}, adjusted: []string{"filename"},
		},
		{
			name: "a pending change is preserved", tfType: "local_file", attributes: `{"id":"f","filename":"old"}`,
			opts:   configureResource("local_file", `filename = "new"`),
			inputs: props{"filename": `"../tf/new"`}, outputs: props{"filename": `"../tf/old"`}, adjusted: []string{"filename"},
		},
		{
			name: "a provider's setting", tfType: "aws_subnet", attributes: `{` + storedSubnet + `}`,
			opts:   newOptionsWithConfig(`provider "aws" { shared_config_files = ["aws/config", "~/.aws/config"] }`),
			config: props{"sharedConfigFiles": `"[\"../tf/aws/config\",\"~/.aws/config\"]"`}, absentCodes: []string{"relative-path"},
		},
		{
			name: "a provider's setting with no program", tfType: "aws_subnet", attributes: `{` + storedSubnet + `}`,
			opts:   setProgramDirectory("", newOptionsWithConfig(`provider "aws" { custom_ca_bundle = "ca.pem" }`)),
			config: props{"customCaBundle": `"ca.pem"`}, expectedCodes: []string{"relative-path"},
		},
	})
}

func TestFileHashIsComputedOrReported(t *testing.T) {
	for argument, expected := range map[string]struct{ computed, fixed bool }{
		`source_code_hash = filebase64sha256("build/f.zip")`:                           {computed: true},
		`code_sha256 = filebase64sha256("build/f.zip")`:                                {computed: true},
		`source_code_hash = filemd5("build/f.zip")`:                                    {fixed: true},
		"source_code_hash = \"v1\"\nlifecycle { ignore_changes = [source_code_hash] }": {},
		``: {},
	} {
		opts := configureResource("aws_lambda_function", `filename = "build/f.zip"`, argument)
		opts.Project, opts.Stack, opts.Naming = "p", "dev", convert.NamingFlat
		result, err := convert.Convert(t.Context(), testkit.EncodeState(testkit.Instance{
			Address:    "aws_lambda_function.x",
			Attributes: `{"id":"f","region":"r","filename":"build/f.zip","source_code_hash":"` + computeZipHash() + `","code_sha256":"` + computeZipHash() + `"}`,
		}), opts)
		if err != nil {
			t.Fatal(err)
		}
		program, err := result.Program(convert.Secrets{Passphrase: convert.NewPassphrase("p")})
		if err != nil {
			t.Fatal(err)
		}
		converted := testkit.Conversion{Report: result.Report()}
		text := string(program.Files["Pulumi.yaml"])
		testkit.ExpectEqual(t, argument+" is pinned", strings.Contains(text, computeZipHash()), false)
		testkit.ExpectEqual(t, argument+" is computed\n"+text, strings.Count(text, "../tf/build/f.zip") == 2, expected.computed)
		testkit.ExpectEqual(t, argument+" has a warning", len(converted.ListDiagnostics("fixed-hash")) > 0, expected.fixed)
	}
}

func TestConfigurationOverridesRules(t *testing.T) {
	movedAttributes := []string{"user_data", "user_data_base64"}
	checkRules(t, []ruleCase{
		{
			name: "an instance's script", tfType: "aws_instance", attributes: `{"id":"i","region":"r",` + scriptHash + `}`,
			opts: configureResource("aws_instance", `user_data = "echo hello"`), inputs: props{"userData": `"echo hello"`},
		},
		{
			name: "a script from a variable's default", tfType: "aws_launch_configuration", attributes: `{"id":"c","name":"c","region":"r",` + scriptHash + `}`,
			opts:   configureResource("aws_launch_configuration", `name = "c"`, `user_data = var.v`),
			inputs: props{"userData": absent, "userDataBase64": absent}, adjusted: movedAttributes, ignored: []string{"userData", "userDataBase64"},
		},
		{
			name: "an ignored script", tfType: "aws_launch_configuration", attributes: `{"id":"c","name":"c","region":"r",` + scriptHash + `}`,
			opts:   configureResource("aws_launch_configuration", `name = "c"`, `user_data = "new"`, `lifecycle { ignore_changes = [user_data] }`),
			inputs: props{"userData": `"new"`}, adjusted: movedAttributes, ignored: []string{"userData", "userDataBase64"},
		},
		{
			name: "a hash for a program that is written by hand", tfType: "aws_launch_configuration",
			attributes: `{"id":"c","name":"c","region":"r",` + scriptHash + `}`, inputs: props{"userData": absent}, expectedCodes: []string{"missing-argument"},
		},
		{
			name: "partial timeouts", tfType: "aws_subnet", attributes: `{` + storedSubnet + `,"timeouts":{"create":"7m"}}`,
			opts:   configureResource("aws_subnet", `timeouts { create = "7m" }`),
			inputs: props{"timeouts": absent}, adjusted: []string{"timeouts"}, absentCodes: []string{"partial-timeouts"},
		},
		{
			name: "timeouts that are all null", tfType: "aws_subnet", attributes: `{` + storedSubnet + `,"timeouts":{"create":null,"delete":null}}`,
			opts:   configureResource("aws_subnet", `timeouts { create = null }`),
			inputs: props{"timeouts": absent}, adjusted: []string{"timeouts"}, absentCodes: []string{"partial-timeouts"},
		},
		{
			name: "whole timeouts", tfType: "aws_subnet", attributes: `{` + storedSubnet + `,"timeouts":{"create":"7m","delete":"8m"}}`,
			opts:   configureResource("aws_subnet", `timeouts {`, `create = "7m"`, `delete = "8m"`, `}`),
			inputs: props{"timeouts": `{"create":"7m","delete":"8m"}`}, absentCodes: []string{"partial-timeouts"},
		},
		{
			name: "a configured time", tfType: "time_static", attributes: `{"id":"t","rfc3339":"t"}`,
			opts: configureResource("time_static", `rfc3339 = "t"`), inputs: props{"rfc3339": `"t"`},
		},
		{
			name: "a configured capacity", tfType: "aws_autoscaling_group", attributes: `{"id":"g","name":"g","region":"r","desired_capacity":2}`,
			opts: configureResource("aws_autoscaling_group", `name = "g"`, `desired_capacity = 2`), inputs: props{"desiredCapacity": "2"},
		},
		{
			name: "configured subnets", tfType: "azurerm_virtual_network", attributes: `{"id":"n","dns_servers":[],"subnet":[{"id":"n/subnets/a","name":"a"}]}`,
			opts:   configureResource("azurerm_virtual_network", `subnet { name = "a" }`),
			inputs: props{"subnets": `[{"name":"a"}]`}, absentCodes: []string{"missing-argument"}, adjusted: []string{"subnet"},
		},
	})
}

func TestRulesExcludeStoredValuesFromInputs(t *testing.T) {
	checkRules(t, []ruleCase{
		{
			name: "zones that are derived from subnets", tfType: "aws_autoscaling_group",
			attributes: `{"id":"g","region":"r","availability_zones":["a"],"vpc_zone_identifier":["s"]}`,
			inputs:     props{"availabilityZones": absent, "vpcZoneIdentifiers": `["s"]`},
		},
		{
			name: "no code under a static package", tfType: "aws_lambda_function", attributes: `{"id":"f","region":"r","architectures":[],"tags_all":{}}`,
			inputs: props{"code": absent, "imageUri": `""`}, expectedCodes: []string{"missing-argument"},
		},
		{
			name: "rules as separate resources", tfType: "azurerm_network_security_group", attributes: `{"id":"/G/n","security_rule":[{"name":"a"}]}`,
			others: []testkit.Instance{{Address: "azurerm_network_security_rule.a", Attributes: `{"id":"/g/n/securityRules/a"}`}},
			inputs: props{"securityRules": absent},
		},
		{
			name: "inline rules", tfType: "azurerm_network_security_group", attributes: `{"id":"/g/n","security_rule":[{"name":"a"}]}`,
			others: []testkit.Instance{{Address: "azurerm_network_security_rule.a", Attributes: `{"id":"/g/m/securityRules/a"}`}},
			inputs: props{"securityRules": `[{"name":"a"}]`},
		},
		{
			name: "subnets that may be another state's", tfType: "azurerm_virtual_network", attributes: `{"id":"n","dns_servers":[],"subnet":[{"name":"a"}]}`,
			inputs: props{"subnets": absent}, expectedCodes: []string{"missing-argument"}, adjusted: []string{"subnet"},
		},
		{
			name: "a value that requires a rejected zero", tfType: "azurerm_linux_virtual_machine",
			attributes: `{"id":"m","platform_fault_domain":1,"virtual_machine_scale_set_id":"","private_ip_addresses":[],"public_ip_addresses":[]}`,
			inputs:     props{"platformFaultDomain": absent, "virtualMachineScaleSetId": absent},
		},
	})
}

func TestDynamicBridgeGetsEmptyListsForOmittedNestedBlocks(t *testing.T) {
	const stored = `{"id":"t","region":"r","name":"t","global_secondary_index":[{"name":"i","projection_type":"ALL"%s}]}`
	dynamic := convert.Options{Bridge: convert.BridgeDynamic}
	emptied := props{"globalSecondaryIndices": `[{"keySchemas":[],"name":"i","projectionType":"ALL"}]`, "localSecondaryIndices": absent}
	cases := []ruleCase{
		{name: "stored empty", tfType: "aws_dynamodb_table", attributes: fmt.Sprintf(stored, `,"key_schema":[]`), opts: dynamic, inputs: emptied},
		{name: "not stored", tfType: "aws_dynamodb_table", attributes: fmt.Sprintf(stored, ""), opts: dynamic, inputs: emptied},
		{
			name: "stored non-empty", tfType: "aws_dynamodb_table", opts: dynamic,
			attributes: fmt.Sprintf(stored, `,"key_schema":[{"attribute_name":"a","key_type":"HASH"}]`),
			inputs:     props{"globalSecondaryIndices": `[{"keySchemas":[{"attributeName":"a","keyType":"HASH"}],"name":"i","projectionType":"ALL"}]`},
		},
		{
			name: "a static package", tfType: "aws_dynamodb_table", attributes: fmt.Sprintf(stored, `,"key_schema":[]`),
			inputs: props{"globalSecondaryIndexes": `[{"name":"i","projectionType":"ALL"}]`},
		},
	}
	for i := range cases {
		cases[i].adjusted = []string{"global_secondary_index"}
	}
	checkRules(t, cases)
}
