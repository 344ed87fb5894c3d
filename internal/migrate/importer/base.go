package importer

import (
	"fmt"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/naming"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// extractBaseResources moves from t.checkpoint to t.base the resources that `convert --base` copied from the stack, which may have
// changed or deleted them since. The root resource, and the providers and components that converted resources use, are retained.
func (t *task) extractBaseResources() {
	c := t.checkpoint
	t.base, t.fromBase = nil, map[string]bool{}
	for _, urn := range c.Notes.Base {
		t.fromBase[urn] = true
	}
	used := map[*graph.Resource]bool{}
	// A resource comes after its parent and its provider.
	for _, r := range slices.Backward(c.Resources) {
		if !t.fromBase[r.URN] || r.Kind == graph.Stack || used[r] && r.Kind != graph.Custom {
			used[r], used[r.Parent], used[r.Provider] = true, true, true
		}
	}
	c.Resources = slices.DeleteFunc(c.Resources, func(r *graph.Resource) bool {
		if r.Kind == graph.Stack && c.Notes.BaseOutputs != nil {
			r.Outputs = omitOutputs(r.Outputs, c.Notes.BaseOutputs)
		}
		isExtracted := !used[r] || t.fromBase[r.URN] && r.Kind == graph.Custom
		if isExtracted {
			t.base = append(t.base, r)
		}
		return isExtracted
	})
}

func omitOutputs(outputs secretjson.Text, names []string) secretjson.Text {
	var rest secretjson.Object
	for _, output := range outputs.Parse().Elements() {
		if name := string(output.Name()); !slices.Contains(names, name) {
			rest.Add(name, secretjson.MarkEnvelopes(&output))
		}
	}
	return rest.Text()
}

// matchesBase reports whether stored is the stack that --base was exported from: the two have an object in common.
func (t *task) matchesBase(stored *checkpoint.Checkpoint) bool {
	existing := naming.IndexByURN(stored.Resources)
	if slices.ContainsFunc(t.base, func(r *graph.Resource) bool {
		return r.Kind == graph.Custom && existing[r.URN] != nil && existing[r.URN].ID == r.ID
	}) {
		return true
	}
	// A base may contain only providers and components.
	return len(t.fromBase) > 0 && !slices.ContainsFunc(stored.Resources, func(r *graph.Resource) bool {
		return r.Kind == graph.Custom || !t.fromBase[r.URN]
	})
}

// relinkBase redirects the references between the converted resources and t.base to the current resources in stored.
func (t *task) relinkBase(stored *checkpoint.Checkpoint) error {
	existing := naming.IndexByURN(stored.Resources)
	replacements := map[*graph.Resource]*graph.Resource{}
	deletedCount := 0
	for _, r := range t.base {
		replacements[r] = existing[r.URN]
		if replacements[r] == nil {
			if r.Kind == graph.Custom && !r.Delete {
				deletedCount++
			}
			continue
		}
		for _, dependency := range r.Dependencies {
			if dependency.Kind == graph.Custom && !t.fromBase[dependency.URN] && existing[dependency.URN] == nil {
				replacements[r].Dependencies = append(replacements[r].Dependencies, dependency)
			}
		}
	}
	if deletedCount > 0 {
		t.warnf(report.CodeBaseChanged, "the stack no longer has %d of the resources of --base, and they are not restored. "+
			"Check that this is the stack that you exported", deletedCount)
	}
	for _, r := range t.checkpoint.Resources {
		r.Dependencies, r.After = relinkResources(r.Dependencies, replacements), relinkResources(r.After, replacements)
		parent, isExtracted := replacements[r.Parent]
		if isExtracted && parent == nil {
			return fmt.Errorf("the stack no longer has %s, the parent of %s. Export the stack, and convert again", r.Parent.URN, r.URN)
		}
		if isExtracted {
			r.Parent = parent
		}
	}
	return nil
}

// relinkResources replaces each of resources that is a key of replacements, and drops those that map to nil.
func relinkResources(resources []*graph.Resource, replacements map[*graph.Resource]*graph.Resource) []*graph.Resource {
	var kept []*graph.Resource
	for _, r := range resources {
		switch current, isExtracted := replacements[r]; {
		case !isExtracted:
			kept = append(kept, r)
		case current != nil:
			kept = append(kept, current)
		}
	}
	return kept
}
