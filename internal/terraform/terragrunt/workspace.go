package terragrunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

var (
	workspaceCommand        = regexp.MustCompile(`\bworkspace\s+(?:select|new)\s+(?:-\S+\s+)*([^\s;&|]+)`)
	literalWorkspacePattern = regexp.MustCompile(`^[\w.-]+$`)
)

// ResolveWorkspace returns the workspace that `terragrunt apply` would use in dir.
func (u Reader) ResolveWorkspace(ctx context.Context, dir, dataDir string) (string, error) {
	r := new(renderedConfig)
	if u.MayRun {
		var err error
		r, err = u.renderUnit(ctx, dir)
		if err != nil {
			return "", err
		}
	} else if text := readUnitText(dir); strings.Contains(text, backend.WorkspaceVariable) || workspaceCommand.MatchString(text) {
		return "", fmt.Errorf("%s is a Terragrunt unit that selects its workspace. "+
			"Pass --terragrunt to evaluate the selection, or specify the workspace", dir)
	}
	workspace, err := r.resolveWorkspace(dir, dataDir)
	if err != nil {
		return "", fmt.Errorf("the workspace of %s is not known: %w. Specify it with --workspace", dir, err)
	}
	return workspace, nil
}

func (r *renderedConfig) resolveWorkspace(dir, dataDir string) (string, error) {
	set, err := r.getEnvVariable(backend.WorkspaceVariable, "apply")
	set = cmp.Or(set, os.Getenv(backend.WorkspaceVariable))
	if set != "" || err != nil {
		return set, err
	}
	selected := r.listHookWorkspaces()
	if slices.ContainsFunc(selected, func(name string) bool { return !literalWorkspacePattern.MatchString(name) }) {
		return "", errors.New("a hook computes the workspace name")
	}
	if selected == nil {
		// `terragrunt workspace select` stores the selection in the cache.
		for _, workingDir := range ListWorkingDirs(dir, r.DownloadDir) {
			selected = append(selected, backend.ReadSelectedWorkspace(backend.GetDataDir(workingDir)))
		}
		if unitWorkspace := backend.ReadSelectedWorkspace(dataDir); selected == nil || unitWorkspace != location.DefaultWorkspace {
			selected = append(selected, unitWorkspace)
		}
	}
	slices.Sort(selected)
	selected = slices.Compact(selected)
	if len(selected) > 1 {
		return "", fmt.Errorf("%q and %q are both selected, by hooks or in Terragrunt's cache", selected[0], selected[1])
	}
	return selected[0], nil
}

// listHookWorkspaces returns the workspaces that hooks select before an apply.
func (r *renderedConfig) listHookWorkspaces() (names []string) {
	hooks := slices.Collect(maps.Values(r.Terraform.AfterHook))
	hooks = slices.DeleteFunc(hooks, func(h hook) bool { return !slices.Contains(h.Commands, "init") })
	for _, h := range slices.AppendSeq(hooks, maps.Values(r.Terraform.BeforeHook)) {
		runs := slices.Contains(h.Commands, "init") || slices.Contains(h.Commands, "apply")
		if !runs || h.If != nil && !*h.If {
			continue
		}
		for _, match := range workspaceCommand.FindAllStringSubmatch(strings.Join(h.Execute, " "), -1) {
			names = append(names, strings.Trim(match[1], `"'`))
		}
	}
	return names
}
