package terragrunt

import (
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// variablesFile, with or without .json, is where Terragrunt writes the variables blocks whose kind is not env.
const variablesFile = "terragrunt.auto.tfvars"

func (r *renderedConfig) listGeneratedFiles() map[string]string {
	files := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(r.Generate)) {
		if block := r.Generate[name]; !block.Disable {
			files[block.Path] = block.Contents
		}
	}
	return files
}

// addGeneratedFiles sets the files of the generate blocks. Where the render could not
// read a dependency's outputs, the file that the last run generated is used.
func (u *Unit) addGeneratedFiles(r *renderedConfig, mocks mockOutputs) {
	for _, label := range slices.Sorted(maps.Keys(r.Generate)) {
		block := r.Generate[label]
		if block.Disable {
			continue
		}
		name, text := path.Clean(filepath.ToSlash(block.Path)), block.Contents
		u.Regenerated = append(u.Regenerated, name)
		keepsExisting := block.IfExists == "skip"
		if keepsExisting && u.hasLocalFile(name) {
			continue
		}
		if u.WorkingDir != "" && (keepsExisting || mocks.matchesAnyLeaf(`"`+text)) {
			if cached, err := fileio.ReadFile(location.ResolvePath(u.WorkingDir, name)); err == nil {
				text = string(cached)
			}
		}
		switch {
		case !mocks.matchesAnyLeaf(`"` + text):
			u.Generated[name] = text
		case module.IsSource(path.Base(name)):
			u.Unresolved = append(u.Unresolved, name)
		}
	}
}

// hasLocalFile reports whether the unit or its local source has a file.
func (u *Unit) hasLocalFile(name string) bool {
	return fileio.IsFile(location.ResolvePath(u.Dir, name)) || u.ModuleDir != u.WorkingDir && fileio.IsFile(location.ResolvePath(u.ModuleDir, name))
}

// addInputs sets the values of the inputs attribute and of the variables blocks.
func (u *Unit) addInputs(r *renderedConfig, mocks mockOutputs) error {
	inFile := map[string]json.RawMessage{}
	for _, block := range append([]variablesBlock{{Kind: "env", Inputs: r.Inputs}}, r.Variables...) {
		for name, value := range block.Inputs {
			switch {
			case mocks.matchesAnyLeaf(listLeaves(value)...):
				u.Inputs[name] = ""
			case block.Kind == "env":
				u.Inputs[name] = string(value)
			default:
				inFile[name] = value
			}
		}
	}
	u.Regenerated = append(u.Regenerated, variablesFile, variablesFile+".json")
	if len(inFile) == 0 {
		return nil
	}
	text, err := json.Marshal(inFile)
	u.Generated[variablesFile+".json"] = string(text)
	return err
}
