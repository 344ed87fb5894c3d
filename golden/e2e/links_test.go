//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

func TestProgramPropagatesChangesThroughReferences(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "testdata/links")
	stack, conversion := generateAndImportProgram(t, sandbox, estate.Dir, "links", "--no-protect")
	stack.ExpectCleanPreview(t, conversion)
	expectNoPlaintext(t, stack, "token-from-a-variable", "q7z")

	expected := []string{
		"replace random_id.release", "replace random_password.login", "replace random_pet.by_resource", "replace random_pet.document",
		"replace random_pet.encoded", "replace terraform_data.both", "update terraform_data.copy", "update terraform_data.revision",
	}
	if diff := cmp.Diff(expected, estate.PlanChanges(t, "-var", "generation=second")); diff != "" {
		t.Errorf("OpenTofu's plan (-expected +got):\n%s", diff)
	}
	edited := strings.ReplaceAll(harness.ReadFile(t, stack.Project.GetFilePath()), "generation: first", "generation: second")
	harness.WriteFile(t, stack.Project.GetFilePath(), edited)
	stack.RunUpdate(t).ExpectChanges(t, "replace Id release", "replace Password login", "replace Pet by_resource", "replace Pet document",
		"replace Pet encoded", "replace Stash both", "update Stash copy", "update Stash revision")
}

func TestProgramEncryptsOutputsOfUnreadState(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "testdata/links")
	harness.RemoveFile(t, filepath.Join(estate.Dir, "upstream.tfstate.json"))
	stack, conversion := generateAndImportProgram(t, sandbox, estate.Dir, "links")
	stack.ExpectCleanPreview(t, conversion)
	expectNoPlaintext(t, stack, "plain-", "q7z")
}

func expectNoPlaintext(t *testing.T, stack *harness.PulumiStack, secrets ...string) {
	t.Helper()
	for _, file := range []string{stack.Project.GetFilePath(), stack.GetSettingsPath()} {
		for line := range strings.Lines(harness.ReadFile(t, file)) {
			// Ciphertext can contain a short secret by coincidence.
			isCiphertext := strings.Contains(line, "v1:")
			for _, secret := range secrets {
				if !isCiphertext && strings.Contains(line, secret) {
					t.Errorf("%s contains a plaintext secret: %s", filepath.Base(file), line)
				}
			}
		}
	}
}
