//go:build e2e

package e2e

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

func TestLifecycleReplacesTaintedAndDeletesDeposed(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "../estates/lifecycle")
	// The provisioner fails, which leaves the new pet tainted and the old one deposed.
	estate.RunTofu(t, "apply", "-auto-approve", "-var", "generation=2").ExpectExitCode(t, 1)
	expected := []string{"delete random_pet.server", "replace random_pet.server"}
	if diff := cmp.Diff(expected, estate.PlanChanges(t, "-var", "generation=2")); diff != "" {
		t.Fatalf("tofu plan (-expected +got):\n%s", diff)
	}

	project := sandbox.CopyProject(t, "testdata/lifecycle")
	project.AddProvider(t, registry+"random", randomVersion)
	project.AddProvider(t, registry+"time", timeVersion)
	stack := project.NewStack(t, "dev")
	conversion := stack.MigrateState(t, estate.GetStatePath())

	t.Run("one replacement and one deletion", func(t *testing.T) {
		preview := stack.RunPreview(t)
		preview.ExpectChanges(t, "replace Pet server")
		// Pulumi shows a deposed object's deletion as the last step of an earlier replacement.
		var deleted []string
		for _, step := range preview.Steps {
			if step.Op == apitype.OpDeleteReplaced {
				deleted = append(deleted, step.Old.ID)
			}
		}
		var pets []string
		for _, r := range stack.ListResources(t) {
			if r.Type == "random:index/pet:Pet" {
				pets = append(pets, string(r.ID))
			}
		}
		slices.Sort(deleted)
		slices.Sort(pets)
		if len(pets) != 2 || !slices.Equal(deleted, pets) {
			t.Errorf("the preview deletes %q, expected the tainted and the deposed pet, %q", deleted, pets)
		}
	})

	t.Run("allowing the deposed object does not allow the tainted one", func(t *testing.T) {
		var got []string
		for _, f := range stack.RunVerify(t, conversion.ReportFile, "--allow", "random_pet.server#deposed").Stacks[0].Findings {
			if f.Address == "random_pet.server" && (f.Code == "deposed" || f.Code == "tainted") {
				got = append(got, f.Severity+" "+f.Code)
			}
		}
		if slices.Sort(got); !slices.Equal(got, []string{"allowed deposed", "error tainted"}) {
			t.Errorf("the findings are %q", got)
		}
	})

	t.Run("a large number has a precision warning", func(t *testing.T) {
		warnings := conversion.Report.FindDiagnostics("number-precision")
		if len(warnings) != 1 || warnings[0].Address != "terraform_data.release" {
			t.Errorf("the precision warnings are %+v, expected one for terraform_data.release", warnings)
		}
	})
}

func TestTerraformDataConvertsToStash(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "testdata/terraform-data")
	stack := sandbox.CopyProject(t, "testdata/terraform-data").NewStack(t, "dev")
	conversion := stack.MigrateState(t, estate.GetStatePath(), "--no-protect")
	stack.ExpectCleanPreview(t, conversion)
	expectSecretEncrypted(t, stack, conversion, "hidden-input")

	harness.ReplaceInFile(t, stack.Project.GetFilePath(), "[first]", "[second]")
	stack.RunPreview(t).ExpectChanges(t, "replace Stash triggered")
}
