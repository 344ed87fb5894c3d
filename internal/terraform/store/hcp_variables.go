package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// HCPVariables contains the variables that HCP Terraform passes to the runs of one workspace.
type HCPVariables struct {
	// Remote is set if runs execute on the host or its agents. Local runs receive no variables from the host.
	Remote bool
	// Workspace is the full name, if Remote. It is then the value of terraform.workspace, even where a remote backend has a prefix.
	Workspace string
	// Variables are ordered by ascending precedence. A list that could not be read is Opaque, and has a warning.
	Variables []config.Variables
	Warnings  diag.List

	// priorityCount is the number of trailing Variables that override a run's own variables.
	priorityCount int
}

// InsertRunVariables returns a copy of v.Variables with a run's ownVariables, such as -var-file, inserted at their precedence.
func (v *HCPVariables) InsertRunVariables(ownVariables ...config.Variables) []config.Variables {
	return slices.Insert(slices.Clone(v.Variables), len(v.Variables)-v.priorityCount, ownVariables...)
}

// ReadVariables reads the variables of the workspace p. It returns an error only if ctx is done.
func (cs *Clients) ReadVariables(ctx context.Context, p location.Location) (*HCPVariables, error) {
	found := new(HCPVariables)
	var lists []variableList
	err := callWithClient(ctx, cs, p, func(ctx context.Context, h *hcpClient) error {
		workspace, err := h.readWorkspace(ctx, p)
		if err != nil || !isRemoteExecution(workspace) {
			return err
		}
		found.Remote = true
		found.Workspace = workspace.Name
		lists = h.readVariableLists(ctx, workspace)
		return nil
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		lists = []variableList{{name: "the HCP workspace's variables", rank: rankUnknown, err: err}}
	}
	for _, list := range lists {
		found.addList(list, p.FormatAddress())
	}
	if mayPassVariables(lists) {
		found.Variables = append(found.Variables, config.Variables{Name: "TF_CLI_ARGS in the HCP workspace", Opaque: true})
		found.priorityCount++
	}
	return found, nil
}

func isRemoteExecution(workspace *tfe.Workspace) bool {
	if workspace.ExecutionMode == "" {
		// The host predates execution modes.
		return workspace.Operations
	}
	return workspace.ExecutionMode != "local"
}

func (v *HCPVariables) addList(list variableList, address string) {
	sources := list.toVariableSources()
	v.Variables = append(v.Variables, sources...)
	if list.rank > rankWorkspace {
		v.priorityCount += len(sources)
	}
	if list.err != nil {
		v.Warnings.Warnf(report.CodeHCPVariablesUnread, address,
			"Could not read %s, so arguments that use variables may keep their stored values: %v.", list.name, list.err)
	}
}

// rank is HCP Terraform's variable precedence, lowest first. A variable set's constant is named rank<Owner>For<Scope>.
type rank int

const (
	rankGlobal rank = iota
	rankOrganizationForProject
	rankOrganizationForWorkspace
	rankProjectForProject
	rankProjectForWorkspace
	rankWorkspace
	// rankUnknown is above the priority sets, which follow rankWorkspace in the opposite order of the others.
	rankUnknown = 2*rankWorkspace + 1
)

func computeRank(set *tfe.VariableSet, workspace *tfe.Workspace) rank {
	forWorkspace := slices.ContainsFunc(set.Workspaces, func(w *tfe.Workspace) bool { return w.ID == workspace.ID })
	forProject := workspace.Project != nil &&
		slices.ContainsFunc(set.Projects, func(p *tfe.Project) bool { return p.ID == workspace.Project.ID })
	if set.Priority && forProject {
		// A set that is applied to both the project and the workspace has the higher of its two ranks.
		forWorkspace = false
	}
	ofProject := set.Parent != nil && set.Parent.Project != nil
	r := rankOrganizationForProject
	switch {
	case set.Global:
		r = rankGlobal
	case ofProject && forWorkspace:
		r = rankProjectForWorkspace
	case ofProject:
		r = rankProjectForProject
	case forWorkspace:
		r = rankOrganizationForWorkspace
	}
	if set.Priority {
		return 2*rankWorkspace - r
	}
	return r
}

// variableList is the variables of the workspace itself, or of one variable set.
type variableList struct {
	name      string
	rank      rank
	variables []*tfe.Variable
	err       error
}

// readVariableLists returns every list that applies to workspace, lowest precedence first.
func (h *hcpClient) readVariableLists(ctx context.Context, workspace *tfe.Workspace) []variableList {
	ownVariables := variableList{name: "the HCP workspace's variables", rank: rankWorkspace}
	ownVariables.variables, ownVariables.err = readAllPages(h, func(page tfe.ListOptions) ([]*tfe.Variable, *tfe.Pagination, error) {
		list, err := h.client.Variables.List(ctx, workspace.ID, &tfe.VariableListOptions{ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		return list.Items, list.Pagination, nil
	})
	sets, err := readAllPages(h, func(page tfe.ListOptions) ([]*tfe.VariableSet, *tfe.Pagination, error) {
		list, err := h.client.VariableSets.ListForWorkspace(ctx, workspace.ID, &tfe.VariableSetListOptions{ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		return list.Items, list.Pagination, nil
	})
	if err != nil {
		// An unreadable set may be a priority set.
		return []variableList{ownVariables, {name: "the HCP workspace's variable sets", rank: rankUnknown, err: err}}
	}
	// Among sets of equal rank, the name that sorts first takes precedence.
	slices.SortFunc(sets, func(a, b *tfe.VariableSet) int { return strings.Compare(b.Name, a.Name) })
	lists := []variableList{ownVariables}
	for _, set := range sets {
		list := variableList{name: fmt.Sprintf("the HCP variable set %q", set.Name), rank: computeRank(set, workspace)}
		list.variables, list.err = h.listSetVariables(ctx, set.ID)
		lists = append(lists, list)
	}
	slices.SortStableFunc(lists, func(a, b variableList) int { return cmp.Compare(a.rank, b.rank) })
	return lists
}

func (h *hcpClient) listSetVariables(ctx context.Context, set string) ([]*tfe.Variable, error) {
	return readAllPages(h, func(page tfe.ListOptions) (variables []*tfe.Variable, _ *tfe.Pagination, _ error) {
		list, err := h.client.VariableSetVariables.List(ctx, set, &tfe.VariableSetVariableListOptions{ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		for _, v := range list.Items {
			variables = append(variables, &tfe.Variable{Key: v.Key, Value: v.Value, Category: v.Category, HCL: v.HCL, Sensitive: v.Sensitive})
		}
		return variables, list.Pagination, nil
	})
}

// maxVariablePages limits a listing if the server always returns a next page.
const maxVariablePages = 1000

// readAllPages calls read for every page of a list of variables or variable sets.
func readAllPages[T any](h *hcpClient, read func(tfe.ListOptions) ([]T, *tfe.Pagination, error)) ([]T, error) {
	var all []T
	for number := 1; number <= maxVariablePages; number++ {
		items, pages, err := read(tfe.ListOptions{PageNumber: number, PageSize: itemsPerPage})
		// go-tfe reports a 403 only by its title.
		if errors.Is(err, tfe.ErrResourceNotFound) || (err != nil && strings.HasPrefix(err.Error(), "forbidden")) {
			return nil, errors.New("access was denied. Use a token with the permission to read variables")
		}
		if err != nil {
			return nil, h.translateError(err)
		}
		all = append(all, items...)
		if pages == nil || pages.NextPage == 0 {
			return all, nil
		}
	}
	return nil, errors.New("the listing exceeds the page limit")
}

// toVariableSources returns l's TF_VAR_ environment variables and its Terraform variables. The directory's
// .tfvars files override the former regardless of rank, and are overridden by the latter.
func (l variableList) toVariableSources() []config.Variables {
	if l.err != nil {
		return []config.Variables{{Name: l.name, Opaque: true}}
	}
	environment := config.Variables{Name: "TF_VAR_ in " + l.name, Early: true, Values: map[string]config.Variable{}}
	terraform := config.Variables{Name: l.name, Values: map[string]config.Variable{}}
	for _, v := range l.variables {
		name, isInput := strings.CutPrefix(v.Key, "TF_VAR_")
		switch {
		case v.Category == tfe.CategoryTerraform && v.HCL:
			terraform.Values[v.Key] = convertVariable(v, config.SyntaxHCL)
		case v.Category == tfe.CategoryTerraform:
			terraform.Values[v.Key] = convertVariable(v, config.SyntaxString)
		case v.Category == tfe.CategoryEnv && isInput:
			environment.Values[name] = convertVariable(v, config.SyntaxEnvironment)
		}
	}
	return slices.DeleteFunc([]config.Variables{environment, terraform}, func(v config.Variables) bool { return len(v.Values) == 0 })
}

func convertVariable(v *tfe.Variable, syntax config.Syntax) config.Variable {
	if v.Sensitive {
		return config.Variable{Syntax: config.SyntaxHidden}
	}
	return config.Variable{Text: v.Value, Syntax: syntax}
}

// mayPassVariables reports whether a run's environment may add -var or -var-file to its plan.
func mayPassVariables(lists []variableList) bool {
	mayPass := map[string]bool{}
	for _, list := range lists {
		for _, v := range list.variables {
			if v.Category == tfe.CategoryEnv {
				mayPass[v.Key] = v.Sensitive || strings.Contains(v.Value, "-var")
			}
		}
	}
	return mayPass["TF_CLI_ARGS"] || mayPass["TF_CLI_ARGS_plan"]
}
