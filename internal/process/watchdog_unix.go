//go:build linux || darwin

package process

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// watchdogArgument is followed by the marker of the processes to kill.
const watchdogArgument = "__watchdog"

// watchdogPipe is never closed: the kernel closes it when this process ends. The reference keeps the garbage collector from doing so.
var watchdogPipe io.Closer

func startWatchdog() error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.Command(executable, watchdogArgument, getRunMarker())
	// A signal to this process's group must not reach the watchdog.
	command.Dir, command.SysProcAttr = "/", &syscall.SysProcAttr{Setpgid: true}
	if watchdogPipe, err = command.StdinPipe(); err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		_ = watchdogPipe.Close()
		return err
	}
	return nil
}

func runWatchdog(args []string) bool {
	if len(args) != 3 || args[1] != watchdogArgument || !strings.HasPrefix(args[2], markerVariable+"=") || !strings.HasSuffix(args[2], "/") {
		return false
	}
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A read error also means that the parent has ended.
	_, _ = io.Copy(io.Discard, os.Stdin)
	killMarked(args[2])
	return true
}

// killMarked kills the processes of this session that have an environment entry with the prefix marker.
// It repeats until none is left, since a process can fork between the listing and the signal.
func killMarked(marker string) {
	const maxAttempts, interval = 100, 10 * time.Millisecond
	for range maxAttempts {
		pids := listMarked(marker)
		if len(pids) == 0 {
			return
		}
		for _, pid := range pids {
			// The process may have exited since.
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		time.Sleep(interval)
	}
}

func listMarked(marker string) (pids []int) {
	// This cannot fail for the calling process.
	ownSession, _ := unix.Getsid(0)
	for _, pid := range listProcesses() {
		if session, err := unix.Getsid(pid); err == nil && session == ownSession && pid != os.Getpid() &&
			bytes.Contains(readEnvironment(pid), []byte("\x00"+marker)) {
			pids = append(pids, pid)
		}
	}
	return pids
}
