package project

import (
	"testing"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

func FuzzYAMLStringRoundTrip(f *testing.F) {
	for _, seed := range []string{
		"", "plain", "yes", "null", "Null", "~", "1e3", "0x1F", "2024-01-01", "<<", "a:", "a: b", "- a", "#a", "${x}", "{a}", "@a", "Zoë — 日本 😀",
		" lead", "trail ", "a\n", "a\n\n", "\na", "a\n b\n", "a \nb", "a\r\nb", "a\tb\n", "\x00\x1b\u0085\u2028\ufeff", "a\n#b\n---\n", "inf", "NaN",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if !utf8.ValidString(value) {
			return
		}
		var document YAMLMapping
		document.AddCommented(value, value, NewYAMLList([]string{value}, NewYAMLText))
		encoded, problem := document.Encode()
		var decoded map[any][]any
		if err := yaml.Unmarshal(encoded, &decoded); err != nil || problem != nil || len(decoded) != 1 || len(decoded[value]) != 1 || decoded[value][0] != value {
			t.Errorf("%q was decoded as %#v (%v, %v) from:\n%s", value, decoded, err, problem, encoded)
		}
	})
}
