//go:build e2e

package e2e

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func TestMigrateResumesAfterKill(t *testing.T) {
	t.Parallel()
	sandbox, dir := harness.NewSandbox(t).WithEnv("TMPDIR", t.TempDir()), t.TempDir()
	expectNoError(t, os.CopyFS(filepath.Join(dir, "knots"), os.DirFS("../estates/knots")))
	out := filepath.Join(dir, "out")
	migrate := []string{
		"migrate", filepath.Join(dir, "knots"), "--out", out, "--programs", filepath.Join(dir, "programs"),
		"--bridge", "dynamic", "--language", "typescript", "--yes", "--parallel", "1",
	}
	injectKillAfter(t, sandbox, "stack import", "prod").RunTool(t, migrate...).ExpectExitCode(t, -1).ExpectOutput(t, "base/dev: installing", "base/prod: importing")
	injectKillAfter(t, sandbox, "--save-plan", "prod").RunTool(t, migrate...).ExpectExitCode(t, -1).ExpectOutput(t, "base/prod: importing", "base/prod: verifying")
	last := sandbox.RunTool(t, migrate...).ExpectExitCode(t, 0).ExpectOutput(t, "Verified 4 of 4 stacks", "tfstate2pulumi retire")
	if strings.Contains(last.Stderr, ": importing") || strings.Contains(last.Stderr, ": installing") {
		t.Errorf("the last run repeated a completed step:\n%s", last.Stderr)
	}
	testkit.ExpectEqual(t, "verified stacks on the page", strings.Count(harness.ReadFile(t, filepath.Join(out, "report.html")), `" data-stage="verified">`), 4)
	testkit.ExpectEqual(t, "updates", strings.TrimSpace(sandbox.RunPulumi(t, filepath.Join(dir, "programs/base"), "stack", "history", "--json", "--stack", "prod").Stdout), "[]")

	harness.ReplaceInFile(t, filepath.Join(dir, "knots/user/terraform.tfstate.d/dev/terraform.tfstate"), `"serial":`, `"serial":9`)
	sandbox.RunTool(t, migrate...).ExpectExitCode(t, 3).ExpectOutput(t, "Verified 3 of 4 stacks", "has changed from serial")
	sandbox.RunPulumi(t, filepath.Join(dir, "programs/user"), "stack", "rm", "--yes", "--force", "--preserve-config", "dev").ExpectExitCode(t, 0)
	last = sandbox.RunTool(t, append(migrate, "--backend", sandbox.Getenv("PULUMI_BACKEND_URL"))...).ExpectExitCode(t, 0).ExpectOutput(t, "user/dev: importing")

	retire := regexp.MustCompile(`tfstate2pulumi retire .*`).FindString(last.Stderr)
	sandbox.RunCommand(t, dir, "/bin/sh", "-c", retire).ExpectExitCode(t, 0).ExpectOutput(t, "retired/base/prod/moved_to_pulumi.tf")
}

func TestMigratePrintsProgramError(t *testing.T) {
	t.Parallel()
	sandbox, programs := harness.NewSandbox(t), t.TempDir()
	migrate := []string{
		"migrate", "../estates/knots", "--select", "base/dev", "--out", t.TempDir(), "--programs", programs, "--bridge", "dynamic", "--language", "typescript",
	}
	sandbox.RunTool(t, append(migrate, "--dry-run")...).ExpectExitCode(t, 0)
	const secret = "token-of-the-program"
	index := filepath.Join(programs, "base/index.ts")
	harness.WriteFile(t, index, harness.ReadFile(t, index)+`console.error("cannot use " + process.env.TOKEN); process.exit(7);`)
	migrate = append(migrate, "--yes")
	sandbox.WithEnv("TOKEN", "nothing").RunTool(t, migrate...).ExpectExitCode(t, 3).ExpectOutput(t, "cannot use nothing")
	sandbox.RunPulumi(t, filepath.Dir(index), "config", "set", "--secret", "--stack", "dev", "token", secret).ExpectExitCode(t, 0)
	if result := sandbox.WithEnv("TOKEN", secret).RunTool(t, migrate...).ExpectExitCode(t, 3).ExpectOutput(t, "cannot use [secret]"); strings.Contains(result.Stderr, secret) {
		t.Errorf("the output contains the secret:\n%s", result.Stderr)
	}
}

