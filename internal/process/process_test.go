//go:build linux || darwin

package process

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// roleVariable makes the test binary act as a parent, a child or a grandchild.
const roleVariable = "PROCESS_TEST_ROLE"

func TestMain(m *testing.M) {
	if InitWatchdog(os.Args) {
		return
	}
	var err error
	switch os.Getenv(roleVariable) {
	case "":
		os.Exit(m.Run())
	case "parent":
		child := makeCommand("child")
		if _, err = Track(child); err == nil {
			err = child.Run()
		}
	case "child":
		err = makeCommand("grandchild").Run()
	default:
		_, err = os.Stdout.WriteString("ready\n")
		// Standard input is closed when the test ends, so that a failed test leaves no process.
		_, _ = io.Copy(io.Discard, os.Stdin)
	}
	if err != nil {
		os.Exit(1)
	}
}

// makeCommand returns the test binary in a role. It gets its own process group, as a plugin of the Pulumi CLI does.
func makeCommand(role string) *exec.Cmd {
	command := exec.Command(os.Args[0])
	command.Env, command.Stdin, command.Stdout = append(os.Environ(), roleVariable+"="+role), os.Stdin, os.Stdout
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return command
}

// startUntilReady starts command, and waits for its grandchild. The returned pipe reaches EOF once every descendant has exited.
func startUntilReady(t *testing.T, command *exec.Cmd) *os.File {
	t.Helper()
	stdin, stdinWriter, errStdin := os.Pipe()
	stdout, stdoutWriter, errStdout := os.Pipe()
	command.Stdin, command.Stdout = stdin, stdoutWriter
	if err := errors.Join(errStdin, errStdout, command.Start(), stdin.Close(), stdoutWriter.Close()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _, _ = stdinWriter.Close(), stdout.Close(), command.Wait() })
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return stdout
}

func expectAllExited(t *testing.T, stdout *os.File) {
	t.Helper()
	if err := stdout.SetReadDeadline(time.Now().Add(20 * time.Second)); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(stdout); err != nil {
		t.Errorf("a descendant is still running: %v", err)
	}
}

func TestKillTerminatesOnlyItsOwnTree(t *testing.T) {
	var trees [2]Tree
	var outputs [2]*os.File
	for i := range trees {
		command := makeCommand("child")
		var err error
		if trees[i], err = Track(command); err != nil {
			t.Fatal(err)
		}
		outputs[i] = startUntilReady(t, command)
	}
	trees[0].Kill()
	expectAllExited(t, outputs[0])
	if pids := listMarked(trees[1].marker); len(pids) != 2 {
		t.Errorf("expected the 2 processes of the other tree, got %v", pids)
	}
}

func TestTreeTerminatesWhenParentProcessGroupIsKilled(t *testing.T) {
	parent := makeCommand("parent")
	stdout := startUntilReady(t, parent)
	if err := syscall.Kill(-parent.Process.Pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	expectAllExited(t, stdout)
}
