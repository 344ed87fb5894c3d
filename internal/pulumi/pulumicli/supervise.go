package pulumicli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/process"
)

// defaultTimeout allows for the longest silent phases of a correct run: compiling a program, and generating the schema of a large provider.
const defaultTimeout = 10 * time.Minute

const eventLogFlag = "--event-log"

// ErrTimeout reports a command that was killed because it made no progress.
var ErrTimeout = errors.New("the command made no progress")

// selectTimeout returns the timeout of the command with args, or 0 if that command runs no plugin.
func (c *CLI) selectTimeout(args []string) time.Duration {
	if args[0] != "install" && !slices.Contains(args, eventLogFlag) {
		return 0
	}
	return cmp.Or(c.Timeout, defaultTimeout)
}

// outputBuffer collects a command's output. Only size may be read while the command runs.
type outputBuffer struct {
	text strings.Builder
	size atomic.Int64
}

func (b *outputBuffer) Write(data []byte) (int, error) {
	b.size.Add(int64(len(data)))
	return b.text.Write(data)
}

// measureProgress returns a number that grows while the command with args makes progress.
// That is the size of the event log if there is one, since such a command also prints a dot every second while it waits.
func measureProgress(args []string, stdout, stderr *outputBuffer) int64 {
	index := slices.Index(args, eventLogFlag)
	if index < 0 {
		return stdout.size.Load() + stderr.size.Load()
	}
	info, err := os.Stat(args[index+1])
	if err != nil {
		return 0
	}
	return info.Size()
}

// runSupervised runs command, and leaves none of its plugins running. It kills command once getProgress has not changed for timeout.
func runSupervised(command *exec.Cmd, timeout time.Duration, getProgress func() int64) error {
	tree, err := process.Track(command)
	if err != nil {
		return err
	}
	defer tree.Kill()
	if err := command.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	if isStalled, err := waitWhileProgressing(exited, timeout, getProgress); !isStalled {
		return err
	}
	// An interrupt would wait for the plugin that does not respond. Previews hold no lock on the stack.
	_ = command.Process.Kill()
	tree.Kill()
	<-exited
	return fmt.Errorf("%w for %s. Check that each provider can reach its API, or raise --timeout", ErrTimeout, timeout)
}

// waitWhileProgressing returns the error from exited, or reports a stall if getProgress does not change for timeout before that.
func waitWhileProgressing(exited <-chan error, timeout time.Duration, getProgress func() int64) (isStalled bool, err error) {
	const pollInterval = 100 * time.Millisecond
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	progress, lastChange := getProgress(), time.Now()
	for {
		select {
		case err := <-exited:
			return false, err
		case <-ticker.C:
			if current := getProgress(); current != progress {
				progress, lastChange = current, time.Now()
			} else if time.Since(lastChange) >= timeout {
				return true, nil
			}
		}
	}
}
