//go:build e2e

package harness

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

// The synthetic account of [Sandbox.WithAzure].
const (
	AzureTenant       = "00000000-0000-0000-0000-000000000001"
	AzureSubscription = "00000000-0000-0000-0000-000000000003"
)

// WithGoogle returns a sandbox with synthetic Google credentials. The provider can
// plan and preview, but cannot refresh or apply, because there is no API server.
func (s *Sandbox) WithGoogle(t *testing.T) *Sandbox {
	t.Helper()
	// Google's libraries bypass the proxy for requests to the metadata server.
	metadata := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(metadata.Close)
	return s.WithEnv("GOOGLE_OAUTH_ACCESS_TOKEN", "dummy").WithEnv("GCE_METADATA_HOST", metadata.Listener.Addr().String())
}

// WithAzure returns a sandbox with a synthetic managed identity. The provider can
// plan and preview, but cannot refresh or apply, because there is no API server.
func (s *Sandbox) WithAzure(t *testing.T) *Sandbox {
	t.Helper()
	identity := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token": %q, "expires_in": 86400, "token_type": "Bearer"}`, newAzureToken())
	}))
	t.Cleanup(identity.Close)
	return s.WithEnv("ARM_USE_MSI", "true").
		WithEnv("ARM_USE_CLI", "false").
		WithEnv("ARM_MSI_ENDPOINT", identity.URL).
		WithEnv("ARM_TENANT_ID", AzureTenant).
		WithEnv("ARM_SUBSCRIPTION_ID", AzureSubscription).
		WithEnv("ARM_RESOURCE_PROVIDER_REGISTRATIONS", "none").
		WithEnv("ARM_PROVIDER_ENHANCED_VALIDATION", "false")
}

// newAzureToken returns an unsigned JWT, from whose claims the provider reads its identity.
func newAzureToken() string {
	const caller = "00000000-0000-0000-0000-000000000002"
	encode := base64.RawURLEncoding.EncodeToString
	claims := fmt.Appendf(nil, `{"oid": %q, "appid": %q, "tid": %q}`, caller, caller, AzureTenant)
	return encode([]byte(`{"alg": "none"}`)) + "." + encode(claims) + "."
}
