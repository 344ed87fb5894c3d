package providers_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// configureStaticResource is configureResource for the static package.
func configureStaticResource(tfType string, lines ...string) convert.Options {
	opts := configureResource(tfType, lines...)
	opts.Bridge = convert.BridgeStatic
	return opts
}

func TestIgnoredPathsHaveStoredInputs(t *testing.T) {
	const parameter = `{"id":"p","region":"r","name":"p","type":"String","insecure_value":"rotated","description":"edited"}`
	const group = `{"id":"g","region":"r","name":"g","min_size":0,"max_size":9,"desired_capacity":%d}`
	groupOptions := configureStaticResource("aws_autoscaling_group",
		`name = "g"`, `min_size = 0`, `max_size = 9`, `desired_capacity = 2`, `lifecycle { ignore_changes = [desired_capacity] }`)
	checkRules(t, []ruleCase{
		{
			name: "configured and unset attributes", tfType: "aws_ssm_parameter", attributes: parameter,
			opts: configureStaticResource("aws_ssm_parameter",
				`name = "p"`, `type = "String"`, `insecure_value = "placeholder"`, `lifecycle { ignore_changes = [insecure_value, description] }`),
			inputs: props{"insecureValue": `"rotated"`, "description": `"edited"`}, ignored: []string{"insecureValue", "description"},
		},
		{
			name: "an autoscaled capacity", tfType: "aws_autoscaling_group", attributes: fmt.Sprintf(group, 7), opts: groupOptions,
			inputs: props{"desiredCapacity": "7"}, ignored: []string{"desiredCapacity"},
		},
		{
			name: "a stored zero", tfType: "aws_autoscaling_group", attributes: fmt.Sprintf(group, 0), opts: groupOptions,
			inputs: props{"desiredCapacity": "0"}, ignored: []string{"desiredCapacity"},
		},
		{
			name: "a member of a block", tfType: "aws_instance", attributes: `{"id":"i","region":"r","root_block_device":[{"volume_size":50,"encrypted":true}]}`,
			opts: configureStaticResource("aws_instance",
				"root_block_device {\nvolume_size = 8\nencrypted = true\n}", `lifecycle { ignore_changes = [root_block_device[0].volume_size] }`),
			inputs: props{"rootBlockDevice": `{"encrypted":true,"volumeSize":50}`}, ignored: []string{"rootBlockDevice.volumeSize"},
			adjusted: []string{"root_block_device"},
		},
	})
}

func TestIgnoreAllHasStoredInputs(t *testing.T) {
	state := testkit.EncodeState(testkit.Instance{
		Address: "aws_sqs_queue.x", Attributes: `{"id":"q","region":"r","name":"q","delay_seconds":30,"kms_data_key_reuse_period_seconds":300}`,
	})
	converted := testkit.Convert(t, state, configureStaticResource("aws_sqs_queue", `name = "q"`, `delay_seconds = 5`, `lifecycle { ignore_changes = all }`))
	checkProperties(t, "input", converted.GetResource(t, "aws_sqs_queue.x").Inputs, props{"delaySeconds": "30", "kmsDataKeyReusePeriodSeconds": absent})
}

