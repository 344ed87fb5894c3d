package declare

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// place is where a value stands.
type place struct {
	// owner is nil for a stack output.
	owner *graph.Resource
	// property is the name of the innermost member, and attribute is what the schema says of it.
	property  string
	attribute *schema.Attribute
	// shape is nil where there is no schema.
	shape  *schema.Type
	secret bool
	// isKnown is set where the files say that the value is no reference, whatever it equals.
	isKnown bool
	// isCompared is set where the engine itself compares the value, and isAside for a value that nothing takes.
	isCompared, isAside bool
	// inText is set inside a string.
	inText bool
	// allowed are the resources that the value may refer to, and used those that it does.
	allowed, used map[*graph.Resource]bool
	// scalars are the expressions of values whose place in the files is not known.
	scalars map[string]*graph.Expr
}

func (at place) isTyped() bool { return at.shape != nil && at.shape.Kind == schema.Object }

func (at place) member(property string) place {
	at.property = property
	if !at.isTyped() {
		return at.element()
	}
	at.attribute = attributeNamed(at.shape, property)
	if at.attribute == nil {
		at.shape = nil
		return at
	}
	if at.shape = &at.attribute.Type; at.attribute.Pulumi.Flatten {
		return at.element()
	}
	return at
}

func attributeNamed(object *schema.Type, property string) *schema.Attribute {
	if i := slices.IndexFunc(object.Attributes, func(a *schema.Attribute) bool { return a.PulumiName() == property }); i >= 0 {
		return object.Attributes[i]
	}
	return nil
}

func (at place) element() place {
	if at.shape != nil {
		at.shape = at.shape.Elem
	}
	return at
}

// asFile returns the asset or archive at a path, where the package takes one. Elsewhere it returns the path.
func (at place) asFile(path *model.Expr) *model.Expr {
	if at.attribute == nil || at.attribute.Pulumi.Asset == "" {
		return path
	}
	return model.Call(map[schema.AssetKind]model.Kind{schema.Asset: model.Asset, schema.Archive: model.Archive}[at.attribute.Pulumi.Asset], path)
}

// add adds a member to an object that stands at this place. A secret map's keys are secrets too.
func (at place) add(object *model.Expr, name string, isSecretName bool, value *model.Expr) {
	m := model.Member{Name: name, Value: value}
	if object.Typed {
		a := attributeNamed(at.shape, name)
		m.Optional, m.Closed = a == nil || !a.Required, a != nil && a.Pulumi.Enum != nil
	} else if at.secret || isSecretName {
		m.Name, m.Key = "", hidden(new(jsontree.NewString(name)))
	}
	object.Members = append(object.Members, m)
}

// hidden returns a secret setting that has no name.
func hidden(n *jsontree.Node) *model.Expr {
	return &model.Expr{Kind: model.Configured, Setting: &model.Setting{Value: n, Secret: true}}
}

func (d *declarer) value(n *jsontree.Node, at place) *model.Expr {
	switch {
	case secretjson.IsEnvelope(n):
		return d.secret(secretjson.UnwrapSecret(n), at)
	case n.IsNull():
		return model.Null()
	case n.Kind == jsontree.Array:
		list := model.Call(model.List)
		for i := range n.Children {
			list.Parts = append(list.Parts, d.value(&n.Children[i], at.element()))
		}
		return list
	case n.Kind == jsontree.Object:
		object := &model.Expr{Kind: model.Object, Typed: at.isTyped()}
		for i := range n.Children {
			name := string(n.Children[i].Name())
			at.add(object, name, false, d.value(&n.Children[i], at.member(name)))
		}
		return object
	}
	if e := at.scalars[string(n.Raw)]; e != nil && !at.secret {
		at.scalars = nil
		return d.expr(e, at)
	}
	if n.Kind == jsontree.String {
		return d.text(n, at)
	}
	if at.secret {
		return hidden(n)
	}
	return &model.Expr{Value: n}
}

// secret declares a value of which nothing may be readable.
func (d *declarer) secret(n *jsontree.Node, at place) *model.Expr {
	at.secret = true
	if !n.IsNull() && n.Kind < jsontree.Array {
		return d.value(n, at)
	}
	// The engine compares a dynamic value itself, and tells one secret from a secret made of secrets.
	isWhole := n.Kind >= jsontree.Array && at.owner != nil && (at.shape == nil || at.shape.Kind == schema.Dynamic)
	if !isWhole {
		parts := d.value(n, at)
		if d.flat || n.IsEmpty() || parts.Holds(func(e *model.Expr) bool { return e.Typed || e.Kind == model.Reference }) {
			return model.Call(model.Secret, parts)
		}
	}
	return hidden(revealed(n))
}

func revealed(n *jsontree.Node) *jsontree.Node {
	if !n.ContainsFunc(secretjson.IsEnvelope) {
		return n
	}
	return secretjson.Text(secretjson.MarkEnvelopes(n).RemoveMarkers()).Parse()
}

func (d *declarer) text(n *jsontree.Node, at place) *model.Expr {
	if source, found := d.source(n, at); found {
		return d.reference(&graph.Expr{Resource: source.Resource, Path: []graph.Step{{Name: source.Property}}, Value: n}, at)
	}
	const exactDigits = 15
	switch text := n.Text(); {
	case at.secret:
		return hidden(n)
	case at.shape != nil && at.shape.Kind == schema.Number && len(text) > exactDigits && strings.Trim(text, "-0123456789") == "":
		// State keeps such a number exact as a string, but a program must give a number.
		return model.Number(text)
	default:
		return at.asFile(d.decoded(&model.Expr{Value: n}, at))
	}
}
