package declare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// storedObject is the expression for an object of which no origin is known.
func storedObject(n *jsontree.Node) *graph.Expr {
	object := &graph.Expr{Kind: graph.Object, Parts: make([]graph.Expr, len(n.Elements()))}
	for i := range object.Parts {
		object.Parts[i] = graph.Expr{Kind: graph.Stored, Name: string(n.Children[i].Name()), Value: &n.Children[i]}
	}
	return object
}

func (d *declarer) expr(e *graph.Expr, at place) *model.Expr {
	at.isKnown = e.Kind != graph.Stored || at.isAside
	switch {
	case e.Kind <= graph.Stored && e.Secret:
		return d.secret(e.Value, at)
	case e.Kind <= graph.Stored:
		value := d.value(e.Value, at)
		value.Derived = e.Derived && value.Kind == model.Literal
		return value
	}
	at.secret = at.secret || e.Secret
	value := d.computed(e, at)
	if e.Kind > graph.Object {
		value = at.asFile(value)
	}
	if e.Secret && !e.IsImplicitlySecret() && (value.Kind != model.Configured || !value.Setting.Secret) {
		return model.Call(model.Secret, value)
	}
	return value
}

func (d *declarer) computed(e *graph.Expr, at place) *model.Expr {
	switch e.Kind {
	case graph.List:
		list := model.Call(model.List)
		for i := range e.Parts {
			list.Parts = append(list.Parts, d.expr(&e.Parts[i], at.element()))
		}
		return wholeOutput(list)
	case graph.Object:
		return d.object(e, at)
	case graph.Reference:
		return d.reference(e, at)
	case graph.Configured:
		return d.setting(e.Setting, at)
	case graph.Placeholder:
		placeholder := hidden(e.Value)
		placeholder.Setting.Doc = "Empty: Terraform never stored this value. Set it before you replace the resource or change the value's version."
		return placeholder
	}
	// Each part of a string says itself whether it is secret, and no schema describes it.
	inside := at
	inside.secret, inside.shape, inside.attribute, inside.inText = false, nil, nil, e.Kind == graph.Concat
	parts := make([]*model.Expr, len(e.Parts))
	for i := range parts {
		parts[i] = d.expr(&e.Parts[i], inside)
	}
	if e.Kind == graph.Concat {
		return d.decoded(model.Join(parts...), at)
	}
	kinds := map[graph.ExprKind]model.Kind{graph.ToJSON: model.JSON, graph.ToBase64: model.Base64, graph.FileHash: model.FileHash}
	return &model.Expr{Kind: kinds[e.Kind], Parts: parts, Value: e.Value}
}

func (d *declarer) object(e *graph.Expr, at place) *model.Expr {
	object := &model.Expr{Kind: model.Object, Typed: at.isTyped()}
	// The files show the keys of a stack's output, where nothing says that they are secret.
	keys := at
	keys.secret = at.secret && (d.flat || at.owner != nil)
	for i := range e.Parts {
		member := &e.Parts[i]
		value := d.expr(member, at.member(member.Name))
		keys.add(object, member.Name, member.SecretName, value)
		// The name of a setting would give a secret key away.
		if last := &object.Members[i]; last.Key != nil && value.Kind == model.Configured && value.Setting.Secret && strings.HasSuffix(value.Setting.Name, "-"+member.Name) {
			last.Value = hidden(value.Setting.Value)
		}
	}
	isHidden := func(part *model.Expr) bool { return part.Kind == model.Configured && part.Setting.Name == "" }
	if !d.flat && len(object.Members) > 0 && !slices.ContainsFunc(object.Members, func(m model.Member) bool { return m.Key == nil || !isHidden(m.Value) }) {
		return hidden(revealed(e.Value))
	}
	return object
}

func (d *declarer) reference(e *graph.Expr, at place) *model.Expr {
	if d.declared[e.Resource] == nil {
		// It is of an earlier wave, which this program cannot declare.
		return d.expr(&graph.Expr{Value: e.Value, Secret: e.IsImplicitlySecret()}, at)
	}
	at.used[e.Resource] = true
	reference := &model.Expr{Kind: model.Reference, Resource: d.declared[e.Resource], Value: revealed(e.Value)}
	shape := place{shape: d.schemas[e.Resource]}
	for i, step := range e.Path {
		if step.Kind == graph.Index {
			shape = shape.element()
		} else {
			shape = shape.member(step.Name)
		}
		a, isID := shape.attribute, i == 0 && step.Name == "id"
		isSure := isID || step.Kind != graph.Property || a != nil && !a.Block && (a.Required || a.Computed || a.ReadOnly)
		reference.Path = append(reference.Path, model.Step{Kind: step.Kind, Name: step.Name, Optional: !isSure})
	}
	reference.Type = model.TypeOfValue(reference.Value).With(true, false)
	if t := shape.shape; t != nil && (t.UnwrapCollections().Kind == schema.Object || t.Kind == schema.Dynamic) {
		reference.Type = &model.Type{Kind: model.AnyType, Output: true}
	}
	return reference
}

func (d *declarer) setting(s *graph.Setting, at place) *model.Expr {
	if s.Variable == symbolic.Workspace && s.Inlinable && s.Value.Text() == d.Stack {
		return model.Call(model.StackName)
	}
	if output := d.outputOfAnotherStack(s, at); output != nil {
		return output
	}
	if d.settings[s] == nil {
		d.settings[s] = &model.Setting{
			Name: s.Name, Doc: cmp.Or(d.description(s.Variable), "In Terraform: "+s.Source), Value: s.Value, Secret: s.Secret, Inlinable: s.Inlinable,
		}
		if s.Name == s.Variable && !d.flat {
			// The name says where it came from.
			d.settings[s].Doc = d.description(s.Variable)
		}
	}
	return &model.Expr{Kind: model.Configured, Setting: d.settings[s]}
}

func (d *declarer) description(variable string) string {
	if root := d.Outlines[""]; root != nil {
		for _, v := range root.Variables {
			if v.Name == variable {
				return v.Description
			}
		}
	}
	return ""
}
