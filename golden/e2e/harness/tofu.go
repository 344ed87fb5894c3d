//go:build e2e

package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The lab's directories of Terraform providers.
const (
	CurrentProviders = "conda/main/plugins"
	OldProviders     = "conda/old/plugins"
	TestProviders    = "terraform-plugins"
)

const stateFile = "terraform.tfstate"

// writeMirrorConfig writes a CLI configuration that installs providers only from the lab.
func writeMirrorConfig(t *testing.T, providers string) string {
	t.Helper()
	const config = "provider_installation {\n  filesystem_mirror { path = %q }\n  filesystem_mirror { path = %q }\n}\n"
	return WriteTempFile(t, "tofurc", fmt.Sprintf(config, GetLabPath(t, providers), GetLabPath(t, TestProviders)))
}

// WithOldProviders returns the sandbox with aws 5.100.0 and random 3.1.0 for
// OpenTofu. Pulumi still uses the current releases.
func (s *Sandbox) WithOldProviders(t *testing.T) *Sandbox {
	t.Helper()
	return s.WithEnv("TF_CLI_CONFIG_FILE", writeMirrorConfig(t, OldProviders))
}

// WithBridgedProviders returns a sandbox whose dynamic bridge loads providers from the lab directory providers.
func (s *Sandbox) WithBridgedProviders(t *testing.T, providers string) *Sandbox {
	t.Helper()
	return s.WithEnv("PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR", GetLabPath(t, providers))
}

// Estate is an initialized copy of a Terraform configuration.
type Estate struct {
	Dir      string
	sandbox  *Sandbox
	stateDir string // within Dir; empty in the default workspace
}

// InitEstate copies the Terraform directory source, with its state if it has one, and runs `tofu init`.
func (s *Sandbox) InitEstate(t *testing.T, source string) *Estate {
	t.Helper()
	e := &Estate{Dir: copyDirectory(t, source), sandbox: s}
	e.RunTofu(t, "init", "-no-color").ExpectExitCode(t, 0)
	return e
}

// ApplyEstate copies the Terraform directory source and applies it from an empty state.
func (s *Sandbox) ApplyEstate(t *testing.T, source string, args ...string) *Estate {
	t.Helper()
	e := s.InitEstate(t, source)
	requireNoError(t, os.RemoveAll(e.GetStatePath()))
	e.RunTofu(t, append([]string{"apply", "-auto-approve", "-no-color"}, args...)...).ExpectExitCode(t, 0)
	return e
}

// RunTofu runs OpenTofu in the estate's directory.
func (e *Estate) RunTofu(t *testing.T, args ...string) CommandResult {
	t.Helper()
	return e.sandbox.RunCommand(t, e.Dir, GetLabPath(t, "conda/main/bin/tofu"), args...)
}

// GetStatePath returns the path of the state file.
func (e *Estate) GetStatePath() string { return filepath.Join(e.Dir, e.stateDir, stateFile) }

// GetAttribute returns a string attribute of a resource that has one instance.
func (e *Estate) GetAttribute(t *testing.T, resourceType, name, attribute string) string {
	t.Helper()
	type state struct {
		Resources []struct {
			Type, Name string
			Instances  []struct{ Attributes map[string]any }
		}
	}
	for _, r := range DecodeJSON[state](t, ReadFile(t, e.GetStatePath())).Resources {
		if r.Type == resourceType && r.Name == name && len(r.Instances) == 1 {
			if text, _ := r.Instances[0].Attributes[attribute].(string); text != "" {
				return text
			}
		}
	}
	t.Fatalf("the state has no %s.%s.%s", resourceType, name, attribute)
	return ""
}

// PlanChanges runs `tofu plan`, which refreshes first. It returns the changes,
// such as "create aws_vpc.main", sorted.
func (e *Estate) PlanChanges(t *testing.T, args ...string) []string {
	t.Helper()
	type message struct {
		Type   string
		Change struct {
			Action   string
			Resource struct{ Addr string }
		}
	}
	var changes []string
	for line := range strings.Lines(e.RunTofu(t, append([]string{"plan", "-json"}, args...)...).ExpectExitCode(t, 0).Stdout) {
		if m := DecodeJSON[message](t, line); m.Type == "planned_change" {
			changes = append(changes, m.Change.Action+" "+m.Change.Resource.Addr)
		}
	}
	slices.Sort(changes)
	return changes
}

// ListAddresses returns the addresses in the state, sorted.
func (e *Estate) ListAddresses(t *testing.T) []string {
	t.Helper()
	return slices.Sorted(strings.SplitSeq(strings.TrimSpace(e.RunTofu(t, "state", "list").ExpectExitCode(t, 0).Stdout), "\n"))
}
