package store_test

import (
	"net/http"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func TestAzureSendsCustomerKey(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	t.Setenv("ARM_CUSTOMER_PROVIDED_KEY", "YWJj")
	s := storetest.NewBucket(t, location.SchemeAzure, map[string]string{"net": storetest.BuildState("net")})
	s.SetInterceptor(func(w http.ResponseWriter, r *http.Request) bool {
		isKeyMissing := r.Header.Get("X-Ms-Encryption-Key") != "YWJj" || r.Header.Get("X-Ms-Encryption-Key-Sha256") != store.HashCustomerKey([]byte("abc"))
		if isKeyMissing {
			storetest.WriteBucketError(w, http.StatusConflict, "BlobUsesCustomerSpecifiedEncryption")
		}
		return isKeyMissing
	})
	sourcetest.AssertFetch(t, f, location.Spec{Location: s.FormatLocation("net")}, "net")
	testkit.ExpectEqual(t, "the holder", sourcetest.GetLockHolder(t, f, s.FormatLocation("net")), "")
}
