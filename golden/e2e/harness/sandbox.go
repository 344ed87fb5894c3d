//go:build e2e

package harness

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Passphrase is the PULUMI_CONFIG_PASSPHRASE of a new sandbox.
const Passphrase = "correct horse"

// Sandbox is the environment of one test's processes. They inherit no variables, so
// they cannot access a developer's credentials or Pulumi login.
type Sandbox struct {
	env map[string]string
}

// NewSandbox returns a sandbox with an empty Pulumi backend and no cloud.
func NewSandbox(t *testing.T) *Sandbox {
	t.Helper()
	// This proxy rejects every request that is not for moto, so that none leaves the machine.
	rejectingProxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "the end-to-end tests have no network", http.StatusForbidden)
	}))
	t.Cleanup(rejectingProxy.Close)

	home := t.TempDir()
	path := []string{productDir, GetLabPath(t, "bin"), GetLabPath(t, "conda/main/bin"), GetLabPath(t, "conda/languages/bin"), "/usr/bin", "/bin"}
	s := &Sandbox{env: map[string]string{
		"HOME":        home,
		"PATH":        strings.Join(path, string(os.PathListSeparator)),
		"HTTP_PROXY":  rejectingProxy.URL,
		"HTTPS_PROXY": rejectingProxy.URL,

		"AWS_ACCESS_KEY_ID":         "test",
		"AWS_SECRET_ACCESS_KEY":     "test",
		"AWS_ENDPOINT_URL":          rejectingProxy.URL,
		"AWS_EC2_METADATA_DISABLED": "true",

		"CHECKPOINT_DISABLE": "1",
		"TF_IN_AUTOMATION":   "1",
		"TF_INPUT":           "0",

		"PULUMI_HOME":                                 filepath.Join(home, ".pulumi"),
		"PULUMI_BACKEND_URL":                          "file://" + t.TempDir(),
		"PULUMI_CONFIG_PASSPHRASE":                    Passphrase,
		"PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR":          GetLabPath(t, CurrentProviders),
		"PULUMI_SKIP_UPDATE_CHECK":                    "true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
		"PULUMI_DISABLE_REGISTRY_RESOLVE":             "true",

		// The tests run the type checker separately. Without no_grpc_proxy, Node sends the engine's gRPC traffic to the proxy.
		"PULUMI_NODEJS_TRANSPILE_ONLY": "true",
		"no_grpc_proxy":                "127.0.0.1",
	}}
	s.env["TF_CLI_CONFIG_FILE"] = writeMirrorConfig(t, CurrentProviders)
	installPlugin(t, s.env["PULUMI_HOME"], "terraform-provider", BridgeVersion)
	installPlugin(t, s.env["PULUMI_HOME"], "depot", DepotVersion)
	return s
}

// installPlugin links only the executable, because Pulumi ignores a symlinked plugin directory.
func installPlugin(t *testing.T, pulumiHome, name, version string) {
	t.Helper()
	executable := filepath.Join("resource-"+name+"-v"+version, "pulumi-resource-"+name)
	link := filepath.Join(pulumiHome, "plugins", executable)
	requireNoError(t, os.MkdirAll(filepath.Dir(link), 0o700))
	requireNoError(t, os.Symlink(GetLabPath(t, filepath.Join("pulumi-plugins", executable)), link))
}

// WithEnv returns a copy of the sandbox with the variable name set to value. An empty value unsets it.
func (s *Sandbox) WithEnv(name, value string) *Sandbox {
	env := maps.Clone(s.env)
	env[name] = value
	if value == "" {
		delete(env, name)
	}
	return &Sandbox{env: env}
}

// Getenv returns the value of one of the sandbox's environment variables.
func (s *Sandbox) Getenv(name string) string { return s.env[name] }

// NewCommand returns a command that runs in the sandbox. program is a path.
func (s *Sandbox) NewCommand(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	for name, value := range s.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	// An interrupt lets the tools stop their plugins, which a kill would orphan.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// CommandResult is the exit code and output of a process.
type CommandResult struct {
	Command        string
	ExitCode       int
	Stdout, Stderr string
}

// RunCommand runs program to completion. A non-zero exit code does not fail the test.
func (s *Sandbox) RunCommand(t *testing.T, dir, program string, args ...string) CommandResult {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := s.NewCommand(t.Context(), dir, program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	command := strings.Join(append([]string{filepath.Base(program)}, args...), " ")
	defer logDuration(t, command, time.Now())
	if err := cmd.Run(); err != nil {
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			t.Fatalf("%s: %v", command, err)
		}
	}
	return CommandResult{Command: command, ExitCode: cmd.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
}

// ExpectExitCode fails the test unless the process exited with exitCode.
func (r CommandResult) ExpectExitCode(t *testing.T, exitCode int) CommandResult {
	t.Helper()
	if r.ExitCode != exitCode {
		t.Fatalf("%s: exit code %d, expected %d\n%s\n%s", r.Command, r.ExitCode, exitCode, r.Stdout, r.Stderr)
	}
	return r
}

func logDuration(t *testing.T, label string, start time.Time) {
	t.Helper()
	t.Logf("%5.1fs %.100s", time.Since(start).Seconds(), label)
}
