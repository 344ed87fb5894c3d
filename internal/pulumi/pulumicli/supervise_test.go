//go:build linux || darwin

package pulumicli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestTimeoutRestartsOnProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		// The progress changes every 50 seconds, for 500 seconds of simulated time.
		getProgress := func() int64 { return int64(min(time.Since(start)/(50*time.Second), 10)) }
		isStalled, _ := waitWhileProgressing(nil, time.Minute, getProgress)
		if elapsed := time.Since(start); !isStalled || elapsed != 560*time.Second {
			t.Errorf("expected a stall after 560s, got %t after %s", isStalled, elapsed)
		}
	})
}

func TestStalledPreviewTimesOutDespiteItsOutput(t *testing.T) {
	installFakePulumi(t, `case "$*" in *--help*) exit 0;; esac; for i in $(seq 2000); do echo .; sleep 0.01; done`)
	cli := &CLI{execute: runPulumi, Timeout: 300 * time.Millisecond}
	if _, _, err := cli.NewStackClient(createProject(t, ""), "net", "prod").Preview(t.Context()); !errors.Is(err, ErrTimeout) {
		t.Errorf("expected ErrTimeout, got %v", err)
	}
}

func TestCancellationKillsPlugins(t *testing.T) {
	installFakePulumi(t, `sleep 60 > plugin 2>&1 & wait`)
	dir := t.TempDir()
	path := filepath.Join(dir, "plugin")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { _, _, _ = runPulumi(ctx, invocation{dir: dir, timeout: time.Hour}) }()
	// Opening the pipe waits until the plugin has started, and reading it until the plugin has exited.
	pipe, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	cancel()
	_ = pipe.SetReadDeadline(time.Now().Add(20 * time.Second))
	if _, err := io.ReadAll(pipe); err != nil {
		t.Errorf("the plugin is still running: %v", err)
	}
}
