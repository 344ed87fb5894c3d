package golden

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi-terraform-bridge/v3/unstable/propertyvalue"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// checkRoundTrip checks the first invariant: the attributes that differ between stored and recovered are exactly entry.Adjusted.
func checkRoundTrip(t testkit.TB, entry report.Resource, stored, recovered map[string]any, fields []providers.Field) {
	root := providers.Field{Type: "object", Fields: fields}
	expected, _ := canonicalizeValue(stored, root).(map[string]any)
	got, _ := canonicalizeValue(recovered, root).(map[string]any)
	for _, name := range entry.Adjusted {
		if cmp.Equal(expected[name], got[name]) {
			t.Fatalf("%s: %s is listed as adjusted, but is unchanged", entry.Address, name)
		}
		delete(expected, name)
		delete(got, name)
	}
	if diff := cmp.Diff(expected, got); diff != "" {
		t.Fatalf("%s: attributes that are not listed as adjusted have changed (-state +recovered):\n%s", entry.Address, diff)
	}
}

// exactNumber is a number in canonical form.
type exactNumber string

// canonicalizeValue normalizes numbers and removes the null attributes of objects, which a provider cannot
// distinguish from absent ones. It preserves nulls in maps and dynamic values.
func canonicalizeValue(value any, f providers.Field) any {
	kind, element := splitFieldType(f)
	switch v := value.(type) {
	case json.Number:
		exact, _ := new(big.Rat).SetString(string(v))
		return exactNumber(exact.String())
	case []any:
		if kind != "list" || f.Flattened {
			// The field describes the list's only element.
			element = f
			element.Flattened = false
		}
		list := make([]any, len(v))
		for i := range v {
			list[i] = canonicalizeValue(v[i], element)
		}
		return list
	case map[string]any:
		object := map[string]any{}
		for name, member := range v {
			if member != nil || kind != "object" {
				object[name] = canonicalizeValue(member, findMemberField(f, name))
			}
		}
		return object
	default:
		return value
	}
}

// findMemberField returns the field of a map's element or of an object's attribute. The zero Field means no schema.
func findMemberField(f providers.Field, name string) providers.Field {
	kind, element := splitFieldType(f)
	i := slices.IndexFunc(f.Fields, func(member providers.Field) bool { return member.Name == name })
	switch {
	case kind == "map":
		return element
	case kind == "object" && i >= 0:
		return f.Fields[i]
	default:
		return providers.Field{}
	}
}

// checkApproximateRoundTrip checks that the adjustments of a type without specific rules only round numbers, remove nulls,
// and add an empty collection for an attribute that is missing from the state.
func checkApproximateRoundTrip(t testkit.TB, address string, stored, recovered map[string]any) {
	if diff := cmp.Diff(approximateValue(stored), approximateValue(removeAddedCollections(stored, recovered))); diff != "" {
		t.Fatalf("%s: the bridge recovers different attributes (-state +recovered):\n%s", address, diff)
	}
}

func removeAddedCollections(stored, recovered any) any {
	switch v := recovered.(type) {
	case []any:
		list := slices.Clone(v)
		elements, _ := stored.([]any)
		for i := range min(len(list), len(elements)) {
			list[i] = removeAddedCollections(elements[i], list[i])
		}
		return list
	case map[string]any:
		object := map[string]any{}
		members, _ := stored.(map[string]any)
		for name, member := range v {
			storedMember, isStored := members[name]
			if isStored || !cmp.Equal(member, []any{}) && !cmp.Equal(member, map[string]any{}) {
				object[name] = removeAddedCollections(storedMember, member)
			}
		}
		return object
	default:
		return recovered
	}
}

func approximateValue(value any) any {
	switch v := value.(type) {
	case json.Number:
		float, _ := v.Float64()
		return float
	case []any:
		list := make([]any, len(v))
		for i := range v {
			list[i] = approximateValue(v[i])
		}
		return list
	case map[string]any:
		object := map[string]any{}
		for name, member := range v {
			if member != nil {
				object[name] = approximateValue(member)
			}
		}
		return object
	default:
		return value
	}
}

// checkStash checks the first invariant for terraform_data. A Stash is not bridged, so its properties are compared with the attributes.
func checkStash(t testkit.TB, entry report.Resource, stored map[string]any, r *resource.State, boxed bool) {
	trigger := decodeProperty(t, r.ReplacementTrigger)
	if pair, isPair := trigger.([]any); boxed && isPair {
		trigger = pair[0]
	}
	kept := map[string]any{
		"id": string(r.ID), "input": decodeProperty(t, r.Inputs["input"]), "output": decodeProperty(t, r.Outputs["output"]), "triggers_replace": trigger,
	}
	expected := maps.Clone(stored)
	for _, name := range []string{"input", "output", "triggers_replace"} {
		expected[name] = unwrapDynamicValue(stored[name])
		if boxed {
			kept[name] = unwrapDynamicValue(kept[name])
		}
		if stored[name] != nil && expected[name] == nil && kept[name] == nil {
			// Only the type of a null was removed, which the unwrapped values do not include.
			entry.Adjusted = slices.DeleteFunc(slices.Clone(entry.Adjusted), func(adjusted string) bool { return adjusted == name })
		}
	}
	if stored["output"] == nil {
		// The state has no output to preserve.
		delete(kept, "output")
	}
	checkRoundTrip(t, entry, expected, kept, nil)
}

func unwrapDynamicValue(dynamic any) any {
	if wrapper, _ := dynamic.(map[string]any); len(wrapper) == 2 && wrapper["type"] != nil {
		return wrapper["value"]
	}
	return dynamic
}

// decodeProperty returns property as decoded JSON, with its secrets unwrapped.
func decodeProperty(t testkit.TB, property resource.PropertyValue) (value any) {
	text, err := json.Marshal(propertyvalue.RemoveSecrets(property).Mappable())
	if err != nil {
		t.Fatalf("encoding a property: %v", err)
	}
	decodeJSON(t, text, &value)
	return value
}
