package batch

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// The files at the root of the output directory.
const (
	ManifestFile         = "manifest.json"
	previousManifestFile = "manifest.previous.json"
	SummaryFile          = "summary.json"
	PageFile             = "report.html"
)

// The suffixes of a stack's files, which are in its project's subdirectory.
const (
	CheckpointSuffix = ".checkpoint.json"
	ReportSuffix     = ".report.json"
	pluginsSuffix    = ".plugins.json"
)

// OutputDirectory is a batch's output directory, locked by one run at a time.
type OutputDirectory struct {
	Dir  string
	lock *flock.Flock
}

// OpenOutputDirectory creates and locks dir, and adds a .gitignore that excludes its contents.
func OpenOutputDirectory(dir string) (*OutputDirectory, error) {
	if err := checkDedicatedDirectory(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the output directory: %w", err)
	}
	f := &OutputDirectory{Dir: dir, lock: flock.New(filepath.Join(dir, ".lock"))}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot write to the output directory: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another run is writing to %s. Wait for that run to finish, or specify another directory", dir)
	}
	ignore := filepath.Join(dir, ".gitignore")
	if _, err := os.Lstat(ignore); errors.Is(err, fs.ErrNotExist) {
		if err := fileio.WriteAtomic(ignore, []byte("# Checkpoints contain all values of the states, including secrets.\n*\n")); err != nil {
			f.Close()
			return nil, err
		}
	}
	return f, nil
}

// checkDedicatedDirectory rejects dir if checkpoints in it could be committed, or if the batch would overwrite unrelated files.
func checkDedicatedDirectory(dir string) error {
	_, notRepository := os.Lstat(filepath.Join(dir, ".git"))
	ignored, noIgnoreFile := os.ReadFile(filepath.Join(dir, ".gitignore"))
	_, noSummary := os.Lstat(filepath.Join(dir, SummaryFile))
	_, noPage := os.Lstat(filepath.Join(dir, PageFile))
	var problem string
	switch {
	case notRepository == nil:
		problem = "is a repository"
	case noIgnoreFile == nil && !slices.Contains(strings.Fields(string(ignored)), "*"):
		problem = "has a .gitignore that would let checkpoints be committed"
	case noSummary == nil && noIgnoreFile != nil:
		problem = "has a " + SummaryFile + " that no batch wrote"
	case noPage == nil && noIgnoreFile != nil:
		problem = "has a " + PageFile + " that no batch wrote"
	default:
		return nil
	}
	return fmt.Errorf("%s %s. Specify a dedicated output directory with --out", dir, problem)
}

// Close releases the lock. The operating system also releases it when the process exits.
func (f *OutputDirectory) Close() { _ = f.lock.Unlock() }

// WriteManifest writes m, and backs up an existing manifest that differs, since it may contain edits.
func (f *OutputDirectory) WriteManifest(m *Manifest) (string, error) {
	path := filepath.Join(f.Dir, ManifestFile)
	text, err := codec.EncodeJSON(m)
	if err != nil {
		return "", err
	}
	if earlier, err := os.ReadFile(path); err == nil && !bytes.Equal(earlier, text) {
		if err := fileio.WriteAtomic(filepath.Join(f.Dir, previousManifestFile), earlier); err != nil {
			return "", err
		}
	}
	return path, fileio.WriteAtomic(path, text)
}

// formatFilePath returns the slash-separated path of the stack's file with suffix, relative to the output directory.
func (n Name) formatFilePath(suffix string) string { return n.String() + suffix }

func (f *OutputDirectory) resolvePath(relative string) string {
	return filepath.Join(f.Dir, filepath.FromSlash(relative))
}
