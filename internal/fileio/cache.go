package fileio

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// CacheEntry is the cache file of one JSON document. The zero CacheEntry disables caching.
type CacheEntry struct{ path string }

// GetCacheEntry returns the entry for a composite key.
func GetCacheEntry(key ...string) CacheEntry {
	dir, err := os.UserCacheDir()
	if err != nil {
		return CacheEntry{}
	}
	sum := sha256.Sum256([]byte(strings.Join(key, "\x00")))
	return CacheEntry{filepath.Join(dir, "tfstate2pulumi", "mappings", fmt.Sprintf("%x.json", sum[:16]))}
}

// Exists reports whether the cache file exists.
func (e CacheEntry) Exists() bool { return IsFile(e.path) }

// GetOrFetch returns the cached document. If that is missing or invalid JSON, it calls fetch and caches the result.
func (e CacheEntry) GetOrFetch(fetch func() ([]byte, error)) ([]byte, error) {
	if data, err := os.ReadFile(e.path); err == nil && jsontext.Value(data).IsValid() {
		return data, nil
	}
	data, err := fetch()
	if err == nil && e.path != "" && os.MkdirAll(filepath.Dir(e.path), 0o700) == nil {
		// A write error only causes another fetch later.
		_ = WriteAtomic(e.path, data)
	}
	return data, err
}
