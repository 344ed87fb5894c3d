//go:build unix

package pulumicli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func installFakePulumi(t *testing.T, script string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "pulumi"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

func TestParseVersionAcceptsOnlyMajorVersion3(t *testing.T) {
	for text, isUsable := range map[string]bool{"v3.277.0": true, "3.2.0-alpha.1": true, "v3.1.0": false, "v4.5.0": false, "": false} {
		if _, err := parseVersion(text, false); (err == nil) != isUsable {
			t.Errorf("%q: got %v", text, err)
		}
		if _, err := parseVersion(text, true); err != nil {
			t.Errorf("%q without the check: %v", text, err)
		}
	}
}

func TestCancellationSendsInterruptToPulumi(t *testing.T) {
	installFakePulumi(t, `trap 'echo unlocked; exit 1' INT; : > ready; while :; do sleep 0.05; done`)
	dir := t.TempDir()
	ready := filepath.Join(dir, "ready")
	if err := syscall.Mkfifo(ready, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		// Reading a named pipe waits until the script has opened it, and so has set its trap.
		_, _ = os.ReadFile(ready)
		cancel()
	}()
	stdout, _, err := runPulumi(ctx, invocation{dir: dir})
	if err == nil || strings.TrimSpace(stdout) != "unlocked" {
		t.Errorf("got %q, %v", stdout, err)
	}
}
