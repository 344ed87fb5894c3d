package schema

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
)

// EncodeCatalog returns the catalog of a provider's configuration and resource types.
// The output is deterministic, since the entries are sorted and have no timestamps.
func EncodeCatalog(header CatalogHeader, config *Resource, resources map[string]*Resource) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	if err := writeEntry(archive, headerKey, header); err != nil {
		return nil, err
	}
	if err := writeEntry(archive, configKey, config); err != nil {
		return nil, err
	}
	for _, tfType := range slices.Sorted(maps.Keys(resources)) {
		if err := writeEntry(archive, tfType, resources[tfType]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

func writeEntry[T CatalogHeader | *Resource](archive *zip.Writer, key string, value T) error {
	entry, err := archive.Create(key)
	if err == nil {
		err = json.MarshalWrite(entry, value)
	}
	if err != nil {
		return fmt.Errorf("encoding catalog entry %s: %w", key, err)
	}
	return nil
}
