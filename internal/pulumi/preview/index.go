package preview

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// ValueIndex is an inverted index that finds the stored values that may match an input. The zero ValueIndex is empty.
type ValueIndex struct {
	// positionsByScalar maps each normalized scalar to the positions of the values that contain it.
	positionsByScalar map[string][]int
	// wildcardPositions lists the values with a hidden part, which may match any input.
	wildcardPositions []int
}

// Add adds a stored value.
func (x *ValueIndex) Add(position int, stored *jsontree.Node) {
	if x.positionsByScalar == nil {
		x.positionsByScalar = map[string][]int{}
	}
	if stored.ContainsFunc(IsHidden) {
		x.AddUnknown(position)
		return
	}
	stored.Walk(func(n *jsontree.Node) {
		if n.Kind >= jsontree.Array {
			return
		}
		text := normalizeScalar(n)
		if matches := x.positionsByScalar[text]; len(matches) == 0 || matches[len(matches)-1] != position {
			x.positionsByScalar[text] = append(matches, position)
		}
	})
}

// AddUnknown adds a value that may match any input.
func (x *ValueIndex) AddUnknown(position int) {
	x.wildcardPositions = append(x.wildcardPositions, position)
}

// FindCandidates returns a superset of the positions of the values for which MatchesStoredValue is true. The caller must not modify it.
// isNarrowed is false if input contains no scalar to filter by.
func (x *ValueIndex) FindCandidates(input *jsontree.Node) (positions []int, isNarrowed bool) {
	var visit func(n *jsontree.Node)
	visit = func(n *jsontree.Node) {
		switch {
		case n.IsZero(), IsHidden(n), string(n.Name()) == "__defaults":
		case n.Kind >= jsontree.Array:
			for i := range n.Children {
				visit(&n.Children[i])
			}
		default:
			if matches := x.positionsByScalar[normalizeScalar(n)]; !isNarrowed || len(matches) < len(positions) {
				positions, isNarrowed = matches, true
			}
		}
	}
	visit(input)
	switch {
	case len(x.wildcardPositions) == 0:
	case len(positions) == 0:
		positions = x.wildcardPositions
	default:
		positions = slices.Concat(positions, x.wildcardPositions)
	}
	return positions, isNarrowed
}

// normalizeScalar returns the same string for any two scalars for which equalNormalized is true.
func normalizeScalar(n *jsontree.Node) string {
	text := n.Text()
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		if document := jsontext.Value(text); document.Canonicalize() == nil {
			return string(document)
		}
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && len(text) < numberLengthLimit {
		// The sign is dropped so that -0 equals 0.
		return strconv.FormatFloat(math.Abs(number), 'g', -1, 64)
	}
	return text
}
