package importer

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	sdk "github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

const recordVersion = 1

// record lists the claims that this machine has imported into one stack. It is only a hint: the stack may have changed since.
type record struct {
	Version int     `json:"version"`
	Org     string  `json:"organization,omitempty"`
	Project string  `json:"project"`
	Stack   string  `json:"stack"`
	Claims  []Claim `json:"claims"`
}

// getBackendDir returns the directory for the records and locks of backend. Its name is a hash, since a URL can contain a password.
func (im *Importer) getBackendDir(backend workspace.Backend) string {
	sum := sha256.Sum256([]byte(strings.TrimSuffix(string(backend), "/")))
	return filepath.Join(im.Home, fmt.Sprintf("%x", sum[:8]))
}

func (t *task) getRecordPath(extension string) string {
	sum := sha256.Sum256([]byte(t.stackLocation.String()))
	return filepath.Join(t.getBackendDir(t.stackLocation.Backend), fmt.Sprintf("%x%s", sum[:8], extension))
}

// lockStack blocks until no other import on this machine accesses the stack. Pulumi has no lock that spans an export and an import.
func (t *task) lockStack(ctx context.Context) (unlock func(), err error) {
	lock := flock.New(t.getRecordPath(".lock"))
	err = os.MkdirAll(filepath.Dir(lock.Path()), 0o700)
	if err == nil {
		_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("the stack cannot be locked against other imports: %w. Set PULUMI_HOME to a writable directory", err)
	}
	return func() { _ = lock.Unlock() }, nil
}

func readRecord(path string) (record, error) {
	var r record
	data, err := os.ReadFile(path)
	if err == nil {
		err = codec.ParseVersionedJSON(data, recordVersion, &r)
	}
	if err != nil {
		return r, fmt.Errorf("%s, the record of an earlier import, cannot be read: %w. Delete the file", path, err)
	}
	return r, nil
}

// loadEarlierClaims returns the claims of this machine's imports into backend before this run.
func (im *Importer) loadEarlierClaims(backend workspace.Backend) (claimIndex, error) {
	return im.earlierClaims.Get(backend, func() (claimIndex, error) {
		index, dir := claimIndex{}, im.getBackendDir(backend)
		// The directory does not exist before the first import.
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != ".json" {
				continue
			}
			r, err := readRecord(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			index.addClaims(claimant{name: workspace.Name{Org: r.Org, Project: r.Project, Stack: r.Stack}}, r.Claims)
		}
		return index, nil
	})
}

// recordClaims adds the item's claims to the stack's record. It precedes the import, so that an interrupted run leaves no claim unrecorded.
func (t *task) recordClaims() error {
	if len(t.Claims) == 0 {
		return nil
	}
	path := t.getRecordPath(".json")
	earlier, err := readRecord(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	isNew := map[string]bool{}
	for _, claim := range t.Claims {
		isNew[claim.Identity] = true
	}
	claims := append(slices.DeleteFunc(earlier.Claims, func(claim Claim) bool { return isNew[claim.Identity] }), t.Claims...)
	data, err := codec.EncodeJSON(record{recordVersion, t.stackLocation.Org, t.Project, t.Stack, claims})
	if err != nil {
		return err
	}
	return fileio.WriteAtomic(path, data)
}

// GetDefaultHome returns the default for Importer.Home, inside the Pulumi home directory.
func GetDefaultHome() (string, error) { return sdk.GetPulumiPath("tfstate2pulumi") }
