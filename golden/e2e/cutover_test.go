//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// TestVPNCutOverPreservesResources migrates one live estate several times, each into a separate stack. Only the waves subtest modifies it.
func TestVPNCutOverPreservesResources(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithMoto(t)
	estate := sandbox.ApplyEstate(t, "../estates/vpn")
	// The generated projects reuse the filtered aws package of the hand-written project.
	whole := newVPNStack(t, sandbox)

	t.Run("generated program with all aws types", func(t *testing.T) {
		stack, conversion := generateAndImportProgram(t, sandbox, estate.Dir, "plain")
		defer removeStack(t, stack)
		stack.ExpectCleanPreview(t, conversion)
	})
	t.Run("verify", func(t *testing.T) { verifyVPN(t, sandbox, estate, whole.Project) })
	t.Run("match", func(t *testing.T) { matchVPN(t, sandbox, estate) })
	t.Run("waves", func(t *testing.T) { migrateVPNInWaves(t, sandbox, estate, whole) })
}

// removeStack removes stack without deleting its resources, so that they can be imported into another stack.
func removeStack(t *testing.T, stack *harness.PulumiStack) {
	t.Helper()
	stack.RunPulumi(t, "stack", "rm", "--force", "--yes").ExpectExitCode(t, 0)
}

// generateWithPackages generates a program with the packages of model's project, and imports source into a stack with model's name.
func generateWithPackages(t *testing.T, sandbox *harness.Sandbox, source string, model *harness.PulumiStack, flags ...string) (*harness.PulumiStack, *harness.Conversion) {
	t.Helper()
	stack := &harness.PulumiStack{Name: model.Name, Project: sandbox.OpenProject(t.TempDir())}
	conversion := sandbox.ConvertState(t, source, append(flags, "--to", model.Project.Dir, "--stack", model.Name, "--program", stack.Project.Dir)...)
	stack.ImportConversion(t, conversion)
	return stack, conversion
}

func verifyVPN(t *testing.T, sandbox *harness.Sandbox, estate *harness.Estate, packages *harness.Project) {
	stack, conversion := generateWithPackages(t, sandbox, estate.Dir, packages.NewStack(t, "generated"))
	defer removeStack(t, stack)
	stack.RunVerify(t, conversion.ReportFile).ExpectFindings(t)
	checkResult := stack.RunVerify(t, conversion.ReportFile, "--live")
	checkResult.ExpectFindings(t)
	if got := checkResult.Stacks[0]; got.Unchanged != 19 || got.Live != 19 {
		t.Errorf("%d resources are unchanged and %d live, expected 19 of each", got.Unchanged, got.Live)
	}

	t.Run("a changed ami is ignored", func(t *testing.T) {
		harness.ReplaceInFile(t, stack.Project.GetFilePath(), "ami: ami-12c6146b", "ami: ami-00000000")
		stack.ExpectCleanPreview(t, conversion)
	})

	t.Run("default tags", func(t *testing.T) {
		// The default tags apply only to the topic of the aliased provider.
		harness.ReplaceInFile(t, stack.Project.GetFilePath(), "type: pulumi:providers:aws\n    properties:\n",
			"type: pulumi:providers:aws\n    properties:\n      defaultTags: [{tags: {Team: ops}}]\n")
		stack.RunVerify(t, conversion.ReportFile).ExpectFindings(t, "error default-tags aws_sns_topic.billing tags_all", "error provider-mismatch aws.billing")
	})
}

