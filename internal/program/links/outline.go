package links

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// Outline is a module's facts.Outline, with expressions.
type Outline struct {
	Variables, Locals, Outputs []Named
	Blocks                     []symbolic.Block
}

// Named is a variable, a local value or an output. Its Value is nil if that is null or not wholly known.
type Named struct {
	Name, Description string
	Value             *graph.Expr
}

// Outline gives the values of an outline, which may be nil, their expressions. Call it after Finish.
func (l *Linker) Outline(of *symbolic.Outline) *Outline {
	if of == nil {
		return nil
	}
	express := func(values []symbolic.NamedValue) []Named {
		named := make([]Named, len(values))
		for i := range values {
			named[i] = Named{values[i].Name, values[i].Description, l.aside(&values[i].Value)}
			if l.Copies.ContainsSecret([]byte(named[i].Description)) {
				named[i].Description = ""
			}
		}
		return named
	}
	return &Outline{express(of.Variables), express(of.Locals), express(of.Outputs), of.Blocks}
}

// Scalars returns the expressions of the scalars in a value, which may be nil, by their JSON. It
// leaves out those that are secret or take an output, and those that stand there with two origins.
func (l *Linker) Scalars(v *symbolic.Value) map[string]*graph.Expr {
	if v == nil {
		return nil
	}
	scalars := map[string]*graph.Expr{}
	v.Walk(func(part *symbolic.Value) {
		if part.Kind <= symbolic.Unknown || part.Kind >= symbolic.List {
			return
		}
		e := l.aside(part)
		text := string(e.Value.AppendTo(nil))
		if other, isRepeated := scalars[text]; e.ContainsSecret() || e.ListReferences() != nil || isRepeated && (other == nil || other.Setting != e.Setting) {
			e = nil
		}
		scalars[text] = e
	})
	return scalars
}

func (l *Linker) aside(v *symbolic.Value) *graph.Expr {
	n, isKnown := nodeOf(v)
	if !isKnown || n.IsNull() {
		return nil
	}
	r := resolver{Linker: l, isAside: true}
	return new(r.value(&n, v, place{inText: true}))
}

// nodeOf returns a value without the members that are null.
func nodeOf(v *symbolic.Value) (n jsontree.Node, isKnown bool) {
	switch v.Kind {
	case symbolic.Unknown:
		return n, false
	case symbolic.Null:
		return jsontree.Node{Raw: []byte("null")}, true
	case symbolic.Bool:
		return jsontree.Node{Kind: jsontree.Bool, Raw: []byte(v.Text)}, true
	case symbolic.Number:
		return jsontree.Node{Kind: jsontree.Number, Raw: []byte(v.Text)}, true
	case symbolic.String:
		return jsontree.NewString(v.Text), true
	}
	n.Kind = map[symbolic.Kind]jsontree.Kind{symbolic.List: jsontree.Array, symbolic.Object: jsontree.Object}[v.Kind]
	for i := range v.Children {
		child, isKnown := nodeOf(&v.Children[i])
		if !isKnown {
			return n, false
		}
		if v.Kind == symbolic.Object {
			child.Key = jsontree.AppendString(nil, v.Children[i].Name)
		}
		if v.Kind == symbolic.List || !child.IsNull() {
			n.Children = append(n.Children, child)
		}
	}
	return n, true
}
