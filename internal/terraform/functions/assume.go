package functions

import (
	"errors"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

var errAssumption = errors.New("the value violates the assumed constraint")

// listAssumeFunctions returns OpenTofu's assume* planning hints, which only validate known values.
func listAssumeFunctions() map[string]builtin {
	anyType := cty.DynamicPseudoType
	table := map[string]builtin{
		"assumeequal":        {params: listTypes(anyType, anyType), call: evalAssumeEqual, allowsNull: true},
		"assumenotnull":      {params: listTypes(anyType), call: returnFirstArgument, allowsUnknown: true},
		"assumestringprefix": newAssumeFunction(listTypes(cty.String, cty.String), hasPrefix),
	}
	for kind, valueType := range map[string]cty.Type{"list": cty.List(anyType), "map": cty.Map(anyType), "set": cty.Set(anyType)} {
		name := "assume" + kind + "length"
		table[name] = newAssumeFunction(listTypes(valueType, cty.Number, cty.Number), func(args []cty.Value) bool {
			return isLessOrEqual(args[1], args[0].Length()) && isLessOrEqual(args[0].Length(), args[2])
		})
		table[name+"min"] = newAssumeFunction(listTypes(valueType, cty.Number), func(args []cty.Value) bool { return isLessOrEqual(args[1], args[0].Length()) })
		table[name+"max"] = newAssumeFunction(listTypes(valueType, cty.Number), func(args []cty.Value) bool { return isLessOrEqual(args[0].Length(), args[1]) })
	}
	return table
}

func isLessOrEqual(a, b cty.Value) bool { return a.LessThanOrEqualTo(b).True() }

func hasPrefix(args []cty.Value) bool {
	return strings.HasPrefix(args[0].AsString(), args[1].AsString())
}

func newAssumeFunction(params []cty.Type, predicate func(args []cty.Value) bool) builtin {
	return builtin{params: params, allowsNull: true, call: func(args []cty.Value) (cty.Value, error) {
		switch {
		case slices.ContainsFunc(args, cty.Value.IsNull):
			return cty.NilVal, ErrUnknown // The documentation does not specify the result for null.
		case !predicate(args):
			return cty.NilVal, errAssumption
		}
		return args[0], nil
	}}
}

func evalAssumeEqual(args []cty.Value) (cty.Value, error) {
	actual, err := convertWithinLimits(args[0], args[1].Type())
	if err == nil && actual.Equals(args[1]).False() {
		return cty.NilVal, errAssumption
	}
	return args[1], err
}
