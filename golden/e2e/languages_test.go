//go:build e2e

package e2e

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func TestLanguagesGenerateValidPrograms(t *testing.T) {
	t.Parallel()
	for _, source := range []string{"vpn", "edge", "wide", "wide/terraform.tfstate", "google", "azure"} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			sandbox := harness.NewSandbox(t).WithGoogle(t).WithAzure(t)
			if source == "vpn" || strings.HasPrefix(source, "wide") {
				sandbox = sandbox.WithMoto(t)
			}
			generate := func(language, bridge string) (*harness.PulumiStack, *harness.Conversion) {
				stack, conversion := sandbox.GenerateProgram(t, "../estates/"+source, "estate", "--language", language, "--bridge", bridge)
				stack.Project.InstallDependencies(t)
				return stack, conversion
			}
			stack, conversion := generate("typescript", "dynamic")
			stack.Project.ExpectValidTypeScript(t)
			stack.ImportConversion(t, conversion)
			// The states are committed fixtures, so their resources exist in no cloud.
			harness.WriteFile(t, stack.Project.GetFilePath(), strings.Replace(harness.ReadFile(t, stack.Project.GetFilePath()), "refresh: always", "{}", 1))
			stack.ExpectCleanPreview(t, conversion, optpreview.Exclude([]string{"urn:pulumi:dev::estate::random:index/id:Id::tainted"}))

			stack, _ = generate("typescript", "static")
			stack.Project.ExpectValidTypeScript(t)
			stack, _ = generate("python", "dynamic")
			stack.Project.ExpectValidPython(t)
		})
	}
}

// programBatch is a batch with its generated projects, installed and imported.
type programBatch struct {
	sandbox  *harness.Sandbox
	out, dir string
}

func runBatchWithPrograms(t *testing.T, sandbox *harness.Sandbox, source, language string, flags ...string) programBatch {
	t.Helper()
	p := programBatch{sandbox, filepath.Join(t.TempDir(), "out"), t.TempDir()}
	args := []string{"batch", source, "--out", p.out, "--programs", p.dir, "--language", language, "--bridge", "dynamic"}
	sandbox.RunTool(t, append(args, flags...)...).ExpectExitCode(t, 0)
	if language != "yaml" {
		projects, _ := filepath.Glob(filepath.Join(p.dir, "*"))
		for _, project := range projects {
			sandbox.OpenProject(project).InstallDependencies(t)
		}
	}
	return p
}

func (p programBatch) getStack(project, name string) *harness.PulumiStack {
	return &harness.PulumiStack{Name: name, Project: p.sandbox.OpenProject(filepath.Join(p.dir, project))}
}

func (p programBatch) importAndVerify(t *testing.T, flags ...string) {
	t.Helper()
	p.sandbox.RunTool(t, "import", p.out).ExpectExitCode(t, 0)
	p.sandbox.RunTool(t, append([]string{"verify", p.out, "--json"}, flags...)...).ParseCheckResult(t).ExcludeCode("provider-warning").ExpectFindings(t)
}

func getStackOutputs(t *testing.T, stack *harness.PulumiStack) attributes {
	t.Helper()
	outputs := harness.DecodeJSON[attributes](t, stack.RunPulumi(t, "stack", "output", "--json", "--show-secrets").ExpectExitCode(t, 0).Stdout)
	maps.DeleteFunc(outputs, func(_ string, value any) bool { return value == nil })
	return outputs
}

// expectNoOpUpdate requires an update to change no resource and no output.
func expectNoOpUpdate(t *testing.T, stack *harness.PulumiStack) {
	t.Helper()
	before := getStackOutputs(t, stack)
	stack.RunUpdate(t).ExpectChanges(t)
	testkit.ExpectEqual(t, "the outputs of "+stack.Name, getStackOutputs(t, stack), before)
}

func TestKnotsTypeScriptProgramMatchesTerraform(t *testing.T) {
	t.Parallel()
	p := runBatchWithPrograms(t, harness.NewSandbox(t), "../estates/knots", "typescript", "--no-protect")
	p.getStack("base", "").Project.ExpectValidTypeScript(t)
	p.getStack("user", "").Project.ExpectValidTypeScript(t)
	p.importAndVerify(t, "--live")
	base, user := p.getStack("base", "prod"), p.getStack("user", "prod")
	for _, stack := range []*harness.PulumiStack{p.getStack("base", "dev"), base, user} {
		expectNoOpUpdate(t, stack)
	}

	t.Run("a config value has the effect of the Terraform variable", func(t *testing.T) {
		harness.RestoreOnCleanup(t, base.GetSettingsPath())
		base.RunPulumi(t, "config", "set", "size", "2").ExpectExitCode(t, 0)
		base.RunPulumi(t, "config", "set", "with_audit", "false").ExpectExitCode(t, 0)
		changes := slices.DeleteFunc(base.RunPreview(t).ListChanges(), func(change string) bool { return strings.Contains(change, " Member ") })
		testkit.ExpectEqual(t, "changes", changes, []string{
			"delete Id class-blue-member-2-this", "delete Id class-red.1-member-2-this",
			"delete Integer audit-0", "delete Pet audit-0", "replace Uuid either-here",
		})
	})

	t.Run("a rotated password propagates to its document and the consumer", func(t *testing.T) {
		harness.ReplaceInFile(t, filepath.Join(base.Project.Dir, "index.ts"), `generation: "1"`, `generation: "2"`)
		before := getStackOutputs(t, base)["password"]
		base.RunUpdate(t).ExpectChanges(t, "replace Password default", "update Stash lambda")
		if getStackOutputs(t, base)["password"] == before {
			t.Error("the password output did not change")
		}
		user.RunUpdate(t).ExpectChanges(t, "replace Pet reader")
	})

	t.Run("a new stack with mutually dependent modules", func(t *testing.T) {
		fresh := p.getStack("base", "fresh")
		p.sandbox.RunPulumi(t, base.Project.Dir, "stack", "init", "fresh", "--copy-config-from", "prod").ExpectExitCode(t, 0)
		expectNoError(t, fresh.RunUpdate(t).Err)
		fresh.RunPreview(t).ExpectChanges(t)
		members := harness.DecodeJSON[map[string][]string](t, fresh.RunPulumi(t, "stack", "output", "class", "--json").ExpectExitCode(t, 0).Stdout)["blue"]
		if len(members) != 3 || !strings.HasPrefix(members[2], "reef-fresh-blue-2@") {
			t.Errorf("the new stack has the members %v", members)
		}
	})
}

