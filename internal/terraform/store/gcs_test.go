package store_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func TestGCSVerifiesChecksumAndSendsCustomerKey(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	t.Setenv("GOOGLE_ENCRYPTION_KEY", "YWJj")
	s := storetest.NewBucket(t, location.SchemeGCS, map[string]string{"whole": "123456789", "damaged": "123456780"})
	s.SetInterceptor(func(w http.ResponseWriter, r *http.Request) bool {
		// These are the published SHA-256 of "abc" and CRC32C of "123456789".
		if r.Header.Get("X-Goog-Encryption-Key-Sha256") != "ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0=" {
			t.Error("the request is missing the key's digest")
		}
		w.Header()["X-Goog-Hash"] = []string{"crc32c=4waSgw==", "md5=x"}
		return false
	})
	storetest.RequireNoError(t, sourcetest.GetFetchError(t, f, location.Spec{Location: s.FormatLocation("whole")}))
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: s.FormatLocation("damaged")}), "checksum")
}

func TestGCSReadsCredentialsFile(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeGCS, map[string]string{"k": storetest.BuildState("k")})
	issuer := storetest.StartServer(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token": %q}`, storetest.Secret)
	})
	user := fmt.Sprintf(`{"type": "authorized_user", "refresh_token": "r", "token_uri": %q}`, issuer.URL)
	storetest.Setenv(t, map[string]string{
		"GOOGLE_OAUTH_ACCESS_TOKEN": "", "GOOGLE_CREDENTIALS": storetest.WriteTree(t, map[string]string{"user": user}) + "/user",
	})
	sourcetest.AssertFetch(t, f, location.Spec{Location: s.FormatLocation("k")}, "k")
}

func TestNonS3PathsDoNotExpandVariables(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	dir := storetest.WriteInitializedDir(t, storetest.BuildBackendRecord("local", `{"path": "~/$HOME"}`))
	storetest.WriteFile(t, filepath.Join(dir, "~", "$HOME"), storetest.BuildState("literal"))
	sourcetest.AssertFetch(t, f, location.Spec{Location: dir}, "literal")

	storetest.WriteFile(t, filepath.Join(os.Getenv("HOME"), "$HOME"), "key")
	key, err := store.ReadPathOrContents(nil, "~/$HOME")
	storetest.RequireNoError(t, err)
	testkit.ExpectEqual(t, "the gcs backend's file", string(key), "key")
}
