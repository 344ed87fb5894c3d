package convert

import (
	"cmp"
	"context"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/naming"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

func readPreview(text []byte, project string) (steps []preview.Step, diags diag.List) {
	log, err := preview.ParseLog(text)
	switch {
	case err != nil:
		diags.Errorf(report.CodeMatch, "", "The preview cannot be used: %v. Create it with `pulumi preview --json > FILE`, on an empty stack.", err)
	case len(log.Errors) > 0 || len(log.Steps) == 0:
		diags.Errorf(report.CodeMatch, "",
			"The preview failed, so it does not show the whole program. Fix what `pulumi preview` reports, and run it again.")
	case !strings.Contains(log.Steps[0].URN, "::"+project+"::"):
		diags.Errorf(report.CodeMatch, "", "The preview belongs to another project than %s. Correct --project, or preview the right program.", project)
	default:
		steps = log.Steps
	}
	return steps, diags
}

// matchProgram builds a name map from the resource names in r.program. An instance without a unique match fails.
func matchProgram(ctx context.Context, instances []instance, r *request, problems *diagnosticCollector) *naming.NameMap {
	var candidates []*naming.MatchInstance
	byAddress := map[string][]*instance{}
	for i := range instances {
		in := &instances[i]
		if in.Plan == nil {
			continue
		}
		byAddress[in.Address] = append(byAddress[in.Address], in)
		if !in.bound.Resource.Delete {
			candidates = append(candidates, &naming.MatchInstance{
				Resource: in.bound.Resource, Names: naming.ListCandidateNames(in.State.Addr), Configuration: in.Config.Address, Omitted: in.bound.Omitted,
			})
		}
	}
	names, diags := naming.MatchProgram(ctx, candidates, r.program, cmp.Or(r.nameMap, new(naming.NameMap)))
	for _, d := range diags {
		switch failed := byAddress[d.Address]; {
		case d.Severity != report.SeverityError || failed == nil:
			problems.add(diag.List{d})
		case !failed[0].bound.Omitted:
			problems.addForInstance(failed[0], diag.List{d})
			for _, in := range failed {
				in.status, in.reason, in.bound.Omitted = report.StatusFailed, d.Message, true
			}
		}
	}
	return names
}
