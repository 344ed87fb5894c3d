// Package pulumicli runs the installed Pulumi CLI.
package pulumicli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/blang/semver"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

// ErrNoStack reports a stack that the backend does not have.
var ErrNoStack = errors.New("there is no such stack")

var errNoErrorMessage = errors.New("printed no error message")

// CLI runs the installed Pulumi CLI against one backend.
type CLI struct {
	// Backend and Org default to those of the current login if they are empty.
	Backend, Org string
	// Timeout is the maximum time without progress for a command that runs plugins. If it is 0, defaultTimeout applies.
	Timeout time.Duration
	version semver.Version
	execute func(context.Context, invocation) (stdout, stderr string, err error)
	// previewHelp caches the output of `pulumi preview --help`, which is the same for every stack.
	previewHelp parallel.OnceMap[struct{}, string]
	// accountQueries caches the output of commands about the user's account, which is the same for every stack of a backend.
	accountQueries parallel.OnceMap[accountQuery, string]
}

// IsInstalled reports whether Pulumi is on the PATH.
func IsInstalled() bool {
	_, err := exec.LookPath("pulumi")
	return err == nil
}

// New finds Pulumi on the PATH.
func New(backend, org string) (*CLI, error) {
	if !IsInstalled() {
		return nil, errors.New("this command runs the Pulumi CLI, which is not on the PATH. Install it, and log in with `pulumi login`")
	}
	version, err := getInstalledVersion()
	if err != nil {
		return nil, fmt.Errorf("the Pulumi CLI cannot be used: %w", err)
	}
	return &CLI{Backend: backend, Org: org, version: version, execute: runPulumi}, nil
}

// StackClient runs CLI commands on one stack of the project in a directory.
type StackClient struct {
	// Name is ORG/PROJECT/STACK if the organization is known, else the stack's own name.
	Name     string
	location workspace.StackLocation
	// isOrgInferred is set if the organization was inferred from a different, selected stack.
	isOrgInferred bool
	cli           *CLI
	dir           string
	// project is nil if it cannot be read.
	project *workspace.Project
}

// NewStackClient returns a client for stack, which need not exist. Its organization is the first of: c.Org;
// the one in stack, which may be ORG/STACK; that of the project's selected stack; the user's default.
func (c *CLI) NewStackClient(dir, project, stack string) *StackClient {
	name := workspace.ParseStackName(stack)
	name.Org, name.Project = cmp.Or(c.Org, name.Org), project
	// loaded is nil for an unreadable project, and Pulumi reports the cause later.
	loaded, _ := workspace.LoadProject(dir)
	backend := cmp.Or(workspace.Backend(c.Backend), loaded.ResolveBackend())
	s := &StackClient{cli: c, dir: dir, project: loaded, location: workspace.StackLocation{Backend: backend, Name: name}}
	if name.Org == "" && loaded != nil {
		name.Org, s.isOrgInferred = loaded.FindSelectedOrg(s.location.Backend, name.Stack)
	}
	s.setOrg(name.Org)
	if name.Org == "" && loaded != nil && loaded.Name != project {
		// Pulumi would resolve an unqualified name against the project in dir.
		s.Name = workspace.Name{Org: workspace.PlaceholderOrg, Project: project, Stack: name.Stack}.String()
	}
	return s
}

func (s *StackClient) setOrg(org string) {
	s.location.Org, s.Name = org, s.location.Stack
	if org != "" {
		s.Name = s.location.String()
	}
}

// Create creates the stack without selecting it. An empty secretsProvider selects the backend's default.
func (s *StackClient) Create(ctx context.Context, secretsProvider string) error {
	_, err := s.runStateCommand(ctx, nil, "stack", "init", "--no-select", "--secrets-provider="+cmp.Or(secretsProvider, "default"))
	return err
}

// SetSecret encrypts value into the stack file. It passes value on stdin, since arguments are visible in the process list.
func (s *StackClient) SetSecret(ctx context.Context, key, value string) error {
	// Pulumi strips one platform line ending, so one is appended to preserve any that value ends with.
	ending := "\n"
	if runtime.GOOS == "windows" {
		ending = "\r\n"
	}
	_, err := s.runStateCommand(ctx, strings.NewReader(value+ending), "config", "set", "--secret", key)
	return err
}

