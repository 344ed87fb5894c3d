package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

func (c *verification) newChange(step preview.Step) finding.Change {
	unignored := slices.DeleteFunc(slices.Clone(c.entries[step.Old.URN].IgnoreChanges), func(path string) bool {
		return slices.Contains(c.goals[step.URN].IgnoreChanges, path)
	})
	return finding.Change{Step: step, Unignored: unignored, Mappings: c.mappings}
}

func (c *verification) explainReplacement(step preview.Step) {
	switch {
	case step.Old.IsProvider():
		c.explainProviderChange(step)
	case slices.Contains(step.Keys, "provider"):
		settings := cmp.Or(strings.Join(finding.ListChangedSettings(c.providerSteps[step.New.ProviderURN()]), ", "), "settings")
		c.addAllowableFinding(step.URN, finding.Finding{
			Code:  report.CodeProviderMismatch,
			Cause: fmt.Sprintf("The resource will be replaced ([diff: ~provider]): the program's provider differs from the checkpoint's in its %s.", settings),
			Remedy: fmt.Sprintf("Configure the program's provider with the settings of %s, or convert again with --to or --provider-config.",
				c.getAddress(step.Old.ProviderURN())),
		})
	case c.entries[step.Old.URN].Tainted:
		c.addAllowableFinding(step.URN, finding.NewTainted())
	default:
		for _, f := range c.newChange(step).ListFindings() {
			c.addAllowableFinding(step.URN, f)
		}
	}
}

func (c *verification) explainUpdate(step preview.Step, hasAllowedChange bool) {
	switch {
	case step.Old.IsProvider():
		c.explainProviderChange(step)
	case !step.Old.Custom:
		c.addFinding(finding.Finding{
			Severity: report.SeverityWarning, Code: report.CodeComponentInputs, Address: c.getAddress(step.URN),
			Cause:  "The program specifies component inputs that are missing from the checkpoint. No cloud resource changes.",
			Remedy: "When no other finding remains, run `pulumi up` to record the inputs.",
		})
	default:
		for _, f := range c.newChange(step).ListFindings() {
			if hasAllowedChange && step.New.Inputs.GetMember(f.Property).ContainsFunc(preview.IsUnknown) {
				f.Address, f.Cause = c.getAddress(step.URN), "The resource will be updated with a value from a resource that is updated or replaced."
				c.addFinding(f.MarkAllowed())
			} else {
				c.addAllowableFinding(step.URN, f)
			}
		}
	}
}

func (c *verification) explainProviderChange(step preview.Step) {
	f := c.newChange(step).NewProviderFinding()
	f.Address = c.getAddress(step.URN)
	c.addFinding(f)
}
