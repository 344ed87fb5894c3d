package schema

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

// Reserved entries. They sort before every Terraform type.
const (
	reservedPrefix = "!"
	headerKey      = reservedPrefix + "header"
	configKey      = reservedPrefix + "provider"
)

// CatalogHeader identifies the provider and package that a catalog was generated from.
type CatalogHeader struct {
	// Source is the Terraform provider's namespace and name, such as "hashicorp/aws".
	Source  string `json:"source"`
	Version string `json:"version"`
	// Package is the Pulumi package, such as "gcp".
	Package        string `json:"package"`
	PackageVersion string `json:"packageVersion"`
	// PluginDownloadURL is set for packages that Pulumi does not host.
	PluginDownloadURL string `json:"pluginDownloadURL,omitzero"`
	// BridgeVersion is the bridge release that the package was built with.
	BridgeVersion string `json:"bridgeVersion"`
}

// FileName returns the name of the catalog's file: the provider and its major version, such as "aws-6.zip".
func (h CatalogHeader) FileName() string {
	major, _, _ := strings.Cut(h.Version, ".")
	return h.Source[strings.LastIndex(h.Source, "/")+1:] + "-" + major + ".zip"
}

// Catalog is one catalog file. It is safe for concurrent use.
type Catalog struct {
	index func() ([]*zip.File, error)
}

// OpenCatalog returns the catalog in a file. It reads nothing until the first lookup, which reports any failure.
// Entries are read on demand, so the file remains open.
func OpenCatalog(files fs.FS, name string) *Catalog {
	return &Catalog{index: sync.OnceValues(func() ([]*zip.File, error) {
		entries, err := readIndex(files, name)
		if err != nil {
			return nil, fmt.Errorf("reading the catalog %s: %w", name, err)
		}
		return entries, nil
	})}
}

func readIndex(files fs.FS, name string) ([]*zip.File, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	content, canSeek := file.(io.ReaderAt)
	if !canSeek {
		return nil, errors.New("not a regular file")
	}
	archive, err := zip.NewReader(content, info.Size())
	if err != nil {
		return nil, err
	}
	return archive.File, nil
}

// Header decodes the catalog's header.
func (c *Catalog) Header() (CatalogHeader, error) {
	header, err := decodeEntry[CatalogHeader](c, headerKey)
	if err != nil {
		return CatalogHeader{}, err
	}
	if header == nil {
		return CatalogHeader{}, errors.New("the catalog has no header")
	}
	return *header, nil
}

// Config decodes the schema of the provider's configuration.
func (c *Catalog) Config() (*Resource, error) { return decodeEntry[Resource](c, configKey) }

// Resource decodes the schema of tfType. It returns nil if the catalog has no such type.
func (c *Catalog) Resource(tfType string) (*Resource, error) {
	if strings.HasPrefix(tfType, reservedPrefix) {
		return nil, nil
	}
	return decodeEntry[Resource](c, tfType)
}

// Types returns the catalog's Terraform types, sorted. It returns nil for an unreadable file, for which Header returns the error.
func (c *Catalog) Types() []string {
	entries, _ := c.index()
	var types []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name, reservedPrefix) {
			types = append(types, entry.Name)
		}
	}
	return types
}

// decodeEntry returns nil if there is no such entry.
func decodeEntry[T CatalogHeader | Resource](c *Catalog, key string) (*T, error) {
	entries, err := c.index()
	if err != nil {
		return nil, err
	}
	i, found := slices.BinarySearchFunc(entries, key, func(entry *zip.File, key string) int { return strings.Compare(entry.Name, key) })
	if !found {
		return nil, nil
	}
	text, err := entries[i].Open()
	if err != nil {
		return nil, fmt.Errorf("opening catalog entry %s: %w", key, err)
	}
	defer text.Close()
	value := new(T)
	if err := json.UnmarshalRead(text, value); err != nil {
		return nil, fmt.Errorf("decoding catalog entry %s: %w", key, err)
	}
	return value, nil
}
