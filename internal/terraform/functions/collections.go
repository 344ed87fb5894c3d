package functions

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func isSequence(t cty.Type) bool { return t.IsListType() || t.IsTupleType() }

// newConversionFunction returns a function that only converts its argument to targetType.
func newConversionFunction(targetType cty.Type) builtin {
	return builtin{params: listTypes(targetType), allowsNull: true, allowsUnknown: true, call: returnFirstArgument}
}

func returnFirstArgument(args []cty.Value) (cty.Value, error) { return args[0], nil }

// newBoolReduction returns anytrue if shortCircuitValue is true, and alltrue otherwise. A null element counts as false.
func newBoolReduction(shortCircuitValue bool) builtin {
	return builtin{params: listTypes(cty.List(cty.Bool)), allowsUnknown: true, call: func(args []cty.Value) (cty.Value, error) {
		if !args[0].IsKnown() {
			return cty.UnknownVal(cty.Bool), nil
		}
		result := cty.BoolVal(!shortCircuitValue)
		for _, element := range args[0].AsValueSlice() {
			switch {
			case !element.IsKnown():
				result = cty.UnknownVal(cty.Bool)
			case element.RawEquals(cty.True) == shortCircuitValue:
				return cty.BoolVal(shortCircuitValue), nil
			}
		}
		return result, nil
	}}
}

// evalCoalesce skips empty strings as well as nulls.
func evalCoalesce(args []cty.Value) (cty.Value, error) {
	if len(args) > maxPairwise {
		return cty.NilVal, ErrUnknown
	}
	argTypes := make([]cty.Type, len(args))
	typesKnown := true
	for i, arg := range args {
		argTypes[i] = arg.Type()
		typesKnown = typesKnown && (arg.IsKnown() || arg.Type() != cty.DynamicPseudoType)
	}
	common, _ := convert.UnifyUnsafe(argTypes)
	if common == cty.NilType {
		return cty.NilVal, errors.New("the arguments have no common type")
	}
	for _, arg := range args {
		switch {
		case arg.IsNull() || arg.RawEquals(cty.StringVal("")):
		case !typesKnown && (arg.Type() == cty.Number || arg.Type() == cty.Bool):
			return cty.NilVal, ErrUnknown // If an untyped unknown argument is a string, arg is converted to a string.
		default:
			return convertWithinLimits(arg, common)
		}
	}
	return cty.NilVal, errors.New("every argument is null or an empty string")
}

func evalIndex(args []cty.Value) (cty.Value, error) {
	if !args[0].IsKnown() {
		return cty.NilVal, ErrUnknown
	}
	if !isSequence(args[0].Type()) {
		return cty.NilVal, errors.New("the first argument must be a list or a tuple")
	}
	for i, element := range args[0].AsValueSlice() {
		equal := element.Equals(args[1])
		if !equal.IsKnown() {
			return cty.NilVal, ErrUnknown
		}
		if equal.True() {
			return cty.NumberIntVal(int64(i)), nil
		}
	}
	return cty.NilVal, errors.New("the list does not contain the value")
}

// evalLength also accepts strings and objects.
func evalLength(args []cty.Value) (cty.Value, error) {
	switch value := args[0]; {
	case !value.IsKnown():
		return cty.UnknownVal(cty.Number), nil
	case value.Type() == cty.String:
		return stdlib.Strlen(value)
	case value.Type().IsObjectType():
		return cty.NumberIntVal(int64(value.LengthInt())), nil
	case value.CanIterateElements():
		return value.Length(), nil
	}
	return cty.NilVal, errors.New("the argument must be a string, a collection or an object")
}

// evalLookup accepts a null or absent default. For a map, the default must convert to the element type even if it is unused.
func evalLookup(args []cty.Value) (cty.Value, error) {
	collection, key, fallback := args[0], args[1], args[2:]
	switch {
	case len(fallback) > 1 || collection.IsNull() || key.IsNull():
		return cty.NilVal, errors.New("the arguments must be a map, a key and at most one default")
	case !collection.IsKnown() || !key.IsKnown():
		return cty.NilVal, ErrUnknown
	case collection.Type().IsObjectType():
		if collection.Type().HasAttribute(key.AsString()) {
			return collection.GetAttr(key.AsString()), nil
		}
	case collection.Type().IsMapType():
		if len(fallback) == 1 {
			converted, err := convertWithinLimits(fallback[0], collection.Type().ElementType())
			if err != nil {
				return cty.NilVal, err
			}
			fallback = []cty.Value{converted}
		}
		if collection.HasIndex(key).True() {
			return collection.Index(key), nil
		}
	default:
		return cty.NilVal, errors.New("the first argument must be a map or an object")
	}
	if len(fallback) == 0 {
		return cty.NilVal, errors.New("the key is missing from the map, and no default is specified")
	}
	return fallback[0], nil
}

