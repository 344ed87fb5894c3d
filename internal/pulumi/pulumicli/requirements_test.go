package pulumicli

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

func TestReplaceWithRequiresANewerCLI(t *testing.T) {
	expected := []Requirement{requirementReplaceWith}
	testkit.ExpectEqual(t, "report", ListReportRequirements(&report.Report{Resources: []report.Resource{{ReplaceWith: []string{"a.b"}}}}), expected)
	testkit.ExpectEqual(t, "checkpoint", ListResourceRequirements([]*graph.Resource{{ReplaceWith: []*graph.Resource{{}}}}), expected)
}
