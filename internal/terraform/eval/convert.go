package eval

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	ctyconvert "github.com/zclconf/go-cty/cty/convert"
)

const reasonTypeMismatch = "a value has a type mismatch"

func convertCty(ctyValue cty.Value, targetType cty.Type) (cty.Value, error) {
	if ctyValue.Type().Equals(targetType) {
		return ctyValue, nil
	}
	return ctyconvert.Convert(ctyValue, targetType)
}

// newOperandError returns the result of an operation that rejected operands: a failure, or unknown if a type is inferred or unknown.
func newOperandError(reason string, operands ...*value) *value {
	total := summarizeValues(operands...)
	switch {
	case total.unknown != nil:
		return newUnknown("%s", total.unknown.reason).addMarks(total.marks)
	case total.hasInferredType:
		return newUnknown("the result depends on the type of a stored value, which the state does not record").addMarks(total.marks)
	}
	return newFailure(reason).addMarks(total.marks)
}

// convertValue converts v to targetType after applying the optional attribute defaults, which may be nil.
func (b *budget) convertValue(v *value, targetType cty.Type, defaults *typeexpr.Defaults) *value {
	if targetType == cty.DynamicPseudoType {
		return v
	}
	if v.isCollection() {
		if targetType.IsPrimitiveType() {
			return newFailure(reasonTypeMismatch).addMarks(v.getShallowMarks())
		}
		if limitResult := b.checkLimits(v.computeSummary()); limitResult != nil {
			return limitResult
		}
	}
	return b.convertUnmetered(v, targetType, defaults)
}

// convertUnmetered traverses collections itself, because cty would drop their provenance and takes quadratic time on a tuple.
func (b *budget) convertUnmetered(v *value, targetType cty.Type, defaults *typeexpr.Defaults) *value {
	target := classifyType(targetType)
	switch {
	case targetType == cty.DynamicPseudoType:
		return v
	case !v.isKnown():
		return v.replaceType(targetType.WithoutOptionalAttributesDeep())
	case !v.isCollection():
		return b.convertWithCty(v, targetType)
	case target == kindObject && v.isMapping():
		return b.convertToObject(v, targetType, defaults)
	case target == kindMap && v.isMapping(), (target == kindList || target == kindSet) && v.isSequence():
		return b.convertToCollection(v, targetType, defaults)
	case target == kindTuple && v.isSequence() && len(v.items) == targetType.Length():
		items := make([]*value, len(v.items))
		for i := range items {
			items[i] = b.convertUnmetered(v.loadItem(i), targetType.TupleElementType(i), getChildDefaults(defaults, strconv.Itoa(i)))
		}
		return rebuildCollection(v, kindTuple, nil, items)
	}
	return newFailure(reasonTypeMismatch).addMarks(v.getShallowMarks())
}

func getChildDefaults(defaults *typeexpr.Defaults, key string) *typeexpr.Defaults {
	if defaults == nil {
		return nil
	}
	return defaults.Children[key]
}

func (b *budget) convertWithCty(v *value, targetType cty.Type) *value {
	result, err := convertCty(v.toCty(), targetType)
	if err != nil {
		return newOperandError(reasonTypeMismatch, v)
	}
	return copyProvenance(result, v)
}

// rebuildCollection returns a copy of source with the given items, or the failure of the first failed item.
func rebuildCollection(source *value, f valueKind, keys []string, items []*value) *value {
	if i := slices.IndexFunc(items, (*value).isFailed); i >= 0 {
		return propagateUnknown(items[i], source)
	}
	m := &members{keys: keys, keyValues: source.keyValues, items: items}
	return inheritCollectionOrigin(&value{kind: f, members: m, marks: source.marks, shapeVariables: source.shapeVariables}, source)
}

