package store

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// getARMSetting returns the azurerm setting name, or else its ARM_ variable, or else the first non-empty variable in others.
func getARMSetting(s location.Settings, name string, others ...string) string {
	return s.GetStringOrEnv(name, append([]string{"ARM_" + strings.ToUpper(name)}, others...)...)
}

// readARMSettingOrFile returns the setting name, or else the content of the file in the setting name + "_file_path".
func readARMSettingOrFile(s location.Settings, name string) (string, error) {
	path := getARMSetting(s, name+"_file_path")
	if getARMSetting(s, name) != "" || path == "" {
		return getARMSetting(s, name), nil
	}
	text, err := fileio.ReadFile(s.ResolveFilePath(path))
	return strings.TrimSpace(string(text)), err
}

// newAzureCredential builds a credential from the azurerm settings and ARM_ variables, with the SDK's default chain as fallback.
func (cs *Clients) newAzureCredential(
	c location.Settings, cloud azureEnvironment, options azcore.ClientOptions,
) (azcore.TokenCredential, error) {
	tenant := getARMSetting(c, "tenant_id")
	client, clientErr := readARMSettingOrFile(c, "client_id")
	secret, secretErr := readARMSettingOrFile(c, "client_secret")
	assertion, assertionErr := readARMSettingOrFile(c, "oidc_token")
	if err := cmp.Or(clientErr, secretErr, assertionErr); err != nil {
		return nil, err
	}
	newAssertionCredential := func(get func(context.Context) (string, error)) (azcore.TokenCredential, error) {
		return azidentity.NewClientAssertionCredential(tenant, client, get,
			&azidentity.ClientAssertionCredentialOptions{ClientOptions: options})
	}
	job := getOIDCEndpoint(c)
	switch {
	case getARMSetting(c, "client_certificate") != "", getARMSetting(c, "client_certificate_path") != "":
		return newCertificateCredential(c, tenant, client, options)
	case secret != "":
		return azidentity.NewClientSecretCredential(tenant, client, secret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: options})
	case assertion != "":
		return newAssertionCredential(func(context.Context) (string, error) { return assertion, nil })
	case location.IsTrue(getARMSetting(c, "use_oidc")) && job.address != "" && job.token != "":
		return newAssertionCredential(func(ctx context.Context) (string, error) { return cs.requestOIDCToken(ctx, job, cloud.audience) })
	case location.IsTrue(getARMSetting(c, "use_aks_workload_identity")):
		workload := &azidentity.WorkloadIdentityCredentialOptions{ClientOptions: options, TenantID: tenant, ClientID: client}
		return azidentity.NewWorkloadIdentityCredential(workload)
	case location.IsTrue(getARMSetting(c, "use_msi")):
		if getARMSetting(c, "msi_endpoint") != "" {
			return nil, errors.New("msi_endpoint (ARM_MSI_ENDPOINT) is not supported; the Azure SDK reads MSI_ENDPOINT")
		}
		managed := &azidentity.ManagedIdentityCredentialOptions{ClientOptions: options}
		if client != "" {
			managed.ID = azidentity.ClientID(client)
		}
		return azidentity.NewManagedIdentityCredential(managed)
	case getARMSetting(c, "use_cli") != "" && !location.IsTrue(getARMSetting(c, "use_cli")) && os.Getenv("AZURE_FEDERATED_TOKEN_FILE") == "":
		return nil, errors.New("use_cli (ARM_USE_CLI) is false, and no other authentication method is configured")
	}
	return azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{ClientOptions: options, TenantID: tenant})
}

