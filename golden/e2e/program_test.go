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

// generateAndImportProgram converts source with the dynamic bridge, generates a program, and imports the checkpoint.
func generateAndImportProgram(t *testing.T, sandbox *harness.Sandbox, source, project string, flags ...string) (*harness.PulumiStack, *harness.Conversion) {
	t.Helper()
	stack, conversion := sandbox.GenerateProgram(t, source, project, append(flags, "--bridge", "dynamic")...)
	stack.ImportConversion(t, conversion)
	return stack, conversion
}

func TestProgramForEdgeEstatePreviewsClean(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	stack, conversion := generateAndImportProgram(t, sandbox, sandbox.InitEstate(t, "../estates/edge").Dir, "edge")
	stack.ExpectCleanPreview(t, conversion, optpreview.Exclude([]string{"urn:pulumi:dev::edge::random:index/id:Id::tainted"}))
	stack.RunVerify(t, conversion.ReportFile).ExpectFindings(t, "error tainted random_id.tainted")
}

func TestProgramReplacementPreservesFile(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	path := filepath.Join(t.TempDir(), "note.txt")
	estate := sandbox.ApplyEstate(t, "testdata/local-file", "-var", "path="+path)
	stack, conversion := generateAndImportProgram(t, sandbox, estate.Dir, "files", "--no-protect")
	stack.ExpectCleanPreview(t, conversion)

	harness.ReplaceInFile(t, stack.Project.GetFilePath(), "content: first", "content: second")
	stack.RunUpdate(t).ExpectChanges(t, "replace File note")
	if got := harness.ReadFile(t, path); got != "second" {
		t.Errorf("the file contains %q, expected the new content", got)
	}
}

func TestProgramPreservesStrings(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "testdata/text")
	stack, conversion := generateAndImportProgram(t, sandbox, estate.Dir, "text")
	// A changed name would cause a creation, and a changed keepers value a replacement.
	stack.ExpectCleanPreview(t, conversion)

	stack.RunUpdate(t).ExpectChanges(t)
	expected := harness.DecodeJSON[map[string]string](t, estate.RunTofu(t, "output", "-json", "texts").ExpectExitCode(t, 0).Stdout)
	got := harness.DecodeJSON[struct{ Texts map[string]string }](t, stack.RunPulumi(t, "stack", "output", "--json").ExpectExitCode(t, 0).Stdout)
	if diff := cmp.Diff(expected, got.Texts); diff != "" || len(expected) == 0 {
		t.Errorf("the program's output (-tofu +pulumi):\n%s", diff)
	}
}

func TestProgramEncryptsSecrets(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "testdata/secret-inputs")
	stack, conversion := generateAndImportProgram(t, sandbox, estate.Dir, "secrets")
	stack.ExpectCleanPreview(t, conversion)
	// The update stores the program's inputs, including whether each is secret.
	stack.RunUpdate(t).ExpectChanges(t)

	written := harness.SnapshotFiles(t, stack.Project.Dir, filepath.Dir(conversion.Checkpoint))
	written["summary"], written["stack"] = conversion.Summary, stack.ExportCheckpoint(t)
	revealed := stack.ExportCheckpoint(t, "--show-secrets")
	for _, secret := range []string{
		"hidden-${token}", "0073519", "hidden-json", "86421357", "hidden-first", "hidden-second", "hidden-key", "hidden-value",
		"hidden-member", "97531864", "2718.281828", "hidden-deep", "hidden-leaf", "hidden-output",
	} {
		if !containsPlaintext(revealed, secret) {
			t.Errorf("the stack is missing %s", secret)
		}
		for name, text := range written {
			if containsPlaintext(text, secret) {
				t.Errorf("%s contains %s in plaintext", filepath.Base(name), secret)
			}
		}
	}
	if !strings.Contains(written[stack.Project.GetFilePath()], "in-the-clear") {
		t.Error("the program is missing the non-secret value in-the-clear")
	}
}

func TestProgramForSmallProvidersPassesVerify(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	stack, conversion := generateAndImportProgram(t, sandbox, sandbox.ApplyEstate(t, "testdata/small-providers").Dir, "small")
	stack.RunVerify(t, conversion.ReportFile, "--live").ExpectFindings(t)

	// The program's ignoreChanges lists only one of the triggers.
	harness.ReplaceInFile(t, stack.Project.GetFilePath(), "watched: first", "watched: second")
	stack.RunVerify(t, conversion.ReportFile).ExpectFindings(t, "error creation-only null_resource.hook triggers")
}

func TestProgramForStaticPluginPreviewsClean(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	directory := "folder=" + t.TempDir()
	estate := sandbox.ApplyEstate(t, "testdata/depot", "-var", directory)
	stack, conversion := sandbox.GenerateProgram(t, estate.Dir, "store", "--plugin", "depot@"+harness.DepotVersion, "--provider-config", "depot:"+directory)
	if advice := conversion.Report.FindDiagnostics("relative-path"); len(advice) != 0 {
		t.Errorf("expected no relative-path diagnostic for hello.sh, got %+v", advice)
	}
	stack.ImportConversion(t, conversion)
	stack.ExpectCleanPreview(t, conversion)
}

func TestProgramForTerraformDataPreservesTriggers(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.InitEstate(t, "testdata/terraform-data")
	harness.WriteFile(t, filepath.Join(estate.Dir, "triggers.tf"), `resource "terraform_data" "odd" {
		triggers_replace = [sensitive("1234"), terraform_data.bare.id]
	}
	resource "terraform_data" "keyed" { triggers_replace = { "fn::join" = "x" } }`)
	estate.RunTofu(t, "apply", "-auto-approve").ExpectExitCode(t, 0)
	stack, conversion := generateAndImportProgram(t, sandbox, estate.Dir, "data", "--no-protect")
	stack.ExpectCleanPreview(t, conversion)
	harness.ReplaceInFile(t, stack.Project.GetFilePath(), "- first", "- second")
	stack.RunPreview(t).ExpectChanges(t, "replace Stash triggered")
}
