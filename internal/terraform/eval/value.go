package eval

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

type valueKind uint8

const (
	// kindFailed is an error that Terraform would also report. Only try and can distinguish it from kindUnknown.
	kindFailed valueKind = iota
	kindUnknown
	kindNull
	kindScalar
	kindTuple
	kindList
	kindSet
	// kindListOrSet is a stored array of unknown type. The state stores a set in Terraform's iteration order.
	kindListOrSet
	kindObject
	kindMap
)

// value is a Terraform value with its provenance. It is immutable, except that members are computed lazily.
type value struct {
	kind valueKind
	// isLiteral is set on a scalar that is a literal in the configuration or a key, even if a variable selected it.
	isLiteral bool
	// ctyValue is set for every kind except collections.
	ctyValue cty.Value
	// members is set for a collection. An unknown value may list the members that are known to exist.
	*members
	origin *symbolic.Origin
	// marks also apply to every nested value.
	marks marks
	// shapeVariables are the root variables that determine a collection's keys and length.
	shapeVariables []string
	// reason explains why the value is unknown or failed.
	reason string
}

// members are the contents of a collection, shared by the copies of a value.
type members struct {
	// keys are sorted. A sequence has none.
	keys []string
	// keyValues contains the computed keys, with their provenance.
	keyValues map[string]*value
	items     []*value
	// load computes an item that is still nil.
	load func(i int) *value
	// element is the element type of an empty list, set or map.
	element cty.Type
	// mayHaveMoreKeys is set if keys may be incomplete, as in a state that an older provider wrote.
	mayHaveMoreKeys bool
	// hasInferredType is set if the collection's type was inferred from its JSON form.
	hasInferredType bool

	cachedCty     cty.Value
	cachedSummary *summary
}

var null = &value{kind: kindNull, ctyValue: cty.NullVal(cty.DynamicPseudoType)}

func newUnknown(format string, args ...any) *value {
	return &value{kind: kindUnknown, ctyValue: cty.DynamicVal, reason: fmt.Sprintf(format, args...)}
}

func newFailure(reason string) *value {
	return &value{kind: kindFailed, ctyValue: cty.DynamicVal, reason: reason}
}

func newScalar(ctyValue cty.Value) *value { return &value{kind: kindScalar, ctyValue: ctyValue} }

func newString(text string) *value { return newScalar(cty.StringVal(text)) }

func markLiteral(v *value) *value {
	c := *v
	c.isLiteral = true
	return &c
}

func newNumber(n int) *value { return newScalar(cty.NumberIntVal(int64(n))) }

func newSequence(f valueKind, items []*value) *value {
	if len(items) > maxLength {
		return newSizeLimitValue()
	}
	return &value{kind: f, members: &members{items: items}}
}

func newObject(byKey map[string]*value) *value {
	m := &members{keys: slices.Sorted(maps.Keys(byKey)), items: make([]*value, len(byKey))}
	for i, key := range m.keys {
		m.items[i] = byKey[key]
	}
	return &value{kind: kindObject, members: m}
}

// newLazyCollection returns a collection whose items are computed by load on first use. keys must be sorted.
func newLazyCollection(f valueKind, length int, keys []string, load func(i int) *value) *value {
	return &value{kind: f, members: &members{keys: keys, items: make([]*value, length), load: load}}
}

func (v *value) isFailed() bool     { return v.kind == kindFailed }
func (v *value) isKnown() bool      { return v.kind > kindUnknown }
func (v *value) isNull() bool       { return v.kind == kindNull }
func (v *value) isCollection() bool { return v.kind >= kindTuple }
func (v *value) isSequence() bool   { return v.kind >= kindTuple && v.kind <= kindListOrSet }
func (v *value) isMapping() bool    { return v.kind >= kindObject }
func (v *value) isString() bool     { return v.kind == kindScalar && v.ctyValue.Type() == cty.String }

