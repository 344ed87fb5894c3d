package source

import (
	"context"
	"path"
	"path/filepath"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// Snapshot is the content and origin of a fetched state.
type Snapshot struct {
	Data []byte
	// Location identifies the state independently of the working directory, and contains no credentials. It is empty for Stdin.
	Location string
	// File is the path of the local state file, or "".
	File string
	// Dir is the Terraform directory, if the Spec specified one.
	Dir string
	// Workspace is empty if neither the Spec, the directory nor the location specifies it.
	Workspace string
	Warnings  diag.List
}

// InferWorkspace returns the state's workspace, or "" if it is unknown. dir is the state's Terraform directory.
func (s *Snapshot) InferWorkspace(dir string) string {
	if s.Workspace == "" && s.File == filepath.Join(dir, location.StateFile) {
		return location.DefaultWorkspace
	}
	return s.Workspace
}

// HasLocalBackend reports whether dir's states can be listed and read without the network.
func (f *Fetcher) HasLocalBackend(ctx context.Context, dir string) bool {
	b, err := f.newResolver().resolveBackend(ctx, dir, backend.GetDataDir(dir))
	return err == nil && b.Kind == backend.Local
}

// IsBackup reports whether the state has the name of a backup.
func (s *Snapshot) IsBackup() bool {
	p, err := location.Parse(s.Location)
	return err == nil && getBackupReason(path.Base(filepath.ToSlash(p.Path))) != ""
}

// IsCopy reports whether s was read from a location other than the one that Terraform writes. A file is not
// a copy if the backend of its own directory, or of the directory config, references it. config may be empty.
func (f *Fetcher) IsCopy(ctx context.Context, s *Snapshot, config string) bool {
	switch {
	case s.Dir != "":
		return false
	case s.Location == "" || s.IsBackup():
		return true
	case s.File == "":
		return false
	}
	for _, dir := range []string{config, findTerraformDirectory(s.File)} {
		if dir == "" || !f.HasLocalBackend(ctx, dir) {
			continue
		}
		// Listing local workspaces cannot fail.
		workspaces, _ := f.ListWorkspaces(ctx, dir)
		for _, workspace := range workspaces {
			if GetStateKey(location.Spec{Location: workspace.Location}) == GetStateKey(location.Spec{Location: s.File}) {
				return false
			}
		}
	}
	return true
}

// HasSiblingWorkspace reports whether the backend of s also contains workspace.
func (f *Fetcher) HasSiblingWorkspace(ctx context.Context, spec location.Spec, s *Snapshot, config, workspace string) bool {
	stateDir := s.Dir
	if stateDir == "" && s.File != "" {
		stateDir = findTerraformDirectory(s.File)
	}
	// A state file is converted without the network.
	if s.Dir == "" && (s.File != "" || s.Location == "") {
		for _, dir := range []string{config, stateDir} {
			if dir != "" && f.HasLocalBackend(ctx, dir) && f.hasOtherWorkspace(ctx, location.Spec{Location: dir, Workspace: workspace}, s) {
				return true
			}
		}
		return false
	}
	spec.Workspace = workspace
	return f.hasOtherWorkspace(ctx, spec, s)
}

// hasOtherWorkspace reports whether spec resolves to an existing workspace other than that of s.
func (f *Fetcher) hasOtherWorkspace(ctx context.Context, spec location.Spec, s *Snapshot) bool {
	p, _, err := f.newResolver().ResolveSpec(ctx, spec)
	switch {
	case err != nil || p.GetStateKey() == GetStateKey(location.Spec{Location: s.Location}):
		return false
	case p.Scheme == location.SchemeFile && spec.Workspace != location.DefaultWorkspace:
		// A workspace that was never applied has a directory but no state file.
		return fileio.IsDir(filepath.Dir(p.Path))
	}
	_, err = f.Fetch(ctx, spec)
	return err == nil
}
