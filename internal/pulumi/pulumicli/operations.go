package pulumicli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// Preview runs `pulumi preview` without a refresh. The goals are nil if the preview failed.
func (s *StackClient) Preview(ctx context.Context) (*preview.Log, map[string]preview.Goal, error) {
	return s.runPreview(ctx, "--refresh=false")
}

// PreviewWithRefresh is Preview after a refresh, and stores nothing. If runProgram is set, the refresh uses the program's providers.
// Otherwise it uses the providers in the stack's state, as a `pulumi up` without flags does.
func (s *StackClient) PreviewWithRefresh(ctx context.Context, runProgram bool) (*preview.Log, map[string]preview.Goal, error) {
	return s.runPreview(ctx, "--refresh=true", "--run-program="+strconv.FormatBool(runProgram))
}

// GetConfigValue returns the plaintext of a key of the stack's configuration.
func (s *StackClient) GetConfigValue(ctx context.Context, key string) (string, error) {
	out, err := s.runStateCommand(ctx, nil, "config", "get", "--json", key)
	if err != nil {
		return "", err
	}
	var entry struct {
		Value string `json:"value"`
	}
	if json.Unmarshal([]byte(out), &entry) != nil {
		// The decoder's error can quote the value.
		return "", fmt.Errorf("`pulumi config get --json %s` did not print the expected JSON", key)
	}
	return entry.Value, nil
}

func (s *StackClient) runPreview(ctx context.Context, flags ...string) (*preview.Log, map[string]preview.Goal, error) {
	dir, err := os.MkdirTemp("", "tfstate2pulumi-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	plan := filepath.Join(dir, "plan.json")
	args := append(append([]string{"preview"}, flags...), "--save-plan", plan)
	// Without this flag, which older releases do not support, the preview stops at the first protected resource that it would delete.
	if s.supportsPreviewFlag(ctx, "--ignore-protect") {
		args = append(args, "--ignore-protect")
	}
	log, err := s.runWithEventLog(ctx, args...)
	if err != nil || log.Errors != nil {
		return log, nil, err
	}
	data, err := os.ReadFile(plan)
	if err != nil {
		return nil, nil, err
	}
	goals, err := preview.ParseGoals(data)
	return log, goals, err
}

// supportsPreviewFlag reports whether `pulumi preview --help` lists flag. The output is cached for all stacks.
func (s *StackClient) supportsPreviewFlag(ctx context.Context, flag string) bool {
	// If --help fails, the preview also fails and reports the cause.
	help, _ := s.cli.previewHelp.GetRetryable(ctx, struct{}{}, func() (string, error) { return s.runStateCommand(ctx, nil, "preview", "--help") })
	return strings.Contains(help, flag)
}

// PreviewRefresh reads every resource through the program's own providers, and stores nothing.
func (s *StackClient) PreviewRefresh(ctx context.Context) (*preview.Log, error) {
	return s.runWithEventLog(ctx, "refresh", "--preview-only", "--run-program")
}

// runWithEventLog runs an operation and returns its event log. The error is nil for a failure that the log records.
func (s *StackClient) runWithEventLog(ctx context.Context, args ...string) (*preview.Log, error) {
	dir, err := os.MkdirTemp("", "tfstate2pulumi-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "events.json")
	_, failure := s.runCommand(ctx, nil, append(args, "--event-log", path)...)
	data, err := os.ReadFile(path)
	var log *preview.Log
	if err == nil {
		log, err = preview.ParseLog(data)
	}
	if err == nil && log.Stderr != nil && (log.Errors != nil || errors.Is(failure, errNoErrorMessage)) {
		attachStderr(log)
	}
	switch {
	case failure != nil && (err != nil || log.Errors == nil || ctx.Err() != nil || errors.Is(failure, ErrTimeout)):
		return nil, failure
	case err == nil && log.Steps == nil && log.Errors == nil:
		return nil, errors.New("the Pulumi CLI logged no step")
	default:
		return log, err
	}
}

// attachStderr prepends the program's standard error to the log's errors, unless one of those names a resource.
// Language hosts print a program's own error there, and report at most its exit code to the engine.
func attachStderr(log *preview.Log) {
	isResourceError := func(p preview.Diagnostic) bool {
		return p.URN != "" && !strings.Contains(p.URN, "::"+graph.StackType+"::")
	}
	if !slices.ContainsFunc(log.Errors, isResourceError) {
		log.Errors = slices.Insert(log.Errors, 0, preview.Diagnostic{Message: strings.Join(log.Stderr, "")})
	}
}

// Organization returns the stack's owner, or "" for the user's default one.
func (s *StackClient) Organization() string { return s.location.Org }
