package outputs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// Writer encodes a value's outputs, inputs and delta in one traversal. It writes each key
// before the value, and truncates the buffers if the value is omitted.
type Writer struct {
	outputs, inputs, delta []byte
	// renames and members are stacks, with a segment for each open object.
	renames []byte
	members []Member
	path    []pathStep

	metas    metaCache
	Selector InputSelector
	// BareDynamics is set if dynamic values have no {"value", "type"} wrapper.
	BareDynamics bool

	// secretDepth is one more than the length of the path at which the open secret starts, or 0.
	secretDepth int
	// deltaContainsSecret is set if the delta contains part of the open secret.
	deltaContainsSecret bool
	secretCount         int
	// SecretScanner finds the state's secrets in unmarked values. SecretCopyAttributes lists the top-level attributes that contain one.
	SecretScanner        *secretscan.Scanner
	SecretCopyAttributes []string

	Address string
	Diags   diag.List
	// Unknown lists the paths of attributes that are missing from the schema.
	Unknown []string
	// UnknownValues lists those of them whose value is not zero.
	UnknownValues []string
	// Assets are the files that replace top-level attributes in the outputs.
	Assets map[*schema.Field]Asset
	// Rounded lists the top-level attributes that contain a number which Pulumi will round.
	Rounded []string
	// Incomplete is set if a schema attribute is missing from the stored object.
	Incomplete bool
}

// pathStep is a member or map entry if node has a key, and an element otherwise.
type pathStep struct {
	node  *jsontree.Node
	index int
	isKey bool
}

// valueContext is the schema shape and the sensitivity marks of the value being written.
type valueContext struct {
	shape *schema.Shape
	marks *tfstate.Marks
	// isInput is set if the value is written to the inputs too.
	isInput bool
}

// Reset prepares w for the object at address, and retains its buffers. copies becomes SecretScanner.
func (w *Writer) Reset(address string, copies *secretscan.Scanner) {
	*w = Writer{
		outputs: w.outputs[:0], inputs: w.inputs[:0], delta: w.delta[:0],
		renames: w.renames[:0], members: w.members[:0], path: w.path[:0],
		Address: address, SecretScanner: copies, metas: w.metas,
	}
}

func (w *Writer) writeBytes(input bool, text ...byte) {
	w.outputs = append(w.outputs, text...)
	if input {
		w.inputs = append(w.inputs, text...)
	}
}

// writeNode writes n, and its delta if it needs one. It writes no value and returns false if n has no Pulumi representation.
func (w *Writer) writeNode(n *jsontree.Node, position valueContext) bool {
	switch kind := position.shape.Kind; {
	case n.IsNull():
		return false
	case position.marks.IsFullyMarked() && w.secretDepth == 0:
		return w.writeSecret(n, position)
	case w.isSecretCopy(n, position.shape):
		w.recordSecretCopy()
		return w.writeSecret(n, position)
	case kind == schema.Dynamic:
		return w.writeDynamicValue(n, position)
	case n.Kind == jsontree.Array && position.shape.Flatten:
		position.shape = position.shape.Elem
		return w.writeFlattenedList(n, position)
	case n.Kind == jsontree.Array && (kind.IsSequence() || kind == schema.Untyped):
		w.writeCollection(n, position, "arr")
		return true
	case n.Kind == jsontree.Object && (kind == schema.Map || kind == schema.Untyped):
		w.writeCollection(n, position, "map")
		return true
	case n.Kind == jsontree.Object && kind == schema.Object:
		w.writeObject(n, position)
		return true
	case n.Kind < jsontree.Array && (kind.IsScalar() || kind == schema.Untyped):
		return w.writeScalar(n, position)
	default:
		return w.writeMismatchedShape(n, position)
	}
}

func (w *Writer) writeSecret(n *jsontree.Node, position valueContext) bool {
	outputs, inputs, delta := len(w.outputs), len(w.inputs), len(w.delta)
	w.secretCount++
	w.secretDepth, w.deltaContainsSecret = len(w.path)+1, false
	w.writeBytes(position.isInput, secretjson.StartMarker)
	written := w.writeNode(n, position)
	w.writeBytes(position.isInput, secretjson.EndMarker)
	w.secretDepth = 0
	if w.deltaContainsSecret {
		w.delta = append(slices.Insert(w.delta, delta, secretjson.StartMarker), secretjson.EndMarker)
	}
	if !written {
		w.outputs, w.inputs = w.outputs[:outputs], w.inputs[:inputs]
	}
	return written
}

