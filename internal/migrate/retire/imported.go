package retire

import (
	"context"
	"errors"
	"fmt"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/verify"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/pulumicli"
)

// CheckImported returns an error unless each stack contains the objects of its reports. It passes each stack's findings to onFindings.
func (r *Retirer) CheckImported(
	ctx context.Context, cli *pulumicli.CLI, stacks []batch.ReportedStack, onFindings func(stack string, findings []finding.Finding),
) error {
	failed := false
	for _, target := range verify.NewTargets(stacks) {
		if len(target.Reports) == 0 {
			continue
		}
		stack, err := verify.OpenStack(cli, target)
		var findings []finding.Finding
		if err == nil {
			findings, err = verify.CheckImportedObjects(ctx, stack, target, r.SkipSourceCheck)
		}
		if err != nil {
			return fmt.Errorf("nothing was written, since %s/%s cannot be checked: %w", target.Project, target.Stack, err)
		}
		if findings != nil {
			onFindings(stack.Name, findings)
		}
		failed = failed || finding.HasError(findings)
	}
	if failed {
		return errors.New("nothing was written, since the Pulumi stacks are missing resources that Terraform would stop managing")
	}
	return nil
}
