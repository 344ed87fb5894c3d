package providers_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// absent is the expectation that there is no such property.
const absent = "absent"

// ruleCase converts one instance, together with others that supply observations. Expected properties are JSON.
type ruleCase struct {
	name                    string
	tfType, attributes      string
	sensitive               [][]any
	others                  []testkit.Instance
	opts                    convert.Options
	id                      string
	inputs, outputs, config map[string]string
	adjusted, ignored       []string
	// expectedCodes and absentCodes are diagnostic codes.
	expectedCodes, absentCodes []string
}

type props = map[string]string

func wrapSecret(plaintext string) string {
	quoted, _ := json.Marshal(plaintext)
	return `{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","plaintext":` + string(quoted) + `}`
}

func newSNSTopic(name, region, account string) testkit.Instance {
	return testkit.Instance{Address: "aws_sns_topic." + name, Attributes: `{"id":"t","region":"` + region + `","arn":"arn:aws:sns:` + region + `:` + account + `:t"}`}
}

var dynamic = convert.Options{Bridge: convert.BridgeDynamic}

var ruleCases = []ruleCase{
	{
		name: "a rotation by period", tfType: "time_rotating", attributes: `{"id":"t","rfc3339":"t","rotation_rfc3339":"u","rotation_days":30}`,
		inputs: props{"rfc3339": absent, "rotationRfc3339": absent, "rotationDays": "30"}, expectedCodes: []string{"expires-on-refresh"},
	},
	{
		name: "a rotation at a date", tfType: "time_rotating", attributes: `{"id":"t","rfc3339":"t","rotation_rfc3339":"u","rotation_days":null}`,
		inputs: props{"rfc3339": absent, "rotationRfc3339": `"u"`},
	},
	{name: "a time of creation", tfType: "time_static", attributes: `{"id":"t","rfc3339":"t"}`, inputs: props{"rfc3339": absent}},
	{name: "a relative file", tfType: "local_file", attributes: `{"id":"f","filename":"./out/a"}`, expectedCodes: []string{"relative-path"}},
	{name: "an absolute file", tfType: "local_file", attributes: `{"id":"f","filename":"C:/out/a"}`, absentCodes: []string{"relative-path"}},
	{
		name: "region from the ARN", tfType: "aws_vpc", attributes: `{"id":"v","arn":"arn:aws:ec2:eu-west-1:111111111111:vpc/v"}`,
		outputs: props{"region": `"eu-west-1"`}, config: props{"region": `"eu-west-1"`}, adjusted: []string{"region"},
	},
	{
		name: "region from a local zone", tfType: "aws_volume_attachment", attributes: `{"id":"v"}`,
		others:  []testkit.Instance{{Address: "aws_ebs_volume.v", Attributes: `{"id":"v","availability_zone":"us-west-2-lax-1a"}`}},
		outputs: props{"region": `"us-west-2"`}, adjusted: []string{"region"},
	},
	{
		name: "region from a flag", tfType: "aws_route", attributes: `{"id":"r"}`,
		opts:    convert.Options{Settings: []convert.Setting{{Provider: "aws", Name: "region", Value: "sa-east-1"}}},
		outputs: props{"region": `"sa-east-1"`}, adjusted: []string{"region"},
	},
	{
		name: "no region when resources' regions differ", tfType: "aws_route", attributes: `{"id":"r"}`,
		others:  []testkit.Instance{newSNSTopic("a", "eu-west-1", "111111111111"), newSNSTopic("b", "us-east-1", "222222222222")},
		outputs: props{"region": absent}, config: props{"region": absent}, expectedCodes: []string{"unknown-region", "mixed-regions", "mixed-accounts"},
	},
	{
		name: "no region on a global type", tfType: "aws_iam_user", attributes: `{"id":"u","tags_all":{}}`,
		others: []testkit.Instance{newSNSTopic("a", "eu-west-1", "111111111111")}, outputs: props{"region": absent},
	},
	{
		name: "rules that another resource manages", tfType: "aws_security_group",
		attributes: `{"id":"sg-1","ingress":[{"from_port":22}],"egress":[{"from_port":53}]}`,
		others: []testkit.Instance{
			{Address: "aws_security_group_rule.own", Attributes: `{"id":"a","security_group_id":"sg-1","type":"egress"}`},
			{Address: "aws_vpc_security_group_ingress_rule.foreign", Attributes: `{"id":"b","security_group_id":"sg-2"}`},
		},
		inputs: props{"ingress": `[{"fromPort":22}]`, "egress": absent}, outputs: props{"egress": `[{"fromPort":53}]`},
	},
	{
		name: "a policy that another resource manages by ARN", tfType: "aws_kms_key", attributes: `{"id":"k","arn":"arn:k","policy":"{}","tags_all":{}}`,
		others: []testkit.Instance{{Address: "aws_kms_key_policy.p", Attributes: `{"id":"k","key_id":"arn:k"}`}},
		inputs: props{"policy": absent},
	},
	{
		name: "a message that a user pool stores twice", tfType: "aws_cognito_user_pool",
		attributes: `{"id":"p","tags_all":{},"sms_verification_message":"m","email_verification_subject":"s","verification_message_template":[{"sms_message":"m"}]}`,
		inputs:     props{"smsVerificationMessage": absent, "emailVerificationSubject": `"s"`, "verificationMessageTemplate": `{"smsMessage":"m"}`},
		adjusted:   []string{"verification_message_template"},
	},
	{
		name: "a null element of a map", tfType: "null_resource", attributes: `{"id":"1","triggers":{"a":"x","b":null}}`,
		inputs: props{"triggers": `{"a":"x"}`}, outputs: props{"triggers": `{"a":"x"}`}, adjusted: []string{"triggers"},
	},
	{
		name: "default tags", tfType: "aws_iam_user", attributes: `{"id":"u","tags":{"Name":"u"},"tags_all":{"Name":"u","Team":"ops"}}`,
		inputs: props{"tags": `{"Name":"u"}`, "tagsAll": absent}, config: props{"defaultTags": `"{\"tags\":{\"Team\":\"ops\"}}"`},
	},
	{
		name: "conflicting default tags", tfType: "aws_iam_user", attributes: `{"id":"u","tags_all":{"Team":"ops"}}`,
		others: []testkit.Instance{{Address: "aws_iam_user.b", Attributes: `{"id":"b","tags_all":{"Team":"dev"}}`}},
		config: props{"defaultTags": absent}, expectedCodes: []string{"mixed-defaults"},
	},
	{
		name: "tags from before tags_all", tfType: "aws_iam_user", attributes: `{"id":"u","tags":{"Name":"u"}}`,
		outputs: props{"tagsAll": `{"Name":"u"}`}, adjusted: []string{"tags_all"},
	},
	{
		name: "a sensitive tag is secret in tags_all too", tfType: "aws_iam_user", attributes: `{"id":"u","tags":{"k":"v"},"tags_all":{"k":"v"}}`,
		sensitive: [][]any{{"tags", "k"}}, outputs: props{"tagsAll": `{"k":` + wrapSecret(`"v"`) + `}`},
	},
	{
		name: "hashed user data", tfType: "aws_instance", attributes: `{"id":"i","region":"r","user_data":"da39a3ee5e6b4b0d3255bfef95601890afd80709"}`,
		ignored: []string{"userData"},
	},
	{name: "real user data", tfType: "aws_instance", attributes: `{"id":"i","region":"r","user_data":"#!/bin/sh"}`, absentCodes: []string{"ignore-changes"}},
	{
		name: "Lambda code is an asset", tfType: "aws_lambda_function", attributes: `{"id":"f","region":"r","function_name":"f","filename":"f.zip","architectures":[],"tags_all":{}}`,
		inputs: props{"code": `"f.zip"`, "name": `"f"`}, ignored: []string{"code"},
	},
	{
		name: "Lambda code is a path under the dynamic bridge", tfType: "aws_lambda_function", attributes: `{"id":"f","region":"r","filename":"f.zip","architectures":[],"tags_all":{}}`,
		opts: dynamic, inputs: props{"filename": `"f.zip"`},
	},
	{name: "an S3 object's source is an asset", tfType: "aws_s3_object", attributes: `{"id":"o","region":"r","source":"a.txt","tags_all":{}}`, ignored: []string{"source"}},
	{
		name: "an empty description that the SDK would default", tfType: "aws_security_group", attributes: `{"id":"s","region":"r","description":""}`,
		inputs: props{"description": `""`}, expectedCodes: []string{"state-explicitly"},
	},
	{
		name: "timeouts are removed from a static resource", tfType: "aws_s3_bucket", attributes: `{"id":"b","region":"r","timeouts":{"create":"7m"},"tags_all":{}}`,
		outputs: props{"timeouts": absent}, adjusted: []string{"timeouts"}, expectedCodes: []string{"custom-timeouts"},
	},
	{
		name: "complete timeouts are retained in a dynamic resource", tfType: "aws_subnet", attributes: `{"id":"s","region":"r","timeouts":{"create":"7m","delete":"8m"}}`,
		opts: dynamic, inputs: props{"timeouts": `{"create":"7m","delete":"8m"}`},
	},
	{
		name: "partial timeouts, which the bridge cannot store, are removed", tfType: "aws_subnet", attributes: `{"id":"s","region":"r","timeouts":{"create":"7m"}}`,
		opts: dynamic, outputs: props{"timeouts": absent}, adjusted: []string{"timeouts"}, expectedCodes: []string{"partial-timeouts"},
	},
	{
		name: "a computed ID", tfType: "aws_vpc_route_server_vpc_association", attributes: `{"region":"r","route_server_id":"rs","vpc_id":"v"}`, id: "rs,v",
	},
	{
		name: "a renamed ID", tfType: "aws_vpc", attributes: `{"id":"v","region":"r"}`, opts: dynamic,
		id: "v", outputs: props{"vpcId": `"v"`, "id": absent}, inputs: props{"vpcId": absent},
	},
	{name: "no ID from a secret", tfType: "aws_vpc", attributes: `{"id":"v","region":"r"}`, sensitive: [][]any{{"id"}}, id: "missing ID", expectedCodes: []string{"missing-id"}},
	{
		name: "no ID that repeats a password", tfType: "random_password", attributes: `{"id":"hunter2","result":"hunter2"}`,
		id: "missing ID", outputs: props{"id": wrapSecret(`"hunter2"`)},
	},
	{
		name: "an ID that equals a sensitive name is retained", tfType: "aws_iam_user", attributes: `{"id":"ann","name":"ann","tags_all":{}}`, sensitive: [][]any{{"name"}},
		id: "ann", expectedCodes: []string{"secret-in-id"},
	},
	{
		name: "an ID that contains a sensitive prefix", tfType: "random_pet", attributes: `{"id":"hunter2-cat","prefix":"hunter2"}`, sensitive: [][]any{{"prefix"}},
		expectedCodes: []string{"secret-in-id"},
	},
	{name: "no ID from random bytes", tfType: "random_bytes", attributes: `{"base64":"AA==","length":1}`, id: "missing ID", expectedCodes: []string{"missing-id"}},
	{
		name: "a scalar of another kind", tfType: "aws_lb_target_group", attributes: `{"id":"t","region":"r","deregistration_delay":"300","load_balancer_arns":[],"tags_all":{}}`,
		outputs: props{"deregistrationDelay": `300`},
	},
	{
		name: "name takes precedence over name_prefix", tfType: "aws_iam_role",
		attributes: `{"id":"r","arn":"a","name":"app-2024","name_prefix":"app-","managed_policy_arns":[],"tags_all":{}}`,
		inputs:     props{"name": `"app-2024"`, "namePrefix": absent, "arn": absent, "__defaults": absent},
	},
	{
		name: "a zero that the provider rejects", tfType: "aws_sns_topic", attributes: `{"id":"t","region":"r","signature_version":0,"tags_all":{}}`,
		inputs: props{"signatureVersion": absent}, outputs: props{"signatureVersion": `0`},
	},
	{
		name: "a false that overrides true", tfType: "aws_instance", attributes: `{"id":"i","region":"r","source_dest_check":false,"hibernation":false}`,
		inputs: props{"sourceDestCheck": `false`, "hibernation": absent},
	},
	{
		name: "externally managed blocks", tfType: "aws_s3_bucket", attributes: `{"id":"b","region":"r","versioning":[{"enabled":true}],"tags_all":{}}`,
		inputs: props{"versioning": absent}, outputs: props{"versioning": `{"enabled":true,"mfaDelete":false}`},
		adjusted: []string{"versioning"},
	},
	{
		name: "a block that the provider filled with nulls", tfType: "aws_lb_target_group",
		attributes: `{"id":"t","region":"r","load_balancer_arns":[],"tags_all":{},` +
			`"target_health_state":[{"enable_unhealthy_connection_termination":null}],` +
			`"target_group_health":[{"dns_failover":[{"minimum_healthy_targets_count":null}]}]}`,
		inputs:   props{"targetHealthStates": absent, "targetGroupHealth": absent},
		adjusted: []string{"target_health_state", "target_group_health"},
	},
	{
		name: "a configured target group health", tfType: "aws_lb_target_group",
		attributes: `{"id":"t","region":"r","load_balancer_arns":[],"tags_all":{},` +
			`"target_group_health":[{"dns_failover":[{"minimum_healthy_targets_count":"2"}]}]}`,
		inputs:   props{"targetGroupHealth": `{"dnsFailover":{"__defaults":[],"minimumHealthyTargetsCount":"2"}}`},
		adjusted: []string{"target_group_health"},
	},
	{
		name: "computed collections that the type has gained", tfType: "aws_iam_role", attributes: `{"id":"r"}`,
		outputs: props{"managedPolicyArns": `[]`, "tagsAll": `{}`}, inputs: props{"managedPolicyArns": absent},
		adjusted: []string{"managed_policy_arns", "tags_all"},
	},
	{
		name: "Google's labels", tfType: "google_pubsub_topic",
		attributes: `{"id":"t","labels":{"a":"1"},"terraform_labels":{"a":"1","env":"prod","goog-terraform-provisioned":"true"},` +
			`"effective_labels":{"goog-terraform-provisioned":"true"}}`,
		outputs: props{"pulumiLabels": wrapSecret(`{"a":"1","env":"prod"}`), "effectiveLabels": wrapSecret(`{"goog-terraform-provisioned":"true"}`)},
		config:  props{"defaultLabels": `"{\"env\":\"prod\"}"`}, adjusted: []string{"terraform_labels"},
	},
	{
		name: "Google's attribution is retained under the dynamic bridge", tfType: "google_pubsub_topic", opts: dynamic,
		attributes: `{"id":"t","terraform_labels":{"goog-terraform-provisioned":"true"},"effective_labels":{}}`,
		outputs:    props{"terraformLabels": `{"goog-terraform-provisioned":"true"}`},
	},
}

