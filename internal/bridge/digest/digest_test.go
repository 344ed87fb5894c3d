package digest

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

func hashJSON(text string) *Digest { return HashOutputs(secretjson.Text(text).Parse()) }

func wrapSecret(value string) string { return string(secretjson.MarkSecret([]byte(value))) }

func TestDigestIgnoresJSONEncodingAndSecrecy(t *testing.T) {
	prefix := hashJSON(`{"b":{"y":1000000,"x":"<é"},"a":[true],"gone":null,"none":[],"__meta":"1"}`).String()
	for _, same := range []string{
		`{"a":[true],"b":{"x":"\u003c\u00e9","y":1e6}}`,
		`{"__pulumi_raw_state_delta":{},"a":` + wrapSecret(`[true]`) + `,"b":{"x":` + wrapSecret(`"<é"`) + `,"y":1000000.0}}`,
	} {
		if !hashJSON(same).HasPrefix(prefix) {
			t.Errorf("the digest of %q differs, expected a match", same)
		}
	}
	for _, other := range []string{
		`{"a":[false],"b":{"x":"<é","y":1000000}}`,
		`{"a":[true],"b":{"x":"<é","y":"1000000"}}`,
		`{"a":[true,null],"b":{"x":"<é","y":1000000}}`,
		`{"a":[true],"b":{"x":"<é"},"y":1000000}`,
	} {
		if hashJSON(other).HasPrefix(prefix) {
			t.Errorf("the digest of %q matches, expected a difference", other)
		}
	}
}

func TestDigestOfSecretIsTruncated(t *testing.T) {
	for value, digits := range map[string]int{
		`"public"`: publicDigits, wrapSecret(`"a long generated password"`): 4, wrapSecret(`"1234"`): 2, wrapSecret(`"x"`): 0,
	} {
		if prefix := hashJSON(`{"name":"db","value":` + value + `}`).String(); len(prefix) != digits {
			t.Errorf("the digest of %q is %q, expected %d digits", value, prefix, digits)
		}
	}
}
