//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// Every secret of the fixture contains "canary" in upper or lower case, except a digest and a generated password.
func TestExternalValuesAreSecret(t *testing.T) {
	t.Parallel()
	const token = "canary token"
	sandbox := harness.NewSandbox(t).WithEnv("TF_VAR_github_token", token).WithEnv("TF_VAR_region", "eu-west-1")
	sandbox = sandbox.WithEnv("TF_VAR_proxy_url", "http://127.0.0.1/canary")
	repository := filepath.Join(t.TempDir(), "repository")
	dir := filepath.Join(repository, "app")
	expectNoError(t, os.CopyFS(dir, os.DirFS("testdata/external-secrets")))
	sandbox.RunCommand(t, repository, "/usr/bin/git", "init").ExpectExitCode(t, 0)
	for name, text := range map[string]string{
		"../.gitignore": "*.tfvars\n.terraform\n", ".gitignore": "credentials.json\n", "../.git/info/exclude": "excluded.txt\n",
		"terraform.tfvars":    `greeting = "committed greeting"`,
		"secrets.auto.tfvars": "db_password = \"canary!1\"\nlabels = { team = \"canary team\" }\napi_secrets = { mail = \"CANARY-Mail9\" }\n",
		"credentials.json":    `{"client_secret":"canary client"}`, "excluded.txt": "canary excluded", "../../outside.txt": "canary outside",
	} {
		harness.WriteFile(t, filepath.Join(dir, name), text)
	}
	sandbox.RunCommand(t, dir, "/usr/bin/git", "add", "--force", "main.tf", "terraform.tfvars").ExpectExitCode(t, 0)
	tofu := harness.GetLabPath(t, "conda/main/bin/tofu")
	sandbox.RunCommand(t, dir, tofu, "init").ExpectExitCode(t, 0)
	sandbox.RunCommand(t, dir, tofu, "apply", "-auto-approve", "-var", "ci_only=canary from CI").ExpectExitCode(t, 0)
	password := (&harness.Estate{Dir: dir}).GetAttribute(t, "random_string", "password", "result")

	expectNoLeak := func(t *testing.T, programDir string) {
		t.Helper()
		var all strings.Builder
		for name, text := range harness.SnapshotFiles(t, programDir) {
			all.WriteString(text)
			for _, secret := range []string{"canary", fmt.Sprintf("%x", sha256.Sum256([]byte(token))), strings.ToLower(password)} {
				if strings.Contains(strings.ToLower(text), secret) {
					t.Errorf("%s contains %q:\n%s", name, secret, text)
				}
			}
		}
		for _, public := range []string{"eu-west-1", "committed greeting"} {
			if !strings.Contains(all.String(), public) {
				t.Errorf("no generated file contains %q in plaintext", public)
			}
		}
	}
	t.Run("migrate in YAML", func(t *testing.T) {
		programs := t.TempDir()
		result := sandbox.RunTool(t, "migrate", dir, "--out", t.TempDir(), "--programs", programs, "--bridge", "dynamic", "--yes")
		expectNoLeak(t, programs)
		result.ExpectExitCode(t, 0).ExpectOutput(t, "Verified 1 of 1")
	})
	t.Run("convert to TypeScript", func(t *testing.T) {
		stack, conversion := sandbox.GenerateProgram(t, dir, "typed", "--language", "typescript", "--bridge", "dynamic")
		expectNoLeak(t, stack.Project.Dir)
		stack.Project.InstallDependencies(t)
		stack.ImportConversion(t, conversion)
		stack.ExpectCleanPreview(t, conversion)
	})
	t.Run("batch in Python", func(t *testing.T) {
		programs := t.TempDir()
		sandbox.RunTool(t, "batch", repository, "--out", t.TempDir(), "--programs", programs, "--language", "python").ExpectExitCode(t, 0)
		expectNoLeak(t, programs)
	})
}