func TestRulesAdjustConvertedResources(t *testing.T) { checkRules(t, ruleCases) }

func checkRules(t *testing.T, cases []ruleCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			address := c.tfType + ".x"
			instances := append([]testkit.Instance{{Address: address, Attributes: c.attributes, Sensitive: c.sensitive}}, c.others...)
			converted := testkit.Convert(t, testkit.EncodeState(instances...), c.opts)
			r, entry := converted.GetResource(t, address), converted.GetEntry(t, address)
			checkProperties(t, "input", r.Inputs, c.inputs)
			checkProperties(t, "output", r.Outputs, c.outputs)
			checkProperties(t, "provider input", converted.GetResource(t, entry.Provider).Inputs, c.config)
			// The cases store few attributes, so many others are added as defaults.
			adjusted := slices.DeleteFunc(entry.Adjusted, func(name string) bool {
				return !strings.Contains(c.attributes, `"`+name+`":`) && !slices.Contains(c.adjusted, name)
			})
			testkit.ExpectEqual(t, "adjusted", strings.Join(adjusted, " "), strings.Join(c.adjusted, " "))
			testkit.ExpectEqual(t, "ignoreChanges", r.IgnoreChanges, c.ignored)
			if c.id != "" {
				testkit.ExpectEqual(t, "ID", string(r.ID), c.id)
			}
			for _, code := range c.expectedCodes {
				testkit.ExpectEqual(t, code+" is reported", len(converted.ListDiagnostics(code)) > 0, true)
			}
			for _, code := range c.absentCodes {
				testkit.ExpectEqual(t, code+" is reported", len(converted.ListDiagnostics(code)) > 0, false)
			}
		})
	}
}