func newCertificateCredential(c location.Settings, tenant, client string, options azcore.ClientOptions) (azcore.TokenCredential, error) {
	data, err := base64.StdEncoding.DecodeString(getARMSetting(c, "client_certificate"))
	if err != nil {
		return nil, errors.New("client_certificate (ARM_CLIENT_CERTIFICATE) is not base64")
	}
	if len(data) == 0 {
		data, err = fileio.ReadFile(c.ResolveFilePath(getARMSetting(c, "client_certificate_path")))
		if err != nil {
			return nil, err
		}
	}
	var password []byte
	if text := getARMSetting(c, "client_certificate_password"); text != "" {
		password = []byte(text)
	}
	chain, key, err := azidentity.ParseCertificates(data, password)
	if err != nil {
		return nil, errors.New("the client certificate is neither PEM nor PKCS #12 with that password")
	}
	certificateOptions := &azidentity.ClientCertificateCredentialOptions{ClientOptions: options}
	return azidentity.NewClientCertificateCredential(tenant, client, chain, key, certificateOptions)
}

// oidcEndpoint is the endpoint from which a GitHub Actions or Azure Pipelines job requests its OIDC token.
type oidcEndpoint struct {
	address, token string
	// connection is the service connection of Azure Pipelines.
	connection string
}

func getOIDCEndpoint(c location.Settings) oidcEndpoint {
	return oidcEndpoint{
		address: getARMSetting(c, "oidc_request_url", "ACTIONS_ID_TOKEN_REQUEST_URL", "SYSTEM_OIDCREQUESTURI"),
		token:   getARMSetting(c, "oidc_request_token", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "SYSTEM_ACCESSTOKEN"),
		// OpenTofu and Terraform name this setting differently.
		connection: cmp.Or(c.GetString("ado_service_connection_id"), getARMSetting(c, "ado_pipeline_service_connection_id",
			"ARM_OIDC_AZURE_SERVICE_CONNECTION_ID", "AZURESUBSCRIPTION_SERVICE_CONNECTION_ID")),
	}
}

func (cs *Clients) requestOIDCToken(ctx context.Context, job oidcEndpoint, audience string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, job.address, nil)
	if err != nil {
		return "", signInError("oidc_request_url is not a URL")
	}
	query := request.URL.Query()
	if job.connection == "" {
		query.Set("audience", cmp.Or(query.Get("audience"), audience))
	} else {
		request.Method = http.MethodPost
		request.Header.Set("Content-Type", "application/json")
		query.Set("api-version", "7.1")
		query.Set("serviceConnectionId", job.connection)
	}
	request.URL.RawQuery = query.Encode()
	issuer := cs.newOriginClient(request.URL, nil, newBearerAuthorizer(job.token))
	defer issuer.close()
	data, err := issuer.sendRequest(request)
	var response struct{ Value, OIDCToken string }
	if err == nil && (json.Unmarshal(data, &response) != nil || response.Value+response.OIDCToken == "") {
		err = errMalformedResponse
	}
	if err != nil {
		return "", signInError("the CI system returned no OIDC token: " + simplifyError(err).Error())
	}
	return cmp.Or(response.Value, response.OIDCToken), nil
}

// signInError is a user-facing message for a failed token request.
type signInError string

func (e signInError) Error() string { return string(e) }

// NonRetriable prevents the Azure SDK from retrying the request that required the token.
func (signInError) NonRetriable() {}

// signInReason matches Entra ID's error description, or a signInError, in the SDK's error text.
var signInReason = regexp.MustCompile(`AADSTS\d+: [^.\\\r\n"]*|(the CI system returned no|oidc_request_url is) [^\r\n]*`)

// conciseErrorCredential replaces the SDK's authentication error, which lists Go types and quotes the response.
type conciseErrorCredential struct{ azcore.TokenCredential }

func (w conciseErrorCredential) GetToken(ctx context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	token, err := w.TokenCredential.GetToken(ctx, options)
	if err == nil {
		return token, nil
	}
	reason := cmp.Or(signInReason.FindString(err.Error()), "every authentication method failed")
	if _, failed := errors.AsType[*url.Error](err); failed {
		reason = simplifyError(err).Error()
	}
	return token, signInError(fmt.Sprintf("no Azure credentials were obtained: %s. %s", reason, azureSignInAdvice))
}
