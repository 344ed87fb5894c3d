package store_test

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

// serveWithBasicAuth serves a state only to the user ada.
func serveWithBasicAuth(w http.ResponseWriter, r *http.Request) {
	if user, password, _ := r.BasicAuth(); user != "ada" || password != storetest.Secret {
		http.Error(w, "no", http.StatusUnauthorized)
		return
	}
	_, _ = io.WriteString(w, storetest.BuildState("http"))
}

func TestHTTPSendsCredentialsOnlyToConfiguredHost(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	address := storetest.StartServer(t, serveWithBasicAuth).URL + "/state"
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: address}), "401", "TF_HTTP_PASSWORD")

	config := fmt.Sprintf(`{"address": %q, "username": "ada", "password": %q}`, address, storetest.Secret)
	dir := storetest.WriteTree(t, map[string]string{".terraform/terraform.tfstate": storetest.BuildBackendRecord("http", config)})
	stateLocation := sourcetest.AssertFetch(t, f, location.Spec{Location: dir}, "http").Location
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: dir}, "estate default http")

	other := storetest.StartServer(t, func(http.ResponseWriter, *http.Request) { t.Error("another host received a request") })
	_, fragment, _ := strings.Cut(stateLocation, "#")
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: other.URL + "#" + fragment}), "its credentials were not sent")

	inline := strings.Replace(address, "//", "//ada:"+storetest.Secret+"@", 1)
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: inline}, "state default http backend-credentials")

	f = sourcetest.NewFetcher(t)
	storetest.Setenv(t, map[string]string{"TF_HTTP_USERNAME": "ada", "TF_HTTP_PASSWORD": storetest.Secret})
	sourcetest.AssertFetch(t, f, location.Spec{Location: address}, "http")
	t.Setenv("TF_HTTP_ADDRESS", other.URL)
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, new(source.Fetcher), location.Spec{Location: address}), "401")
}

func TestHTTPRedirectDropsCredentials(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	other := storetest.StartServer(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(fmt.Sprint(r.Header), storetest.Secret) || r.Header.Get("Authorization") != "" {
			t.Errorf("another host was sent credentials: %v", r.Header)
		}
		_, _ = io.WriteString(w, storetest.BuildState("moved"))
	})
	originServer := storetest.StartServer(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != storetest.Secret || r.URL.Query().Get("token") != storetest.Secret {
			t.Errorf("the backend's own host received no credentials: %v", r.Header)
		}
		http.Redirect(w, r, other.URL, http.StatusFound)
	})
	config := fmt.Sprintf(`{"address": "%s?token=%s", "username": "ada", "headers": {"X-Key": %[2]q}}`, originServer.URL, storetest.Secret)
	sourcetest.AssertFetch(t, f, location.Spec{
		Location: storetest.WriteTree(t, map[string]string{".terraform/terraform.tfstate": storetest.BuildBackendRecord("http", config)}),
	}, "moved")
}

func TestHTTPStatusDeterminesErrorAndRetries(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	for _, c := range []struct {
		status, times, requests int
		expected                string
	}{
		{http.StatusNotFound, 1, 1, "has no state"},
		{http.StatusNoContent, 1, 1, "has no state"},
		{http.StatusBadRequest, 1, 1, "400 Bad Request"},
		{http.StatusServiceUnavailable, 2, 3, ""},
		{http.StatusServiceUnavailable, 99, store.FailureAttempts, "503 Service Unavailable on every attempt"},
		{http.StatusTooManyRequests, 6, 7, ""},
	} {
		var requests atomic.Int32
		server := storetest.StartServer(t, func(w http.ResponseWriter, _ *http.Request) {
			if int(requests.Add(1)) <= c.times {
				w.WriteHeader(c.status)
			}
			_, _ = io.WriteString(w, storetest.BuildState("late"))
		})
		err := sourcetest.GetFetchError(t, f, location.Spec{Location: server.URL + "?token=" + storetest.Secret})
		if c.expected == "" {
			storetest.RequireNoError(t, err)
		} else {
			storetest.AssertErrorContains(t, err, c.expected)
		}
		testkit.ExpectEqual(t, "ErrNoState", errors.Is(err, store.ErrNoState), c.expected == "has no state")
		testkit.ExpectEqual(t, "requests", int(requests.Load()), c.requests)
	}
}

func TestHTTPRejectsTruncatedResponse(t *testing.T) {
	server := storetest.StartServer(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000")
		_, _ = io.WriteString(w, "{")
	})
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, sourcetest.NewFetcher(t), location.Spec{Location: server.URL}), "unexpected EOF")
}

func TestHTTPFetchStopsOnCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := storetest.StartServer(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	_, err := sourcetest.NewFetcher(t).Fetch(ctx, location.Spec{Location: server.URL})
	testkit.ExpectEqual(t, "cancellation", errors.Is(err, context.Canceled), true)
}

func TestHTTPSVerifiesCertificateAndRejectsDowngrade(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	insecureServer := storetest.StartServer(t, func(http.ResponseWriter, *http.Request) { t.Error("the state was requested without TLS") })
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/downgrade" {
			http.Redirect(w, r, insecureServer.URL+"?sig="+storetest.Secret, http.StatusFound)
		}
		_, _ = io.WriteString(w, storetest.BuildState("tls"))
	}))
	defer server.Close()
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: server.URL}), "certificate")

	f = sourcetest.NewFetcher(t)
	t.Setenv("TF_HTTP_CLIENT_CA_CERTIFICATE_PEM",
		string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	sourcetest.AssertFetch(t, f, location.Spec{Location: server.URL}, "tls")
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: server.URL + "/downgrade"}), "unencrypted")
}
