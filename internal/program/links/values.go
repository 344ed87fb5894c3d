package links

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// resolver makes the expressions of one resource, or of the stack's outputs.
type resolver struct {
	*Linker
	// owner is nil for the outputs.
	owner *Instance
	// barred are resources that the owner must not refer to.
	barred map[*graph.Resource]bool
	// property is the input or output that is being resolved.
	property string
	frozen   []report.FrozenLink
	listed   map[report.FrozenLink]bool
	// isAside is set for a value that no resource takes. It changes no setting.
	isAside bool
}

// place is where a value stands.
type place struct {
	// inText is set for a part of a string, which is never matched by value, and hidden by itself if it is secret.
	inText bool
	// hidden makes every literal secret, and byLeaf rules out references to whole collections.
	hidden, byLeaf bool
	// inSecret is set inside a secret, no part of which may become a readable setting.
	inSecret bool
}

func (r *resolver) properties(values *jsontree.Node, origins *symbolic.Value) *graph.Expr {
	object := &graph.Expr{Kind: graph.Object, Value: values, Parts: make([]graph.Expr, len(values.Elements()))}
	for i := range object.Parts {
		value := &values.Children[i]
		r.property = string(value.Name())
		object.Parts[i] = r.value(value, origins.FindMember(r.property), place{})
		object.Parts[i].Name = r.property
	}
	return object
}

// value returns the expression for n, which v says the origin of. It is n's literal wherever the two disagree.
func (r *resolver) value(n *jsontree.Node, v *symbolic.Value, at place) graph.Expr {
	isSecret := secretjson.IsEnvelope(n)
	n = secretjson.UnwrapSecret(n)
	var e graph.Expr
	switch {
	case v == nil || v.Kind <= symbolic.Unknown:
		e = r.literal(n, v, at)
		if !at.inText && !n.IsNull() {
			e.Kind = graph.Stored
		}
	case n.Kind == jsontree.Array && v.Kind == symbolic.List, n.Kind == jsontree.Object && v.Kind == symbolic.Object:
		e = r.collection(n, v, at, isSecret)
	case v.Kind == symbolic.List && len(v.Children) == 1 && n.Kind < jsontree.Array:
		// Policy documents write a list of one as its element.
		e = r.value(n, &v.Children[0], at)
	case n.Kind >= jsontree.Array || n.IsNull() || v.Kind >= symbolic.List || v.Text != n.Text():
		e = r.literal(n, v, at)
	default:
		e = r.scalar(n, v, at, isSecret)
	}
	e.Secret = e.Secret || isSecret
	return e
}

// literal gives up on a value's links.
func (r *resolver) literal(n *jsontree.Node, v *symbolic.Value, at place) graph.Expr {
	e := graph.Expr{Value: n, Secret: at.hidden || at.inText && r.holdsCopy(string(n.AppendTo(nil)), n.Text())}
	if v != nil {
		e.Derived = r.NameAll && v.Computed
		v.Walk(func(part *symbolic.Value) {
			mayBeSecret := r.freeze(part.Origin, n)
			e.Secret = e.Secret || mayBeSecret || part.Sensitive
		})
	}
	e.Secret = e.Secret && !n.IsEmpty()
	return e
}

func (r *resolver) holdsCopy(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return r.Copies.ContainsSecret([]byte(text)) })
}

func (r *resolver) collection(n *jsontree.Node, v *symbolic.Value, at place, isSecret bool) graph.Expr {
	if isSecret && r.owner != nil && r.owner.Native {
		// The engine tells one secret from a secret made of secrets.
		return r.literal(n, v, at)
	}
	if v.Origin != nil && v.Origin.Kind == symbolic.Whole && !at.byLeaf {
		if reference, found := r.reference(v.Origin.Link); found && isSameCollection(reference.Value, n) {
			return reference
		}
	}
	if v.Origin != nil && (v.Origin.Kind == symbolic.Derived || len(v.Children) == 0) {
		r.freeze(v.Origin, n)
	}
	e := graph.Expr{Kind: graph.List, Value: n, Parts: make([]graph.Expr, len(n.Children))}
	if n.Kind == jsontree.Object {
		e.Kind = graph.Object
	}
	// Terraform marks an output as a whole, so that says nothing of its keys.
	judgesKeys := at.inText || r.owner == nil && (isSecret || at.inSecret)
	hasSecretKeys := judgesKeys && e.Kind == graph.Object && (slices.ContainsFunc(v.Variables, r.Secrecy.IsSensitiveVariable) || !at.inText && isLinked(v))
	partners, unpaired := pair(n, v)
	at.inSecret = at.inSecret || isSecret
	for i := range n.Children {
		part := &e.Parts[i]
		*part = r.value(&n.Children[i], partners[i], at)
		if e.Kind == graph.Object {
			part.Name = string(n.Children[i].Name())
			part.SecretName = hasSecretKeys || judgesKeys && r.holdsCopy(part.Name)
		}
	}
	for _, lost := range unpaired {
		r.literal(n, lost, at)
	}
	if isSecret && e.IsConstant() && !e.ContainsFunc(func(part *graph.Expr) bool { return part.Kind == graph.Stored }) {
		return graph.Expr{Value: n}
	}
	return e
}

