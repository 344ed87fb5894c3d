//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

func TestImportValidatesSourceAndDestination(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "testdata/password")
	password := estate.GetAttribute(t, "random_password", "db", "result")
	project := sandbox.CopyProject(t, "testdata/password")
	project.AddProvider(t, registry+"random", randomVersion)
	// Without --to, the checkpoint gets a new salt.
	convert := func(t *testing.T, source, stack string) *harness.Conversion {
		return sandbox.ConvertState(t, source, "--project", "password", "--stack", stack, "--bridge", "dynamic")
	}
	// importWithoutWrites runs an import that must not modify any file.
	importWithoutWrites := func(t *testing.T, c *harness.Conversion, exitCode int, flags ...string) harness.CommandResult {
		dirs := []string{sandbox.GetBackendDir(), project.Dir, filepath.Dir(c.Checkpoint)}
		before := harness.SnapshotFiles(t, dirs...)
		result := sandbox.RunTool(t, append([]string{"import", c.Checkpoint, "--to", project.Dir}, flags...)...).ExpectExitCode(t, exitCode)
		if diff := cmp.Diff(before, harness.SnapshotFiles(t, dirs...)); diff != "" {
			t.Errorf("%s wrote:\n%s", result.Command, diff)
		}
		return result
	}
	// Pulumi writes its metadata file to a backend on first use.
	project.NewStack(t, "first")

	t.Run("new stack", func(t *testing.T) {
		stack, conversion := &harness.PulumiStack{Name: "new", Project: project}, convert(t, estate.Dir, "new")
		destination := "password/new at " + sandbox.Getenv("PULUMI_BACKEND_URL")
		importWithoutWrites(t, conversion, 0, "--dry-run").ExpectOutput(t, destination, "Nothing was written")
		stack.ImportConversion(t, conversion).ExpectOutput(t, destination, "create the stack")
		stack.ExpectCleanPreview(t, conversion)
		expectSecretEncrypted(t, stack, conversion, password)
		importWithoutWrites(t, conversion, 0).ExpectOutput(t, "already there")
	})

	t.Run("another backend", func(t *testing.T) {
		backend, conversion := "file://"+t.TempDir(), convert(t, estate.Dir, "elsewhere")
		sandbox.RunTool(t, "import", conversion.Checkpoint, "--backend", backend, "--org", "organization").ExpectExitCode(t, 0).ExpectOutput(t, backend)
		there := &harness.PulumiStack{Name: "elsewhere", Project: sandbox.WithEnv("PULUMI_BACKEND_URL", backend).OpenProject(project.Dir)}
		expectStoredEncrypted(t, there, password)
		sandbox.RunPulumi(t, project.Dir, "stack", "export", "--stack", there.Name).ExpectOutput(t, "no stack named")
	})

	t.Run("existing stack preserves its secrets manager", func(t *testing.T) {
		stack := project.NewStack(t, "existing")
		stack.RunPulumi(t, "config", "set", "--secret", "token", "kept-secret").ExpectExitCode(t, 0)
		before, conversion := stack.ExportCheckpoint(t), convert(t, estate.Dir, stack.Name)
		stack.ImportConversion(t, conversion)
		expectSameManager(t, stack, before)
		expectStoredEncrypted(t, stack, password)
		stack.RunPulumi(t, "config", "get", "token").ExpectExitCode(t, 0).ExpectOutput(t, "kept-secret")
		stack.ExpectCleanPreview(t, conversion)
	})

	t.Run("stack with resources", func(t *testing.T) {
		stack := project.NewStack(t, "busy")
		stack.RunUpdate(t).ExpectChanges(t, "create Password db", "create Stack password-busy")
		own := strings.TrimSpace(stack.RunPulumi(t, "stack", "output", "password", "--show-secrets").ExpectExitCode(t, 0).Stdout)
		before := stack.ExportCheckpoint(t)
		importWithoutWrites(t, convert(t, estate.Dir, stack.Name), 1, "--merge").ExpectOutput(t, "already contains")

		conversion := convert(t, sandbox.ApplyEstate(t, "testdata/twins").Dir, stack.Name)
		importWithoutWrites(t, conversion, 1).ExpectOutput(t, "--merge")
		stack.ImportConversion(t, conversion, "--merge").ExpectOutput(t, "merged")
		saved, _ := filepath.Glob(filepath.Join(filepath.Dir(conversion.Checkpoint), "*.before-*"))
		if len(saved) != 1 || harness.ReadFile(t, saved[0]) != before {
			t.Errorf("expected the earlier export in one file, got %q", saved)
		}
		expectStoredEncrypted(t, stack, own)
		// The program omits the merged resources, and its own resource is unchanged.
		stack.RunPulumi(t, "state", "unprotect", "--all", "--yes").ExpectExitCode(t, 0)
		stack.RunPreview(t).ExpectChanges(t, "delete Id left", "delete Id long", "delete Id right")
	})

	t.Run("another conversion's report", func(t *testing.T) {
		other := convert(t, "../estates/lifecycle", "mixed")
		importWithoutWrites(t, convert(t, estate.Dir, "mixed"), 1, "--report", other.ReportFile).ExpectOutput(t, "not the checkpoint that its report describes")
	})

	t.Run("locked state", func(t *testing.T) {
		conversion := convert(t, estate.Dir, "locked")
		acquireStateLock(t, sandbox, estate)
		importWithoutWrites(t, conversion, 1).ExpectOutput(t, "is locked", "--skip-source-check")
		sandbox.RunTool(t, "import", conversion.Checkpoint, "--skip-source-check").ExpectExitCode(t, 0).ExpectOutput(t, "imported")
	})

	t.Run("state changed after conversion", func(t *testing.T) {
		conversion := convert(t, estate.Dir, "stale")
		estate.RunTofu(t, "apply", "-auto-approve", "-replace", "random_password.db").ExpectExitCode(t, 0)
		importWithoutWrites(t, conversion, 1).ExpectOutput(t, "has changed from serial", "--skip-source-check")
		sandbox.RunTool(t, "import", conversion.Checkpoint, "--skip-source-check").ExpectExitCode(t, 0).ExpectOutput(t, "imported")
	})
}

