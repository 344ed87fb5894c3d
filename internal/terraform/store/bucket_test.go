package store_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func runForEachStore(t *testing.T, test func(*testing.T, *source.Fetcher, *storetest.Bucket)) {
	for _, scheme := range storetest.BucketSchemes {
		t.Run(scheme, func(t *testing.T) {
			test(t, sourcetest.NewFetcher(t), storetest.NewBucket(t, scheme,
				map[string]string{"net/default.tfstate": storetest.BuildState("net")}))
		})
	}
}

func TestObjectKeysMayContainSpecialCharacters(t *testing.T) {
	runForEachStore(t, func(t *testing.T, f *source.Fetcher, s *storetest.Bucket) {
		s.RunLocked(func() { s.Objects = map[string]string{`a b/50%?#&"é/default.tfstate`: storetest.BuildState("odd")} })
		found, _, err := f.Discover(t.Context(), source.DiscoveryQuery{Location: s.FormatLocation("")})
		storetest.RequireNoError(t, err)
		testkit.ExpectEqual(t, "states", len(found), 1)
		sourcetest.AssertFetch(t, f, found[0].Spec, "odd")
	})
}

func TestStoreErrorsAreReportedOrRetried(t *testing.T) {
	runForEachStore(t, func(t *testing.T, f *source.Fetcher, s *storetest.Bucket) {
		net := location.Spec{Location: s.FormatLocation("net/default.tfstate")}
		testkit.ExpectEqual(t, "ErrNoState", errors.Is(sourcetest.GetFetchError(t, f, location.Spec{Location: s.FormatLocation("gone")}), store.ErrNoState),
			true)
		storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: s.FormatLocation("net/")}), "specifies a prefix")
		_, _, err := f.Discover(t.Context(), source.DiscoveryQuery{Location: s.Scheme + "://other" + s.Query})
		storetest.AssertErrorContains(t, err, "does not exist")
		storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: s.Scheme + "://other/key" + s.Query}), "does not exist")

		for _, c := range []struct {
			status, times, requests int
			expected                string
		}{
			{http.StatusForbidden, 99, 1, "access was denied"},
			{http.StatusTooManyRequests, 2, 3, ""},
			{http.StatusServiceUnavailable, 99, store.FailureAttempts, "503 Service Unavailable"},
		} {
			requests := 0
			s.SetInterceptor(func(w http.ResponseWriter, _ *http.Request) bool {
				if requests++; requests <= c.times {
					storetest.WriteBucketError(w, c.status, "Refused")
				}
				return requests <= c.times
			})
			if err := sourcetest.GetFetchError(t, f, net); c.expected == "" {
				storetest.RequireNoError(t, err)
			} else {
				storetest.AssertErrorContains(t, err, c.expected)
				testkit.ExpectEqual(t, "ErrNoState", errors.Is(err, store.ErrNoState), false)
			}
			s.RunLocked(func() { testkit.ExpectEqual(t, "requests", requests, c.requests) })
		}

		other := storetest.StartServer(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect to another host was followed") })
		s.SetInterceptor(func(w http.ResponseWriter, r *http.Request) bool {
			http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
			return true
		})
		storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, net), "307")

		s.SetInterceptor(func(w http.ResponseWriter, _ *http.Request) bool {
			if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
				_ = connection.Close()
			}
			return true
		})
		storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, net), "cannot be read")
	})
}

func TestStoreReportsLockHolder(t *testing.T) {
	runForEachStore(t, func(t *testing.T, f *source.Fetcher, s *storetest.Bucket) {
		testkit.ExpectEqual(t, "the holder", sourcetest.GetLockHolder(t, f, s.FormatLocation("net/default.tfstate")), "")
		s.RunLocked(func() {
			s.Leases["net/default.tfstate"] = storetest.LockInfo
			s.Objects[map[string]string{
				location.SchemeS3: "net/default.tfstate.tflock", location.SchemeGCS: "net/default.tflock",
			}[s.Scheme]] = storetest.LockInfo
		})
		testkit.ExpectEqual(t, "the holder", sourcetest.GetLockHolder(t, f, s.FormatLocation("net/default.tfstate")), storetest.LockHolder)
	})
}