func checkProperties(t *testing.T, kind string, got map[string]any, expected props) {
	t.Helper()
	for name, expected := range expected {
		text := []byte(absent)
		if value, present := got[name]; present {
			text, _ = json.Marshal(value)
		}
		testkit.ExpectEqual(t, kind+" "+name, string(text), expected)
	}
}

func TestTerraformDataConvertsToStash(t *testing.T) {
	state := testkit.EncodeState(testkit.Instance{
		Address: "terraform_data.x", Provider: `provider["terraform.io/builtin/terraform"]`,
		Attributes: `{"id":"1","input":{"value":"a","type":"string"},"triggers_replace":{"value":2,"type":"number"}}`,
	})
	for naming, expected := range map[convert.Naming]props{
		convert.NamingConvert: {"input": `"a"`, "trigger": `2`},
		convert.NamingHCL:     {"input": `{"type":"\"string\"","value":"a"}`, "trigger": `[{"type":"\"number\"","value":2},null]`},
	} {
		r := testkit.Convert(t, state, convert.Options{Naming: naming}).GetResource(t, "terraform_data.x")
		testkit.ExpectEqual(t, "type", string(r.Type), "pulumi:index:Stash")
		checkProperties(t, string(naming), map[string]any{"input": r.Inputs["input"], "trigger": r.ReplacementTrigger}, expected)
	}
}

