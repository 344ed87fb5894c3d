package links

import (
	"slices"
	"strconv"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// trigger returns the value whose change replaces the owner, or nil if the files say nothing of one.
func (r *resolver) trigger() *graph.Expr {
	r.property = "replacementTrigger"
	var own *graph.Expr
	if r.owner.ownTrigger != nil {
		e := r.value(r.owner.ownTrigger.Parse(), r.owner.TriggerOrigins, place{})
		own = &e
	}
	var watched []graph.Expr
	for _, link := range r.owner.TriggeredBy {
		values := r.watch(link)
		if values == nil {
			r.list(link)
		}
		watched = append(watched, values...)
	}
	switch {
	case watched == nil && r.owner.TriggerOrigins == nil:
		return nil
	case watched == nil:
		return own
	case own != nil:
		watched = append([]graph.Expr{*own}, watched...)
	}
	return &graph.Expr{Kind: graph.List, Parts: watched}
}

// watch returns values that change when Terraform would take a link of replace_triggered_by as changed.
func (r *resolver) watch(link symbolic.Link) []graph.Expr {
	if len(link.Path) > 0 {
		attribute, found := r.reference(link)
		if !found {
			return nil
		}
		return asScalars(attribute)
	}
	target := r.target(link)
	if target == nil {
		return nil
	}
	// A replacement changes the ID, and an update some input.
	values := []graph.Expr{target.id()}
	for _, input := range target.storedInputs().Elements() {
		name := string(input.Name())
		stored := target.storedOutputs().GetMember(name)
		output := secretjson.UnwrapSecret(stored)
		// A refresh may reorder a provider's collection, or turn an empty value into none.
		if output.IsEmpty() || output.Kind >= jsontree.Array && !target.Native || name == idProperty {
			continue
		}
		path := []graph.Step{{Name: name, Secret: secretjson.IsEnvelope(stored)}}
		values = append(values, asScalars(graph.Expr{Kind: graph.Reference, Resource: target.Resource, Path: path, Value: output})...)
	}
	return values
}

// asScalars returns an output as values that a program sends just as they are stored. A collection goes as its JSON.
// One with a null or a secret inside has no reliable JSON, and goes part by part.
func asScalars(output graph.Expr) []graph.Expr {
	switch {
	case output.Value.Kind < jsontree.Array:
		return []graph.Expr{output}
	case !output.Value.ContainsFunc(func(n *jsontree.Node) bool { return n.IsNull() || secretjson.IsEnvelope(n) }):
		return []graph.Expr{{Kind: graph.ToJSON, Value: newString(asJSON(output.Value)), Parts: []graph.Expr{output}}}
	}
	var values []graph.Expr
	for i := range output.Value.Children {
		child := &output.Value.Children[i]
		step := graph.Step{Kind: graph.Index, Name: strconv.Itoa(i), Secret: secretjson.IsEnvelope(child)}
		if output.Value.Kind == jsontree.Object {
			step.Kind, step.Name = graph.Key, string(child.Name())
		}
		part := output
		part.Path, part.Value = append(slices.Clip(output.Path), step), secretjson.UnwrapSecret(child)
		if !part.Value.IsNull() {
			values = append(values, asScalars(part)...)
		}
	}
	return values
}
