package probe

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// collectValidations returns the non-empty Validation of each attribute of t, by path.
func collectValidations(t *schema.Type, prefix string) map[string]schema.Validation {
	found := map[string]schema.Validation{}
	for _, a := range t.Attributes {
		if !cmp.Equal(a.Validation, schema.Validation{}) {
			found[prefix+a.Name] = a.Validation
		}
		maps.Copy(found, collectValidations(a.UnwrapCollections(), prefix+a.Name+"."))
	}
	return found
}

func TestProbeValidationFindsRelationsAndRejectedZeros(t *testing.T) {
	p, _, resources := startShopProvider(t)
	if err := p.ProbeValidation(t.Context(), resources); err != nil {
		t.Fatal(err)
	}
	expected := map[string]schema.Validation{
		"name":        {Conflicts: []string{"name_prefix", "serial"}},
		"name_prefix": {Conflicts: []string{"name"}, RejectsZero: true},
		"serial":      {Conflicts: []string{"name"}},
		"file":        {Conflicts: []string{"url"}, OneOf: []string{"file", "url"}},
		"url":         {Conflicts: []string{"file"}, OneOf: []string{"file", "url"}},
		"password":    {Requires: []string{"user"}},
		"rows":        {RejectsZero: true},
		"lid.hinge":   {Conflicts: []string{"magnet"}},
		"lid.magnet":  {Conflicts: []string{"hinge"}},
		"bin.depth":   {RejectsZero: true},
		"a.b.c.v":     {Requires: []string{"w"}, RejectsZero: true},
		"a.b.c.y":     {Requires: []string{"z"}},
		"a.b.c.z":     {RejectsZero: true},
	}
	if diff := cmp.Diff(expected, collectValidations(&resources["shop_shelf"].Type, "")); diff != "" {
		t.Errorf("-expected +got:\n%s", diff)
	}
	if !resources["shop_shelf"].ZerosProbed {
		t.Error("shop_shelf, which comes after the crash, is not marked as probed")
	}
	if resources["shop_crate"].ZerosProbed || !slices.Equal(p.Crashes, []string{"shop_crate"}) {
		t.Errorf("shop_crate crashes the provider, but is marked %v; crashes: %v", resources["shop_crate"].ZerosProbed, p.Crashes)
	}
	if !collectValidations(&resources["shop_crate"].Type, "")["lid.nails"].RejectsZero {
		t.Error("the crash prevented the rest of shop_crate from being probed")
	}
}

func TestProbeDefaultsFindsDefaults(t *testing.T) {
	p, config, resources := startShopProvider(t)
	err := p.ProbeDefaults(t.Context(), config, resources, PlanningOptions{
		Settings: Values{"region": cty.StringVal("north")},
		Hints:    map[string]Values{"shop_till": {"currency": cty.StringVal("EUR")}},
	})
	if err != nil {
		t.Fatal(err)
	}
	found, probed := map[string]schema.Validation{}, map[string]bool{}
	for tfType, r := range resources {
		maps.Copy(found, collectValidations(&r.Type, tfType+"."))
		probed[tfType] = r.DefaultsProbed
	}
	expected := map[string]schema.Validation{
		"shop_shelf.lit":        {HasDefault: true, DefaultValue: []byte(`true`)},
		"shop_shelf.lid.colour": {HasDefault: true, DefaultValue: []byte(`"red"`)},
		"shop_shelf.bin.depth":  {HasDefault: true, DefaultValue: []byte(`2`)},
		"shop_shelf.bin.label":  {DefaultValue: []byte(`""`)},
		"shop_shelf.locked":     {DefaultValue: []byte(`false`)},
		"shop_till.float":       {HasDefault: true, DefaultValue: []byte(`50`)},
	}
	if diff := cmp.Diff(expected, found); diff != "" {
		t.Errorf("defaults: -expected +got:\n%s", diff)
	}
	if diff := cmp.Diff(map[string]bool{"shop_shelf": true, "shop_till": true, "shop_crate": true, "shop_door": false}, probed); diff != "" {
		t.Errorf("probed: -expected +got:\n%s", diff)
	}
	if shelf := resources["shop_shelf"]; !shelf.Attribute("plaque").Computed || shelf.Attribute("lid").Computed {
		t.Error("the block plaque should be computed, and lid not")
	}
}

func TestProbeDefaultsRejectsInvalidOptions(t *testing.T) {
	for expected, planning := range map[string]PlanningOptions{
		// A misspelt setting could be the one that prevents the provider's network access.
		"the provider has no attribute zone":                   {Settings: Values{"zone": cty.True}},
		"shop_gone has no attribute open":                      {Hints: map[string]Values{"shop_gone": {"open": cty.True}}},
		"shop_door cannot be planned with the specified hints": {Hints: map[string]Values{"shop_door": {"open": cty.True}}},
	} {
		p, config, resources := startShopProvider(t)
		if err := p.ProbeDefaults(t.Context(), config, resources, planning); err == nil || err.Error() != expected {
			t.Errorf("got error %v, expected %q", err, expected)
		}
	}
}

