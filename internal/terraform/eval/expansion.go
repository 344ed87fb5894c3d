package eval

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// expansion is the set of instance keys that count, for_each or enabled specifies for a block.
type expansion struct {
	// unknownKeys is the unknown value that prevents computing keys, or nil.
	unknownKeys *value
	// keys are in Terraform's order.
	keys []addr.Key
	// each is the value of for_each, as an object.
	each  *value
	marks marks
}

func isRepeated(b *module.Block) bool {
	return b.Attributes["count"] != nil || b.Attributes["for_each"] != nil
}

// getEnabledExpression returns OpenTofu's lifecycle argument enabled, or nil.
func getEnabledExpression(b *module.Block) (expr hclsyntax.Expression) {
	for _, lifecycle := range b.ListBlocks("lifecycle") {
		if given := lifecycle.Attributes["enabled"]; given != nil {
			expr = given
		}
	}
	return expr
}

func (s *scope) expandBlock(b *module.Block) *expansion {
	if x := s.expansions[b]; x != nil {
		return x
	}
	s.expansions[b] = &expansion{unknownKeys: cycleValue}
	x := new(expansion)
	result := s.runIsolated(func() *value {
		switch enabled := getEnabledExpression(b); {
		case b.Attributes["for_each"] != nil:
			return x.expandForEach(s.evalArgument(b.Attributes["for_each"], nil))
		case b.Attributes["count"] != nil:
			return x.expandCount(s.convertNonNullValue(s.evalArgument(b.Attributes["count"], nil), cty.Number), &s.budget)
		case enabled != nil:
			isEnabled := s.convertNonNullValue(s.evalArgument(enabled, nil), cty.Bool)
			if isEnabled.isKnown() && isEnabled.ctyValue.True() {
				x.keys = []addr.Key{{}}
			}
			return isEnabled
		}
		x.keys = []addr.Key{{}}
		return null
	})
	x.marks.variables = result.getShallowMarks().variables
	if !result.isKnown() {
		x.unknownKeys, x.keys = propagateUnknown(result), nil
	}
	s.expansions[b] = x
	if s.stored == nil {
		delete(s.expansions, b)
	}
	return x
}

func (x *expansion) expandCount(count *value, b *budget) *value {
	n, isInteger := count.toInt()
	switch {
	case !count.isKnown():
		return count
	case !isInteger || n > maxLength:
		return newSizeLimitValue().addMarks(count.marks)
	case n < 0:
		return newFailure("count is negative").addMarks(count.marks)
	case !b.consumeSteps(n):
		return stepLimitValue
	}
	for i := range uint64(n) {
		x.keys = append(x.keys, addr.NewIntKey(i))
	}
	return count
}

func (x *expansion) expandForEach(collection *value) *value {
	switch {
	case !collection.isKnown():
		return collection
	case collection.isMapping():
		x.each = collection
	case collection.kind == kindSet || collection.kind == kindListOrSet:
		var built objectBuilder
		for _, key := range collection.listItems() {
			if !key.isString() {
				return newOperandError("for_each has a non-string key", collection)
			}
			built.setMember(key, key)
		}
		x.each = built.buildObject()
	default:
		return newFailure("for_each is neither a map nor a set").addMarks(collection.getShallowMarks())
	}
	for _, key := range x.each.keys {
		x.keys = append(x.keys, addr.NewStringKey(key))
	}
	return collection
}

func compareKeys(a, b addr.Key) int {
	if !a.IsString() && !b.IsString() {
		return cmp.Or(cmp.Compare(len(a.Text()), len(b.Text())), cmp.Compare(a.Text(), b.Text()))
	}
	return cmp.Compare(a.Text(), b.Text())
}

func (x *expansion) hasKey(key addr.Key) bool {
	i, found := slices.BinarySearchFunc(x.keys, key, compareKeys)
	return found && x.keys[i] == key
}

// bindIteration returns the count or each binding for the instance of b with the given key.
func (s *scope) bindIteration(b *module.Block, key addr.Key) *binding {
	noKey := newUnknown("the type of the instance key does not match count or for_each")
	switch {
	case b.Attributes["for_each"] != nil:
		return &binding{name: "each", depth: 1, value: newLazyCollection(kindObject, 2, []string{"key", "value"}, func(i int) *value {
			if !key.IsString() {
				return noKey
			}
			return s.expandBlock(b).getEachPair(key)[i]
		})}
	case b.Attributes["count"] == nil:
		return nil
	}
	index := noKey
	if n, err := strconv.Atoi(key.Text()); err == nil && !key.IsString() {
		index = newNumber(n)
	}
	return &binding{name: "count", depth: 1, value: newObject(map[string]*value{"index": index})}
}

