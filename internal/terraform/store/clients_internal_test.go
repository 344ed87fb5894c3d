package store

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func TestS3EnablesFIPSAndDualStackEndpoints(t *testing.T) {
	storetest.IsolateCredentials(t)
	const config = `{"bucket": "b", "key": "k", "region": "us-east-1", "use_fips_endpoint": true, "use_dualstack_endpoint": true}`
	p, err := resolveBackend(storetest.WriteInitializedDir(t, storetest.BuildBackendRecord("s3", config)))
	storetest.RequireNoError(t, err)
	// With a region and a static key, openS3 sends no request.
	opened, err := new(Clients).openS3(t.Context(), p)
	storetest.RequireNoError(t, err)
	b, _ := opened.(*bucket)
	store, _ := b.store.(*s3Store)
	options := store.client.Options().EndpointOptions
	testkit.ExpectEqual(t, "FIPS", options.UseFIPSEndpoint, aws.FIPSEndpointStateEnabled)
	testkit.ExpectEqual(t, "dual stack", options.UseDualStackEndpoint, aws.DualStackEndpointStateEnabled)
}

func TestGCSImpersonatesServiceAccount(t *testing.T) {
	server := storetest.StartServer(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		call := fmt.Sprint(r.Method, " ", r.URL.Path, " ", r.Header.Get("Authorization"), " ", string(body))
		if call != `POST /v1/projects/-/serviceAccounts/state@p:generateAccessToken Bearer own `+
			`{"scope":["`+readOnlyScope+`"],"delegates":["projects/-/serviceAccounts/via@p"]}` {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(w, `{"accessToken": "acting", "expireTime": "2100-01-01T00:00:00Z"}`)
	})
	address, err := url.Parse(server.URL)
	storetest.RequireNoError(t, err)
	source := impersonatedTokenSource{iam: new(Clients).newOriginClient(address, nil, newBearerAuthorizer("own")), target: "state@p", delegates: []string{"via@p"}}
	token, err := source.Token()
	storetest.RequireNoError(t, err)
	testkit.ExpectEqual(t, "the token", fmt.Sprint(token.AccessToken, " ", token.Expiry.Year()), "acting 2100")
	source.target = "other@p"
	_, err = source.Token()
	storetest.AssertErrorContains(t, err, "impersonating other@p", "403")
}

func TestParseRetryAfterClampsDelay(t *testing.T) {
	for text, expected := range map[string]time.Duration{
		"2": 2 * time.Second, "0.25": 250 * time.Millisecond, "1e99": maxRetryDelay, "NaN": 0, "soon": 0,
	} {
		testkit.ExpectEqual(t, text, parseRetryAfter(http.Header{"Retry-After": {text}}), expected)
	}
}

func TestFindHostTokenAppliesPrecedence(t *testing.T) {
	storetest.IsolateCredentials(t)
	const host = "my-tfe.example.test"
	home := os.Getenv("HOME")
	t.Setenv("TFE_TOKEN", "provider")
	testkit.ExpectEqual(t, "a token meant for another host", findHostToken(host), "")
	testkit.ExpectEqual(t, "the provider's token", findHostToken(location.HCPHost), "provider")

	storetest.WriteFile(t, filepath.Join(home, ".terraformrc"), `
provider_installation {
  dev_overrides { "a/b" = "/c" }
}
credentials "other.test" { token = "other" }
credentials "my-tfe.example.test" {
  # token = "old"
  token = "configured"
}`)
	testkit.ExpectEqual(t, "the CLI configuration", findHostToken(host), "configured")

	storetest.WriteFile(t, filepath.Join(home, ".terraform.d/a.tfrc"), `credentials "my-tfe.example.test" { token = "earlier" }`)
	storetest.WriteFile(t, filepath.Join(home, ".terraform.d/damaged.tfrc"), `credentials "my-tfe.example.test" {`)
	storetest.WriteFile(t, filepath.Join(home, ".terraform.d/credentials.tfrc.json"),
		`{"credentials": {"My-TFE.example.test": {"token": "login"}}}`)
	testkit.ExpectEqual(t, "the credentials file", findHostToken(host), "login")

	t.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(home, ".terraformrc"))
	testkit.ExpectEqual(t, "a named configuration", findHostToken(host), "configured")

	testkit.ExpectEqual(t, "the variable's name", formatTokenVariable(host), "TF_TOKEN_my__tfe_example_test")
	t.Setenv("TF_TOKEN_MY__TFE_example_test", "variable")
	testkit.ExpectEqual(t, "the variable", findHostToken(host), "variable")
	testkit.ExpectEqual(t, "a longer host", findHostToken(host+".evil.test"), "")
}

func TestUnsupportedEndpointVariablesAreRejected(t *testing.T) {
	for _, name := range []string{
		"ARM_METADATA_HOSTNAME", "ARM_METADATA_HOST", "ARM_ENDPOINT", "ARM_USE_DNS_ZONE_ENDPOINT",
		"GOOGLE_BACKEND_UNIVERSE_DOMAIN", "GOOGLE_CLOUD_UNIVERSE_DOMAIN",
	} {
		t.Run(name, func(t *testing.T) {
			storetest.IsolateCredentials(t)
			t.Setenv(name, "1")
			_, azureErr := getAzureServiceURL(location.Location{}, azureEnvironment{})
			_, gcsErr := getGCSAPIRoot("")
			storetest.AssertErrorContains(t, errors.Join(azureErr, gcsErr), name, "not supported")
		})
	}
}

// resolveBackend returns the location of the default workspace of the backend that `init` recorded in dir.
func resolveBackend(dir string) (location.Location, error) {
	recorded, _, err := backend.ReadRecord(filepath.Join(backend.GetDataDir(dir), location.StateFile), dir)
	if err != nil {
		return location.Location{}, err
	}
	return recorded.ResolveWorkspace("default")
}
