//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/programtest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
)

var syntheticProgramCount = flag.Uint64("programs", 24, "number of synthetic programs to compile and run")

func writeSyntheticProgram(t *testing.T, dir, runtime string, seed uint64) *project.Project {
	t.Helper()
	written, _, err := program.Generate("p", program.Languages[runtime], programtest.GenerateStacks(seed))
	expectNoError(t, err)
	for name, text := range written.Files {
		path := filepath.Join(dir, fmt.Sprint("p", seed), name)
		expectNoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		harness.WriteFile(t, path, string(text))
	}
	return written
}

// TestSyntheticProgramsRegisterExpectedResources runs TypeScript with the real Pulumi SDK, and mocks the engine.
func TestSyntheticProgramsRegisterExpectedResources(t *testing.T) {
	t.Parallel()
	sandbox, dir, node := harness.NewSandbox(t), t.TempDir(), harness.GetLabPath(t, "conda/languages/bin/node")
	expectNoError(t, os.Symlink(harness.GetLabPath(t, "node/node_modules"), filepath.Join(dir, "node_modules")))
	var projects []*project.Project
	compile := []string{"node_modules/typescript/bin/tsc", "--strict", "--skipLibCheck", "--target", "es2020", "--module", "commonjs", "--types", "node"}
	for seed := range *syntheticProgramCount {
		projects, compile = append(projects, writeSyntheticProgram(t, dir, "nodejs", seed)), append(compile, fmt.Sprintf("p%d/index.ts", seed))
		writeSyntheticProgram(t, filepath.Join(dir, "python"), "python", seed)
	}
	sandbox.RunCommand(t, dir, harness.GetLabPath(t, "conda/languages/bin/ruff"), "check", "--no-cache", "python").ExpectExitCode(t, 0)
	sandbox.RunCommand(t, dir, node, "node_modules/prettier/bin/prettier.cjs", "--check", "p*/**/*.ts").ExpectExitCode(t, 0)
	sandbox.RunCommand(t, dir, node, compile...).ExpectExitCode(t, 0)

	for seed, written := range projects {
		for i, stack := range programtest.GenerateStacks(uint64(seed)) {
			run := sandbox.WithEnv("PULUMI_CONFIG", encodeStackConfig(t, written, i)).RunCommand(t, "", node, "testdata/register.js", filepath.Join(dir, fmt.Sprint("p", seed, "/index.js")), stack.Stack)
			expected := attributes{}
			for _, r := range stack.Resources {
				expected[r.Type+"::"+r.Name] = harness.DecodeJSON[any](t, string(r.Inputs.RemoveMarkers()))
			}
			testkit.ExpectEqual(t, fmt.Sprint("seed ", seed, " in ", stack.Stack), harness.DecodeJSON[attributes](t, run.ExpectExitCode(t, 0).Stdout),
				attributes{"resources": expected, "outputs": harness.DecodeJSON[any](t, string(stack.Outputs.RemoveMarkers()))})
		}
	}
}

// encodeStackConfig returns a stack's configuration as the CLI passes it in PULUMI_CONFIG.
func encodeStackConfig(t *testing.T, written *project.Project, stack int) string {
	t.Helper()
	var file struct{ Config attributes }
	expectNoError(t, yaml.Unmarshal(written.Files["Pulumi."+written.Stacks[stack].Name+".yaml"], &file))
	config := written.Stacks[stack].Secrets
	for key, value := range file.Config {
		text, err := json.Marshal(value)
		expectNoError(t, err)
		if config[key] = string(text); text[0] == '"' {
			config[key] = fmt.Sprint(value)
		}
	}
	text, err := json.Marshal(config)
	expectNoError(t, err)
	return string(text)
}
