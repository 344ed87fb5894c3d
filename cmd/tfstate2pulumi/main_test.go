package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/pflag"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tfstate2pulumi": main})
}

func TestScripts(t *testing.T) {
	golden, err := filepath.Abs("../../golden")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ESTATES", filepath.Join(golden, "estates"))
			env.Setenv("FAULTS", filepath.Join(golden, "faults"))
			env.Setenv("CASES", filepath.Join(golden, "cases"))
			env.Setenv("PULUMI_HOME", filepath.Join(env.WorkDir, ".pulumi"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatusCommand, "private": expectPrivateFiles},
	})
}

// expectStatusCommand runs tfstate2pulumi and asserts its exit code: status CODE ARGUMENT...
func expectStatusCommand(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec("tfstate2pulumi", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, expected %s", code, args[0])
	}
}

// expectPrivateFiles asserts that files have the mode 0600.
func expectPrivateFiles(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		info, err := os.Stat(ts.MkAbs(file))
		ts.Check(err)
		if info.Mode().Perm() != 0o600 {
			ts.Fatalf("%s has the mode %v", file, info.Mode())
		}
	}
}

// These packages increase startup or build time, so only tests may import them.
func TestTestOnlyDependenciesAreNotLinked(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(out), "tfstate2pulumi/convert\n") {
		t.Fatalf("go list: %v", err)
	}
	for _, heavy := range []string{"/pkg/tfbridge", "/pkg/v3/resource/stack", "/pkg/v3/resource/deploy", "/sdk/v3/go/auto", "/sdk/v3/go/pulumi"} {
		if strings.Contains(string(out), heavy+"\n") {
			t.Errorf("the command imports %s", heavy)
		}
	}
}

// newCommand returns a tfstate2pulumi command with a minimal environment and a passphrase. TestMain adds the binary to PATH.
func newCommand(args ...string) *exec.Cmd {
	command := exec.Command("tfstate2pulumi", args...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=/no-home", "PULUMI_CONFIG_PASSPHRASE=test"}
	return command
}

// expectExit runs command, asserts that it exits with code, and returns its standard error.
func expectExit(t *testing.T, code int, command *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	command.Stderr = &stderr
	if err := command.Run(); command.ProcessState.ExitCode() != code {
		t.Fatalf("%s: got %v, expected exit code %d\n%s", command.Args, err, code, &stderr)
	}
	return stderr.String()
}

func TestEveryCommandHasAnExample(t *testing.T) {
	root := new(app).newRootCommand()
	for _, command := range append(root.Commands(), root) {
		if !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s has no example", command.CommandPath())
		}
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	reference := string(testkit.ReadFile(t, "../../docs/commands.md"))
	for _, command := range new(app).newRootCommand().Commands() {
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !regexp.MustCompile("--" + flag.Name + "[^a-z-]").MatchString(reference) {
				t.Errorf("docs/commands.md is missing --%s of %s", flag.Name, command.Name())
			}
		})
	}
}
