//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// mergeFaultFixtures merges the named fixtures into one directory, because a provider starts slowly. It uses the first one's provider block.
func mergeFaultFixtures(t *testing.T, withFiles bool, names ...string) (source string) {
	t.Helper()
	dir, files := t.TempDir(), ""
	var resources []json.RawMessage
	for i, name := range names {
		directory := filepath.Join("../faults", name)
		state := harness.DecodeJSON[struct{ Resources []json.RawMessage }](t, harness.ReadFile(t, directory+"/terraform.tfstate"))
		resources = append(resources, state.Resources...)
		if withFiles {
			head, blocks, _ := strings.Cut(harness.ReadFile(t, directory+"/main.tf"), "\nresource ")
			if i == 0 {
				files = head
			}
			files += "\nresource " + blocks
		}
	}
	state, err := json.Marshal(map[string]any{"version": 4, "serial": 1, "lineage": "faults", "resources": resources})
	if err != nil {
		t.Fatal(err)
	}
	source = filepath.Join(dir, "terraform.tfstate")
	harness.WriteFile(t, source, string(state))
	if !withFiles {
		return source
	}
	harness.WriteFile(t, filepath.Join(dir, "main.tf"), files)
	return dir
}

// The lab has no Helm provider, so helm-relative-chart has only a unit test.
func TestFaultFixturesPreviewClean(t *testing.T) {
	t.Parallel()
	withMoto, withAzure := (*harness.Sandbox).WithMoto, (*harness.Sandbox).WithAzure
	aws := []string{"aws-block-in-block", "aws-computed-pinned", "aws-hashed-user-data", "aws-oidc-url", "aws-unset-name", "write-only"}
	azure := []string{"azure-subnet-mirror", "azure-vm-empty-id"}
	for name, c := range map[string]struct {
		login     func(*harness.Sandbox, *testing.T) *harness.Sandbox
		withFiles bool
		fixtures  []string
	}{
		"aws":         {withMoto, true, aws},
		"aws-state":   {withMoto, false, append([]string{"lambda-without-code"}, aws...)},
		"azure":       {withAzure, true, azure},
		"azure-state": {withAzure, false, azure},
		"variable":    {withMoto, true, []string{"variable-default"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var flags []string
			if name == "azure-state" {
				// The provider requires this block, which the state does not contain.
				flags = []string{"--provider-config", "azurerm:features=[{}]"}
			}
			stack, conversion := generateAndImportProgram(t, c.login(harness.NewSandbox(t), t), mergeFaultFixtures(t, c.withFiles, c.fixtures...), "faults", flags...)
			// These objects exist in no cloud, so a refresh would report them as deleted.
			program := harness.ReadFile(t, stack.Project.GetFilePath())
			harness.WriteFile(t, stack.Project.GetFilePath(), strings.Replace(program, "options:\n  refresh: always\n", "", 1))
			stack.ExpectCleanPreview(t, conversion)
		})
	}
}

// The provider hashes any user_data input, even an ignored hash, and replaces a launch configuration whose hash changes.
func TestIgnoredUserDataIsNeverReplaced(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithMoto(t)
	estate := sandbox.InitEstate(t, "../faults/aws-hashed-user-data")
	harness.RemoveFile(t, estate.GetStatePath())
	estate.RunTofu(t, "apply", "-auto-approve", "-no-color").ExpectExitCode(t, 0)
	harness.ReplaceInFile(t, filepath.Join(estate.Dir, "main.tf"), `"echo hello"`, "\"echo bye\"\nlifecycle { ignore_changes = [user_data] }")
	stack, conversion := generateAndImportProgram(t, sandbox, estate.Dir, "ignored")
	stack.ExpectCleanPreview(t, conversion)
	stack.RunRefresh(t)
	stack.ExpectCleanPreview(t, conversion)
}
