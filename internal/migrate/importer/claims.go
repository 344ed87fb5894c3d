package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/naming"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/pulumicli"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

// Claim records that a stack's resource manages a cloud resource.
type Claim struct {
	// Identity is the resource's identity in the report.
	Identity string `json:"identity"`
	Address  string `json:"address"`
	URN      string `json:"urn"`
}

// ListClaims returns a claim for each resource in converted that has an identity.
func ListClaims(converted *report.Report) []Claim {
	var claims []Claim
	for _, r := range converted.Resources {
		if r.Identity != "" {
			claims = append(claims, Claim{r.Identity, r.Address, r.URN})
		}
	}
	return claims
}

// claimant is a stack that claims cloud resources.
type claimant struct {
	name workspace.Name
	// dir is the project directory, or "" if it is unknown.
	dir string
	// file is the checkpoint's path, if the stack belongs to the current batch.
	file string
	// selected is set if this run imports the stack.
	selected bool
}

type claimIndex map[string][]indexedClaim

type indexedClaim struct {
	Claim
	owner claimant
}

func (index claimIndex) addClaims(owner claimant, claims []Claim) {
	for _, claim := range claims {
		index[claim.Identity] = append(index[claim.Identity], indexedClaim{claim, owner})
	}
}

// RegisterBatch indexes the claims of a batch's selected and unselected items. Call it before any import.
func (im *Importer) RegisterBatch(selected, others []Item) {
	im.batch = claimIndex{}
	for i, item := range slices.Concat(selected, others) {
		name := workspace.Name{Org: item.Org, Project: item.Reported.Project, Stack: item.Reported.Stack}
		owner := claimant{name: name, file: item.File, selected: i < len(selected)}
		// A batch may be imported before all of its projects are written.
		if _, err := workspace.LoadProject(item.To); item.To != "" && err == nil {
			owner.dir = item.To
		}
		im.batch.addClaims(owner, item.Claims)
	}
}

// claimConflict is another stack that claims some of the item's resources.
type claimConflict struct {
	claimant
	// pairs contains each conflicting claim of the item, followed by the other stack's.
	pairs [][2]Claim
}

func (t *task) findClaimConflicts(indexes ...claimIndex) []*claimConflict {
	var conflicts []*claimConflict
	known := map[claimant]*claimConflict{}
	for _, index := range indexes {
		for _, own := range t.Claims {
			for _, other := range index[own.Identity] {
				if other.owner.file == t.File || other.owner.name == t.stackLocation.Name {
					continue
				}
				if known[other.owner] == nil {
					known[other.owner] = &claimConflict{claimant: other.owner}
					conflicts = append(conflicts, known[other.owner])
				}
				known[other.owner].pairs = append(known[other.owner].pairs, [2]Claim{own, other.Claim})
			}
		}
	}
	return conflicts
}

// checkClaims rejects a cloud resource that another stack contains, or imports in this run: either stack could delete it.
func (t *task) checkClaims(ctx context.Context) error {
	if t.AllowShared || len(t.Claims) == 0 {
		return nil
	}
	earlier, err := t.loadEarlierClaims(t.stackLocation.Backend)
	if err != nil {
		return err
	}
	const remedy = "To import the rest, convert again with the resource excluded. If these are two objects with one ID, pass --allow-shared"
	rejectf := func(format string, args ...any) error {
		return wrapWithCode(report.CodeSharedResource, fmt.Errorf(format, args...))
	}
	for _, r := range t.findClaimConflicts(t.batch, earlier) {
		stored, err := t.listStoredConflicts(ctx, r)
		switch {
		case t.Status == Present:
			if stored != nil {
				t.warnf(report.CodeSharedResource, "%s, and both stacks contain it. Remove the resource from one stack with `pulumi state delete`",
					r.formatConflict(stored))
			}
		case err != nil:
			return rejectf("%s, and the resources of that stack cannot be checked: %v. "+
				"If that stack does not contain the resource, pass --allow-shared", r.formatConflict(r.pairs), err)
		case stored != nil:
			return rejectf("%s, which that stack already contains. Either stack could delete it. %s", r.formatConflict(stored), remedy)
		case r.selected:
			return rejectf("%s. Either stack could delete it. Import only one of the two, with --select. %s", r.formatConflict(r.pairs), remedy)
		case r.file != "":
			t.warnf(report.CodeSharedResource, "%s, which is not imported. Exclude the resource from that stack", r.formatConflict(r.pairs))
		}
	}
	return nil
}

func (r *claimConflict) formatConflict(pairs [][2]Claim) string {
	text := fmt.Sprintf("%s is the same cloud resource as %s of %s", pairs[0][0].Address, pairs[0][1].Address, r.name)
	if len(pairs) > 1 {
		text += fmt.Sprintf(" (and %d more are shared)", len(pairs)-1)
	}
	return text
}

// listStoredConflicts returns the pairs of r whose object the other stack currently contains.
func (t *task) listStoredConflicts(ctx context.Context, r *claimConflict) ([][2]Claim, error) {
	// If the other stack has no project directory, it is looked up on the item's backend.
	other := t.Backend.OpenStack(cmp.Or(r.dir, t.project.Dir), r.name.Project, path.Join(r.name.Org, r.name.Stack))
	if _, err := other.Locate(ctx); err != nil {
		return nil, err
	}
	export, err := other.Export(ctx)
	if errors.Is(err, pulumicli.ErrNoStack) {
		return nil, nil
	}
	var stack *checkpoint.Checkpoint
	if err == nil {
		stack, err = checkpoint.Read(export, nil)
	}
	if err != nil {
		return nil, err
	}
	byID := map[string][]*graph.Resource{}
	for _, resource := range stack.Resources {
		byID[resource.ID] = append(byID[resource.ID], resource)
	}
	own := naming.IndexByURN(t.checkpoint.Resources)
	var stored [][2]Claim
	for _, pair := range r.pairs {
		ownResource := own[pair[0].URN]
		// The other stack may run another bridge, which changes the type, or have renamed the resource.
		if ownResource != nil && slices.ContainsFunc(byID[ownResource.ID], func(otherResource *graph.Resource) bool {
			return otherResource.URN == pair[1].URN || otherResource.Type == ownResource.Type
		}) {
			stored = append(stored, pair)
		}
	}
	return stored, nil
}
