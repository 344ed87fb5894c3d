package terragrunt

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// Unit is a Terragrunt unit as `terragrunt render` evaluates it.
type Unit struct {
	// Dir is the unit's absolute directory. It is empty if the unit was not rendered.
	Dir string
	// ModuleDir is the directory of a local source, the unit's own if it has no source, and otherwise WorkingDir.
	// If it cannot be found, ModuleErr is set.
	ModuleDir string
	ModuleErr error
	// WorkingDir is the directory in the cache where Terragrunt runs OpenTofu, or "" if it does not exist.
	WorkingDir string
	// ExcludeFromCopy are the patterns of the files that Terragrunt does not copy to WorkingDir.
	ExcludeFromCopy []string
	// Inputs are JSON values, and Generated are files by name. An input that may contain a mock output is empty.
	Inputs, Generated map[string]string
	// Regenerated are the files that each run writes. Unresolved are the Terraform files among them
	// that are missing from Generated, because they may contain a mock output.
	Regenerated, Unresolved []string
	// VarFiles are the variable files that an apply receives. Opaque is set if it receives variables from other sources too.
	VarFiles []string
	Opaque   bool
	// Dependencies are the absolute directories of the dependency blocks, sorted. An unknown one is "".
	Dependencies []string
}

// LoadUnit renders the unit in dir, and caches the render. It returns nil if dir is not a unit. Without MayRun, the unit is Opaque.
func (u Reader) LoadUnit(ctx context.Context, dir string) (*Unit, error) {
	if !IsUnit(dir) {
		return nil, nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	// Terragrunt copies the unit's file into its working directory, which a user may pass as dir.
	isWorkingDir := fileio.IsFile(filepath.Join(dir, workingDirMarker))
	if !u.MayRun {
		unit := &Unit{Opaque: true}
		if !isWorkingDir && hasSource(dir) {
			unit.ModuleErr = fmt.Errorf("the unit %s specifies its module with terraform.source, which only Terragrunt can evaluate. "+
				"The module's lifecycle blocks, such as prevent_destroy, would be lost. Pass --terragrunt", dir)
		}
		return unit, nil
	}
	r, err := u.renderUnit(ctx, dir)
	if err != nil {
		return nil, err
	}
	unit := &Unit{
		Dir: dir, ModuleDir: r.findLocalModuleDir(dir), ExcludeFromCopy: r.Terraform.ExcludeFromCopy,
		Inputs: map[string]string{}, Generated: map[string]string{}, Dependencies: r.listDependencies(dir),
	}
	switch {
	case isWorkingDir:
		unit.ModuleDir = dir
	case unit.ModuleDir != "":
		unit.WorkingDir = r.findLocalWorkingDir(dir)
	default:
		unit.WorkingDir, unit.ModuleErr = r.findRemoteWorkingDir(dir)
		unit.ModuleDir = unit.WorkingDir
	}
	unit.VarFiles, unit.Opaque = r.listVarFiles(dir)
	mocks := r.collectMocks()
	unit.addGeneratedFiles(r, mocks)
	return unit, unit.addInputs(r, mocks)
}

// listVarFiles returns the variable files that Terragrunt copies into a module or passes to an apply.
// opaque is set if the unit's arguments set variables, or if the order of the files is unknown.
func (r *renderedConfig) listVarFiles(dir string) (files []string, opaque bool) {
	if r.Terraform.Source != "" {
		for _, pattern := range []string{"terraform.tfvars", "terraform.tfvars.json", "*.auto.tfvars", "*.auto.tfvars.json"} {
			// The patterns are well-formed.
			names, _ := fs.Glob(os.DirFS(dir), pattern)
			for _, name := range names {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	blocks := 0
	for _, block := range r.Terraform.ExtraArguments {
		if !slices.Contains(block.Commands, "apply") {
			continue
		}
		before := len(files)
		for _, path := range slices.Concat(block.RequiredVarFiles, block.OptionalVarFiles) {
			// A required file that is missing could set anything.
			if fileio.IsFile(location.ResolvePath(dir, path)) {
				files = append(files, location.ResolvePath(dir, path))
			} else if slices.Contains(block.RequiredVarFiles, path) {
				opaque = true
			}
		}
		if len(files) > before {
			blocks++
		}
		setsVariable := func(word string) bool { return strings.HasPrefix(word, "-var") || strings.HasPrefix(word, "TF_VAR_") }
		opaque = opaque || slices.ContainsFunc(slices.AppendSeq(slices.Clone(block.Arguments), maps.Keys(block.EnvVars)), setsVariable)
	}
	if opaque || blocks > 1 {
		return nil, true
	}
	return files, false
}

// findLocalModuleDir returns the directory of a local module, or "".
func (r *renderedConfig) findLocalModuleDir(dir string) string {
	source := strings.TrimPrefix(r.Terraform.Source, "file://")
	// Cleaning also removes the double slash that marks the root of a copy.
	if module := location.ResolvePath(dir, source); !location.URLScheme.MatchString(source) && fileio.IsDir(module) {
		return module
	}
	return ""
}
