package secretscan_test

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

func TestRedactorRemovesEncodedAndPartialSecrets(t *testing.T) {
	const password = "Tr0ub4dor&horse"
	encoded := base64.StdEncoding.EncodeToString([]byte("user:" + password))
	redactor := secretscan.NewRedactor("[secret]")
	for _, secret := range []string{password, "q7", "line1\nwith line2", `{"token":"nested99"}`} {
		redactor.AddValue(secret, true)
	}
	for message, expected := range map[string]string{
		"got " + password + ".":        "got [secret].",
		"header Basic " + encoded:      "header Basic [secret]",
		"url ?p=Tr0ub4dor%26horse end": "url [secret] end",
		"starts with TR0UB4...":        "starts with [secret]...",
		"ends with horse":              "ends with [secret]",
		"pin q7, not q77":              "pin [secret], not q77",
		`got "line1\nwith line2"`:      `got "[secret]"`,
		`"token" is xnested99`:         `"token" is [secret]`,
	} {
		if actual := redactor.Redact(message); actual != expected {
			t.Errorf("Redact(%q) is %q, expected %q", message, actual, expected)
		}
	}
	// This exceeds the number of lookups after which a suffix array is used.
	if actual := redactor.Redact(strings.Repeat("word1 ", 300) + "TR0UB4"); !strings.HasSuffix(actual, "word1 [secret]") {
		t.Errorf("a long message became %q, expected only its last word to be redacted", actual)
	}
	if actual := redactor.Redact(encoded[:16] + "\n" + encoded[16:]); !strings.Contains(actual, "is omitted") {
		t.Errorf("a message with a wrapped encoding became %q, expected it to be withheld", actual)
	}
}

func TestFindCredentialsDetectsURLPasswordsAndPrivateKeys(t *testing.T) {
	const key = "-----BEGIN EC PRIVATE KEY-----\nMHcCAQEEIBexampleexample\n-----END EC PRIVATE KEY-----\n"
	for text, expected := range map[string]string{
		"postgres://app:p%40ss/1@db/app":                      "p@ss/1",
		"redis://:abc@cache":                                  "abc",
		"key: |\n" + key:                                      "MHcCAQEEIBexampleexample",
		base64.StdEncoding.EncodeToString([]byte(key)):        "MHcCAQEEIBexampleexample",
		"https://example.com:8443/users/a@example.com":        "",
		`{"url":"https://example.com:443","mail":"a@b.com"}`:  "",
		"docker://alpine:3@sha256:0123":                       "",
		"postgres://app:${PASSWORD}@db":                       "",
		"ssh://git@example.com:22/repo":                       "",
		strings.ReplaceAll(key, "EC PRIVATE", "PUBLIC"):       "",
		strings.ReplaceAll(key, "MHcCAQEEIB", "${key_body} "): "",
	} {
		secrets := secretscan.FindCredentials(text)
		hasExpected := slices.ContainsFunc(secrets, func(s secretscan.Secret) bool { return s.Text == expected })
		if expected == "" && secrets != nil || expected != "" && !hasExpected {
			t.Errorf("FindCredentials(%q) is %v, expected %q", text, secrets, expected)
		}
	}
}
