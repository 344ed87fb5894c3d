package store

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

const (
	userAgent       = "tfstate2pulumi"
	connectTimeout  = 20 * time.Second
	responseTimeout = time.Minute
	maxRedirects    = 10
)

func newTransport(config *tls.Config) *http.Transport {
	return &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSClientConfig:       config,
		TLSHandshakeTimeout:   connectTimeout,
		ResponseHeaderTimeout: responseTimeout,
		IdleConnTimeout:       time.Minute,
		MaxIdleConnsPerHost:   16,
		ForceAttemptHTTP2:     true,
	}
}

// originClient sends requests with retries. It adds credentials to requests for origin, and removes them from all others.
type originClient struct {
	origin string
	// authorize adds the credentials.
	authorize func(*http.Request) error
	// Only originTransport may present a client certificate.
	originTransport, crossOriginTransport *http.Transport
	retryDelay                            func(attempt int) time.Duration
}

func (cs *Clients) newOriginClient(u *url.URL, config *tls.Config, authorize func(*http.Request) error) *originClient {
	return &originClient{
		origin: location.FormatOrigin(u), authorize: authorize,
		originTransport: newTransport(config), crossOriginTransport: newTransport(nil), retryDelay: cs.getRetryDelay,
	}
}

func (s *originClient) close() {
	s.originTransport.CloseIdleConnections()
	s.crossOriginTransport.CloseIdleConnections()
}

// newBearerAuthorizer returns a function that adds token to a request's Authorization header.
func newBearerAuthorizer(token string) func(*http.Request) error {
	return func(request *http.Request) error {
		request.Header.Set("Authorization", "Bearer "+token)
		return nil
	}
}

func (s *originClient) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", userAgent)
	request.Header.Del("Authorization")
	// A redirect's Referer would disclose the query of the original URL.
	request.Header.Del("Referer")
	transport := s.crossOriginTransport
	if location.FormatOrigin(request.URL) == s.origin {
		transport = s.originTransport
		if err := s.authorize(request); err != nil {
			return nil, err
		}
	} else if strings.HasPrefix(s.origin, location.SchemeHTTPS) && request.URL.Scheme != location.SchemeHTTPS {
		return nil, fmt.Errorf("the server returned a URL on %s, which would send the state unencrypted", location.FormatOrigin(request.URL))
	}
	return sendWithRetries(transport, request, s.retryDelay)
}

// sendGet returns the body of a successful response, or else a statusError.
func (s *originClient) sendGet(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.New("the address is malformed")
	}
	return s.sendRequest(request)
}

// sendRequest returns the body of a successful response to request, or else a statusError.
func (s *originClient) sendRequest(request *http.Request) ([]byte, error) {
	response, err := (&http.Client{Transport: s}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode < 200 || response.StatusCode > 299 {
		return nil, statusError(response.StatusCode)
	}
	return readBody(response.Body)
}

// checkSameOriginRedirect is the redirect policy for cloud SDKs, which put credentials
// and encryption keys in headers that net/http would forward to another host.
func checkSameOriginRedirect(request *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects || location.FormatOrigin(request.URL) != location.FormatOrigin(via[0].URL) {
		return http.ErrUseLastResponse
	}
	return nil
}

// newSDKClient returns an HTTP client without retries, because each cloud SDK has its own.
func newSDKClient(transport *http.Transport) *http.Client {
	return &http.Client{Transport: bufferingTransport{transport}, CheckRedirect: checkSameOriginRedirect}
}
