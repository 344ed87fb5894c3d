package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

const (
	resourceURN = "urn:pulumi:dev::p::t:index:T::r"
	providerURN = "urn:pulumi:dev::p::pulumi:providers:t::default"
	errorEvent  = `{"sequence": 0, "diagnosticEvent": {"severity": "error", "message": "authentication failed"}}`
)

// fakeStack returns an event log for each operation, and records the operations that ran.
type fakeStack struct {
	StackPreviewer
	preview, refreshing, refresh string
	operations                   []string
}

func (s *fakeStack) parseLog(operation, events string) (*preview.Log, error) {
	s.operations = append(s.operations, operation)
	return preview.ParseLog([]byte(events))
}

func (s *fakeStack) Preview(context.Context) (*preview.Log, map[string]preview.Goal, error) {
	log, err := s.parseLog("preview", s.preview)
	return log, nil, err
}

func (s *fakeStack) PreviewWithRefresh(_ context.Context, runProgram bool) (*preview.Log, map[string]preview.Goal, error) {
	log, err := s.parseLog(map[bool]string{false: "up", true: "up --run-program"}[runProgram], s.refreshing)
	return log, nil, err
}

func (s *fakeStack) PreviewRefresh(context.Context) (*preview.Log, error) {
	return s.parseLog("refresh", s.refresh)
}

func formatEvents(op, urn, before, after string, diffs ...string) string {
	listed := "[]"
	if diffs != nil {
		listed = `["` + strings.Join(diffs, `", "`) + `"]`
	}
	metadata := fmt.Sprintf(`{"metadata": {"op": %q, "urn": %q, "old": %s, "new": %s, "diffs": %s, "keys": %[5]s}}`, op, urn, before, after, listed)
	return `{"sequence": 0, "resourcePreEvent": ` + metadata + `}{"sequence": 0, "resOutputsEvent": ` + metadata + "}"
}

func formatState(size int, id, outputs string) string {
	return fmt.Sprintf(`{"urn": %q, "type": "t:index:T", "id": %q, "provider": "%s::1", "custom": true, "inputs": {"size": %d}, "outputs": {%s}}`,
		resourceURN, id, providerURN, size, outputs)
}

func formatStep(op string, before, after int, diffs ...string) string {
	return formatEvents(op, resourceURN, formatState(before, "one", ""), formatState(after, "one", ""), diffs...)
}

func formatProviderStep(before, after string) string {
	const state = `{"urn": %q, "type": "pulumi:providers:t", "custom": true, "inputs": {%s}}`
	return formatEvents("same", providerURN, fmt.Sprintf(state, providerURN, before), fmt.Sprintf(state, providerURN, after))
}

// verifyLive returns the result, and each finding as "SEVERITY CODE [FIELD]".
func verifyLive(t *testing.T, stack *fakeStack, alwaysRefreshes, isChecked bool, allow ...string) (result Result, findings []string) {
	t.Helper()
	c := newVerification(Target{Reports: []*report.Report{{
		Providers: []report.Provider{{Address: "t", URN: providerURN}},
		Resources: []report.Resource{{Address: "t.r", URN: resourceURN, Provider: "t", Status: report.StatusConverted}},
	}}}, allow)
	c.project = &workspace.Project{AlwaysRefreshes: alwaysRefreshes}
	if err := c.runPreviews(t.Context(), stack, true, isChecked); err != nil {
		t.Fatal(err)
	}
	for _, f := range c.Findings {
		findings = append(findings, strings.TrimSpace(fmt.Sprint(f.Severity, " ", f.Code, " ", f.Field)))
	}
	return c.Result, findings
}