func TestTerraformDataInputDefaultsToEmptyString(t *testing.T) {
	converted := testkit.Convert(t, testkit.EncodeState(testkit.Instance{
		Address: "terraform_data.x", Provider: `provider["terraform.io/builtin/terraform"]`, Attributes: `{"id":"1","input":null}`,
	}), convert.Options{})
	checkProperties(t, "input", converted.GetResource(t, "terraform_data.x").Inputs, props{"input": `""`})
	testkit.ExpectEqual(t, "adjusted", converted.GetEntry(t, "terraform_data.x").Adjusted, []string{"input"})
	testkit.ExpectEqual(t, "advice", len(converted.ListDiagnostics("state-explicitly")), 1)
}

func TestTerraformDataDropsNullMembers(t *testing.T) {
	converted := testkit.Convert(t, testkit.EncodeState(testkit.Instance{
		Address: "terraform_data.x", Provider: `provider["terraform.io/builtin/terraform"]`,
		Attributes: `{"id":"1","input":{"value":[null,{"a":null}],"type":["list",["map","string"]]}}`,
	}), convert.Options{})
	checkProperties(t, "input", converted.GetResource(t, "terraform_data.x").Inputs, props{"input": `[null,{}]`})
	testkit.ExpectEqual(t, "adjusted", converted.GetEntry(t, "terraform_data.x").Adjusted, []string{"input"})
}