func TestDiscoverFindsS3Workspaces(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{
		"terraform.tfstate":                    storetest.BuildState("root"),
		"live/terraform.tfstate":               storetest.BuildState("live"),
		"live/net/terraform.tfstate":           storetest.BuildState("net"),
		"live/net/terraform.tfstate.tflock":    storetest.LockInfo,
		"live/net/terraform.tfstate.backup":    storetest.BuildState("backup"),
		"live/db":                              storetest.BuildState("db"),
		"live/notes":                           "text",
		"live/empty":                           "",
		"live/logo.png":                        "",
		"live/../up.tfstate":                   storetest.BuildState("up"),
		"lively/terraform.tfstate":             storetest.BuildState("lively"),
		"env:/prod/live/net/terraform.tfstate": storetest.BuildState("net-prod"),
		"env:/prod/other.tfstate":              storetest.BuildState("other"),
		"ws/test/live/db":                      storetest.BuildState("db-test"),
	})
	_, skipped := sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: s.FormatLocation("live"), WorkspacePrefix: "ws"},
		"_/up default up",
		"live default live",
		"live/db default db",
		"live/db test db-test",
		"net default net",
		"net prod net-prod")
	sourcetest.AssertSkipped(t, skipped, "s3://b/live", "not-state empty", "not-state logo.png", "backup net/terraform.tfstate.backup",
		"not-state notes")

	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: s.FormatLocation("live/net/terraform.tfstate")}, "live/net default net",
		"live/net prod net-prod")
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: s.FormatLocation("env:/prod/")}, "b/other prod other", "live/net prod net-prod")
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: s.FormatLocation("terraform.tfstate")}, "b default root")
}

func TestDiscoverFindsGCSWorkspaces(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeGCS, map[string]string{
		"default.tfstate": storetest.BuildState("root"), "net/default.tfstate": storetest.BuildState("net"), "net/prod.tfstate": storetest.BuildState("net-prod"),
		"net/prod.tflock": storetest.LockInfo, "net/inner/default.tfstate": storetest.BuildState("inner"),
	})
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: s.FormatLocation("")}, "b default root", "net default net", "net prod net-prod",
		"net/inner default inner")

	config := fmt.Sprintf(`{"bucket": "b", "prefix": "net", "storage_custom_endpoint": "%s/storage/v1/b", "access_token": %q}`, s.URL,
		storetest.Secret)
	dir := storetest.WriteTree(t, map[string]string{".terraform/terraform.tfstate": storetest.BuildBackendRecord("gcs", config)})
	t.Setenv("GOOGLE_OAUTH_ACCESS_TOKEN", "not this one")
	sourcetest.AssertFetch(t, f, location.Spec{Location: dir, Workspace: "prod"}, "net-prod")
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: dir}, "estate default net", "estate prod net-prod")
}

func TestDiscoverFindsAzureWorkspaces(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	t.Setenv("ARM_ACCESS_KEY", "a2V5")
	s := storetest.NewBucket(t, location.SchemeAzure, map[string]string{
		"net.tfstate": storetest.BuildState("net"), "net.tfstateenv:prod": storetest.BuildState("net-prod"), "app/terraform.tfstateenv:test": storetest.BuildState("app-test"),
	})
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: s.FormatLocation("")}, "app test app-test", "b/net default net", "b/net prod net-prod")
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: s.FormatLocation("net.tfstate")}, "b/net default net", "b/net prod net-prod")
}

func TestDiscoverResolvesS3BackendsOfDirectories(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{
		"net": storetest.BuildState("net"), "env:/prod/net": storetest.BuildState("net-prod"), "env:/prod/network": storetest.BuildState("other"),
		"a/b/test/app": storetest.BuildState("app-test"), "bare/db": storetest.BuildState("db-bare"),
	})
	root := storetest.WriteTree(t, map[string]string{
		"net/.terraform/terraform.tfstate":  storetest.BuildS3BackendRecord(s, "net", `, "workspace_key_prefix": null`),
		"net/terraform.tfstate":             storetest.BuildState("stale"),
		"twin/.terraform/terraform.tfstate": storetest.BuildS3BackendRecord(s, "net", ""),
		"app/.terraform/terraform.tfstate":  storetest.BuildS3BackendRecord(s, "app", `, "workspace_key_prefix": "a/b"`),
		"db/.terraform/terraform.tfstate":   storetest.BuildS3BackendRecord(s, "db", `, "workspace_key_prefix": ""`),
		"new/.terraform/terraform.tfstate":  storetest.BuildS3BackendRecord(s, "new", ""),
	})
	_, skipped := sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: root}, "app test app-test", "db bare db-bare", "net default net",
		"net prod net-prod")
	codes := map[string]int{}
	for _, note := range skipped {
		codes[note.Code]++
	}
	testkit.ExpectEqual(t, "notes", codes, map[string]int{"backend-stub": 5, "stale-state": 1, "duplicate": 2, "no-state": 1})

	s.SetInterceptor(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Query().Has("list-type") {
			storetest.WriteBucketError(w, http.StatusForbidden, "AccessDenied")
		}
		return r.URL.Query().Has("list-type")
	})
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: root + "/net"}, "net default net not-listed")
}

