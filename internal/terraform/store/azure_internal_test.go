package store

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	azcloud "github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func TestAzureEnvironmentSelectsDomain(t *testing.T) {
	storetest.IsolateCredentials(t)
	t.Setenv("ARM_ENVIRONMENT", "china")
	for name, expected := range map[string]string{"": "chinacloudapi.cn", "public": "windows.net", "dod": "usgovcloudapi.net"} {
		config := fmt.Sprintf(`{"storage_account_name": "a", "container_name": "c", "key": "k", "environment": %q}`, name)
		p, err := resolveBackend(storetest.WriteInitializedDir(t, storetest.BuildBackendRecord("azurerm", config)))
		storetest.RequireNoError(t, err)
		environment, err := getAzureEnvironment(p)
		storetest.RequireNoError(t, err)
		testkit.ExpectEqual(t, name, environment.domain, "blob.core."+expected)
	}
}

// serveEntraID is an in-memory fake of Entra ID. Its access token contains the client ID and the secret or assertion.
func serveEntraID(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch credential := r.FormValue("client_secret") + r.FormValue("client_assertion"); {
	case !strings.HasSuffix(r.URL.Path, "/token"):
		const document = `{"tenant_discovery_endpoint": "%[1]s/v2.0/.well-known/openid-configuration",
			"token_endpoint": "%[1]s/token", "authorization_endpoint": "%[1]s/authorize", "issuer": "%[1]s/v2.0"}`
		fmt.Fprintf(w, document, "https://login.test/tenant")
	case credential == storetest.Secret:
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprintf(w, `{"error": "invalid_client", "error_description": "AADSTS7000215: Invalid client secret provided. %s"}`,
			storetest.Secret)
	default:
		fmt.Fprintf(w, `{"access_token": "%s %s", "expires_in": 3600}`, r.FormValue("client_id"), credential)
	}
}

// inMemoryTransport serves the SDK's requests without a connection.
type inMemoryTransport http.HandlerFunc

func (h inMemoryTransport) Do(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h(recorder, r)
	response := recorder.Result()
	response.Request = r
	return response, nil
}

func TestAzureCredentialMatchesSettings(t *testing.T) {
	storetest.IsolateCredentials(t)
	job := storetest.StartServer(t, func(w http.ResponseWriter, r *http.Request) {
		switch query := r.URL.Query(); {
		case r.Header.Get("Authorization") != "Bearer job":
			w.WriteHeader(http.StatusUnauthorized)
		case r.Method == http.MethodPost:
			fmt.Fprintf(w, `{"oidcToken": "pipeline-%s"}`, query.Get("serviceConnectionId"))
		default:
			fmt.Fprintf(w, `{"value": "action-%s"}`, query.Get("audience"))
		}
	})
	dir := storetest.WriteTree(t, map[string]string{
		"id": "filed\n", "jwt": "pod", "empty.pem": string(pem.EncodeToMemory(&pem.Block{Type: "NONE"})),
	})
	storetest.Setenv(t, map[string]string{
		"ARM_TENANT_ID": "tenant", "ACTIONS_ID_TOKEN_REQUEST_URL": job.URL, "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "job",
		// No case may fall back to the SDK's default chain, which would query this machine's identity services.
		"ARM_USE_CLI": "false",
	})
	options := azcore.ClientOptions{
		Transport: inMemoryTransport(serveEntraID), Cloud: azcloud.Configuration{ActiveDirectoryAuthorityHost: "https://login.test/"},
	}
	token := func(c location.Settings) (string, error) {
		c[location.DirSetting] = dir
		identity, err := new(Clients).newAzureCredential(c, azureEnvironment{audience: "exchange"}, options)
		if err != nil {
			return "", err
		}
		token, err := conciseErrorCredential{identity}.GetToken(t.Context(), policy.TokenRequestOptions{Scopes: []string{"storage/.default"}})
		return token.Token, err
	}
	for expected, c := range map[string]location.Settings{
		"filed password":      {"client_id_file_path": "id", "client_secret": "password"},
		"app pod":             {"client_id": "app", "oidc_token_file_path": "jwt"},
		"app action-exchange": {"client_id": "app", "use_oidc": true},
		"app pipeline-7":      {"client_id": "app", "use_oidc": "1", "ado_service_connection_id": "7"},
	} {
		got, err := token(c)
		storetest.RequireNoError(t, err)
		testkit.ExpectEqual(t, "the token", got, expected)
	}
	for expected, c := range map[string]location.Settings{
		"AADSTS7000215: Invalid client secret":            {"client_id": "app", "client_secret": storetest.Secret},
		"returned no OIDC token: the server returned 401": {"client_id": "app", "use_oidc": true, "oidc_request_token": "old"},
		"neither PEM nor PKCS #12":                        {"client_id": "app", "client_certificate_path": "empty.pem"},
		"is not base64":                                   {"client_id": "app", "client_certificate": "%"},
		"msi_endpoint":                                    {"use_msi": true, "msi_endpoint": job.URL},
		"use_cli":                                         {},
	} {
		_, err := token(c)
		storetest.AssertUserFacingError(t, err, expected)
	}
}
