package preview

import (
	"slices"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

func TestValueIndexReturnsEveryMatchingValue(t *testing.T) {
	var index ValueIndex
	var values []*jsontree.Node
	for i, text := range []string{
		`"a"`, `"b"`, `null`, `0`, `"0.0"`, `"-0.0"`, `1.50`, `"1.5"`, `true`, `"true"`, `"[secret]"`, `["a", "b"]`, `["b", "[secret]"]`,
		`{"k": "a", "__defaults": ["x"]}`, `{"k": "a"}`, `{"k": "b", "z": 0}`, `"{\"x\": 1, \"y\": 2}"`, `"{\"y\":2,\"x\":1}"`,
	} {
		n, err := jsontree.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, n)
		index.Add(i, n)
	}
	for _, input := range values {
		positions, isNarrowed := index.FindCandidates(input)
		for i, stored := range values {
			if isNarrowed && MatchesStoredValue(input, stored) && !slices.Contains(positions, i) {
				t.Errorf("%s matches %s, which FindCandidates omits", input.Raw, stored.Raw)
			}
		}
	}
	if positions, isNarrowed := index.FindCandidates(values[0]); !isNarrowed || slices.Contains(positions, 1) {
		t.Errorf("the candidates for a string are %v, expected them to exclude position 1", positions)
	}
}
