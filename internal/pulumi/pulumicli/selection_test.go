package pulumicli

import (
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/blang/semver"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

const selfHosted = "https://pulumi.example.test"

// createProject creates a project named net whose workspace file contains settings, and returns its directory.
func createProject(t *testing.T, settings string) string {
	t.Helper()
	home, dir := t.TempDir(), t.TempDir()
	t.Setenv("PULUMI_HOME", home)
	t.Setenv("PULUMI_BACKEND_URL", selfHosted)
	t.Setenv("PULUMI_STACK", "")
	file := filepath.Join(dir, "Pulumi.yaml")
	settingsFile := filepath.Join(home, "workspaces", fmt.Sprintf("net-%x-workspace.json", sha1.Sum([]byte(file))))
	err := errors.Join(
		os.WriteFile(file, []byte("name: net\nruntime: yaml\n"), 0o600),
		os.Mkdir(filepath.Dir(settingsFile), 0o700), os.WriteFile(settingsFile, []byte(settings), 0o600),
	)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func formatSelection(stack string) string {
	return fmt.Sprintf(`{"stacks": {%q: %q}}`, selfHosted, stack)
}

func TestStackNameFollowsOrganizationPrecedence(t *testing.T) {
	for name, c := range map[string]struct{ settings, variable, flag, stack, expected string }{
		"no organization specified": {stack: "prod", expected: "prod"},
		"selected":                  {settings: formatSelection("acme/net/prod"), stack: "prod", expected: "acme/net/prod"},
		"selected by an old CLI":    {settings: `{"stack": "acme/prod"}`, stack: "prod", expected: "acme/net/prod"},
		"another stack selected":    {settings: formatSelection("acme/net/dev"), stack: "prod", expected: "acme/net/prod"},
		"on another backend":        {settings: `{"stacks": {"https://api.pulumi.com": "acme/net/prod"}}`, stack: "prod", expected: "prod"},
		"placeholder organization":  {settings: `{"stack": "organization/net/prod"}`, stack: "prod", expected: "prod"},
		"PULUMI_STACK":              {settings: formatSelection("alice/net/prod"), variable: "acme/prod", stack: "prod", expected: "acme/net/prod"},
		"PULUMI_STACK is another":   {settings: formatSelection("acme/net/prod"), variable: "alice/dev", stack: "prod", expected: "acme/net/prod"},
		"name overrides selection":  {settings: formatSelection("alice/net/prod"), stack: "acme/prod", expected: "acme/net/prod"},
		"flag overrides all":        {settings: formatSelection("alice/net/prod"), flag: "acme", stack: "bob/prod", expected: "acme/net/prod"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := createProject(t, c.settings)
			t.Setenv("PULUMI_STACK", c.variable)
			testkit.ExpectEqual(t, "the name", (&CLI{Org: c.flag}).NewStackClient(dir, "net", c.stack).Name, c.expected)
		})
	}
}

func TestDefaultStackFollowsEnvironmentThenSelection(t *testing.T) {
	for name, c := range map[string]struct {
		settings, variable string
		expected           workspace.Name
	}{
		"selected":     {settings: formatSelection("acme/net/prod"), expected: workspace.Name{Org: "acme", Project: "net", Stack: "prod"}},
		"PULUMI_STACK": {settings: formatSelection("acme/net/prod"), variable: "dev", expected: workspace.Name{Stack: "dev"}},
		"on this backend": {
			settings: fmt.Sprintf(`{"stacks": {"file://~": "dev", %q: "acme/net/prod"}}`, selfHosted), expected: workspace.Name{Org: "acme", Project: "net", Stack: "prod"},
		},
		"on another only": {settings: `{"stacks": {"https://api.pulumi.com": "acme/net/prod"}}`, expected: workspace.Name{Stack: "prod"}},
	} {
		t.Run(name, func(t *testing.T) {
			project, err := workspace.LoadProject(createProject(t, c.settings))
			if err != nil {
				t.Fatal(err)
			}
			t.Setenv("PULUMI_STACK", c.variable)
			got, err := project.GetDefaultStack()
			if err != nil || got != c.expected {
				t.Errorf("got %v and %v, expected %v", got, err, c.expected)
			}
		})
	}
}

// fakeCLI maps argument prefixes to their output. Any other command fails with "no stack named".
type fakeCLI map[string]string

func (s fakeCLI) execute(_ context.Context, call invocation) (string, string, error) {
	for command, response := range s {
		if strings.HasPrefix(strings.Join(call.args, " "), "--non-interactive "+command) {
			return response, "", nil
		}
	}
	return "", "error: no stack named 'x' found", errors.New("exit status 255")
}

func TestLocateResolvesBackendAndOrganization(t *testing.T) {
	for name, c := range map[string]struct{ selected, console, defaultOrg, existing, expected string }{
		"self-hosted, with no console": {expected: "alice/net/prod at " + selfHosted},
		"a console on another host":    {console: "https://console.example.test/alice", expected: "alice/net/prod at " + selfHosted},
		"a file backend":               {console: "file:///stacks", expected: "net/prod at file:///stacks"},
		"a default organization":       {defaultOrg: "acme", expected: "acme/net/prod at " + selfHosted},
		"the stack is selected":        {selected: "alice/net/prod", defaultOrg: "acme", expected: "alice/net/prod at " + selfHosted},
		"a sibling is selected":        {selected: "acme/net/dev", expected: "acme/net/prod at " + selfHosted},
		"a personal sibling":           {selected: "alice/net/dev", defaultOrg: "acme", expected: "could be alice/net/prod"},
		"exists in the default org":    {selected: "acme/net/dev", existing: "alice/net/prod", expected: "could be acme/net/prod"},
	} {
		t.Run(name, func(t *testing.T) {
			responses := map[string]string{
				"whoami":          fmt.Sprintf(`{"user": "alice", "url": %q}`, c.console),
				"org get-default": "No Default Org Specified\n", "stack export --stack=" + c.existing + " ": "{}",
			}
			if c.defaultOrg != "" {
				responses["org get-default"] = c.defaultOrg + "\n"
			}
			cli := &CLI{execute: fakeCLI(responses).execute}
			location, err := cli.NewStackClient(createProject(t, formatSelection(c.selected)), "net", "prod").Locate(t.Context())
			got := location.String() + " at " + string(location.Backend)
			if err != nil && strings.Contains(err.Error(), c.expected) || err == nil && got == c.expected {
				return
			}
			t.Errorf("got %q and %v, expected %q", got, err, c.expected)
		})
	}
}

func TestCheckRequirementRejectsOlderCLI(t *testing.T) {
	for version, isSupported := range map[string]bool{"3.204.9": false, "3.205.0-alpha.1": true, "3.205.0": true, "0.0.0": true} {
		if err := (&CLI{version: semver.MustParse(version)}).CheckRequirement(RequirementLiveVerify); (err == nil) != isSupported {
			t.Errorf("%s: %v", version, err)
		}
	}
}

func TestListReportRequirementsDetectsFeatures(t *testing.T) {
	data := testkit.Instance{Address: "terraform_data.x", Provider: `provider["terraform.io/builtin/terraform"]`}
	pet := testkit.Instance{Address: "random_pet.x"}
	testkit.ExpectEqual(t, "requirements without optional features", ListReportRequirements(&testkit.Convert(t, testkit.EncodeState(pet), convert.Options{}).Report), nil)
	pet.Tainted = true
	report := testkit.Convert(t, testkit.EncodeState(data, pet), convert.Options{Bridge: convert.BridgeDynamic}).Report
	testkit.ExpectEqual(t, "requirements", ListReportRequirements(&report), []Requirement{requirementTerraformData, requirementTaint, requirementDynamicBridge})
}