func TestMergedMapsAreIgnoredWithTheirSource(t *testing.T) {
	const logGroup = `{"id":"g","region":"r","name":"g","tags":{"Owner":"a","Scan":"x"},"tags_all":{"Owner":"a","Scan":"x"}}`
	ignoreTags := func(path string) convert.Options {
		return configureStaticResource("aws_cloudwatch_log_group", `name = "g"`, `tags = { Owner = "a" }`, `lifecycle { ignore_changes = [`+path+`] }`)
	}
	dynamic := ignoreTags("tags")
	dynamic.Bridge = convert.BridgeDynamic
	const topic = `{"id":"t","name":"t","labels":{"a":"old"},"terraform_labels":{"a":"old"},"effective_labels":{"a":"old"}}`
	ignoreLabels := func(path string) convert.Options {
		return configureStaticResource("google_pubsub_topic", `name = "t"`, `labels = { a = "new" }`, `lifecycle { ignore_changes = [`+path+`] }`)
	}
	checkRules(t, []ruleCase{
		{
			name: "all tags", tfType: "aws_cloudwatch_log_group", attributes: logGroup, opts: ignoreTags("tags"),
			inputs: props{"tags": `{"Owner":"a","Scan":"x"}`}, ignored: []string{"tags", "tagsAll"},
		},
		{
			name: "single tags, as the bridge formats their paths", tfType: "aws_cloudwatch_log_group", attributes: logGroup,
			opts: ignoreTags(`tags["Scan"], tags["Patch Group"], tags["k8s.io/a"]`), inputs: props{"tags": `{"Owner":"a","Scan":"x"}`},
			ignored: []string{"tags.Scan", "tagsAll.Scan", "tags.Patch Group", "tagsAll.Patch Group", `tags.["k8s.io/a"]`, `tagsAll.["k8s.io/a"]`},
		},
		{
			name: "the dynamic bridge takes ignored values from the outputs", tfType: "aws_cloudwatch_log_group", attributes: logGroup, opts: dynamic,
			inputs: props{"tags": `{"Owner":"a"}`}, ignored: []string{"tags"},
		},
		{
			name: "a key of a map that is unset", tfType: "aws_cloudwatch_log_group", attributes: `{"id":"g","region":"r","tags":{"Scan":"x"},"tags_all":{}}`,
			opts:   configureStaticResource("aws_cloudwatch_log_group", `lifecycle { ignore_changes = [tags["Scan"]] }`),
			inputs: props{"tags": `{"Scan":"x"}`}, ignored: []string{"tags.Scan", "tagsAll.Scan", "tags", "tagsAll"}, expectedCodes: []string{"package-limit"},
		},
		{
			name: "all labels", tfType: "google_pubsub_topic", attributes: topic, opts: ignoreLabels("labels"),
			inputs: props{"labels": `{"a":"old"}`}, ignored: []string{"labels"},
		},
		{
			name: "one label", tfType: "google_pubsub_topic", attributes: topic, opts: ignoreLabels(`labels["a"]`),
			inputs: props{"labels": `{"a":"old"}`}, ignored: []string{"labels.a", "pulumiLabels.a", "effectiveLabels.a"},
		},
	})
}

func TestGeneratedValuesAreStoredInputs(t *testing.T) {
	checkRules(t, []ruleCase{
		{
			name: "a token that is not the ID", tfType: "aws_efs_file_system", attributes: `{"id":"fs-1","region":"r","creation_token":"terraform-1"}`,
			opts: configureStaticResource("aws_efs_file_system"), inputs: props{"creationToken": `"terraform-1"`},
		},
		{
			name: "a prefix", tfType: "aws_s3_bucket", attributes: `{"id":"a-1","region":"r","bucket":"a-1","bucket_prefix":"a-"}`,
			opts: configureStaticResource("aws_s3_bucket", `bucket_prefix = "a-"`), inputs: props{"bucket": absent},
		},
		{
			name: "an identifier that the package does not generate", tfType: "aws_rds_cluster", attributes: `{"id":"tf-1","region":"r","cluster_identifier":"tf-1"}`,
			opts: configureStaticResource("aws_rds_cluster"), inputs: props{"clusterIdentifier": absent},
		},
		{
			name: "a location that the package defaults", tfType: "azurerm_monitor_action_group", attributes: `{"id":"g","name":"g","location":"global"}`,
			opts: configureStaticResource("azurerm_monitor_action_group", `name = "g"`), inputs: props{"location": `"global"`},
		},
	})
}

func TestValuesMatchStaticPackagePatches(t *testing.T) {
	const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f"
	const keyPair = `{"id":"k","region":"r","key_name":"k","public_key":"` + key + ` deploy@example.com"}`
	unchanged := props{"publicKey": `"` + key + ` deploy@example.com"`}
	checkRules(t, []ruleCase{
		{name: "a key's comment", tfType: "aws_key_pair", attributes: keyPair, outputs: props{"publicKey": `"` + key + `"`}, adjusted: []string{"public_key"}},
		{
			name: "before the patch", tfType: "aws_key_pair", attributes: keyPair, outputs: unchanged,
			opts: convert.Options{Packages: []report.Package{{Name: "aws", Version: "7.28.0"}}},
		},
		{name: "the dynamic bridge", tfType: "aws_key_pair", attributes: keyPair, opts: convert.Options{Bridge: convert.BridgeDynamic}, outputs: unchanged},
		{
			name: "a public address that the package would turn off", tfType: "aws_launch_configuration",
			attributes: `{"id":"c","region":"r","name":"c","associate_public_ip_address":true}`,
			opts:       configureStaticResource("aws_launch_configuration", `name = "c"`), inputs: props{"associatePublicIpAddress": "true"},
		},
		{
			name: "a public address that is left to the subnet", tfType: "aws_launch_configuration", attributes: `{"id":"c","region":"r","name":"c"}`,
			opts: configureStaticResource("aws_launch_configuration", `name = "c"`), expectedCodes: []string{"package-default"},
		},
		{
			name: "an ID from a block", tfType: "aws_lakeformation_opt_in", id: "arn:role",
			attributes: `{"region":"r","principal":[{"data_lake_principal_identifier":"arn:role"}]}`,
		},
	})
}

