package verify

import (
	"cmp"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/pulumicli"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

// UseCLI sets v.OpenStack to open stacks with cli, after checking its version.
func (v *Verifier) UseCLI(cli *pulumicli.CLI) {
	v.OpenStack = func(target Target) (StackPreviewer, error) {
		var needs []pulumicli.Requirement
		if v.Live {
			needs = append(needs, pulumicli.RequirementLiveVerify)
		}
		for _, report := range target.Reports {
			needs = append(needs, pulumicli.ListReportRequirements(report)...)
		}
		// The highest required version is reported first, so that one upgrade suffices.
		slices.SortFunc(needs, func(a, b pulumicli.Requirement) int { return cmp.Compare(b.Minor, a.Minor) })
		for _, need := range needs {
			if err := cli.CheckRequirement(need); err != nil {
				return nil, err
			}
		}
		return OpenStack(cli, target)
	}
}

// OpenStack returns the CLI's handle for the stack of target, in the organization that its reports specify.
func OpenStack(cli *pulumicli.CLI, target Target) (*pulumicli.StackClient, error) {
	if _, err := loadProject(target); err != nil {
		return nil, err
	}
	name := workspace.Name{Stack: target.Stack}
	for _, report := range target.Reports {
		name.Org = cmp.Or(report.Organization, name.Org)
	}
	return cli.NewStackClient(target.Dir, target.Project, name.String()), nil
}
