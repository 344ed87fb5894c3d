package module

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Overlay is a file system in which the directory Dir is the union of several directories. Other paths are those of Base.
type Overlay struct {
	Base fs.FS
	Dir  string
	// Layers are in order of precedence, the highest first. One of them is usually Dir itself.
	Layers []Layer
}

// Layer is one directory of an Overlay.
type Layer struct {
	// Dir is a path in Overlay.Base.
	Dir string
	// Excludes reports whether a path relative to Dir is omitted from the union.
	Excludes func(relativePath string) bool
}

// ResolvePath returns the path in Base of the layer file that name refers to, or name if no layer contains it.
func (o *Overlay) ResolvePath(name string) string { return cmp.Or(o.findInLayers(name), name) }

// findInLayers returns "" if name is not below Dir, or if every layer is missing or excludes it.
func (o *Overlay) findInLayers(name string) string {
	relativePath, isInside := strings.CutPrefix(name, o.Dir+"/")
	if !isInside {
		return ""
	}
	for _, layer := range o.Layers {
		candidate := path.Join(layer.Dir, relativePath)
		if _, err := fs.Lstat(o.Base, candidate); err == nil && !layer.Excludes(relativePath) {
			return candidate
		}
	}
	return ""
}

// Open implements fs.FS. An opened directory lists a single layer: use ReadDir.
func (o *Overlay) Open(name string) (fs.File, error) { return o.Base.Open(o.ResolvePath(name)) }

// Stat implements fs.StatFS.
func (o *Overlay) Stat(name string) (fs.FileInfo, error) { return fs.Stat(o.Base, o.ResolvePath(name)) }

// Lstat implements fs.ReadLinkFS.
func (o *Overlay) Lstat(name string) (fs.FileInfo, error) {
	return fs.Lstat(o.Base, o.ResolvePath(name))
}

// ReadLink implements fs.ReadLinkFS.
func (o *Overlay) ReadLink(name string) (string, error) {
	return fs.ReadLink(o.Base, o.ResolvePath(name))
}

// ReadDir implements fs.ReadDirFS. It merges the entries of all layers.
func (o *Overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.Base, o.ResolvePath(name))
	if err != nil || name != o.Dir && o.findInLayers(name) == "" {
		return entries, err
	}
	relativeDir := strings.TrimPrefix(name+"/", o.Dir+"/")
	byName := map[string]fs.DirEntry{}
	for _, layer := range slices.Backward(o.Layers) {
		// Most layers do not have the directory.
		entries, _ := fs.ReadDir(o.Base, path.Join(layer.Dir, relativeDir))
		for _, entry := range entries {
			if !layer.Excludes(relativeDir + entry.Name()) {
				byName[entry.Name()] = entry
			}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
}