// writeFlattenedList writes list as its only element. position is the context of that element.
func (w *Writer) writeFlattenedList(list *jsontree.Node, position valueContext) bool {
	switch {
	case len(list.Children) == 0:
		w.delta = append(w.delta, `{"plu":{}}`...)
		return false
	case len(list.Children) > 1:
		w.Diags.Errorf(report.CodeTooManyElements, w.Address,
			"%s has %d elements, but Pulumi accepts one. Remove the others in Terraform and apply, "+
				"or pass a --mapping of a provider version that accepts a list.", w.describePath(), len(list.Children))
		return false
	}
	start := len(w.delta)
	w.delta = append(w.delta, `{"plu":{"i":`...)
	inner := len(w.delta)
	w.path = append(w.path, pathStep{})
	written := w.writeNode(&list.Children[0], valueContext{position.shape, GetElementMarks(position.marks, list, 0), position.isInput})
	w.path = w.path[:len(w.path)-1]
	switch {
	case !written:
		// Recover turns a missing value into an empty list, so it cannot restore this one.
		w.delta = w.delta[:start]
		w.writeReplaceDelta(list, !list.Children[0].IsEmpty())
	case len(w.delta) == inner:
		w.delta = append(w.delta[:start], `{"plu":{}}`...)
	default:
		w.delta = append(w.delta, "}}"...)
	}
	return written
}

// writeCollection writes a list, a set or a map. kind is the delta's tag: "arr" or "map".
func (w *Writer) writeCollection(n *jsontree.Node, position valueContext, kind string) {
	isMap := n.Kind == jsontree.Object
	brackets := "[]"
	if isMap {
		brackets = "{}"
	}
	start := len(w.delta)
	w.delta = append(append(append(w.delta, `{"`...), kind...), `":{"el":{`...)
	first := len(w.delta)
	w.writeBytes(position.isInput, brackets[0])
	for i := range n.Children {
		child, entry := &n.Children[i], len(w.delta)
		if i > 0 {
			w.writeBytes(position.isInput, ',')
		}
		if isMap {
			w.checkKey(child)
			w.writeBytes(position.isInput, child.Key...)
			w.writeBytes(position.isInput, ':')
			w.delta = append(append(w.delta, child.Key...), ':')
		} else {
			w.delta = append(strconv.AppendInt(append(w.delta, '"'), int64(i), 10), `":`...)
		}
		inner := len(w.delta)
		w.path = append(w.path, pathStep{child, i, isMap})
		if !w.writeNode(child, valueContext{position.shape.Elem, GetElementMarks(position.marks, n, i), position.isInput}) {
			w.writeBytes(position.isInput, []byte("null")...)
		}
		w.path = w.path[:len(w.path)-1]
		if w.endDeltaEntry(entry, inner) && isMap {
			w.deltaContainsSecret = true
		}
	}
	w.writeBytes(position.isInput, brackets[1])
	switch {
	case len(w.delta) > first:
		w.delta = append(w.delta[:len(w.delta)-1], "}}}"...)
	case isMap:
		w.delta = append(w.delta[:start], `{"map":{}}`...)
	default:
		w.delta = w.delta[:start]
	}
}

// endDeltaEntry ends the delta entry that starts at entry with a comma, or drops it
// if nothing follows its key. It reports whether the entry is retained.
func (w *Writer) endDeltaEntry(entry, afterKey int) bool {
	if len(w.delta) == afterKey {
		w.delta = w.delta[:entry]
		return false
	}
	w.delta = append(w.delta, ',')
	return true
}

// GetElementMarks returns the sensitivity marks of child i of collection, whose own marks are marks.
func GetElementMarks(marks *tfstate.Marks, collection *jsontree.Node, i int) *tfstate.Marks {
	switch {
	case marks == nil || marks.IsFullyMarked():
		return marks
	case collection.Kind == jsontree.Object:
		return marks.GetChild(string(collection.Children[i].Name()))
	default:
		return marks.GetChild(strconv.Itoa(i))
	}
}

// describePath formats the current path for a diagnostic. It stops at a secret, whose keys are secret too.
func (w *Writer) describePath() string {
	steps := w.path
	if w.secretDepth > 0 {
		steps = steps[:w.secretDepth-1]
	}
	var text strings.Builder
	for _, step := range steps {
		switch {
		case step.node == nil || step.node.Key == nil:
			text.WriteString("[" + strconv.Itoa(step.index) + "]")
		case step.isKey || !addr.IsName(string(step.node.Name())):
			text.WriteString("[" + addr.Quote(string(step.node.Name())) + "]")
		default:
			text.WriteString("." + string(step.node.Name()))
		}
	}
	if text.Len() == 0 {
		return "The value"
	}
	return "Attribute " + strings.TrimPrefix(text.String(), ".")
}
