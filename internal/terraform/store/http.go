package store

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// httpBackend reads from a server of Terraform's HTTP backend, such as GitLab.
type httpBackend struct{ *originClient }

func (cs *Clients) openHTTP(_ context.Context, p location.Location) (remoteClient, error) {
	originURL := &url.URL{Scheme: p.Scheme, Host: p.Host}
	setting := p.Credentials.GetStringOrEnv
	address, err := url.Parse(os.Getenv("TF_HTTP_ADDRESS"))
	if err == nil && address.Host != "" && location.FormatOrigin(address) != location.FormatOrigin(originURL) {
		// The environment's credentials apply only to the origin of TF_HTTP_ADDRESS.
		setting = func(name string, _ ...string) string { return p.Credentials.GetString(name) }
	}
	config, err := newClientTLSConfig(
		setting("client_ca_certificate_pem", "TF_HTTP_CLIENT_CA_CERTIFICATE_PEM"),
		setting("client_certificate_pem", "TF_HTTP_CLIENT_CERTIFICATE_PEM"),
		setting("client_private_key_pem", "TF_HTTP_CLIENT_PRIVATE_KEY_PEM"))
	if err != nil {
		return nil, err
	}
	config.InsecureSkipVerify = p.Credentials.GetString("skip_cert_verification") == "true"
	username, password := setting("username", "TF_HTTP_USERNAME"), setting("password", "TF_HTTP_PASSWORD")
	headers := p.Credentials.GetBlock("headers")
	return httpBackend{cs.newOriginClient(originURL, config, func(request *http.Request) error {
		for name := range headers {
			request.Header.Set(name, headers.GetString(name))
		}
		if username != "" {
			request.SetBasicAuth(username, password)
		}
		return nil
	})}, nil
}

func newClientTLSConfig(authority, certificate, key string) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if authority != "" {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(authority)) {
			return nil, errors.New("the certificate authority is not PEM text. Check TF_HTTP_CLIENT_CA_CERTIFICATE_PEM")
		}
	}
	if certificate != "" || key != "" {
		pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
		if err != nil {
			return nil, errors.New("the client certificate and its key are not a pair in PEM. " +
				"Check TF_HTTP_CLIENT_CERTIFICATE_PEM and TF_HTTP_CLIENT_PRIVATE_KEY_PEM")
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func (h httpBackend) readState(ctx context.Context, p location.Location) ([]byte, error) {
	address := p.FormatAddress()
	if query := p.Credentials.GetString(location.QuerySetting); query != "" {
		address, _, _ = strings.Cut(address, "?")
		address += "?" + query
	}
	data, err := h.sendGet(ctx, address)
	status, _ := errors.AsType[statusError](err)
	switch {
	case status == http.StatusNotFound, err == nil && len(data) == 0:
		return nil, NewNoStateError("the server has no state at this address. Check the URL")
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return nil, fmt.Errorf("%w. Set TF_HTTP_USERNAME and TF_HTTP_PASSWORD, and unset TF_HTTP_ADDRESS if it specifies another host", err)
	}
	return data, describeRequestError(err)
}

// readLock always reports no lock, because the protocol reveals a lock only in response to a lock request.
func (httpBackend) readLock(context.Context, location.Location) (holder string, locked bool, err error) {
	return "", false, nil
}