// isComputed reports whether the scalar v was computed from root variables, rather than only selected by them.
func (v *value) isComputed() bool { return !v.isLiteral && len(v.marks.variables) > 0 }

// toString converts the scalar v to a string as Terraform does.
func (v *value) toString() string {
	switch v.ctyValue.Type() {
	case cty.String:
		return v.ctyValue.AsString()
	case cty.Bool:
		return strconv.FormatBool(v.ctyValue.True())
	}
	if n, isInteger := v.toInt(); isInteger {
		return strconv.Itoa(n)
	}
	return v.ctyValue.AsBigFloat().Text('f', -1)
}

// toInt returns v as an int, and whether v is an integer in the int32 range.
func (v *value) toInt() (int, bool) {
	if v.kind != kindScalar || v.ctyValue.Type() != cty.Number {
		return 0, false
	}
	number := v.ctyValue.AsBigFloat()
	n, _ := number.Int64()
	return int(n), number.IsInt() && -1<<31 <= n && n < 1<<31
}

// loadItem returns member i without the marks of its collection.
func (m *members) loadItem(i int) *value {
	if m.items[i] == nil {
		m.items[i] = m.load(i)
	}
	return m.items[i]
}

// getItem returns member i with the marks of v.
func (v *value) getItem(i int) *value { return v.loadItem(i).addMarks(v.marks) }

// listItems returns all members with the marks of v.
func (v *value) listItems() []*value {
	items := make([]*value, len(v.items))
	for i := range items {
		items[i] = v.getItem(i)
	}
	return items
}

// findMember returns the member of a mapping with the given key, or nil.
func (v *value) findMember(key string) *value {
	if v.members == nil {
		return nil
	}
	if i, found := slices.BinarySearch(v.keys, key); found {
		return v.getItem(i)
	}
	return nil
}

// getKey returns the iteration key of member i.
func (v *value) getKey(i int) *value {
	switch {
	case v.kind == kindSet:
		return v.getItem(i)
	case v.kind == kindListOrSet:
		return newListOrSetUnknown().addMarks(v.marks)
	case v.isSequence():
		return newNumber(i)
	case v.keyValues[v.keys[i]] != nil:
		return v.keyValues[v.keys[i]].addMarks(v.marks)
	}
	var used linkSet
	used.addOrigin(v.origin)
	return markLiteral(newString(v.keys[i])).replaceOrigin(used.buildOrigin()).addMarks(v.marks)
}

func newListOrSetUnknown() *value {
	return newUnknown("the result depends on whether a stored value is a list or a set, which the state does not record")
}

// replaceOrigin returns a copy of v with the given origin.
func (v *value) replaceOrigin(origin *symbolic.Origin) *value {
	if v.origin == origin {
		return v
	}
	c := *v
	c.origin = origin
	return &c
}

// replaceType returns a copy of the unknown or failed value v with type t.
func (v *value) replaceType(t cty.Type) *value {
	c := *v
	c.ctyValue, c.members = cty.UnknownVal(t), nil
	return &c
}

// convertFailureToUnknown is called at boundaries beyond which try cannot catch a failure.
func (v *value) convertFailureToUnknown() *value {
	if !v.isFailed() {
		return v
	}
	return newUnknown("evaluation failed: %s", v.reason).addMarks(v.marks)
}

// propagateUnknown returns the first failed operand, or else the first unknown one, with the marks of all. It is nil if all are known.
func propagateUnknown(operands ...*value) *value {
	var mostSevere *value
	for _, v := range operands {
		if !v.isKnown() && (mostSevere == nil || v.kind < mostSevere.kind) {
			mostSevere = v
		}
	}
	if mostSevere == nil {
		return nil
	}
	result := &value{kind: mostSevere.kind, ctyValue: cty.DynamicVal, reason: mostSevere.reason}
	for _, v := range operands {
		result.marks = result.marks.mergeMarks(v.getShallowMarks())
	}
	return result
}
