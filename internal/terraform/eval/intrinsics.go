package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// callIntrinsic implements the functions that operate on marks, templates or types, and the calls for which
// the library would traverse a whole collection to read one member. It returns nil for any other call.
func (f frame) callIntrinsic(name string, args []*value) *value {
	switch name {
	case "templatefile":
		return f.callTemplateFile(args)
	case "templatestring":
		return f.callTemplateString(args)
	case "lookup":
		return f.callLookup(args)
	case "element":
		return f.callElement(args)
	case "contains":
		return callContains(args)
	}
	if len(args) != 1 {
		return nil
	}
	arg := args[0]
	switch {
	case name == "sensitive":
		return arg.addMarks(marks{secrecy: sensitive})
	case name == "nonsensitive":
		return f.markDeclassified(clearSensitiveMark(arg))
	case name == "issensitive":
		return callIsSensitive(arg)
	case name == "ephemeralasnull":
		return removeEphemeralValues(arg)
	case !arg.isCollection():
		return nil
	case name == "length":
		return getLength(arg)
	case (name == "keys" || name == "values") && arg.isMapping():
		return listKeysOrValues(name == "keys", arg)
	case name == "tolist":
		return f.convertValue(arg, cty.List(cty.DynamicPseudoType), nil)
	case name == "toset":
		return f.convertValue(arg, cty.Set(cty.DynamicPseudoType), nil)
	case name == "tomap":
		return f.convertValue(arg, cty.Map(cty.DynamicPseudoType), nil)
	}
	return nil
}

// listKeysOrValues returns the keys or the values of mapping as a lazy sequence.
func listKeysOrValues(selectsKeys bool, mapping *value) *value {
	v := newLazyCollection(kindTuple, len(mapping.items), nil, mapping.getItem)
	v.element, v.hasInferredType = mapping.element, mapping.hasInferredType
	if selectsKeys {
		v.load, v.element = mapping.getKey, cty.String
	}
	if mapping.kind == kindMap {
		v.kind = kindList
	}
	return v.addShapeMarks(mapping.getShallowMarks())
}

func getLength(collection *value) *value {
	var used linkSet
	used.addOrigin(collection.origin)
	return newNumber(len(collection.items)).replaceOrigin(used.buildOrigin()).addMarks(collection.getShallowMarks())
}

func (f frame) callLookup(args []*value) *value {
	if len(args) < 2 || len(args) > 3 || !args[0].isMapping() || !args[1].isString() {
		return nil
	}
	found := f.evalIndex(args[0], args[1])
	switch {
	case !found.isFailed() || len(args) == 2:
		return found
	case args[0].kind == kindMap:
		// The default must be converted to the element type, so defer to the library.
		return nil
	case args[0].hasInferredType && args[2].kind == kindScalar && !args[2].isString():
		return newOperandError(reasonTypeMismatch, args...)
	}
	return args[2].addMarks(found.marks)
}

func (f frame) callElement(args []*value) *value {
	if len(args) != 2 || !args[0].isSequence() || len(args[0].items) == 0 {
		return nil
	}
	i, isInteger := args[1].toInt()
	if !isInteger || i < 0 {
		return nil
	}
	return f.evalIndex(args[0], newNumber(i%len(args[0].items)).addMarks(args[1].marks))
}

func callContains(args []*value) *value {
	if len(args) != 2 || !args[0].isSequence() || !args[1].isString() {
		return nil
	}
	if deepSummary := args[0].computeSummary(); deepSummary.unknown != nil || deepSummary.isTooLarge() {
		return nil
	}
	target := args[1].toString()
	found := slices.ContainsFunc(args[0].items, func(item *value) bool { return item.isString() && item.toString() == target })
	return wrapDerived(cty.BoolVal(found), args...)
}

func clearSensitiveMark(v *value) *value {
	c := *v
	if c.marks.secrecy&sensitive != 0 {
		c.marks.secrecy = c.marks.secrecy&^sensitive | declassified
	}
	return &c
}

func callIsSensitive(v *value) *value {
	deepSummary := v.computeSummary()
	selectorMarks := marks{variables: v.marks.variables}
	switch {
	case v.marks.secrecy&sensitive != 0:
		return newScalar(cty.True).addMarks(selectorMarks)
	case deepSummary.unknown != nil || deepSummary.marks.secrecy&sensitive != 0 || deriveOrigin(v) != nil:
		// The state does not record every mark, and functions propagate marks from members to their collection.
		return newUnknown("the result of issensitive depends on marks that the state does not record").addMarks(selectorMarks)
	}
	return newScalar(cty.False).addMarks(selectorMarks)
}

func removeEphemeralValues(v *value) *value {
	deepSummary := v.computeSummary()
	switch {
	case deepSummary.isTooLarge():
		return newSizeLimitValue().addMarks(deepSummary.marks)
	case v.marks.secrecy&ephemeral != 0:
		return &value{kind: kindNull, ctyValue: cty.NullVal(v.toCty().Type()), marks: marks{variables: v.marks.variables}}
	case deepSummary.marks.secrecy&ephemeral == 0:
		return v
	case v.kind == kindSet:
		return null.addMarks(marks{variables: deepSummary.marks.variables})
	}
	items := make([]*value, len(v.items))
	for i := range items {
		items[i] = removeEphemeralValues(v.loadItem(i))
	}
	return rebuildCollection(v, v.kind, v.keys, items)
}
