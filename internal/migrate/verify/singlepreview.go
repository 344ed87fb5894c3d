package verify

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// verifyWithSinglePreview reports whether the refreshing preview alone verifies the stack. It records no finding otherwise:
// only a second preview, without a refresh, distinguishes drift from a migration error.
//
// The refreshing preview compares the program with refreshed values. That is the user's first preview if the project
// always refreshes. Otherwise check must have compared the stored values with inputs that are the program's too.
func (c *verification) verifyWithSinglePreview(p *refreshingPreview, isChecked bool) bool {
	if !p.coversProgramRefresh || !c.project.AlwaysRefreshes && (!isChecked || !hasStoredInputs(p.refresh, p.update)) {
		return false
	}
	trial := c.cloneWithoutFindings()
	trial.evaluatePreview(p.update, p.goals)
	trial.evaluateRefresh(p.refresh)
	if finding.HasError(trial.Findings) {
		return false
	}
	c.Findings, c.Unchanged, c.Live = append(c.Findings, trial.Findings...), trial.Unchanged, trial.Live
	return true
}

// cloneWithoutFindings returns a copy of c with no findings, whose results do not affect c.
func (c *verification) cloneWithoutFindings() *verification {
	trial := *c
	trial.Findings, trial.warned, trial.unmatched = nil, map[[2]string]bool{}, map[string]bool{}
	return &trial
}

// hasStoredInputs reports whether the program gives each resource the inputs that the stack had before the refresh.
func hasStoredInputs(refresh, rest *preview.Log) bool {
	stored := map[string]*preview.State{}
	for _, step := range refresh.Results {
		stored[step.URN] = step.Old
	}
	return !slices.ContainsFunc(rest.Steps, func(step preview.Step) bool {
		if step.Op != preview.Same || step.New == nil || !step.New.Custom || step.New.IsProvider() {
			return false
		}
		return stored[step.URN] == nil || !preview.EquivalentValues(stored[step.URN].Inputs.Node, step.New.Inputs.Node)
	})
}
