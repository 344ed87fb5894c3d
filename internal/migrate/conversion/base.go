package conversion

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/pulumicli"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

// ExportTarget sets s.Options.Base to the export of the target stack, if the Pulumi CLI is installed.
func (s *Spec) ExportTarget(ctx context.Context) (warnings diag.List, err error) {
	project, err := workspace.LoadProject(s.To)
	if err != nil {
		return nil, err
	}
	name, err := project.ResolveStackName(s.Options.Stack)
	if err != nil || !pulumicli.IsInstalled() {
		return nil, err
	}
	cli, err := pulumicli.New("", "")
	if err != nil {
		return nil, err
	}
	stack := cli.NewStackClient(project.Dir, project.Name, path.Join(name.Org, name.Stack))
	if project.ResolveBackend().IsService() {
		// An old CLI encrypts with the key of the stack that the checkpoint names, so the organization must be exact.
		stackLocation, err := stack.Locate(ctx)
		if err != nil {
			return nil, err
		}
		name.Org, name.Project = stackLocation.Org, cmp.Or(name.Project, project.Name)
		s.Options.Stack = name.String()
		if err := cli.CheckRequirement(pulumicli.RequirementServiceSecrets); err != nil {
			warnings.Warnf(report.CodePulumiTooOld, "", "%v before you import a state that has secrets.", err)
		}
	}
	switch export, err := stack.Export(ctx); {
	case err == nil:
		s.Options.Base = export
	case !errors.Is(err, pulumicli.ErrNoStack):
		return warnings, fmt.Errorf("cannot export the target stack, whose resources an import would replace: %w. "+
			"Log in to the stack's backend, or use `convert --naming migrate`", err)
	}
	return warnings, nil
}
