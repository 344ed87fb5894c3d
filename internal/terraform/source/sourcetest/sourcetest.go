// Package sourcetest contains assertions on the results of a source.Fetcher.
package sourcetest

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

// NewFetcher returns a Fetcher that is isolated from the developer's credentials, and has a short retry delay.
func NewFetcher(t *testing.T) *source.Fetcher {
	t.Helper()
	storetest.IsolateCredentials(t)
	f := &source.Fetcher{Clients: store.Clients{InitialRetryDelay: time.Millisecond}}
	t.Cleanup(f.Close)
	return f
}

func decodeLineage(t *testing.T, snapshot *source.Snapshot) string {
	t.Helper()
	var decoded struct{ Lineage string }
	storetest.RequireNoError(t, json.Unmarshal(snapshot.Data, &decoded))
	return decoded.Lineage
}

// AssertFetch checks the lineage of spec's state, and that its canonical location contains no secret and fetches the same state.
func AssertFetch(t *testing.T, f *source.Fetcher, spec location.Spec, expected string) *source.Snapshot {
	t.Helper()
	snapshot, err := f.Fetch(t.Context(), spec)
	storetest.RequireNoError(t, err)
	testkit.ExpectEqual(t, "the state of "+spec.Location, decodeLineage(t, snapshot), expected)
	if strings.Contains(snapshot.Location, storetest.Secret) {
		t.Errorf("the location contains a credential: %s", snapshot.Location)
	}
	newFetcher := &source.Fetcher{Clients: store.Clients{InitialRetryDelay: f.Clients.InitialRetryDelay}}
	defer newFetcher.Close()
	refetched, err := newFetcher.Fetch(t.Context(), location.Spec{Location: snapshot.Location})
	storetest.RequireNoError(t, err)
	testkit.ExpectEqual(t, "the state of "+snapshot.Location, decodeLineage(t, refetched), expected)
	return snapshot
}

// GetFetchError fetches spec, and returns only the error.
func GetFetchError(t *testing.T, f *source.Fetcher, spec location.Spec) error {
	t.Helper()
	_, err := f.Fetch(t.Context(), spec)
	return err
}

// GetLockHolder returns the holder of the lock on stateLocation, or "".
func GetLockHolder(t *testing.T, f *source.Fetcher, stateLocation string) string {
	t.Helper()
	holder, locked, err := f.ReadLock(t.Context(), location.Spec{Location: stateLocation})
	storetest.RequireNoError(t, err)
	testkit.ExpectEqual(t, "whether "+stateLocation+" is locked", locked, holder != "")
	return holder
}

// AssertDiscovered fetches each result of query, and compares it as "DIRECTORY WORKSPACE LINEAGE [WARNING]...".
// The lineage of a result with Err is "error".
func AssertDiscovered(t *testing.T, f *source.Fetcher, query source.DiscoveryQuery, expected ...string) ([]source.DiscoveredState, diag.List) {
	t.Helper()
	found, skipped, err := f.Discover(t.Context(), query)
	storetest.RequireNoError(t, err)
	var got []string
	for _, state := range found {
		fields := []string{state.RelativeDir, state.Workspace, "error"}
		if state.Err == nil {
			snapshot, err := f.Fetch(t.Context(), state.Spec)
			storetest.RequireNoError(t, err)
			fields[2] = decodeLineage(t, snapshot)
			testkit.ExpectEqual(t, "the state key with the workspace repeated",
				source.GetStateKey(location.Spec{Location: state.Spec.Location, Workspace: state.Workspace}), source.GetStateKey(state.Spec))
		}
		if strings.Contains(state.Spec.Location, storetest.Secret) {
			t.Errorf("the location contains a credential: %s", state.Spec.Location)
		}
		for _, warning := range state.Warnings {
			fields = append(fields, warning.Code)
		}
		got = append(got, strings.Join(fields, " "))
	}
	testkit.ExpectEqual(t, "the states of "+query.Location, got, expected)
	return found, skipped
}

// AssertSkipped compares the notes in skipped as "CODE ADDRESS", with the prefix root removed from each address.
func AssertSkipped(t *testing.T, skipped diag.List, root string, expected ...string) {
	t.Helper()
	var got []string
	for _, note := range skipped {
		got = append(got, note.Code+" "+strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(note.Address, root)), "/"))
	}
	testkit.ExpectEqual(t, "the skipped entries", got, expected)
}
