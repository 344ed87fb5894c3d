//go:build e2e

package harness

import (
	"path/filepath"
	"testing"
)

// InitRoots copies a tree whose root modules share modules or read each other's
// state, and runs `tofu init` in each root. It returns the roots by directory.
func (s *Sandbox) InitRoots(t *testing.T, tree string, directories ...string) map[string]*Estate {
	t.Helper()
	dir := copyDirectory(t, tree)
	roots := map[string]*Estate{}
	for _, directory := range directories {
		roots[directory] = &Estate{Dir: filepath.Join(dir, directory), sandbox: s}
		roots[directory].RunTofu(t, "init", "-no-color").ExpectExitCode(t, 0)
	}
	return roots
}

// SelectWorkspace returns the estate in the workspace name. Every plan and apply reads varFile.
func (e *Estate) SelectWorkspace(name, varFile string) *Estate {
	sandbox := e.sandbox.WithEnv("TF_WORKSPACE", name).
		WithEnv("TF_CLI_ARGS_plan", "-var-file="+varFile).
		WithEnv("TF_CLI_ARGS_apply", "-var-file="+varFile)
	return &Estate{Dir: e.Dir, sandbox: sandbox, stateDir: filepath.Join("terraform.tfstate.d", name)}
}

// ApplyFromEmptyState discards the estate's state and applies it twice. The second apply
// refreshes, so that a parent resource lists the rules and routes that were created after it.
func (e *Estate) ApplyFromEmptyState(t *testing.T) {
	t.Helper()
	WriteFile(t, e.GetStatePath(), "")
	// OpenTofu 1.11.5 fails -refresh-only if the configuration has an ephemeral resource.
	for range 2 {
		e.RunTofu(t, "apply", "-auto-approve", "-no-color").ExpectExitCode(t, 0)
	}
}
