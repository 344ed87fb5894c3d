package functions

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"
)

const (
	maxVisits       = 100_000 // directory entries that one search may visit; symbolic links can form a cycle
	maxAlternatives = 1000    // patterns that the braces in one pattern may expand to
)

// evalFileSet returns ErrUnknown if the pattern's base directory is missing, or if any directory is unreadable.
func (f Files) evalFileSet(args []cty.Value) (cty.Value, error) {
	directory, pattern := args[0].AsString(), args[1].AsString()
	// Terraform joins both arguments, so directory is also a glob pattern, and "~" is not expanded.
	if strings.ContainsAny(directory, `*?[{\`) || strings.HasPrefix(directory, "~") || hasTooManyAlternatives(pattern) {
		return cty.NilVal, ErrUnknown
	}
	base, pattern := doublestar.SplitPattern(path.Join(".", pattern))
	start, info, err := f.statPath(path.Join(directory, base))
	if err != nil || !info.IsDir() {
		return cty.NilVal, ErrUnknown
	}
	search := &boundedFS{files: f.FS, root: start}
	matches, err := doublestar.Glob(search, pattern, doublestar.WithFailOnIOErrors())
	if errors.Is(err, doublestar.ErrBadPattern) {
		return cty.NilVal, err
	}
	if err != nil {
		return cty.NilVal, ErrUnknown
	}
	var names []cty.Value
	for _, match := range matches {
		info, err := fs.Stat(f.FS, path.Join(start, match))
		if err != nil {
			return cty.NilVal, ErrUnknown
		}
		if info.Mode().IsRegular() {
			names = append(names, cty.StringVal(path.Join(base, match)))
		}
	}
	if len(names) == 0 {
		return cty.SetValEmpty(cty.String), nil
	}
	return cty.SetVal(names), nil
}

func hasTooManyAlternatives(pattern string) bool {
	combinations := 1
	for group := range strings.SplitSeq(pattern, "{") {
		combinations = min(combinations*(1+strings.Count(group, ",")), maxVisits)
	}
	return combinations > maxAlternatives
}

// boundedFS is the subtree of files at root. Its methods fail after maxVisits visits.
type boundedFS struct {
	files  fs.FS
	root   string
	visits int
}

func (b *boundedFS) Open(string) (fs.File, error) { return nil, ErrUnknown }

func (b *boundedFS) Stat(name string) (fs.FileInfo, error) {
	b.visits++
	if b.visits > maxVisits {
		return nil, ErrUnknown
	}
	return fs.Stat(b.files, path.Join(b.root, name))
}

func (b *boundedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	info, err := b.Stat(name)
	if err != nil || !info.IsDir() {
		return nil, err
	}
	entries, err := fs.ReadDir(b.files, path.Join(b.root, name))
	b.visits += len(entries)
	return entries, err
}
