package functions

import (
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func wrapUnaryStringFunction(f func(text string) (string, error)) builtin {
	return builtin{params: listTypes(cty.String), call: func(args []cty.Value) (cty.Value, error) {
		result, err := f(args[0].AsString())
		return cty.StringVal(result), err
	}}
}

func wrapBinaryStringFunction(f func(first, second string) (string, error)) builtin {
	return builtin{params: listTypes(cty.String, cty.String), call: func(args []cty.Value) (cty.Value, error) {
		result, err := f(args[0].AsString(), args[1].AsString())
		return cty.StringVal(result), err
	}}
}

func addNilError(f func(string) string) func(string) (string, error) {
	return func(text string) (string, error) { return f(text), nil }
}

func wrapStringPredicate(test func(text, part string) bool) builtin {
	return builtin{params: listTypes(cty.String, cty.String), call: func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}}
}

// evalReplace treats a pattern between slashes as a regular expression.
func evalReplace(args []cty.Value) (cty.Value, error) {
	text, pattern, replacement := args[0].AsString(), args[1].AsString(), args[2].AsString()
	if len(pattern) < 2 || pattern[0] != '/' || pattern[len(pattern)-1] != '/' {
		if exceedsMaxSize(strings.Count(text, pattern), len(replacement)) {
			return cty.NilVal, ErrUnknown
		}
		return cty.StringVal(strings.ReplaceAll(text, pattern, replacement)), nil
	}
	pattern = pattern[1 : len(pattern)-1]
	// Each reference to a group copies the whole text at most.
	copies := strings.Count(replacement, "$")
	if exceedsMaxSize(copies, len(text)) || exceedsRegexWork(pattern, text) || hasTooManyMatches(pattern, text, len(replacement)) {
		return cty.NilVal, ErrUnknown
	}
	return stdlib.RegexReplace(args[0], cty.StringVal(pattern), args[2])
}

func evalTimeCmp(args []cty.Value) (cty.Value, error) {
	first, err := time.Parse(time.RFC3339, args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	second, err := time.Parse(time.RFC3339, args[1].AsString())
	return cty.NumberIntVal(int64(first.Compare(second))), err
}
