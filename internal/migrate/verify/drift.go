package verify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// plannedChange is one property of an update or a replacement, or a whole step if property is empty.
type plannedChange struct {
	urn      string
	op       preview.Op
	property string
}

// checkDrift reports each change that the preview plans only after a refresh.
func (c *verification) checkDrift(refreshed, unrefreshed *preview.Log) {
	explained := map[plannedChange]bool{}
	for _, step := range unrefreshed.Steps {
		explained[plannedChange{step.URN, step.Op, ""}] = true
		for _, path := range slices.Concat(step.Diffs, step.Keys) {
			explained[plannedChange{step.URN, step.Op, preview.GetRootProperty(path)}] = true
		}
	}
	for _, step := range slices.SortedStableFunc(slices.Values(refreshed.Steps), func(a, b preview.Step) int { return cmp.Compare(a.URN, b.URN) }) {
		state := cmp.Or(step.New, step.Old)
		isChange := slices.Contains([]preview.Op{preview.Create, preview.Update, preview.Replace, preview.Delete}, step.Op)
		// The values of another object are not drift, and accepting them as such would overwrite that object.
		if !isChange || state == nil || !state.Custom || state.IsProvider() || c.unmatched[step.URN] {
			continue
		}
		var properties []string
		if step.Old != nil && step.New != nil {
			properties = finding.Change{Step: step, Mappings: c.mappings}.ListDriftedProperties()
		}
		if properties == nil {
			properties = []string{""}
		}
		for _, property := range properties {
			if !explained[plannedChange{step.URN, step.Op, property}] {
				c.addDriftFinding(step, property)
			}
		}
	}
}

func (c *verification) addDriftFinding(step preview.Step, property string) {
	command := "`pulumi up`"
	if !c.project.AlwaysRefreshes {
		command = "`pulumi up --refresh`"
	}
	f := finding.Finding{
		Code: report.CodeDrift, Address: c.getAddress(step.URN), Property: property,
		Cause:  fmt.Sprintf("A live value has changed outside Terraform, so %s would %s the resource.", command, step.Op),
		Remedy: "To keep the live value, set it in the program, or add the input to ignoreChanges. Otherwise " + command + " reverts it.",
	}
	if property != "" {
		f.Field = finding.GetAttributeName(step.Old, property)
		if step.New.Inputs.GetMember(property).ContainsFunc(preview.IsUnknown) {
			f.Cause = fmt.Sprintf("The property depends on a resource that changes after a refresh, so %s would %s this resource too.", command, step.Op)
			f.Remedy = "Fix that resource's finding first."
		}
	}
	if c.project.AlwaysRefreshes {
		c.addAllowableFinding(step.URN, f)
		return
	}
	f.Severity = report.SeverityWarning
	c.addFinding(f)
}
