package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
)

const originalContent = `"original content"`

// writeLargeState returns the path of a state whose checkpoint requires many write calls.
func writeLargeState(t *testing.T) string {
	instances := make([]testkit.Instance, 8000)
	for i := range instances {
		instances[i] = testkit.Instance{Address: fmt.Sprintf("null_resource.r[%d]", i), Attributes: `{"id":"` + strings.Repeat("x", 300) + `"}`}
	}
	path := filepath.Join(t.TempDir(), "terraform.tfstate")
	writeFile(t, path, testkit.EncodeState(instances...))
	return path
}

// expectNoPartialFile fails the test unless every file in dir is complete JSON or HTML.
func expectNoPartialFile(t *testing.T, dir string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == ".lock" || entry.Name() == ".gitignore" {
			return err
		}
		if text := testkit.ReadFile(t, path); !json.Valid(text) && !strings.HasSuffix(string(text), "</html>\n") {
			t.Errorf("%s is partial", path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// killRepeatedly kills the command after an increasing delay, until one run completes.
func killRepeatedly(t *testing.T, dir string, args ...string) {
	kills := 0
	for delay := time.Millisecond; ; delay += delay/6 + time.Millisecond {
		command := newCommand(args...)
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		timer := time.AfterFunc(delay, func() { _ = command.Process.Kill() })
		err := command.Wait()
		timer.Stop()
		if expectNoPartialFile(t, dir); err == nil {
			break
		}
		if kills++; command.ProcessState.Exited() {
			t.Fatalf("the run after a kill failed: %v", err)
		}
	}
	if kills == 0 {
		t.Error("no run was killed")
	}
}

func TestSIGKILLLeavesNoPartialFile(t *testing.T) {
	t.Run("convert", func(t *testing.T) {
		dir := t.TempDir()
		out := filepath.Join(dir, "out.json")
		writeFile(t, out, []byte(originalContent))
		killRepeatedly(t, dir, "convert", writeLargeState(t), "--project", "p", "--stack", "s", "--out", out, "--report", filepath.Join(dir, "report.json"))
		testkit.ExpectEqual(t, "resources", bytes.Count(testkit.ReadFile(t, out), []byte(`{"urn"`)), 8002)
	})
	t.Run("batch", func(t *testing.T) {
		out := t.TempDir()
		killRepeatedly(t, out, "batch", writeTree(t, 100, testkit.ReadFile(t, "../../golden/estates/lifecycle/terraform.tfstate")), "--out", out)
		expectCompleteBatch(t, out, 100)
	})
}

// newLimitedCommand returns a tfstate2pulumi command that runs after the shell command limit, a call of ulimit.
func newLimitedCommand(limit string, args ...string) *exec.Cmd {
	command := exec.Command("sh", append([]string{"-c", limit + ` && exec tfstate2pulumi "$@"`, "sh"}, args...)...)
	command.Env = newCommand().Env
	return command
}

func TestFailedWritePreservesExistingFiles(t *testing.T) {
	state, dir := writeLargeState(t), t.TempDir()
	out := filepath.Join(dir, "out.json")
	convert := []string{"convert", state, "--project", "p", "--stack", "s"}
	writeFile(t, out, []byte(originalContent))

	reader, closedPipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer closedPipe.Close()
	toPipe := newCommand(convert...)
	toPipe.Stdout = closedPipe

	for cause, command := range map[string]*exec.Cmd{
		// A file size limit causes a partial write, as a full disk does.
		"file too large":          newLimitedCommand("ulimit -f 512", append(convert, "--out", out)...),
		"no space left on device": newCommand(append(convert, "--out", "/dev/full", "--plugins", out)...),
		"broken pipe":             toPipe,
		// /proc is not writable, even for root.
		"/proc/out.json cannot be written": newCommand(append(convert, "--plugins", out, "--out", "/proc/out.json")...),
	} {
		if stderr := expectExit(t, 1, command); !strings.Contains(stderr, cause) {
			t.Errorf("expected %q, got:\n%s", cause, stderr)
		}
		entries, _ := os.ReadDir(dir)
		testkit.ExpectEqual(t, "files", len(entries), 1)
		testkit.ExpectEqual(t, "the existing file", string(testkit.ReadFile(t, out)), originalContent)
	}

	batchOut := t.TempDir()
	stderr := expectExit(t, 1, newLimitedCommand("ulimit -f 512", "batch", filepath.Dir(state), "--out", batchOut))
	testkit.ExpectEqual(t, "the batch names the cause", strings.Contains(stderr, "file too large"), true)
	expectNoPartialFile(t, batchOut)
	expectExit(t, 0, newCommand("batch", filepath.Dir(state), "--out", batchOut))
	expectCompleteBatch(t, batchOut, 1)
	expectExit(t, 1, newCommand("batch", filepath.Dir(state), "--out", "/proc/out"))
}

// startStalledBatch starts a batch whose only source never responds, and returns when the server has received the request.
func startStalledBatch(t *testing.T, out string) *exec.Cmd {
	requestReceived := make(chan struct{}, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		requestReceived <- struct{}{}
		<-r.Context().Done()
	}))
	t.Cleanup(server.Close)
	manifest := filepath.Join(t.TempDir(), "manifest.json")
	writeFile(t, manifest, []byte(`{"version":1,"rows":[{"project":"p","stack":"s","source":"`+server.URL+`"}]}`))
	command := newCommand("batch", manifest, "--out", out)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Process.Kill() })
	<-requestReceived
	return command
}

func TestBatchRejectsConcurrentRunAndExitsOnSIGINT(t *testing.T) {
	out, tree := t.TempDir(), writeTree(t, 2, secretState)
	stalled := startStalledBatch(t, out)
	if stderr := expectExit(t, 1, newCommand("batch", tree, "--out", out)); !strings.Contains(stderr, "another run is writing") {
		t.Errorf("a concurrent run was not rejected:\n%s", stderr)
	}

	_ = stalled.Process.Signal(syscall.SIGINT)
	_ = stalled.Wait()
	testkit.ExpectEqual(t, "exit code after Ctrl-C", stalled.ProcessState.ExitCode(), 1)
	if _, err := batch.ReadSummary(out); err == nil {
		t.Error("an interrupted batch wrote a summary")
	}
	expectExit(t, 0, newCommand("batch", tree, "--out", out))
	expectCompleteBatch(t, out, 2)
}

func TestSIGINTInterruptsStdinRead(t *testing.T) {
	command := newCommand("convert", "-", "--project", "p", "--stack", "s")
	stdin, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err == nil {
		// This exceeds the pipe buffer, so the command is reading stdin when Write returns.
		_, err = stdin.Write(make([]byte, 1<<20))
	}
	if err != nil {
		t.Fatal(err)
	}
	_ = command.Process.Signal(syscall.SIGINT)
	_ = command.Wait()
	testkit.ExpectEqual(t, "exit code", command.ProcessState.ExitCode(), 1)
}
