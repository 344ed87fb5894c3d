package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/pipeline"
)

func TestWriteOmitsMessagesAndSecretKeysAndEscapesMarkup(t *testing.T) {
	summary := &batch.Summary{Dir: t.TempDir(), Stacks: []batch.StackSummary{{Name: batch.Name{Project: "p", Stack: "dev"}, Checkpoint: "c", Report: "r"}}}
	const keyed = `module.m["hid\"den"].t.r`
	path, err := Write(summary, []*pipeline.StackStatus{{
		StackSummary: &summary.Stacks[0],
		ProgressRecord: &pipeline.ProgressRecord{Import: pipeline.StepResult{Passed: true}, Verify: pipeline.StepResult{Findings: []finding.Finding{
			{Severity: report.SeverityError, Code: report.CodePreviewFailed, Address: "urn:pulumi:dev::p::t::m-hid", Cause: "quoted-value", Remedy: "quoted-value"},
		}}},
		Converted: &report.Report{
			Resources: []report.Resource{
				{Address: keyed, URN: "urn:pulumi:dev::p::t::m-hid", Reason: "quoted-value"},
				{Address: "t.</script><b>\u202e", URN: "urn:shown", Frozen: []report.FrozenLink{{Property: "id", Source: keyed + ".id"}}},
			},
			Diagnostics: []report.Diagnostic{{Severity: report.SeverityWarning, Code: string(report.CodeSecretInName), Address: keyed, Message: "quoted-value"}},
		},
	}})
	if err != nil {
		t.Fatal(err)
	}
	page := string(testkit.ReadFile(t, path))
	for text, isExpected := range map[string]bool{
		"quoted-value": false, "m-hid": false, `"hid\`: false, "</script><b>": false, "\u202e": false, "://": false,
		"urn:shown": true, `data-stage="verify failed"`: true, "default-src &#39;none&#39;": true,
	} {
		if strings.Contains(page, text) != isExpected {
			t.Errorf("page contains %q: expected %t", text, isExpected)
		}
	}
}

func TestDiagramOrdersConsumersBeforeProducers(t *testing.T) {
	newProducer := func(project, stack string, consumers ...string) batch.StackSummary {
		s := batch.StackSummary{Name: batch.Name{Project: project, Stack: stack}}
		for _, consumer := range consumers {
			s.Consumers = append(s.Consumers, batch.Consumer{Stack: consumer})
		}
		return s
	}
	stacks := []batch.StackSummary{newProducer("net", "a", "db/a", "web/a"), newProducer("db", "a", "web/a"), newProducer("x", "a", "y/a"), newProducer("y", "a", "x/a")}
	few := newDiagram(stacks)
	testkit.ExpectEqual(t, "steps", few.Steps, [][]string{{"web/a", "y/a"}, {"db/a", "x/a"}, {"net/a"}})
	testkit.ExpectEqual(t, "arrows", len(few.Arrows), 5)

	for i := range 100 {
		stacks = append(stacks, newProducer("net", fmt.Sprint(i), fmt.Sprint("app", i, "/a")))
	}
	if many := newDiagram(stacks); !many.ShowsProjects || len(many.Boxes) > maxBoxCount || len(many.Boxes)+many.OmittedCount != 105 {
		t.Errorf("the diagram has %d boxes, and omits %d", len(many.Boxes), many.OmittedCount)
	}
}