// parseSigner returns the access key and the region of r's signature.
func parseSigner(r *http.Request) string {
	_, credential, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	parts := strings.Split(credential+"//", "/")
	return parts[0] + " " + parts[2]
}

func TestS3SignsWithSelectedCredentials(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{"net": storetest.BuildState("net")})
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE",
		storetest.WriteTree(t, map[string]string{"keys": "[ops]\naws_access_key_id=OPS\naws_secret_access_key=x\n" +
			"[broken]\ncredential_process=echo " + storetest.Secret + "\n"})+"/keys")
	var last, customerKey string
	s.SetInterceptor(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodPost {
			last, customerKey = parseSigner(r), r.Header.Get("X-Amz-Server-Side-Encryption-Customer-Key")
			return false
		}
		// The returned access key encodes the caller, the role and the external ID.
		by, _, _ := strings.Cut(parseSigner(r), " ")
		fmt.Fprintf(w, "<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>%s+%s%s</AccessKeyId><SecretAccessKey>x</SecretAccessKey>"+
			"<SessionToken>x</SessionToken><Expiration>2100-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>",
			by, r.FormValue("RoleArn"), r.FormValue("ExternalId"))
		return true
	})
	dir := storetest.WriteTree(t, map[string]string{".terraform/terraform.tfstate": storetest.BuildS3BackendRecord(s, "net",
		`, "access_key": "OWN", "secret_key": "`+storetest.Secret+`", "assume_role": {"role_arn": "state", "external_id": "7"}, "sse_customer_key": "a2V5"`)})
	for _, c := range []struct {
		spec              location.Spec
		signer, sseHeader string
	}{
		{location.Spec{Location: "s3://b/net?endpoint=" + s.URL}, "ENVKEY eu-west-1", ""},
		{location.Spec{Location: s.FormatLocation("net"), Profile: "ops"}, "OPS eu-west-1", ""},
		{location.Spec{Location: s.FormatLocation("net") + "&role=a&role=b&sts_endpoint=" + s.URL}, "ENVKEY+a+b eu-west-1", ""},
		{location.Spec{Location: dir}, "OWN+state7 eu-west-1", "a2V5"},
		{location.Spec{Location: dir, Role: "other"}, "OWN+other7 eu-west-1", "a2V5"},
	} {
		sourcetest.AssertFetch(t, f, c.spec, "net")
		s.RunLocked(func() {
			testkit.ExpectEqual(t, "the signer and the key", []string{last, customerKey}, []string{c.signer, c.sseHeader})
		})
	}
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: s.FormatLocation("net"), Profile: "gone"}), "gone", "~/.aws/config")
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: s.FormatLocation("net"), Profile: "broken"}), "credential_process")
}

func TestS3RegionMismatchReportsBucketRegion(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, nil)
	s.SetInterceptor(func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set(store.RegionHeader, "ap-south-1")
		storetest.WriteBucketError(w, http.StatusMovedPermanently, "PermanentRedirect")
		return true
	})
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: s.FormatLocation("net")}), "?region=ap-south-1")
}

func TestS3ReadsDynamoDBLock(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, nil)
	s.SetInterceptor(func(w http.ResponseWriter, r *http.Request) bool {
		switch {
		case r.Header.Get("X-Amz-Target") != "DynamoDB_20120810.GetItem":
			storetest.WriteBucketError(w, http.StatusForbidden, "AccessDenied")
		default:
			storetest.ServeDynamoDB(w, r)
		}
		return true
	})
	table := "&dynamodb_table=locks&dynamodb_endpoint=" + s.URL
	testkit.ExpectEqual(t, "the holder", sourcetest.GetLockHolder(t, f, s.FormatLocation("net")+table), storetest.LockHolder)
	testkit.ExpectEqual(t, "the holder", sourcetest.GetLockHolder(t, f, s.FormatLocation("app")+table), "")
	_, _, err := f.ReadLock(t.Context(), location.Spec{Location: s.FormatLocation("app") + "&use_lockfile=true"})
	storetest.AssertErrorContains(t, err, "reading the lock file", "access was denied")
}
