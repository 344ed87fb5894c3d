package location

// The values of Location.Scheme.
const (
	SchemeFile  = "file"
	SchemeS3    = "s3"
	SchemeGCS   = "gs"
	SchemeAzure = "azblob"
	SchemeTFE   = "tfe"
	SchemeHTTP  = "http"
	SchemeHTTPS = "https"
)

// The query parameters of a location. None contains a secret.
const (
	OptionRegion          = "region"
	OptionEndpoint        = "endpoint"
	OptionPathStyle       = "path_style"
	OptionProfile         = "profile"
	OptionRole            = "role"
	OptionWorkspacePrefix = "workspace_prefix"
	OptionSTSEndpoint     = "sts_endpoint"
	OptionLockTable       = "dynamodb_table"
	OptionLockEndpoint    = "dynamodb_endpoint"
	OptionImpersonate     = "impersonate"
	OptionAccount         = "storage_account"
	OptionEnvironment     = "environment"
	// These have the names of the s3 backend's settings.
	OptionLockFile          = "use_lockfile"
	OptionFIPS              = "use_fips_endpoint"
	OptionDualStack         = "use_dualstack_endpoint"
	OptionSkipMetadata      = "skip_metadata_api_check"
	OptionSTSRegion         = "sts_region"
	OptionAllowedAccounts   = "allowed_account_ids"
	OptionForbiddenAccounts = "forbidden_account_ids"
	// OptionCredentials is the path of the backend record that contains the backend's credentials.
	OptionCredentials = "credentials_from"
)

var schemeOptions = map[string][]string{
	SchemeS3: {
		OptionRegion, OptionEndpoint, OptionPathStyle, OptionProfile, OptionRole, OptionWorkspacePrefix,
		OptionSTSEndpoint, OptionLockTable, OptionSTSRegion, OptionLockEndpoint, OptionLockFile,
		OptionFIPS, OptionDualStack, OptionSkipMetadata, OptionAllowedAccounts, OptionForbiddenAccounts, OptionCredentials,
	},
	SchemeGCS:   {OptionEndpoint, OptionImpersonate, OptionCredentials},
	SchemeAzure: {OptionAccount, OptionEndpoint, OptionEnvironment, OptionCredentials},
	SchemeTFE:   {OptionCredentials},
}

var endpointOptions = []string{OptionEndpoint, OptionSTSEndpoint, OptionLockEndpoint}

var booleanOptions = []string{OptionPathStyle, OptionLockFile, OptionFIPS, OptionDualStack, OptionSkipMetadata}

// Defaults for a location that specifies no environment, universe or host.
const (
	AzurePublic    = "public"
	GoogleUniverse = "googleapis.com"
	HCPHost        = "app.terraform.io"
)
