package secretscan

import (
	"bytes"
	"index/suffixarray"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

const (
	// minFragmentLength is the minimum length of a substring that is redacted. A shorter text is redacted only as a whole word.
	minFragmentLength = 4
	// separator replaces masked bytes while the remainder is scanned. No encoding skips it.
	separator = "\x01"
	// withheldMessage replaces a message whose secret cannot be located.
	withheldMessage = "The message contains a secret, so it is omitted. Look up its code in docs/codes.md."
)

var (
	quotedPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`|'[^']*'") })
	wordPattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN]+`) })
	fieldPattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\S+`) })
	// prosePattern matches a word that any message or script may contain.
	prosePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\pL\p{Ll}{0,11}$`) })
)

// Redactor removes secrets from messages: whole, truncated, in another case, escaped or encoded.
// Add every value before the first call of Redact. It is not safe for concurrent use.
type Redactor struct {
	// SkipUnquotedWords is set for this product's own messages, which truncate a value only between quotes. Their unquoted words
	// are then not compared with fragments of secrets, since a redacted word in a known sentence would reveal the fragment.
	SkipUnquotedWords bool

	placeholder string
	// isSecret has an entry for each text to redact.
	isSecret map[string]bool
	// lengths are the distinct lengths of those texts, by their first minFragmentLength bytes.
	lengths map[string][]int
	names   map[string]bool

	// The indexes contain lowercase texts: all of them, the secrets, and unless SkipUnquotedWords is set the secrets of a single line.
	allIndex, secretIndex, singleLineIndex *fragmentIndex
	scanner                                *Scanner
}

// NewRedactor returns a Redactor that substitutes placeholder for what it removes.
func NewRedactor(placeholder string) *Redactor {
	return &Redactor{placeholder: placeholder, isSecret: map[string]bool{}, lengths: map[string][]int{}, names: map[string]bool{}}
}

// AddName registers a property name, which a message may quote even if it is a substring of a value.
func (r *Redactor) AddName(name string) { r.names[name] = true }

// AddValue registers text, and the scalars in it if it is JSON. Unless isSecret is set, it is redacted only whole or between quotes.
func (r *Redactor) AddValue(text string, isSecret bool) {
	if strings.TrimSpace(text) == "" || r.isSecret[text] {
		return
	}
	quoted := strconv.Quote(text)
	for _, form := range []string{text, quoted[1 : len(quoted)-1]} {
		r.isSecret[form] = r.isSecret[form] || isSecret
		if prefix := form[:min(len(form), minFragmentLength)]; !slices.Contains(r.lengths[prefix], len(form)) {
			r.lengths[prefix] = append(r.lengths[prefix], len(form))
		}
	}
	if !strings.ContainsAny(text[:1], "{[") {
		return
	}
	// Invalid JSON has no scalars.
	document, _ := jsontree.Parse([]byte(text))
	document.Walk(func(n *jsontree.Node) {
		if n.Key != nil {
			r.AddName(string(n.Name()))
		}
		if n.Kind == jsontree.String || n.Kind == jsontree.Number {
			r.AddValue(n.Text(), isSecret)
		}
	})
}

// Redact returns message without the registered values.
func (r *Redactor) Redact(message string) string {
	if len(r.isSecret) == 0 || message == "" {
		return message
	}
	if r.allIndex == nil {
		r.buildIndexes()
	}
	masked := make([]bool, len(message))
	mask := func(start, end int) {
		for i := start; i < end; i++ {
			masked[i] = true
		}
	}
	r.maskValues(message, mask)
	// Fragments come last: a partly masked encoding can no longer be decoded.
	r.maskEncoded(message, masked, mask)
	if r.scanner.ContainsSecret([]byte(applyMask(message, masked, separator))) {
		return withheldMessage
	}
	r.maskFragments(message, masked, mask)
	return applyMask(message, masked, r.placeholder)
}

// applyMask substitutes placeholder for each run of masked bytes.
func applyMask(message string, masked []bool, placeholder string) string {
	var redacted strings.Builder
	for i := range len(message) {
		switch {
		case !masked[i]:
			redacted.WriteByte(message[i])
		case i == 0 || !masked[i-1]:
			redacted.WriteString(placeholder)
		}
	}
	return redacted.String()
}

