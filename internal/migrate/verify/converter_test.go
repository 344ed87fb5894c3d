package verify

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

func TestEvaluatePreviewDetectsPulumiConvertDefects(t *testing.T) {
	const prefix = "urn:pulumi:dev::p::"
	state := func(token, name, members string) string {
		return fmt.Sprintf(`{"urn": "%s%s::%s", "type": %q, "custom": %t %s}`, prefix, token, name, token, !strings.HasPrefix(token, "components"), members)
	}
	step := func(op, token, name, before, after string) string {
		text := fmt.Sprintf(`{"op": %q, "urn": "%s%s::%s", "diffs": ["tags"], "keys": ["tags"]`, op, prefix, token, name)
		if op != "create" {
			text += `, "old": ` + state(token, name, before)
		}
		if op != "delete" {
			text += `, "new": ` + state(token, name, after)
		}
		return `{"sequence": 0, "resourcePreEvent": {"metadata": ` + text + "}}}"
	}
	const queue, stored = "aws:sqs/queue:Queue", `, "inputs": {"tags": {"cost_center": "7"}}, "outputs": {"tags": {"cost_center": "7"}}`
	for name, c := range map[string]struct {
		log, expectedRemedy string
		code                report.Code
		outputs             []string
	}{
		"an output as text": {
			log:  step("replace", queue, "q", stored, `, "inputs": {"tags": {"cost_center": "Calling [toString] on an [Output<T>] is not supported."}}`),
			code: report.CodeConverterFault, expectedRemedy: "pulumi.interpolate",
		},
		"a map's keys":         {log: step("update", queue, "q", stored, `, "inputs": {"tags": {"costCenter": "7"}}`), code: report.CodeConverterFault, expectedRemedy: "Write the keys"},
		"another value":        {log: step("update", queue, "q", stored, `, "inputs": {"tags": {"cost_center": "8"}}`), code: report.CodeChanged},
		"an instance's key":    {log: step("delete", queue, "q-dead_letter", "", "") + step("create", queue, "q-deadLetter", "", ""), code: report.CodeMisnamed, expectedRemedy: "camel case"},
		"terraform_data":       {log: step("delete", "pulumi:index:Stash", "d", "", ""), code: report.CodeDeleted, expectedRemedy: "pulumi.Stash"},
		"a component's inputs": {log: step("update", "components:index:Net", "net", "", `, "inputs": {"size": 2}`), code: report.CodeComponentInputs},
		"an output's name": {
			log:  `{"sequence": 0, "resOutputsEvent": {"metadata": {"op": "same", "new": {"type": "pulumi:pulumi:Stack", "outputs": {"vpcId": "v"}}}}}`,
			code: report.CodeMissingOutput, expectedRemedy: "Rename vpcId", outputs: []string{"vpc_id"},
		},
	} {
		log, err := preview.ParseLog([]byte(c.log))
		if err != nil {
			t.Fatal(name, err)
		}
		check := newVerification(Target{Reports: []*report.Report{{Outputs: c.outputs}}}, nil)
		check.project = new(workspace.Project)
		check.evaluatePreview(log, nil)
		if got := check.Findings; len(got) != 1 || got[0].Code != c.code || !strings.Contains(got[0].Remedy, c.expectedRemedy) || finding.HasError(got) == (c.code == report.CodeComponentInputs) {
			t.Errorf("%s gives %+v, expected %s with %q", name, got, c.code, c.expectedRemedy)
		}
	}
}
