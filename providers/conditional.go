package providers

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
)

// conditionalAttribute is an attribute that may be configured only if the top-level setting contains one of the "|"-separated allowedValues.
// If allowedValues is empty, any non-zero setting allows it.
type conditionalAttribute struct{ path, setting, allowedValues string }

var listenerConditions = []conditionalAttribute{
	{"mutual_authentication.advertise_trust_store_ca_names", "mutual_authentication", `"verify"`},
	{"mutual_authentication.ignore_client_certificate_expiry", "mutual_authentication", `"verify"`},
}

// conditionalAttributes lists those that a provider always stores, and rejects only when it plans, which the catalog's probes do not detect.
var conditionalAttributes = map[string][]conditionalAttribute{
	"aws_alb_listener":                   listenerConditions,
	"aws_comprehend_document_classifier": {{"input_data_config.label_delimiter", "mode", "MULTI_LABEL"}},
	"aws_ebs_volume_copy":                {{"iops", "volume_type", "gp3|io1|io2"}, {"throughput", "volume_type", "gp3"}},
	"aws_elasticache_replication_group":  {{"auth_token_update_strategy", "auth_token", ""}},
	"aws_lb_listener":                    listenerConditions,
	"aws_nat_gateway":                    {{"secondary_private_ip_address_count", "connectivity_type", "private"}},
	"aws_sns_topic":                      {{"fifo_throughput_scope", "fifo_topic", "true"}},
	"aws_sns_topic_subscription":         {{"filter_policy_scope", "filter_policy", "{"}},
	"azurerm_mssql_database":             {{"min_capacity", "sku_name", "_S_"}, {"auto_pause_delay_in_minutes", "sku_name", "_S_"}},
}

func excludeConditionalAttributes(in *translate.Instance) {
	for _, d := range conditionalAttributes[in.Type()] {
		setting := string(in.Attribute(d.setting).AppendTo(nil))
		isInSetting := func(text string) bool { return strings.Contains(setting, text) }
		if !in.IsNonZero(d.setting) || !slices.ContainsFunc(strings.Split(d.allowedValues, "|"), isInSetting) {
			in.ExcludeInput(d.path)
		}
	}
}
