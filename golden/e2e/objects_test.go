//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

const (
	volume             = "random_id.volume"
	password           = "random_password.db"
	petName            = "random_pet.name"
	removeStackCommand = "pulumi stack rm --force --preserve-config"
)

func runRecordedVerify(t *testing.T, stack *harness.PulumiStack, args ...string) harness.CheckResult {
	t.Helper()
	return stack.RunRecorded(t, append([]string{"verify", "--json"}, args...)...).ParseCheckResult(t)
}

// TestVerifyDetectsMismatchedObjects covers incorrect imports that a preview does not detect.
func TestVerifyDetectsMismatchedObjects(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.InitEstate(t, "testdata/workspaces")
	for _, workspace := range []string{"dev", "prod"} {
		estate.RunTofu(t, "workspace", "new", workspace).ExpectExitCode(t, 0)
		estate.RunTofu(t, "apply", "-auto-approve").ExpectExitCode(t, 0)
	}
	stack := &harness.PulumiStack{Name: "prod", Project: sandbox.OpenProject(t.TempDir())}
	convert := func(t *testing.T, workspace string, flags ...string) *harness.Conversion {
		flags = append(flags, "--workspace", workspace, "--project", "app", "--stack", "prod", "--bridge", "dynamic")
		return sandbox.ConvertState(t, estate.Dir, flags...)
	}
	retire := func(t *testing.T, c *harness.Conversion) harness.CommandResult {
		return stack.RunRecorded(t, "retire", c.ReportFile, "--to", ".", "--out", t.TempDir())
	}
	redo := func(t *testing.T, c *harness.Conversion) {
		stack.RunPulumi(t, "stack", "rm", "--force", "--preserve-config", "--yes").ExpectExitCode(t, 0)
		stack.ImportConversion(t, c)
	}
	convert(t, "prod", "--program", stack.Project.Dir)
	right := convert(t, "prod")

	t.Run("retire before the import", func(t *testing.T) { retire(t, right).ExpectExitCode(t, 1).ExpectOutput(t, "no such stack") })
	t.Run("another workspace", func(t *testing.T) {
		wrong := convert(t, "dev")
		if wrong.Report.FindDiagnostics("other-workspace") == nil {
			t.Errorf("convert does not warn of the workspace prod:\n%s", wrong.Summary)
		}
		stack.ImportConversion(t, wrong)
		stack.RunTool(t, "import", right.Checkpoint).ExpectExitCode(t, 1)
		checkResult := runRecordedVerify(t, stack, right.ReportFile, "--live", "--allow", volume)
		checkResult.ExpectFindings(t, "error other-object "+volume, "error other-object "+password, "error other-object "+petName)
		checkResult.Run.ExpectOutput(t, removeStackCommand)
		retire(t, right).ExpectExitCode(t, 1).ExpectOutput(t, "a different object")
	})
	t.Run("the import redone", func(t *testing.T) {
		redo(t, right)
		runRecordedVerify(t, stack, right.ReportFile, "--live").ExpectFindings(t)
		retire(t, right).ExpectExitCode(t, 0).ExpectOutput(t, `have not been migrated: "dev"`)
		convert(t, "prod", "--program", stack.Project.Dir)
	})
	t.Run("a warning of a provider", func(t *testing.T) {
		harness.RestoreOnCleanup(t, stack.Project.GetFilePath())
		harness.ReplaceInFile(t, stack.Project.GetFilePath(), "      special: false\n", "      special: false\n      number: true\n")
		checkResult := runRecordedVerify(t, stack, right.ReportFile, "--live")
		checkResult.ExpectFindings(t, "warning provider-warning "+password)
		checkResult.Run.ExpectOutput(t, "eprecated")
	})
	t.Run("after the first update", func(t *testing.T) {
		stack.RunUpdate(t).ExpectChanges(t)
		stack.RunRefresh(t)
		runRecordedVerify(t, stack, right.ReportFile).ExpectFindings(t)
	})
	t.Run("an old password", func(t *testing.T) {
		estate.RunTofu(t, "apply", "-auto-approve", "-replace", password).ExpectExitCode(t, 0)
		checkResult := runRecordedVerify(t, stack, convert(t, "prod").ReportFile, "--live")
		checkResult.ExpectFindings(t, "error other-object "+password)
		checkResult.Run.ExpectOutput(t, removeStackCommand)
	})
	t.Run("objects that Pulumi created", func(t *testing.T) {
		stack.RunPulumi(t, "stack", "rm", "--force", "--preserve-config", "--yes").ExpectExitCode(t, 0)
		stack.Project.NewStack(t, stack.Name).RunPulumi(t, "up", "--yes", "--skip-preview").ExpectExitCode(t, 0)
		runRecordedVerify(t, stack, convert(t, "prod").ReportFile, "--allow", petName).
			ExpectFindings(t, "error other-object "+volume, "error other-object "+password, "allowed other-object "+petName)
	})
}

