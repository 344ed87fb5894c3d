package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

var secretState = testkit.EncodeState(testkit.Instance{Address: "random_password.x", Attributes: `{"id":"none","result":"hunter2"}`})

func writeTree(t *testing.T, count int, state []byte) string {
	t.Helper()
	tree := t.TempDir()
	for i := range count {
		writeFile(t, filepath.Join(tree, fmt.Sprintf("unit-%03d", i), "terraform.tfstate"), state)
	}
	return tree
}

// expectCompleteBatch fails the test unless the summary in out lists count checkpoints whose digests match the files on disk.
func expectCompleteBatch(t *testing.T, out string, count int) *batch.Summary {
	t.Helper()
	summary, err := batch.ReadSummary(out)
	if err != nil {
		t.Fatal(err)
	}
	stacks, _ := summary.SelectConverted(nil)
	files, _ := filepath.Glob(filepath.Join(out, "*", "*.checkpoint.json"))
	testkit.ExpectEqual(t, "checkpoints in the summary and on disk", []int{len(stacks), len(files)}, []int{count, count})
	for _, stack := range stacks {
		testkit.ExpectEqual(t, stack.Checkpoint, fmt.Sprintf("%x", sha256.Sum256(testkit.ReadFile(t, summary.ResolvePath(stack.Checkpoint)))), stack.SHA256)
	}
	return summary
}

func TestBatchContinuesAfterCorruptState(t *testing.T) {
	tree, out := writeTree(t, 300, secretState), t.TempDir()
	writeFile(t, filepath.Join(tree, "unit-123", "terraform.tfstate"), secretState[:40])
	stderr := expectExit(t, 3, newCommand("batch", tree, "--out", out))
	if !strings.Contains(stderr, filepath.Join("unit-123", "terraform.tfstate")+"): The state cannot be read") || strings.Count(stderr, "\n") > 24 {
		t.Errorf("the summary must name the corrupt state in at most 24 lines:\n%s", stderr)
	}
	summary := expectCompleteBatch(t, out, 299)

	salts := map[string]bool{}
	for _, stack := range summary.Stacks[:5] {
		header, rest, _ := strings.Cut(string(testkit.ReadFile(t, summary.ResolvePath(stack.Checkpoint))), "\n")
		salts[header] = true
		testkit.ExpectEqual(t, "encrypted", strings.Contains(rest, "ciphertext") && !strings.Contains(rest, "hunter2"), true)
	}
	testkit.ExpectEqual(t, "distinct salts", len(salts), 1)
}

func TestBatchHandlesHCPPaginationAndRateLimit(t *testing.T) {
	workspaces := make([]storetest.HCPWorkspace, 250)
	for i := range workspaces {
		workspaces[i] = storetest.HCPWorkspace{Name: fmt.Sprintf("ws-%03d", i), Project: "Core Network", State: secretState}
	}
	workspaces[7].AutoApply, workspaces[8].AutoDestroyAfter = true, "2d"
	server := storetest.NewHCPServer(t, "acme", append(workspaces, storetest.HCPWorkspace{Name: "never-applied"})...)
	server.InjectFault("page[number]=2", http.StatusTooManyRequests, 1)

	out := t.TempDir()
	run := func(args ...string) string {
		command := newCommand(append([]string{"batch", "--out", out}, args...)...)
		for name, value := range server.GetEnvironment() {
			command.Env = append(command.Env, name+"="+value)
		}
		return expectExit(t, 0, command)
	}
	// The manifest must preserve the warnings of discovery.
	run(server.FormatLocation(), "--dry-run")
	testkit.ExpectEqual(t, "requests for the second page", server.CountRequests("page[number]=2"), 2)
	stderr := run(filepath.Join(out, "manifest.json"))

	var warnings []string
	for _, d := range expectCompleteBatch(t, out, 250).Diagnostics {
		warnings = append(warnings, d.Code+" "+d.Address)
	}
	testkit.ExpectEqual(t, "warnings", warnings, []string{"auto-apply Core-Network/ws-007", "auto-destroy Core-Network/ws-008"})
	for _, text := range []string{stderr, string(testkit.ReadFile(t, filepath.Join(out, "summary.json")))} {
		testkit.ExpectEqual(t, "output contains the token", strings.Contains(text, storetest.HCPToken), false)
	}
}

func TestBatchOutputIsIndependentOfParallelism(t *testing.T) {
	tree := writeTree(t, 20, testkit.ReadFile(t, "../../golden/estates/lifecycle/terraform.tfstate"))
	var summaries []string
	for _, parallel := range []string{"1", "16"} {
		out := t.TempDir()
		expectExit(t, 0, newCommand("batch", tree, "--out", out, "--parallel", parallel))
		expectCompleteBatch(t, out, 20)
		summaries = append(summaries, string(testkit.ReadFile(t, filepath.Join(out, "summary.json"))))
	}
	testkit.ExpectEqual(t, "the summary, with each checkpoint's hash", summaries[1], summaries[0])
}

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}