func TestMigrateSkipsImportAfterFailedCheck(t *testing.T) {
	t.Parallel()
	sandbox, out, programs := harness.NewSandbox(t), t.TempDir(), t.TempDir()
	migrate := []string{"migrate", "../estates/edge", "--out", out, "--programs", programs, "--bridge", "dynamic", "--yes", "--no-protect"}
	sandbox.RunTool(t, migrate...).ExpectExitCode(t, 3).ExpectOutput(t, "edge/default check failed", "random_id.tainted")
	sandbox.RunPulumi(t, filepath.Join(programs, "edge"), "stack", "export", "--stack", "default").ExpectOutput(t, "no stack named")

	// The individual commands also update report.html.
	expectStage := func(stage string) {
		t.Helper()
		if !strings.Contains(harness.ReadFile(t, filepath.Join(out, "report.html")), fmt.Sprintf(`" data-stage=%q>`, stage)) {
			t.Errorf("the page does not show %q", stage)
		}
	}
	expectStage("check failed")
	sandbox.RunTool(t, "check", out, "--allow", "random_id.tainted").ExpectExitCode(t, 0)
	expectStage("ready")
	sandbox.RunTool(t, "import", out).ExpectExitCode(t, 0)
	expectStage("imported")
	sandbox.RunTool(t, "verify", out).ExpectExitCode(t, 1)
	expectStage("verify failed")
}

func TestMigratePromptsOnceInTerminal(t *testing.T) {
	t.Parallel()
	// With TERM=screen, Pulumi's libraries do not block on a query for the terminal's colours.
	sandbox, out, programs := harness.NewSandbox(t).WithEnv("TERM", "screen"), t.TempDir(), t.TempDir()
	for _, c := range []struct {
		input, output string
		exitCode      int
	}{{"\n", "Nothing was installed or imported", 1}, {"y\n", "  verifying ", 0}} {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
		t.Cleanup(cancel)
		command := sandbox.NewCommand(ctx, "", harness.GetProductPath(),
			"migrate", "../estates/knots", "--select", "base/dev", "--out", out, "--programs", programs, "--bridge", "dynamic")
		terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 40, Cols: 100})
		expectNoError(t, err)
		screen := bufio.NewReader(terminal)
		// The reads return an error when the process exits.
		plan, _ := screen.ReadString('?')
		_, _ = io.WriteString(terminal, c.input)
		rest, _ := io.ReadAll(screen)
		_, _ = command.Wait(), terminal.Close()
		if command.ProcessState.ExitCode() != c.exitCode || !strings.Contains(plan, "file://") || !strings.Contains(string(rest), c.output) {
			t.Errorf("after the input %q, migrate ended with %v:\n%s%s", c.input, command.ProcessState, plan, rest)
		}
	}
}

func TestHTMLReportWorksInBrowser(t *testing.T) {
	t.Parallel()
	sandbox, states, out := harness.NewSandbox(t), t.TempDir(), t.TempDir()
	expectNoError(t, os.CopyFS(states, os.DirFS("../estates/knots")))
	for name, state := range map[string][]byte{"broken": []byte("{"), "odd": testkit.EncodeState(testkit.Instance{Address: `null_resource.r["</script><img src=x>"]`})} {
		expectNoError(t, os.Mkdir(filepath.Join(states, name), 0o700))
		harness.WriteFile(t, filepath.Join(states, name, "terraform.tfstate"), string(state))
	}
	sandbox.RunTool(t, "batch", states, "--out", out).ExpectExitCode(t, 3)
	chromium, err := exec.LookPath("chromium")
	expectNoError(t, err)
	seen := sandbox.WithEnv("NODE_PATH", harness.GetLabPath(t, "node/node_modules")).
		RunCommand(t, "", harness.GetLabPath(t, "conda/languages/bin/node"), "testdata/browse.js", chromium, filepath.Join(out, "report.html")).ExpectExitCode(t, 0)
	testkit.ExpectEqual(t, "output of browse.js", strings.Split(strings.TrimSpace(seen.Stdout), "\n"), []string{
		"ready: 5 of 6 stacks",
		"search: odd/default", `entry: null_resource.r["</script><img src=x>"]`,
		"stage: broken/default", "blocker: broken/default", "opened by keyboard: true",
		"light: rgb(255, 255, 255), scrolls sideways: false", "dark: rgb(20, 22, 27), scrolls sideways: false",
		"requests: 1, errors: 0",
	})
}
