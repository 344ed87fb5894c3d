//go:build e2e

package harness

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/events"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optup"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// EngineResult contains the steps that the engine planned or executed.
type EngineResult struct {
	// Err is set when the CLI failed. It includes the CLI's output.
	Err   error
	Steps []apitype.StepEventMetadata
	// Output is the CLI's display, with a detailed diff.
	Output string
}

// RunPreview runs `pulumi preview`.
func (s *PulumiStack) RunPreview(t *testing.T, options ...optpreview.Option) EngineResult {
	t.Helper()
	return s.runOperation(t, "preview", func(stack auto.Stack, stream chan<- events.EngineEvent, output io.Writer) error {
		_, err := stack.Preview(t.Context(),
			append(options, optpreview.Diff(), optpreview.EventStreams(stream), optpreview.ProgressStreams(output))...)
		return err
	})
}

// RecordPreview runs `pulumi preview --json`, and returns the paths of its output and of its event log.
func (s *PulumiStack) RecordPreview(t *testing.T) (output, eventLog string) {
	t.Helper()
	defer logDuration(t, "pulumi preview --json", time.Now())
	recorder := &recordingCLI{sandboxedCLI: s.newCLI(t)}
	stack, err := auto.SelectStackLocalSource(t.Context(), s.Name, s.Project.Dir, auto.Pulumi(recorder), auto.Program(s.Project.Program))
	requireNoError(t, err)
	result, err := stack.Preview(t.Context())
	requireNoError(t, err)
	return WriteTempFile(t, "preview.json", result.StdOut), WriteTempFile(t, "events.json", string(recorder.eventLog))
}

// RunUpdate runs `pulumi up`.
func (s *PulumiStack) RunUpdate(t *testing.T) EngineResult {
	t.Helper()
	return s.runOperation(t, "up", func(stack auto.Stack, stream chan<- events.EngineEvent, output io.Writer) error {
		_, err := stack.Up(t.Context(), optup.Diff(), optup.EventStreams(stream), optup.ProgressStreams(output))
		return err
	})
}

// RunRefresh runs `pulumi refresh` without the program, so that the providers are configured only from the state.
func (s *PulumiStack) RunRefresh(t *testing.T) {
	t.Helper()
	s.RunPulumi(t, "refresh", "--yes", "--skip-preview").ExpectExitCode(t, 0)
}

// RunDestroy unprotects every resource, and runs `pulumi destroy` without the program.
func (s *PulumiStack) RunDestroy(t *testing.T) {
	t.Helper()
	s.RunPulumi(t, "state", "unprotect", "--all", "--yes").ExpectExitCode(t, 0)
	s.RunPulumi(t, "destroy", "--yes", "--skip-preview").ExpectExitCode(t, 0)
}

// ExpectCleanPreview fails the test unless `pulumi preview --expect-no-changes` passes,
// the preview has a step for every converted object, and `tfstate2pulumi check` predicts the same result.
func (s *PulumiStack) ExpectCleanPreview(t *testing.T, c *Conversion, options ...optpreview.Option) {
	t.Helper()
	outcome := s.RunPreview(t, append(options, optpreview.ExpectNoChanges())...)
	outcome.ExpectChanges(t)
	converted := c.Report.ListConverted()
	if len(converted) == 0 {
		t.Error("the report lists no converted resource")
	}
	for _, r := range converted {
		if !slices.ContainsFunc(outcome.Steps, func(step apitype.StepEventMetadata) bool { return step.URN == r.URN }) {
			t.Errorf("the preview has no step for %s (%s)", r.Address, r.URN)
		}
	}
	c.checked.Do(func() { s.expectCleanCheck(t, c) })
}

// ListChanges returns the steps that change a resource, such as "update Vpc main", sorted.
// A replacement counts as one change. Default providers and stack references are omitted, as in the CLI's summary.
func (o EngineResult) ListChanges() []string {
	var changes []string
	for _, step := range o.Steps {
		urn := resource.URN(step.URN)
		isDefaultProvider := strings.HasPrefix(step.Type, "pulumi:providers:") && strings.HasPrefix(urn.Name(), "default")
		ignoredOps := []apitype.OpType{apitype.OpSame, apitype.OpRefresh, apitype.OpCreateReplacement, apitype.OpDeleteReplaced}
		if !isDefaultProvider && step.Type != "pulumi:pulumi:StackReference" && !slices.Contains(ignoredOps, step.Op) {
			changes = append(changes, fmt.Sprintf("%s %s %s", step.Op, urn.Type().Name(), urn.Name()))
		}
	}
	slices.Sort(changes)
	return changes
}

