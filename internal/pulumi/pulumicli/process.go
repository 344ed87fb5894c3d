package pulumicli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/common/env"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/cmdutil"
)

// gracePeriod is how long an interrupted Pulumi has to release its lock on the stack before it is killed.
const gracePeriod = 10 * time.Second

// invocation is one run of Pulumi.
type invocation struct {
	dir   string
	stdin io.Reader
	// env is added to this process's environment.
	env  []string
	args []string
	// timeout is the longest time without progress. It is 0 for a command that runs no plugin.
	timeout time.Duration
}

// runPulumi runs the CLI. The Automation API would do the same, but links in the whole SDK for Pulumi programs.
func runPulumi(ctx context.Context, call invocation) (stdout, stderr string, err error) {
	var out, errOut outputBuffer
	command := exec.CommandContext(ctx, "pulumi", call.args...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = call.dir, call.stdin, &out, &errOut
	command.Env = append(append(os.Environ(), "PULUMI_SKIP_UPDATE_CHECK=true"), call.env...)
	command.WaitDelay = gracePeriod
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	if runtime.GOOS == "windows" {
		// Windows can interrupt only a group of processes.
		cmdutil.RegisterProcessGroup(command)
		command.Cancel = func() error {
			cmdutil.InterruptChildren(command.Process.Pid)
			return nil
		}
	}
	if call.timeout == 0 {
		// Such a command can hold the stack's lock, so it is not killed when this process is.
		err = command.Run()
	} else {
		err = runSupervised(command, call.timeout, func() int64 { return measureProgress(call.args, &out, &errOut) })
	}
	return out.text.String(), errOut.text.String(), err
}

// getInstalledVersion returns the CLI's version, or an error if that version is unsupported.
func getInstalledVersion() (semver.Version, error) {
	out, _, err := runPulumi(context.Background(), invocation{args: []string{"version"}})
	if err != nil {
		return semver.Version{}, fmt.Errorf("`pulumi version` failed: %w", err)
	}
	return parseVersion(strings.TrimSpace(out), env.SkipVersionCheck.Value())
}

func parseVersion(text string, skipCheck bool) (semver.Version, error) {
	version, err := semver.ParseTolerant(text)
	if skipCheck || err == nil && version.Major == 3 && version.Minor >= 2 {
		return version, nil
	}
	return semver.Version{}, fmt.Errorf("the installed version is %.40q, and not 3.2.0 or a later 3.x. Install a current release, or set %s=true",
		text, env.SkipVersionCheck.Var().Name())
}
