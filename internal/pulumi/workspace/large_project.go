package workspace

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/encoding"
	sdk "github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
)

// largeFileThreshold is the size of Pulumi.yaml above which parsing its program dominates the run time of a command.
const largeFileThreshold = 256 << 10

// loadSettings parses a project file. Above largeFileThreshold, it parses only the settings, and also returns their text.
func loadSettings(file string) (project *sdk.Project, settings []byte, err error) {
	if info, err := os.Stat(file); err == nil && info.Size() > largeFileThreshold && filepath.Ext(file) != ".json" {
		text, _ := os.ReadFile(file)
		settings = removeSections(text, "resources", "variables", "outputs")
		// This fails if a setting refers to a YAML anchor in a removed section.
		if project, err := sdk.LoadProjectBytes(settings, file, encoding.YAML); err == nil {
			return project, settings, nil
		}
	}
	project, err = sdk.LoadProject(file)
	return project, nil, err
}

// removeSections drops top-level keys of a YAML document, each with the indented lines below it.
func removeSections(text []byte, keys ...string) (rest []byte) {
	isDropped := false
	for line := range bytes.Lines(text) {
		if !bytes.ContainsAny(line[:1], " \t\r\n#") {
			key, _, _ := bytes.Cut(line, []byte(":"))
			isDropped = slices.Contains(keys, string(key))
		}
		if !isDropped {
			rest = append(rest, line...)
		}
	}
	return rest
}

// IsLarge reports whether the project file exceeds largeFileThreshold. Pulumi parses the whole file for every command.
func (p *Project) IsLarge() bool { return p != nil && p.settings != nil }

// WriteStub writes a large project's settings, without its program, to dir. The stub resolves to the same stack files.
func (p *Project) WriteStub(dir string) error {
	realPath := func(path string) (string, error) {
		path, err := filepath.Abs(path)
		if err != nil {
			return "", err
		}
		return filepath.EvalSymlinks(path)
	}
	from, err := realPath(dir)
	if err != nil {
		return err
	}
	stackFiles, err := realPath(filepath.Dir(p.getStackFilePath("")))
	if err == nil {
		stackFiles, err = filepath.Rel(from, stackFiles)
	}
	if err != nil {
		return err
	}
	text := fmt.Appendf(removeSections(p.settings, "stackConfigDir", "main", "config"), "\nstackConfigDir: %q\n", stackFiles)
	return os.WriteFile(filepath.Join(dir, filepath.Base(p.file)), text, 0o600)
}
