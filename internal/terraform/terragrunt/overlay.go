package terragrunt

import (
	"bytes"
	"encoding/gob"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// sourceManifest lists the files that Terragrunt copied from a local source into one directory of its cache.
const sourceManifest = ".terragrunt-source-manifest"

// BuildOverlay returns the working directory as Terragrunt's next run would update it, at the path moduleDir of base.
// The unit's files take precedence over a local source's, and both over the cache, whose copies of them may be stale.
// toPath converts a path on disk to one in base.
func (u *Unit) BuildOverlay(base fs.FS, moduleDir string, toPath func(string) string) fs.FS {
	overlay := &module.Overlay{Base: base, Dir: moduleDir, Layers: []module.Layer{{Dir: toPath(u.Dir), Excludes: u.isExcludedFromCopy}}}
	if u.ModuleDir != u.WorkingDir {
		overlay.Layers = append(overlay.Layers, module.Layer{Dir: moduleDir, Excludes: u.isExcludedFromCopy})
	}
	if u.WorkingDir != "" {
		cache := &cacheLayer{base: base, dir: toPath(u.WorkingDir), regenerated: u.Regenerated}
		overlay.Layers = append(overlay.Layers, module.Layer{Dir: cache.dir, Excludes: cache.isReplaced})
	}
	return overlay
}

// isExcludedFromCopy reports whether Terragrunt omits a file of the unit or of a local source from the working directory.
func (u *Unit) isExcludedFromCopy(relativePath string) bool {
	if isHidden(relativePath) {
		// Without a cache, the module's own .terraform directory is used.
		return u.WorkingDir != ""
	}
	return slices.ContainsFunc(u.ExcludeFromCopy, func(pattern string) bool {
		name := relativePath
		if rest, isRecursive := strings.CutPrefix(pattern, "**/"); isRecursive {
			pattern, name = rest, path.Base(relativePath)
		}
		// A malformed pattern matches nothing.
		matches, _ := path.Match(path.Clean(pattern), name)
		return matches
	})
}

func isHidden(relativePath string) bool { return strings.Contains("/"+relativePath, "/.") }

// cacheLayer is a working directory in the cache.
type cacheLayer struct {
	base        fs.FS
	dir         string
	regenerated []string
	// copiedNames are the names in each subdirectory's manifests.
	copiedNames parallel.OnceMap[string, map[string]bool]
}

// isReplaced reports whether the next run deletes a file of the cache, and then copies or generates it if it still exists.
func (c *cacheLayer) isReplaced(relativePath string) bool {
	if isHidden(relativePath) {
		return false
	}
	dir, name := path.Split(relativePath)
	copied, _ := c.copiedNames.Get(dir, func() (map[string]bool, error) { return c.readManifests(dir), nil })
	return copied[name] || slices.Contains(c.regenerated, relativePath)
}

func (c *cacheLayer) readManifests(relativeDir string) map[string]bool {
	names := map[string]bool{}
	for _, manifest := range []string{workingDirMarker, sourceManifest} {
		// A directory into which nothing was copied has no manifest.
		data, _ := fs.ReadFile(c.base, path.Join(c.dir, relativeDir, manifest))
		for decoder := gob.NewDecoder(bytes.NewReader(data)); ; {
			var entry struct {
				Path  string
				IsDir bool
			}
			if decoder.Decode(&entry) != nil {
				break
			}
			if !entry.IsDir {
				names[filepath.Base(entry.Path)] = true
			}
		}
	}
	return names
}