func TestAssetsAreStoredByContent(t *testing.T) {
	archive := fmt.Sprintf(`{"4dabf18193072939515e22adb298388d":"0def7320c3a5731c473e5ecbe6d01bc7","hash":"%x"`, sha256.Sum256([]byte(zipContent)))
	function := func(path, codeHash string) string {
		return `{"id":"f","region":"r","function_name":"f","filename":"` + path + `","code_sha256":"` + codeHash + `"}`
	}
	checkRules(t, []ruleCase{
		{
			name: "a file", tfType: "aws_lambda_function", attributes: function("build/f.zip", ""), adjusted: []string{"filename"},
			opts:   configureStaticResource("aws_lambda_function", `filename = "build/f.zip"`),
			inputs: props{"code": archive + `,"path":"../tf/build/f.zip"}`}, outputs: props{"code": archive + `}`},
		},
		{
			name: "the deployed hash of a missing file", tfType: "aws_lambda_function", attributes: function("gone.zip", computeZipHash()),
			outputs: props{"code": archive + `}`}, adjusted: []string{"filename"},
		},
		{
			name: "content that another tool deploys", tfType: "aws_lambda_function", attributes: function("build/f.zip", ""), adjusted: []string{"filename"},
			opts:    configureStaticResource("aws_lambda_function", `filename = "build/f.zip"`, `lifecycle { ignore_changes = [source_code_hash] }`),
			outputs: props{"code": `"../tf/build/f.zip"`}, ignored: []string{"code", "sourceCodeHash"},
		},
		{
			name: "another hash that is compared", tfType: "aws_lambda_function", attributes: function("build/f.zip", ""), adjusted: []string{"filename"},
			opts: configureStaticResource("aws_lambda_function",
				`filename = "build/f.zip"`, `source_code_hash = filebase64sha256("build/f.zip")`, `lifecycle { ignore_changes = [code_sha256] }`),
			outputs: props{"code": archive + `}`}, ignored: []string{"codeSha256"},
		},
		{
			name: "a path that Terraform has not applied", tfType: "aws_lambda_function", attributes: function("old.zip", computeZipHash()),
			opts:    configureStaticResource("aws_lambda_function", `filename = "build/f.zip"`),
			outputs: props{"code": `"../tf/old.zip"`}, adjusted: []string{"filename"},
		},
	})

	// A generated program must neither upload the file again, nor ignore a new one.
	state := testkit.EncodeState(testkit.Instance{Address: "aws_s3_object.x", Attributes: `{"id":"o","region":"r","source":"gone.txt"}`})
	converted := testkit.Convert(t, state, configureStaticResource("aws_s3_object", `source = "gone.txt"`))
	testkit.ExpectEqual(t, "status without the file", converted.GetEntry(t, "aws_s3_object.x").Status, report.StatusFailed)
}

func TestUnconfiguredBlocksAreExcludedFromInputs(t *testing.T) {
	checkRules(t, []ruleCase{
		{
			name: "disabled stickiness", tfType: "aws_lb_listener",
			attributes: `{"id":"l","region":"r","default_action":[{"type":"forward","forward":[{"stickiness":[{"duration":0,"enabled":false}]}]}]}`,
			opts:       convert.Options{Bridge: convert.BridgeDynamic},
			inputs:     props{"defaultActions": `[{"forward":{"targetGroups":[]},"type":"forward"}]`},
		},
		{
			name: "a rule set that was not read", tfType: "azurerm_servicebus_namespace", inputs: props{"networkRuleSet": absent}, adjusted: []string{"network_rule_set"},
			attributes: `{"id":"n","network_rule_set":[{"default_action":""}]}`,
		},
	})
}

func TestStoredNullGetsDefaultOnlyIfUnset(t *testing.T) {
	const database = `{"id":"d","region":"r","identifier":"d","delete_automated_backups":null}`
	checkRules(t, []ruleCase{
		{
			name: "unset", tfType: "aws_db_instance", attributes: database, opts: configureStaticResource("aws_db_instance"),
			outputs: props{"deleteAutomatedBackups": "true"}, adjusted: []string{"delete_automated_backups"},
		},
		{
			name: "configured", tfType: "aws_db_instance", attributes: database, opts: configureStaticResource("aws_db_instance", `delete_automated_backups = var.v == ""`),
			inputs: props{"deleteAutomatedBackups": "false"}, outputs: props{"deleteAutomatedBackups": absent},
		},
	})
}