func (b *budget) convertToObject(v *value, targetType cty.Type, defaults *typeexpr.Defaults) *value {
	keys := slices.Sorted(maps.Keys(targetType.AttributeTypes()))
	items := make([]*value, len(keys))
	for i, key := range keys {
		j, found := slices.BinarySearch(v.keys, key)
		var item *value
		switch {
		case found:
			item = v.loadItem(j)
		case v.mayHaveMoreKeys:
			item = newMissingAttribute()
		case targetType.AttributeOptional(key):
			item = null.addMarks(marks{variables: v.shapeVariables})
		default:
			return newFailure(reasonTypeMismatch).addMarks(v.getShallowMarks())
		}
		if item.isNull() && defaults != nil {
			if fallback, has := defaults.DefaultValues[key]; has {
				item = wrapCty(fallback, nil, "").addMarks(item.marks)
			}
		}
		items[i] = b.convertUnmetered(item, targetType.AttributeType(key), getChildDefaults(defaults, key))
	}
	return rebuildCollection(v, kindObject, keys, items)
}

func (b *budget) convertToCollection(v *value, targetType cty.Type, defaults *typeexpr.Defaults) *value {
	items := make([]*value, len(v.items))
	for i := range items {
		items[i] = b.convertUnmetered(v.loadItem(i), targetType.ElementType(), getChildDefaults(defaults, ""))
	}
	target := classifyType(targetType)
	source := rebuildCollection(v, kindList, nil, items)
	if target == kindMap {
		source = rebuildCollection(v, kindMap, v.keys, items)
	}
	if !source.isKnown() {
		return source
	}
	source.element = targetType.ElementType().WithoutOptionalAttributesDeep()
	if source.element == cty.DynamicPseudoType {
		source.element = v.getElementType()
	}
	if targetType.HasDynamicTypes() && !haveSameType(items) {
		source = b.unifyMembers(source, targetType)
	}
	if target != kindSet || !source.isKnown() || source.kind == kindSet {
		return source
	}
	return convertToSet(source)
}

// haveSameType ignores untyped unknown items, which would otherwise make the whole collection unknown.
func haveSameType(items []*value) bool {
	first := cty.NilType
	for _, item := range items {
		t := item.toCty().Type()
		switch {
		case !item.isKnown() && t == cty.DynamicPseudoType:
		case first == cty.NilType:
			first = t
		case !t.Equals(first):
			return false
		}
	}
	return true
}

// unifyMembers converts the members of a list or map to their common type.
func (b *budget) unifyMembers(source *value, targetType cty.Type) *value {
	if !b.consumeSteps(estimateUnifySteps(len(source.items))) {
		return stepLimitValue
	}
	mixed := *source
	mixed.kind = kindTuple
	if source.isMapping() {
		mixed.kind = kindObject
	}
	mixed.members = &members{keys: source.keys, keyValues: source.keyValues, items: source.items}
	result := b.convertWithCty(&mixed, targetType)
	if !result.isKnown() && source.summarizeMembers().hasInferredType && source.summarizeMembers().unknown == nil && isUniform(source) {
		// The stored values have one type. They differ only because nulls and empty lists carry no type information.
		source.hasInferredType = true
		return source
	}
	return result
}

// isUniform reports whether all members are stored objects with the same attributes.
func isUniform(v *value) bool {
	return !slices.ContainsFunc(v.items, func(item *value) bool {
		return !item.isMapping() || !item.mayHaveMoreKeys || !slices.Equal(item.keys, v.items[0].keys)
	})
}

// estimateUnifySteps returns the number of steps that cty needs to unify n types.
func estimateUnifySteps(n int) int { return n * n / 16 }

func convertToSet(list *value) *value {
	if deepSummary := list.computeSummary(); deepSummary.unknown != nil {
		return propagateUnknown(deepSummary.unknown).addMarks(deepSummary.marks)
	}
	ctyValue := list.toCty()
	switch {
	case len(list.items) == 0:
		return copyProvenance(cty.SetValEmpty(list.getElementType()), list)
	case !ctyValue.Type().IsListType():
		return newOperandError(reasonTypeMismatch, list)
	}
	return copyProvenance(cty.SetVal(ctyValue.AsValueSlice()), list)
}
