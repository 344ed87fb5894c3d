package functions

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
)

// Files is the file system that file functions read. With the zero value, every file is unknown.
type Files struct {
	FS  fs.FS  // paths are absolute, slash-separated, and omit the leading slash
	Dir string // the root module's directory in FS, and the base of relative paths
}

// ReadText reads a file as Terraform's file and templatefile do: unchanged, with any byte order mark.
//
// The error is [ErrUnknown] if the file is missing, unreadable, too large or not a regular file, or if its path starts with
// the home directory. Terraform would also report any other error.
func (f Files) ReadText(name string) (string, error) {
	text, err := f.readFile(name)
	if err == nil && !utf8.ValidString(text) {
		return "", errors.New("the file is not UTF-8")
	}
	return text, err
}

func (f Files) findBuiltin(name string) (builtin, bool) {
	kind, ok := strings.CutPrefix(name, "file")
	if !ok {
		return builtin{}, false
	}
	switch kind {
	case "":
		return wrapUnaryStringFunction(f.ReadText), true
	case "base64":
		return wrapUnaryStringFunction(f.readBase64), true
	case "exists":
		return builtin{params: listTypes(cty.String), call: f.evalFileExists}, true
	case "set":
		return builtin{params: listTypes(cty.String, cty.String), call: f.evalFileSet}, true
	}
	found, ok := findDigest(kind)
	return wrapUnaryStringFunction(func(name string) (string, error) { return f.hashFile(name, found) }), ok
}

// statPath returns the path of name in f.FS, and its FileInfo.
func (f Files) statPath(name string) (string, fs.FileInfo, error) {
	name, err := expandPath(name)
	if err != nil {
		return "", nil, err
	}
	if f.FS == nil {
		return "", nil, ErrUnknown
	}
	if !path.IsAbs(name) {
		name = path.Join("/", f.Dir, name)
	}
	name = path.Join(".", path.Clean(name))
	info, err := fs.Stat(f.FS, name)
	if err != nil {
		return "", nil, ErrUnknown
	}
	return name, info, nil
}

// copyFile opens only regular files, since opening a pipe may block indefinitely.
func (f Files) copyFile(to io.Writer, name string, limit int64) error {
	name, info, err := f.statPath(name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() || info.Size() > limit {
		return ErrUnknown
	}
	file, err := f.FS.Open(name)
	if err != nil {
		return ErrUnknown
	}
	defer file.Close()
	// A size mismatch indicates a concurrent write, or a host-specific pseudo-file.
	size, err := io.Copy(to, io.LimitReader(file, info.Size()+1))
	if err != nil || size != info.Size() {
		return ErrUnknown
	}
	return nil
}

func (f Files) readFile(name string) (string, error) {
	var content strings.Builder
	if err := f.copyFile(&content, name, maxSize); err != nil {
		return "", err
	}
	return content.String(), nil
}

func (f Files) readBase64(name string) (string, error) {
	content, err := f.readFile(name)
	return encodeBase64(content), err
}

func (f Files) hashFile(name string, d digest) (string, error) {
	sum := d.newHash()
	err := f.copyFile(sum, name, maxHashedSize)
	return d.encode(sum.Sum(nil)), err
}

// evalFileExists returns unknown instead of false: a missing file may be a build artifact, or excluded from version control.
func (f Files) evalFileExists(args []cty.Value) (cty.Value, error) {
	_, info, err := f.statPath(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	if !info.Mode().IsRegular() {
		return cty.NilVal, ErrUnknown
	}
	return cty.True, nil
}

// expandPath returns ErrUnknown for "~", since the home directory of the user who ran Terraform is unknown.
func expandPath(name string) (string, error) {
	switch {
	case !strings.HasPrefix(name, "~"):
		return name, nil
	case name == "~" || name[1] == '/' || name[1] == '\\':
		return "", ErrUnknown
	}
	return "", errors.New("a path cannot start with another user's home directory")
}

// resolveAbsolutePath returns ErrUnknown for a relative name, since Terraform's working directory is unknown.
func resolveAbsolutePath(name string) (string, error) {
	if !path.IsAbs(name) {
		return "", ErrUnknown
	}
	return path.Clean(name), nil
}