func TestKnotsPythonProgramUsesValidNames(t *testing.T) {
	t.Parallel()
	p := runBatchWithPrograms(t, harness.NewSandbox(t), "../estates/knots", "python")
	project := p.getStack("base", "").Project
	project.ExpectValidPython(t)
	p.getStack("user", "").Project.ExpectValidPython(t)

	main := filepath.Join(project.Dir, "__main__.py")
	harness.ReplaceInFile(t, main, "min_special=", "minSpecial=")
	harness.ReplaceInFile(t, main, "random.Integer(", "random.Whole(")
	harness.ReplaceInFile(t, main, `"stack-id", stack_id.hex`, `"stack-id", stack_id.b64Url`)
	project.CheckPythonNames(t).ExpectExitCode(t, 1).ExpectOutput(t, "no argument minSpecial", "no class Whole", "no output b64Url")
}

// TestKnotsYAMLProgramUpdatesWithoutChanges covers one project whose stacks share a program, and one whose stacks cannot.
func TestKnotsYAMLProgramUpdatesWithoutChanges(t *testing.T) {
	t.Parallel()
	p := runBatchWithPrograms(t, harness.NewSandbox(t), "../estates/knots", "yaml")
	p.importAndVerify(t)
	expectNoOpUpdate(t, p.getStack("base/prod", "prod"))
	expectNoOpUpdate(t, p.getStack("user", "prod"))
}

func TestShopTypeScriptProgramUpdatesAndCreatesStacks(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithMoto(t)
	platform, app := initShopWorkspaces(t, sandbox, "dev")
	platform.ApplyFromEmptyState(t)
	app.ApplyFromEmptyState(t)
	p := runBatchWithPrograms(t, sandbox, filepath.Dir(platform.Dir), "typescript")
	sandbox.RunTool(t, "import", p.out).ExpectExitCode(t, 0)
	for _, project := range []string{"platform", "app"} {
		p.getStack(project, "").Project.ExpectValidTypeScript(t)
		expectNoOpUpdate(t, p.getStack(project, "dev"))
		// Only the resources of dev exist in moto.
		p.getStack(project, "prod").RunPulumi(t, "preview", "--refresh=false", "--expect-no-changes").ExpectExitCode(t, 0)
	}

	fresh := p.getStack("platform", "fresh")
	sandbox.RunPulumi(t, fresh.Project.Dir, "stack", "init", "fresh", "--copy-config-from", "prod").ExpectExitCode(t, 0)
	// Terraform never stored this write-only value, so the setting is empty.
	fresh.RunPulumi(t, "config", "set", "--secret", "signing_key_value_wo", "a-new-key").ExpectExitCode(t, 0)
	expectNoError(t, fresh.RunUpdate(t).Err)
	testkit.ExpectEqual(t, "the number of resources", len(fresh.ListResources(t)), len(p.getStack("platform", "prod").ListResources(t)))
}

func TestProgramForSecondWavePreviewsClean(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	const source = "../estates/edge"
	flags := []string{"--language", "typescript", "--bridge", "dynamic", "--exclude", "random_id.tainted"}
	first, conversion := sandbox.GenerateProgram(t, source, "edge", append(flags, "--include", "random_password.db", "--include", "random_string.suffix")...)
	first.Project.InstallDependencies(t)
	first.ImportConversion(t, conversion)
	first.RunUpdate(t).ExpectChanges(t)

	base := harness.WriteTempFile(t, "base.json", first.ExportCheckpoint(t))
	second, later := sandbox.GenerateProgram(t, source, "edge", append(flags, "--exclude", "random_password.db", "--exclude", "random_string.suffix", "--base", base)...)
	second.Project.InstallDependencies(t)
	second.Project.ExpectValidTypeScript(t)
	second.ImportConversion(t, later)
	second.ExpectCleanPreview(t, later)
	// The first update has restricted the stack's provider to the first wave's types.
	second.RunRefresh(t)
}
