package backend_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func TestGCSPrefixIsCleaned(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeGCS, map[string]string{
		"default.tfstate": storetest.BuildState("root"), "vpc/default.tfstate": storetest.BuildState("vpc"), "vpc/prod.tfstate": storetest.BuildState("vpc-prod"),
	})
	initializeDir := func(prefix string) string {
		return storetest.WriteInitializedDir(t, storetest.BuildBackendRecord("gcs",
			fmt.Sprintf(`{"bucket": "b", "prefix": %q, "storage_custom_endpoint": %q}`, prefix, s.URL)))
	}
	for _, prefix := range []string{"./vpc", "/vpc/", "vpc//", "a/../vpc", "vpc/."} {
		sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: initializeDir(prefix)}, "estate default vpc", "estate prod vpc-prod")
	}
	for _, prefix := range []string{".", "./", "/"} {
		sourcetest.AssertFetch(t, f, location.Spec{Location: initializeDir(prefix)}, "root")
	}
}

func TestS3WorkspacePrefixIsCleaned(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{
		"./net": storetest.BuildState("net"), "ws/prod/net": storetest.BuildState("net-prod"),
	})
	dir := storetest.WriteInitializedDir(t, storetest.BuildS3BackendRecord(s, "./net", `, "workspace_key_prefix": "./ws"`))
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: dir}, "estate default net", "estate prod net-prod")
}

func TestUnknownAndUnsupportedSettingsAreRejected(t *testing.T) {
	storetest.IsolateCredentials(t)
	const azure = `"storage_account_name": "a", "container_name": "c", "key": "k", "sas_token": "` + storetest.Secret + `", `
	for _, c := range []struct{ kind, config, expected string }{
		{"azurerm", azure + `"metadata_host": "stack.test"`, `"metadata_host" is not supported`},
		{"azurerm", azure + `"endpoint": "https://stack.test"`, `"endpoint" is not supported`},
		{"azurerm", azure + `"lookup_blob_endpoint": true`, `"lookup_blob_endpoint" is not supported`},
		{"azurerm", azure + `"lookup_blob_endpoint": false, "metadata_host": "", "snapshot": true, "later": null`, ""},
		{"gcs", `"bucket": "b", "universe_domain": "cloud.test"`, `"universe_domain" is not supported`},
		{"gcs", `"bucket": "b", "universe_domain": "googleapis.com", "location": "EU"`, ""},
		{"gcs", `"bucket": "b", "path": "old.tfstate"`, `"path" is not supported`},
		{"s3", `"bucket": "b", "key": "k", "replica": "` + storetest.Secret + `"`, `"replica" is not known`},
		{"s3", `"bucket": "b", "key": "k", "endpoints": {"s4": "x"}`, `"endpoints.s4" is not known`},
		{"s3", `"bucket": "b", "key": "k", "encrypt": true, "s3_bucket_tags": {"a": "b"}, "assume_role": {"tags": {"a": "b"}}`, ""},
		{"http", `"address": "https://state.test", "later": false`, `"later" is not known`},
		{"local", `"later": 1`, `"later" is not known`},
		{"cloud", `"organization": "acme", "workspaces": {"name": "net", "later": "x"}`, `"workspaces.later" is not known`},
	} {
		_, _, err := source.Resolver{}.ResolveSpec(t.Context(), location.Spec{
			Location: storetest.WriteInitializedDir(t, storetest.BuildBackendRecord(c.kind, "{"+c.config+"}")),
		})
		if c.expected == "" {
			storetest.RequireNoError(t, err)
		} else {
			storetest.AssertErrorContains(t, err, c.expected, "tofu state pull")
		}
	}
	// An earlier release stored such a location without rejecting the backend.
	record := filepath.Join(storetest.WriteInitializedDir(t, storetest.BuildBackendRecord("azurerm", "{"+azure+`"metadata_host": "stack.test"}`)), ".terraform",
		location.StateFile)
	_, _, err := source.Resolver{}.ResolveSpec(t.Context(), location.Spec{
		Location: "azblob://c/k?storage_account=a&credentials_from=" + url.QueryEscape(record),
	})
	storetest.AssertErrorContains(t, err, `"metadata_host" is not supported`)

	_, err = backend.BuildSpec(".", "gcs", map[string]string{"bucket": `"b"`, "later": "1"}, "")
	storetest.RequireNoError(t, err)
}

func TestDeniedLockFileIsErrorOnlyIfBackendUsesIt(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	deny := func(w http.ResponseWriter, r *http.Request) bool {
		switch {
		case strings.HasSuffix(r.URL.Path, location.LockSuffix):
			storetest.WriteBucketError(w, http.StatusForbidden, "AccessDenied")
		case r.Method != http.MethodPost:
			return false
		case r.Header.Get("X-Amz-Target") != "":
			storetest.ServeDynamoDB(w, r)
		}
		return true
	}
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{"net": storetest.BuildState("net")})
	s.SetInterceptor(deny)
	for extraSettings, expected := range map[string]string{
		`, "use_lockfile": null`:                            "warning",
		`, "use_lockfile": true`:                            "error",
		`, "dynamodb_table": "empty"`:                       "free",
		`, "dynamodb_table": "empty", "use_lockfile": true`: "error",
		`, "dynamodb_table": "denied"`:                      "error",
	} {
		// Later lock checks receive only the location string.
		stateLocation := sourcetest.AssertFetch(t, f, location.Spec{
			Location: storetest.WriteInitializedDir(t, storetest.BuildS3BackendRecord(s, "net", extraSettings)),
		}, "net").Location
		_, locked, err := f.ReadLock(t.Context(), location.Spec{Location: stateLocation})
		got := "free"
		if errors.Is(err, store.ErrLockUnknown) {
			got = "warning"
		} else if err != nil {
			got = "error"
			storetest.AssertErrorContains(t, err, "reading the lock", "Denied")
		}
		testkit.ExpectEqual(t, extraSettings, fmt.Sprint(got, " ", locked), expected+" false")
	}

	gcs := storetest.NewBucket(t, location.SchemeGCS, nil)
	gcs.SetInterceptor(deny)
	_, _, err := f.ReadLock(t.Context(), location.Spec{Location: gcs.FormatLocation("default.tfstate")})
	storetest.AssertErrorContains(t, err, "reading the lock file", "access was denied")
	testkit.ExpectEqual(t, "ErrLockUnknown", errors.Is(err, store.ErrLockUnknown), false)
}
