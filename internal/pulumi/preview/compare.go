package preview

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// EqualValues reports whether a and b are equal JSON values. A secret is not equal to its plaintext.
func EqualValues(a, b *jsontree.Node) bool {
	return comparison{equalScalars: equalText}.equalNodes(a, b)
}

// ValuesDiffer reports whether a and b are known to differ. It returns false if either is absent or a ciphertext.
func ValuesDiffer(a, b *jsontree.Node) bool {
	isKnown := func(n *jsontree.Node) bool { return n != nil && n.GetMember("ciphertext") == nil }
	return isKnown(a) && isKnown(b) && !EqualValues(a, b)
}

// EquivalentValues reports whether two stored values are equal after unwrapping secrets.
// It treats an absent member as null, and ignores the bridge's metadata members, which start with "__".
func EquivalentValues(a, b *jsontree.Node) bool {
	return comparison{
		unwrapsSecrets: true, absentIsNull: true, equalScalars: equalNumberOrText,
		ignoresMember: func(name string) bool { return strings.HasPrefix(name, "__") },
	}.equalNodes(a, b)
}

// MatchesStoredValue reports whether a provider could have produced stored from the program's input.
func MatchesStoredValue(input, stored *jsontree.Node) bool {
	return comparison{
		partial: true, equalScalars: equalNormalized,
		ignoresMember: func(name string) bool { return name == "__defaults" },
	}.equalNodes(input, stored)
}

// comparison specifies which differences are significant.
type comparison struct {
	unwrapsSecrets, absentIsNull bool
	// partial requires only that the second value contains every visible part of the first.
	partial bool
	// ignoresMember, if set, selects the members to exclude from the comparison.
	ignoresMember func(name string) bool
	equalScalars  func(a, b *jsontree.Node) bool
}

func (c comparison) equalNodes(a, b *jsontree.Node) bool {
	if c.unwrapsSecrets {
		a, b = secretjson.UnwrapSecret(a), secretjson.UnwrapSecret(b)
	}
	switch {
	case c.partial && (a.IsNull() || IsHidden(a) || IsHidden(b) || a.IsZero() && b.IsZero()):
		return true
	case !c.partial && (a.IsNull() || b.IsNull()):
		return a.IsNull() && b.IsNull()
	case !c.partial && a.Kind != b.Kind:
		return false
	case secretjson.IsAsset(a) && secretjson.IsAsset(b):
		// Pulumi adds and removes an asset's other members when it stores it.
		return a.GetMember("hash").Text() == b.GetMember("hash").Text()
	case a.Kind == jsontree.Object:
		return c.equalObjects(a, b)
	case a.Kind == jsontree.Array:
		return c.equalElements(a.Children, b.Elements())
	default:
		return c.equalScalars(a, b)
	}
}

func (c comparison) equalObjects(a, b *jsontree.Node) bool {
	indexA, indexB := a.NewMemberIndex(), b.NewMemberIndex()
	for i := range a.Children {
		if !c.equalMembers(&a.Children[i], findMatchingMember(a, i, &indexB)) {
			return false
		}
	}
	if c.partial {
		return true
	}
	for i := range b.Children {
		if findMatchingMember(b, i, &indexA) == nil && !c.equalMembers(&b.Children[i], nil) {
			return false
		}
	}
	return true
}

func (c comparison) equalMembers(member, other *jsontree.Node) bool {
	if c.ignoresMember != nil && c.ignoresMember(string(member.Name())) {
		return true
	}
	return (other != nil || c.absentIsNull || c.partial) && c.equalNodes(member, other)
}

// findMatchingMember returns the member of other that has the name of object.Children[i]. It tries index i first, which usually avoids a lookup.
func findMatchingMember(object *jsontree.Node, i int, other *jsontree.MemberIndex) *jsontree.Node {
	if members := other.Object.Elements(); i < len(members) && bytes.Equal(members[i].Key, object.Children[i].Key) {
		return &members[i]
	}
	return other.Member(string(object.Children[i].Name()))
}

func (c comparison) equalElements(a, b []jsontree.Node) bool {
	if !c.partial {
		return slices.EqualFunc(a, b, func(x, y jsontree.Node) bool { return c.equalNodes(&x, &y) })
	}
	// Providers reorder sets, and other resources may have added elements to them.
	const linearSearchLimit = 16
	var index ValueIndex
	if min(len(a), len(b)) > linearSearchLimit {
		for i := range b {
			index.Add(i, &b[i])
		}
	}
	isMissing := func(x jsontree.Node) bool {
		if positions, isNarrowed := index.FindCandidates(&x); isNarrowed && index.positionsByScalar != nil {
			return !slices.ContainsFunc(positions, func(i int) bool { return c.equalNodes(&x, &b[i]) })
		}
		return !IsHidden(&x) && !slices.ContainsFunc(b, func(y jsontree.Node) bool { return c.equalNodes(&x, &y) })
	}
	return !slices.ContainsFunc(a, isMissing)
}

func equalText(a, b *jsontree.Node) bool { return a.Text() == b.Text() }

func equalNumberOrText(a, b *jsontree.Node) bool {
	return equalText(a, b) || a.Kind == jsontree.Number && equalFloats(a.Text(), b.Text())
}

// Strings of numberLengthLimit or more digits are compared as identifiers, since conversion to float64 would lose precision.
const numberLengthLimit = 16

// equalNormalized compares scalars, ignoring how providers reformat numbers and JSON documents.
func equalNormalized(input, stored *jsontree.Node) bool {
	a, b := input.Text(), stored.Text()
	if a == b {
		return true
	}
	if start := strings.TrimSpace(a); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		x, y := jsontext.Value(a), jsontext.Value(b)
		return x.Canonicalize() == nil && y.Canonicalize() == nil && bytes.Equal(x, y)
	}
	return max(len(a), len(b)) < numberLengthLimit && strings.ContainsAny(a+b, ".eE") && equalFloats(a, b)
}

func equalFloats(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && x == y
}
