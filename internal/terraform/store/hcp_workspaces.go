package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

const itemsPerPage = 100

// WorkspaceFilter selects an organization's workspaces. Its zero value selects all.
type WorkspaceFilter struct {
	// Project is a name or an ID, and Glob is a pattern for path.Match.
	Project, Glob, Prefix string
	// Tags are NAME or KEY=VALUE, and must all be present.
	Tags []string
}

func (w WorkspaceFilter) matchesWorkspace(workspace *tfe.Workspace) bool {
	project := workspace.Project
	isInProject := project != nil && (project.ID == w.Project || strings.EqualFold(project.Name, w.Project))
	if w.Project != "" && !isInProject {
		return false
	}
	matched, _ := path.Match(w.Glob, workspace.Name)
	return (matched || w.Glob == "") && strings.HasPrefix(workspace.Name, w.Prefix)
}

// listWorkspaces returns the workspaces of the organization p, or the single workspace that p specifies.
func (h *hcpClient) listWorkspaces(ctx context.Context, p location.Location, filter WorkspaceFilter) ([]*tfe.Workspace, error) {
	if strings.Contains(p.Path, "/") {
		workspace, err := h.readWorkspace(ctx, p, tfe.WSProject)
		return []*tfe.Workspace{workspace}, err
	}
	options := tfe.WorkspaceListOptions{
		ListOptions: tfe.ListOptions{PageNumber: 1, PageSize: itemsPerPage},
		Search:      filter.Prefix, Include: []tfe.WSIncludeOpt{tfe.WSProject},
	}
	var names []string
	for _, tag := range filter.Tags {
		if key, value, isPair := strings.Cut(tag, "="); isPair {
			options.TagBindings = append(options.TagBindings, &tfe.TagBinding{Key: key, Value: value})
		} else {
			names = append(names, tag)
		}
	}
	options.Tags = strings.Join(names, ",")

	// A workspace created during the listing can make another appear on two pages.
	byName := map[string]*tfe.Workspace{}
	for {
		page, err := h.client.Workspaces.List(ctx, p.Path, &options)
		switch {
		case errors.Is(err, tfe.ErrInvalidIncludeValue) && options.Include != nil:
			// The host predates projects.
			options.Include = nil
			continue
		case errors.Is(err, tfe.ErrResourceNotFound):
			return nil, fmt.Errorf("there is no organization %q that this token can access (404). Check the name and the token", p.Path)
		case err != nil:
			return nil, h.translateError(err)
		}
		for _, workspace := range page.Items {
			if filter.matchesWorkspace(workspace) {
				byName[workspace.Name] = workspace
			}
		}
		if page.Pagination == nil || page.NextPage == 0 {
			return slices.SortedFunc(maps.Values(byName), func(a, b *tfe.Workspace) int { return strings.Compare(a.Name, b.Name) }), nil
		}
		if page.NextPage <= options.PageNumber {
			return nil, errors.New("the host repeats a page of the workspace listing. List the workspaces in a manifest instead")
		}
		options.PageNumber = page.NextPage
	}
}

// listAutomationWarnings warns about auto-apply and auto-destroy, which would still change resources that Pulumi manages.
func listAutomationWarnings(address string, workspace *tfe.Workspace) (warnings diag.List) {
	if workspace.AutoApply || workspace.AutoApplyRunTrigger {
		warnings.Warnf(report.CodeAutoApply, address,
			"The workspace applies runs without confirmation, and could undo what Pulumi changes. "+
				"Disable auto-apply, or lock the workspace, before the first `pulumi up`.")
	}
	inactivityDuration, _ := workspace.AutoDestroyActivityDuration.Get()
	if inactivityDuration == "" && workspace.InheritsProjectAutoDestroy && workspace.Project != nil {
		inactivityDuration, _ = workspace.Project.AutoDestroyActivityDuration.Get()
	}
	const remedy = "even after Pulumi manages them. Remove the schedule under Settings, Destruction and Deletion."
	if inactivityDuration != "" {
		warnings.Warnf(report.CodeAutoDestroy, address, "The workspace destroys its resources after %s of inactivity, %s", inactivityDuration, remedy)
	} else if when, _ := workspace.AutoDestroyAt.Get(); !when.IsZero() {
		warnings.Warnf(report.CodeAutoDestroy, address, "The workspace destroys its resources at %s, %s", when.UTC().Format(time.RFC3339),
			remedy)
	}
	return warnings
}

// HCPWorkspace is one workspace of an organization.
type HCPWorkspace struct {
	Location location.Location
	// Project is the organization's name on a host without projects.
	Project  string
	HasState bool
	Warnings diag.List
}

// ListWorkspaces returns the workspaces of the organization p sorted by name, or the single workspace that p specifies.
func (cs *Clients) ListWorkspaces(ctx context.Context, p location.Location, filter WorkspaceFilter) (found []HCPWorkspace, err error) {
	organization, _, _ := strings.Cut(p.Path, "/")
	err = callWithClient(ctx, cs, p, func(ctx context.Context, h *hcpClient) error {
		workspaces, err := h.listWorkspaces(ctx, p, filter)
		if err != nil {
			return err
		}
		for _, workspace := range workspaces {
			item := HCPWorkspace{Location: p, Project: organization, HasState: true}
			item.Location.Path = organization + "/" + workspace.Name
			item.Location.Workspace = strings.TrimPrefix(workspace.Name, filter.Prefix)
			item.Warnings = listAutomationWarnings(item.Location.FormatAddress(), workspace)
			if workspace.Project != nil {
				item.Project = cmp.Or(workspace.Project.Name, workspace.Project.ID)
			}
			// Some compatible hosts omit this relationship, so a separate request confirms that there is no state.
			if workspace.CurrentStateVersion == nil {
				_, err := h.readCurrentVersion(ctx, workspace)
				item.HasState = !errors.Is(err, ErrNoState)
			}
			found = append(found, item)
		}
		return ctx.Err()
	})
	return found, err
}