func TestVerifyDetectsStaleImport(t *testing.T) {
	t.Parallel()
	m := applyDepot(t).generateAndImportProgram(t)
	harness.ReplaceInFile(t, filepath.Join(m.estate.Dir, "main.tf"), "size_gb    = 10", "size_gb    = 20")
	m.estate.RunTofu(t, "apply", "-auto-approve").ExpectExitCode(t, 0)
	// The program matches the stack, so the first update would revert size_gb to 10.
	m.conversion = m.sandbox.ConvertState(t, m.estate.Dir, "--to", m.stack.Project.Dir, "--plugin", "depot@"+harness.DepotVersion)
	m.runVerify(t, "--live").ExpectFindings(t, "error stale-object "+toolsCrate)
	m.runVerify(t, "--skip-source-check").ExpectFindings(t, "warning stale-object "+toolsCrate)
}

func TestVerifyRequiresOnlyOutputsOfWave(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "testdata/workspaces")
	stack, wave := generateAndImportProgram(t, sandbox, estate.Dir, "app", "--include", volume)
	staying := []string{"warning stays-with-terraform " + password, "warning stays-with-terraform " + petName}

	harness.ReplaceInFile(t, stack.Project.GetFilePath(), "  greeting: ", "  other: ")
	staying = append(staying, "warning stays-with-terraform output.greeting")
	runRecordedVerify(t, stack, wave.ReportFile).ExpectFindings(t, staying...)

	harness.ReplaceInFile(t, stack.Project.GetFilePath(), "  volume: $", "  disk: $")
	runRecordedVerify(t, stack, wave.ReportFile).ExpectFindings(t, append(staying, "error missing-output output.volume")...)

	// The stack contains only the first wave.
	rest := sandbox.ConvertState(t, estate.Dir, "--to", stack.Project.Dir, "--naming", "flat", "--exclude", volume)
	stack.RunRecorded(t, "retire", wave.ReportFile, rest.ReportFile, "--to", ".", "--out", t.TempDir()).ExpectExitCode(t, 1).ExpectOutput(t, "does not contain the resource")
}

func TestRetireRejectsReplacedObject(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.InitEstate(t, "../estates/edge")
	const moved = `random_pet.odd["x\"y"]`
	wave := sandbox.ConvertState(t, estate.Dir, "--project", "edge", "--stack", "dev", "--include", moved)
	retire := func() harness.CommandResult {
		return sandbox.RunTool(t, "retire", wave.ReportFile, "--out", estate.Dir, "--skip-source-check")
	}
	retire().ExpectExitCode(t, 0)

	estate.RunTofu(t, "untaint", "random_id.tainted").ExpectExitCode(t, 0)
	sandbox.RunCommand(t, estate.Dir, "/bin/sh", "forget_instances.sh").ExpectExitCode(t, 1).ExpectOutput(t, "may hold other objects")
	retire().ExpectExitCode(t, 0).ExpectOutput(t, "forget_instances_2.sh")

	estate.RunTofu(t, "apply", "-auto-approve", "-replace", moved).ExpectExitCode(t, 0)
	before := estate.ListAddresses(t)
	retire().ExpectExitCode(t, 1).ExpectOutput(t, "a different object")
	sandbox.RunCommand(t, estate.Dir, "/bin/sh", "forget_instances_2.sh").ExpectExitCode(t, 1)
	if after := estate.ListAddresses(t); len(after) != len(before) {
		t.Errorf("the state had %d instances, and has %d", len(before), len(after))
	}
}
