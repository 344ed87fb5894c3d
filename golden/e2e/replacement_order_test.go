//go:build e2e

package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func TestTriggeredDependentIsDeletedFirst(t *testing.T) {
	t.Parallel()
	expected := []string{"delete dependent", "delete target", "create target", "create dependent"}
	for language, programFile := range map[string]string{"yaml": "Pulumi.yaml", "typescript": "index.ts"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			sandbox := harness.NewSandbox(t).WithEnv("TF_VAR_directory", t.TempDir())
			estate := sandbox.ApplyEstate(t, "testdata/replacement-order")
			stack, conversion := sandbox.GenerateProgram(t, estate.Dir, "order", "--language", language, "--bridge", "dynamic", "--no-protect")
			if language == "typescript" {
				stack.Project.InstallDependencies(t)
				stack.Project.ExpectValidTypeScript(t)
			}
			stack.ImportConversion(t, conversion)
			testkit.ExpectEqual(t, "warnings", len(conversion.Report.FindDiagnostics("replacement-order")), 0)
			stack.ExpectCleanPreview(t, conversion)

			// In the first update, the imported checkpoint is the only source of replaceWith.
			path := filepath.Join(stack.Project.Dir, programFile)
			harness.WriteFile(t, path, strings.ReplaceAll(harness.ReadFile(t, path), "first-", "second-"))
			outcome := stack.RunUpdate(t)
			outcome.ExpectChanges(t, "replace Stash consumer",
				"replace File dependent-0", "replace File dependent-1", "replace File target-0", "replace File target-1")
			testkit.ExpectEqual(t, "Pulumi's order", listReplacementSteps(outcome, "-1"), expected)

			output := estate.RunTofu(t, "apply", "-auto-approve", "-no-color", "-refresh=false", "-replace=local_file.target[1]").ExpectExitCode(t, 0).Stdout
			var steps []string
			for _, match := range regexp.MustCompile(`local_file\.(\w+)\[1\]: (Destroying|Creating)`).FindAllStringSubmatch(output, -1) {
				steps = append(steps, map[string]string{"Destroying": "delete ", "Creating": "create "}[match[2]]+match[1])
			}
			testkit.ExpectEqual(t, "OpenTofu's order", steps, expected)
		})
	}
}

// listReplacementSteps returns the deletions and creations of the resources whose names end in suffix, in the engine's order.
func listReplacementSteps(outcome harness.EngineResult, suffix string) (steps []string) {
	verbs := map[apitype.OpType]string{apitype.OpDeleteReplaced: "delete ", apitype.OpCreateReplacement: "create "}
	for _, step := range outcome.Steps {
		if name, hasSuffix := strings.CutSuffix(resource.URN(step.URN).Name(), suffix); hasSuffix && verbs[step.Op] != "" {
			steps = append(steps, verbs[step.Op]+name)
		}
	}
	return steps
}
