package backend

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

var remoteKind = kind{resolveRoot: Backend.parseHCPSettings, settings: hcpSettings}

var cloudKind = kind{
	resolveRoot: Backend.parseHCPSettings,
	settings:    hcpSettings,
	variables:   map[string][]string{"hostname": {"TF_CLOUD_HOSTNAME"}, "organization": {"TF_CLOUD_ORGANIZATION"}},
}

var hcpSettings = knownSettings{
	supported: "hostname organization token workspaces.name workspaces.prefix workspaces.tags workspaces.project",
}

func (b Backend) parseHCPSettings() (location.Location, error) {
	p := location.Location{
		Scheme: location.SchemeTFE, Host: b.Config.GetString("hostname"), Path: b.Config.GetString("organization"),
		Credentials: b.Config.FilterByName("token"),
	}
	if b.Kind == backendCloud {
		p.Host, p.Path = cmp.Or(p.Host, os.Getenv("TF_CLOUD_HOSTNAME")), cmp.Or(p.Path, os.Getenv("TF_CLOUD_ORGANIZATION"))
	}
	p.Host = cmp.Or(p.Host, location.HCPHost)
	if p.Path == "" {
		return p, errors.New("the setting organization is not known. " +
			"Set TF_CLOUD_ORGANIZATION, or specify the state as tfe://HOST/ORGANIZATION/WORKSPACE")
	}
	return p, nil
}

// resolveHCPWorkspace appends to p the organization's name for the local name workspace.
func (b Backend) resolveHCPWorkspace(p location.Location, workspace string) (location.Location, error) {
	workspaces := b.Config.GetBlock("workspaces")
	name := workspaces.GetString("name")
	switch {
	case name == "" && workspace == location.DefaultWorkspace:
		return p, fmt.Errorf("%s has no workspace selected. Specify one, or run `tofu workspace select` in that directory", b.Dir)
	case name == "":
		name = workspaces.GetString("prefix") + workspace
	case workspace != location.DefaultWorkspace && !strings.EqualFold(workspace, name):
		return p, fmt.Errorf("the only workspace of %s is %q, not %q. "+
			"Omit the workspace, and unset TF_WORKSPACE", b.Dir, name, workspace)
	case b.Kind == backendCloud:
		workspace = name
	}
	p.Path, p.Workspace = p.Path+"/"+name, workspace
	return p.Normalize()
}