func (r *Redactor) buildIndexes() {
	var all, secret, singleLine []byte
	var secrets []Secret
	for text, isSecret := range r.isSecret {
		entry := strings.ToLower(text) + "\x00"
		all = append(all, entry...)
		if !isSecret {
			continue
		}
		secret, secrets = append(secret, entry...), append(secrets, Secret{Text: text, Credential: true})
		if !r.SkipUnquotedWords && !strings.Contains(text, "\n") && !strings.Contains(text, `\n`) && !strings.ContainsAny(text[:1], "{[") {
			singleLine = append(singleLine, entry...)
		}
	}
	r.secretIndex, r.singleLineIndex, r.scanner = &fragmentIndex{text: secret}, &fragmentIndex{text: singleLine}, New(secrets).NewScanner()
	if r.allIndex = r.secretIndex; len(all) > len(secret) {
		r.allIndex = &fragmentIndex{text: all}
	}
}

// maskValues masks each occurrence of a whole value.
func (r *Redactor) maskValues(message string, mask func(start, end int)) {
	for start := range len(message) {
		for prefixEnd := start + 1; prefixEnd <= min(len(message), start+minFragmentLength); prefixEnd++ {
			for _, length := range r.lengths[message[start:prefixEnd]] {
				end := min(start+length, len(message))
				text := message[start:end]
				isSecret, found := r.isSecret[text]
				matchesAnywhere := found && len(text) >= minFragmentLength && (isSecret || strings.TrimFunc(text, isNameRune) != "")
				if matchesAnywhere || found && isWholeWord(message, start, end) {
					mask(start, end)
				}
			}
		}
	}
}

// isWholeWord reports whether message[start:end] is not part of a longer name, or of a path as the 0 in rule.0.port is.
func isWholeWord(message string, start, end int) bool {
	before, after := message[:start], message[end:]
	if end-start < minFragmentLength {
		before, after = strings.TrimSuffix(before, "."), strings.TrimPrefix(after, ".")
	}
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return !isNameRune(previous) && !isNameRune(next)
}

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// maskEncoded masks each space-delimited field whose unmasked bytes contain an escaped or encoded secret.
func (r *Redactor) maskEncoded(message string, masked []bool, mask func(start, end int)) {
	for _, span := range fieldPattern().FindAllStringIndex(message, -1) {
		if r.scanner.ContainsSecret([]byte(applyMask(message[span[0]:span[1]], masked[span[0]:span[1]], separator))) {
			mask(span[0], span[1])
		}
	}
}

// maskFragments masks each quoted substring of a value, each word that is a substring of a secret, and the rest of a partly masked word.
func (r *Redactor) maskFragments(message string, masked []bool, mask func(start, end int)) {
	for _, span := range quotedPattern().FindAllStringIndex(message, -1) {
		if quoted := message[span[0]+1 : span[1]-1]; !r.names[quoted] && r.allIndex.contains(quoted) {
			mask(span[0]+1, span[1]-1)
		}
	}
	for _, span := range wordPattern().FindAllStringIndex(message, -1) {
		word := message[span[0]:span[1]]
		isProse := prosePattern().MatchString(word)
		isFragment := !isProse && r.secretIndex.contains(word) || isProse && r.singleLineIndex.contains(word)
		if isFragment || slices.Contains(masked[span[0]:span[1]], true) {
			mask(span[0], span[1])
		}
	}
}

// fragmentIndex finds substrings of a lowercase text.
type fragmentIndex struct {
	text        []byte
	lookupCount int
	suffixes    *suffixarray.Index
}

func (x *fragmentIndex) contains(fragment string) bool {
	// Building a suffix array costs as much as several hundred scans, and most runs have only a few messages.
	const maxScanCount = 200
	if len(fragment) < minFragmentLength {
		return false
	}
	lowercase := []byte(strings.ToLower(fragment))
	if x.lookupCount++; x.lookupCount <= maxScanCount {
		return bytes.Contains(x.text, lowercase)
	}
	if x.suffixes == nil {
		x.suffixes = suffixarray.New(x.text)
	}
	return len(x.suffixes.Lookup(lowercase, 1)) > 0
}
