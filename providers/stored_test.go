package providers_test

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func TestInputsAreInferredWithoutConfiguration(t *testing.T) {
	checkRules(t, []ruleCase{
		{
			name: "a computed value that is not an allowed value", tfType: "aws_network_interface", attributes: `{"id":"n","region":"r","interface_type":"interface"}`,
			inputs: props{"interfaceType": absent}, expectedCodes: []string{"inputs-from-state"},
		},
		{
			name: "a computed value that is an allowed value", tfType: "aws_network_interface", attributes: `{"id":"n","region":"r","interface_type":"efa"}`,
			inputs: props{"interfaceType": `"efa"`},
		},
		{
			name: "a listener without mutual TLS", tfType: "aws_lb_listener", opts: dynamic,
			attributes: `{"id":"l","region":"r","mutual_authentication":[{"mode":"off","ignore_client_certificate_expiry":false}]}`,
			inputs:     props{"mutualAuthentication": `{"mode":"off"}`},
		},
		{
			name: "a strategy for no token", tfType: "aws_elasticache_replication_group",
			attributes: `{"id":"g","region":"r","auth_token":"","auth_token_update_strategy":"ROTATE"}`, inputs: props{"authTokenUpdateStrategy": absent},
		},
		{
			name: "a strategy for a token", tfType: "aws_elasticache_replication_group",
			attributes: `{"id":"g","region":"r","auth_token":"sixteen-letters!","auth_token_update_strategy":"SET"}`, inputs: props{"authTokenUpdateStrategy": `"SET"`},
		},
		{
			name: "a name that the upgrade moves", tfType: "aws_batch_compute_environment", attributes: `{"id":"e","region":"r","compute_environment_name":"e"}`,
			ignored: []string{"name"}, expectedCodes: []string{"older-state"},
		},
		{name: "an empty value that has gained a default", tfType: "azurerm_iothub", attributes: `{"id":"h","min_tls_version":""}`, expectedCodes: []string{"older-state"}},
		{name: "no inference warning for a random resource", tfType: "random_pet", attributes: `{"id":"p"}`, absentCodes: []string{"inputs-from-state"}},
		{
			name: "a default that the provider rejects", tfType: "azurerm_function_app_connection", attributes: `{"id":"c","client_type":"none"}`,
			inputs: props{"clientType": absent},
		},
		{
			name: "name takes precedence in a conflict", tfType: "azurerm_sentinel_alert_rule_anomaly_built_in", attributes: `{"id":"r","display_name":"d","name":"n"}`,
			inputs: props{"name": `"n"`, "displayName": absent},
		},
		{
			name: "a deprecated name", tfType: "azurerm_sentinel_alert_rule_fusion", attributes: `{"id":"r","name":"BuiltInFusion"}`,
			inputs: props{"name": `"BuiltInFusion"`},
		},
		{
			name: "a zero in an attribute's object may be required", tfType: "aws_security_group", opts: dynamic,
			attributes: `{"id":"g","region":"r","egress":[{"from_port":0,"to_port":0,"protocol":"-1"}]}`,
			inputs:     props{"egresses": `[{"fromPort":0,"protocol":"-1","toPort":0}]`},
		},
		{
			name: "an autoscaled count", tfType: "azurerm_kubernetes_cluster_node_pool", attributes: `{"id":"p","node_count":4,"auto_scaling_enabled":true}`,
			inputs: props{"nodeCount": absent},
		},
		{
			name: "a configured count", tfType: "azurerm_kubernetes_cluster_node_pool", attributes: `{"id":"p","node_count":4,"auto_scaling_enabled":false}`,
			inputs: props{"nodeCount": "4"},
		},
		{
			name: "an auto-resized disk", tfType: "google_sql_database_instance", opts: dynamic,
			attributes: `{"id":"d","settings":[{"tier":"t","disk_size":40,"disk_autoresize":true}]}`, adjusted: []string{"settings"},
			inputs: props{"settings": `{"connectionPoolConfigs":[],"databaseFlags":[],"diskAutoresize":true,"tier":"t"}`},
		},
		{
			name: "a capacity of a database that is not serverless", tfType: "azurerm_mssql_database", attributes: `{"id":"d","sku_name":"S0","min_capacity":1}`,
			inputs: props{"minCapacity": absent},
		},
		{
			name: "a capacity of a serverless database", tfType: "azurerm_mssql_database", attributes: `{"id":"d","sku_name":"GP_S_Gen5_2","min_capacity":1}`,
			inputs: props{"minCapacity": "1"},
		},
		{
			name: "pools as separate resources", tfType: "google_container_cluster", attributes: `{"id":"c","name":"n","node_pool":[{"name":"p"}]}`,
			others: []testkit.Instance{{Address: "google_container_node_pool.p", Attributes: `{"id":"p","cluster":"n"}`}},
			inputs: props{"nodePools": absent}, adjusted: []string{"node_pool"},
		},
		{
			name: "members as separate resources", tfType: "azuread_group", attributes: `{"id":"/groups/g","object_id":"g","members":["m"]}`,
			others: []testkit.Instance{{Address: "azuread_group_member.m", Attributes: `{"id":"m","group_object_id":"g"}`}},
			inputs: props{"members": absent},
		},
		{
			name: "a subscription that never expires", tfType: "google_pubsub_subscription", attributes: `{"id":"s","expiration_policy":[{"ttl":""}]}`,
			inputs: props{"expirationPolicy": `{"ttl":""}`},
		},
	})
}

