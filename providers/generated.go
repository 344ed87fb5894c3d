package providers

import "github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"

// generatedAttributes maps a type to the optional attribute other than `name` for which the static package computes
// a value when a program omits it. The source is each built-in package's resources.go; a plugin's mapping has its own.
var generatedAttributes = map[string]string{
	"aws_cloudwatch_event_target":      "target_id",
	"aws_db_instance":                  "identifier",
	"aws_efs_file_system":              "creation_token",
	"aws_eks_node_group":               "node_group_name",
	"aws_key_pair":                     "key_name",
	"aws_lambda_permission":            "statement_id",
	"aws_s3_bucket":                    "bucket",
	"azurerm_network_watcher_flow_log": "location",
}

func markGeneratedValues(in *translate.Instance) {
	if name := generatedAttributes[in.Type()]; name != "" && in.Provider.Static {
		in.MarkGenerated(name)
	}
}
