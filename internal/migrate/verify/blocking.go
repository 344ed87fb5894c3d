package verify

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// stashType is the engine's resource type to which a terraform_data converts.
const stashType = "pulumi:index:Stash"

// ListBlockingFindings returns a finding for each blocking diagnostic of a target's reports: an error, unless allow accepts it.
func ListBlockingFindings(target Target, allow finding.Allow) []finding.Finding {
	c := newVerification(target, allow)
	c.checkBlockingDiagnostics(target.Reports)
	return c.Findings
}

func (c *verification) checkBlockingDiagnostics(reports []*report.Report) {
	seen := map[[2]string]bool{}
	for _, converted := range reports {
		urns, inState := map[string]string{}, map[string]bool{}
		for _, entry := range converted.Resources {
			if inState[entry.Address] = true; entry.Status == report.StatusConverted {
				urns[entry.Address] = entry.URN
			}
		}
		for _, d := range converted.Diagnostics {
			// Terraform keeps managing the instances that were not converted, and can still create others while any is skipped.
			remainsInTerraform := urns[d.Address] == "" && (inState[d.Address] || c.skipped != nil)
			key := [2]string{d.Code, d.Address}
			switch urn := urns[d.Address]; {
			case !finding.IsBlocking(d) || remainsInTerraform || seen[key]:
			case d.Arguments != nil && !strings.Contains(urn, stashType+"::"):
				// Only the provider can determine whether the two values are equivalent, which it does in the preview. A Stash compares only inputs.
				c.pendingUpdates[urn] = d
			default:
				seen[key] = true
				c.addBlockingFinding(urn, d)
			}
		}
	}
}

func (c *verification) addBlockingFinding(urn string, d report.Diagnostic) {
	c.addFinding(c.allow.ApplyToFinding(d.Address, urn, finding.Finding{Code: report.Code(d.Code), Cause: d.Message, Range: d.Range}))
}

// checkPendingUpdate blocks on an update pending in Terraform if the provider did not compare its arguments in a step without changes:
// the program ignores one of them, or gives it another value than the configuration.
func (c *verification) checkPendingUpdate(step preview.Step) {
	d, isPending := c.pendingUpdates[step.Old.URN]
	if !isPending || step.Op != preview.Same {
		return
	}
	for _, input := range slices.Concat(step.Old.Inputs.Elements(), step.New.Inputs.Elements()) {
		property := string(input.Name())
		isUncompared := slices.Contains(c.goals[step.URN].IgnoreChanges, property) ||
			!preview.EquivalentValues(step.Old.Inputs.GetMember(property), step.New.Inputs.GetMember(property))
		if isUncompared && slices.Contains(d.Arguments, finding.GetAttributeName(step.Old, property)) {
			c.addBlockingFinding(step.Old.URN, d)
			return
		}
	}
}
