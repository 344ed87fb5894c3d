package backend

import (
	"path"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

var gcsKind = kind{
	resolveRoot: Backend.parseGCSSettings,
	settings: knownSettings{
		supported:   "bucket prefix storage_custom_endpoint impersonate_service_account " + gcsCredentials,
		ignored:     "kms_encryption_key project region",
		terragrunt:  "location gcs_bucket_labels skip_bucket_versioning skip_bucket_creation enable_bucket_policy_only",
		unsupported: "universe_domain path",
	},
	variables: map[string][]string{
		"access_token": {"GOOGLE_OAUTH_ACCESS_TOKEN"}, "credentials": {"GOOGLE_BACKEND_CREDENTIALS", "GOOGLE_CREDENTIALS"},
		"impersonate_service_account": {"GOOGLE_BACKEND_IMPERSONATE_SERVICE_ACCOUNT", "GOOGLE_IMPERSONATE_SERVICE_ACCOUNT"},
		"storage_custom_endpoint":     {"GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT", "GOOGLE_STORAGE_CUSTOM_ENDPOINT"},
	},
}

// These settings are omitted from a location string, and reloaded from the backend record.
const gcsCredentials = "access_token credentials encryption_key impersonate_service_account_delegates"

func (b Backend) parseGCSSettings() (location.Location, error) {
	c := b.Config
	return location.Location{
		Scheme: location.SchemeGCS, Host: c.GetString("bucket"),
		Path: path.Join(cleanPrefix(c.GetString("prefix")), location.DefaultWorkspace+location.StateSuffix),
		Options: location.BuildOptions(map[string]string{
			location.OptionEndpoint: c.GetString("storage_custom_endpoint"), location.OptionImpersonate: c.GetString("impersonate_service_account"),
		}),
		Credentials: c.FilterByName(strings.Fields(gcsCredentials)...),
	}, b.requireSettings("bucket")
}
