// Package secretscan finds known secrets inside other text, however that text
// quotes, escapes or encodes them.
//
// A [Set] indexes the secrets that are distinctive enough to search for. A [Scanner] decodes a
// text layer by layer, and searches each layer for all secrets in one pass.
// A [Redactor] removes secrets from messages.
package secretscan

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"
	"sort"
)

// Secret is a value that is marked as sensitive.
type Secret struct {
	Text string
	// Credential is set if the value's name denotes a credential, as "password" does.
	Credential bool
	// InSensitiveCollection is set if the value is only an element of a collection that the provider marks as sensitive.
	InSensitiveCollection bool
}

// Set is an index of secrets. It is safe for concurrent use. The nil Set is empty.
type Set struct {
	// patterns are sorted by text.
	patterns []pattern
	// prefixFilter is a bitset of the hashes of each pattern's first hashWindowSize bytes.
	prefixFilter []uint64
	shift        int
	// minLength is the minimum length of a text that can contain a secret, encoded or not.
	minLength int
}

type pattern struct {
	text       []byte
	secret     Secret
	confidence confidence
	// prefix is the index of the longest other pattern with which this one starts, or -1.
	prefix int
}

// hashWindowSize is the window of the rolling hash in bytes, and therefore the minimum length of a secret.
const hashWindowSize = 6

// minGzipSize is the size of an empty gzip stream. No other encoding makes text shorter.
const minGzipSize = 20

// New indexes the secrets that are unlikely to occur in other text by chance. It returns nil if there are none.
func New(secrets []Secret) *Set {
	var patterns []pattern
	for _, secret := range secrets {
		text := appendNormalized(make([]byte, 0, len(secret.Text)), []byte(secret.Text))
		if g := classifySecret(secret, text); g != trivial {
			patterns = append(patterns, pattern{text: text, secret: secret, confidence: g})
		}
	}
	slices.SortFunc(patterns, func(a, b pattern) int {
		return cmp.Or(bytes.Compare(a.text, b.text), cmp.Compare(b.confidence, a.confidence))
	})
	return buildSet(slices.CompactFunc(patterns, func(a, b pattern) bool { return bytes.Equal(a.text, b.text) }))
}

func buildSet(patterns []pattern) *Set {
	if len(patterns) == 0 {
		return nil
	}
	// With 256 bits for each pattern, the filter has few false positives.
	size := bits.Len(uint(len(patterns))) + 8
	s := &Set{patterns: patterns, prefixFilter: make([]uint64, 1<<size/64), shift: 64 - size, minLength: minGzipSize}
	for i := range patterns {
		p := &patterns[i]
		p.prefix, s.minLength = s.findLongestPrefix(p.text, i-1), min(s.minLength, len(p.text))
		var rolling uint64
		for _, b := range p.text[:hashWindowSize] {
			rolling = rolling<<8 | uint64(b)
		}
		bit := s.hashWindow(rolling)
		s.prefixFilter[bit/64] |= 1 << (bit % 64)
	}
	return s
}

// hashWindow hashes the last bytes that were shifted into rolling.
func (s *Set) hashWindow(rolling uint64) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	return (rolling & (1<<(8*hashWindowSize) - 1)) * goldenRatio >> s.shift
}

// findLongestPrefix returns the longest pattern with which text starts, or -1. last is the last pattern that sorts no later than text.
func (s *Set) findLongestPrefix(text []byte, last int) int {
	for last >= 0 && !bytes.HasPrefix(text, s.patterns[last].text) {
		last = s.patterns[last].prefix
	}
	return last
}

