package backend

import (
	"cmp"
	"os"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

var localKind = kind{resolveRoot: Backend.parseLocalSettings, settings: knownSettings{supported: "path workspace_dir"}}

func (b Backend) parseLocalSettings() (location.Location, error) {
	return location.ParseFilePath(location.ResolvePath(b.Dir, cmp.Or(b.Config.GetString("path"), location.StateFile)))
}

func (b Backend) getWorkspaceDir() string {
	return location.ResolvePath(b.Dir, cmp.Or(b.Config.GetString("workspace_dir"), location.WorkspaceDir))
}

// ListLocalStates returns the locations of the existing state files of the local backend b.
func ListLocalStates(b Backend) []location.Location {
	names := []string{location.DefaultWorkspace}
	// Discovery reports an unreadable directory when it walks the tree.
	entries, _ := os.ReadDir(b.getWorkspaceDir())
	for _, entry := range entries {
		if entry.Name() != location.DefaultWorkspace {
			names = append(names, entry.Name())
		}
	}
	var locations []location.Location
	for _, name := range names {
		if p, err := b.ResolveWorkspace(name); err == nil && fileio.IsFile(p.Path) {
			locations = append(locations, p)
		}
	}
	return locations
}

// HasLocalState reports whether any workspace of a local backend has a state.
func HasLocalState(b Backend) bool { return len(ListLocalStates(b)) > 0 }
