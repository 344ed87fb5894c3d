// Package module selects, parses and merges the Terraform files of a directory, and reads lock files and modules.json.
// It evaluates only constants, and reads only through an fs.FS whose paths are absolute without the leading slash.
package module

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// maxFileSize bounds one file. Parsing takes about a hundred times its size in memory.
const maxFileSize = 64 << 20

// ErrNoFiles reports a directory without Terraform files.
var ErrNoFiles = errors.New("the directory contains no .tf or .tofu files")

// Reader reads the modules of one configuration, and caches them by directory. It is not safe for concurrent use.
type Reader struct {
	files     fs.FS
	root      string
	generated map[string]string
	modules   map[string]*Module

	mutex sync.Mutex
	// parsed caches files by content, since `init` installs a copy of a module for each call.
	parsed map[fileContent]*Block
}

type fileContent struct {
	name string
	hash [sha256.Size]byte
}

// NewReader returns a reader for the root module in dir. Generated files, by their path in dir, replace those in files.
func NewReader(files fs.FS, dir string, generated map[string]string) *Reader {
	r := &Reader{files: files, root: dir, generated: map[string]string{}, modules: map[string]*Module{}, parsed: map[fileContent]*Block{}}
	for name, text := range generated {
		r.generated[JoinPath(dir, name)] = text
	}
	return r
}

// ReadModule reads the module in dir, which must contain no symbolic links. Unreadable files are listed in Module.ReadErrors.
func (r *Reader) ReadModule(dir string) (*Module, error) {
	if m := r.modules[dir]; m != nil {
		return m, nil
	}
	names, err := r.listFiles(dir)
	if err != nil {
		return nil, err
	}
	primary, overrides := selectSourceFiles(names)
	ordered := slices.Concat(primary, overrides)
	if len(ordered) == 0 {
		return nil, ErrNoFiles
	}
	contents, failures := make([]*Block, len(ordered)), make([]error, len(ordered))
	parallel.ForEach(context.Background(), len(ordered), runtime.GOMAXPROCS(0), func(i int) {
		contents[i], failures[i] = r.readSource(path.Join(dir, ordered[i]))
	})
	m := newModule(dir, names)
	for i, name := range ordered {
		file := path.Join(dir, name)
		_, isGenerated := r.generated[file]
		m.OnlyGenerated = m.OnlyGenerated && isGenerated
		m.addFile(GetRelativePath(r.root, file), contents[i], failures[i], i >= len(primary))
	}
	r.modules[dir] = m
	return m, nil
}

// listFiles returns the sorted names of the files in dir, including generated ones.
func (r *Reader) listFiles(dir string) ([]string, error) {
	entries, err := fs.ReadDir(r.files, dir)
	if err != nil {
		return nil, unwrapPathError(err)
	}
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	for name := range r.generated {
		if path.Dir(name) == dir {
			names = append(names, path.Base(name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// readText returns the content of file as UTF-8. An error includes the file's path.
func (r *Reader) readText(file string) ([]byte, error) {
	if text, isGenerated := r.generated[file]; isGenerated {
		return codec.DecodeText([]byte(text)), nil
	}
	var data []byte
	info, err := fs.Stat(r.files, file)
	switch {
	case err != nil:
	case info.Size() > maxFileSize:
		err = fmt.Errorf("the file is larger than the limit of %d MiB", maxFileSize>>20)
	case info.Mode()&fs.ModeDevice != 0:
		err = errors.New("the file is a device")
	default:
		data, err = fs.ReadFile(r.files, file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", GetRelativePath(r.root, file), unwrapPathError(err))
	}
	return codec.DecodeText(data), nil
}

// readSource parses a Terraform file. The source ranges of its expressions contain only the base name of file.
func (r *Reader) readSource(file string) (*Block, error) {
	text, err := r.readText(file)
	if err != nil {
		return nil, err
	}
	key := fileContent{path.Base(file), sha256.Sum256(text)}
	r.mutex.Lock()
	content := r.parsed[key]
	r.mutex.Unlock()
	if content != nil {
		return content, nil
	}
	content, diags := parseSource(key.name, text)
	if diags.HasErrors() {
		return nil, formatParseError(GetRelativePath(r.root, file), diags)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.parsed[key] = content
	return content, nil
}

// ReadAssignments parses a variable file. An error includes the file's path, and none of its content.
func (r *Reader) ReadAssignments(file string) (map[string]hclsyntax.Expression, error) {
	text, err := r.readText(file)
	if err != nil {
		return nil, err
	}
	var attributes hcl.Attributes
	parsed, diags := Parse(file, text)
	if !diags.HasErrors() {
		attributes, diags = parsed.Body.JustAttributes()
	}
	if diags.HasErrors() {
		return nil, formatParseError(GetRelativePath(r.root, file), diags)
	}
	assigned := make(map[string]hclsyntax.Expression, len(attributes))
	for name, attribute := range attributes {
		native, isNative := attribute.Expr.(hclsyntax.Expression)
		if !isNative {
			native = convertJSONExpression(attribute.Expr, false)
		}
		assigned[name] = native
	}
	return assigned, nil
}
