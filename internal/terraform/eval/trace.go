package eval

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// traceCall wraps result with the origins and marks of the args that it was built from, or returns nil if it is untraceable.
// The library function must have accepted args.
func traceCall(name string, builtin function.Function, result cty.Value, args []*value) *value {
	if !result.IsKnown() {
		return nil
	}
	switch name {
	case "format":
		return validateTrace(result, traceFormat(builtin, args))
	case "formatlist":
		return traceFormatList(builtin, result, args)
	case "join":
		return validateTrace(result, traceJoin(args))
	case "replace":
		return traceReplace(result, args)
	case "jsonencode":
		return traceEncoding(symbolic.Document, result, args[0])
	case "base64encode":
		return traceEncoding(symbolic.Base64, result, args[0])
	}
	source := traceSelection(name, args)
	switch {
	case source == nil:
		return nil
	case source.isCollection() && source.toCty().RawEquals(result):
		return source
	}
	return copyProvenance(result, source)
}

// validateTrace returns traced if it equals result, and nil otherwise.
func validateTrace(result cty.Value, traced *value) *value {
	if traced == nil || !traced.ctyValue.RawEquals(result) {
		return nil
	}
	return traced
}

func traceEncoding(kind symbolic.OriginKind, result cty.Value, source *value) *value {
	deepSummary := source.computeSummary()
	if !deepSummary.hasOrigin || hasLinkedKey(source) {
		return nil
	}
	return wrapCty(result, &symbolic.Origin{Kind: kind, Parts: []symbolic.Value{source.exportValue()}}, "").addMarks(deepSummary.marks)
}

// hasLinkedKey reports whether a key in v depends on an instance, which a symbolic.Value cannot represent.
func hasLinkedKey(v *value) bool {
	if !v.isCollection() {
		return false
	}
	return deriveOrigin(slices.Collect(maps.Values(v.keyValues))...) != nil || slices.ContainsFunc(v.items, hasLinkedKey)
}

// traceSelection reimplements the functions that only select or reorder values, without type conversion.
func traceSelection(name string, args []*value) *value {
	switch name {
	case "tostring", "tonumber", "tobool":
		return args[0]
	case "coalesce":
		return findFirstMatch(args, func(v *value) bool { return !v.isNull() && (!v.isString() || v.toString() != "") })
	case "coalescelist":
		return findFirstMatch(args, func(v *value) bool { return v.isCollection() && len(v.items) > 0 })
	case "lookup":
		if len(args) == 3 && args[0].isMapping() && args[1].isString() && args[0].findMember(args[1].toString()) == nil {
			return args[2].addMarks(args[0].getShallowMarks()).addMarks(args[1].marks)
		}
		return nil
	case "merge":
		return traceMerge(args)
	}
	var shape marks
	for _, arg := range args {
		if !arg.isKnown() || arg.isNull() {
			return nil
		}
		shape = shape.mergeMarks(arg.getShallowMarks())
	}
	if len(args) == 0 || !args[0].isCollection() {
		return nil
	}
	switch name {
	case "one":
		return append(args[0].listItems(), null)[0].addMarks(shape)
	case "zipmap":
		return traceZipmap(args[0], args[1], shape)
	case "compact", "distinct", "sort":
		shape.variables = args[0].computeSummary().marks.variables
	}
	items, traced := selectElements(name, args, &shape)
	if !traced {
		return nil
	}
	return newSequence(kindTuple, items).addShapeMarks(shape)
}

// selectElements returns the elements of the list or set that the function name returns for args.
func selectElements(name string, args []*value, shape *marks) (items []*value, traced bool) {
	first := args[0]
	switch name {
	case "concat", "setunion":
		for _, arg := range args {
			items = append(items, arg.listItems()...)
		}
		return items, true
	case "setintersection", "setsubtract":
		shape.variables = summarizeValues(args...).marks.variables
		return first.listItems(), true
	case "flatten":
		return appendFlattened(nil, first, shape), true
	case "reverse":
		items = first.listItems()
		slices.Reverse(items)
		return items, true
	case "slice":
		from, hasFrom := args[1].toInt()
		to, hasTo := args[2].toInt()
		if !hasFrom || !hasTo {
			return nil, false
		}
		return first.listItems()[from:to], true
	case "compact":
		return slices.DeleteFunc(first.listItems(), func(v *value) bool { return v.isNull() || v.isString() && v.toString() == "" }), true
	case "distinct":
		return removeDuplicates(first.listItems()), true
	case "sort":
		items = first.listItems()
		if slices.ContainsFunc(items, func(v *value) bool { return !v.isString() }) {
			return nil, false
		}
		slices.SortStableFunc(items, compareStrings)
		return items, true
	}
	return nil, false
}

func findFirstMatch(args []*value, predicate func(*value) bool) *value {
	var selectorMarks marks
	for _, arg := range args {
		if predicate(arg) {
			return arg.addMarks(selectorMarks)
		}
		selectorMarks = selectorMarks.mergeMarks(arg.getShallowMarks())
	}
	return nil
}

func traceMerge(args []*value) *value {
	byKey, keyValues := map[string]*value{}, map[string]*value{}
	// later contains the variables of later arguments, which could have overridden a member.
	var later, shape marks
	open := false
	for _, arg := range slices.Backward(args) {
		if !arg.isKnown() {
			return nil
		}
		if arg.isMapping() {
			open = open || arg.mayHaveMoreKeys
			maps.Copy(keyValues, arg.keyValues)
			for i, key := range arg.keys {
				if byKey[key] == nil {
					byKey[key] = arg.getItem(i).addMarks(later)
				}
			}
		}
		shape = shape.mergeMarks(arg.getShallowMarks())
		later.variables = shape.variables
	}
	source := newObject(byKey)
	source.keyValues, source.mayHaveMoreKeys = keyValues, open
	return source.addShapeMarks(shape)
}

func traceZipmap(keys, items *value, shape marks) *value {
	var built objectBuilder
	for i, key := range keys.listItems() {
		if !key.isString() {
			return nil
		}
		built.setMember(key, items.getItem(i))
	}
	return built.buildObject().addShapeMarks(shape)
}

func appendFlattened(items []*value, v *value, shape *marks) []*value {
	*shape = shape.mergeMarks(v.getShallowMarks())
	for _, item := range v.listItems() {
		if item.isSequence() {
			items = appendFlattened(items, item, shape)
		} else {
			items = append(items, item)
		}
	}
	return items
}

func removeDuplicates(items []*value) []*value {
	var kept []*value
	byHash := map[int][]int{}
	for _, item := range items {
		ctyValue := item.toCty()
		hash := ctyValue.Hash()
		same := slices.IndexFunc(byHash[hash], func(i int) bool { return kept[i].toCty().RawEquals(ctyValue) })
		if same >= 0 {
			i := byHash[hash][same]
			kept[i] = kept[i].addMarks(item.computeSummary().marks)
			continue
		}
		byHash[hash] = append(byHash[hash], len(kept))
		kept = append(kept, item)
	}
	return kept
}
