package source

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// ResolveDirectory returns the location of the state that Terraform would use in dir.
func (r Resolver) ResolveDirectory(ctx context.Context, dir, workspace string) (location.Location, error) {
	dataDir := backend.GetDataDir(dir)
	b, err := r.resolveBackend(ctx, dir, dataDir)
	if err != nil {
		return location.Location{}, err
	}
	if workspace == "" {
		workspace, err = r.resolveWorkspace(ctx, dir, dataDir)
	}
	if err != nil {
		return location.Location{}, err
	}
	return b.ResolveWorkspace(workspace)
}

// resolveWorkspace returns the workspace that an apply in dir would use.
func (r Resolver) resolveWorkspace(ctx context.Context, dir, dataDir string) (string, error) {
	if terragrunt.IsUnit(dir) {
		return r.Units.ResolveWorkspace(ctx, dir, dataDir)
	}
	return cmp.Or(os.Getenv(backend.WorkspaceVariable), backend.ReadSelectedWorkspace(dataDir)), nil
}

// resolveBackend returns dir's backend. It never falls back to a local state file that a remote backend has made stale.
func (r Resolver) resolveBackend(ctx context.Context, dir, dataDir string) (backend.Backend, error) {
	unit := terragrunt.IsUnit(dir)
	if unit && r.Units.MayRun {
		return r.Units.ResolveBackend(ctx, dir)
	}
	recorded, initialized, err := backend.ReadRecord(filepath.Join(dataDir, location.StateFile), dir)
	if err != nil {
		return backend.Backend{}, err
	}
	declared, err := backend.ReadDeclaration(dir)
	local := backend.Backend{Kind: backend.Local, Config: declared.Literals, Dir: dir}
	switch {
	case err != nil:
		return backend.Backend{}, err
	case initialized:
		err = recorded.CheckDeclarationMatches(declared, unit)
		if err == nil && unit {
			err = terragrunt.CheckUnrenderedBackend(recorded, declared)
		}
		return recorded, err
	case unit:
		err = terragrunt.CheckUnrenderedBackend(local, declared)
	case !declared.HasFiles && fileio.IsFile(filepath.Join(dir, terragrunt.StackFile)) && !backend.HasLocalState(local):
		err = fmt.Errorf("%s is a Terragrunt stack, whose units each have a state. Run `%s`",
			dir, phrase.FormatCommand("tfstate2pulumi", "batch", dir, "--terragrunt", "--out", "migration"))
	}
	if err == nil && (declared.IsRemote() || !declared.AllLiteral) {
		err = fmt.Errorf("%s declares the %s backend, but was never initialized. Run `%s`, or specify the state's URL",
			dir, declared.Kind, backend.FormatInitCommand(dir))
	}
	return local, err
}

// isTerraformDirectory reports whether dir is a working directory of Terraform or Terragrunt.
func isTerraformDirectory(dir string) bool {
	declared, err := backend.ReadDeclaration(dir)
	return err != nil || declared.HasFiles || terragrunt.IsUnit(dir) || fileio.IsDir(filepath.Join(dir, module.DefaultDataDir))
}

// findTerraformDirectory returns the Terraform directory that contains the state file, or "".
func findTerraformDirectory(file string) string {
	dir := filepath.Dir(file)
	if workspaces := filepath.Dir(dir); filepath.Base(workspaces) == location.WorkspaceDir {
		return filepath.Dir(workspaces)
	}
	if isTerraformDirectory(dir) {
		return dir
	}
	return ""
}
