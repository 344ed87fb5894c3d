//go:build e2e

package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// TestVerifyTerminatesPluginProcesses blocks a Terraform provider in a read from a named pipe. The Pulumi CLI runs it through the dynamic bridge.
func TestVerifyTerminatesPluginProcesses(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]os.Signal{"timeout": nil, "interrupt": os.Interrupt, "kill": os.Kill} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sandbox, path := harness.NewSandbox(t), filepath.Join(t.TempDir(), "note.txt")
			estate := sandbox.ApplyEstate(t, "testdata/local-file", "-var", "path="+path)
			stack, conversion := generateAndImportProgram(t, sandbox, estate.Dir, "files")
			harness.RemoveFile(t, path)
			if err := syscall.Mkfifo(path, 0o600); err != nil {
				t.Fatal(err)
			}
			args := []string{"verify", conversion.ReportFile, "--live"}
			if signal == nil {
				stack.RunTool(t, append(args, "--timeout", "10s")...).ExpectExitCode(t, 1).ExpectOutput(t, "no progress for 10s", "--timeout")
				expectNoProcesses(t, sandbox)
				return
			}

			verify := sandbox.NewCommand(t.Context(), stack.Project.Dir, harness.GetProductPath(), args...)
			if err := verify.Start(); err != nil {
				t.Fatal(err)
			}
			// The pipe opens once the provider reads it, and the provider then waits for data.
			var pipe *os.File
			if !waitUntil(2*time.Minute, func() bool {
				pipe, _ = os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
				return pipe != nil
			}) {
				t.Fatal("the provider did not open the pipe")
			}
			defer pipe.Close()
			if err := verify.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if verify.Wait() == nil {
				t.Error("verify exited with status 0")
			}
			expectNoProcesses(t, sandbox)
		})
	}
}

func waitUntil(timeout time.Duration, isDone func() bool) bool {
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if isDone() {
			return true
		}
	}
	return false
}

// expectNoProcesses fails the test if a process with the sandbox's home directory remains, and kills it.
func expectNoProcesses(t *testing.T, sandbox *harness.Sandbox) {
	t.Helper()
	if waitUntil(20*time.Second, func() bool { return len(listProcesses(sandbox)) == 0 }) {
		return
	}
	for _, pid := range listProcesses(sandbox) {
		executable, _ := os.Readlink("/proc/" + strconv.Itoa(pid) + "/exe")
		t.Errorf("%s is still running", executable)
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

func listProcesses(sandbox *harness.Sandbox) (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range paths {
		if environment, _ := os.ReadFile(path); bytes.Contains(environment, []byte("HOME="+sandbox.Getenv("HOME")+"\x00")) {
			pid, _ := strconv.Atoi(strings.Split(path, "/")[2])
			pids = append(pids, pid)
		}
	}
	return pids
}
