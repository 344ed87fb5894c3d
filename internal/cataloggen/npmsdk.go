package main

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// SDKPackage is one Pulumi SDK.
type SDKPackage struct {
	// Name is the Pulumi package's name, such as "gcp".
	Name              string
	Version           string
	PluginDownloadURL string
	// Provider contains the arguments of the Provider class.
	Provider *Class
	// Resources are sorted by file name.
	Resources []*Class
	// Enums maps each Shape.Enum name to the members of the enumeration.
	Enums map[string][]string
}

// Class is a resource class.
type Class struct {
	Token string
	// Aliases are the earlier tokens of the class.
	Aliases    []string
	Deprecated bool
	Object
}

// Object is a set of named properties. Objects may contain themselves.
type Object struct {
	Properties map[string]*Property
}

// Property is a member of an Object.
type Property struct {
	Shape
	Secret bool
	// Default is the value that the SDK sends when neither the program nor the environment sets the property.
	Default jsontext.Value
}

// Kind is the category of a Shape's values.
type Kind string

// The kinds of SDK value.
const (
	String  Kind = "string"
	Number  Kind = "number"
	Boolean Kind = "boolean"
	Array   Kind = "array"
	Map     Kind = "map"
	Nested  Kind = "object"
	Asset   Kind = "asset"
	Archive Kind = "archive"
	// Opaque represents the type any, and enumerations.
	Opaque Kind = "opaque"
)

// Shape is a property's type.
type Shape struct {
	Kind Kind
	// Elem is set for arrays and maps.
	Elem *Shape
	// Object is set for nested objects.
	Object *Object
	// Enum names the enumeration, such as "enums.rds.EngineType", where no other value is allowed.
	Enum string
}

// GetInnermost returns s without its enclosing arrays and maps.
func (s *Shape) GetInnermost() *Shape {
	for s.Elem != nil {
		s = s.Elem
	}
	return s
}

// ReadSDK reads the tarball that `npm pack` writes.
func ReadSDK(tarball io.Reader) (*SDKPackage, error) {
	files, err := unpackTarball(tarball)
	if err != nil {
		return nil, fmt.Errorf("unpacking the SDK: %w", err)
	}
	return ParseSDK(files)
}

func unpackTarball(tarball io.Reader) (map[string]string, error) {
	unzipped, err := gzip.NewReader(tarball)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for archive := tar.NewReader(unzipped); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		_, name, _ := strings.Cut(entry.Name, "/")
		if name != "package.json" && !strings.HasSuffix(name, ".js") && !strings.HasSuffix(name, ".d.ts") {
			continue
		}
		content, err := io.ReadAll(archive)
		if err != nil {
			return nil, err
		}
		files[name] = string(content)
	}
}

// ParseSDK reads an SDK from the contents of its files, keyed by path within the package.
func ParseSDK(files map[string]string) (*SDKPackage, error) {
	var manifest struct {
		Version string `json:"version"`
		Pulumi  struct {
			Name   string `json:"name"`
			Server string `json:"server"`
		} `json:"pulumi"`
	}
	if err := json.Unmarshal([]byte(files["package.json"]), &manifest); err != nil {
		return nil, fmt.Errorf("package.json: %w", err)
	}
	pkg := &SDKPackage{
		Name:              manifest.Pulumi.Name,
		Version:           strings.TrimPrefix(manifest.Version, "v"),
		PluginDownloadURL: manifest.Pulumi.Server,
		Enums:             readEnums(files),
	}

	types := objectTable{}
	for file, scope := range map[string]string{"types/input": "inputs", "types/output": "outputs"} {
		if err := types.declareInterfaces(files[file+".d.ts"], scope); err != nil {
			return nil, fmt.Errorf("%s.d.ts: %w", file, err)
		}
	}
	if err := types.readNestedDefaults(files["types/output.js"]); err != nil {
		return nil, fmt.Errorf("types/output.js: %w", err)
	}

	for _, name := range slices.Sorted(maps.Keys(files)) {
		stem, isScript := strings.CutSuffix(name, ".js")
		if !isScript {
			continue
		}
		switch class, err := readClass(files[name], files[stem+".d.ts"], types); {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", stem, err)
		case class == nil:
		case class.Token == pkg.Name:
			pkg.Provider = class
		default:
			pkg.Resources = append(pkg.Resources, class)
		}
	}
	if pkg.Provider == nil {
		return nil, errors.New("the SDK has no Provider class")
	}
	return pkg, types.checkDeclared()
}
