package batch

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
)

// expectContainedPaths asserts that, if m is valid, each row's files are in a project subdirectory of the output directory.
func expectContainedPaths(t *testing.T, m *Manifest) {
	if m.Validate() != nil {
		return
	}
	for _, row := range m.Rows {
		if file := row.formatFilePath(CheckpointSuffix); !filepath.IsLocal(file) || strings.Count(filepath.ToSlash(filepath.Clean(file)), "/") != 1 {
			t.Errorf("%q has the path %s", row.Name, file)
		}
	}
}

func FuzzParseManifest(f *testing.F) {
	f.Add([]byte(`{"version":1,"rows":[{"project":"p","stack":"s","source":"a","mappings":["m"]},{"project":"q","stack":"..","source":"s3://b/k"}]}`))
	f.Add([]byte(`{"version":1,"rows":[{"project":"..","stack":"s","source":"a"}]}`))
	f.Add([]byte(`{"version":1,"rows":[{"project":"p","stack":"s.t","source":"a"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := ParseManifest(data, "dir"); err == nil {
			expectContainedPaths(t, m)
		}
	})
}

func FuzzBuildManifest(f *testing.F) {
	f.Add("../../etc", "..")
	f.Add(`a\b`, "日本")
	f.Add("Default Project", "-rf")
	namer, err := NewNamer(DefaultProjectTemplate, DefaultStackTemplate)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, directory, workspace string) {
		m, err := namer.BuildManifest([]load.Found{{Folder: directory, Workspace: workspace}})
		if err != nil {
			t.Fatal(err)
		}
		expectContainedPaths(t, m)
		if isTypicalInput := directory != "" && workspace != "" && len(directory+workspace) < 100 && !strings.Contains(strings.ToLower(directory), ".json"); isTypicalInput && m.Validate() != nil {
			t.Errorf("the generated name is invalid: %v", m.Validate())
		}
	})
}
