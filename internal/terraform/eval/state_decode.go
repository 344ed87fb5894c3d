package eval

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// decodeContext contains the origin, type and sensitivity of the stored value being decoded.
type decodeContext struct {
	origin *symbolic.Origin
	// typ is cty.NilType if it is not known.
	typ       cty.Type
	sensitive *tfstate.Marks
	// hasExactType is set if typ comes from the state itself, so that no attribute can be missing.
	hasExactType bool
	// hasBareDynamics is set if dynamic values are stored without their types.
	hasBareDynamics bool
	// inArray is set for an element of an array.
	inArray bool
}

func (s *scope) evalStoredInstance(o *storedObject, b *module.Block, key addr.Key) *value {
	v := s.decodeAttributes(o)
	if !v.isMapping() {
		return v
	}
	var documents []string
	if s.input.ListDocumentAttributes != nil && o.Addr.Data && o.Provider != nil {
		documents = s.input.ListDocumentAttributes(o.Provider.Provider, o.Addr.Type)
	}
	load := v.load
	v.load = func(i int) *value {
		switch name := v.keys[i]; {
		case slices.Contains(documents, name):
			return s.runIsolated(func() *value {
				return traceDocument(load(i), s.evalBody(b, s.bindIteration(b, key), resourceMetaSchema))
			})
		case o.Addr.Data && o.Addr.Type == tfeOutputsType && name == "values":
			return load(i).addMarks(marks{secrecy: sensitive})
		case o.Addr.Data && o.Addr.Type == remoteStateType && name == "outputs":
			return unlinkDefaultOutputs(load(i), v.findMember("defaults"))
		}
		return s.classifyAttribute(o.Addr, b, key, v.keys[i], load(i))
	}
	return v
}

func (e *Evaluation) decodeAttributes(o *storedObject) *value {
	context := decodeContext{origin: &symbolic.Origin{Link: symbolic.Link{Instance: o.Addr}}, sensitive: o.Sensitive, hasBareDynamics: e.input.State.UntypedDynamics}
	if e.input.GetResourceType != nil && !o.Addr.Data && o.Provider != nil {
		context.typ = e.input.GetResourceType(o.Provider.Provider, o.Addr.Type)
	}
	attributes := o.Attributes
	if id, has := o.Flat["id"]; has && attributes == nil {
		// Terraform 0.11 stored neither types nor nulls.
		attributes = append(jsontree.AppendString([]byte(`{"id":`), id), '}')
	}
	node, err := jsontree.Parse(attributes)
	if err != nil || node.Kind != jsontree.Object {
		return newUnknown("the stored attributes of %s cannot be parsed", o.Addr.FormatResource())
	}
	v := decodeObject(node, context)
	v.origin, v.mayHaveMoreKeys = context.origin, true
	return v
}

// unlinkDefaultOutputs assigns a Derived origin to each remote state output that equals its entry in defaults, and so may be the default.
func unlinkDefaultOutputs(outputs, defaults *value) *value {
	if !outputs.isMapping() || defaults == nil || !defaults.isMapping() || len(defaults.items) == 0 {
		return outputs
	}
	v := newLazyCollection(outputs.kind, len(outputs.items), outputs.keys, func(i int) *value {
		output, fallback := outputs.loadItem(i), defaults.findMember(outputs.keys[i])
		if fallback == nil || summarizeValues(output, fallback).isTooLarge() || !output.toCty().RawEquals(fallback.toCty()) {
			return output
		}
		return wrapDerived(output.toCty(), output)
	})
	v.mayHaveMoreKeys = outputs.mayHaveMoreKeys
	return v.addMarks(outputs.marks)
}

func (context decodeContext) newChildContext(step string, t cty.Type, container valueKind) decodeContext {
	context.origin = newChildOrigin(context.origin.Link, step, container == kindSet || container == kindListOrSet)
	context.typ, context.sensitive, context.inArray = t, context.sensitive.GetChild(step), container < kindObject
	return context
}

func decodeNode(n *jsontree.Node, context decodeContext) *value {
	if inner, t, isWrapped := unwrapDynamic(n, context); isWrapped {
		n, context.typ, context.hasExactType, context.hasBareDynamics = inner, t, true, true
	}
	var v *value
	switch n.Kind {
	case jsontree.Array:
		v = decodeArray(n, context)
	case jsontree.Object:
		v = decodeObject(n, context)
	case jsontree.Null:
		v = &value{kind: kindNull, ctyValue: null.ctyValue}
		if context.typ != cty.NilType {
			v.ctyValue = cty.NullVal(context.typ)
		}
	default:
		v = decodeScalar(n)
	}
	v.origin = context.origin
	if context.sensitive.IsFullyMarked() {
		v.marks.secrecy = sensitive
	}
	return v
}

