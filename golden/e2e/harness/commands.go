//go:build e2e

package harness

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// GenerateProgram converts source with --program. The returned stack, dev, does not exist yet.
func (s *Sandbox) GenerateProgram(t *testing.T, source, project string, flags ...string) (*PulumiStack, *Conversion) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), project)
	c := s.ConvertState(t, source, append([]string{"--project", project, "--stack", "dev", "--program", dir}, flags...)...)
	return &PulumiStack{Name: "dev", Project: s.OpenProject(dir)}, c
}

// GetSettingsPath returns the path of the stack's Pulumi.NAME.yaml.
func (s *PulumiStack) GetSettingsPath() string {
	return filepath.Join(s.Project.Dir, "Pulumi."+s.Name+".yaml")
}

// RunTool runs the product in the project's directory.
func (s *PulumiStack) RunTool(t *testing.T, args ...string) CommandResult {
	t.Helper()
	return s.Project.sandbox.RunCommand(t, s.Project.Dir, GetProductPath(), args...)
}

// ImportConversion runs `tfstate2pulumi import`, which must succeed.
func (s *PulumiStack) ImportConversion(t *testing.T, c *Conversion, flags ...string) CommandResult {
	t.Helper()
	return s.RunTool(t, append([]string{"import", c.Checkpoint}, flags...)...).ExpectExitCode(t, 0)
}

// CheckResult is the documented JSON of `tfstate2pulumi check` and `verify`.
type CheckResult struct {
	Passed bool
	Stacks []struct {
		Project, Stack  string
		Unchanged, Live int
		Findings        []Finding
	}
	// Run is the command that printed this result.
	Run CommandResult `json:"-"`
}

// Finding is one entry of a CheckResult.
type Finding struct {
	Severity, Code, Address, Field, Cause string
	Lines                                 []string
}

// RunVerify runs `tfstate2pulumi verify --json` in the project's directory.
func (s *PulumiStack) RunVerify(t *testing.T, args ...string) CheckResult {
	t.Helper()
	return s.RunTool(t, append([]string{"verify", "--json"}, args...)...).ParseCheckResult(t)
}

// RunCheck runs `tfstate2pulumi check --json` in the project's directory.
func (s *PulumiStack) RunCheck(t *testing.T, checkpoint, report string) CheckResult {
	t.Helper()
	return s.RunTool(t, "check", checkpoint, "--report", report, "--json").ParseCheckResult(t)
}

// expectCleanCheck ignores tainted objects, which the tests exclude from their previews. It skips a conversion whose older-state
// warning requires an argument: the program then has an input that is missing from the checkpoint, so check cannot predict the preview.
func (s *PulumiStack) expectCleanCheck(t *testing.T, c *Conversion) {
	t.Helper()
	if slices.ContainsFunc(c.Report.Diagnostics, func(d Diagnostic) bool { return d.Code == "older-state" && strings.Contains(d.Message, "requires") }) {
		return
	}
	result := s.RunCheck(t, c.Checkpoint, c.ReportFile).ExcludeCode("tainted").ExcludeCode("provider-warning")
	if found := result.formatFindings(); found != nil || result.Stacks[0].Unchanged == 0 {
		t.Errorf("the preview is clean, but check finds %q:\n%s", found, result.Run.Stderr)
	}
}

// ParseCheckResult parses the output of `check --json` or `verify --json`, and checks that the exit code matches it.
func (r CommandResult) ParseCheckResult(t *testing.T) CheckResult {
	t.Helper()
	if r.Stdout == "" {
		t.Fatalf("%s printed no JSON result:\n%s", r.Command, r.Stderr)
	}
	v := DecodeJSON[CheckResult](t, r.Stdout)
	v.Run = r.ExpectExitCode(t, map[bool]int{true: 0, false: 1}[v.Passed])
	return v
}

// ExpectFindings fails the test unless the findings equal the expected ones, each formatted as
// "SEVERITY CODE [ADDRESS] [FIELD]", and Passed is false exactly when one of them is an error.
func (v CheckResult) ExpectFindings(t *testing.T, expected ...string) {
	t.Helper()
	got := v.formatFindings()
	passes := !slices.ContainsFunc(expected, func(finding string) bool { return strings.HasPrefix(finding, "error ") })
	if !slices.Equal(got, slices.Sorted(slices.Values(expected))) || v.Passed != passes {
		t.Errorf("passed: %t, with findings %q, expected %q\n%s", v.Passed, got, expected, v.Run.Stderr)
	}
}

// ExcludeCode returns v without the findings that have code.
func (v CheckResult) ExcludeCode(code string) CheckResult {
	for i := range v.Stacks {
		v.Stacks[i].Findings = slices.DeleteFunc(v.Stacks[i].Findings, func(f Finding) bool { return f.Code == code })
	}
	return v
}

func (v CheckResult) formatFindings() []string {
	var all []string
	for _, stack := range v.Stacks {
		for _, f := range stack.Findings {
			all = append(all, strings.Join(strings.Fields(f.Severity+" "+f.Code+" "+f.Address+" "+f.Field), " "))
		}
	}
	slices.Sort(all)
	return all
}

// ExpectOutput fails the test unless stdout or stderr contains each of texts, ignoring line wrapping.
func (r CommandResult) ExpectOutput(t *testing.T, texts ...string) CommandResult {
	t.Helper()
	printed := strings.Join(strings.Fields(r.Stdout+" "+r.Stderr), " ")
	for _, text := range texts {
		if !strings.Contains(printed, text) {
			t.Errorf("the output of %s does not contain %q:\n%s\n%s", r.Command, text, r.Stdout, r.Stderr)
		}
	}
	return r
}
