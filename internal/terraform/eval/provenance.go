package eval

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// toCty returns v without its provenance. The caller must check the size of v first.
func (v *value) toCty() cty.Value {
	if !v.isCollection() {
		return v.ctyValue
	}
	if v.cachedCty.Type() == cty.NilType {
		if v.isMapping() {
			v.cachedCty = v.buildCtyMapping()
		} else {
			v.cachedCty = v.buildCtySequence()
		}
	}
	return v.cachedCty
}

func (m *members) getElementType() cty.Type {
	if m.element == cty.NilType {
		return cty.DynamicPseudoType
	}
	return m.element
}

func (v *value) buildCtyMapping() cty.Value {
	byKey := make(map[string]cty.Value, len(v.keys))
	for i, key := range v.keys {
		byKey[key] = v.loadItem(i).toCty()
	}
	switch {
	case v.kind == kindObject:
	case len(byKey) == 0:
		return cty.MapValEmpty(v.getElementType())
	case cty.CanMapVal(byKey):
		return cty.MapVal(byKey)
	}
	return cty.ObjectVal(byKey)
}

func (v *value) buildCtySequence() cty.Value {
	items := make([]cty.Value, len(v.items))
	for i := range items {
		items[i] = v.loadItem(i).toCty()
	}
	switch {
	case v.kind == kindTuple:
	case len(items) == 0 && v.kind == kindSet:
		return cty.SetValEmpty(v.getElementType())
	case len(items) == 0:
		return cty.ListValEmpty(v.getElementType())
	case !cty.CanListVal(items):
	case v.kind == kindSet:
		return cty.SetVal(items)
	default:
		return cty.ListVal(items)
	}
	return cty.TupleVal(items)
}

func classifyType(t cty.Type) valueKind {
	switch {
	case t.IsTupleType():
		return kindTuple
	case t.IsListType():
		return kindList
	case t.IsSetType():
		return kindSet
	case t.IsObjectType():
		return kindObject
	case t.IsMapType():
		return kindMap
	}
	return kindScalar
}

// wrapCty wraps ctyValue. It assigns origin to each nested value, and reason to each unknown one.
func wrapCty(ctyValue cty.Value, origin *symbolic.Origin, reason string) *value {
	v := wrapCtyShallow(ctyValue, cmp.Or(reason, "the value cannot be evaluated offline"))
	v.origin = origin
	if v.isCollection() {
		elements := ctyValue.AsValueSlice()
		v.load = func(i int) *value { return wrapCty(elements[i], origin, reason) }
	}
	return v
}

// wrapCtyShallow wraps ctyValue, and leaves the items of a collection nil.
func wrapCtyShallow(ctyValue cty.Value, reason string) *value {
	t := ctyValue.Type()
	f := classifyType(t)
	switch {
	case !ctyValue.IsKnown() || f == kindSet && !ctyValue.IsWhollyKnown():
		return &value{kind: kindUnknown, ctyValue: cty.UnknownVal(t), reason: reason}
	case ctyValue.IsNull():
		return &value{kind: kindNull, ctyValue: ctyValue}
	case t == cty.Number && isOutOfRange(ctyValue), t == cty.String && len(ctyValue.AsString()) > maxText:
		return newSizeLimitValue()
	case f == kindScalar:
		return newScalar(ctyValue)
	case ctyValue.LengthInt() > maxLength:
		return newSizeLimitValue()
	}
	v := newLazyCollection(f, ctyValue.LengthInt(), nil, nil)
	v.cachedCty = ctyValue
	if t.IsCollectionType() {
		v.element = t.ElementType()
	}
	if v.isMapping() {
		for key := range ctyValue.Elements() {
			v.keys = append(v.keys, key.AsString())
		}
	}
	return v
}

func isOutOfRange(number cty.Value) bool {
	n := number.AsBigFloat()
	exponent := n.MantExp(nil)
	return n.IsInf() || exponent > maxExponent || exponent < -maxExponent
}

// copyProvenance wraps result with the origins and marks of source, which has the same contents but possibly other types.
func copyProvenance(result cty.Value, source *value) *value {
	if !source.isCollection() {
		return copyLeafProvenance(result, source)
	}
	v := wrapCtyShallow(result, "")
	if !v.isCollection() || v.isMapping() != source.isMapping() || v.isSequence() && v.kind != kindSet && len(v.items) != len(source.items) {
		return wrapDerived(result, source)
	}
	v.marks, v.shapeVariables, v.keyValues, v.mayHaveMoreKeys, v.hasInferredType = source.marks, source.shapeVariables, source.keyValues, source.mayHaveMoreKeys, source.hasInferredType
	if v.kind == kindSet {
		return copySetProvenance(v, source)
	}
	if source.kind == kindListOrSet && v.kind == kindList {
		v.kind = kindListOrSet
	}
	for i, element := range result.AsValueSlice() {
		j, found := i, true
		if v.isMapping() {
			j, found = slices.BinarySearch(source.keys, v.keys[i])
		}
		switch {
		case !found:
			v.items[i] = wrapDerived(element, null.addMarks(source.getShallowMarks()))
		case source.loadItem(j).isCollection() && element.RawEquals(source.loadItem(j).toCty()):
			v.items[i] = source.loadItem(j)
		default:
			v.items[i] = copyProvenance(element, source.loadItem(j))
		}
	}
	return inheritCollectionOrigin(v, source)
}

