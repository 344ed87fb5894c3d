package outputs

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// writeReplaceDelta writes a delta that restores n independently of the outputs.
func (w *Writer) writeReplaceDelta(n *jsontree.Node, secret bool) {
	w.checkRawValue(n)
	if w.secretDepth > 0 {
		w.deltaContainsSecret, secret = true, false
	}
	if secret {
		w.secretCount++
		w.delta = append(w.delta, secretjson.StartMarker)
	}
	w.delta = append(n.AppendTo(append(w.delta, `{"replace":{"raw":`...)), "}}"...)
	if secret {
		w.delta = append(w.delta, secretjson.EndMarker)
	}
}

// writeSubstitute writes view as the value, and a delta that replaces it with raw.
func (w *Writer) writeSubstitute(view, raw *jsontree.Node, position valueContext) bool {
	start, secrets := len(w.delta), w.secretCount
	written := w.writeNode(view, position)
	w.delta = w.delta[:start]
	isOmitted := !written && !view.IsEmpty()
	w.writeReplaceDelta(raw, isOmitted || position.marks != nil || w.secretCount > secrets)
	return written
}

// writeDynamicValue writes a value that state stores together with its type.
func (w *Writer) writeDynamicValue(n *jsontree.Node, position valueContext) bool {
	value, raw := SplitDynamicValue(n, w.BareDynamics)
	if !w.BareDynamics {
		// A value without a type was written with a schema in which it was not dynamic, and is not wrapped.
		raw = n
	}
	position.shape = schema.UntypedShape
	return w.writeSubstitute(value, raw, position)
}

// SplitDynamicValue returns the dynamic value n without and with its {"value", "type"} wrapper. bare specifies that n has no wrapper.
func SplitDynamicValue(n *jsontree.Node, bare bool) (value, wrapper *jsontree.Node) {
	if !bare && len(n.Children) == 2 && n.GetMember("type") != nil && n.GetMember("value") != nil {
		return n.GetMember("value"), n
	}
	member, memberType := *n, inferType(n)
	member.Key, memberType.Key = []byte(`"value"`), []byte(`"type"`)
	return n, &jsontree.Node{Kind: jsontree.Object, Children: []jsontree.Node{member, memberType}}
}

// inferType returns the type that HCL infers for a literal, in cty's JSON form.
func inferType(n *jsontree.Node) jsontree.Node {
	names := [...]string{
		jsontree.Null: "dynamic", jsontree.Bool: "bool", jsontree.Number: "number",
		jsontree.String: "string", jsontree.Array: "tuple", jsontree.Object: "object",
	}
	name := jsontree.NewString(names[n.Kind])
	if n.Kind < jsontree.Array {
		return name
	}
	members := jsontree.Node{Kind: n.Kind, Children: make([]jsontree.Node, len(n.Children))}
	for i := range n.Children {
		members.Children[i] = inferType(&n.Children[i])
		members.Children[i].Key = n.Children[i].Key
	}
	return jsontree.Node{Kind: jsontree.Array, Children: []jsontree.Node{name, members}}
}

// writeMismatchedShape writes a value that has the shape of an earlier schema. The outputs get
// the part that the current shape can represent, and the delta restores the rest.
func (w *Writer) writeMismatchedShape(n *jsontree.Node, position valueContext) bool {
	if position.marks != nil {
		// The mark paths refer to the old shape.
		position.marks = tfstate.FullyMarked
		if w.secretDepth == 0 {
			return w.writeSecret(n, position)
		}
	}
	switch {
	case n.Kind == jsontree.Array && len(n.Children) <= 1:
		return w.writeFlattenedList(n, position)
	case position.shape.Kind.IsSequence():
		list := jsontree.Node{Kind: jsontree.Array}
		if !n.IsEmpty() {
			list.Children = []jsontree.Node{*n}
			list.Children[0].Key = nil
		}
		return w.writeSubstitute(&list, n, position)
	default:
		w.writeTypeMismatch(n)
		return false
	}
}

// writeTypeMismatch writes n to the delta only, since the current shape cannot represent it.
func (w *Writer) writeTypeMismatch(n *jsontree.Node) {
	w.writeReplaceDelta(n, !n.IsEmpty())
	if !n.IsEmpty() {
		w.Diags.Warnf(report.CodeOldShape, w.Address,
			"%s does not match the provider's current schema. The provider still receives it, "+
				"but programs cannot read it until `pulumi refresh`.", w.describePath())
	}
}
