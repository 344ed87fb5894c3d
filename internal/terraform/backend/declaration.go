package backend

import (
	"fmt"
	"os"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// Declaration is the backend or cloud block of a configuration.
type Declaration module.Backend

// IsRemote reports whether the block specifies a backend other than local.
func (d Declaration) IsRemote() bool { return d.Kind != "" && d.Kind != Local }

// ReadDeclaration returns the backend or cloud block in dir's configuration files.
func ReadDeclaration(dir string) (Declaration, error) {
	declared, err := module.ReadBackend(os.DirFS(dir), ".")
	if err != nil {
		return Declaration{}, fmt.Errorf("the backend of %s is not known: %w. Check the directory's files and their permissions", dir, err)
	}
	return Declaration(declared), nil
}

// ParseDeclaration returns the backend or cloud block in files, which maps names to contents. An override file takes precedence.
func ParseDeclaration(files map[string]string) Declaration {
	return Declaration(module.FindBackend(files))
}
