package backend

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// Backend types that require special handling.
const (
	Local         = "local"
	backendRemote = "remote"
	backendCloud  = module.Cloud
)

// Backend specifies where the states of a Terraform directory are stored.
type Backend struct {
	Kind   string
	Config location.Settings
	// Dir is the absolute directory against which relative paths are resolved.
	Dir string
	// Record is the file in which `init` recorded the backend, or "". hash is the recorded hash of the backend block.
	Record, hash string
	// OuterRole is the role that Terragrunt assumes before Terraform starts.
	OuterRole string
	// identityOnly is set if the state will not be read, which disables CheckSettings.
	identityOnly bool
}

// BuildSpec returns the state that the arguments of terraform_remote_state specify. The values of config are JSON.
// The Spec is only for source.GetStateKey: it has no credentials, and unsupported settings are not rejected.
func BuildSpec(dir, backendType string, config map[string]string, workspace string) (location.Spec, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return location.Spec{}, err
	}
	b := Backend{Kind: backendType, Config: location.Settings{}, Dir: dir, identityOnly: true}
	for _, name := range slices.Sorted(maps.Keys(config)) {
		var value any
		if json.Unmarshal([]byte(config[name]), &value) != nil {
			return location.Spec{}, fmt.Errorf("the %s backend's %s is not JSON", backendType, name)
		}
		b.Config[name] = value
	}
	p, err := b.ResolveWorkspace(location.NormalizeWorkspace(workspace))
	if err != nil {
		return location.Spec{}, err
	}
	return location.Spec{Location: p.String()}, nil
}

// ResolveWorkspace returns the location of workspace's state.
func (b Backend) ResolveWorkspace(workspace string) (location.Location, error) {
	if err := location.ValidateWorkspaceName(workspace); err != nil {
		return location.Location{}, err
	}
	p, err := b.ResolveRoot()
	switch {
	case err != nil:
		return p, err
	case p.Scheme == location.SchemeFile && workspace != location.DefaultWorkspace:
		p.Path = filepath.Join(b.getWorkspaceDir(), workspace, location.StateFile)
	case p.Scheme == location.SchemeTFE:
		return b.resolveHCPWorkspace(p, workspace)
	case p.IsHTTP() && workspace != location.DefaultWorkspace:
		return p, fmt.Errorf("the http backend does not support workspaces, so %q cannot be selected. Omit the workspace", workspace)
	}
	return p.WithWorkspace(workspace), nil
}

// ResolveRoot returns the location of the default workspace, or of the organization for HCP Terraform.
func (b Backend) ResolveRoot() (p location.Location, err error) {
	if err := b.CheckSettings(); err != nil {
		return p, err
	}
	k, isReadable := kinds[b.Kind]
	if !isReadable {
		return p, fmt.Errorf("the %q backend of %s cannot be read directly. In that directory, run %s", b.Kind, b.Dir, location.PullAdvice)
	}
	p, err = k.resolveRoot(b)
	if err == nil && p.Scheme != location.SchemeFile && !p.IsHTTP() {
		p, err = p.Normalize()
	}
	if err != nil {
		return p, fmt.Errorf("the %s backend of %s cannot be used: %w", b.Kind, b.Dir, err)
	}
	if p.Credentials != nil {
		p.Credentials[location.DirSetting] = b.Dir
		if b.Record != "" {
			p = p.WithOption(location.OptionCredentials, b.Record)
		}
	}
	return p, nil
}

func (b Backend) requireSettings(names ...string) error {
	for _, name := range names {
		if b.Config.GetString(name) == "" {
			return fmt.Errorf("the setting %s is not known. Specify the state's URL, or run %s", name, location.PullAdvice)
		}
	}
	return nil
}

// cleanPrefix normalizes prefix as a backend's path join does: it removes "./", "//", and leading and trailing slashes.
func cleanPrefix(prefix string) string {
	prefix = path.Clean(strings.TrimLeft(prefix, "/"))
	if prefix == "." {
		return ""
	}
	return prefix
}

// WorkspaceVariable overrides the workspace that is selected in a directory.
const WorkspaceVariable = "TF_WORKSPACE"
