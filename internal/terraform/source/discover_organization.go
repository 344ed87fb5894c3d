package source

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
)

// findOrganizationStates returns the states of the organization p. A workspace's relativeDir is its project.
func (d *discovery) findOrganizationStates(ctx context.Context, p location.Location, filter store.WorkspaceFilter) ([]candidate, error) {
	workspaces, err := d.clients.ListWorkspaces(ctx, p, filter)
	var candidates []candidate
	for _, workspace := range workspaces {
		if !workspace.HasState {
			d.recordSkipf(report.CodeNoState, workspace.Location.FormatAddress(), "The workspace has no state.")
			continue
		}
		candidates = append(candidates, candidate{location: workspace.Location, relativeDir: workspace.Project, warnings: workspace.Warnings})
	}
	return candidates, err
}

// listHCPWorkspaces returns the workspaces that a cloud block or a remote backend selects.
func (d *discovery) listHCPWorkspaces(
	ctx context.Context, b backend.Backend, organization location.Location, selected string,
) ([]candidate, error) {
	block := b.Config.GetBlock("workspaces")
	filter := store.WorkspaceFilter{Prefix: block.GetString("prefix"), Tags: block.GetStrings("tags")}
	// tags is a set or a map, which `init` records together with its type.
	pairs := block.GetBlock("tags")
	if pairs["type"] != nil && pairs.GetString("value") == "" && pairs["value"] != nil {
		filter.Tags, pairs = pairs.GetStrings("value"), pairs.GetBlock("value")
	}
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		filter.Tags = append(filter.Tags, key+"="+pairs.GetString(key))
	}
	if block.GetString("name") == "" && (filter.Prefix != "" || filter.Tags != nil) {
		filter.Project = block.GetString("project")
		return d.findOrganizationStates(ctx, organization, filter)
	}
	workspace := location.DefaultWorkspace
	if block.GetString("name") == "" {
		workspace = cmp.Or(os.Getenv("TF_WORKSPACE"), selected)
	}
	p, err := b.ResolveWorkspace(workspace)
	if err != nil {
		return nil, err
	}
	candidates, err := d.findOrganizationStates(ctx, p, store.WorkspaceFilter{})
	for i := range candidates {
		candidates[i].location.Workspace = p.Workspace
	}
	return candidates, err
}
