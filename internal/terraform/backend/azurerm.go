package backend

import (
	"cmp"
	"maps"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

var azureKind = kind{
	resolveRoot: Backend.parseAzureSettings,
	settings: knownSettings{
		supported: `storage_account_name container_name key environment ` + azureCredentials + `
		use_cli arm_tenant_id arm_client_id arm_client_secret`,
		// Without a key or a SAS token, the blob is read with the identity's token, so no account key is requested.
		ignored: `resource_group_name subscription_id arm_subscription_id use_azuread_auth use_microsoft_graph
		snapshot encryption_scope timeout_seconds`,
		terragrunt: `location tags account_tier account_replication_type account_kind access_tier minimum_tls_version
		skip_resource_group_creation skip_storage_account_creation skip_container_creation skip_versioning
		enable_soft_delete soft_delete_retention_days allow_blob_public_access assign_blob_data_role principal_id msi_resource_id`,
		unsupported: "metadata_host endpoint lookup_blob_endpoint",
	},
	variables: map[string][]string{
		"access_key": {"ARM_ACCESS_KEY"}, "sas_token": {"ARM_SAS_TOKEN"},
		"environment": {"ARM_ENVIRONMENT"}, "metadata_host": {"ARM_METADATA_HOSTNAME", "ARM_METADATA_HOST"},
	},
}

// These settings are omitted from a location string, and reloaded from the backend record.
//
//nolint:gosec // the names of settings
const azureCredentials = `access_key sas_token customer_provided_key tenant_id client_id client_id_file_path
		client_secret client_secret_file_path client_certificate client_certificate_path client_certificate_password
		use_oidc oidc_token oidc_token_file_path oidc_request_url oidc_request_token
		ado_service_connection_id ado_pipeline_service_connection_id use_aks_workload_identity use_msi msi_endpoint`

func (b Backend) parseAzureSettings() (location.Location, error) {
	c := location.Settings{}
	maps.Copy(c, b.Config)
	// Terraform 0.11 prefixed these names with "arm_".
	for _, name := range []string{"tenant_id", "client_id", "client_secret"} {
		c[name] = cmp.Or(c.GetString(name), c.GetString("arm_"+name))
	}
	credentials := c.FilterByName(strings.Fields(azureCredentials)...)
	// use_cli is the only boolean setting that defaults to true.
	if c.GetString("use_cli") == "false" {
		withUseCLI := location.Settings{"use_cli": false}
		maps.Copy(withUseCLI, credentials)
		credentials = withUseCLI
	}
	return location.Location{
		Scheme: location.SchemeAzure, Host: c.GetString("container_name"), Path: c.GetString("key"),
		Options: location.BuildOptions(map[string]string{
			location.OptionAccount: c.GetString("storage_account_name"), location.OptionEnvironment: c.GetString("environment"),
		}),
		Credentials: credentials,
	}, b.requireSettings("storage_account_name", "container_name", "key")
}
