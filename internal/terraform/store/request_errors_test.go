package store_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

// writeTruncatedResponse writes fewer bytes than its Content-Length header specifies.
func writeTruncatedResponse(w http.ResponseWriter) {
	w.Header().Set("Content-Length", "1000")
	_, _ = io.WriteString(w, "{")
}

func TestTruncatedDownloadIsRetried(t *testing.T) {
	runForEachStore(t, func(t *testing.T, f *source.Fetcher, s *storetest.Bucket) {
		truncateNext := func(truncationCount int) {
			s.SetInterceptor(func(w http.ResponseWriter, _ *http.Request) bool {
				if truncationCount--; truncationCount >= 0 {
					writeTruncatedResponse(w)
				}
				return truncationCount >= 0
			})
		}
		net := location.Spec{Location: s.FormatLocation("net/default.tfstate")}
		truncateNext(store.FailureAttempts - 1)
		sourcetest.AssertFetch(t, f, net, "net")
		truncateNext(1)
		found, _, err := f.Discover(t.Context(), source.DiscoveryQuery{Location: s.FormatLocation("")})
		storetest.RequireNoError(t, err)
		sourcetest.AssertFetch(t, f, found[0].Spec, "net")
		truncateNext(store.FailureAttempts)
		storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, net), "was truncated")
	})
	t.Run("http", func(t *testing.T) {
		var requests atomic.Int32
		server := storetest.StartServer(t, func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) < store.FailureAttempts {
				writeTruncatedResponse(w)
				return
			}
			_, _ = io.WriteString(w, storetest.BuildState("whole"))
		})
		sourcetest.AssertFetch(t, sourcetest.NewFetcher(t), location.Spec{Location: server.URL}, "whole")
	})
	t.Run("tfe", func(t *testing.T) {
		f, server := newOrganizationServer(t, newWorkspaceWithState("net"))
		server.InjectFault(storetest.HCPDownloadSignature, storetest.HCPStatusTruncated, store.FailureAttempts-1)
		sourcetest.AssertFetch(t, f, location.Spec{Location: server.FormatLocation() + "/net"}, "net")
	})
}

func TestMalformedResponseErrorsOmitGoTypes(t *testing.T) {
	const malformed = "does not match the API's documented format"
	runForEachStore(t, func(t *testing.T, f *source.Fetcher, s *storetest.Bucket) {
		responseBody := map[string]string{
			location.SchemeS3: "<ListBucketResult><IsTruncated>7</IsTruncated></ListBucketResult>", location.SchemeGCS: `{"items": 7}`, location.SchemeAzure: "<html><p></html>",
		}[s.Scheme]
		s.SetInterceptor(func(w http.ResponseWriter, _ *http.Request) bool {
			_, _ = io.WriteString(w, responseBody)
			return true
		})
		_, _, err := f.Discover(t.Context(), source.DiscoveryQuery{Location: s.FormatLocation("")})
		storetest.AssertUserFacingError(t, err, malformed)
	})
	for _, responseBody := range []string{
		"<html>", `{"data": 7}`, `{"data": {"type": "workspaces", "id": "w", "attributes": {"locked": "no"}}}`,
	} {
		f := sourcetest.NewFetcher(t)
		server := storetest.StartServer(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, responseBody) })
		storetest.Setenv(t, map[string]string{"TFE_ADDRESS": server.URL, "TFE_TOKEN": storetest.Secret})
		storetest.AssertUserFacingError(t, sourcetest.GetFetchError(t, f, location.Spec{
			Location: strings.Replace(server.URL, "http", "tfe", 1) + "/acme/net",
		}), malformed)

		const query = "s3://b/k?region=eu-west-1&endpoint=%[1]s&sts_endpoint=%[1]s"
		storetest.AssertUserFacingError(t, sourcetest.GetFetchError(t, f, location.Spec{Location: fmt.Sprintf(query, server.URL), Role: "r"}),
			malformed)
	}

	f := sourcetest.NewFetcher(t)
	storetest.Setenv(t, map[string]string{
		"GOOGLE_OAUTH_ACCESS_TOKEN": "", "GOOGLE_CREDENTIALS": `{"type": "service_account", "private_key": 7}`,
	})
	storetest.AssertUserFacingError(t, sourcetest.GetFetchError(t, f, location.Spec{
		Location: storetest.NewBucket(t, location.SchemeGCS, nil).FormatLocation("k"),
	}), "Google's key files")
}
