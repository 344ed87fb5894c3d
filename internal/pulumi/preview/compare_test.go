package preview

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

func TestComparisonFunctionsClassifyValuePairs(t *testing.T) {
	type results struct{ equal, differ, equivalent, agrees bool }
	same, other := results{equal: true, equivalent: true, agrees: true}, results{differ: true}
	equivalentOnly, matchOnly := results{differ: true, equivalent: true, agrees: true}, results{differ: true, agrees: true}
	secret := string(secretjson.MarkSecret([]byte(`"x"`)))
	ciphertext := string(secretjson.AppendEnvelope(nil, "ciphertext", []byte("v1:abc")))
	const archive = `{"` + secretjson.SignatureKey + `": "` + secretjson.ArchiveSignature + `", `
	for name, c := range map[string]struct {
		a, b     string
		expected results
	}{
		"members in another order":  {`{"a": 1, "b": [2]}`, `{"b": [2], "a": 1}`, same},
		"another escape":            {`"<"`, `"\u003c"`, same},
		"another nested value":      {`{"a": [1]}`, `{"a": [2]}`, other},
		"a removed member":          {`{"a": 1, "b": 2}`, `{"a": 1}`, other},
		"an added member":           {`{"a": 1}`, `{"a": 1, "b": 2}`, matchOnly},
		"null and absent":           {`{"a": 1, "b": null}`, `{"a": 1}`, equivalentOnly},
		"bridge metadata":           {`{"a": 1, "__defaults": ["a"]}`, `{"a": 1}`, equivalentOnly},
		"a reformatted number":      {`1.0`, `1`, equivalentOnly},
		"a number and its text":     {`1`, `"1"`, matchOnly},
		"long identifiers":          {`"12345678901234567890"`, `"12345678901234567891"`, other},
		"elements in another order": {`[1, 2]`, `[2, 1]`, matchOnly},
		"a reformatted document":    {`"{\"a\": 1}"`, `"{\"a\":1}"`, matchOnly},
		"a secret and its value":    {secret, `"x"`, equivalentOnly},
		"an archive as stored":      {archive + `"hash": "a"}`, archive + `"hash": "a", "assets": {}}`, same},
		"another archive":           {archive + `"hash": "a"}`, archive + `"hash": "b"}`, results{differ: true, agrees: true}},
		"a ciphertext":              {ciphertext, `"x"`, results{agrees: true}},
	} {
		a, b := secretjson.Text(c.a).Parse(), secretjson.Text(c.b).Parse()
		if got := (results{EqualValues(a, b), ValuesDiffer(a, b), EquivalentValues(a, b), MatchesStoredValue(a, b)}); got != c.expected {
			t.Errorf("%s: got %+v, expected %+v", name, got, c.expected)
		}
	}
}
