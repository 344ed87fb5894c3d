package module

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// maxLinks bounds the symbolic links followed in one path.
const maxLinks = 255

// JoinPath returns the fs.FS path of name, which is absolute or relative to dir.
func JoinPath(dir, name string) string {
	if filepath.IsAbs(name) || path.IsAbs(name) {
		dir = ""
	}
	return cmp.Or(path.Join("/", dir, filepath.ToSlash(name))[1:], ".")
}

// GetRelativePath returns the slash-separated path of name relative to dir. Both are paths in one fs.FS.
func GetRelativePath(dir, name string) string {
	relative, err := filepath.Rel(dir, name)
	if err != nil {
		return name
	}
	return filepath.ToSlash(relative)
}

// ResolveSymlinks returns name with all symbolic links resolved.
func ResolveSymlinks(files fs.FS, name string) (string, error) {
	resolved, rest := ".", name
	for links := 0; rest != ""; {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		next := path.Join(resolved, step)
		info, err := fs.Lstat(files, next)
		if err != nil {
			return "", unwrapPathError(err)
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			resolved = next
			continue
		}
		links++
		if links > maxLinks {
			return "", errors.New("the symbolic links in the path form a cycle")
		}
		target, err := fs.ReadLink(files, next)
		if err != nil {
			return "", unwrapPathError(err)
		}
		resolved, rest = ".", path.Join(JoinPath(resolved, target), rest)
	}
	return resolved, nil
}

func unwrapPathError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
