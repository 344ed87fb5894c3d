package secretscan

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

func encodeBase64Gzip(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(out.Bytes())
}

func newMarshalEncoder(marshal func(any) ([]byte, error)) func(string) string {
	return func(text string) string {
		out, _ := marshal(map[string]string{"value": text})
		return string(out)
	}
}

var encodings = []struct {
	name   string
	encode func(string) string
}{
	{"JSON", newMarshalEncoder(json.Marshal)},
	{"YAML", newMarshalEncoder(yaml.Marshal)},
	{"ASCII escapes", strconv.QuoteToASCII},
	{"query", url.QueryEscape},
	{"path", url.PathEscape},
	{"HTML", html.EscapeString},
	{"single quotes", func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'"'"'`) + "'" }},
	{"double quotes", strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`).Replace},
	{"indented", strings.NewReplacer("\n", "\r\n    ").Replace},
	{"base64", func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }},
	{"base64url", func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) }},
	{"wrapped base64", func(s string) string {
		return string(bytes.Join(slices.Collect(slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(s)), 10)), []byte("\n  ")))
	}},
	{"hex", func(s string) string { return hex.EncodeToString([]byte(s)) }},
	{"upper-case hex", func(s string) string { return fmt.Sprintf("%X", s) }},
	{"base64gzip", encodeBase64Gzip},
}

func generateRandomText(r *rand.Rand, alphabet string, length int) string {
	runes := []rune(alphabet)
	var text strings.Builder
	for range length {
		text.WriteRune(runes[r.IntN(len(runes))])
	}
	return text.String()
}

func TestScannerFindsSecretInNestedEncodings(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	const symbols = letters + digits + "!@#$%&*()-_=+[]{}<>:?;/\\'\" \né"
	passwords := make([]Secret, 200)
	for i := range passwords {
		passwords[i] = Secret{Text: generateRandomText(r, symbols, 16+r.IntN(20)), Credential: true}
	}
	scanner := New(passwords).NewScanner()
	for range 3000 {
		secret := passwords[r.IntN(len(passwords))]
		copied, other := secret.Text, generateRandomText(r, symbols, 30)
		var layers []string
		for range r.IntN(4) {
			// Text before the secret shifts it through the alignments.
			before, after := generateRandomText(r, lower, r.IntN(4))+" ", " "+generateRandomText(r, lower, r.IntN(4))
			e := encodings[r.IntN(len(encodings))]
			copied, other, layers = e.encode(before+copied+after), e.encode(before+other+after), append(layers, e.name)
		}
		if !scanner.ContainsSecret([]byte(copied)) || !slices.Equal(scanner.FindSecrets([]byte(copied)), []Secret{secret}) {
			t.Fatalf("%q is not found under %v, in %q", secret.Text, layers, copied)
		}
		if scanner.ContainsSecret([]byte(other)) {
			t.Fatalf("a secret is found in %q, which has none", other)
		}
	}
}

func TestScannerDetectsUncommonEncodings(t *testing.T) {
	const secret = "pa55\U0001F511w<rd"
	scanner := New([]Secret{{Text: secret}, {Text: "Tr0ub4dor3"}}).NewScanner()
	for name, text := range map[string]string{
		"a surrogate pair": `pa55\ud83d\udd11w\u003crd`,
		"bytes":            `$'pa55\xf0\x9f\x94\x91w\x3crd'`,
		"UTF-16":           base64.StdEncoding.EncodeToString([]byte(strings.Join(strings.Split("echo Tr0ub4dor3", ""), "\x00"))),
		"a second stream":  "echo " + encodeBase64Gzip("nothing here") + " and " + encodeBase64Gzip(strings.Repeat("x", 99)+secret),
		"a bomb":           encodeBase64Gzip(encodeBase64Gzip(strings.Repeat("0", 4<<20))),
	} {
		if !scanner.ContainsSecret([]byte(text)) {
			t.Errorf("%s is not detected", name)
		}
	}
}

// The secrets share prefixes, and some are prefixes of others.
func TestScannerMatchesNaiveSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		var secrets []Secret
		for range 30 {
			secrets = append(secrets, Secret{Text: "ab!#" + generateRandomText(r, "!#", 2+r.IntN(5)), Credential: true})
		}
		text := "ab!#" + generateRandomText(r, "!#", 6) + "ab!#" + generateRandomText(r, "!#", 3)
		expected := slices.DeleteFunc(slices.Clone(secrets), func(s Secret) bool { return !strings.Contains(text, s.Text) })
		slices.SortFunc(expected, func(a, b Secret) int { return strings.Compare(a.Text, b.Text) })
		if got := New(secrets).NewScanner().FindSecrets([]byte(text)); !slices.Equal(got, slices.Compact(expected)) {
			t.Fatalf("in %q: got %v, expected %v", text, got, expected)
		}
	}
}

func TestSetExcludesTrivialAndPublicValues(t *testing.T) {
	public := PublicValues{
		Identifiers: []string{"arn:aws:iam::123456789012:user/deploy-bot", "vpc-0a1b2c3d4e5f67890", "x7Kq2mZp9LwR4tYb"},
		Names:       []string{"eu-west-1a", "correct-horse-battery", "wordpress", "db-letmein-now"},
		Tags:        []string{"platform-team", "opensesame"},
	}
	for secret, expected := range map[Secret]bool{
		{Text: "true"}:                                              false,
		{Text: "admin", Credential: true}:                           false,
		{Text: "secret", Credential: true}:                          false,
		{Text: "123456", Credential: true}:                          false,
		{Text: "Password", Credential: true}:                        false,
		{Text: "************", Credential: true}:                    false,
		{Text: "10.0.0.0/16"}:                                       false,
		{Text: "2024-01-02T03:04:05Z"}:                              false,
		{Text: "team-blue", InSensitiveCollection: true}:            false,
		{Text: "eu-west-1"}:                                         false,
		{Text: "123456789012"}:                                      false,
		{Text: "platform-team"}:                                     false,
		{Text: "wordpress", Credential: true}:                       false,
		{Text: "deploy-bot"}:                                        false,
		{Text: "vpc-0a1b2c3d4e5f67890"}:                             false,
		{Text: "hunter2", Credential: true}:                         true,
		{Text: "letmein-now", Credential: true}:                     true,
		{Text: "opensesame", Credential: true}:                      true,
		{Text: "supersecret"}:                                       true,
		{Text: "s3cr3t!"}:                                           true,
		{Text: "86421357"}:                                          true,
		{Text: "correct-horse-battery"}:                             true,
		{Text: "x7Kq2mZp9LwR4tYb"}:                                  true,
		{Text: "0f9e8d7c6b5a49382716", InSensitiveCollection: true}: true,
	} {
		if got := New([]Secret{secret}).ExcludePublic(public).NewScanner().ContainsSecret([]byte("a " + secret.Text + " b")); got != expected {
			t.Errorf("%+v is detected: %t, expected %t", secret, got, expected)
		}
	}
}
