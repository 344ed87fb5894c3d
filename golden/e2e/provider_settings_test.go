//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

func TestPythonProviderArgsExistInGeneratedSDKs(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	stack, _ := sandbox.GenerateProgram(t, "../programs/provider-settings", "settings", "--workspace", "prod", "--language", "python", "--bridge", "dynamic")
	stack.Project.InstallDependencies(t)
	stack.Project.ExpectValidPython(t)

	source := harness.ReadFile(t, filepath.Join(stack.Project.Dir, "__main__.py"))
	for _, expected := range []string{"aws.ProviderAssumeRoleArgs(", "aws.ProviderIgnoreTagArgs(", "azurerm.ProviderFeatureKeyVaultArgs("} {
		if !strings.Contains(source, expected) {
			t.Errorf("__main__.py does not contain %s:\n%s", expected, source)
		}
	}
}