func decodeScalar(n *jsontree.Node) *value {
	switch n.Kind {
	case jsontree.Bool:
		return newScalar(cty.BoolVal(n.Text() == "true"))
	case jsontree.String:
		return newString(n.Text())
	}
	number, err := cty.ParseNumberVal(n.Text())
	if err != nil {
		return newSizeLimitValue()
	}
	return wrapCty(number, nil, "")
}

// unwrapDynamic returns the value and type from the {"value", "type"} wrapper in which the state stores a dynamic value.
func unwrapDynamic(n *jsontree.Node, context decodeContext) (*jsontree.Node, cty.Type, bool) {
	if context.hasBareDynamics || n.Kind != jsontree.Object || len(n.Children) != 2 || n.GetMember("value") == nil || n.GetMember("type") == nil {
		return nil, cty.NilType, false
	}
	// Terraform writes "value" first in a wrapper, but sorts the members of an ordinary object.
	matchesWrapper := len(context.origin.Link.Path) == 1 || bytes.Equal(n.Children[0].Name(), []byte("value"))
	if context.typ != cty.DynamicPseudoType && (context.typ != cty.NilType || !matchesWrapper) {
		return nil, cty.NilType, false
	}
	t, err := ctyjson.UnmarshalType(n.GetMember("type").Raw)
	return n.GetMember("value"), t, err == nil
}

func decodeArray(n *jsontree.Node, context decodeContext) *value {
	f := kindListOrSet
	if context.typ != cty.NilType && (context.typ.IsListType() || context.typ.IsSetType() || context.typ.IsTupleType() && context.typ.Length() == len(n.Children)) {
		f = classifyType(context.typ)
	} else if !mayBeStoredSet(n) {
		f = kindList
	}
	v := newLazyCollection(f, len(n.Children), nil, nil)
	v.hasInferredType = context.typ == cty.NilType || classifyType(context.typ) != f
	if !v.hasInferredType && f != kindTuple {
		v.element = context.typ.ElementType()
	}
	v.load = func(i int) *value {
		t := v.element
		if f == kindTuple {
			t = context.typ.TupleElementType(i)
		}
		return decodeNode(&n.Children[i], context.newChildContext(strconv.Itoa(i), t, f))
	}
	return v
}

// mayBeStoredSet reports whether the array n could be a set, whose strings the state stores in sorted order.
func mayBeStoredSet(n *jsontree.Node) bool {
	for i := 1; i < len(n.Children); i++ {
		previous, next := &n.Children[i-1], &n.Children[i]
		if previous.Kind == jsontree.String && next.Kind == jsontree.String && previous.Text() >= next.Text() {
			return false
		}
	}
	return true
}

// mayBeSet reports whether converting v to a set would preserve the order of its elements.
func mayBeSet(v *value) bool {
	for i := 1; i < len(v.items); i++ {
		if !v.loadItem(i-1).isString() || !v.loadItem(i).isString() || compareStrings(v.loadItem(i-1), v.loadItem(i)) >= 0 {
			return false
		}
	}
	return true
}

func decodeObject(n *jsontree.Node, context decodeContext) *value {
	type member struct {
		name string
		node *jsontree.Node
	}
	sorted := make([]member, len(n.Children))
	isUniform := true
	for i := range n.Children {
		sorted[i] = member{cty.NormalizeString(string(n.Children[i].Name())), &n.Children[i]}
		isUniform = isUniform && n.Children[i].Kind == n.Children[0].Kind
	}
	slices.SortStableFunc(sorted, func(a, b member) int { return strings.Compare(a.name, b.name) })
	v := newLazyCollection(kindObject, len(sorted), make([]string, len(sorted)), nil)
	for i := range sorted {
		v.keys[i] = sorted[i].name
	}
	isObject := context.typ != cty.NilType && context.typ.IsObjectType()
	switch {
	case isObject:
		v.mayHaveMoreKeys = !context.hasExactType
	case context.typ != cty.NilType && context.typ.IsMapType():
		v.kind, v.element = kindMap, context.typ.ElementType()
	default:
		// A stored map contains all its keys. A stored block may be missing attributes that a newer provider defines.
		v.mayHaveMoreKeys, v.hasInferredType = context.inArray || !isUniform, true
	}
	v.load = func(i int) *value {
		t := v.element
		if isObject && context.typ.HasAttribute(v.keys[i]) {
			t = context.typ.AttributeType(v.keys[i])
		}
		return decodeNode(sorted[i].node, context.newChildContext(v.keys[i], t, kindObject))
	}
	return v
}
