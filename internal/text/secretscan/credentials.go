package secretscan

import (
	"encoding/base64"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

var (
	credentialWords = []string{
		"password", "passwd", "passphrase", "pass", "pwd", "secret", "token", "credential", "plaintext", "connectionstring",
		"privatekey", "secretkey", "apikey", "accesskey", "authkey", "masterkey", "primarykey", "secondarykey", "sharedkey",
		"signingkey", "encryptionkey", "licensekey",
	}
	// formatWords may follow a credential word, as in "private_key_pem". Any other suffix, as in "secret_arn", denotes a non-credential.
	formatWords = []string{"s", "string", "binary", "data", "value", "base", "pem", "openssh", "pkcs", "json"}
)

// IsCredentialName reports whether the name of an attribute, a key or a variable denotes a credential, as "db_password" does.
func IsCredentialName(name string) bool {
	name = strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	endsName := func(word string) bool { return strings.HasSuffix(name, word) }
	for !slices.ContainsFunc(credentialWords, endsName) {
		i := slices.IndexFunc(formatWords, endsName)
		if i < 0 {
			return false
		}
		name = strings.TrimSuffix(name, formatWords[i])
	}
	return true
}

// identifierPattern matches the identifier of a cloud's object. It excludes UUIDs, since many tokens are UUIDs.
var identifierPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(` + strings.Join([]string{
		`arn:[a-z-]+:[a-z0-9-]+:[a-z0-9-]*:[a-z0-9]*:\S+`,
		// An AWS object, account, hosted zone, and region or zone.
		`[a-z]+(-[a-z]+)*-([0-9a-f]{8}|[0-9a-f]{17})`, `[0-9]{12}`, `Z[0-9A-Z]{9,20}`, `[a-z]{2}(-[a-z]+)+-[0-9][a-z]?`,
		// Azure's and Google's paths.
		`/subscriptions/[0-9a-fA-F-]{36}(/[\w.() -]+)*`, `(https://[a-z]+\.googleapis\.com/[\w/]+/)?projects(/[\w.@-]+)+`,
		// A host name with an optional port.
		`([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z]{2,12}\.?(:[0-9]{1,5})?`,
	}, "|") + `)$`)
})

// IsIdentifier reports whether text has the format of a cloud's identifier, a host name, or an IP address or prefix.
func IsIdentifier(text string) bool {
	_, prefixErr := netip.ParsePrefix(text)
	_, addressErr := netip.ParseAddr(text)
	return prefixErr == nil || addressErr == nil || identifierPattern().MatchString(text)
}

var (
	userInfoPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^/@\s:"\[]*:([^@\s"]+)@(sha256:)?`) })
	// nonPasswordPattern matches a port with the rest of its URL, and a placeholder that a script or a template substitutes.
	nonPasswordPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\d{1,5}[/?#,;].*|\$[{(].*|\$[A-Z_][A-Z0-9_]*|\$[a-z_]+|[#%]?\{.*\}|<.*>|%[sv]|%\(\w+\)s|\*+)$`)
	})
)

// FindCredentials returns the PEM private keys and the passwords of URLs in text, or in the text that it encodes in base64.
func FindCredentials(text string) []Secret {
	const minEncodedLength, minKeyLength = 16, 16
	if len(text) >= minEncodedLength && len(text)%4 == 0 {
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && utf8.Valid(decoded) {
			return FindCredentials(string(decoded))
		}
	}
	var secrets []Secret
	for block := range strings.SplitSeq(text, "-----BEGIN ") {
		label, rest, _ := strings.Cut(block, "-----")
		body, _, _ := strings.Cut(rest, "-----END")
		isPrivateKey := strings.HasSuffix(strings.TrimSuffix(label, " BLOCK"), "PRIVATE KEY")
		if body = strings.TrimSpace(body); isPrivateKey && len(body) >= minKeyLength && !strings.ContainsAny(body, "${<") {
			secrets = append(secrets, Secret{Text: body, Credential: true})
		}
	}
	if !strings.Contains(text, "@") || !strings.Contains(text, "://") {
		return secrets
	}
	for _, match := range userInfoPattern().FindAllStringSubmatch(text, -1) {
		password, isImageDigest := match[1], match[2] != ""
		if isImageDigest || nonPasswordPattern().MatchString(password) {
			continue
		}
		if unescaped, err := url.PathUnescape(password); err == nil {
			password = unescaped
		}
		// The whole match is searchable even if the password alone is too short or too common.
		secrets = append(secrets, Secret{Text: match[0], Credential: true}, Secret{Text: password, Credential: true})
	}
	return secrets
}
