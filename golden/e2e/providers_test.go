//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

func TestOldRandomStatePreviewsClean(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.WithOldProviders(t).ApplyEstate(t, "testdata/old-random")
	project := sandbox.CopyProject(t, "testdata/old-random")
	project.AddProvider(t, registry+"random", randomVersion)
	stack := project.NewStack(t, "dev")
	conversion := stack.MigrateState(t, estate.GetStatePath())
	stack.ExpectCleanPreview(t, conversion)
	expectSecretEncrypted(t, stack, conversion, estate.GetAttribute(t, "random_password", "db", "result"))
}

func TestProviderOutsideCatalogConverts(t *testing.T) {
	t.Parallel()
	const source, version = "example.com/lab/depot", "2.0.0"
	sandbox, cloud := harness.NewSandbox(t).WithBridgedProviders(t, harness.TestProviders), t.TempDir()
	estate := sandbox.ApplyEstate(t, "testdata/depot", "-var", "folder="+cloud)
	harness.WriteFile(t, filepath.Join(estate.Dir, "terraform.tfvars"), fmt.Sprintf("folder = %q\n", cloud))
	sandbox.RunTool(t, "convert", estate.Dir, "--project", "store", "--stack", "dev").ExpectExitCode(t, 1).ExpectOutput(t, "Pass --installed-providers")

	schema := harness.WriteTempFile(t, "schema.json", estate.RunTofu(t, "providers", "schema", "-json").ExpectExitCode(t, 0).Stdout)
	for route, flags := range map[string][]string{
		"installed-provider": {"--installed-providers"},
		"provider-schema":    {"--mapping", schema},
		"bridge-mapping":     {"--mapping", sandbox.GetMapping(t, "terraform-provider", source, version), "--bridge", "dynamic"},
		"installed-plugin":   {"--plugin", "terraform-provider@" + harness.BridgeVersion},
	} {
		t.Run(route, func(t *testing.T) {
			stack, conversion := sandbox.GenerateProgram(t, estate.Dir, route, flags...)
			stack.ImportConversion(t, conversion)
			defer removeStack(t, stack)
			stack.ExpectCleanPreview(t, conversion)
		})
	}
}

// TestProgramUsesLockedProviderVersion uses a state from google 7.9.0, which is older than the catalog's version.
func TestProgramUsesLockedProviderVersion(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		version, providers string
		flags              []string
	}{
		{"7.9.0", harness.OldProviders, nil},
		{"7.33.0", harness.CurrentProviders, []string{"--provider-version", "google=7.33.0"}},
	} {
		t.Run(c.version, func(t *testing.T) {
			t.Parallel()
			sandbox := harness.NewSandbox(t).WithGoogle(t).WithBridgedProviders(t, c.providers)
			stack, conversion := generateAndImportProgram(t, sandbox, "../faults/google-lock-ignored", "locked", c.flags...)
			if program := harness.ReadFile(t, stack.Project.GetFilePath()); !strings.Contains(program, `"`+c.version+`"`) {
				t.Errorf("the program does not specify version %s:\n%s", c.version, program)
			}
			stack.RunCheck(t, conversion.Checkpoint, conversion.ReportFile).ExcludeCode("provider-warning").ExpectFindings(t)
			if c.flags == nil {
				stack.RunPulumi(t, "preview", "--expect-no-changes", "--refresh=false", "--diff").ExpectExitCode(t, 0)
			}
		})
	}
}
