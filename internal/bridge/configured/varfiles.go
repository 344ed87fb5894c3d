package configured

import (
	"context"
	"io/fs"
	"path"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// evaluateWithMatchingVarFile evaluates with the first file of listVarFiles whose values match the state, or with none.
func (e *evaluator) evaluateWithMatchingVarFile(ctx context.Context) (*EvaluatedConfig, diag.List) {
	var diags diag.List
	given := append([]config.Variables{}, e.Source.Variables...)
	for _, file := range e.listVarFiles() {
		files := e.evaluateWithVariables(ctx, append(slices.Clip(given), file.Variables))
		switch c := files.variables.mismatches[file.Name]; {
		case c != nil && c.isConclusive:
			diags.Warnf(report.CodeVarFileUnread, "", "%s was not used, because its %s does not match the state, at %s. "+
				"If that file is correct, apply it in Terraform first, or pass it with --var-file.", file.Name, c.formatNames(), phrase.FormatShortList(c.addresses))
		case file.isNamedForWorkspace || files.variables.hasConfirmedVariable(file.Name):
			// Discard the warnings about previously rejected files.
			diags = nil
			diags.Notef(report.CodeVarFileFound, "", "Variables were read from %s, whose values match the state.", file.Name)
			return files, diags
		}
	}
	return e.evaluateWithVariables(ctx, given), diags
}

// varFile is a candidate variable file for the workspace.
type varFile struct {
	config.Variables
	// isNamedForWorkspace is false if the file name matches only the stack name.
	isNamedForWorkspace bool
}

// listVarFiles returns the WORKSPACE.tfvars and STACK.tfvars files in the root module's directory and its direct subdirectories.
func (e *evaluator) listVarFiles() []varFile {
	source := e.Source
	if !source.SeekVarFile {
		return nil
	}
	directories := []string{source.Dir}
	// The root has been read, so it can be listed.
	entries, _ := fs.ReadDir(source.Files, source.Dir)
	for _, entry := range entries {
		if !entry.Type().IsRegular() && entry.Name()[0] != '.' {
			directories = append(directories, path.Join(source.Dir, entry.Name()))
		}
	}
	var files []varFile
	for _, name := range slices.Compact([]string{source.Workspace, e.Stack}) {
		// Terraform loads terraform.tfvars automatically.
		if name == "" || name == "terraform" {
			continue
		}
		for _, directory := range directories {
			for _, suffix := range []string{".tfvars", ".tfvars.json"} {
				file := path.Join(directory, name+suffix)
				if info, err := fs.Stat(source.Files, file); err == nil && !info.IsDir() {
					files = append(files, varFile{config.Variables{Name: module.GetRelativePath(source.Dir, file), File: file}, name == source.Workspace})
				}
			}
		}
	}
	return files
}
