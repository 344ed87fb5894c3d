//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

func TestImportRejectsSharedResource(t *testing.T) {
	t.Parallel()
	m := applyDepot(t)
	plugin := "depot@" + harness.DepotVersion
	row := func(project string) string {
		state := harness.WriteTempFile(t, "copy.tfstate", harness.ReadFile(t, m.estate.GetStatePath()))
		return fmt.Sprintf(`{"project": %q, "stack": "dev", "source": %q}`, project, state)
	}
	manifest := harness.WriteTempFile(t, "manifest.json", `{"version": 1, "rows": [`+row("one")+", "+row("two")+"]}")
	out := filepath.Join(t.TempDir(), "out")
	m.sandbox.RunTool(t, "batch", manifest, "--plugin", plugin, "--out", out).ExpectExitCode(t, 0)

	m.sandbox.RunTool(t, "import", out).ExpectExitCode(t, 1).ExpectOutput(t, "is the same cloud resource as", "--select")
	m.sandbox.RunTool(t, "import", out, "--select", "one").ExpectExitCode(t, 0)
	anotherMachine := m.sandbox.WithEnv("PULUMI_HOME", t.TempDir())
	anotherMachine.RunTool(t, "import", out, "--select", "two").ExpectExitCode(t, 1).ExpectOutput(t, "of one/dev", "already contains")

	third := m.sandbox.ConvertState(t, m.estate.Dir, "--project", "three", "--stack", "dev", "--plugin", plugin)
	m.sandbox.RunTool(t, "import", third.Checkpoint).ExpectExitCode(t, 1).ExpectOutput(t, "of one/dev", "--allow-shared")
	m.sandbox.RunTool(t, "import", third.Checkpoint, "--allow-shared").ExpectExitCode(t, 0)
}

// importFirstWave imports random_id.long of testdata/twins. The returned function converts one more resource as a separate wave.
func importFirstWave(t *testing.T, sandbox *harness.Sandbox) (stack *harness.PulumiStack, wave func(name string, flags ...string) *harness.Conversion) {
	t.Helper()
	estate := sandbox.ApplyEstate(t, "testdata/twins")
	stack = sandbox.CopyProject(t, "testdata/twins").NewStack(t, "dev")
	wave = func(name string, flags ...string) *harness.Conversion {
		return sandbox.ConvertState(t, estate.Dir, append(flags, "--to", stack.Project.Dir, "--no-protect", "--include", "random_id."+name)...)
	}
	stack.ImportConversion(t, wave("long"))
	return stack, wave
}

func expectCustomResources(t *testing.T, stack *harness.PulumiStack, expected ...string) {
	t.Helper()
	var got []string
	for _, r := range stack.ListResources(t) {
		if r.Provider != "" {
			got = append(got, r.URN.Name())
		}
	}
	if slices.Sort(got); !slices.Equal(got, expected) {
		t.Errorf("the stack contains %q, expected %q", got, expected)
	}
}

func TestImportMergesDespiteStaleBase(t *testing.T) {
	t.Parallel()
	stack, wave := importFirstWave(t, harness.NewSandbox(t))
	stack.ImportConversion(t, wave("left"), "--merge")
	right := wave("right", "--base", harness.WriteTempFile(t, "base.json", stack.ExportCheckpoint(t)))
	for _, r := range stack.ListResources(t) {
		if r.URN.Name() == "left" {
			stack.RunPulumi(t, "state", "delete", "--yes", string(r.URN)).ExpectExitCode(t, 0)
		}
	}
	stack.ImportConversion(t, right).ExpectOutput(t, "merged")
	expectCustomResources(t, stack, "long", "right")
}

func TestConcurrentImportsDoNotLoseWrites(t *testing.T) {
	t.Parallel()
	// The scripts synchronize the two imports, to force an interleaving that loses a write.
	const first = `case "$*" in *'stack import'*) until [ -e "$SIGNS/second read" ]; do sleep 0.05; done ;; esac
"$PULUMI" "$@" || exit
case "$*" in *'stack import'*) touch "$SIGNS/first wrote" ;; esac`
	const second = `case "$*" in *'stack import'*)
	touch "$SIGNS/second read"
	until [ -e "$SIGNS/first wrote" ]; do sleep 0.05; done ;;
esac
exec "$PULUMI" "$@"`
	race := func(t *testing.T, machines [2]*harness.Sandbox, stack *harness.PulumiStack, waves [2]*harness.Conversion) (results [2]harness.CommandResult) {
		done := make(chan struct{})
		run := func(i int) {
			results[i] = machines[i].RunTool(t, "import", waves[i].Checkpoint, "--merge", "--to", stack.Project.Dir)
		}
		go func() {
			defer close(done)
			run(1)
		}()
		run(0)
		<-done
		return results
	}

	t.Run("on one machine", func(t *testing.T) {
		sandbox := harness.NewSandbox(t)
		stack, wave := importFirstWave(t, sandbox)
		for _, result := range race(t, [2]*harness.Sandbox{sandbox, sandbox}, stack, [2]*harness.Conversion{wave("left"), wave("right")}) {
			result.ExpectExitCode(t, 0)
		}
		expectCustomResources(t, stack, "left", "long", "right")
	})

	t.Run("on two machines", func(t *testing.T) {
		sandbox := harness.NewSandbox(t)
		stack, wave := importFirstWave(t, sandbox)
		shared := sandbox.WithEnv("SIGNS", t.TempDir()).WithEnv("PULUMI", harness.GetLabPath(t, "bin/pulumi"))
		var machines [2]*harness.Sandbox
		for i, script := range []string{first, second} {
			path := harness.WriteTempFile(t, "pulumi", "#!/bin/sh\n"+script+"\n")
			expectNoError(t, os.Chmod(path, 0o700))
			machines[i] = shared.WithEnv("PULUMI_HOME", t.TempDir()).WithEnv("PATH", filepath.Dir(path)+":"+sandbox.Getenv("PATH"))
		}
		waves := [2]*harness.Conversion{wave("left"), wave("right")}
		results := race(t, machines, stack, waves)
		results[0].ExpectExitCode(t, 1).ExpectOutput(t, "another process wrote to the stack")
		results[1].ExpectExitCode(t, 0)
		stack.ImportConversion(t, waves[0], "--merge")
		expectCustomResources(t, stack, "left", "long", "right")
	})
}
