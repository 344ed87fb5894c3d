//go:build e2e

package harness

import (
	_ "embed"
	"testing"
)

//go:embed check_names.py
var checkNames string

// InstallDependencies runs `pulumi install`, which generates the SDKs of the dynamic bridge and links the lab's packages.
func (p *Project) InstallDependencies(t *testing.T) {
	t.Helper()
	p.sandbox.RunPulumi(t, p.Dir, "install").ExpectExitCode(t, 0)
}

// ExpectValidTypeScript fails the test unless the compiler, in strict mode, and Prettier accept an installed project.
func (p *Project) ExpectValidTypeScript(t *testing.T) {
	t.Helper()
	p.sandbox.RunCommand(t, p.Dir, GetLabPath(t, "conda/languages/bin/node"), "node_modules/typescript/bin/tsc", "--strict", "--noEmit").ExpectExitCode(t, 0)
	p.sandbox.RunCommand(t, p.Dir, GetLabPath(t, "conda/languages/bin/node"), "node_modules/prettier/bin/prettier.cjs", "--check", ".").ExpectExitCode(t, 0)
}

// ExpectValidPython fails the test unless an installed project compiles, Ruff accepts it, and its SDKs define every name that it uses.
func (p *Project) ExpectValidPython(t *testing.T) {
	t.Helper()
	p.sandbox.RunCommand(t, p.Dir, GetLabPath(t, "conda/languages/bin/ruff"), "check", "--no-cache", ".").ExpectExitCode(t, 0)
	p.CheckPythonNames(t).ExpectExitCode(t, 0)
}

// CheckPythonNames compiles the project, and looks up its classes, arguments, keys and outputs in the SDKs.
func (p *Project) CheckPythonNames(t *testing.T) CommandResult {
	t.Helper()
	return p.sandbox.RunCommand(t, p.Dir, GetLabPath(t, "conda/main/bin/python"), "-c", checkNames)
}