func TestLiveVerificationSelectsPreviewsAndReportsDrift(t *testing.T) {
	same, found := formatStep("same", 1, 1), formatStep("refresh", 1, 1)
	drifted := formatStep("refresh", 1, 2) + formatStep("update", 2, 1, "size", "version")
	deleted := formatEvents("refresh", resourceURN, formatState(1, "one", ""), "null") + formatEvents("create", resourceURN, "null", formatState(1, "", ""))
	password := formatProviderStep("", `"password": "[secret]"`)
	for name, c := range map[string]struct {
		stack                      fakeStack
		alwaysRefreshes, isChecked bool
		allow                      string
		operations, findings       string
	}{
		"clean":                 {stack: fakeStack{refreshing: found + same}, alwaysRefreshes: true, operations: "up"},
		"clean and checked":     {stack: fakeStack{refreshing: found + same}, isChecked: true, operations: "up --run-program"},
		"clean and not checked": {stack: fakeStack{refreshing: found + same}, operations: "up --run-program, preview"},
		"other inputs than checked": {
			stack: fakeStack{refreshing: formatStep("refresh", 1, 2) + formatStep("same", 2, 2)}, isChecked: true, operations: "up --run-program, preview",
		},
		"not read": {stack: fakeStack{refreshing: same}, alwaysRefreshes: true, operations: "up, preview, refresh"},
		"drift":    {stack: fakeStack{refreshing: drifted}, alwaysRefreshes: true, operations: "up, preview", findings: "error drift size"},
		"drift that replaces": {
			stack: fakeStack{refreshing: found + formatStep("replace", 2, 1, "size")}, alwaysRefreshes: true, operations: "up, preview", findings: "error drift size",
		},
		"accepted drift": {
			stack: fakeStack{refreshing: drifted}, alwaysRefreshes: true, allow: "t.r#drift", operations: "up, preview", findings: "allowed drift size",
		},
		"drift beside another accepted code": {
			stack: fakeStack{refreshing: drifted}, alwaysRefreshes: true, allow: "t.r#action-trigger", operations: "up, preview", findings: "error drift size",
		},
		"drift that the update does not revert": {stack: fakeStack{refreshing: drifted}, operations: "up --run-program, preview", findings: "warning drift size"},
		"a program error is not drift": {
			stack:           fakeStack{refreshing: found + formatStep("update", 1, 2, "size"), preview: formatStep("update", 1, 2, "size")},
			alwaysRefreshes: true, operations: "up, preview", findings: "error changed size",
		},
		"deleted": {stack: fakeStack{refreshing: deleted}, alwaysRefreshes: true, operations: "up, preview", findings: "error not-live"},
		"stored provider cannot authenticate": {
			stack: fakeStack{refreshing: errorEvent, preview: password + same}, alwaysRefreshes: true,
			operations: "up, preview, refresh", findings: "error stored-provider",
		},
		"stored provider finds nothing": {
			stack: fakeStack{refreshing: password + deleted, preview: password + same}, alwaysRefreshes: true,
			operations: "up, preview, refresh", findings: "error stored-provider",
		},
		"program's provider cannot authenticate": {
			stack: fakeStack{refreshing: password + found + same, refresh: errorEvent}, alwaysRefreshes: true,
			operations: "up, preview, refresh", findings: "error live-failed",
		},
		"program fails after a refresh": {
			stack: fakeStack{refreshing: errorEvent}, alwaysRefreshes: true, operations: "up, preview, refresh", findings: "error preview-failed",
		},
		"plugin adds a boolean": {
			stack: fakeStack{refreshing: formatProviderStep("", `"skip": "true"`) + found + same}, alwaysRefreshes: true, operations: "up",
		},
	} {
		c.stack.preview, c.stack.refresh = cmp.Or(c.stack.preview, same), cmp.Or(c.stack.refresh, found)
		result, findings := verifyLive(t, &c.stack, c.alwaysRefreshes, c.isChecked, c.allow)
		testkit.ExpectEqual(t, name+": operations", strings.Join(c.stack.operations, ", "), c.operations)
		testkit.ExpectEqual(t, name+": findings", strings.Join(findings, ", "), c.findings)
		if c.findings == "" {
			testkit.ExpectEqual(t, name+": unchanged and live counts", [2]int{result.Unchanged, result.Live}, [2]int{1, 1})
		}
	}
}

