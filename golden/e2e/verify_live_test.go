//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// migrateCommand runs `migrate` repeatedly on one Terraform directory.
type migrateCommand struct {
	stack *harness.PulumiStack
	out   string
	args  []string
}

func newMigrateCommand(t *testing.T, sandbox *harness.Sandbox, directory string, flags ...string) *migrateCommand {
	t.Helper()
	out, programs := t.TempDir(), t.TempDir()
	return &migrateCommand{
		stack: &harness.PulumiStack{Name: "default", Project: sandbox.OpenProject(filepath.Join(programs, filepath.Base(directory)))}, out: out,
		args: append([]string{"migrate", directory, "--out", out, "--programs", programs, "--yes"}, flags...),
	}
}

func (c *migrateCommand) run(t *testing.T, sandbox *harness.Sandbox, exitCode int, flags ...string) harness.CommandResult {
	t.Helper()
	return sandbox.RunTool(t, append(c.args, flags...)...).ExpectExitCode(t, exitCode)
}

func TestMigrateVerifiesRecommendedUpdate(t *testing.T) {
	t.Parallel()
	m := applyDepot(t)
	migrate := newMigrateCommand(t, m.sandbox, m.estate.Dir, "--plugin", "depot@"+harness.DepotVersion)
	migrate.run(t, m.sandbox, 0)
	stack := migrate.stack

	t.Run("drift", func(t *testing.T) {
		object := filepath.Join(m.cloud, "spare-parts.json")
		harness.RestoreOnCleanup(t, object)
		harness.ReplaceInFile(t, object, `"sealed":true`, `"sealed":false`)
		runRecordedVerify(t, stack, "--live", filepath.Join(migrate.out, filepath.Base(stack.Project.Dir), "default.report.json")).
			ExpectFindings(t, "error drift "+spareCrate+" sealed")
		migrate.run(t, m.sandbox, 3).ExpectOutput(t, spareCrate+", sealed", "To keep the live value", "#drift")
		migrate.run(t, m.sandbox, 0, "--allow", spareCrate+"#drift")
	})

	t.Run("removed stack", func(t *testing.T) {
		stack.RunPulumi(t, "stack", "rm", "--yes", "--force").ExpectExitCode(t, 0)
		migrate.run(t, m.sandbox, 0).ExpectOutput(t, "default: importing")
	})

	t.Run("secret provider setting", func(t *testing.T) {
		// The provider's directory is its credential: the stack's configuration has it, and the state does not.
		stack.ImportCheckpoint(t, editCheckpoint(t, harness.WriteTempFile(t, "export.json", stack.ExportCheckpoint(t)), func(r apitype.ResourceV3) {
			if strings.HasPrefix(r.URN.Name(), "default") {
				delete(r.Inputs, "folder")
				delete(r.Outputs, "folder")
			}
		}))
		stack.RunPulumi(t, "config", "set", "--secret", "depot:folder", m.cloud).ExpectExitCode(t, 0)
		checkResult := stack.RunVerify(t, migrate.out, "--live")
		checkResult.ExpectFindings(t, "error stored-provider")
		checkResult.Run.ExpectOutput(t, "folder of depot")

		migrate.run(t, m.sandbox, 0)
		ignored := filepath.Join(m.cloud, "hand-tools.json")
		harness.ReplaceInFile(t, ignored, `"sealed":false`, `"sealed":true`)
		before := harness.ReadFile(t, ignored)
		stack.RunPulumi(t, "up", "--yes").ExpectExitCode(t, 0)
		testkit.ExpectEqual(t, "the object with an ignored change", harness.ReadFile(t, ignored), before)
	})
}

func TestMigrateRejectsUnsupportedBehaviour(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "testdata/side-effects")
	// OpenTofu has no actions, so the trigger is added after the apply.
	main := filepath.Join(estate.Dir, "main.tf")
	harness.ReplaceInFile(t, main, "lifecycle {}", "lifecycle {\naction_trigger {\nevents = [before_destroy]\nactions = [action.a.b]\n}\n}")
	harness.ReplaceInFile(t, main, `"applied"`, `"pending"`)
	harness.WriteFile(t, filepath.Join(estate.Dir, "new.tf"), `resource "terraform_data" "unapplied" {}`)
	migrate := newMigrateCommand(t, sandbox, estate.Dir)
	migrate.run(t, sandbox, 3).ExpectOutput(t, "check failed", "error destroy-provisioner", "error action-trigger", "error pending-changes")

	allowed := []string{"--allow", "terraform_data.drained#destroy-provisioner", "--allow", "terraform_data.triggered", "--allow", "terraform_data.unapplied"}
	migrate.run(t, sandbox, 3, allowed...).ExpectOutput(t, "terraform_data.edited")
	if last := migrate.run(t, sandbox, 0, append(allowed, "--allow", "terraform_data.edited")...); strings.Contains(last.Stderr, "error") {
		t.Errorf("the rerun prints an earlier error:\n%s", last.Stderr)
	}
	migrate.stack.RunVerify(t, migrate.out).ExpectFindings(t, "error pending-changes terraform_data.edited",
		"error destroy-provisioner terraform_data.drained", "error action-trigger terraform_data.triggered", "error pending-changes terraform_data.unapplied")
}

func TestVerifyRejectsObjectInAnotherAccount(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithMoto(t)
	estate := sandbox.ApplyEstate(t, "testdata/parameter")
	// The state now describes a parameter with the same name, in another account than the credentials select.
	harness.ReplaceInFile(t, estate.GetStatePath(), ":123456789012:", ":222222222222:")
	stack, conversion := generateAndImportProgram(t, sandbox, estate.Dir, "app")
	checkResult := runRecordedVerify(t, stack, "--live", conversion.ReportFile)
	checkResult.ExpectFindings(t, "error identifier-mismatch aws_ssm_parameter.database arn")
	checkResult.Run.ExpectOutput(t, "account 222222222222", "account 123456789012", "credentials")
}
