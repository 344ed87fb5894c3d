//go:build e2e

package harness

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ReadFile returns a file's text.
func ReadFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	requireNoError(t, err)
	return string(text)
}

// WriteFile writes text to path, and creates the parent directories.
func WriteFile(t *testing.T, path, text string) {
	t.Helper()
	requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	requireNoError(t, os.WriteFile(path, []byte(text), 0o600))
}

// WriteTempFile writes text to a file that is deleted when the test ends, and returns its path.
func WriteTempFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	WriteFile(t, path, text)
	return path
}

// ReplaceInFile replaces old, which must occur exactly once in the file at path, with replacement.
func ReplaceInFile(t *testing.T, path, old, replacement string) {
	t.Helper()
	text := ReadFile(t, path)
	if count := strings.Count(text, old); count != 1 {
		t.Fatalf("%s contains %q %d times, expected once", path, old, count)
	}
	WriteFile(t, path, strings.Replace(text, old, replacement, 1))
}

// DecodeJSON parses JSON.
func DecodeJSON[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("decoding %T: %v\n%.2000s", value, err, text)
	}
	return value
}

// copyDirectory copies source to a temporary directory, and returns the path of the copy.
func copyDirectory(t *testing.T, source string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), filepath.Base(source))
	requireNoError(t, os.CopyFS(dir, os.DirFS(source)))
	return dir
}

// RestoreOnCleanup restores the current contents of paths when the test ends.
func RestoreOnCleanup(t *testing.T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		text := ReadFile(t, path)
		t.Cleanup(func() { WriteFile(t, path, text) })
	}
}

// RemoveFile deletes a file, which must exist.
func RemoveFile(t *testing.T, path string) {
	t.Helper()
	requireNoError(t, os.Remove(path))
}

// SnapshotFiles returns the contents of every file under dirs, by path.
func SnapshotFiles(t *testing.T, dirs ...string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, dir := range dirs {
		requireNoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				files[path] = ReadFile(t, path)
			}
			return err
		}))
	}
	return files
}
