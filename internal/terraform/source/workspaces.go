package source

import (
	"context"
	"path/filepath"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// Workspace is one state of a Terraform directory.
type Workspace struct {
	Name string
	// Location is canonical, like Snapshot.Location.
	Location string
	// Selected is set for the workspace that Terraform currently uses in the directory.
	Selected bool
}

// ListWorkspaces lists the states in dir's backend.
func (f *Fetcher) ListWorkspaces(ctx context.Context, dir string) ([]Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	t := &treeWalker{discovery: &discovery{resolver: f.newResolver(), clients: &f.Clients}, root: dir}
	b, err := f.newResolver().resolveBackend(ctx, dir, backend.GetDataDir(dir))
	if err != nil {
		return nil, err
	}
	candidates, err := t.listBackendStates(ctx, b, directoryInfo{dir: dir})
	if err != nil {
		return nil, err
	}
	// A directory that uses HCP Terraform may have no workspace selected.
	selected, _ := f.newResolver().ResolveDirectory(ctx, dir, "")
	var workspaces []Workspace
	for _, found := range t.deduplicateCandidates(candidates) {
		isSelected := GetStateKey(location.Spec{Location: found.Spec.Location}) == selected.GetStateKey()
		workspaces = append(workspaces, Workspace{Name: found.Workspace, Location: found.Spec.Location, Selected: isSelected})
	}
	return workspaces, nil
}
