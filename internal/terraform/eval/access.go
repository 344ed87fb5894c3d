package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

const reasonMissingMember = "the attribute, key or index does not exist"

func (f frame) applyTraversal(v *value, steps hcl.Traversal) *value {
	for _, traverser := range steps {
		switch step := traverser.(type) {
		case hcl.TraverseAttr:
			v = getAttribute(v, step.Name)
		case hcl.TraverseIndex:
			v = f.evalIndex(v, wrapCty(step.Key, nil, ""))
		default:
			return newUnknown("the expression has a syntax error")
		}
	}
	return v
}

func getAttribute(v *value, name string) *value {
	if member := v.findMember(name); member != nil {
		return member.addMarks(v.getShallowMarks())
	}
	switch {
	case !v.isKnown():
		return propagateUnknown(v)
	case v.isMapping() && v.mayHaveMoreKeys:
		return newMissingAttribute().addMarks(v.getShallowMarks())
	}
	return newFailure(reasonMissingMember).addMarks(v.getShallowMarks())
}

// newMissingAttribute omits the attribute name from the reason, since a computed name may be secret.
func newMissingAttribute() *value {
	return newUnknown("a referenced attribute is missing from the state")
}

func (f frame) evalIndex(v, key *value) *value {
	hasMembers := v.members != nil
	switch {
	case !key.isKnown(), !v.isKnown() && !hasMembers:
		return propagateUnknown(v, key)
	case !hasMembers || v.kind == kindSet:
		return newFailure(reasonMissingMember).addMarks(v.getShallowMarks()).addMarks(key.marks)
	case v.isMapping() || v.keys != nil:
		key = f.convertNonNullValue(key, cty.String)
		if !key.isKnown() {
			return propagateUnknown(v, key)
		}
		return getAttribute(v, key.toString()).addMarks(key.marks)
	}
	key = f.convertNonNullValue(key, cty.Number)
	i, isInteger := key.toInt()
	selectorMarks := v.getShallowMarks().mergeMarks(key.marks)
	switch exists := isInteger && i >= 0 && i < len(v.items); {
	case !exists && (!v.isKnown() || !key.isKnown()):
		return propagateUnknown(v, key)
	case !exists:
		return newFailure(reasonMissingMember).addMarks(selectorMarks)
	case v.kind == kindListOrSet && f.inTry:
		// A set cannot be indexed. Outside try, a successful apply of the configuration proves that v is a list.
		return newListOrSetUnknown().addMarks(selectorMarks)
	}
	return v.loadItem(i).addMarks(selectorMarks)
}
