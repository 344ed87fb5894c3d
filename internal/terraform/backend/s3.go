package backend

import (
	"cmp"
	"maps"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

var s3Kind = kind{
	resolveRoot: Backend.parseS3Settings,
	settings: knownSettings{
		supported: `bucket key workspace_key_prefix region profile use_lockfile dynamodb_table lock_table
			endpoint sts_endpoint dynamodb_endpoint endpoints.s3 endpoints.sts endpoints.dynamodb endpoints.sso sts_region
			use_path_style force_path_style use_fips_endpoint use_dualstack_endpoint skip_metadata_api_check
			allowed_account_ids forbidden_account_ids role_arn assume_role_duration_seconds assume_role_policy
			assume_role_policy_arns assume_role_tags assume_role_transitive_tag_keys ` + s3Credentials +
			qualifyNames("assume_role", "role_arn "+s3Session) +
			qualifyNames("assume_role_with_web_identity", "role_arn session_name duration policy policy_arns web_identity_token "+
				"web_identity_token_file"),
		ignored: `acl encrypt kms_key_id state_tags lock_tags skip_s3_checksum max_retries retry_mode iam_endpoint endpoints.iam
			skip_credentials_validation skip_region_validation skip_requesting_account_id skip_get_ec2_platforms use_legacy_workflow`,
		terragrunt: `s3_bucket_tags dynamodb_table_tags accesslogging_bucket_tags accesslogging_bucket_name accesslogging_target_prefix
			accesslogging_target_object_partition_date_source bucket_sse_algorithm bucket_sse_kms_key_id
			disable_bucket_update disable_aws_client_checksums enable_lock_table_ssencryption
			skip_bucket_versioning skip_bucket_ssencryption skip_bucket_accesslogging skip_bucket_root_access enable_bucket_root_access
			skip_bucket_enforced_tls skip_bucket_public_access_blocking skip_accesslogging_bucket_acl skip_accesslogging_bucket_policy
			skip_accesslogging_bucket_enforced_tls skip_accesslogging_bucket_public_access_blocking skip_accesslogging_bucket_ssencryption`,
	},
	variables: map[string][]string{
		"profile": {"AWS_PROFILE"}, "region": {"AWS_REGION", "AWS_DEFAULT_REGION"},
		"endpoint":   {"AWS_ENDPOINT_URL_S3", "AWS_S3_ENDPOINT", "AWS_ENDPOINT_URL"},
		"access_key": {"AWS_ACCESS_KEY_ID"}, "secret_key": {"AWS_SECRET_ACCESS_KEY"}, "token": {"AWS_SESSION_TOKEN"},
	},
}

// These settings are omitted from a location string, and reloaded from the backend record.
const (
	//nolint:gosec // the names of settings
	s3Credentials = `access_key secret_key token sse_customer_key external_id session_name
		shared_credentials_file shared_credentials_files shared_config_files
		custom_ca_bundle insecure http_proxy https_proxy no_proxy ec2_metadata_service_endpoint ec2_metadata_service_endpoint_mode`
	s3Session = "external_id session_name source_identity duration policy policy_arns tags transitive_tag_keys"
)

func (b Backend) parseS3Settings() (location.Location, error) {
	c, endpoints, role := b.Config, b.Config.GetBlock("endpoints"), b.getS3Role()
	p := location.Location{Scheme: location.SchemeS3, Host: c.GetString("bucket"), Path: c.GetString("key")}
	p.Options = location.BuildOptions(map[string]string{
		location.OptionRegion:       c.GetString("region"),
		location.OptionProfile:      c.GetString("profile"),
		location.OptionEndpoint:     cmp.Or(endpoints.GetString("s3"), c.GetString("endpoint")),
		location.OptionPathStyle:    cmp.Or(c.GetString("use_path_style"), c.GetString("force_path_style")),
		location.OptionSTSEndpoint:  cmp.Or(endpoints.GetString("sts"), c.GetString("sts_endpoint")),
		location.OptionSTSRegion:    c.GetString(location.OptionSTSRegion),
		location.OptionLockTable:    cmp.Or(c.GetString("dynamodb_table"), c.GetString("lock_table")),
		location.OptionLockEndpoint: cmp.Or(endpoints.GetString("dynamodb"), c.GetString("dynamodb_endpoint")),
	})
	for _, name := range []string{location.OptionLockFile, location.OptionFIPS, location.OptionDualStack, location.OptionSkipMetadata} {
		if c.IsEnabled(name) {
			p.Options.Set(name, "true")
		}
	}
	for _, name := range []string{location.OptionAllowedAccounts, location.OptionForbiddenAccounts} {
		for _, account := range c.GetStrings(name) {
			p.Options.Add(name, account)
		}
	}
	for _, arn := range []string{b.OuterRole, role.GetString("role_arn")} {
		if arn != "" {
			p.Options.Add(location.OptionRole, arn)
		}
	}
	if prefix, isSet := c["workspace_key_prefix"].(string); isSet && prefix != location.EnvMarker {
		p.Options.Set(location.OptionWorkspacePrefix, cleanPrefix(prefix))
	}
	all := location.Settings{location.SSOSetting: endpoints.GetString("sso")}
	maps.Copy(all, c)
	maps.Copy(all, role)
	p.Credentials = all.FilterByName(append(strings.Fields(s3Credentials+" "+s3Session), location.SSOSetting, "assume_role_with_web_identity")...)
	return p, b.requireSettings("bucket", "key")
}

// getS3Role returns the assume_role block, merged with the equivalent top-level settings of older releases.
func (b Backend) getS3Role() location.Settings {
	c := b.Config
	role := location.Settings{"role_arn": c["role_arn"]}
	for _, name := range []string{"policy", "policy_arns", "tags", "transitive_tag_keys"} {
		role[name] = c["assume_role_"+name]
	}
	if seconds := c.GetString("assume_role_duration_seconds"); seconds != "" {
		role["duration"] = seconds + "s"
	}
	maps.Copy(role, c.GetBlock("assume_role").FilterByName(strings.Fields("role_arn "+s3Session)...))
	return role
}
