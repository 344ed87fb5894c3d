//go:build e2e

package harness

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// RunPulumi runs the Pulumi CLI.
func (s *Sandbox) RunPulumi(t *testing.T, dir string, args ...string) CommandResult {
	t.Helper()
	return s.RunCommand(t, dir, GetLabPath(t, "bin/pulumi"), args...)
}

// GetMapping writes a plugin's mapping to a file, and returns its path. The
// parameters are those of a parameterized plugin, such as the dynamic bridge.
func (s *Sandbox) GetMapping(t *testing.T, plugin string, parameters ...string) string {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "mapping.json")
	args := []string{"package", "get-mapping", "terraform", plugin, "", "--out", path, "--"}
	s.RunPulumi(t, dir, append(args, parameters...)...).ExpectExitCode(t, 0)
	return path
}

// Project is a Pulumi project.
type Project struct {
	Dir string
	// Program, if set, runs inline instead of the project's program.
	Program pulumi.RunFunc
	sandbox *Sandbox
}

// CopyProject copies the directory source, which contains a Pulumi.yaml.
func (s *Sandbox) CopyProject(t *testing.T, source string) *Project {
	t.Helper()
	return s.OpenProject(copyDirectory(t, source))
}

// OpenProject returns the project in dir without copying it, so the test may modify dir.
func (s *Sandbox) OpenProject(dir string) *Project { return &Project{Dir: dir, sandbox: s} }

// GetFilePath returns the path of the project's Pulumi.yaml.
func (p *Project) GetFilePath() string { return filepath.Join(p.Dir, "Pulumi.yaml") }

// AddProvider declares a Terraform provider through the dynamic bridge, as a user does.
func (p *Project) AddProvider(t *testing.T, source, version string, flags ...string) {
	t.Helper()
	args := []string{"package", "add", "terraform-provider@" + BridgeVersion, "--", source, version}
	p.sandbox.RunPulumi(t, p.Dir, append(args, flags...)...).ExpectExitCode(t, 0)
}

// PulumiStack is a stack in the sandbox's backend.
type PulumiStack struct {
	Name    string
	Project *Project
}

// NewStack creates a stack, and sets its configuration from KEY=VALUE pairs.
func (p *Project) NewStack(t *testing.T, name string, config ...string) *PulumiStack {
	t.Helper()
	p.sandbox.RunPulumi(t, p.Dir, "stack", "init", name).ExpectExitCode(t, 0)
	s := &PulumiStack{Name: name, Project: p}
	if len(config) > 0 {
		args := []string{"config", "set-all"}
		for _, pair := range config {
			args = append(args, "--plaintext", pair)
		}
		s.RunPulumi(t, args...).ExpectExitCode(t, 0)
	}
	return s
}

// RunPulumi runs a command of the Pulumi CLI on the stack.
func (s *PulumiStack) RunPulumi(t *testing.T, args ...string) CommandResult {
	t.Helper()
	return s.Project.sandbox.RunPulumi(t, s.Project.Dir, append(args, "--stack", s.Name)...)
}

// ImportCheckpoint runs `pulumi stack import`.
func (s *PulumiStack) ImportCheckpoint(t *testing.T, checkpoint string) {
	t.Helper()
	s.RunPulumi(t, "stack", "import", "--file", checkpoint).ExpectExitCode(t, 0)
}

// MigrateState converts a state with --to, and imports the checkpoint.
func (s *PulumiStack) MigrateState(t *testing.T, state string, flags ...string) *Conversion {
	t.Helper()
	c := s.Project.sandbox.ConvertState(t, state, append([]string{"--to", s.Project.Dir, "--stack", s.Name}, flags...)...)
	s.ImportCheckpoint(t, c.Checkpoint)
	return c
}

// ExportCheckpoint returns the output of `pulumi stack export`.
func (s *PulumiStack) ExportCheckpoint(t *testing.T, flags ...string) string {
	t.Helper()
	return s.RunPulumi(t, append([]string{"stack", "export"}, flags...)...).ExpectExitCode(t, 0).Stdout
}

// Checkpoint is the file that `pulumi stack` exports and imports.
type Checkpoint struct {
	Version    int                  `json:"version"`
	Features   []string             `json:"features,omitempty"`
	Deployment apitype.DeploymentV3 `json:"deployment"`
}

// ListResources returns the stack's resources, with their secrets encrypted.
func (s *PulumiStack) ListResources(t *testing.T) []apitype.ResourceV3 {
	t.Helper()
	return DecodeJSON[Checkpoint](t, s.ExportCheckpoint(t)).Deployment.Resources
}

// GetBackendDir returns the directory in which Pulumi stores the sandbox's stacks.
func (s *Sandbox) GetBackendDir() string {
	return strings.TrimPrefix(s.env["PULUMI_BACKEND_URL"], "file://")
}
