package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"strings"
	"sync"

	tfe "github.com/hashicorp/go-tfe"
	svchost "github.com/hashicorp/terraform-svchost"
	"github.com/hashicorp/terraform-svchost/disco"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// silenceLog discards the standard logger's output, because disco logs each request. Nothing else uses that logger.
var silenceLog = sync.OnceFunc(func() { log.SetOutput(io.Discard) })

// discoverAPIPath returns the API's base path, using Terraform's service discovery.
func (h *hcpClient) discoverAPIPath(ctx context.Context, originURL *url.URL) (string, error) {
	silenceLog()
	transport := &servicesTransport{ctx: ctx, client: h.originClient}
	services, name := disco.New(), svchost.Hostname(originURL.Host)
	services.Transport = transport
	if forced := findHostServices(h.host); forced != nil {
		services.ForceHostServices(name, forced)
	}
	host, err := services.Discover(name)
	if transport.failure != nil {
		return "", transport.failure
	}
	if err != nil {
		// Without a readable discovery document, the default path is used.
		return tfe.DefaultBasePath, nil
	}
	for _, service := range []string{"tfe.v2", "tfe.v2.1", "state.v2"} {
		api, err := host.ServiceURL(service)
		_, absent := errors.AsType[*disco.ErrServiceNotProvided](err)
		_, otherVersion := errors.AsType[*disco.ErrVersionNotSupported](err)
		switch {
		case absent, otherVersion:
			continue
		case err != nil:
			return "", errors.New("the host publishes a malformed address for its API. Check the host name")
		// disco resolves a relative path to an HTTPS URL, even for a loopback host.
		case location.FormatOrigin(api) != h.origin && location.FormatOrigin(api) != location.SchemeHTTPS+"://"+originURL.Host:
			return "", fmt.Errorf("service discovery specifies the API host %s, which is not the token's host. "+
				"Specify that host instead, with a token for it", api.Host)
		}
		return strings.TrimSuffix(api.Path, "/") + "/", nil
	}
	return tfe.DefaultBasePath, nil
}

// servicesTransport fetches the discovery document for disco, whose own client
// has no context, supports only HTTPS, and converts errors to strings.
type servicesTransport struct {
	ctx     context.Context
	client  *originClient
	failure error
}

func (t *servicesTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	data, err := t.client.sendGet(t.ctx, t.client.origin+request.URL.Path)
	if status, _ := errors.AsType[statusError](err); status != http.StatusNotFound {
		t.failure = err
	}
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: http.StatusOK, Request: request,
		Header: http.Header{"Content-Type": {"application/json"}},
		Body:   io.NopCloser(bytes.NewReader(data)),
	}, nil
}
