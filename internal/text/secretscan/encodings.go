package secretscan

import (
	"bytes"
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// unescapers each decode one layer of escapes, or return nil if text has none. Unlike the standard parsers,
// they copy invalid sequences unchanged, since the escaped part may be embedded in arbitrary text.
var unescapers = []func(text []byte) []byte{
	func(text []byte) []byte { return replaceEscapes(text, '\\', decodeBackslashEscape) },
	func(text []byte) []byte { return replaceEscapes(text, '%', decodePercentEscape) },
	unescapeQuery,
	unescapeEntities,
}

// replaceEscapes decodes each escape. read receives the text after the lead byte, appends the decoded bytes, and returns the length consumed.
func replaceEscapes(text []byte, lead byte, read func(dst, text []byte) ([]byte, int)) []byte {
	if bytes.IndexByte(text, lead) < 0 {
		return nil
	}
	unescaped := make([]byte, 0, len(text))
	for rest := text; len(rest) > 0; {
		before, after, found := bytes.Cut(rest, []byte{lead})
		var length int
		unescaped, length = read(append(unescaped, before...), after)
		if found && length == 0 {
			unescaped = append(unescaped, lead)
		}
		rest = after[length:]
	}
	return returnIfShorter(unescaped, text)
}

func returnIfShorter(unescaped, text []byte) []byte {
	if len(unescaped) < len(text) {
		return unescaped
	}
	return nil
}

// unescapeQuery decodes "+" as a space, which would otherwise be treated as a base64 digit.
func unescapeQuery(text []byte) []byte {
	if bytes.IndexByte(text, '%') < 0 || bytes.IndexByte(text, '+') < 0 {
		return nil
	}
	return replaceEscapes(bytes.ReplaceAll(text, []byte("+"), []byte(" ")), '%', decodePercentEscape)
}

func decodePercentEscape(dst, text []byte) ([]byte, int) {
	if b, ok := parseHex(text, 2); ok {
		return append(dst, byte(b&0xff)), 2
	}
	return dst, 0
}

// decodeBackslashEscape reads the escapes of JSON, YAML, HCL and the shell's $'...'.
func decodeBackslashEscape(dst, text []byte) ([]byte, int) {
	if len(text) == 0 {
		return dst, 0
	}
	if i := strings.IndexByte(`\nrtbfave`, text[0]); i >= 0 {
		return append(dst, "\\\n\r\t\b\f\a\v\x1b"[i]), 1
	}
	switch text[0] {
	case 'x':
		if b, ok := parseHex(text[1:], 2); ok {
			return append(dst, byte(b&0xff)), len("x00")
		}
	case 'U':
		if r, ok := parseHex(text[1:], 8); ok {
			return utf8.AppendRune(dst, r), len("U00000000")
		}
	case 'u':
		r, ok := parseHex(text[1:], 4)
		if !ok {
			break
		}
		second, isPair := bytes.CutPrefix(text[len("u0000"):], []byte(`\u`))
		if low, ok := parseHex(second, 4); ok && isPair && utf16.IsSurrogate(r) {
			return utf8.AppendRune(dst, utf16.DecodeRune(r, low)), len(`u0000\u0000`)
		}
		return utf8.AppendRune(dst, r), len("u0000")
	}
	return dst, 0
}

func parseHex(text []byte, length int) (rune, bool) {
	if len(text) < length {
		return 0, false
	}
	number, err := strconv.ParseUint(string(text[:length]), 16, 21)
	return rune(number & (1<<21 - 1)), err == nil
}

func unescapeEntities(text []byte) []byte {
	if bytes.IndexByte(text, '&') < 0 || bytes.IndexByte(text, ';') < 0 {
		return nil
	}
	return returnIfShorter([]byte(html.UnescapeString(string(text))), text)
}

// alphabet is the digit set of a binary-to-text encoding.
type alphabet struct {
	values [256]byte
	// bits is the number of bits per digit, and alignments the number of digits that encode a whole number of bytes.
	bits, alignments int
}

// The values of non-digit bytes. A run of digits may contain white space from line wrapping and indentation.
const (
	whitespaceByte = 0xfe
	invalidByte    = 0xff
)

var (
	base64Digits = newAlphabet(6, 4, upper+lower+digits+"+/", upper+lower+digits+"-_")
	hexDigits    = newAlphabet(4, 2, digits+"abcdef", digits+"ABCDEF")
)

func newAlphabet(bits, alignments int, digitSets ...string) *alphabet {
	a := &alphabet{bits: bits, alignments: alignments}
	for i := range a.values {
		a.values[i] = invalidByte
	}
	for _, b := range []byte(" \t\r\n") {
		a.values[b] = whitespaceByte
	}
	for _, digitSet := range digitSets {
		var value byte
		for _, b := range []byte(digitSet) {
			a.values[b] = value
			value++
		}
	}
	return a
}

// readDigitRun appends the values of the leading digits of text to dst. rest is the text after the first invalid byte.
func (a *alphabet) readDigitRun(dst, text []byte) (run, rest []byte) {
	for i, b := range text {
		switch value := a.values[b]; value {
		case invalidByte:
			return dst, text[i+1:]
		case whitespaceByte:
		default:
			dst = append(dst, value)
		}
	}
	return dst, nil
}

func (a *alphabet) appendBytes(dst, run []byte) []byte {
	var buffer uint
	bitCount := 0
	for _, value := range run {
		buffer = buffer<<a.bits | uint(value)
		bitCount += a.bits
		if bitCount >= 8 {
			bitCount -= 8
			dst = append(dst, byte(buffer>>bitCount&0xff))
		}
	}
	return dst
}
