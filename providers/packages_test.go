package providers_test

import (
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

const inGroup = `/subscriptions/S1/resourceGroups/g`

func useStaticBridge(opts convert.Options) convert.Options {
	opts.Bridge = convert.BridgeStatic
	return opts
}

func TestStaticPackageDefaultsAndPropertiesAreApplied(t *testing.T) {
	checkRules(t, []ruleCase{
		{
			name: "google-beta's computed list", tfType: "google_compute_disk", attributes: `{"id":"d"}`,
			outputs: props{"resourcePolicies": `[]`}, inputs: props{"resourcePolicies": absent}, adjusted: []string{"resource_policies"},
		},
		{name: "no such list in google", tfType: "google_compute_disk", attributes: `{"id":"d"}`, opts: dynamic, outputs: props{"resourcePolicies": absent}},
		{
			name: "google-beta's default", tfType: "google_vertex_ai_featurestore", attributes: `{"id":"f","name":"f"}`,
			outputs: props{"onlineStorageTtlDays": `4000`}, inputs: props{"onlineStorageTtlDays": absent},
		},
		{
			name: "an overridden default is not listed in __defaults", tfType: "aws_s3_bucket", attributes: `{"id":"b","region":"r","bucket":"b","force_destroy":true}`,
			inputs: props{"__defaults": `["region","bucket"]`, "forceDestroy": "true"},
		},
		{
			name: "no list where nothing overrides a default", tfType: "aws_s3_bucket", attributes: `{"id":"b","region":"r","bucket":"b","force_destroy":false}`,
			inputs: props{"__defaults": absent},
		},
		{
			name: "no list under the dynamic bridge", tfType: "aws_s3_bucket", attributes: `{"id":"b","region":"r","force_destroy":true}`,
			opts: dynamic, inputs: props{"__defaults": absent},
		},
		{
			name: "a description that a patch defaults", tfType: "aws_memorydb_parameter_group",
			attributes: `{"id":"p","region":"r","description":"Managed by Terraform"}`, opts: useStaticBridge(configureResource("aws_memorydb_parameter_group", ``)),
			inputs: props{"description": `"Managed by Terraform"`}, expectedCodes: []string{"state-explicitly"},
		},
		{
			name: "a value outside an enumeration", tfType: "aws_autoscaling_group", attributes: `{"id":"g","region":"r","enabled_metrics":["WarmPoolMinSize"]}`,
			expectedCodes: []string{"package-limit"},
		},
		{
			name: "a value inside an enumeration", tfType: "aws_autoscaling_group", attributes: `{"id":"g","region":"r","enabled_metrics":["GroupMinSize"]}`,
			absentCodes: []string{"package-limit"},
		},
		{
			name: "endpoints", tfType: "aws_iam_user", attributes: `{"id":"u"}`, expectedCodes: []string{"package-limit"},
			opts: convert.Options{Settings: []convert.Setting{{Provider: "aws", Name: "endpoints", Value: `[{"iam":"http://localhost"}]`}}},
		},
		{
			name: "the subscription inferred from IDs", tfType: "azurerm_resource_group", attributes: `{"id":"` + inGroup + `"}`,
			config: props{"subscriptionId": `"s1"`}, expectedCodes: []string{"provider-config-inferred"},
		},
		{
			name: "a queue's namespace", tfType: "azurerm_servicebus_queue",
			attributes: `{"id":"` + inGroup + `/providers/Microsoft.ServiceBus/namespaces/n/queues/q"}`,
			outputs:    props{"namespaceName": `"n"`, "resourceGroupName": `"g"`}, inputs: props{"namespaceName": absent},
		},
	})
}

func TestStaticPackageRejectsUnsupportedResources(t *testing.T) {
	nested := func(levels int) string {
		return `"rule":[{"statement":[` + strings.Repeat(`{"not_statement":[{"statement":[`, levels) + `{"label_match_statement":[{"key":"k"}]}` +
			strings.Repeat(`]}]}`, levels) + `]}]`
	}
	for _, c := range []struct {
		tfType, attributes string
		fails              bool
	}{
		{"aws_quicksight_template", `"definition":[{"data_set_configuration":[]}]`, true},
		{"aws_quicksight_template", `"definition":[{"data_set_configuration":[]}],"source_entity":[{}]`, false},
		{"aws_wafv2_rule_group", nested(3), true},
		{"aws_wafv2_rule_group", nested(2), false},
		{"aws_route53_resolver_endpoint", `"ip_address":[{"subnet_id":"a","ip":"1"},{"subnet_id":"a","ip":"2"}]`, true},
		{"aws_route53_resolver_endpoint", `"ip_address":[{"subnet_id":"a"},{"subnet_id":"b"}]`, false},
	} {
		state := testkit.EncodeState(testkit.Instance{Address: c.tfType + ".x", Attributes: `{"id":"x","region":"r",` + c.attributes + `}`})
		got := testkit.Convert(t, state, convert.Options{})
		testkit.ExpectEqual(t, c.attributes+" fails", got.Checkpoint == nil && got.ListDiagnostics("package-limit") != nil, c.fails)
		testkit.ExpectEqual(t, c.attributes+" converts for the dynamic bridge", testkit.Convert(t, state, dynamic).Checkpoint != nil, true)
	}
}