// getEachPair returns each.key and each.value.
func (x *expansion) getEachPair(key addr.Key) [2]*value {
	if x.unknownKeys != nil {
		return [2]*value{newString(key.Text()), x.unknownKeys}
	}
	i, found := slices.BinarySearch(x.each.keys, key.Text())
	if !found {
		return [2]*value{newString(key.Text()), newUnknown("for_each does not contain the instance key").addMarks(x.marks)}
	}
	return [2]*value{x.each.getKey(i), x.each.getItem(i)}
}

// collectInstances returns the value of a block with count or for_each: the union of its stored and configured instances.
func collectInstances(b *module.Block, x *expansion, stored []addr.Key, load func(addr.Key) *value) *value {
	byName := b.Attributes["for_each"] != nil
	var names []string
	length := 0
	for _, key := range slices.Concat(stored, x.keys) {
		index, err := strconv.Atoi(key.Text())
		switch {
		case byName && key.IsString():
			names = append(names, key.Text())
		case byName || key.IsString() || !key.IsSet():
		case err != nil || index >= maxLength:
			return newSizeLimitValue()
		default:
			length = max(length, index+1)
		}
	}
	if !byName {
		return newLazyCollection(kindTuple, length, nil, func(i int) *value {
			return load(addr.NewIntKey(uint64(i))) //nolint:gosec // An index is not negative.
		})
	}
	slices.Sort(names)
	names = slices.Compact(names)
	v := newLazyCollection(kindObject, len(names), names, func(i int) *value { return load(addr.NewStringKey(names[i])) })
	if x.each != nil {
		v.keyValues = x.each.keyValues
	}
	return v
}

// evalInstances returns the value of a reference to the resource or module block b.
func (s *scope) evalInstances(b *module.Block, stored []addr.Key, load func(addr.Key) *value) *value {
	x := s.expandBlock(b)
	switch {
	case x.unknownKeys != nil && (s.input.State == nil || s.abstract):
		return x.unknownKeys
	case isRepeated(b):
		return collectInstances(b, x, stored, load)
	case x.unknownKeys == nil && x.keys == nil && stored == nil:
		return null
	}
	return load(addr.Key{})
}

func (s *scope) evalResource(kind, resourceType, name string) *value {
	b := s.module.FindBlock(kind, resourceType, name)
	address := addr.Instance{Module: s.address, Data: kind == "data", Type: resourceType, Name: name}
	if b == nil {
		return newUndeclaredValue(resourceType, name)
	}
	stored := s.stored.findResource(address)
	return s.evalInstances(b, stored.keys, func(key addr.Key) *value {
		if found := stored.byKey[key]; found != nil {
			return s.evalStoredInstance(found, b, key)
		}
		return newUnknown("a referenced instance of %s is missing from the state", address.FormatResource()).addMarks(s.expandBlock(b).marks)
	})
}

func (s *scope) evalModuleCall(name string) *value {
	c := s.call.children[name]
	switch {
	case c == nil:
		return newUndeclaredValue("module", name)
	case c.module == nil:
		return newUnknown("the files of %s were not read", c.address.Call())
	}
	v := s.evalInstances(c.block, s.stored.listModuleKeys(s.address, name), func(key addr.Key) *value { return s.getChildScope(name, key).evalOutputs() })
	if unresolved := s.expandBlock(c.block).unknownKeys; unresolved != nil && v.isKnown() && !hasUnconditionalResource(c.module) {
		// The state does not record a module instance without resources, so more instances may exist.
		partial := *unresolved
		if isRepeated(c.block) {
			partial.members = v.members
		}
		return &partial
	}
	return v
}

// hasUnconditionalResource reports whether m has a resource without count, for_each or enabled.
func hasUnconditionalResource(m *module.Module) bool {
	return slices.ContainsFunc(m.ListBlocks("resource"), func(b *module.Block) bool { return !isRepeated(b) && getEnabledExpression(b) == nil })
}
