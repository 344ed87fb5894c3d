package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func (f frame) evalFor(e *hclsyntax.ForExpr) *value {
	collection := f.evalExpression(e.CollExpr)
	if !collection.isKnown() {
		return propagateUnknown(collection)
	}
	if !collection.isCollection() {
		return newFailure("the operand of a for expression is not a collection").addMarks(collection.marks)
	}
	var keys, items, unresolvedValues []*value
	shape := collection.getShallowMarks()
	for i := range collection.items {
		if f.steps < 0 {
			return stepLimitValue
		}
		inner := f.bindName(e.ValVar, collection.getItem(i))
		if e.KeyVar != "" {
			inner = inner.bindName(e.KeyVar, collection.getKey(i))
		}
		if e.CondExpr != nil {
			include := f.convertNonNullValue(inner.evalExpression(e.CondExpr), cty.Bool)
			shape = shape.mergeMarks(include.marks)
			if !include.isKnown() {
				unresolvedValues = append(unresolvedValues, include)
			}
			if !include.isKnown() || include.ctyValue.False() {
				continue
			}
		}
		if e.KeyExpr != nil {
			key := f.convertNonNullValue(inner.evalExpression(e.KeyExpr), cty.String)
			if !key.isKnown() {
				unresolvedValues = append(unresolvedValues, key)
				continue
			}
			keys = append(keys, key)
		}
		items = append(items, inner.evalExpression(e.ValExpr))
	}
	switch {
	case unresolvedValues != nil:
		return propagateUnknown(unresolvedValues...).addMarks(shape)
	case e.KeyExpr == nil:
		return f.propagateFailure(newSequence(kindTuple, items).addShapeMarks(shape), items)
	case e.Group:
		return f.propagateFailure(buildGroupedObject(keys, items, shape), items)
	}
	return f.propagateFailure(buildKeyedObject(keys, items, shape), items)
}

func buildKeyedObject(keys, items []*value, shape marks) *value {
	var built objectBuilder
	for i, key := range keys {
		if built.byKey[key.toString()] != nil {
			return newFailure("a for expression produces a duplicate key").addMarks(shape).addMarks(built.shape).addMarks(key.marks)
		}
		built.setMember(key, items[i])
	}
	return built.buildObject().addShapeMarks(shape)
}

func buildGroupedObject(keys, items []*value, shape marks) *value {
	groups := map[string][]*value{}
	for i, key := range keys {
		groups[key.toString()] = append(groups[key.toString()], items[i])
		shape = shape.mergeMarks(key.marks)
	}
	var built objectBuilder
	for _, key := range keys {
		built.setMember(key, newSequence(kindTuple, groups[key.toString()]).addShapeMarks(shape))
	}
	return built.buildObject().addShapeMarks(shape)
}

func (f frame) evalSplat(e *hclsyntax.SplatExpr) *value {
	source := f.evalExpression(e.Source)
	switch {
	case !source.isKnown():
		return propagateUnknown(source)
	case source.isNull() && (source.ctyValue.Type().IsListType() || source.ctyValue.Type().IsSetType() || source.ctyValue.Type().IsTupleType()):
		return newFailure("the operand of a splat expression is a null list").addMarks(source.marks)
	case source.isNull() && f.inTry && source.ctyValue.Type() == cty.DynamicPseudoType && deriveOrigin(source) != nil:
		// A stored null may be a list, whose splat fails.
		return newListOrSetUnknown().addMarks(source.marks)
	case source.isNull():
		return newSequence(kindTuple, nil).addShapeMarks(source.marks)
	case !source.isSequence():
		source = newSequence(kindTuple, []*value{source}).addShapeMarks(source.marks)
	}
	items := make([]*value, len(source.items))
	for i := range items {
		inner := f
		inner.bindings = f.bindings.push(binding{symbol: e.Item, value: source.getItem(i)})
		items[i] = inner.evalExpression(e.Each)
	}
	result := newSequence(kindTuple, items)
	if result.isKnown() && source.kind != kindTuple {
		result.kind, result.element = kindList, getSplatElementType(e, source.getElementType())
		result.hasInferredType = source.hasInferredType && len(items) == 0
	}
	return f.propagateFailure(result.addShapeMarks(source.getShallowMarks()), items)
}

// getSplatElementType returns the element type of a splat over an empty list.
func getSplatElementType(e *hclsyntax.SplatExpr, element cty.Type) cty.Type {
	switch each := e.Each.(type) {
	case *hclsyntax.AnonSymbolExpr:
		return element
	case *hclsyntax.RelativeTraversalExpr:
		if each.Source == e.Item {
			result, _ := each.Traversal.TraverseRel(cty.UnknownVal(element))
			return result.Type()
		}
	}
	return cty.DynamicPseudoType
}

func (f frame) resolveSplatElement(symbol *hclsyntax.AnonSymbolExpr) *value {
	b := f.bindings
	for b.symbol != symbol {
		b = b.outer
	}
	f.minBindingDepth = min(f.minBindingDepth, b.depth)
	return b.value
}
