package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

const (
	readOnlyScope = "https://www.googleapis.com/auth/devstorage.read_only"
	// cloudScope is the only scope that permits impersonation.
	cloudScope      = "https://www.googleapis.com/auth/cloud-platform"
	serviceAccounts = "projects/-/serviceAccounts/"
)

// readPathOrContents returns the content of the file that value specifies, or value itself if there is no such file.
func readPathOrContents(c location.Settings, value string) ([]byte, error) {
	if value != "" && fileio.IsFile(c.ResolveFilePath(value)) {
		return fileio.ReadFile(c.ResolveFilePath(value))
	}
	return []byte(value), nil
}

func newGoogleAuthorizer(tokens oauth2.TokenSource) func(*http.Request) error {
	return func(request *http.Request) error {
		token, err := tokens.Token()
		if err != nil {
			return fmt.Errorf("the Google credentials returned no token: %w. "+
				"Renew them, as with `gcloud auth application-default login`", simplifyError(err))
		}
		token.SetAuthHeader(request)
		return nil
	}
}

// newGoogleTokenSource selects credentials with the same precedence as the gcs backend.
func (cs *Clients) newGoogleTokenSource(ctx context.Context, p location.Location) (oauth2.TokenSource, error) {
	// A token source retains its context, and outlives the fetch that created it.
	ctx = context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, &http.Client{Timeout: responseTimeout})
	target := cmp.Or(p.Options.Get(location.OptionImpersonate),
		os.Getenv("GOOGLE_BACKEND_IMPERSONATE_SERVICE_ACCOUNT"), os.Getenv("GOOGLE_IMPERSONATE_SERVICE_ACCOUNT"))
	if target == "" {
		return newBaseTokenSource(ctx, p.Credentials, readOnlyScope)
	}
	baseTokens, err := newBaseTokenSource(ctx, p.Credentials, cloudScope)
	if err != nil {
		return nil, err
	}
	iam := &url.URL{Scheme: location.SchemeHTTPS, Host: "iamcredentials." + location.GoogleUniverse}
	return oauth2.ReuseTokenSource(nil, impersonatedTokenSource{
		iam:    cs.newOriginClient(iam, nil, newGoogleAuthorizer(baseTokens)),
		target: target, delegates: p.Credentials.GetStrings("impersonate_service_account_delegates"),
	}), nil
}

func newBaseTokenSource(ctx context.Context, c location.Settings, scope string) (oauth2.TokenSource, error) {
	if token := c.GetStringOrEnv("access_token", "GOOGLE_OAUTH_ACCESS_TOKEN"); token != "" {
		return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token}), nil
	}
	key, err := readPathOrContents(c, c.GetStringOrEnv("credentials", "GOOGLE_BACKEND_CREDENTIALS", "GOOGLE_CREDENTIALS"))
	if err != nil {
		return nil, err
	}
	var found *google.Credentials
	var file struct{ Type google.CredentialsType }
	switch {
	case len(key) == 0:
		found, err = google.FindDefaultCredentials(ctx, scope)
	case json.Unmarshal(key, &file) != nil:
		return nil, errors.New("the credentials are neither JSON nor the name of a JSON file")
	case file.Type == google.ServiceAccount:
		found, err = google.CredentialsFromJSONWithType(ctx, key, file.Type, scope)
	default:
		// An external account's token exchange requires cloudScope.
		found, err = google.CredentialsFromJSONWithType(ctx, key, file.Type, cloudScope)
	}
	switch {
	case err == nil:
		return found.TokenSource, nil
	case errors.Is(simplifyError(err), errMalformedResponse):
		return nil, errors.New("the credentials do not match the format of Google's key files")
	}
	return nil, err
}

// impersonatedTokenSource requests a service account's tokens from the IAM Credentials API.
type impersonatedTokenSource struct {
	iam       *originClient
	target    string
	delegates []string
}

func (i impersonatedTokenSource) Token() (*oauth2.Token, error) {
	payload := struct {
		Scope     []string `json:"scope"`
		Delegates []string `json:"delegates,omitempty"`
	}{Scope: []string{readOnlyScope}}
	for _, delegate := range i.delegates {
		payload.Delegates = append(payload.Delegates, serviceAccounts+delegate)
	}
	body, err := json.Marshal(payload)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), responseTimeout)
	defer cancel()
	defer i.iam.close()
	address := i.iam.origin + "/v1/" + serviceAccounts + url.PathEscape(i.target) + ":generateAccessToken"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	data, err := i.iam.sendRequest(request)
	if err != nil {
		return nil, fmt.Errorf("impersonating %s, which requires the role Service Account Token Creator, failed: %w", i.target, simplifyError(err))
	}
	var response struct {
		AccessToken string
		ExpireTime  time.Time
	}
	if json.Unmarshal(data, &response) != nil || response.AccessToken == "" {
		return nil, errMalformedResponse
	}
	return &oauth2.Token{AccessToken: response.AccessToken, Expiry: response.ExpireTime}, nil
}
