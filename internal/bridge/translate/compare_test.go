package translate_test

import (
	"encoding/json"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/inputs"
)

type names = []string

func TestScalarsAreComparedWithState(t *testing.T) {
	checkWidgets(t, map[string]widgetCase{
		"equal":              {configured: `"text":"a"`, stored: `"text":"a"`, inputs: `"text":"a"`},
		"unset is omitted":   {stored: `"capacity":4,"text":"a","mode":"fast"`},
		"null is omitted":    {configured: `"text":null`, stored: `"text":""`},
		"a configured zero":  {configured: `"on":false,"size":0`, stored: `"on":false,"size":0`, inputs: `"on":false,"size":0`},
		"a read-only member": {configured: `"arn":"a"`},
		"a pending change":   {configured: `"text":"new"`, stored: `"text":"old"`, inputs: `"text":"new"`, differences: names{"text"}},
		"variable overrides state": {
			configured: `"text":{"$given":"new"}`, stored: `"text":"old"`, inputs: `"text":"new"`, differences: names{"text given"},
		},
		"state overrides default": {
			configured: `"text":{"$guess":"dev"}`, stored: `"text":"prod"`, inputs: `"text":"prod"`,
			differences: names{"text guess"}, fallbacks: names{"text"},
		},
		"default matches state": {configured: `"text":{"$guess":"a"}`, stored: `"text":"a"`, inputs: `"text":"a"`},
		"default, empty state":  {configured: `"text":{"$guess":"a"}`, stored: `"text":""`, differences: names{"text guess"}},
		"never read back":       {configured: `"text":"a"`, stored: `"text":""`, inputs: `"text":"a"`},
		"framework null is a difference": {
			configured: `"text":"a"`, stored: `"text":null`, framework: true, inputs: `"text":"a"`, differences: names{"text"},
		},
		"unknown":                     {configured: `"text":"?"`, stored: `"text":"a"`, inputs: `"text":"a"`, fallbacks: names{"text"}},
		"unknown, and nothing stored": {configured: `"text":"?"`, stored: `"text":""`},
		"required, but unset":         {stored: `"kind":"a"`, inputs: `"kind":"a"`, fallbacks: names{"kind"}},
		"required, but null":          {configured: `"kind":null`, stored: `"kind":"a"`, inputs: `"kind":"a"`, fallbacks: names{"kind"}},
		"incomplete configuration": {
			configured: `"text":"a"`, stored: `"size":2,"text":"a"`, incomplete: true, inputs: `"size":2,"text":"a"`, fallbacks: names{"size"},
		},
		"null argument not in the schema": {configured: `"volume":null`, stored: `"size":2`},
		"ignored":                         {configured: `"size":{"$guess":1}`, stored: `"size":4`, ignored: [][]string{{"size"}}, inputs: `"size":1`},
		"all ignored":                     {configured: `"size":{"$guess":1}`, stored: `"size":4`, ignoreAll: true, inputs: `"size":1`},
	})
}

func TestNullFromUnsetVariableUsesStoredValue(t *testing.T) {
	checkWidgets(t, map[string]widgetCase{
		"a default of null": {
			configured: `"text":{"$guess":null}`, stored: `"text":"a"`, inputs: `"text":"a"`, differences: names{"text guess"}, fallbacks: names{"text"},
		},
		"a given null": {configured: `"text":{"$given":null}`, stored: `"text":"a"`, differences: names{"text given"}},
		"possible provider default": {
			configured: `"mode":{"$guess":null}`, stored: `"mode":"fast"`, inputs: `"mode":"fast"`, fallbacks: names{"mode"},
		},
		"computed": {configured: `"capacity":{"$guess":null}`, stored: `"capacity":4`},
		"a zero":   {configured: `"size":{"$guess":null}`, stored: `"size":0`},
		"an empty list": {
			configured: `"list":{"$guess":[]}`, stored: `"list":["a"]`, inputs: `"list":["a"]`, differences: names{"list guess"}, fallbacks: names{"list"},
		},
		"no blocks": {configured: `"rule":{"$guess":[]}`, stored: `"rule":[{"port":1}]`, inputs: `"rule":[{"port":1}]`, fallbacks: names{"rule"}},
	})
}