// searchPatterns calls found for each pattern in the normalized text, until found returns true. It reports whether found did.
func (s *Set) searchPatterns(text []byte, found func(pattern int) bool) bool {
	var rolling uint64
	for end, b := range text {
		rolling = rolling<<8 | uint64(b)
		bit := s.hashWindow(rolling)
		if s.prefixFilter[bit/64]&(1<<(bit%64)) == 0 || end < hashWindowSize-1 {
			continue
		}
		rest := text[end+1-hashWindowSize:]
		after := sort.Search(len(s.patterns), func(i int) bool { return bytes.Compare(s.patterns[i].text, rest) > 0 })
		for i := s.findLongestPrefix(rest, after-1); i >= 0; i = s.patterns[i].prefix {
			if found(i) {
				return true
			}
		}
	}
	return false
}

// PublicValues contains the values that the state exposes as non-sensitive.
type PublicValues struct {
	// Identifiers are IDs and ARNs. Names are names, addresses, regions and the like. Tags are the values of tags and labels.
	Identifiers, Names, Tags []string
}

// ExcludePublic returns s without the secrets that also occur in public, such as a sensitive user name that is also an ID.
// A credential is retained, unless it could be a name and equals an entire identifier or name.
func (s *Set) ExcludePublic(public PublicValues) *Set {
	if s == nil {
		return nil
	}
	dropped := make([]bool, len(s.patterns))
	var normalized []byte
	drop := func(texts []string, asPart, asWhole confidence) {
		for _, text := range texts {
			normalized = appendNormalized(normalized[:0], []byte(text))
			s.searchPatterns(normalized, func(i int) bool {
				p := &s.patterns[i]
				dropped[i] = dropped[i] || p.confidence <= asPart || p.confidence == asWhole && len(p.text) == len(normalized)
				return false
			})
		}
	}
	drop(public.Identifiers, distinctive, weakCredential)
	drop(public.Names, wordlike, weakCredential)
	drop(public.Tags, wordlike, wordlike)
	return s.filterPatterns(func(i int) bool { return !dropped[i] })
}

// ExcludeNames returns the secrets of s whose occurrence in source code is evidence of a leak. It excludes what could be
// a keyword, the substrings of declaredNames, and the substrings of instanceNames unless they are certainly credentials.
func (s *Set) ExcludeNames(declaredNames, instanceNames []string) *Set {
	if s == nil {
		return nil
	}
	excluded := make([]bool, len(s.patterns))
	for maxConfidence, names := range map[confidence][]string{credential: declaredNames, weakCredential: instanceNames} {
		for _, name := range names {
			s.searchPatterns(appendNormalized(nil, []byte(name)), func(i int) bool {
				excluded[i] = excluded[i] || s.patterns[i].confidence <= maxConfidence
				return false
			})
		}
	}
	return s.filterPatterns(func(i int) bool {
		return !excluded[i] && (s.patterns[i].confidence > wordlike || bytes.ContainsAny(s.patterns[i].text, digits))
	})
}

// SelectCredentials returns the secrets of s that ExcludePublic never removes.
func (s *Set) SelectCredentials() *Set {
	if s == nil {
		return nil
	}
	return s.filterPatterns(func(i int) bool { return s.patterns[i].confidence == credential })
}

// ListSecrets returns the secrets of s.
func (s *Set) ListSecrets() []Secret {
	if s == nil {
		return nil
	}
	secrets := make([]Secret, len(s.patterns))
	for i := range s.patterns {
		secrets[i] = s.patterns[i].secret
	}
	return secrets
}

func (s *Set) filterPatterns(keep func(patternIndex int) bool) *Set {
	var kept []pattern
	for i, p := range s.patterns {
		if keep(i) {
			kept = append(kept, p)
		}
	}
	return buildSet(kept)
}

// formattingBytes contains the bytes that quoting, indentation and line folding add or remove in shell, YAML and JSON,
// a URL's "+" for a space, and the zero high byte of ASCII in UTF-16.
var formattingBytes = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, '"': true, '\'': true, '`': true, '\\': true, '+': true, 0: true}

// appendNormalized appends text without its formattingBytes. Secrets and texts are compared in that form.
func appendNormalized(dst, text []byte) []byte {
	for _, b := range text {
		if !formattingBytes[b] {
			dst = append(dst, b)
		}
	}
	return dst
}
