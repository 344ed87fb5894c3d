package terragrunt

import (
	"bytes"
	"cmp"
	"crypto/sha1" //nolint:gosec // Terragrunt derives directory names from SHA-1
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

const (
	// CacheDir is the subdirectory of a unit in which Terragrunt runs OpenTofu.
	CacheDir = ".terragrunt-cache"
	// workingDirMarker lists the files that Terragrunt copied from a unit into the working directory.
	workingDirMarker = ".terragrunt-module-manifest"
)

// IsCacheDir reports whether name is Terraform's data directory or Terragrunt's cache directory.
func IsCacheDir(name string) bool { return name == module.DefaultDataDir || name == CacheDir }

// ListWorkingDirs returns the directories in which Terragrunt has run OpenTofu for unit.
// They are under CACHE/UNIT_HASH/SOURCE_HASH. downloadDir is the unit's download_dir, or "".
func ListWorkingDirs(unit, downloadDir string) []string {
	var dirs []string
	for _, cache := range listCaches(unit, downloadDir) {
		for _, download := range listSubdirectories(cache) {
			dirs = append(dirs, findMarkedDirs(download)...)
		}
	}
	return dirs
}

// listCaches returns the directories that may contain a unit's downloads, starting with the one that Terragrunt uses now.
func listCaches(unit, downloadDir string) (caches []string) {
	inUnit := filepath.Join(unit, CacheDir)
	current := location.ResolvePath(unit, cmp.Or(os.Getenv("TG_DOWNLOAD_DIR"), os.Getenv("TERRAGRUNT_DOWNLOAD"), downloadDir, inUnit))
	for _, alias := range listAliases(unit) {
		caches = append(caches, filepath.Join(current, hashName(filepath.ToSlash(alias))))
	}
	// A unit that has moved has a new hash, and may have left its latest state under the old one.
	for _, cache := range listSubdirectories(inUnit) {
		if !slices.Contains(caches, cache) {
			caches = append(caches, cache)
		}
	}
	return caches
}

// listAliases returns dir, and its path without symbolic links if that differs. Terragrunt hashes the path that it was started in.
func listAliases(dir string) []string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved != dir {
		return []string{dir, resolved}
	}
	return []string{dir}
}

// hashName returns the hash that Terragrunt uses for directory names and source versions.
func hashName(text string) string {
	hash := sha1.Sum([]byte(text)) //nolint:gosec // Terragrunt's cache layout requires SHA-1
	return base64.RawURLEncoding.EncodeToString(hash[:])
}

func listSubdirectories(dir string) (paths []string) {
	// Most units have no cache.
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// findMarkedDirs returns the directories under download that contain workingDirMarker, or else download itself.
func findMarkedDirs(download string) (dirs []string) {
	_ = filepath.WalkDir(download, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (IsCacheDir(entry.Name()) || entry.Name() == ".git"):
			return filepath.SkipDir
		case entry.Name() == workingDirMarker:
			dirs = append(dirs, filepath.Dir(path))
		}
		return nil
	})
	if dirs == nil {
		return []string{download}
	}
	return dirs
}

// readCachedBackend returns the backend that workingDir was initialized with, if it has a readable record.
func readCachedBackend(workingDir string) (backend.Backend, bool) {
	b, found, err := backend.ReadRecord(filepath.Join(backend.GetDataDir(workingDir), location.StateFile), workingDir)
	return b, found && err == nil
}

// checkCachedStates returns an error if workingDirs contain a state of the local backend b that is newer than the unit's.
func checkCachedStates(b backend.Backend, workingDirs []string) error {
	for _, workingDir := range workingDirs {
		inCache := b
		inCache.Dir = workingDir
		for _, cached := range backend.ListLocalStates(inCache) {
			inUnit, err := b.ResolveWorkspace(cached.Workspace)
			if err == nil {
				err = checkCachedCopy(inUnit.Path, cached.Path)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// CheckUnitFile returns an error if the state file path is in a unit, and Terragrunt has since updated its cached copy.
func CheckUnitFile(path string) error {
	unit := filepath.Dir(path)
	for !IsUnit(unit) {
		if unit == filepath.Dir(unit) {
			return nil
		}
		unit = filepath.Dir(unit)
	}
	for _, workingDir := range ListWorkingDirs(unit, "") {
		b, initialized := readCachedBackend(workingDir)
		if initialized && (b.Kind != backend.Local || filepath.IsAbs(b.Config.GetString("path"))) {
			continue
		}
		cached := filepath.Join(workingDir, path[len(unit):])
		if !fileio.IsFile(path) || !fileio.IsFile(cached) {
			continue
		}
		if err := checkCachedCopy(path, cached); err != nil {
			return err
		}
	}
	return nil
}

// checkCachedCopy returns an error unless the file cached equals the file inUnit or is an earlier version of it. The copy is
// never used as a fallback, because Terragrunt overwrites it as soon as one of the unit's files changes.
func checkCachedCopy(inUnit, cached string) error {
	if inUnit == cached {
		return nil
	}
	if !fileio.IsFile(inUnit) {
		return fmt.Errorf("%s does not exist, but there is a copy in Terragrunt's cache, which may be stale. If the copy is current, specify its path: %s",
			inUnit, cached)
	}
	unitData, err := fileio.ReadFile(inUnit)
	if err != nil {
		return err
	}
	cachedData, err := fileio.ReadFile(cached)
	if err != nil || bytes.Equal(unitData, cachedData) || isEarlierState(cachedData, unitData) {
		return err
	}
	return fmt.Errorf("%s may be stale: Terragrunt applies to a copy in its cache, and that copy has changed. "+
		"If the copy is current, run `%s`. Otherwise, delete the copy", inUnit, phrase.FormatCommand("cp", cached, inUnit))
}

func isEarlierState(data, otherData []byte) bool {
	var a, b struct {
		Lineage string
		Serial  uint64
	}
	return json.Unmarshal(data, &a) == nil && json.Unmarshal(otherData, &b) == nil && a.Lineage == b.Lineage && a.Serial < b.Serial
}