func TestRefreshedIdentifiersMustMatch(t *testing.T) {
	const arn, link = "arn:aws:ssm:us-east-1:222222222222:parameter/a", "https://www.googleapis.com/compute/v1/projects/prod/zones/a/disks/d"
	const settings = `"assumeRoles": "[{\"roleArn\":\"arn:aws:iam::111111111111:role/r\"}]", "region": "eu-west-1", "project": "dev", "profile": "x"`
	provider := formatProviderStep(settings, settings)
	for _, c := range []struct{ property, stored, live, allow, finding, message string }{
		{"arn", arn, arn, "", "", ""},
		{"arn", arn, strings.Replace(arn, "222222222222", "111111111111", 1), "", "error identifier-mismatch arn", "setting assumeRoles of the provider t"},
		{"arn", arn, strings.Replace(arn, "222222222222", "333333333333", 1), "t.r", "error identifier-mismatch arn", "credentials select it"},
		{"arn", arn, strings.Replace(arn, "us-east-1", "eu-west-1", 1), "", "error identifier-mismatch arn", "setting region of"},
		{"arn", strings.Replace(arn, "222222222222", "", 1), arn, "", "", ""},
		{"arn", "[secret]", arn, "", "", ""},
		{"selfLink", link, strings.Replace(link, "prod", "dev", 1), "", "error identifier-mismatch self_link", "setting project of"},
		{"selfLink", link, strings.Replace(link, "v1", "beta", 1), "", "", ""},
		{"id", "/subscriptions/a/resourceGroups/g", "/subscriptions/b1/resourceGroups/g", "", "error identifier-mismatch id", "subscription b1"},
		{"id", "/subscriptions/a/resourceGroups/g", "/subscriptions/a/resourcegroups/G", "", "", ""},
		{"id", "missing ID", "one", "", "", ""},
		{"id", "one", "two", "", "error identifier-mismatch id", "identifier differs"},
		{"id", "one", "two", "t.r#identifier-mismatch", "allowed identifier-mismatch id", ""},
	} {
		formatWith := func(text string) string {
			if c.property == "id" {
				return formatState(1, text, "")
			}
			return formatState(1, "one", fmt.Sprintf("%q: %q", c.property, text))
		}
		update := formatStep("same", 1, 1)
		if strings.HasPrefix(c.finding, "error") {
			// The other object has other values, which must not be reported as drift.
			update = formatStep("update", 2, 1, "size")
		}
		stack := &fakeStack{
			preview: provider + formatStep("same", 1, 1), refreshing: provider + formatEvents("refresh", resourceURN, formatWith(c.stored), formatWith(c.live)) + update,
		}
		result, findings := verifyLive(t, stack, true, true, c.allow)
		if text := fmt.Sprint(result.Findings); strings.Join(findings, ", ") != c.finding || !strings.Contains(text, c.message) {
			t.Errorf("%s to %s: got %s, expected %q with %q", c.stored, c.live, text, c.finding, c.message)
		}
	}
}

func TestProviderMismatchNamesTheSetting(t *testing.T) {
	events := formatProviderStep(`"zone": "[secret]", "size": "1"`, `"zone": "b", "size": 1`) + formatStep("replace", 1, 1, "provider")
	result, _ := verifyLive(t, &fakeStack{preview: events, refreshing: errorEvent, refresh: errorEvent}, false, false)
	if !slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return strings.HasSuffix(f.Cause, "in its zone.") }) {
		t.Errorf("no finding names the setting zone: %v", result.Findings)
	}
}

type failingStack struct{ StackPreviewer }

func (failingStack) PreviewRefresh(context.Context) (*preview.Log, error) {
	return nil, errors.New("rejected hunter2")
}

func TestRedactingStackRedactsCLIErrors(t *testing.T) {
	redactor := secretscan.NewRedactor("[secret]")
	redactor.AddValue("hunter2", true)
	_, err := redactingStack{failingStack{}, redactor}.PreviewRefresh(t.Context())
	testkit.ExpectEqual(t, "error", fmt.Sprint(err), "rejected [secret]")
}
