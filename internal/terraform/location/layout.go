package location

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
)

// Names and suffixes from which backends build the paths of workspaces.
const (
	DefaultWorkspace = "default"
	StateFile        = "terraform.tfstate"
	StateSuffix      = ".tfstate"
	LockSuffix       = ".tflock"
	WorkspaceDir     = "terraform.tfstate.d"
	// EnvMarker is S3's default workspace prefix, and Azure's separator.
	EnvMarker = "env:"
)

// NormalizeWorkspace returns workspace, or "default" if it is empty.
func NormalizeWorkspace(workspace string) string { return cmp.Or(workspace, DefaultWorkspace) }

// ValidateWorkspaceName rejects a name that would resolve outside the workspace directory.
func ValidateWorkspaceName(name string) error {
	if name == "." || name == ".." || strings.ContainsAny(name, `/\`) {
		return fmt.Errorf("%q cannot be the name of a workspace. `tofu workspace list` shows the names", name)
	}
	return nil
}

// GetWorkspacePrefix returns the prefix of the workspace name in an S3 key.
func (p Location) GetWorkspacePrefix() string {
	if !p.Options.Has(OptionWorkspacePrefix) {
		return EnvMarker + "/"
	}
	return FormatDirectoryPrefix(p.Options.Get(OptionWorkspacePrefix))
}

// FormatDirectoryPrefix returns key with one trailing slash, or "" for the bucket's root.
func FormatDirectoryPrefix(key string) string {
	key = strings.Trim(key, "/")
	if key == "" {
		return ""
	}
	return key + "/"
}

// SplitWorkspace splits p.Path into the default workspace's key and the name of p's workspace.
func (p Location) SplitWorkspace() (key, workspace string) {
	switch p.Scheme {
	case SchemeS3:
		// With an empty prefix, a workspace name is indistinguishable from a directory name.
		prefix := p.GetWorkspacePrefix()
		if rest, ok := strings.CutPrefix(p.Path, prefix); ok && prefix != "" {
			workspace, key, _ = strings.Cut(rest, "/")
			if workspace != "" && key != "" {
				return key, workspace
			}
		}
	case SchemeGCS:
		dir, file := path.Split(p.Path)
		if stem, ok := strings.CutSuffix(file, StateSuffix); ok && stem != "" && file != StateFile {
			return dir + DefaultWorkspace + StateSuffix, stem
		}
	case SchemeAzure:
		if index := strings.LastIndex(p.Path, EnvMarker); index > 0 {
			workspace = p.Path[index+len(EnvMarker):]
			if workspace != "" && !strings.Contains(workspace, "/") {
				return p.Path[:index], workspace
			}
		}
	}
	return p.Path, DefaultWorkspace
}

// InferWorkspace returns the workspace that p.Path implies.
func (p Location) InferWorkspace() string {
	switch p.Scheme {
	case SchemeFile:
		if dir := filepath.Dir(p.Path); filepath.Base(filepath.Dir(dir)) == WorkspaceDir {
			return filepath.Base(dir)
		}
	case SchemeTFE:
		_, workspace, _ := strings.Cut(p.Path, "/")
		return NormalizeWorkspace(workspace)
	}
	_, workspace := p.SplitWorkspace()
	return workspace
}

// IsWorkspaceKnown reports whether the address determines p.Workspace. A file may be a copy
// of any state, and an S3 key may start with a workspace prefix that was not specified.
func (p Location) IsWorkspaceKnown() bool {
	return p.Workspace != DefaultWorkspace || p.Scheme != SchemeFile && p.Scheme != SchemeS3
}

// WithWorkspace returns the location of workspace's object. p must be the default workspace's location.
func (p Location) WithWorkspace(workspace string) Location {
	p.Workspace = workspace
	switch {
	case p.Scheme == SchemeGCS && strings.HasSuffix(p.Path, StateSuffix):
		dir, _ := path.Split(p.Path)
		p.Path = dir + workspace + StateSuffix
	case p.Scheme == SchemeGCS:
		p.Path = FormatDirectoryPrefix(p.Path) + workspace + StateSuffix
	case workspace == DefaultWorkspace:
	case p.Scheme == SchemeS3:
		p.Path = path.Join(p.GetWorkspacePrefix(), workspace, p.Path)
	case p.Scheme == SchemeAzure:
		p.Path += EnvMarker + workspace
	}
	return p
}

// SelectWorkspace applies Spec.Workspace to a location that is not a directory. workspace may equal the one that p already specifies.
func (p Location) SelectWorkspace(workspace string) (Location, error) {
	if workspace == "" {
		return p, nil
	}
	if err := ValidateWorkspaceName(workspace); err != nil {
		return p, err
	}
	matchesWorkspace := workspace == p.Workspace
	switch p.Scheme {
	case SchemeS3, SchemeAzure, SchemeGCS:
		if p.Scheme == SchemeS3 {
			matchesWorkspace = matchesWorkspace || strings.HasPrefix(p.Path, p.GetWorkspacePrefix()+workspace+"/")
		}
		if !matchesWorkspace || (p.Scheme == SchemeGCS && !strings.HasSuffix(p.Path, StateSuffix)) {
			p.Path, _ = p.SplitWorkspace()
			return p.WithWorkspace(workspace), nil
		}
	case SchemeTFE:
		if !strings.Contains(p.Path, "/") {
			p.Path += "/" + workspace
		}
		// The remote backend's local name is "default", or the name without its prefix.
		matchesWorkspace = workspace == DefaultWorkspace || strings.HasSuffix(p.Path, workspace)
	case SchemeFile:
		// Any workspace may be assigned to a file, unless the file is a local backend's state for a different workspace.
		dir, file := filepath.Split(p.Path)
		isBackendState := p.IsWorkspaceKnown() || file == StateFile && fileio.IsDir(filepath.Join(dir, WorkspaceDir))
		matchesWorkspace = matchesWorkspace || filepath.Base(dir) == workspace || !isBackendState
	}
	if !matchesWorkspace {
		return p, fmt.Errorf("%s is a single state, so the workspace %q cannot be selected. "+
			"Specify the Terraform directory instead, or omit the workspace", p.FormatAddress(), workspace)
	}
	p.Workspace = workspace
	return p, nil
}