// isLinked reports whether a map's keys may come from outside the files: it is another's whole, or an element is found under its own key there.
func isLinked(v *symbolic.Value) bool {
	return v.Origin != nil || slices.ContainsFunc(v.Children, func(child symbolic.Value) bool {
		return child.Origin != nil && (child.Origin.Kind == symbolic.Derived || len(child.Origin.Link.Path) > 1 && slices.Contains(child.Origin.Link.Path, child.Name))
	})
}

// pair returns the origin of each of n's children, or nil, and the origins that are left over.
// A provider may have sorted a list, so scalars pair up by their texts before their positions.
func pair(n *jsontree.Node, v *symbolic.Value) (partners, unpaired []*symbolic.Value) {
	candidates := map[string][]int{}
	for j := range v.Children {
		switch child := &v.Children[j]; {
		case v.Kind == symbolic.Object:
			candidates[child.Name] = []int{j}
		case child.Kind > symbolic.Unknown && child.Kind < symbolic.List:
			candidates[child.Text] = append(candidates[child.Text], j)
		}
	}
	partners = make([]*symbolic.Value, len(n.Children))
	taken := make([]bool, len(v.Children))
	for i := range n.Children {
		child := secretjson.UnwrapSecret(&n.Children[i])
		key := child.Text()
		if v.Kind == symbolic.Object {
			key = string(n.Children[i].Name())
		} else if child.IsNull() || child.Kind >= jsontree.Array {
			continue
		}
		if same := candidates[key]; len(same) > 0 {
			partners[i], taken[same[0]], candidates[key] = &v.Children[same[0]], true, same[1:]
		}
	}
	for j := range v.Children {
		switch {
		case taken[j]:
		case v.Kind == symbolic.List && j < len(partners) && partners[j] == nil:
			partners[j] = &v.Children[j]
		default:
			unpaired = append(unpaired, &v.Children[j])
		}
	}
	return partners, unpaired
}

// isSameCollection reports whether two collections hold the same scalars. Deeper ones have types that differ by resource.
func isSameCollection(a, b *jsontree.Node) bool {
	if a.Kind != b.Kind || len(a.Children) != len(b.Children) || len(a.Children) == 0 {
		return false
	}
	for i := range a.Children {
		mine, other := &a.Children[i], &b.Children[i]
		if a.Kind == jsontree.Object {
			other = b.GetMember(string(mine.Name()))
		}
		if other.IsNull() || mine.Kind >= jsontree.Array || mine.Kind != other.Kind || mine.Text() != other.Text() {
			return false
		}
	}
	return true
}

func (r *resolver) scalar(n *jsontree.Node, v *symbolic.Value, at place, isSecret bool) graph.Expr {
	var e graph.Expr
	switch {
	case v.Origin == nil:
	case v.Origin.Kind == symbolic.Whole:
		e = r.whole(n, v, at, isSecret)
	case n.Kind != jsontree.String:
	case v.Origin.Kind == symbolic.Placeholder:
		e.Kind = graph.Placeholder
	default:
		at.inText = true
		at.inSecret = at.inSecret || isSecret || v.Sensitive || r.NameAll && r.holdsCopy(n.Text())
		e = r.text(n, v.Origin, at)
		if (isSecret || v.Sensitive) && !at.hidden && e.Kind != graph.Literal && !e.IsImplicitlySecret() {
			// No part says why the whole is secret, so any may be.
			at.hidden = true
			e = r.text(n, v.Origin, at)
		}
	}
	if e.Kind == graph.Literal {
		return r.literal(n, v, at)
	}
	e.Value = n
	return e
}

// whole returns the expression for a scalar that is another's value, or a Literal if there is none.
func (r *resolver) whole(n *jsontree.Node, v *symbolic.Value, at place, isSecret bool) graph.Expr {
	source, found := r.setting(n, v, isSecret)
	if !found && r.NameAll && !at.inSecret {
		source, found = r.plainSetting(n, v, isSecret)
	}
	if !found {
		source, found = r.reference(v.Origin.Link)
	}
	switch {
	case !found || source.Value.Kind >= jsontree.Array || source.Value.Text() != n.Text():
		return graph.Expr{}
	case source.Value.Kind == n.Kind:
		return source
	case n.Kind == jsontree.String && asJSON(source.Value) == n.Text():
		return graph.Expr{Kind: graph.ToJSON, Parts: []graph.Expr{source}}
	default:
		return graph.Expr{}
	}
}
