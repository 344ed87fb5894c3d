package probe

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"
)

// Sandbox is the environment in which providers run: an empty home directory, no
// inherited credentials, and a loopback server that is both their proxy and their
// endpoint. The server rejects every request except that for a synthetic Azure token.
type Sandbox struct {
	home   string
	url    string
	server *http.Server
}

// NewSandbox creates the home directory and starts the loopback server.
func NewSandbox(ctx context.Context) (*Sandbox, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp("", "cataloggen")
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	server := &http.Server{Handler: http.HandlerFunc(handleRequest), ReadHeaderTimeout: time.Minute}
	go server.Serve(listener) //nolint:errcheck // Serve returns ErrServerClosed
	return &Sandbox{home: home, url: "http://" + listener.Addr().String(), server: server}, nil
}

// azureIdentityPath serves a synthetic token to azurerm, which cannot be configured without authentication.
const azureIdentityPath = "/azure-identity"

func handleRequest(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != azureIdentityPath {
		// Clients retry a dropped connection or a 5xx, but not a 403.
		w.WriteHeader(http.StatusForbidden)
		return
	}
	const syntheticID = "00000000-0000-0000-0000-000000000001"
	encode := base64.RawURLEncoding.EncodeToString
	token := encode([]byte(`{"alg":"none"}`)) + "." + encode(fmt.Appendf(nil, `{"oid":%[1]q,"appid":%[1]q,"tid":%[1]q}`, syntheticID)) + "."
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"access_token":%q,"expires_in":86400,"token_type":"Bearer"}`, token)
}

// BuildEnv returns the whole environment of a provider process.
func (s *Sandbox) BuildEnv() []string {
	return []string{
		"HOME=" + s.home,
		"TMPDIR=" + s.home,
		"HTTP_PROXY=" + s.url,
		"HTTPS_PROXY=" + s.url,
		"AWS_ENDPOINT_URL=" + s.url,
		"AWS_EC2_METADATA_DISABLED=true",
		// Google's metadata client ignores proxies.
		"GCE_METADATA_HOST=" + strings.TrimPrefix(s.url, "http://"),
		"ARM_MSI_ENDPOINT=" + s.url + azureIdentityPath,
		"ARM_PROVIDER_ENHANCED_VALIDATION=false",
		"CHECKPOINT_DISABLE=1",
		// By default, providers trace every call and collect garbage
		// often, which together take longer than the calls.
		"TF_LOG_SDK=off",
		"TF_LOG_SDK_PROTO=off",
		"TF_LOG_SDK_MUX=off",
		"TF_LOG_SDK_FRAMEWORK=off",
		"TF_LOG_SDK_HELPER_SCHEMA=off",
		"GOGC=400",
	}
}

// Close stops the server and removes the home directory.
func (s *Sandbox) Close() error {
	return errors.Join(s.server.Close(), os.RemoveAll(s.home))
}
