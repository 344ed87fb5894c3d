//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

func TestBatchConvertsS3Workspaces(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithMoto(t).WithEnv("AWS_REGION", "us-east-1")
	callMoto(t, sandbox, "s3", http.MethodPut, "/states", "", "")
	directory := filepath.Dir(harness.WriteTempFile(t, "main.tf", harness.ReadFile(t, "testdata/password/main.tf")+`
terraform {
  backend "s3" {
    bucket         = "states"
    key            = "password/terraform.tfstate"
    use_path_style = true
    use_lockfile   = true
  }
}`))
	estate := sandbox.InitEstate(t, directory)
	passwords := applyWorkspaces(t, estate, []string{"dev", "test", "prod"})
	project := sandbox.CopyProject(t, "testdata/password")
	project.AddProvider(t, registry+"random", randomVersion)

	out := filepath.Join(t.TempDir(), "out")
	callMoto(t, sandbox, "s3", http.MethodPut, "/states/torn/terraform.tfstate", "", `{"version": 4, "resources": [`)
	sandbox.RunTool(t, "batch", "s3://states", "--bridge", "dynamic", "--no-protect", "--out", out).ExpectExitCode(t, 3)
	sandbox.RunTool(t, "import", out, "--to", project.Dir).ExpectExitCode(t, 0)
	for name, password := range passwords {
		stack := &harness.PulumiStack{Name: name, Project: project}
		stack.RunPulumi(t, "preview", "--expect-no-changes").ExpectExitCode(t, 0)
		expectStoredEncrypted(t, stack, password)
	}

	// prod is the selected workspace.
	estate.RunTofu(t, "taint", "random_password.db").ExpectExitCode(t, 0)
	checkResult := sandbox.RunTool(t, "verify", out, "--to", project.Dir, "--json").ParseCheckResult(t)
	const order = "warning replacement-order random_password.db"
	checkResult.ExpectFindings(t, order, order, order, "error source-moved", "error not-converted")
	checkResult.Run.ExpectOutput(t, "password/dev passed 1", "password/test passed 1", "password/prod FAILED 1", "torn/default FAILED 0")
}

func TestBatchConvertsTerragruntUnits(t *testing.T) {
	t.Parallel()
	cloud := t.TempDir()
	sandbox := harness.NewSandbox(t).WithMoto(t).WithEnv("DEPOT_FOLDER", cloud)
	callMoto(t, sandbox, "s3", http.MethodPut, "/states", "", "")
	origin, clone := t.TempDir(), t.TempDir()
	expectNoError(t, os.CopyFS(origin, os.DirFS("testdata/terragrunt")))
	for _, args := range []string{"init", "add .", "-c user.name=test -c user.email=test@example.com commit -m units"} {
		sandbox.RunCommand(t, origin, "/usr/bin/env", strings.Fields("git "+args)...).ExpectExitCode(t, 0)
	}
	for _, unit := range []string{"shelf", "box"} {
		sandbox.RunCommand(t, filepath.Join(origin, "live", unit), harness.GetLabPath(t, "conda/main/bin/terragrunt"),
			"apply", "-auto-approve", "--non-interactive", "--no-color", "--disable-bucket-update").ExpectExitCode(t, 0)
	}
	sandbox.RunCommand(t, clone, "/usr/bin/env", "git", "clone", origin, ".").ExpectExitCode(t, 0)

	out := filepath.Join(t.TempDir(), "out")
	sandbox.RunTool(t, "batch", clone, "--terragrunt", "--project", "{{.Base}}", "--stack", "{{.Parent}}",
		"--plugin", "depot@"+harness.DepotVersion, "--out", out).ExpectExitCode(t, 0).ExpectOutput(t, "organization/shelf/live")
	type consumer struct{ Stack, Through, StackReference string }
	type row struct {
		Project   string
		Consumers []consumer
	}
	type summary struct {
		Stacks []row
		Order  []string
	}
	expected := summary{
		Stacks: []row{{"box", nil}, {"shelf", []consumer{{"box/live", "dependency", "organization/shelf/live"}}}},
		Order:  []string{"box/live", "shelf/live"},
	}
	if diff := cmp.Diff(expected, harness.DecodeJSON[summary](t, harness.ReadFile(t, filepath.Join(out, "summary.json")))); diff != "" {
		t.Errorf("the summary (-expected +got):\n%s", diff)
	}

	// The consumer's program references the producer's stack by the name in the summary.
	projects := filepath.Join(clone, "pulumi")
	for _, name := range []string{"shelf", "box"} {
		harness.WriteFile(t, filepath.Join(projects, name, "Pulumi.live.yaml"), fmt.Sprintf("config:\n  depot:folder: %q\n", cloud))
	}
	sandbox.RunTool(t, "import", out, "--to", projects).ExpectExitCode(t, 0)
	for _, name := range []string{"shelf", "box"} {
		sandbox.RunPulumi(t, filepath.Join(projects, name), "preview", "--stack", "live", "--expect-no-changes").ExpectExitCode(t, 0)
	}
	sandbox.RunTool(t, "verify", out, "--to", projects, "--live", "--json").ParseCheckResult(t).ExpectFindings(t)
}

func TestTerraform011StatePreviewsClean(t *testing.T) {
	t.Parallel()
	sandbox, dir := harness.NewSandbox(t), t.TempDir()
	expectNoError(t, os.CopyFS(dir, os.DirFS("testdata/terraform-0.11")))
	// This release cannot parse the sandbox's CLI configuration.
	old, terraform := sandbox.WithEnv("TF_CLI_CONFIG_FILE", ""), harness.GetLabPath(t, "conda/tf011/bin/terraform")
	old.RunCommand(t, dir, terraform, "init", "-plugin-dir", harness.GetLabPath(t, "conda/tf011-providers/bin")).ExpectExitCode(t, 0)
	old.RunCommand(t, dir, terraform, "apply", "-auto-approve").ExpectExitCode(t, 0)
	if state := harness.DecodeJSON[struct{ Version int }](t, harness.ReadFile(t, filepath.Join(dir, "terraform.tfstate"))); state.Version != 3 {
		t.Fatalf("the state has version %d, expected 3", state.Version)
	}
	stack, conversion := generateAndImportProgram(t, sandbox, dir, "old")
	stack.ExpectCleanPreview(t, conversion)
}
