//go:build e2e

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// TestCensusOldProviderStatesAreUnchanged checks driftctl's test states, which providers of 2020 and 2021 wrote against real clouds.
func TestCensusOldProviderStatesAreUnchanged(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithGoogle(t).WithAzure(t)
	states, out := t.TempDir(), filepath.Join(t.TempDir(), "out")
	corpus := testkit.GetSharedDir(t, "corpus/driftctl")
	expectNoError(t, filepath.WalkDir(corpus, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".tfstate") {
			return err
		}
		dir := filepath.Join(states, strings.NewReplacer("/", "-", ".", "-").Replace(strings.TrimPrefix(path, corpus+"/")))
		expectNoError(t, os.Mkdir(dir, 0o700))
		harness.WriteFile(t, filepath.Join(dir, "terraform.tfstate"), harness.ReadFile(t, path))
		return nil
	}))
	args := []string{"batch", states, "--out", out, "--bridge", "dynamic", "--partial"}
	// This run rejects the states of another region, project or subscription than the flags specify.
	sandbox.RunTool(t, slices.Concat(args, buildSettingFlags("aws"), buildSettingFlags("google"), buildSettingFlags("azurerm"))...).ExpectExitCode(t, 3)
	checkpoints, _ := filepath.Glob(filepath.Join(out, "*", "default.checkpoint.json"))
	for _, checkpoint := range checkpoints {
		expectNoError(t, os.RemoveAll(filepath.Join(states, filepath.Base(filepath.Dir(checkpoint)))))
	}
	// This one infers the location of each of those from its identifiers.
	inferredOut := filepath.Join(t.TempDir(), "out")
	args[3] = inferredOut
	sandbox.RunTool(t, slices.Concat(args, buildSettingFlags("aws", "region"), buildSettingFlags("google", "project", "region", "zone"),
		buildSettingFlags("azurerm", "subscription_id"))...).ExpectExitCode(t, 0)

	all, changed := countChangedInstances(t, sandbox, out)
	inferredAll, inferredChanged := countChangedInstances(t, sandbox, inferredOut)
	all, changed = all+inferredAll, changed+inferredChanged
	t.Logf("census: %d of %d instances are unchanged", all-changed, all)
	if all < 200 || changed*20 > all {
		t.Errorf("expected at least 95%% of at least 200 instances unchanged")
	}
}

// countChangedInstances runs `check` on the batch in out, and counts the converted cloud instances and those with an error.
func countChangedInstances(t *testing.T, sandbox *harness.Sandbox, out string) (all, changed int) {
	t.Helper()
	for _, stack := range sandbox.RunTool(t, "check", out, "--json", "--timeout", "20s").ParseCheckResult(t).Stacks {
		report := harness.DecodeJSON[harness.Report](t, harness.ReadFile(t, filepath.Join(out, stack.Project, stack.Stack+".report.json")))
		for _, r := range report.ListConverted() {
			tfType := r.Address[strings.LastIndex("."+r.Address[:strings.LastIndex(strings.Split(r.Address, "[")[0], ".")], "."):]
			if _, isCloud := censusSettings[strings.Split(tfType, "_")[0]]; !isCloud {
				continue
			}
			all++
			findings := slices.DeleteFunc(slices.Clone(stack.Findings), func(f harness.Finding) bool {
				return f.Severity != "error" || f.Address != r.Address && f.Code != "provider-unusable"
			})
			if len(findings) == 0 {
				continue
			}
			changed++
			t.Log(stack.Project, findings)
			if strings.Contains(fmt.Sprint(findings), "will be replaced") && !report.HasWarning(r.Address) {
				t.Errorf("%s: %s is replaced, and convert did not warn", stack.Project, r.Address)
			}
		}
	}
	return all, changed
}
