package naming

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// MergeResources appends added to base. It reuses the root, providers and components of base, and rejects any other duplicate URN.
// Equal IDs denote the same object, except in the packages listed in stateless, whose resources exist only in state.
func MergeResources(base, added []*graph.Resource, urnPrefix string, stateless []string) ([]*graph.Resource, diag.List) {
	var diags diag.List
	if i := slices.IndexFunc(base, func(r *graph.Resource) bool { return !strings.HasPrefix(r.URN, urnPrefix) }); i >= 0 {
		diags.Errorf(report.CodeBaseMismatch, "", "The base stack contains %s, whose project or stack differs from %s. "+
			"Export the intended stack, or correct --project and --stack.", base[i].URN, urnPrefix)
		return nil, diags
	}
	existing := IndexByURN(base)
	owners := indexObjects(base, stateless)
	reused := map[*graph.Resource]*graph.Resource{}
	merged := slices.Clone(base)
	for _, r := range added {
		old := existing[r.URN]
		if old == nil {
			if owner := owners.findSameObject(r); owner != nil {
				diags.Errorf(report.CodeObjectTaken, cmp.Or(r.Address, r.URN), "The stack already contains this object as %s, and removing either resource would delete the object. "+
					"Omit it with --exclude. To import it under a new name, first remove the old resource with `pulumi state delete --force`.", owner.URN)
			}
			merged = append(merged, r)
			continue
		}
		reused[r] = old
		switch {
		case r.FromCheckpoint && r.Kind == graph.Custom && r.ID == old.ID && !r.Delete:
			// A checkpoint that was converted with --base also contains the stack's existing resources.
		case r.Kind == graph.Custom || old.Kind != r.Kind:
			diags.Errorf(report.CodeURNTaken, cmp.Or(r.Address, r.URN), "The stack already contains %s. If that is this resource, omit it with --exclude; "+
				"if not, assign it a different name in a name map.", r.URN)
		case r.Kind == graph.Provider:
			CheckProviderConflict(old, r, &diags)
			old.Inputs = removeTypeFilters(old.Inputs, r.Inputs)
		case r.Kind == graph.Component:
			old.Address = r.Address
		case r.Kind == graph.Stack:
			old.Outputs = mergeOutputs(old, r, &diags)
		}
	}
	for _, r := range merged[len(base):] {
		r.Parent, r.Provider = cmp.Or(reused[r.Parent], r.Parent), cmp.Or(reused[r.Provider], r.Provider)
		for _, references := range [][]*graph.Resource{r.Dependencies, r.After, r.ReplaceWith} {
			for i, other := range references {
				references[i] = cmp.Or(reused[other], other)
			}
		}
	}
	return merged, diags
}

// IndexByURN indexes the resources that are not pending deletion.
func IndexByURN(resources []*graph.Resource) map[string]*graph.Resource {
	index := make(map[string]*graph.Resource, len(resources))
	for _, r := range resources {
		if !r.Delete {
			index[r.URN] = r
		}
	}
	return index
}

// mergeOutputs returns the outputs of old, plus the outputs of added that old is missing.
func mergeOutputs(old, added *graph.Resource, diags *diag.List) secretjson.Text {
	if added.Outputs == nil {
		return old.Outputs
	}
	var outputs secretjson.Object
	stored := old.Outputs.Parse()
	for _, output := range stored.Elements() {
		outputs.Add(string(output.Name()), secretjson.MarkEnvelopes(&output))
	}
	for _, output := range added.Outputs.Parse().Elements() {
		name := string(output.Name())
		if stored.GetMember(name) == nil {
			outputs.Add(name, secretjson.MarkEnvelopes(&output))
		} else if preview.ValuesDiffer(stored.GetMember(name), &output) {
			diags.Warnf(report.CodeOutputKept, "output."+name, "The stack has an output of this name with a different value, which is preserved. Rename one of the two outputs.")
		}
	}
	return outputs.Text()
}
