package outputs

import (
	"bytes"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// Member is a non-null member of an object. Field is nil if the member is missing from the schema.
type Member struct {
	Node     *jsontree.Node
	Field    *schema.Field
	Priority inputPriority
}

func (w *Writer) writeObject(n *jsontree.Node, position valueContext) {
	base, renames := len(w.members), len(w.renames)
	for i := range n.Children {
		child := &n.Children[i]
		if !child.IsNull() {
			w.members = append(w.members, Member{Node: child, Field: position.shape.Fields[string(child.Name())]})
		}
	}
	end := len(w.members)
	if position.isInput {
		w.Selector.SelectInputs(w.members[base:end], len(w.path) == 0)
	}

	start := len(w.delta)
	w.delta = append(w.delta, `{"obj":{"ps":{`...)
	first := len(w.delta)
	w.writeBytes(position.isInput, '{')
	for i := base; i < end; i++ {
		m := w.members[i]
		w.path = append(w.path, pathStep{node: m.Node})
		if m.Field == nil {
			w.writeUnknownMember(m.Node, n, position.shape)
		} else {
			w.writeKnownMember(m, position)
		}
		w.path = w.path[:len(w.path)-1]
	}
	w.outputs = append(TrimTrailingComma(w.outputs), '}')
	if position.isInput {
		for _, f := range w.Selector.ListEmptyBlocks(position.shape, len(w.path) == 0) {
			if m := FindMember(w.members[base:end], f.Name); m == nil || m.Priority == NotInput {
				w.inputs = append(append(w.inputs, f.Key...), "[],"...)
			}
		}
		w.inputs = append(TrimTrailingComma(w.inputs), '}')
	}

	if len(w.delta) == first {
		w.delta = append(w.delta[:start], `{"obj":{`...)
	} else {
		w.delta = append(TrimTrailingComma(w.delta), "},"...)
	}
	if len(w.renames) > renames {
		w.delta = append(append(append(w.delta, `"renamed":{`...), TrimTrailingComma(w.renames[renames:])...), '}')
	}
	w.delta = append(TrimTrailingComma(w.delta), "}}"...)
	w.members, w.renames = w.members[:base], w.renames[:renames]
}

// TrimTrailingComma returns text without a final comma.
func TrimTrailingComma(text []byte) []byte { return bytes.TrimSuffix(text, []byte{','}) }

func (w *Writer) writeKnownMember(m Member, parent valueContext) {
	f := m.Field
	position := valueContext{f.Shape, parent.marks.GetChild(f.Name), parent.isInput && m.Priority != NotInput}
	if f.Secret {
		position.marks = tfstate.FullyMarked
	}
	outputs, inputs, entry := len(w.outputs), len(w.inputs), len(w.delta)
	w.writeBytes(position.isInput, f.Key...)
	w.delta = append(w.delta, f.Key...)
	afterKey := len(w.delta)
	if w.writeNode(m.Node, position) {
		if asset, isAsset := w.Assets[f]; isAsset {
			// The inputs keep the path, from which a program makes the asset.
			w.outputs = append(w.outputs[:outputs+len(f.Key)], asset.Encode(f, false)...)
			w.delta = append(w.delta[:afterKey], assetDeltas[f.Pulumi.Asset]...)
		}
		w.writeBytes(position.isInput, ',')
	} else {
		w.outputs, w.inputs = w.outputs[:outputs], w.inputs[:inputs]
	}
	w.endDeltaEntry(entry, afterKey)
	if f.Rename != nil {
		w.renames = append(append(w.renames, f.Rename...), ',')
	}
}

// writeUnknownMember writes an attribute that is missing from the schema to the delta only, for the provider's state upgrade.
func (w *Writer) writeUnknownMember(n, object *jsontree.Node, s *schema.Shape) {
	name := string(n.Name())
	key := name
	for s.Properties[key] != nil || isReserved(key) || key != name && object.GetMember(key) != nil {
		key += "_" + name
	}
	w.checkKey(n)
	path := strings.TrimPrefix(w.describePath(), "Attribute ")
	w.Unknown = append(w.Unknown, path)
	if HasNonZeroValue(n) {
		w.UnknownValues = append(w.UnknownValues, path)
	}
	w.delta = append(jsontree.AppendString(w.delta, key), ':')
	// Without a schema the value may be sensitive, so it is secret unless it is empty.
	w.writeReplaceDelta(n, !n.IsEmpty())
	w.delta = append(w.delta, ',')
	if schema.ToSnakeCase(key) != name {
		w.renames = append(append(append(jsontree.AppendString(w.renames, key), ':'), n.Key...), ',')
	}
}

// The property keys that the bridge reserves.
const (
	metaKey  = "__meta"
	deltaKey = "__pulumi_raw_state_delta"
	// DefaultsKey is the input that lists the properties whose values came from defaults.
	DefaultsKey = "__defaults"
)

func isReserved(key string) bool { return key == metaKey || key == deltaKey || key == DefaultsKey }

// HasNonZeroValue reports whether n is or contains a non-zero scalar.
func HasNonZeroValue(n *jsontree.Node) bool {
	return n.ContainsFunc(func(leaf *jsontree.Node) bool { return leaf.Kind < jsontree.Array && !leaf.IsZero() })
}