func evalMatchKeys(args []cty.Value) (cty.Value, error) {
	common, _ := convert.UnifyUnsafe(listTypes(args[1].Type(), args[2].Type()))
	switch {
	case common == cty.NilType:
		return cty.NilVal, errors.New("the keys and the search set have no common type")
	case args[0].LengthInt() != args[1].LengthInt():
		return cty.NilVal, errors.New("the keys and values lists must have the same length")
	case exceedsMaxSize(args[1].LengthInt(), args[2].LengthInt()):
		return cty.NilVal, ErrUnknown
	}
	keys, keysErr := convertWithinLimits(args[1], common)
	searchSet, searchErr := convertWithinLimits(args[2], common)
	if err := errors.Join(keysErr, searchErr); err != nil {
		return cty.NilVal, err
	}
	values, searchKeys := args[0].AsValueSlice(), searchSet.AsValueSlice()
	var matched []cty.Value
	for i, key := range keys.AsValueSlice() {
		if slices.ContainsFunc(searchKeys, func(other cty.Value) bool { return key.Equals(other).True() }) {
			matched = append(matched, values[i])
		}
	}
	return newList(args[0].Type().ElementType(), matched), nil
}

func newList(element cty.Type, values []cty.Value) cty.Value {
	if len(values) == 0 {
		return cty.ListValEmpty(element)
	}
	return cty.ListVal(values)
}

func evalOne(args []cty.Value) (cty.Value, error) {
	collection := args[0]
	switch {
	case !collection.IsKnown():
		return cty.NilVal, ErrUnknown
	case !isSequence(collection.Type()) && !collection.Type().IsSetType() || collection.LengthInt() > 1:
		return cty.NilVal, errors.New("the argument must be a list, set or tuple of at most one element")
	case collection.LengthInt() == 1:
		return collection.AsValueSlice()[0], nil
	case collection.Type().IsTupleType():
		return cty.NullVal(cty.DynamicPseudoType), nil
	}
	return cty.NullVal(collection.Type().ElementType()), nil
}

func evalSetProduct(args []cty.Value) (cty.Value, error) {
	rows, rowSize := 1, valueSize
	for _, arg := range args {
		if !arg.IsKnown() || arg.Type().IsTupleType() && arg.LengthInt() > maxPairwise {
			return cty.NilVal, ErrUnknown
		}
		if arg.CanIterateElements() {
			rows = min(rows*arg.LengthInt(), maxSize)
			rowSize += (measureSize(arg) - valueSize) / max(arg.LengthInt(), 1)
		}
	}
	if exceedsMaxSize(rows, rowSize) {
		return cty.NilVal, ErrUnknown
	}
	return stdlib.SetProduct(args...)
}

func evalSum(args []cty.Value) (cty.Value, error) {
	collection := args[0]
	if !isSequence(collection.Type()) && !collection.Type().IsSetType() || collection.LengthInt() == 0 {
		return cty.NilVal, errors.New("the argument must be a non-empty list, set or tuple")
	}
	var total cty.Value
	for i, element := range collection.AsValueSlice() {
		number, err := convertWithinLimits(element, cty.Number)
		switch {
		case err != nil:
			return cty.NilVal, err
		case number.IsNull():
			return cty.NilVal, errors.New("an element is null")
		case i == 0:
			total = number
		default:
			total = total.Add(number)
		}
	}
	return total, nil
}

func evalTranspose(args []cty.Value) (cty.Value, error) {
	keysByElement := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		if list.IsNull() || slices.ContainsFunc(list.AsValueSlice(), cty.Value.IsNull) {
			return cty.NilVal, errors.New("a list or one of its elements is null")
		}
		for _, element := range list.AsValueSlice() {
			keysByElement[element.AsString()] = append(keysByElement[element.AsString()], key)
		}
	}
	if len(keysByElement) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	lists := make(map[string]cty.Value, len(keysByElement))
	for element, keys := range keysByElement {
		lists[element] = cty.ListVal(keys)
	}
	return cty.MapVal(lists), nil
}