func TestOlderProviderStateGetsNewDefaults(t *testing.T) {
	locked := dynamic
	locked.Configuration = &config.Configuration{LockedVersions: map[string]string{"registry.terraform.io/hashicorp/google": "7.9.0"}}
	checkRules(t, []ruleCase{
		{
			name: "a default is added to the outputs only", tfType: "google_pubsub_topic", attributes: `{"id":"t"}`, opts: dynamic,
			outputs: props{"deletionPolicy": `"DELETE"`}, inputs: props{"deletionPolicy": absent},
		},
		{
			name: "no default is added for the same provider version", tfType: "google_pubsub_topic", attributes: `{"id":"t"}`, opts: locked,
			outputs: props{"deletionPolicy": absent},
		},
		{
			name: "labels that predate the merged maps", tfType: "google_pubsub_topic", attributes: `{"id":"t","labels":{"a":"b"}}`, opts: dynamic,
			outputs: props{"terraformLabels": `{"a":"b"}`, "effectiveLabels": `{"a":"b"}`},
		},
		{
			name: "a collection that has become computed", tfType: "aws_route53_health_check", attributes: `{"id":"h","regions":null}`,
			outputs: props{"regions": `[]`}, adjusted: []string{"regions"},
		},
		{name: "a value that cannot be known", tfType: "google_bigtable_table_iam_member", attributes: `{"id":"m"}`, expectedCodes: []string{"older-state"}},
		{
			name: "an empty string from the plugin SDK", tfType: "google_storage_notification", attributes: `{"id":"n","object_name_prefix":""}`,
			inputs: props{"objectNamePrefix": absent},
		},
	})
}

func TestProactiveAttributionIsNotCopied(t *testing.T) {
	for bridge, expected := range map[convert.Bridge]string{convert.BridgeStatic: "CREATION_ONLY", convert.BridgeDynamic: "PROACTIVE"} {
		opts := newOptionsWithConfig(`provider "google" { terraform_attribution_label_addition_strategy = "PROACTIVE" }`)
		opts.Bridge = bridge
		converted := testkit.Convert(t, testkit.EncodeState(testkit.Instance{Address: "google_pubsub_topic.x"}), opts)
		inputs := converted.GetResource(t, converted.GetEntry(t, "google_pubsub_topic.x").Provider).Inputs
		if inputs["pulumiAttributionLabelAdditionStrategy"] != expected && inputs["terraformAttributionLabelAdditionStrategy"] != expected {
			t.Errorf("%s: the provider has %v, expected %s", bridge, inputs, expected)
		}
	}
}
