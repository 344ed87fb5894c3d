package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/sso"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
	"golang.org/x/net/http/httpproxy"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

type awsOption = func(*config.LoadOptions) error

// loadAWSConfig returns the configuration that the s3 backend would use, and verifies that credentials can be retrieved.
func (cs *Clients) loadAWSConfig(ctx context.Context, p location.Location) (aws.Config, *http.Transport, error) {
	options, err := buildAWSNetworkOptions(p)
	if err != nil {
		return aws.Config{}, nil, err
	}
	options = append(options, config.WithRegion(p.Options.Get(location.OptionRegion)), config.WithLogger(logging.Nop{}),
		config.WithRetryer(cs.newAWSRetryer))
	cfg, err := config.LoadDefaultConfig(ctx, append(options, buildAWSCredentialOptions(p)...)...)
	if err != nil {
		return cfg, nil, fmt.Errorf("the AWS configuration cannot be loaded: %w. Check the profile's name in ~/.aws/config", err)
	}
	cfg.Region = cmp.Or(cfg.Region, "us-east-1")
	transport := newTransport(nil)
	if built, ok := cfg.HTTPClient.(*awshttp.BuildableClient); ok {
		transport = built.GetTransport()
	}
	cfg.HTTPClient = newSDKClient(transport)
	assumeRoles(&cfg, p)
	_, err = cfg.Credentials.Retrieve(ctx)
	if _, ok := errors.AsType[*processcreds.ProviderError](err); ok {
		// The SDK's message quotes the command's output, which may be secret.
		return cfg, nil, errors.New("the AWS profile's credential_process returned no credentials. Run that command for details")
	}
	if err != nil {
		const remedy = "Set AWS_PROFILE or AWS_ACCESS_KEY_ID, run `aws sso login`, or check the role's trust policy"
		return cfg, nil, fmt.Errorf("no AWS credentials were obtained: %w. %s", simplifyError(err), remedy)
	}
	return cfg, transport, checkAccount(ctx, cfg, p)
}

// buildAWSNetworkOptions converts p's proxy, TLS and endpoint settings to SDK options.
func buildAWSNetworkOptions(p location.Location) ([]awsOption, error) {
	c, proxies := p.Credentials, httpproxy.FromEnvironment()
	proxies.HTTPProxy = cmp.Or(c.GetString("http_proxy"), proxies.HTTPProxy)
	proxies.HTTPSProxy = cmp.Or(c.GetString("https_proxy"), proxies.HTTPSProxy)
	proxies.NoProxy = cmp.Or(c.GetString("no_proxy"), proxies.NoProxy)
	proxyFor := proxies.ProxyFunc()
	// The SDK applies a custom CA bundle only to a BuildableClient.
	client := awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
		t.ResponseHeaderTimeout = responseTimeout
		t.Proxy = func(request *http.Request) (*url.URL, error) { return proxyFor(request.URL) }
		t.TLSClientConfig.InsecureSkipVerify = c.IsEnabled("insecure")
	})
	options := []awsOption{config.WithHTTPClient(client)}
	if path := c.GetStringOrEnv("custom_ca_bundle", "AWS_CA_BUNDLE"); path != "" {
		bundle, err := fileio.ReadFile(resolveAWSPath(c, path))
		if err != nil {
			return nil, fmt.Errorf("%w. Check custom_ca_bundle and AWS_CA_BUNDLE", err)
		}
		options = append(options, config.WithCustomCABundle(bytes.NewReader(bundle)))
	}
	if p.IsEnabled(location.OptionFIPS) {
		options = append(options, config.WithUseFIPSEndpoint(aws.FIPSEndpointStateEnabled))
	}
	if p.IsEnabled(location.OptionDualStack) {
		options = append(options, config.WithUseDualStackEndpoint(aws.DualStackEndpointStateEnabled))
	}
	return options, nil
}

// buildAWSCredentialOptions converts the settings that select the base credentials to SDK options.
func buildAWSCredentialOptions(p location.Location) []awsOption {
	c := p.Credentials
	options := []awsOption{
		config.WithSharedConfigProfile(p.Options.Get(location.OptionProfile)),
		config.WithSharedCredentialsFiles(resolveAWSPaths(c, "AWS_SHARED_CREDENTIALS_FILE", "shared_credentials_files",
			"shared_credentials_file")),
		config.WithSharedConfigFiles(resolveAWSPaths(c, "AWS_SHARED_CONFIG_FILE", "shared_config_files")),
		config.WithEC2IMDSEndpoint(c.GetStringOrEnv("ec2_metadata_service_endpoint", "AWS_EC2_METADATA_SERVICE_ENDPOINT", "AWS_METADATA_URL")),
		// A profile may assume a role or use SSO, with clients that the SDK creates internally.
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) {
			if client, ok := o.Client.(*sts.Client); ok {
				o.Client = sts.New(client.Options(), buildSTSOptions(p))
			}
		}),
		config.WithWebIdentityRoleCredentialOptions(func(o *stscreds.WebIdentityRoleOptions) {
			if client, ok := o.Client.(*sts.Client); ok {
				o.Client = sts.New(client.Options(), buildSTSOptions(p))
			}
		}),
		config.WithSSOProviderOptions(func(o *ssocreds.Options) {
			if client, ok := o.Client.(*sso.Client); ok {
				o.Client = sso.New(client.Options(), func(o *sso.Options) { setEndpoint(&o.BaseEndpoint, c.GetString(location.SSOSetting)) })
			}
		}),
	}
	if key := c.GetString("access_key"); key != "" {
		static := credentials.NewStaticCredentialsProvider(key, c.GetString("secret_key"), c.GetString("token"))
		options = append(options, config.WithCredentialsProvider(static))
	}
	if p.IsEnabled(location.OptionSkipMetadata) {
		options = append(options, config.WithEC2IMDSClientEnableState(imds.ClientDisabled))
	}
	if mode := c.GetString("ec2_metadata_service_endpoint_mode"); mode != "" {
		options = append(options, func(o *config.LoadOptions) error { return o.EC2IMDSEndpointMode.SetFromString(mode) })
	}
	return options
}

// setEndpoint overrides *endpoint with setting, or else with the first non-empty environment variable in variables.
func setEndpoint(endpoint **string, setting string, variables ...string) {
	for _, variable := range variables {
		setting = cmp.Or(setting, os.Getenv(variable))
	}
	if setting != "" {
		*endpoint = new(location.AddDefaultScheme(setting))
	}
}

func (cs *Clients) newAWSRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = failureAttempts
		o.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) {
			return cs.getRetryDelay(attempt), nil
		})
		// With the shared retry quota, failures for one state would prevent retries for the next.
		o.RateLimiter = ratelimit.None
		o.Retryables = append(o.Retryables, retry.RetryableHTTPStatusCode{Codes: map[int]struct{}{http.StatusTooManyRequests: {}}})
	})
}

// resolveAWSPath resolves a path of the s3 backend, the only backend that also expands $NAME and ${NAME}.
func resolveAWSPath(s location.Settings, path string) string {
	return s.ResolveFilePath(os.ExpandEnv(path))
}

// resolveAWSPaths resolves the paths in the settings names, or else in variable. It returns nil if there are none.
func resolveAWSPaths(s location.Settings, variable string, names ...string) []string {
	var paths []string
	for _, name := range names {
		paths = append(paths, s.GetStrings(name)...)
	}
	if path := os.Getenv(variable); paths == nil && path != "" {
		paths = []string{path}
	}
	for i, path := range paths {
		paths[i] = resolveAWSPath(s, path)
	}
	return paths
}
