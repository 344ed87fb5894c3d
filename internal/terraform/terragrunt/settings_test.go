package terragrunt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

// The settings are those that Terragrunt 1.2.4 does not pass to OpenTofu.
func TestBootstrapSettingsAreIgnored(t *testing.T) {
	newTerragruntFetcher(t)
	for kind, c := range map[string]struct{ address, settings, expected string }{
		"s3": {`"bucket": "b", "key": "k"`, `s3_bucket_tags dynamodb_table_tags accesslogging_bucket_tags accesslogging_bucket_name
			accesslogging_target_prefix accesslogging_target_object_partition_date_source bucket_sse_algorithm bucket_sse_kms_key_id
			disable_aws_client_checksums disable_bucket_update enable_bucket_root_access enable_lock_table_ssencryption
			skip_accesslogging_bucket_acl skip_accesslogging_bucket_enforced_tls skip_accesslogging_bucket_policy
			skip_accesslogging_bucket_public_access_blocking skip_accesslogging_bucket_ssencryption skip_bucket_accesslogging
			skip_bucket_enforced_tls skip_bucket_public_access_blocking skip_bucket_root_access skip_bucket_ssencryption
			skip_bucket_versioning`, "s3://b/k"},
		"gcs": {
			`"bucket": "b"`, "enable_bucket_policy_only gcs_bucket_labels location project skip_bucket_creation skip_bucket_versioning",
			"gs://b/default.tfstate",
		},
		"azurerm": {`"storage_account_name": "account", "container_name": "states", "key": "k"`, `access_tier account_kind
			account_replication_type account_tier allow_blob_public_access assign_blob_data_role enable_soft_delete location
			minimum_tls_version msi_resource_id principal_id skip_container_creation skip_resource_group_creation
			skip_storage_account_creation skip_versioning soft_delete_retention_days tags`, "azblob://states/k?storage_account=account"},
	} {
		settings := `"` + strings.Join(strings.Fields(c.settings), `": true, "`) + `": true`
		dir := storetest.WriteTree(t, map[string]string{
			"terragrunt.hcl": fmt.Sprintf(`{"remote_state": {"backend": %q, "config": {%s, %s}}}`, kind, c.address, settings),
		})
		p, err := source.Resolver{Units: terragrunt.Reader{MayRun: true, Renders: new(terragrunt.RenderCache)}}.ResolveDirectory(t.Context(), dir, "")
		storetest.RequireNoError(t, err)
		testkit.ExpectEqual(t, "the location", p.String(), c.expected)
	}
}
