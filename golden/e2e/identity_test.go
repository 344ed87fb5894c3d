//go:build e2e

package e2e

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

func TestConvertRejectsRoleInAnotherAccount(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithMoto(t)
	variables := harness.WriteTempFile(t, "prod.tfvars", `account_id = "222222222222"`)
	estate := sandbox.ApplyEstate(t, "testdata/assumed-role", "-var-file", variables)

	sandbox.RunTool(t, "convert", estate.Dir, "--project", "app", "--stack", "prod").ExpectExitCode(t, 1).
		ExpectOutput(t, "assume_role", "var.account_id", "111111111111", "222222222222", "--var-file")
	sandbox.ConvertState(t, estate.Dir, "--project", "app", "--stack", "prod", "--var-file", variables)
}
