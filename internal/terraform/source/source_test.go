package source_test

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func TestFileWorkspaceIsInferredOnlyFromStandardPaths(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	dir := storetest.WriteTree(t, map[string]string{
		"copy.tfstate": storetest.BuildState("copy"), "terraform.tfstate": storetest.BuildState("default"), "terraform.tfstate.d/prod/terraform.tfstate": storetest.BuildState("prod"),
	})
	for _, c := range []struct{ file, named, lineage, expected string }{
		{"copy.tfstate", "", "copy", ""},
		{"copy.tfstate", "prod", "copy", "prod"},
		{"terraform.tfstate", "", "default", "default"},
		{"terraform.tfstate.d/prod/terraform.tfstate", "", "prod", "prod"},
	} {
		snapshot := sourcetest.AssertFetch(t, f, location.Spec{Location: filepath.Join(dir, c.file), Workspace: c.named}, c.lineage)
		testkit.ExpectEqual(t, "the workspace of "+c.file, snapshot.InferWorkspace(dir), c.expected)
	}
	for _, file := range []string{"terraform.tfstate", "terraform.tfstate.d/prod/terraform.tfstate"} {
		storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: filepath.Join(dir, file), Workspace: "test"}),
			"is a single state")
	}
}

func TestFetcherReadsLocalFileAndLock(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	dir := storetest.WriteTree(t, map[string]string{"a.tfstate": storetest.BuildState("a")})
	t.Chdir(dir)
	testkit.ExpectEqual(t, "the location", sourcetest.AssertFetch(t, f, location.Spec{Location: "a.tfstate"}, "a").Location,
		filepath.Join(dir, "a.tfstate"))
	testkit.ExpectEqual(t, "ErrNoState", errors.Is(sourcetest.GetFetchError(t, f, location.Spec{Location: "b.tfstate"}), store.ErrNoState), true)

	testkit.ExpectEqual(t, "the holder", sourcetest.GetLockHolder(t, f, "a.tfstate"), "")
	storetest.WriteFile(t, ".a.tfstate.lock.info", storetest.LockInfo)
	testkit.ExpectEqual(t, "the holder", sourcetest.GetLockHolder(t, f, "a.tfstate"), storetest.LockHolder)
	storetest.WriteFile(t, ".a.tfstate.lock.info", "")
	testkit.ExpectEqual(t, "the holder", sourcetest.GetLockHolder(t, f, "a.tfstate"), "an unknown holder")
}

// readerFunc adapts a function to io.Reader.
type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestFetchReadsStdinUntilCanceled(t *testing.T) {
	snapshot, err := (&source.Fetcher{Stdin: strings.NewReader("text")}).Fetch(t.Context(), location.Spec{Location: location.Stdin})
	storetest.RequireNoError(t, err)
	testkit.ExpectEqual(t, "the snapshot", *snapshot, source.Snapshot{Data: []byte("text")})

	ctx, cancel := context.WithCancel(t.Context())
	stalled := readerFunc(func([]byte) (int, error) {
		cancel()
		<-t.Context().Done()
		return 0, io.EOF
	})
	_, err = (&source.Fetcher{Stdin: stalled}).Fetch(ctx, location.Spec{Location: location.Stdin})
	testkit.ExpectEqual(t, "cancellation", errors.Is(err, context.Canceled), true)
}
