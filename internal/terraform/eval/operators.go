package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyconvert "github.com/zclconf/go-cty/cty/convert"
)

func (f frame) evalBinary(e *hclsyntax.BinaryOpExpr) *value {
	left, right := f.evalExpression(e.LHS), f.evalExpression(e.RHS)
	switch e.Op {
	case hclsyntax.OpLogicalAnd, hclsyntax.OpLogicalOr:
		return f.evalLogical(e.Op == hclsyntax.OpLogicalOr, f.convertValue(left, cty.Bool, nil), f.convertValue(right, cty.Bool, nil))
	case hclsyntax.OpEqual, hclsyntax.OpNotEqual:
		equal := f.evalEquality(left, right)
		if e.Op == hclsyntax.OpEqual || !equal.isKnown() {
			return equal
		}
		return newScalar(equal.ctyValue.Not()).replaceOrigin(equal.origin).addMarks(equal.marks)
	}
	return f.applyOperator(e.Op, left, right)
}

func (f frame) applyOperator(op *hclsyntax.Operation, operands ...*value) *value {
	ctyValues := make([]cty.Value, len(operands))
	parameters := op.Impl.Params()
	for i := range operands {
		operands[i] = f.convertNonNullValue(operands[i], parameters[i].Type)
		ctyValues[i] = operands[i].ctyValue
	}
	if unresolved := propagateUnknown(operands...); unresolved != nil {
		return unresolved.replaceType(op.Type)
	}
	result, err := op.Impl.Call(ctyValues)
	if err != nil {
		return newOperandError("an operator returned an error", operands...).replaceType(op.Type)
	}
	return wrapDerived(result, operands...)
}

// evalLogical evaluates || if shortCircuitValue is true, and && otherwise.
func (f frame) evalLogical(shortCircuitValue bool, left, right *value) *value {
	for _, sides := range [2][2]*value{{left, right}, {right, left}} {
		side, other := sides[0], sides[1]
		if side.kind != kindScalar || side.ctyValue.True() != shortCircuitValue {
			continue
		}
		if f.inTry && (other.isFailed() || other.isNull()) {
			return newUnknown("the result depends on whether the Terraform version short-circuits logical operators").addMarks(side.marks)
		}
		return wrapDerived(side.ctyValue, left, right)
	}
	left, right = f.convertNonNullValue(left, cty.Bool), f.convertNonNullValue(right, cty.Bool)
	if unresolved := propagateUnknown(left, right); unresolved != nil {
		return unresolved.replaceType(cty.Bool)
	}
	return wrapDerived(cty.BoolVal(!shortCircuitValue), left, right)
}

func (f frame) evalEquality(left, right *value) *value {
	if unresolved := propagateUnknown(left, right); unresolved != nil {
		return unresolved.replaceType(cty.Bool)
	}
	if !left.isCollection() && !right.isCollection() {
		return wrapDerived(left.ctyValue.Equals(right.ctyValue), left, right)
	}
	if !left.isCollection() || !right.isCollection() || len(left.items) != len(right.items) {
		return newScalar(cty.False).addMarks(left.getShallowMarks()).addMarks(right.getShallowMarks())
	}
	total := summarizeValues(left, right)
	if limitResult := f.checkLimits(total); limitResult != nil {
		return limitResult
	}
	if total.hasInferredType || total.unknown != nil {
		return newOperandError(reasonTypeMismatch, left, right).replaceType(cty.Bool)
	}
	return wrapDerived(left.toCty().Equals(right.toCty()), left, right)
}

func (f frame) evalConditional(e *hclsyntax.ConditionalExpr) *value {
	condition := f.convertNonNullValue(f.evalExpression(e.Condition), cty.Bool)
	if condition.isFailed() {
		return propagateUnknown(condition)
	}
	chosen, other := f.evalExpression(e.TrueResult), f.evalExpression(e.FalseResult)
	if !condition.isKnown() {
		return propagateUnknown(condition).addMarks(chosen.getShallowMarks()).addMarks(other.getShallowMarks())
	}
	if condition.ctyValue.False() {
		chosen, other = other, chosen
	}
	return f.unifyResults(chosen, other).addMarks(condition.marks).addMarks(marks{secrecy: other.marks.secrecy})
}

// unifyResults converts chosen to the common type of both branches of a conditional.
func (f frame) unifyResults(chosen, other *value) *value {
	switch {
	case !chosen.isKnown(), chosen.isString(), !other.isCollection() && other.ctyValue.Type() == cty.DynamicPseudoType:
		return chosen
	case chosen.kind == kindListOrSet:
		return chosen
	case other.kind == kindListOrSet && (chosen.kind == kindTuple || chosen.kind == kindSet):
		return f.unifyWithAmbiguous(chosen, other)
	}
	total := summarizeValues(chosen, other)
	if limitResult := f.checkLimits(total); limitResult != nil {
		return limitResult
	}
	chosenType, otherType := chosen.toCty().Type(), other.toCty().Type()
	if chosenType.Equals(otherType) {
		return chosen
	}
	if chosenType == cty.DynamicPseudoType {
		return copyProvenance(cty.NullVal(otherType), chosen)
	}
	types := []cty.Type{collapseUniformType(chosenType, otherType), collapseUniformType(otherType, chosenType)}
	if !f.consumeSteps(estimateUnifySteps(countMembers(types[0]) + countMembers(types[1]))) {
		return stepLimitValue
	}
	common, _ := ctyconvert.UnifyUnsafe(types)
	result := newFailure(reasonTypeMismatch).addMarks(total.marks)
	if common != cty.NilType {
		result = f.convertUnmetered(chosen, common, nil)
	}
	if !result.isKnown() && (total.hasInferredType || total.unknown != nil) {
		// Unification failed on inferred or unknown types, which may differ from Terraform's.
		return chosen
	}
	return result
}

// unifyWithAmbiguous unifies a tuple or set with other, which may be a list or a set. The result is a set only if other is.
func (f frame) unifyWithAmbiguous(chosen, other *value) *value {
	asList := *other
	asList.kind = kindList
	result := f.unifyResults(chosen, &asList)
	if !result.isSequence() || len(result.items) == 0 {
		return result
	}
	if !mayBeSet(result) {
		return newListOrSetUnknown().addMarks(result.computeSummary().marks)
	}
	either := newSequence(kindListOrSet, result.listItems())
	either.hasInferredType = true
	return either.addShapeMarks(result.getShallowMarks())
}

// countMembers returns the member count of a tuple or object type.
func countMembers(t cty.Type) int { return len(listMemberTypes(t)) }

func listMemberTypes(t cty.Type) []cty.Type {
	var types []cty.Type
	switch {
	case t.IsTupleType():
		return t.TupleElementTypes()
	case t.IsObjectType():
		for _, member := range t.AttributeTypes() {
			types = append(types, member)
		}
	}
	return types
}

// collapseUniformType replaces a long tuple or object type t, whose members have one type, with the list or map
// type that unification would produce. cty takes quadratic time to compute that type.
func collapseUniformType(t, other cty.Type) cty.Type {
	const long = 32
	types := listMemberTypes(t)
	differs := func(member cty.Type) bool { return !member.Equals(types[0]) }
	switch {
	case len(types) < long || len(types) == countMembers(other) || other.IsSetType() || slices.ContainsFunc(types, differs):
		return t
	case t.IsTupleType():
		return cty.List(types[0])
	}
	return cty.Map(types[0])
}
