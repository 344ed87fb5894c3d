package addr

import (
	"slices"
	"testing"
)

func TestFindMatchesEqualsLinearSearch(t *testing.T) {
	var set Patterns
	for _, text := range []string{
		"t.web", "t.we", "t.w*", "t.*b", "t.w*e*b", "t.web*web", "*.*", "t.web[0]", `t.web["0"]`, `t.web["*.com"]`, "t.web[*]",
		"module.m", `module.m["a"]`, `module.m["a*"].t.*`, "module.*.module.n", "module.m.t.web", "module.m.module.n.t.db",
	} {
		p, err := ParsePattern(text)
		if err != nil {
			t.Fatal(err)
		}
		set.Add(p)
	}
	for address, count := range map[string]int{
		"t.web": 6, "t.w": 2, "t.web[0]": 7, `t.web["a.com"]`: 7, "u.db": 1, `module.m["ab"].t.web`: 3, `module.m["a"].module.n.t.db`: 4, "module.o.t.web": 0,
	} {
		instance, err := ParseInstance(address)
		var expected []int
		for i, p := range set.all {
			if p.Matches(instance) {
				expected = append(expected, i)
			}
		}
		if got := slices.Sorted(slices.Values(set.FindMatches(instance))); err != nil || !slices.Equal(got, expected) || len(got) != count {
			t.Errorf("%s is selected by %v, expected the %d of %v: %v", address, got, count, expected, err)
		}
	}
}