func TestMapsAreComparedWithState(t *testing.T) {
	checkWidgets(t, map[string]widgetCase{
		"keys are not renamed": {configured: `"tags":{"my_key":"a"}`, stored: `"tags":{"my_key":"a"}`, inputs: `"tags":{"my_key":"a"}`},
		"empty against null":   {configured: `"tags":{}`, stored: `"tags":null`, inputs: `"tags":{}`},
		"a null entry":         {configured: `"tags":{"a":"1","b":null}`, stored: `"tags":{"a":"1"}`, inputs: `"tags":{"a":"1"}`},
		"one unknown entry": {
			configured: `"tags":{"a":"1","b":"?"}`, stored: `"tags":{"a":"1","b":"2"}`, inputs: `"tags":{"a":"1","b":"2"}`, fallbacks: names{"tags"},
		},
		"case-sensitive": {configured: `"tags":{"a":"X"}`, stored: `"tags":{"a":"x"}`, inputs: `"tags":{"a":"X"}`, differences: names{"tags"}},
		"a new key":      {configured: `"tags":{"a":"1"}`, stored: `"tags":{}`, inputs: `"tags":{"a":"1"}`, differences: names{"tags"}},
		"a default with a missing key": {
			configured: `"tags":{"$guess":{}}`, stored: `"tags":{"a":"1"}`, inputs: `"tags":{"a":"1"}`,
			differences: names{"tags guess"}, fallbacks: names{"tags"},
		},
		"an ignored key":     {configured: `"tags":{"$guess":{}}`, stored: `"tags":{"a":"1"}`, ignored: [][]string{{"tags", "a"}}, inputs: `"tags":{}`},
		"extra computed key": {configured: `"labels":{"a":"1"}`, stored: `"labels":{"a":"1","b":"2"}`, inputs: `"labels":{"a":"1"}`},
	})
}

func TestSequencesAreComparedWithState(t *testing.T) {
	const rules = `"rule":[{"port":1,"source":"a"},{"port":2,"source":"b"}]`
	checkWidgets(t, map[string]widgetCase{
		"the configured order":   {configured: `"list":["b","a"]`, stored: `"list":["a","b"]`, inputs: `"list":["b","a"]`},
		"duplicates in a set":    {configured: `"set":["a","a",null]`, stored: `"set":["a"]`, inputs: `"set":["a"]`},
		"duplicates in a list":   {configured: `"list":["a","a"]`, stored: `"list":["a","a"]`, inputs: `"list":["a","a"]`},
		"a null in a list":       {configured: `"list":["a",null]`, stored: `"list":["a",null]`, inputs: `"list":["a",null]`},
		"empty":                  {configured: `"list":[]`, stored: `"list":null`, inputs: `"list":[]`},
		"extra stored element":   {configured: `"set":["a"]`, stored: `"set":["a","b"]`, inputs: `"set":["a"]`, differences: names{"set"}},
		"extra computed element": {configured: `"zones":["a"]`, stored: `"zones":["a","b"]`, inputs: `"zones":["a"]`},
		"extra element from a default": {
			configured: `"set":["a",{"$guess":"b"}]`, stored: `"set":["a"]`, inputs: `"set":["a"]`, differences: names{"set guess"}, fallbacks: names{"set"},
		},
		"duplicates match one stored element": {
			configured: `"set":{"$guess":["a","a"]}`, stored: `"set":["a","b"]`, inputs: `"set":["a","b"]`,
			differences: names{"set guess"}, fallbacks: names{"set"},
		},
		"an unknown element matches the remaining one": {
			configured: `"set":["?","a"]`, stored: `"set":["a","b"]`, inputs: `"set":["b","a"]`, fallbacks: names{"set"},
		},
		"an unknown element without a match": {configured: `"set":["?","a"]`, stored: `"set":["a"]`, inputs: `"set":["a"]`, fallbacks: names{"set"}},
		"blocks match by their known values": {
			configured: `"rule":[{"port":2,"source":"?"},{"port":1,"source":"?"}]`, stored: rules,
			inputs: `"rule":[{"port":2,"source":"b"},{"port":1,"source":"a"}]`, fallbacks: names{"rule"},
		},
		"indistinguishable blocks": {
			configured: `"rule":[{"source":"?"},{"source":"?"}]`, stored: rules, inputs: rules, fallbacks: names{"rule"},
		},
		"externally managed blocks": {configured: `"rule":[{"port":2}]`, stored: rules, inputs: `"rule":[{"port":2}]`},
		"a changed block": {
			configured: `"rule":[{"port":1},{"port":{"$guess":3}}]`, stored: rules, inputs: `"rule":[{"port":1},{"port":2}]`,
			differences: names{"rule guess"}, fallbacks: names{"rule"},
		},
		"the more specific block is matched first": {
			configured: `"rule":[{"port":1},{"port":1,"source":"a"}]`, stored: `"rule":[{"port":1,"source":"a"},{"port":1,"source":"b"}]`,
			inputs: `"rule":[{"port":1},{"port":1,"source":"a"}]`,
		},
	})
}

