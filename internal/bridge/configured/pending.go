package configured

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// reportPendingChanges returns a warning for each change in Terraform's next plan. reportMismatches covers those that variables cause.
func (f *EvaluatedConfig) reportPendingChanges(state *tfstate.State) diag.List {
	const remedy = "Apply or revert those changes in Terraform, and convert again."
	var diags diag.List
	pending := f.evaluation.FindPendingChanges()
	for _, instance := range deduplicateByResource(pending.Create) {
		diags.Warnf(report.CodePendingChanges, instance.Address.String(), "The resource is configured but not in the state, so Terraform has changes pending, "+
			"and the resource will be missing from the stack. "+remedy)
	}
	for _, instance := range deduplicateByResource(pending.Destroy) {
		if !f.IsForgotten(instance.Address) {
			diags.Warnf(report.CodePendingChanges, instance.Address.String(), "The resource is in the state but not configured, so Terraform has "+
				"changes pending, and would destroy a resource that the stack contains. "+remedy)
		}
	}
	for i := range f.objects {
		var arguments []string
		for _, difference := range f.objects[i].Differences {
			if len(difference.Variables) == 0 && !difference.IsAmbiguous && !slices.Contains(arguments, difference.Argument) {
				arguments = append(arguments, difference.Argument)
			}
		}
		if arguments != nil {
			diags.Warnf(report.CodePendingChanges, state.Objects[i].Addr.String(), "The configuration and the state differ in %s, so Terraform may have "+
				"changes pending, which the first preview would show too. Check with `tofu plan`.", strings.Join(arguments, ", "))
			diags[len(diags)-1].Arguments = arguments
		}
	}
	return diags
}

func deduplicateByResource(instances []eval.PendingInstance) []eval.PendingInstance {
	return slices.CompactFunc(slices.Clone(instances), func(a, b eval.PendingInstance) bool { return a.Address.FormatResource() == b.Address.FormatResource() })
}
