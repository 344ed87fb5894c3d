//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

const guardMessage = "these resources are managed by Pulumi now"

func TestWavesMergeThroughBaseCheckpoint(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.InitEstate(t, "../estates/edge")
	stack, first := generateAndImportProgram(t, sandbox, estate.Dir, "edge", "--include", "module.team[*].module.api_keys", "--include", `random_pet.odd["x\"y"]`)
	stack.ExpectCleanPreview(t, first)

	// OpenTofu must accept an address inside modules, and the script a key with a quote.
	before := len(estate.ListAddresses(t))
	sandbox.RunTool(t, "retire", first.ReportFile, "--out", estate.Dir).ExpectExitCode(t, 0)
	harness.WriteFile(t, filepath.Join(estate.Dir, "modules/team/keys/main.tf"), `variable "owner" {}`)
	harness.ReplaceInFile(t, filepath.Join(estate.Dir, "main.tf"), `"x\"y", `, "")
	sandbox.RunCommand(t, estate.Dir, "/bin/sh", "forget_instances.sh").ExpectExitCode(t, 0)
	estate.RunTofu(t, "untaint", "random_id.tainted").ExpectExitCode(t, 0)
	estate.RunTofu(t, "apply", "-auto-approve", "-no-color").ExpectExitCode(t, 0).ExpectOutput(t, "0 added, 0 changed, 0 destroyed, 4 forgotten")

	base := harness.WriteTempFile(t, "base.json", stack.ExportCheckpoint(t))
	second := sandbox.ConvertState(t, estate.Dir, "--to", stack.Project.Dir, "--stack", stack.Name, "--naming", "flat", "--base", base)
	stack.ImportConversion(t, second, "--merge")
	expectDependency(t, stack, "Id team-us-apiKeys-1-this", "Pet team-us-this")
	if got := len(first.Report.ListConverted()) + len(second.Report.ListConverted()); got != before {
		t.Errorf("the waves have %d instances, expected %d", got, before)
	}

	// A program generated from the original estate matches both waves in the stack.
	original := sandbox.InitEstate(t, "../estates/edge")
	whole, _ := sandbox.GenerateProgram(t, original.Dir, "edge", "--bridge", "dynamic")
	whole.ExpectCleanPreview(t, second)
}

func TestRetireBlocksTerraformAndAllowsRollback(t *testing.T) {
	t.Parallel()
	m := applyDepot(t).generateAndImportProgram(t)
	state := harness.ReadFile(t, m.estate.GetStatePath())
	m.sandbox.RunTool(t, "retire", m.conversion.ReportFile, "--out", m.estate.Dir).ExpectExitCode(t, 0)

	expectGuarded := func(t *testing.T) {
		for _, args := range [][]string{
			{"plan"}, {"plan", "-destroy"}, {"plan", "-target", spareCrate}, {"plan", "-refresh-only"},
			{"apply", "-auto-approve"}, {"apply", "-auto-approve", "-target", spareCrate},
			{"destroy", "-auto-approve"}, {"destroy", "-auto-approve", "-target", spareCrate},
		} {
			m.estate.RunTofu(t, append(args, "-no-color")...).ExpectExitCode(t, 1).ExpectOutput(t, guardMessage, "store/dev")
		}
		if got := m.estate.ListAddresses(t); !slices.Equal(got, []string{spareCrate, toolsCrate}) {
			t.Errorf("the state lists %q", got)
		}
		m.estate.RunTofu(t, "output", "crate").ExpectExitCode(t, 0).ExpectOutput(t, "hand-tools")
		m.estate.RunTofu(t, "state", "pull").ExpectExitCode(t, 0).ExpectOutput(t, "spare-parts")
		if harness.ReadFile(t, m.estate.GetStatePath()) != state {
			t.Error("the state has changed")
		}
	}
	t.Run("with the configuration", expectGuarded)
	t.Run("without the configuration", func(t *testing.T) {
		configuration := filepath.Join(m.estate.Dir, "main.tf")
		harness.RestoreOnCleanup(t, configuration)
		harness.RemoveFile(t, configuration)
		expectGuarded(t)
	})
	t.Run("verify still passes", func(t *testing.T) { m.runVerify(t, "--live").ExpectFindings(t) })

	t.Run("rollback", func(t *testing.T) {
		m.stack.RunUpdate(t).ExpectChanges(t)
		m.stack.RunPulumi(t, "stack", "rm", "--force", "--preserve-config", "--yes").ExpectExitCode(t, 0)
		if !strings.Contains(harness.ReadFile(t, m.stack.GetSettingsPath()), "depot:folder") {
			t.Error("the stack's configuration is missing depot:folder")
		}
		harness.RemoveFile(t, filepath.Join(m.estate.Dir, "moved_to_pulumi.tf"))
		m.estate.RunTofu(t, "plan", "-detailed-exitcode").ExpectExitCode(t, 0)
	})
}
