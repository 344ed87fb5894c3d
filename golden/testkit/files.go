package testkit

import (
	"testing/fstest"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
)

// Files maps the paths in a Terraform directory to their contents.
type Files map[string]string

// BuildConfiguration returns the configuration that package load would return for f in the workspace prod.
func (f Files) BuildConfiguration() *config.Configuration {
	const dir = "root"
	files := fstest.MapFS{}
	for name, text := range f {
		files[dir+"/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	return &config.Configuration{Source: &config.Source{Files: files, Dir: dir, Workspace: "prod", SeekVarFile: true}}
}
