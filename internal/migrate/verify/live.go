package verify

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// evaluateRefresh adds an error for each resource that its provider cannot find, or reads with a different identifier.
func (c *verification) evaluateRefresh(log *preview.Log) {
	c.addMessages(log, report.CodeLiveFailed, "Check the credentials and the provider's settings.")
	seen := map[string]bool{}
	for _, step := range log.Results {
		// A resource that only the program has is logged too, without an ID.
		if step.Old == nil || step.Old.ID == "" || step.Old.IsProvider() || seen[step.URN+step.Old.ID] {
			continue
		}
		seen[step.URN+step.Old.ID] = true
		if step.Op == preview.Delete || step.New == nil {
			c.unmatched[step.URN] = true
			c.addFinding(finding.Finding{
				Code: report.CodeNotLive, Address: c.getAddress(step.URN),
				Cause:  "The provider cannot find the resource: it was deleted, or the provider targets a different account or region. A refresh would remove it from the stack.",
				Remedy: "Check the credentials and the provider's settings first. If the resource was deleted, `pulumi refresh --run-program` removes it from the stack.",
			})
		} else if _, converted := c.entries[step.URN]; c.checkIdentifiers(step) && converted {
			c.Live++
		}
	}
}
