package links

import (
	"strconv"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

const idProperty = "id"

// target returns the instance that a link leads to, if the owner may refer to it.
func (r *resolver) target(link symbolic.Link) *Instance {
	if link.Variable != "" {
		return nil
	}
	target := r.byAddress[link.Instance.String()]
	if target == nil || target == r.owner || r.barred[target.Resource] {
		return nil
	}
	return target
}

// reference returns the output that a link names, with its stored value. It reports false if Pulumi has no such output.
func (r *resolver) reference(link symbolic.Link) (graph.Expr, bool) {
	target := r.target(link)
	if target == nil || len(link.Path) == 0 {
		return graph.Expr{}, false
	}
	e, found := target.output(link)
	if len(link.Path) == 1 && link.Path[0] == idProperty {
		// A bridge may keep Terraform's id under another name too. That serves where it is not the ID.
		isID := !found || e.Value.Kind == jsontree.String && e.Value.Text() == target.Resource.ID
		if isID || e.Path[0].Name == idProperty {
			return target.id(), true
		}
	}
	return e, found
}

func (in *Instance) id() graph.Expr {
	return graph.Expr{Kind: graph.Reference, Resource: in.Resource, Path: []graph.Step{{Name: idProperty}}, Value: newString(in.Resource.ID)}
}

// output follows a path of Terraform's through the schema and the stored outputs at once.
func (in *Instance) output(link symbolic.Link) (graph.Expr, bool) {
	e := graph.Expr{Kind: graph.Reference, Resource: in.Resource, Value: in.storedOutputs()}
	shape, isFlattened := in.Schema, false
	for i, name := range link.Path {
		step := graph.Step{Kind: graph.Key, Name: name}
		var next *jsontree.Node
		switch {
		case isFlattened:
			shape, isFlattened = shape.Elem, false
			continue
		case shape != nil && shape.Kind == schema.Object:
			attribute := shape.Attribute(name)
			if attribute == nil || attribute.Pulumi.Absent || attribute.Pulumi.Asset != "" {
				return e, false
			}
			step = graph.Step{Name: attribute.PulumiName()}
			if i == 0 && in.Aliases[name] != "" {
				step.Name = in.Aliases[name]
			}
			next, shape = e.Value.GetMember(step.Name), &attribute.Type
			isFlattened = attribute.Pulumi.Flatten && shape.Kind.IsSequence()
		case e.Value.Kind == jsontree.Array:
			isSet := link.InSet || shape != nil && shape.Kind == schema.Set
			step.Kind, next, shape = graph.Index, elementAt(e.Value, name, isSet), elementShape(shape)
		default:
			next, shape = e.Value.GetMember(name), elementShape(shape)
		}
		step.Secret = secretjson.IsEnvelope(next)
		e.Path, e.Value = append(e.Path, step), secretjson.UnwrapSecret(next)
		if e.Value.IsNull() || step.Kind == graph.Key && strings.HasSuffix(name, `\`) {
			// A preview takes a missing output for an unknown one. And no property path can end a key with a backslash.
			return e, false
		}
	}
	return e, true
}

func elementShape(shape *schema.Type) *schema.Type {
	if shape == nil {
		return nil
	}
	return shape.Elem
}

// elementAt returns a list's element, or nil. Pulumi may order a set otherwise than Terraform does.
func elementAt(list *jsontree.Node, position string, isSet bool) *jsontree.Node {
	i, err := strconv.Atoi(position)
	if err != nil || i < 0 || i >= len(list.Children) || isSet && len(list.Children) > 1 {
		return nil
	}
	return &list.Children[i]
}

// freeze lists the links of an origin, which may be nil. It reports whether n, which was made of them, may be a secret for it.
func (r *resolver) freeze(origin *symbolic.Origin, n *jsontree.Node) (mayBeSecret bool) {
	for _, link := range origin.CollectLinks() {
		sensitive, known := r.sensitivity(link)
		mayBeSecret = mayBeSecret || sensitive || !known && !isPlainlyID(n)
		if link.Variable == "" || sensitive {
			r.list(link)
		}
	}
	return mayBeSecret
}

func (r *resolver) list(link symbolic.Link) {
	entry := report.FrozenLink{Property: r.property, Source: r.source(link)}
	if r.listed == nil {
		r.listed = map[report.FrozenLink]bool{}
	}
	if !r.listed[entry] {
		r.listed[entry], r.frozen = true, append(r.frozen, entry)
	}
}

// source writes a link as Terraform does, as far as its keys are no secrets.
func (r *resolver) source(link symbolic.Link) string {
	text := "var." + link.Variable
	if link.Variable == "" {
		text = link.Instance.String()
	}
	for _, step := range r.publicPath(link) {
		switch {
		case isIndex(step):
			text += "[" + step + "]"
		case addr.IsName(step):
			text += "." + step
		default:
			text += "[" + addr.Quote(step) + "]"
		}
	}
	return text
}

func (r *resolver) publicPath(link symbolic.Link) []string {
	for i, step := range link.Path {
		if r.holdsCopy(step) {
			return link.Path[:i]
		}
	}
	return link.Path
}

func isIndex(step string) bool { return step != "" && strings.Trim(step, "0123456789") == "" }
