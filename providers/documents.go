package providers

// These data sources call no API and only render their arguments, so references in the arguments are preserved in the JSON.
var (
	awsDocuments    = map[string][]string{"aws_iam_policy_document": {"json", "minified_json"}}
	googleDocuments = map[string][]string{"google_iam_policy": {"policy_data"}}
)