// acquireStateLock starts `tofu destroy`, which locks the state and blocks at its approval prompt until the test ends.
func acquireStateLock(t *testing.T, sandbox *harness.Sandbox, estate *harness.Estate) {
	t.Helper()
	tofu := sandbox.WithEnv("TF_INPUT", "").NewCommand(t.Context(), estate.Dir, harness.GetLabPath(t, "conda/main/bin/tofu"), "destroy", "-no-color")
	_, err := tofu.StdinPipe()
	expectNoError(t, err)
	output, err := tofu.StdoutPipe()
	expectNoError(t, err)
	expectNoError(t, tofu.Start())
	t.Cleanup(func() { _ = tofu.Wait() })
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(lines.Text(), "Only 'yes' will be accepted") {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return
		}
	}
	t.Fatal("tofu did not prompt for approval")
}

func TestImportResumesAfterKill(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithEnv("TMPDIR", t.TempDir())
	estate := sandbox.InitEstate(t, "testdata/password")
	workspaces := []string{"a", "b", "c"}
	passwords := applyWorkspaces(t, estate, workspaces)
	out := filepath.Join(t.TempDir(), "out")
	sandbox.RunTool(t, "batch", estate.Dir, "--bridge", "dynamic", "--out", out).ExpectExitCode(t, 0)

	// Each run is killed one step later: with stack b created but empty, then with b imported.
	for _, command := range []string{"stack init", "stack import"} {
		injectKillAfter(t, sandbox, command, "b").RunTool(t, "import", out, "--parallel", "1").ExpectExitCode(t, -1)
	}
	sandbox.RunTool(t, "import", out).ExpectExitCode(t, 0).ExpectOutput(t, "password/a already there", "password/b already there", "password/c imported")

	project := sandbox.CopyProject(t, "testdata/password")
	project.AddProvider(t, registry+"random", randomVersion)
	for _, name := range workspaces {
		expectStoredEncrypted(t, &harness.PulumiStack{Name: name, Project: project}, passwords[name])
	}
	sandbox.RunPulumi(t, project.Dir, "preview", "--stack", "b", "--expect-no-changes").ExpectExitCode(t, 0)
}

// injectKillAfter returns a sandbox with a pulumi wrapper that kills its parent, the product, after it runs command on stack.
func injectKillAfter(t *testing.T, sandbox *harness.Sandbox, command, stack string) *harness.Sandbox {
	t.Helper()
	const script = `#!/bin/sh
'%s' "$@" || exit
case "$* " in *'%s'*[\ =]'%s '*) kill -KILL $PPID ;; esac
`
	path := harness.WriteTempFile(t, "pulumi", fmt.Sprintf(script, harness.GetLabPath(t, "bin/pulumi"), command, stack))
	expectNoError(t, os.Chmod(path, 0o700))
	return sandbox.WithEnv("PATH", filepath.Dir(path)+":"+sandbox.Getenv("PATH"))
}

// applyWorkspaces applies testdata/password in new workspaces, and returns the password of each.
func applyWorkspaces(t *testing.T, estate *harness.Estate, names []string) map[string]string {
	t.Helper()
	passwords := map[string]string{}
	for _, name := range names {
		estate.RunTofu(t, "workspace", "new", name).ExpectExitCode(t, 0)
		estate.RunTofu(t, "apply", "-auto-approve").ExpectExitCode(t, 0)
		passwords[name] = estate.RunTofu(t, "output", "-raw", "password").ExpectExitCode(t, 0).Stdout
	}
	return passwords
}

func TestStackCommandRunsAsToolPlugin(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "testdata/password")
	project := sandbox.CopyProject(t, "testdata/password")
	project.AddProvider(t, registry+"random", randomVersion)
	stack := project.NewStack(t, "dev")

	bin, out := t.TempDir(), t.TempDir()
	expectNoError(t, os.Symlink(harness.GetProductPath(), filepath.Join(bin, "pulumi-tool-tfstate2pulumi")))
	checkpoint, plugins := filepath.Join(out, "state.json"), filepath.Join(out, "plugins.json")
	sandbox.WithEnv("PATH", bin+":"+sandbox.Getenv("PATH")).RunPulumi(t, project.Dir,
		"plugin", "run", "tfstate2pulumi", "--", "stack", "-f", estate.Dir, "-t", ".", "-o", checkpoint, "-p", plugins, "-s").ExpectExitCode(t, 0)

	type plugin struct{ Name, Version string }
	expected := []plugin{{"terraform-provider", harness.BridgeVersion}}
	if diff := cmp.Diff(expected, harness.DecodeJSON[[]plugin](t, harness.ReadFile(t, plugins))); diff != "" {
		t.Errorf("the plugins (-expected +got):\n%s", diff)
	}
	stack.ImportCheckpoint(t, checkpoint)
	stack.RunPreview(t).ExpectChanges(t)
	expectStoredEncrypted(t, stack, estate.GetAttribute(t, "random_password", "db", "result"))
}