func TestSandboxRejectsRequestsAndOmitsCredentials(t *testing.T) {
	t.Setenv("AWS_PROFILE", "production")
	sandbox := startSandbox(t)
	if env := strings.Join(sandbox.BuildEnv(), "\n"); strings.Contains(env, "AWS_PROFILE") || !strings.Contains(env, "HTTPS_PROXY="+sandbox.url) {
		t.Errorf("the environment is:\n%s", env)
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, sandbox.url, http.NoBody)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	if err := response.Body.Close(); err != nil || response.StatusCode != http.StatusForbidden {
		t.Errorf("got %s, %v", response.Status, err)
	}
}

func TestSeparatingGroupsSeparateEveryPair(t *testing.T) {
	members := make([]int, 70)
	for i := range members {
		members[i] = i
	}
	groups := buildSeparatingGroups(members)
	if len(groups) != 8 {
		t.Errorf("got %d groups, expected 8, because C(8, 4) = 70", len(groups))
	}
	for a := range members {
		for b := range members {
			separates := func(group []int) bool { return slices.Contains(group, a) && !slices.Contains(group, b) }
			if a != b && !slices.ContainsFunc(groups, separates) {
				t.Fatalf("no group has %d without %d", a, b)
			}
		}
	}
}

// The test provider cannot produce these, since it is written with the plugin SDK.
func TestParseRelationReadsPluginFrameworkMessages(t *testing.T) {
	ab := []namePath{{"a"}, {"b"}}
	for text, expected := range map[string]relation{
		`Attribute "rule[0].b" cannot be specified when "rule[0].a" is specified`: {
			excludes: true, subjects: []namePath{{"rule", "a"}}, others: []namePath{{"rule", "b"}},
		},
		`Attribute "rule[Value({"x":[1,2]})].b" must be specified when "rule[Value({"x":[1,2]})].a" is specified`: {
			subjects: []namePath{{"rule", "a"}}, others: []namePath{{"rule", "b"}},
		},
		`These attributes cannot be configured together: [a,b]`:     {excludes: true, subjects: ab, others: ab},
		`Exactly one of these attributes must be configured: [a,b]`: {excludes: true, subjects: ab, others: ab},
		`These attributes must be configured together: [a,b]`:       {subjects: ab, others: ab},
		`Attribute a value must be at least 1, got: 0`:              {},
	} {
		got, _ := diagnostic{text: text}.parseRelation()
		if diff := cmp.Diff(expected, got, cmp.AllowUnexported(relation{})); diff != "" {
			t.Errorf("%s: -expected +got:\n%s", text, diff)
		}
	}
}

func TestSyntheticStatesHaveEmptyPlans(t *testing.T) {
	p, config, resources := startShopProvider(t)
	if err := p.Configure(t.Context(), config, nil); err != nil {
		t.Fatal(err)
	}
	states, err := p.SynthesizeStates(t.Context(), "shop_shelf", resources["shop_shelf"], nil, Successor{})
	if err != nil || len(states) != 2 {
		t.Fatalf("got %s, %v", states, err)
	}
	// Expect one of two alternatives, a default, zero values for unset attributes, and a synthetic value for a computed one.
	for _, expected := range []string{`"file":"example"`, `"lit":true`, `"url":""`, `"rows":0`, `"name":"example"`, `"lid":[]`} {
		if !strings.Contains(string(states[0]), expected) {
			t.Errorf("%s is not in %s", expected, states[0])
		}
	}
	if !strings.Contains(string(states[1]), `"lid":[{"colour":`) {
		t.Errorf("the second state is missing the optional block: %s", states[1])
	}
	if _, err := p.SynthesizeStates(t.Context(), "shop_door", resources["shop_door"], nil, Successor{}); err == nil {
		t.Error("a type that cannot be planned has a state")
	}
}

func TestCandidatesDeriveFromErrorMessage(t *testing.T) {
	for problem, expected := range map[string]string{
		`expected size to be one of ["big" "small"], got example`:                  "big",
		"does not match any valid values.\n\nPath: a\nValid Values: [ON OFF]":      "ON",
		`"a" ("example") doesn't match regexp "^vpc-[0-9a-f]{8}$"`:                 "vpc-aaaaaaaa",
		"Expected a Subnet ID that matched (containing 2 segments):\n\n> /s/value": "/s/value",
		`expected length of a to be in the range (9 - 20)`:                         "aaaaaaaaa",
	} {
		if got := deriveCandidates(cty.StringVal("example"), problem); len(got) == 0 || got[0].AsString() != expected {
			t.Errorf("%s: got %#v, expected %s first", problem, got, expected)
		}
	}
}

func TestParseChoicesReadsEachFormat(t *testing.T) {
	for _, text := range []string{`expected a to be one of ["y" "x"], got z`, `expected a to be one of [x y], got z`, `Valid Values: [y x]`} {
		if got := parseChoices(text); !slices.Equal(got, []string{"x", "y"}) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
