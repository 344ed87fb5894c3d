package providers

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
)

var awsSubresources = subresourceTable{children: awsSubresourceTypes, parents: awsParentAttributes, keys: []string{"id", "arn"}, selectAttribute: getAWSRuleDirection}

var awsSubresourceTypes = map[string]subresourceType{
	"aws_api_gateway_rest_api_policy":             {"rest_api_id", []string{"policy"}},
	"aws_autoscaling_attachment":                  {"autoscaling_group_name", []string{"load_balancers", "target_group_arns"}},
	"aws_eip_association":                         {"allocation_id", []string{"instance", "network_interface"}},
	"aws_internet_gateway_attachment":             {"internet_gateway_id", []string{"vpc_id"}},
	"aws_kms_key_policy":                          {"key_id", []string{"policy"}},
	"aws_nat_gateway":                             {"allocation_id", []string{"network_interface"}},
	"aws_network_acl_association":                 {"network_acl_id", []string{"subnet_ids"}},
	"aws_network_acl_rule":                        {"network_acl_id", []string{"ingress", "egress"}},
	"aws_route":                                   {"route_table_id", []string{"route"}},
	"aws_secretsmanager_secret_policy":            {"secret_arn", []string{"policy"}},
	"aws_security_group_rule":                     {"security_group_id", []string{"ingress", "egress"}},
	"aws_sns_topic_policy":                        {"arn", []string{"policy"}},
	"aws_sqs_queue_policy":                        {"queue_url", []string{"policy"}},
	"aws_sqs_queue_redrive_allow_policy":          {"queue_url", []string{"redrive_allow_policy"}},
	"aws_sqs_queue_redrive_policy":                {"queue_url", []string{"redrive_policy"}},
	"aws_vpc_endpoint_policy":                     {"vpc_endpoint_id", []string{"policy"}},
	"aws_vpc_endpoint_route_table_association":    {"vpc_endpoint_id", []string{"route_table_ids"}},
	"aws_vpc_endpoint_security_group_association": {"vpc_endpoint_id", []string{"security_group_ids"}},
	"aws_vpc_endpoint_subnet_association":         {"vpc_endpoint_id", []string{"subnet_ids"}},
	"aws_vpc_security_group_egress_rule":          {"security_group_id", []string{"egress"}},
	"aws_vpc_security_group_ingress_rule":         {"security_group_id", []string{"ingress"}},
	"aws_vpn_gateway_route_propagation":           {"route_table_id", []string{"propagating_vgws"}},
}

var awsParentAttributes = map[string][]string{
	"aws_api_gateway_rest_api":   {"policy"},
	"aws_autoscaling_group":      {"load_balancers", "target_group_arns"},
	"aws_default_route_table":    {"route"},
	"aws_default_security_group": {"ingress", "egress"},
	"aws_eip":                    {"instance", "network_interface"},
	"aws_internet_gateway":       {"vpc_id"},
	"aws_kms_key":                {"policy"},
	"aws_network_acl":            {"ingress", "egress", "subnet_ids"},
	"aws_route_table":            {"route", "propagating_vgws"},
	"aws_secretsmanager_secret":  {"policy"},
	"aws_security_group":         {"ingress", "egress"},
	"aws_sns_topic":              {"policy"},
	"aws_sqs_queue":              {"policy", "redrive_allow_policy", "redrive_policy"},
	"aws_vpc_endpoint":           {"policy", "route_table_ids", "security_group_ids", "subnet_ids"},
}

// getAWSRuleDirection returns "ingress" or "egress" for the types that can be either.
func getAWSRuleDirection(in *translate.Instance) string {
	switch in.Type() {
	case "aws_security_group_rule":
		return in.GetPublicText("type")
	case "aws_network_acl_rule":
		return map[string]string{"true": "egress", "false": "ingress"}[in.GetPublicText("egress")]
	default:
		return ""
	}
}