// copySetProvenance matches each element of the set v with the equal members of source.
func copySetProvenance(v, source *value) *value {
	byHash := map[int][]*value{}
	for i := range source.items {
		item := source.loadItem(i)
		if ctyValue, err := convertCty(item.toCty(), v.element); err == nil && ctyValue.IsWhollyKnown() {
			byHash[ctyValue.Hash()] = append(byHash[ctyValue.Hash()], copyProvenance(ctyValue, item))
		}
	}
	for i, element := range v.cachedCty.AsValueSlice() {
		for _, candidate := range byHash[element.Hash()] {
			switch {
			case !candidate.toCty().RawEquals(element):
			case v.items[i] == nil:
				v.items[i] = candidate
			default:
				v.items[i] = v.items[i].addMarks(candidate.computeSummary().marks)
			}
		}
		if v.items[i] == nil {
			v.items[i] = wrapDerived(element, source)
		}
	}
	// The element values determine the length and the order of a set.
	v.shapeVariables = mergeSortedSets(v.shapeVariables, source.summarizeMembers().marks.variables)
	return inheritCollectionOrigin(v, source)
}

// inheritCollectionOrigin sets v.origin to source.origin if every member has the same origin in both.
func inheritCollectionOrigin(v, source *value) *value {
	if source.origin == nil || !v.isCollection() || len(v.items) != len(source.items) {
		return v
	}
	for i := range v.items {
		if v.loadItem(i).origin != source.loadItem(i).origin {
			return v
		}
	}
	v.origin = source.origin
	return v
}

func copyLeafProvenance(result cty.Value, source *value) *value {
	switch {
	case !source.isKnown() && !result.IsKnown():
		return source.replaceType(result.Type())
	case result.RawEquals(source.ctyValue):
		return source
	case source.isNull() && result.IsNull():
		retyped := *source
		retyped.ctyValue = result
		return &retyped
	case source.kind == kindScalar && result.RawEquals(cty.StringVal(source.toString())):
		return concatenateParts([]*value{source})
	}
	return wrapDerived(result, source)
}

// wrapDerived wraps a result that depends on operands in an untraceable way. It gets their marks and a Derived origin.
func wrapDerived(result cty.Value, operands ...*value) *value {
	total := summarizeValues(operands...)
	var reason string
	if total.unknown != nil {
		reason = total.unknown.reason
	}
	var origin *symbolic.Origin
	if total.hasOrigin {
		origin = deriveOrigin(operands...)
	}
	return wrapCty(result, origin, reason).addMarks(total.marks)
}

// exportValue converts v to a symbolic.Value.
func (v *value) exportValue() symbolic.Value {
	if s := v.computeSummary(); s.isTooLarge() {
		v = newSizeLimitValue().addMarks(s.marks)
	}
	return v.exportWithMarks(marks{})
}

func (v *value) exportWithMarks(outer marks) symbolic.Value {
	own := v.marks.mergeMarks(outer)
	out := symbolic.Value{Origin: v.origin, Variables: mergeSortedSets(own.variables, v.shapeVariables)}
	if v.isCollection() {
		out.Kind = symbolic.List
		if v.isMapping() {
			out.Kind = symbolic.Object
		}
		if v.origin != nil && v.origin.Kind != symbolic.Whole {
			out.Origin = nil
		}
		out.Children = make([]symbolic.Value, len(v.items))
		for i := range out.Children {
			out.Children[i] = v.loadItem(i).exportWithMarks(own)
			out.Children[i].Name = getMemberName(v, i)
		}
		return out
	}
	out.Computed = v.isComputed()
	out.Sensitive = own.secrecy&(sensitive|ephemeral|confidential) != 0
	switch {
	case !v.isKnown():
		out.Kind, out.Text, out.Origin = symbolic.Unknown, v.convertFailureToUnknown().reason, nil
	case v.isNull():
		out.Kind = symbolic.Null
	case v.ctyValue.Type() == cty.Bool:
		out.Kind, out.Text = symbolic.Bool, v.toString()
	case v.ctyValue.Type() == cty.Number:
		out.Kind, out.Text = symbolic.Number, v.toString()
	default:
		out.Kind, out.Text = symbolic.String, v.toString()
	}
	return out
}
