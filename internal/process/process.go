// Package process kills a child process with all its descendants, also after this process has been killed.
//
// A process group is not enough: the Pulumi CLI starts each plugin in a group of its own. A new session would detach the child
// from the terminal, on which credential helpers prompt. So on Linux and macOS the descendants are identified by an environment
// variable that they inherit. On Windows, a job object contains them.
package process

import (
	"crypto/rand"
	"fmt"
	"os/exec"
	"strconv"
	"sync"
	"sync/atomic"
)

// markerVariable has the value RUN/TREE/. It is in the environment of each process of a Tree.
const markerVariable = "TFSTATE2PULUMI_PROCESS_TREE"

var (
	// getRunMarker returns the prefix that the markers of all trees of this process share.
	getRunMarker = sync.OnceValue(func() string { return markerVariable + "=" + rand.Text() + "/" })
	treeCount    atomic.Int64
	// ensureWatchdog does nothing unless InitWatchdog has been called.
	ensureWatchdog = func() error { return nil }
)

// InitWatchdog makes every Tree end when this process does, for any reason. Call it first in main, with os.Args.
// If it returns true, this process was started as another one's watchdog, has finished, and must exit.
func InitWatchdog(args []string) (wasWatchdog bool) {
	ensureWatchdog = sync.OnceValue(startWatchdog)
	return runWatchdog(args)
}

// Tree is a child process with its descendants.
type Tree struct{ marker string }

// Track returns the Tree that command will start. Call it after setting command.Env, and before starting command.
func Track(command *exec.Cmd) (Tree, error) {
	if err := ensureWatchdog(); err != nil {
		return Tree{}, fmt.Errorf("cannot start the watchdog process that stops plugins: %w", err)
	}
	tree := Tree{marker: getRunMarker() + strconv.FormatInt(treeCount.Add(1), 10) + "/"}
	command.Env = append(command.Environ(), tree.marker)
	return tree, nil
}

// Kill kills the tree's processes, except for daemons that have left the session. On Windows, they run until this process exits.
func (t Tree) Kill() { killMarked(t.marker) }
