package promises

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
)

// privateType matches a qualified name from an internal package or from Pulumi.
var privateType = regexp.MustCompile(`([\w./-]+/internal|github\.com/pulumi)/[\w./-]+`)

func TestPublicAPIExposesOnlyPublicTypes(t *testing.T) {
	packages := listPackages(t, root, "-export", "./convert/...", "./providers/...")
	exports := map[string]string{}
	for _, p := range packages {
		exports[p.ImportPath] = p.Export
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, p := range packages {
		pkg, err := compiled.Import(p.ImportPath)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			for _, object := range listExportedObjects(pkg.Scope().Lookup(name)) {
				if private := privateType.FindString(types.Unalias(object.Type()).String()); private != "" {
					t.Errorf("%s.%s: %s exposes %s", strings.TrimPrefix(p.ImportPath, module), name, object.Name(), private)
				}
			}
		}
	}
}

// listExportedObjects returns object with its exported fields and methods, or nil if object is unexported.
func listExportedObjects(object types.Object) []types.Object {
	if !object.Exported() {
		return nil
	}
	objects := []types.Object{object}
	if _, isType := object.(*types.TypeName); !isType {
		return objects
	}
	if fields, isStruct := object.Type().Underlying().(*types.Struct); isStruct {
		for field := range fields.Fields() {
			objects = append(objects, listExportedObjects(field)...)
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		objects = append(objects, listExportedObjects(method.Obj())...)
	}
	return objects
}