// ExpectChanges fails the test unless the operation succeeded with exactly these changes.
func (o EngineResult) ExpectChanges(t *testing.T, expected ...string) {
	t.Helper()
	if o.Err != nil {
		t.Fatalf("with changes %q: %v", o.ListChanges(), o.Err)
	}
	if got := o.ListChanges(); !slices.Equal(got, slices.Sorted(slices.Values(expected))) {
		t.Fatalf("changes are %q, expected %q\n%s", got, expected, o.Output)
	}
}

type operation func(stack auto.Stack, stream chan<- events.EngineEvent, output io.Writer) error

func (s *PulumiStack) runOperation(t *testing.T, name string, run operation) EngineResult {
	t.Helper()
	defer logDuration(t, "pulumi "+name, time.Now())
	p := s.Project
	stack, err := auto.SelectStackLocalSource(t.Context(), s.Name, p.Dir, auto.Pulumi(s.newCLI(t)), auto.Program(p.Program))
	requireNoError(t, err)

	stream, collected := make(chan events.EngineEvent), make(chan []apitype.StepEventMetadata, 1)
	go func() {
		var steps []apitype.StepEventMetadata
		for event := range stream {
			if event.ResourcePreEvent != nil {
				steps = append(steps, event.ResourcePreEvent.Metadata)
			}
		}
		collected <- steps
	}()
	var output strings.Builder
	err = run(stack, stream, &output)
	return EngineResult{Err: err, Steps: <-collected, Output: output.String()}
}

func (s *PulumiStack) newCLI(t *testing.T) sandboxedCLI {
	t.Helper()
	p := s.Project
	version, err := semver.ParseTolerant(p.sandbox.RunPulumi(t, p.Dir, "version").ExpectExitCode(t, 0).Stdout)
	requireNoError(t, err)
	return sandboxedCLI{sandbox: p.sandbox, path: GetLabPath(t, "bin/pulumi"), version: version}
}

// sandboxedCLI runs Pulumi for the Automation API, whose own runner would inherit this process's environment.
type sandboxedCLI struct {
	sandbox *Sandbox
	path    string
	version semver.Version
}

func (c sandboxedCLI) Version() semver.Version { return c.version }

func (c sandboxedCLI) Run(
	ctx context.Context, dir string, stdin io.Reader, moreStdout, moreStderr []io.Writer, moreEnv []string, args ...string,
) (string, string, int, error) {
	var stdout, stderr strings.Builder
	cmd := c.sandbox.NewCommand(ctx, dir, c.path, args...)
	cmd.Env = append(cmd.Env, moreEnv...)
	cmd.Stdin = stdin
	cmd.Stdout = io.MultiWriter(append(moreStdout, &stdout)...)
	cmd.Stderr = io.MultiWriter(append(moreStderr, &stderr)...)
	err := cmd.Run()
	return stdout.String(), stderr.String(), cmd.ProcessState.ExitCode(), err
}

// recordingCLI previews with --json, and saves the event log that the Automation API would delete.
type recordingCLI struct {
	sandboxedCLI
	eventLog []byte
}

func (c *recordingCLI) Run(
	ctx context.Context, dir string, stdin io.Reader, moreStdout, moreStderr []io.Writer, moreEnv []string, args ...string,
) (string, string, int, error) {
	flag := slices.Index(args, "--event-log")
	if flag < 0 {
		return c.sandboxedCLI.Run(ctx, dir, stdin, moreStdout, moreStderr, moreEnv, args...)
	}
	stdout, stderr, code, err := c.sandboxedCLI.Run(ctx, dir, stdin, moreStdout, moreStderr, moreEnv, append(args, "--json")...)
	if err == nil {
		c.eventLog, err = os.ReadFile(args[flag+1])
	}
	return stdout, stderr, code, err
}

// Version reports a CLI version that logs events to a file. With later versions, the Automation API receives events on a socket.
func (c *recordingCLI) Version() semver.Version { return semver.MustParse("3.200.0") }