func convertTerraformData(t *testing.T, attributes string) *testkit.Conversion {
	t.Helper()
	return testkit.Convert(t, testkit.EncodeState(testkit.Instance{
		Address: "terraform_data.x", Provider: `provider["terraform.io/builtin/terraform"]`, Attributes: attributes,
	}), convert.Options{})
}

func TestTerraformDataRejectsUnknownAttribute(t *testing.T) {
	for attribute, expected := range map[string][]string{
		`"store":{"sensitive_output":{"value":"hunter2","type":"string"}}`: {"terraform_data.x"},
		`"later":false`:          {"terraform_data.x"},
		`"store":null`:           nil,
		`"store":{"input":null}`: nil,
	} {
		converted := convertTerraformData(t, `{"id":"1",`+attribute+`}`)
		testkit.ExpectEqual(t, attribute, converted.ListAddresses("unknown-attribute"), expected)
		testkit.ExpectEqual(t, attribute+" has a checkpoint", converted.Checkpoint != nil, expected == nil)
	}
}

func TestTerraformDataUnwrapsTypedNull(t *testing.T) {
	const null = `{"value":null,"type":"string"}`
	r := convertTerraformData(t, `{"id":"1","input":`+null+`,"triggers_replace":`+null+`}`).GetResource(t, "terraform_data.x")
	checkProperties(t, "input", r.Inputs, props{"input": `""`})
	testkit.ExpectEqual(t, "trigger", r.ReplacementTrigger, nil)
}

func TestTerraformDataReportsOutputThatDiffersFromInput(t *testing.T) {
	for output, expected := range map[string][]string{"new": nil, "old": {"output"}} {
		converted := convertTerraformData(t, `{"id":"1","input":{"value":"new","type":"string"},"output":{"value":"`+output+`","type":"string"}}`)
		testkit.ExpectEqual(t, output, converted.GetEntry(t, "terraform_data.x").Adjusted, expected)
	}
}
