//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// TestStaticPluginSupportsFullStackLifecycle migrates the depot provider, of lab/plugins, to its statically bridged package.
func TestStaticPluginSupportsFullStackLifecycle(t *testing.T) {
	t.Parallel()
	for name, source := range map[string]string{"old schema": "testdata/depot-old", "current schema": "testdata/depot"} {
		t.Run(name, func(t *testing.T) {
			sandbox := harness.NewSandbox(t)
			cloud := t.TempDir()
			estate := sandbox.ApplyEstate(t, source, "-var", "folder="+cloud)

			t.Run("mapping file", func(t *testing.T) {
				stack, conversion := migrateDepot(t, sandbox, estate, cloud, "mapping",
					"--mapping", sandbox.GetMapping(t, "depot"), "--package-version", "depot="+harness.DepotVersion)
				stack.ExpectCleanPreview(t, conversion)
			})

			stack, conversion := migrateDepot(t, sandbox, estate, cloud, "plugin", "--plugin", "depot@"+harness.DepotVersion)
			t.Run("installed plugin", func(t *testing.T) { stack.ExpectCleanPreview(t, conversion) })

			if name == "old schema" {
				t.Run("control", func(t *testing.T) {
					stack.ImportCheckpoint(t, removeRawState(t, conversion.Checkpoint))
					outcome := stack.RunPreview(t, optpreview.ExpectNoChanges())
					if got := outcome.ListChanges(); outcome.Err == nil || !cmp.Equal(got, []string{"replace Crate tools"}) {
						t.Errorf("without its old raw state the crate should be replaced, got %q: %v", got, outcome.Err)
					}
					stack.ImportCheckpoint(t, conversion.Checkpoint)
				})
			} else {
				t.Run("a changed directory replaces the provider", func(t *testing.T) {
					stack.RunPulumi(t, "config", "set", "depot:folder", t.TempDir()).ExpectExitCode(t, 0)
					stack.RunPreview(t).ExpectChanges(t, "replace Crate tools", "replace Script hello")
					stack.RunPulumi(t, "config", "set", "depot:folder", cloud).ExpectExitCode(t, 0)
				})
			}

			t.Run("refresh", func(t *testing.T) {
				stack.RunRefresh(t)
				// In a refresh, private data is the only source of the timeout.
				expectTimeout(t, filepath.Join(cloud, "tools.read"))
				// The provider does not read seed from its store: a refresh that removed it would replace the crate.
				stack.ExpectCleanPreview(t, conversion)
			})

			t.Run("destroy", func(t *testing.T) {
				stack.RunDestroy(t)
				expectTimeout(t, filepath.Join(cloud, "tools.deleted"))
			})
		})
	}
}

// migrateDepot imports estate into a new stack, and sets the ignoreChanges that the report recommends: the state omits the script's content.
func migrateDepot(
	t *testing.T, sandbox *harness.Sandbox, estate *harness.Estate, cloud, name string, flags ...string,
) (*harness.PulumiStack, *harness.Conversion) {
	t.Helper()
	stack := sandbox.CopyProject(t, "testdata/depot").NewStack(t, name, "depot:folder="+cloud)
	conversion := stack.MigrateState(t, estate.GetStatePath(), append(flags, "--no-protect")...)
	advised := conversion.Report.ListIgnoredProperties()["depot_script.hello"]
	harness.ReplaceInFile(t, stack.Project.GetFilePath(), "ignoreChanges: []", "ignoreChanges: ["+strings.Join(advised, ", ")+"]")
	return stack, conversion
}

// expectTimeout checks the crate's deletion timeout, which the provider recorded in the file at path.
func expectTimeout(t *testing.T, path string) {
	t.Helper()
	if got := harness.ReadFile(t, path); got != "7m0s" {
		t.Errorf("%s contains the timeout %s, expected 7m0s", filepath.Base(path), got)
	}
}
