package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"
	"github.com/aws/smithy-go/middleware"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// requireCredentials rejects a successful response without credentials, such as a login page, on which the SDK would panic.
func requireCredentials(
	ctx context.Context, input middleware.InitializeInput, next middleware.InitializeHandler,
) (middleware.InitializeOutput, middleware.Metadata, error) {
	output, metadata, err := next.HandleInitialize(ctx, input)
	var keys *ststypes.Credentials
	switch result := output.Result.(type) {
	case *sts.AssumeRoleOutput:
		keys = result.Credentials
	case *sts.AssumeRoleWithWebIdentityOutput:
		keys = result.Credentials
	default:
		return output, metadata, err
	}
	hasKeys := keys != nil && keys.AccessKeyId != nil && keys.SecretAccessKey != nil && keys.SessionToken != nil && keys.Expiration != nil
	if err == nil && !hasKeys {
		err = errMalformedResponse
	}
	return output, metadata, err
}

// webIdentityToken is a token that a backend specifies inline.
type webIdentityToken string

func (t webIdentityToken) GetIdentityToken() ([]byte, error) { return []byte(t), nil }

// assumeRoles assumes each role with the credentials of the previous one.
func assumeRoles(cfg *aws.Config, p location.Location) {
	c := p.Credentials
	if web := c.GetBlock("assume_role_with_web_identity"); web != nil {
		var token stscreds.IdentityTokenRetriever = webIdentityToken(web.GetStringOrEnv("web_identity_token", "AWS_WEB_IDENTITY_TOKEN"))
		if token == webIdentityToken("") {
			token = stscreds.IdentityTokenFile(resolveAWSPath(c, web.GetStringOrEnv("web_identity_token_file", "AWS_WEB_IDENTITY_TOKEN_FILE")))
		}
		client, role := sts.NewFromConfig(*cfg, buildSTSOptions(p)), web.GetStringOrEnv("role_arn", "AWS_ROLE_ARN")
		provider := stscreds.NewWebIdentityRoleProvider(client, role, token, func(o *stscreds.WebIdentityRoleOptions) {
			o.RoleSessionName = cmp.Or(web.GetString("session_name"), os.Getenv("AWS_ROLE_SESSION_NAME"), userAgent)
			o.Duration, o.Policy, o.PolicyARNs = parseSessionLimits(web)
		})
		cfg.Credentials = aws.NewCredentialsCache(provider)
	}
	roles := p.Options[location.OptionRole]
	for i, role := range roles {
		client := sts.NewFromConfig(*cfg, buildSTSOptions(p))
		cfg.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(client, role, func(o *stscreds.AssumeRoleOptions) {
			o.RoleSessionName = cmp.Or(c.GetString("session_name"), userAgent)
			// The session settings apply only to the last role, which is the backend's.
			if i == len(roles)-1 {
				setSessionOptions(o, c)
			}
		}))
	}
}

// setSessionOptions copies to o the session settings that a role's trust policy may require.
func setSessionOptions(o *stscreds.AssumeRoleOptions, role location.Settings) {
	o.ExternalID, o.SourceIdentity = toOptionalString(role.GetString("external_id")), toOptionalString(role.GetString("source_identity"))
	o.Duration, o.Policy, o.PolicyARNs = parseSessionLimits(role)
	o.TransitiveTagKeys = role.GetStrings("transitive_tag_keys")
	tags := role.GetBlock("tags")
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		o.Tags = append(o.Tags, ststypes.Tag{Key: &key, Value: new(tags.GetString(key))})
	}
}

func parseSessionLimits(role location.Settings) (duration time.Duration, policy *string, policies []ststypes.PolicyDescriptorType) {
	// `init` has already rejected a malformed duration. Zero selects the SDK's default.
	duration, _ = time.ParseDuration(role.GetString("duration"))
	for _, arn := range role.GetStrings("policy_arns") {
		policies = append(policies, ststypes.PolicyDescriptorType{Arn: &arn})
	}
	return duration, toOptionalString(strings.TrimSpace(role.GetString("policy"))), policies
}

func toOptionalString(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// checkAccount enforces the backend's allowed_account_ids and forbidden_account_ids.
func checkAccount(ctx context.Context, cfg aws.Config, p location.Location) error {
	allowed, forbidden := p.Options[location.OptionAllowedAccounts], p.Options[location.OptionForbiddenAccounts]
	if allowed == nil && forbidden == nil {
		return nil
	}
	caller, err := sts.NewFromConfig(cfg, buildSTSOptions(p)).GetCallerIdentity(ctx, nil)
	if err != nil {
		return fmt.Errorf("the backend restricts the AWS accounts, and STS did not return the caller's account: %w", describeRequestError(err))
	}
	const messageFormat = "the credentials belong to the AWS account %q, which %s does not allow. Use the credentials that Terraform uses"
	switch account := aws.ToString(caller.Account); {
	case slices.Contains(forbidden, account):
		return fmt.Errorf(messageFormat, account, location.OptionForbiddenAccounts)
	case allowed != nil && !slices.Contains(allowed, account):
		return fmt.Errorf(messageFormat, account, location.OptionAllowedAccounts)
	}
	return nil
}

func buildSTSOptions(p location.Location) func(*sts.Options) {
	return func(o *sts.Options) {
		setEndpoint(&o.BaseEndpoint, p.Options.Get(location.OptionSTSEndpoint), "AWS_ENDPOINT_URL_STS", "AWS_STS_ENDPOINT")
		o.Region = cmp.Or(p.Options.Get(location.OptionSTSRegion), o.Region)
		o.APIOptions = append(o.APIOptions, func(stack *middleware.Stack) error {
			return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("requireKeys", requireCredentials), middleware.Before)
		})
	}
}