func TestCompareIgnoresProviderNormalization(t *testing.T) {
	for _, c := range []struct {
		configured, stored string
		same               bool
	}{
		{"West Europe", "westeurope", true},
		{"example.com.", "example.com", true},
		{"https://issuer.test", "issuer.test", true},
		{"main", "projects/p/global/networks/main", true},
		{"key", "arn:aws:kms:r:1:alias/key", true},
		{"main", "projects/p/global/networks/domain", false},
		{"prod", "app/prod", false},
		{"assets", "b/assets", true},
		{"folders/123", "123", true},
		{"8.0", "8.0.35", true},
		{"8.1", "8.10", false},
		{"1h", "3600s", true},
		{"1h", "60s", false},
		{"echo hello", "2e26648e784ec7a0cf4d08534ddda41df35f1a30", true},
		{"ZWNobyBoZWxsbw==", "2e26648e784ec7a0cf4d08534ddda41df35f1a30", true},
		{"echo hello", "ZWNobyBoZWxsbw==", true},
		{"echo bye", "2e26648e784ec7a0cf4d08534ddda41df35f1a30", false},
		{`{"a": ["x"], "b": [1, 2]}`, `{"b":[2,1],"a":"x","added":true}`, true},
		{`{"a":false,"b":null}`, `{"b":1}`, true},
		{`{"a":["x"]}`, `{"a":["x","y"]}`, false},
		{`{"a":"x"}`, `{"b":"x"}`, false},
		{`{"public":false}`, `{"public":true}`, false},
		{`{"a":[]}`, `{"a":["x"]}`, false},
		{`{}`, `{"a":"x"}`, false},
	} {
		configured, _ := json.Marshal(c.configured)
		stored, _ := json.Marshal(c.stored)
		request := widgetCase{configured: `"text":` + string(configured), stored: `"text":` + string(stored)}.buildRequest(t)
		differences := inputs.Compare(request.Plan, request.Object, request.Configured, false).Differences
		assertEqual(t, c.configured+" is "+c.stored, differences == nil, c.same)
	}
}

func TestCompareConfirmsOnlyVariablesOfMatchingValues(t *testing.T) {
	request := widgetCase{
		configured: `"text":{"$a":"x"},"size":{"$ignored":1},"token_wo":{"$unseen":"x"},"on":{"$wrong":true},"set":{"$b":["x"]}`,
		stored:     `"text":"x","size":1,"on":false,"set":["x"]`, ignored: [][]string{{"size"}},
	}.buildRequest(t)
	assertEqual(t, "confirmed", inputs.Compare(request.Plan, request.Object, request.Configured, false).Confirmed, names{"b", "a"})
}
