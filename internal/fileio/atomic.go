// Package fileio reads files up to a size limit, writes files atomically with mode 0600, and caches plugin responses on disk.
package fileio

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const fileMode = 0o600

// atomicFile is a file being written. Its content is not visible at path before Commit.
type atomicFile struct {
	*os.File
	path string
	// temporaryPath is the path of the content before Commit, or "" for an unnamed file.
	temporaryPath string
	// isStream is set for a device or a pipe, which cannot be replaced and is written directly.
	isStream bool
}

// IsStream reports whether path is a device or a pipe, such as /dev/stdout.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// createAtomicFile opens a file for writing to path. The caller must call Discard, even after Commit.
func createAtomicFile(path string) (*atomicFile, error) {
	f := &atomicFile{path: path}
	var err error
	switch info, statErr := os.Stat(path); {
	case statErr == nil && info.IsDir():
		err = errors.New("the path is a directory")
	case statErr == nil && !info.Mode().IsRegular():
		f.isStream = true
		f.File, err = os.OpenFile(path, os.O_WRONLY, 0)
	default:
		if statErr == nil {
			// Replace the target of a symbolic link, and preserve the link.
			if target, err := filepath.EvalSymlinks(path); err == nil {
				f.path = target
			}
		}
		if f.File = openUnnamedFile(filepath.Dir(f.path)); f.File == nil {
			f.temporaryPath = f.newTemporaryPath()
			f.File, err = os.OpenFile(f.temporaryPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
		}
	}
	if err != nil {
		return nil, wrapWriteError(path, err)
	}
	return f, nil
}

func (f *atomicFile) newTemporaryPath() string {
	return filepath.Join(filepath.Dir(f.path), ".tfstate2pulumi-"+rand.Text()+".tmp")
}

func (f *atomicFile) Write(data []byte) (int, error) {
	n, err := f.File.Write(data)
	return n, wrapWriteError(f.path, err)
}

// Sync flushes the content to disk, so that it survives a power failure.
func (f *atomicFile) Sync() error {
	if f.isStream {
		return nil
	}
	return wrapWriteError(f.path, f.File.Sync())
}

// Commit publishes the file at its path, replacing any existing file.
func (f *atomicFile) Commit() error {
	if f.isStream {
		return wrapWriteError(f.path, f.Close())
	}
	if f.temporaryPath == "" {
		// linkat cannot replace an existing file, so in that case link to a temporary path and rename that.
		err := linkUnnamedFile(f.File, f.path)
		if !errors.Is(err, fs.ErrExist) {
			return wrapWriteError(f.path, err)
		}
		f.temporaryPath = f.newTemporaryPath()
		if err := linkUnnamedFile(f.File, f.temporaryPath); err != nil {
			return wrapWriteError(f.path, err)
		}
	}
	if err := f.Close(); err != nil {
		return wrapWriteError(f.path, err)
	}
	if err := os.Rename(f.temporaryPath, f.path); err != nil {
		return wrapWriteError(f.path, err)
	}
	f.temporaryPath = ""
	return nil
}

// Discard closes the file and removes any uncommitted content.
func (f *atomicFile) Discard() {
	_ = f.Close()
	if f.temporaryPath != "" {
		_ = os.Remove(f.temporaryPath)
	}
}

// wrapWriteError replaces the temporary path in err with path.
func wrapWriteError(path string, err error) error {
	if err == nil {
		return nil
	}
	if inner := errors.Unwrap(err); inner != nil {
		err = inner
	}
	return fmt.Errorf("%s cannot be written: %w", path, err)
}
