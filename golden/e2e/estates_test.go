//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

const shopEstate = "../estates/shop"

// initShopWorkspaces initializes a copy of the shop estate, and returns each root module in the workspace name.
func initShopWorkspaces(t *testing.T, sandbox *harness.Sandbox, name string) (platform, app *harness.Estate) {
	t.Helper()
	roots := sandbox.InitRoots(t, shopEstate, "platform", "app")
	return roots["platform"].SelectWorkspace(name, "env/"+name+".tfvars"), roots["app"].SelectWorkspace(name, name+".tfvars")
}

// Other tests assume that these states match their configurations.
func TestCommittedStatesHaveEmptyPlans(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"dev", "prod"} {
		t.Run("shop-"+name, func(t *testing.T) {
			platform, app := initShopWorkspaces(t, harness.NewSandbox(t).WithMoto(t), name)
			for _, root := range []*harness.Estate{platform, app} {
				if *update {
					root.ApplyFromEmptyState(t)
					root.RunTofu(t, "plan", "-detailed-exitcode", "-no-color").ExpectExitCode(t, 0)
					committed := filepath.Join(shopEstate, strings.TrimPrefix(root.GetStatePath(), filepath.Dir(root.Dir)))
					harness.WriteFile(t, committed, harness.ReadFile(t, root.GetStatePath()))
				}
				expectEmptyPlan(t, root)
			}
		})
	}

	for _, c := range []struct {
		name  string
		login func(*harness.Sandbox, *testing.T) *harness.Sandbox
		cloud func([]harness.Object)
	}{
		{"google", (*harness.Sandbox).WithGoogle, setGoogleAttributes},
		{"azure", (*harness.Sandbox).WithAzure, setAzureAttributes},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := "../estates/" + c.name
			estate := c.login(harness.NewSandbox(t), t).InitEstate(t, source)
			if *update {
				estate.SynthesizeState(t, c.cloud)
				harness.WriteFile(t, source+"/terraform.tfstate", harness.ReadFile(t, estate.GetStatePath()))
			}
			expectEmptyPlan(t, estate)
		})
	}
}

// expectEmptyPlan checks the exit code, which is also non-zero for a changed output or a pending move.
func expectEmptyPlan(t *testing.T, estate *harness.Estate) {
	t.Helper()
	estate.RunTofu(t, "plan", "-refresh=false", "-detailed-exitcode", "-no-color").ExpectExitCode(t, 0)
}
