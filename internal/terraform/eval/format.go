package eval

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// formatVerb matches a verb of format: its flags, width, precision, argument number and letter.
var formatVerb = regexp.MustCompile(`%([-+ #0]*)(\d*)(?:\.(\d*))?(?:\[(\d+)\])?([a-zA-Z%])`)

func compareStrings(a, b *value) int { return strings.Compare(a.toString(), b.toString()) }

// traceFormat traces a format call by formatting each verb separately. builtin is format or formatlist.
func traceFormat(builtin function.Function, args []*value) *value {
	total := summarizeValues(args...)
	if !total.hasOrigin || total.unknown != nil || deriveOrigin(args[0]) != nil {
		return nil
	}
	pattern := args[0].toString()
	var parts []*value
	done, next := 0, 1
	for _, match := range formatVerb.FindAllStringSubmatchIndex(pattern, -1) {
		parts = append(parts, newString(pattern[done:match[0]]).addMarks(args[0].marks))
		done = match[1]
		verb, letter := pattern[match[0]:match[1]], pattern[match[10]:match[11]]
		if letter == "%" {
			parts = append(parts, newString("%"))
			continue
		}
		if match[8] >= 0 {
			next, _ = strconv.Atoi(pattern[match[8]:match[9]])
			verb = pattern[match[0]:match[8]-1] + letter
		}
		if next < 1 || next >= len(args) {
			return nil
		}
		part := formatArgument(builtin, verb, args[next])
		if part == nil {
			return nil
		}
		parts = append(parts, part)
		next++
	}
	parts = append(parts, newString(pattern[done:]).addMarks(args[0].marks))
	return concatenateParts(parts).addMarks(total.marks)
}

func formatArgument(builtin function.Function, verb string, arg *value) *value {
	text, err := builtin.Call([]cty.Value{cty.StringVal(verb), arg.toCty()})
	if err == nil && text.Type().IsListType() && text.IsKnown() && text.LengthInt() == 1 {
		text = text.Index(cty.Zero)
	}
	if err != nil || text.Type() != cty.String || !text.IsKnown() {
		return nil
	}
	isVerbatim := verb == "%s" || verb == "%v" || verb == "%d" || verb == "%t"
	if isVerbatim && arg.kind == kindScalar && arg.toString() == text.AsString() {
		return arg
	}
	return wrapDerived(text, arg)
}

func traceFormatList(builtin function.Function, result cty.Value, args []*value) *value {
	if total := summarizeValues(args...); !total.hasOrigin || total.unknown != nil {
		return nil
	}
	var shape marks
	for _, arg := range args {
		if arg.isSequence() {
			shape = shape.mergeMarks(arg.getShallowMarks())
		}
	}
	var items []*value
	for i, element := range result.AsValueSlice() {
		row := make([]*value, len(args))
		for j, arg := range args {
			row[j] = arg
			if arg.isSequence() {
				row[j] = arg.getItem(i)
			}
		}
		item := validateTrace(element, traceFormat(builtin, row))
		if item == nil {
			item = wrapDerived(element, row...)
		}
		items = append(items, item)
	}
	return copyProvenance(result, newSequence(kindTuple, items).addShapeMarks(shape))
}

func traceJoin(args []*value) *value {
	total := summarizeValues(args...)
	if !total.hasOrigin || total.unknown != nil {
		return nil
	}
	var parts []*value
	for _, list := range args[1:] {
		for _, item := range list.listItems() {
			if parts != nil {
				parts = append(parts, args[0])
			}
			parts = append(parts, item)
		}
	}
	return concatenateParts(parts).addMarks(total.marks)
}
