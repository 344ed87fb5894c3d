//go:build e2e

package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

const (
	includeRoot = `include "root" { path = find_in_parent_folders("root.hcl") }` + "\n"
	generatedS3 = `
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "states", key = "${path_relative_to_include()}/terraform.tfstate", region = "us-east-1", use_path_style = true }
}`
)

func writeUnits(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		harness.WriteFile(t, filepath.Join(root, name), text)
	}
	return root
}

func runTerragrunt(t *testing.T, sandbox *harness.Sandbox, dir string, args ...string) {
	t.Helper()
	sandbox.WithEnv("TG_NON_INTERACTIVE", "true").WithEnv("TG_DISABLE_BUCKET_UPDATE", "true").
		RunCommand(t, dir, harness.GetLabPath(t, "conda/main/bin/terragrunt"), args...).ExpectExitCode(t, 0)
}

// expectConverted checks that a conversion read the state with the given mark.
func expectConverted(t *testing.T, sandbox *harness.Sandbox, mark, source string, flags ...string) {
	t.Helper()
	conversion := sandbox.ConvertState(t, source, append(flags, "--project", "p", "--stack", "s")...)
	if !strings.Contains(harness.ReadFile(t, conversion.Checkpoint), `"`+mark+`"`) {
		t.Errorf("the checkpoint of %s is missing the mark %q", source, mark)
	}
}

func TestTerragruntRejectsStaleStateOutsideCache(t *testing.T) {
	t.Parallel()
	for name, unit := range map[string]string{"its own cache": "", "download_dir": `download_dir = "` + t.TempDir() + `"`} {
		t.Run(name, func(t *testing.T) {
			sandbox := harness.NewSandbox(t)
			dir := writeUnits(t, map[string]string{"main.tf": markedModule, "terragrunt.hcl": unit})
			sandbox.RunCommand(t, dir, harness.GetLabPath(t, "conda/main/bin/tofu"), "apply", "-auto-approve", "-var", "mark=-old").ExpectExitCode(t, 0)
			expectConverted(t, sandbox, "default-old", dir, "--terragrunt")
			runTerragrunt(t, sandbox.WithEnv("TF_VAR_mark", "-new"), dir, "apply", "-auto-approve")

			convert := []string{"convert", dir, "--project", "p", "--stack", "s"}
			sandbox.RunTool(t, convert...).ExpectExitCode(t, 1)
			rejection := sandbox.RunTool(t, append(convert, "--terragrunt")...).ExpectExitCode(t, 1)
			if batch := sandbox.RunTool(t, "batch", dir, "--terragrunt", "--out", t.TempDir()); batch.ExitCode == 0 {
				t.Errorf("the batch converted a stale state:\n%s", batch.Stderr)
			}

			_, advice, _ := strings.Cut(rejection.Stderr, "`")
			advice, _, _ = strings.Cut(advice, "`")
			sandbox.RunCommand(t, dir, "/bin/sh", "-c", advice).ExpectExitCode(t, 0)
			expectConverted(t, sandbox, "default-new", dir, "--terragrunt")
		})
	}
}

func TestTerragruntExtraArgumentsSelectState(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithMoto(t)
	callMoto(t, sandbox, "s3", http.MethodPut, "/states", "", "")
	unit := func(name, block string) string {
		return "inputs = { mark = \"-" + name + "\" }\nterraform {\n source = \"../mark\"\n" + block + "\n}\n"
	}
	extra := func(commands, line string) string {
		return "extra_arguments \"x\" {\n commands = " + commands + "\n" + line + "\n}"
	}
	passed := strings.Replace(generatedS3, "generate =", "#", 1)
	files := map[string]string{
		"root.hcl": generatedS3, "mark/main.tf": markedModule,
		"pair/terragrunt.hcl": includeRoot + unit("pair", extra(`["init"]`, `arguments = ["-backend-config=key=other/pair"]`)),
		"ws/terragrunt.hcl":   includeRoot + unit("ws", extra(`["plan", "apply"]`, `env_vars = { TF_WORKSPACE = "prod" }`)),
		"hook/terragrunt.hcl": includeRoot + unit("hook",
			"before_hook \"x\" {\n commands = [\"apply\"]\n execute = [\"tofu\", \"workspace\", \"select\", \"-or-create\", \"dev\"]\n}"),
		"variable/terragrunt.hcl": includeRoot + unit("variable",
			extra(`["apply"]`, `env_vars = { TF_CLI_ARGS_init = "-backend-config='key=other/variable'" }`)),
		// Without generate, remote_state also becomes -backend-config arguments, so their order determines the key.
		"file/terragrunt.hcl": unit("file", extra(`["init"]`, `arguments = ["-backend-config=s3.tfbackend"]`)) + passed,
		"file/s3.tfbackend":   `key = "other/file"`,
		"file/backend.tf":     "terraform {\n backend \"s3\" {}\n}\n",
		"loses/terragrunt.hcl": unit("loses", extra(`["apply"]`, `env_vars = { TF_CLI_ARGS_init = "-backend-config=key=other/loses" }`)) +
			strings.Replace(passed, "${path_relative_to_include()}", "loses", 1),
		"loses/backend.tf": "terraform {\n backend \"s3\" {}\n}\n",
	}
	applied, clone := writeUnits(t, files), writeUnits(t, files)
	workspaces := map[string]string{"pair": "default", "ws": "prod", "hook": "dev", "variable": "default", "file": "default", "loses": "default"}
	for name, workspace := range workspaces {
		runTerragrunt(t, sandbox, filepath.Join(applied, name), "apply", "-auto-approve")
		expectConverted(t, startReadOnlyProxy(t, sandbox), workspace+"-"+name, filepath.Join(clone, name), "--terragrunt")
		sandbox.RunTool(t, "convert", filepath.Join(applied, name), "--project", "p", "--stack", "s").ExpectExitCode(t, 1).ExpectOutput(t, "--terragrunt")
	}
	batch := startReadOnlyProxy(t, sandbox).RunTool(t, "batch", clone, "--terragrunt", "--out", t.TempDir()).ExpectExitCode(t, 0)
	for name, workspace := range workspaces {
		batch.ExpectOutput(t, name+"/"+workspace)
	}
}

func TestTerragruntStackUnitsAreDiscovered(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithMoto(t)
	callMoto(t, sandbox, "s3", http.MethodPut, "/states", "", "")
	root := writeUnits(t, map[string]string{
		"root.hcl":                  generatedS3,
		"units/mark/main.tf":        markedModule,
		"units/mark/terragrunt.hcl": includeRoot + "inputs = { mark = values.mark }\n",
		"live/terragrunt.stack.hcl": "unit \"a\" {\n source = \"../units/mark\"\n path = \"a\"\n values = { mark = \"-a\" }\n}\n",
	})
	sandbox.RunTool(t, "batch", root, "--terragrunt", "--out", t.TempDir()).ExpectExitCode(t, 1).ExpectOutput(t, "terragrunt stack generate")

	runTerragrunt(t, sandbox, filepath.Join(root, "live"), "stack", "run", "apply")
	for _, location := range []string{root, "s3://states?region=us-east-1"} {
		startReadOnlyProxy(t, sandbox).RunTool(t, "batch", location, "--terragrunt", "--out", t.TempDir()).ExpectExitCode(t, 0).ExpectOutput(t, "live-a/default")
	}
	expectConverted(t, sandbox, "default-a", filepath.Join(root, "live/.terragrunt-stack/a"), "--terragrunt")
}