// Export returns the stack's checkpoint. Its secrets stay encrypted.
func (s *StackClient) Export(ctx context.Context) ([]byte, error) {
	out, err := s.runStateCommand(ctx, nil, "stack", "export")
	return []byte(out), err
}

// ExportWithSecrets returns the stack's checkpoint with its secrets in plaintext.
func (s *StackClient) ExportWithSecrets(ctx context.Context) ([]byte, error) {
	out, err := s.runStateCommand(ctx, nil, "stack", "export", "--show-secrets")
	return []byte(out), err
}

// Import replaces the stack's checkpoint. It passes checkpoint on stdin, so that its secrets are not written to a file.
func (s *StackClient) Import(ctx context.Context, checkpoint []byte) error {
	_, err := s.runStateCommand(ctx, bytes.NewReader(checkpoint), "stack", "import")
	return err
}

// Install installs the libraries and plugins that the stack's program requires.
func (s *StackClient) Install(ctx context.Context) error {
	_, err := s.runInDirectory(ctx, s.dir, nil, "install")
	return err
}

func (s *StackClient) runCommand(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	return s.runInDirectory(ctx, s.dir, stdin, append(args, "--stack="+s.Name)...)
}

// runStateCommand is runCommand for a command that does not need the program.
func (s *StackClient) runStateCommand(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	return s.runWithoutProgram(ctx, stdin, append(args, "--stack="+s.Name)...)
}

// runWithoutProgram runs in a stub project to avoid parsing a large YAML program, unless a relative path requires the project directory.
func (s *StackClient) runWithoutProgram(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	backendDir, isFileBackend := strings.CutPrefix(string(s.location.Backend), "file://")
	isRelative := func(path string) bool { return path != "" && !filepath.IsAbs(path) && path[0] != '~' }
	if !s.project.IsLarge() || isFileBackend && isRelative(cmp.Or(backendDir, ".")) || isRelative(os.Getenv("PULUMI_CONFIG_PASSPHRASE_FILE")) {
		return s.runInDirectory(ctx, s.dir, stdin, args...)
	}
	dir, err := os.MkdirTemp("", "tfstate2pulumi-")
	defer os.RemoveAll(dir)
	if err != nil || s.project.WriteStub(dir) != nil {
		return s.runInDirectory(ctx, s.dir, stdin, args...)
	}
	return s.runInDirectory(ctx, dir, stdin, args...)
}

func (s *StackClient) runInDirectory(ctx context.Context, dir string, stdin io.Reader, args ...string) (string, error) {
	// --event-log requires the first variable. The second makes Pulumi's output machine-readable.
	env := []string{"PULUMI_DEBUG_COMMANDS=true", "PULUMI_AUTOMATION_API=true"}
	if s.cli.Backend != "" {
		env = append(env, "PULUMI_BACKEND_URL="+s.cli.Backend)
	}
	all := slices.Concat([]string{"--non-interactive"}, args, []string{"--color=never"})
	stdout, stderr, err := s.cli.execute(ctx, invocation{dir: dir, stdin: stdin, env: env, args: all, timeout: s.cli.selectTimeout(args)})
	command, _, _ := strings.Cut(strings.Join(args, " "), " --")
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err == nil:
		return stdout, nil
	case errors.Is(err, ErrTimeout):
		return "", fmt.Errorf("`pulumi %s` was stopped: %w", command, err)
	case strings.Contains(stderr, "error: no stack named"):
		return "", fmt.Errorf("%s: %w", s.Name, ErrNoStack)
	case strings.Contains(stderr, "error: "):
		return stdout, fmt.Errorf("`pulumi %s` failed: %s", command, extractErrorMessage(stderr))
	default:
		return stdout, fmt.Errorf("`pulumi %s` failed, and %w: %s", command, errNoErrorMessage, extractErrorMessage(stderr+"\n"+err.Error()))
	}
}

// extractErrorMessage returns Pulumi's error message from output, with credentials removed from URLs.
func extractErrorMessage(output string) string {
	if _, message, found := strings.Cut(output, "error: "); found {
		output = message
	}
	output = regexp.MustCompile(`://[^/@\s]*@`).ReplaceAllString(output, "://")
	return strings.TrimSuffix(fmt.Sprintf("%.600s", strings.Join(strings.Fields(output), " ")), ".")
}
