// Package outputs translates a resource's stored attributes into Pulumi's outputs and raw state delta, in a single traversal.
// The traversal also infers inputs from stored values, for use without a configuration.
//
// It maintains two invariants. The bridge's Recover function, applied to the outputs and the delta, returns the
// attributes, except those that a provider rule adjusted. And the outputs match the current schema: the delta replaces
// a value only if the schema does not declare it, declares it dynamic, or specifies another shape or kind.
package outputs

import (
	"bytes"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// WriteResource translates a resource's attributes. object supplies the value of __meta.
// inferredInputs are the stored values that w.Selector selects, for a resource without a configuration.
func (w *Writer) WriteResource(attributes *jsontree.Node, plan *schema.Plan, marks *tfstate.Marks, object *tfstate.Object) (outputs, inferredInputs secretjson.Text) {
	w.Selector.resolveCrossBlockConstraints(attributes, plan.CrossBlockConstraints)
	w.writeObject(attributes, valueContext{plan.Root, marks, true})
	text := w.outputs[:len(w.outputs)-1]
	if len(text) > 1 {
		text = append(text, ',')
	}
	text = append(append(text, `"`+metaKey+`":`...), w.metas.getMeta(object, w.SecretScanner)...)
	w.outputs = append(append(append(text, `,"`+deltaKey+`":`...), w.delta...), '}')
	return bytes.Clone(w.outputs), bytes.Clone(w.inputs)
}

// WriteValue returns the Pulumi value of n, without a delta.
func (w *Writer) WriteValue(n *jsontree.Node, s *schema.Shape, marks *tfstate.Marks) secretjson.Text {
	w.outputs = w.outputs[:0]
	if !w.writeNode(n, valueContext{shape: s, marks: marks}) {
		return secretjson.Text("null")
	}
	return bytes.Clone(w.outputs)
}

// WriteDynamic returns the Pulumi value of a dynamic attribute, and a string that contains its Terraform type as JSON.
func (w *Writer) WriteDynamic(n *jsontree.Node, marks *tfstate.Marks) (value, ctyType secretjson.Text) {
	bare, wrapper := SplitDynamicValue(n, w.BareDynamics)
	w.path = append(w.path, pathStep{node: n})
	value = w.WriteValue(bare, schema.UntypedShape, marks)
	w.path = w.path[:0]
	// A type repeats the keys of an object, which can contain a secret.
	typeText := jsontree.NewString(string(wrapper.GetMember("type").AppendTo(nil)))
	return value, w.WriteValue(&typeText, schema.UntypedShape, nil)
}

// InferInput returns the input that a stored value implies without a configuration, or nil if there is none. It does not modify w.
func (w *Writer) InferInput(n *jsontree.Node, s *schema.Shape, marks *tfstate.Marks) secretjson.Text {
	nested := Writer{Selector: w.Selector, SecretScanner: w.SecretScanner, BareDynamics: w.BareDynamics, path: []pathStep{{}}}
	if !nested.writeNode(n, valueContext{shape: s, marks: marks, isInput: true}) {
		return nil
	}
	return nested.inputs
}