func migrateVPNInWaves(t *testing.T, sandbox *harness.Sandbox, estate *harness.Estate, whole *harness.PulumiStack) {
	// The first wave contains a dependency and a dependent of unmigrated resources, and one of a resource's two instances.
	moved := []string{`aws_cloudwatch_log_group.flow["a.b"]`, "aws_iam_role.ssm", "aws_sns_topic_subscription.mail"}
	all := estate.ListAddresses(t)
	stack, first := generateWithPackages(t, sandbox, estate.Dir, whole, "--no-protect", "--include", moved[0], "--include", "aws_iam_role.*", "--include", moved[2])
	for _, across := range []string{"aws_iam_instance_profile.ssm", "aws_sns_topic.alerts"} {
		if !strings.Contains(first.Summary, across) {
			t.Errorf("the summary does not name %s, whose dependency crosses the wave boundary:\n%s", across, first.Summary)
		}
	}

	sandbox.RunTool(t, "retire", first.ReportFile, "--out", estate.Dir).ExpectExitCode(t, 0)
	configuration := filepath.Join(estate.Dir, "main.tf")
	deleteBlock(t, configuration, `resource "aws_iam_role" "ssm"`)
	deleteBlock(t, configuration, `resource "aws_sns_topic_subscription" "mail"`)
	harness.ReplaceInFile(t, configuration, "aws_iam_role.ssm.name", `"vpn-ssm"`)
	harness.ReplaceInFile(t, configuration, `["a.b", "c/d"]`, `["c/d"]`)
	sandbox.RunCommand(t, estate.Dir, "/bin/sh", "forget_instances.sh").ExpectExitCode(t, 0)
	estate.RunTofu(t, "apply", "-auto-approve", "-no-color").ExpectExitCode(t, 0).ExpectOutput(t, "0 added, 0 changed, 0 destroyed, 2 forgotten")

	if changes := estate.PlanChanges(t); changes != nil {
		t.Errorf("after the first wave, tofu plans %q", changes)
	}
	stack.ExpectCleanPreview(t, first)
	owned := estate.ListAddresses(t)
	for _, r := range first.Report.ListConverted() {
		owned = append(owned, r.Address)
	}
	if diff := cmp.Diff(all, slices.Sorted(slices.Values(owned))); diff != "" || len(first.Report.ListConverted()) != len(moved) {
		t.Errorf("each instance must have one owner (-all +owned):\n%s", diff)
	}

	second := sandbox.ConvertState(t, estate.Dir, "--to", whole.Project.Dir, "--stack", whole.Name, "--no-protect")
	whole.ImportConversion(t, second, "--merge")
	expectDependency(t, whole, "SnsTopicSubscription mail", "SnsTopic alerts")
	expectDependency(t, whole, "IamInstanceProfile ssm", "IamRole ssm")
	// The refresh verifies that retiring the first wave destroyed no resource.
	checkResult := whole.RunVerify(t, first.ReportFile, second.ReportFile, "--live")
	if got := checkResult.Stacks[0]; !checkResult.Passed || got.Unchanged != 19 || got.Live != 19 {
		t.Errorf("expected 19 resources unchanged and live:\n%s", checkResult.Run.Stderr)
	}
	sandbox.RunTool(t, "retire", first.ReportFile, second.ReportFile, "--out", estate.Dir).ExpectExitCode(t, 0)
	estate.RunTofu(t, "plan", "-no-color").ExpectExitCode(t, 1).ExpectOutput(t, guardMessage)
}

// deleteBlock deletes a top-level block of several lines from a Terraform file.
func deleteBlock(t *testing.T, path, header string) {
	t.Helper()
	_, rest, _ := strings.Cut(harness.ReadFile(t, path), header)
	body, _, _ := strings.Cut(rest, "\n}\n")
	harness.ReplaceInFile(t, path, header+body+"\n}\n", "")
}

// expectDependency checks that the resource from depends on the resource to. Both have the format "TYPE NAME".
func expectDependency(t *testing.T, stack *harness.PulumiStack, from, to string) {
	t.Helper()
	label := func(urn resource.URN) string { return urn.Type().Name().String() + " " + urn.Name() }
	for _, r := range stack.ListResources(t) {
		if label(r.URN) == from && slices.ContainsFunc(r.Dependencies, func(urn resource.URN) bool { return label(urn) == to }) {
			return
		}
	}
	t.Errorf("%s does not depend on %s", from, to)
}

// TestProgramForCommittedStatesPreviewsClean previews without a refresh, because the resources do not exist in moto.
func TestProgramForCommittedStatesPreviewsClean(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithMoto(t)
	for name, unexpected := range map[string][]string{
		// Separate resources manage these rules and routes.
		"vpn-aws5": {"egresses:"},
		// The function's name equals its role's name by coincidence.
		"wide": {"egresses:", "routes:", "functionName: ${worker.id}"},
	} {
		t.Run(name, func(t *testing.T) {
			source := "../estates/" + name
			project := sandbox.OpenProject(filepath.Dir(harness.WriteTempFile(t, "Pulumi.yaml", "name: "+name+"\nruntime: yaml\n")))
			addAWSPackage(t, project, listAWSTypes(t, source))
			stack, _ := generateWithPackages(t, sandbox, source, project.NewStack(t, "dev"), "--bridge", "dynamic")
			stack.RunPulumi(t, "preview", "--expect-no-changes", "--refresh=false", "--diff").ExpectExitCode(t, 0)
			for _, text := range unexpected {
				if strings.Contains(harness.ReadFile(t, stack.Project.GetFilePath()), text) {
					t.Errorf("the program has %q", text)
				}
			}
		})
	}
}
