package verify

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

func TestBlockingDiagnosticsFailUntilAllowed(t *testing.T) {
	for _, c := range []struct {
		code, address, allow string
		arguments            []string
		isWave               bool
		expected             string
	}{
		{code: "destroy-provisioner", address: "t.r", expected: "error"},
		{code: "action-trigger", address: "t.r", expected: "error"},
		{code: "replacement-order", address: "t.r", expected: "error"},
		{code: "ignore-changes-dropped", address: "t.r", expected: "error"},
		{code: "lifecycle-unevaluated", address: "t.r", expected: "error"},
		{code: "package-default", address: "t.r", expected: "error"},
		{code: "pending-changes", address: "t.r", expected: "error"},
		{code: "pending-changes", address: "t.new", expected: "error"},
		{code: "pending-changes", address: "t.new", allow: "t.new", expected: "allowed"},
		{code: "action-trigger", address: "t.r", allow: "t.r", expected: "allowed"},
		{code: "action-trigger", address: "t.r", allow: resourceURN, expected: "allowed"},
		{code: "action-trigger", address: "t.r", allow: "t.r#action-trigger", expected: "allowed"},
		{code: "action-trigger", address: "t.r", allow: "t.r#destroy-provisioner", expected: "error"},
		{code: "provisioner", address: "t.r"},
		{code: "pending-changes", address: "t.r", arguments: []string{"size"}},
		{code: "pending-changes", address: "t.r", isWave: true, expected: "error"},
		{code: "pending-changes", address: "t.new", isWave: true},
		{code: "pending-changes", address: "t.later", isWave: true},
	} {
		d := report.Diagnostic{Severity: report.SeverityWarning, Code: c.code, Address: c.address, Arguments: c.arguments}
		converted := &report.Report{
			Resources: []report.Resource{{Address: "t.r", URN: resourceURN, Status: report.StatusConverted}}, Diagnostics: []report.Diagnostic{d, d},
		}
		if c.isWave {
			converted.Resources = append(converted.Resources, report.Resource{Address: "t.later", Status: report.StatusSkipped})
		}
		target, allow := Target{Reports: []*report.Report{converted}}, finding.Allow(strings.Fields(c.allow))
		testkit.ExpectEqual(t, "error for --allow "+c.allow, CheckAllow(allow, []Target{target}), nil)
		var severities []string
		for _, f := range (&Verifier{Allow: allow, SkipSourceCheck: true}).Verify(t.Context(), target).Findings {
			if string(f.Code) == c.code {
				severities = append(severities, string(f.Severity))
			}
		}
		testkit.ExpectEqual(t, fmt.Sprintf("%+v", c), strings.Join(severities, " "), c.expected)
	}
}

func TestPendingUpdateBlocksUnlessProviderComparedArgument(t *testing.T) {
	for name, c := range map[string]struct {
		urn, argument string
		programSize   int
		ignored       []string
		isBlocked     bool
	}{
		"equivalent for the provider":   {urn: resourceURN, argument: "size", programSize: 1},
		"another input differs":         {urn: resourceURN, argument: "name", programSize: 2},
		"program has the state's value": {urn: resourceURN, argument: "size", programSize: 2, isBlocked: true},
		"program ignores the property":  {urn: resourceURN, argument: "size", programSize: 1, ignored: []string{"size"}, isBlocked: true},
		"resource has no provider":      {urn: "urn:pulumi:dev::p::pulumi:index:Stash::r", argument: "input", programSize: 1, isBlocked: true},
	} {
		reports := []*report.Report{{
			Resources:   []report.Resource{{Address: "t.r", URN: c.urn, Status: report.StatusConverted}},
			Diagnostics: []report.Diagnostic{{Code: string(report.CodePendingChanges), Address: "t.r", Arguments: []string{c.argument}}},
		}}
		log, err := preview.ParseLog([]byte(formatStep("same", 1, c.programSize)))
		testkit.ExpectEqual(t, "error", err, nil)
		check := newVerification(Target{Reports: reports}, nil)
		check.project = &workspace.Project{AlwaysRefreshes: true}
		check.checkBlockingDiagnostics(reports)
		check.evaluatePreview(log, map[string]preview.Goal{c.urn: {IgnoreChanges: c.ignored}})
		testkit.ExpectEqual(t, name, slices.ContainsFunc(check.Findings, func(f finding.Finding) bool { return f.Code == report.CodePendingChanges }), c.isBlocked)
	}
}
