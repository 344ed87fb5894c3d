package load

import (
	"bytes"
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
)

const gitDirName = ".git"

// gitStatusCache reads each repository, ignore file and status once. Its zero value is ready, and safe for concurrent use.
type gitStatusCache struct {
	roots        parallel.OnceMap[string, string]
	repositories parallel.OnceMap[string, *repository]
	ignoreFiles  parallel.OnceMap[string, []gitignore.Pattern]
	statuses     parallel.OnceMap[[2]string, config.FileStatus]
}

// repository is a git index with the rules of .git/info/exclude. Its paths are relative to the working tree, with slashes.
type repository struct {
	blobs map[string]plumbing.Hash
	// trackedDirs directly contain a tracked file.
	trackedDirs, submodules map[string]bool
	excludes                []gitignore.Pattern
}

// getStatus returns the status of file in the repository that contains baseDir. If no repository contains baseDir, or
// git ignores it, baseDir itself is the repository. An index that cannot be decoded counts as empty.
func (c *gitStatusCache) getStatus(file, baseDir string) config.FileStatus {
	status, _ := c.statuses.Get([2]string{file, baseDir}, func() (config.FileStatus, error) {
		resolvedFile, fileErr := filepath.EvalSymlinks(file)
		resolvedDir, dirErr := filepath.EvalSymlinks(baseDir)
		if fileErr != nil || dirErr != nil {
			return config.FileExternal, nil //nolint:nilerr // A missing file is external.
		}
		return c.computeStatus(resolvedFile, resolvedDir), nil
	})
	return status
}

func (c *gitStatusCache) computeStatus(file, baseDir string) config.FileStatus {
	root, boundary, repo := c.findRoot(baseDir), baseDir, new(repository)
	if root == "" {
		// The ignore files of all ancestors apply.
		root = filepath.VolumeName(baseDir) + string(filepath.Separator)
	} else {
		repo, _ = c.repositories.Get(root, func() (*repository, error) { return readRepository(root), nil })
		boundary = root
	}
	relativeDir, _ := getRelativePath(root, baseDir)
	isTracked := repo.trackedDirs[relativeDir]
	if !isTracked && c.isIgnored(root, repo.excludes, relativeDir, true) {
		root, boundary, repo = baseDir, baseDir, new(repository)
	}
	if _, isInside := getRelativePath(boundary, file); !isInside {
		return config.FileExternal
	}
	relativeFile, _ := getRelativePath(root, file)
	for dir := path.Dir(relativeFile); dir != "."; dir = path.Dir(dir) {
		if submodule := filepath.Join(root, dir); repo.submodules[dir] && c.findRoot(submodule) == submodule {
			return c.computeStatus(file, submodule)
		}
	}
	blob, isInIndex := repo.blobs[relativeFile]
	switch {
	case isInIndex && matchesBlob(file, blob):
		return config.FileCommitted
	case !isInIndex && c.isIgnored(root, repo.excludes, relativeFile, false):
		return config.FileExternal
	case isInIndex || isTracked:
		return config.FileUncommitted
	default:
		// Nothing in baseDir is tracked, so only the ignore rules distinguish its files.
		return config.FileCommitted
	}
}

// findRoot returns the working tree that contains the absolute path dir, or "" if there is none.
func (c *gitStatusCache) findRoot(dir string) string {
	root, _ := c.roots.Get(dir, func() (string, error) {
		if _, err := os.Stat(filepath.Join(dir, gitDirName)); err == nil {
			return dir, nil
		}
		if parent := filepath.Dir(dir); parent != dir {
			return c.findRoot(parent), nil
		}
		return "", nil
	})
	return root
}

// readRepository does not use git.PlainOpen, which rejects the configuration of a sparse checkout or a partial clone.
func readRepository(root string) *repository {
	gitDir := filepath.Join(root, gitDirName)
	// In a linked working tree or a submodule, .git is a file that specifies the directory.
	gitDir = cmp.Or(readPathFile(root, gitDirName, "gitdir:"), gitDir)
	commonDir := cmp.Or(readPathFile(gitDir, "commondir", ""), gitDir)
	// Both files are optional.
	excludes, _ := os.ReadFile(filepath.Join(commonDir, "info", "exclude"))
	encodedIndex, _ := os.ReadFile(filepath.Join(gitDir, "index"))
	repo := &repository{
		blobs: map[string]plumbing.Hash{}, trackedDirs: map[string]bool{}, submodules: map[string]bool{}, excludes: parsePatterns(excludes, nil),
	}
	var decoded index.Index
	if index.NewDecoder(bytes.NewReader(encodedIndex)).Decode(&decoded) != nil {
		return repo
	}
	for _, entry := range decoded.Entries {
		repo.blobs[entry.Name], repo.trackedDirs[path.Dir(entry.Name)] = entry.Hash, true
		if entry.Mode == filemode.Submodule {
			repo.submodules[entry.Name] = true
		}
	}
	return repo
}

// readPathFile returns the path that the file name in dir contains after prefix, resolved from dir. It returns "" if there is no such file.
func readPathFile(dir, name, prefix string) string {
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return ""
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(text), prefix))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(dir, target)
}

// isIgnored reports whether a rule matches relativePath or one of its ancestors: git cannot re-include a file of an ignored directory.
func (c *gitStatusCache) isIgnored(root string, excludes []gitignore.Pattern, relativePath string, isDir bool) bool {
	if relativePath == "." {
		return false
	}
	patterns, segments := slices.Clone(excludes), strings.Split(relativePath, "/")
	for i := range segments {
		domain := segments[:i:i]
		file := filepath.Join(root, filepath.Join(domain...), ".gitignore")
		own, _ := c.ignoreFiles.Get(root+"\x00"+file, func() ([]gitignore.Pattern, error) {
			// Most directories have no ignore file.
			text, _ := os.ReadFile(file)
			return parsePatterns(text, domain), nil
		})
		patterns = append(patterns, own...)
		if gitignore.NewMatcher(patterns).Match(segments[:i+1], isDir || i < len(segments)-1) {
			return true
		}
	}
	return false
}

func parsePatterns(text []byte, domain []string) (patterns []gitignore.Pattern) {
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, domain))
		}
	}
	return patterns
}

// matchesBlob is false for a file with local changes, and for one that a filter such as git-crypt decrypts at checkout.
func matchesBlob(file string, blob plumbing.Hash) bool {
	content, err := os.ReadFile(file)
	return err == nil && (plumbing.ComputeHash(plumbing.BlobObject, content) == blob ||
		plumbing.ComputeHash(plumbing.BlobObject, bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))) == blob)
}

// getRelativePath returns the path from dir to target, with slashes.
func getRelativePath(dir, target string) (relativePath string, isInside bool) {
	relativePath, err := filepath.Rel(dir, target)
	return filepath.ToSlash(relativePath), err == nil && filepath.IsLocal(relativePath)
}
