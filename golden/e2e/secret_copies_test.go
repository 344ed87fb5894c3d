//go:build e2e

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

func TestCopiesOfSecretsAreEncrypted(t *testing.T) {
	t.Parallel()
	sandbox, repo := harness.NewSandbox(t), t.TempDir()
	expectNoError(t, os.CopyFS(repo, os.DirFS("testdata/secret-copies")))
	tofu := func(directory string, args ...string) string {
		return sandbox.RunCommand(t, filepath.Join(repo, directory), harness.GetLabPath(t, "conda/main/bin/tofu"), args...).ExpectExitCode(t, 0).Stdout
	}
	for _, directory := range []string{"db", "app"} {
		tofu(directory, "init")
		tofu(directory, "apply", "-auto-approve")
	}
	password := tofu("db", "output", "-raw", "login")
	private := addPrivateData(t, filepath.Join(repo, "db", "terraform.tfstate"), password)

	producer, conversion := generateAndImportProgram(t, sandbox, filepath.Join(repo, "db"), "db")
	producer.ExpectCleanPreview(t, conversion)
	// The update stores the program's inputs, including whether each is secret.
	producer.RunUpdate(t).ExpectChanges(t)

	out := filepath.Join(t.TempDir(), "out")
	project := sandbox.CopyProject(t, "testdata/secret-copies/app")
	project.AddProvider(t, registry+"random", randomVersion)
	sandbox.RunTool(t, "batch", repo, "--select", "app/*", "--stack", "dev", "--bridge", "dynamic", "--out", out).ExpectExitCode(t, 0)
	sandbox.RunTool(t, "import", out, "--to", project.Dir).ExpectExitCode(t, 0)
	consumer := &harness.PulumiStack{Name: "dev", Project: project}
	consumer.RunPulumi(t, "preview", "--expect-no-changes").ExpectExitCode(t, 0)

	written := harness.SnapshotFiles(t, producer.Project.Dir, filepath.Dir(conversion.Checkpoint), out)
	written["summary"], written["producer"], written["consumer"] = conversion.Summary, producer.ExportCheckpoint(t), consumer.ExportCheckpoint(t)
	escaped, err := json.Marshal(password)
	expectNoError(t, err)
	revealed := producer.ExportCheckpoint(t, "--show-secrets")
	const gzipInBase64 = "H4sIA"
	for _, form := range []string{password, string(escaped), url.QueryEscape(password), gzipInBase64, private} {
		if !containsPlaintext(revealed, form) {
			t.Errorf("the producer's stack is missing %s", form)
		}
		for name, text := range written {
			if containsPlaintext(text, form) {
				t.Errorf("%s contains %s in plaintext", name, form)
			}
		}
	}
	if program := written[producer.Project.GetFilePath()]; !strings.Contains(program, "in-the-clear") || !strings.Contains(program, "login: ${relay.input}") {
		t.Errorf("expected the program to reference the password and to have the other values in plaintext:\n%s", program)
	}
}

// addPrivateData adds private data in the plugin framework's format to random_pet, and returns it as encoded in the state.
func addPrivateData(t *testing.T, stateFile, secret string) string {
	t.Helper()
	value, err := json.Marshal(secret)
	expectNoError(t, err)
	data, err := json.Marshal(map[string][]byte{"note": value})
	expectNoError(t, err)
	private := base64.StdEncoding.EncodeToString(data)

	before, after, _ := strings.Cut(harness.ReadFile(t, stateFile), `"random_pet"`)
	after = strings.Replace(after, `"attributes"`, `"private":"`+private+`","attributes"`, 1)
	harness.WriteFile(t, stateFile, before+`"random_pet"`+after)
	return private
}
