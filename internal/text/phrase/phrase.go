// Package phrase formats text for messages and shell commands: it escapes control characters, quotes arguments, and formats counts and lists.
package phrase

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// EscapeControlChars escapes the characters in text that a terminal would interpret.
func EscapeControlChars(text string) string {
	if strings.IndexFunc(text, isUnsafe) < 0 {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isUnsafe(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isUnsafe(r rune) bool { return !unicode.IsGraphic(r) || r == utf8.RuneError }

// FormatCommand returns a command line that a shell parses back into words.
func FormatCommand(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quoteArgument(word)
	}
	return strings.Join(quoted, " ")
}

func quoteArgument(word string) string {
	const safeCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=@+,"
	switch {
	case word != "" && strings.Trim(word, safeCharacters) == "":
		return word
	case runtime.GOOS == "windows":
		return "'" + strings.ReplaceAll(word, "'", "''") + "'"
	case strings.IndexFunc(word, isUnsafe) < 0:
		return QuotePOSIX(word)
	}
	var out strings.Builder
	for _, c := range []byte(word) {
		if strings.IndexByte(safeCharacters, c) >= 0 {
			out.WriteByte(c)
		} else {
			fmt.Fprintf(&out, `\x%02x`, c)
		}
	}
	return "$'" + out.String() + "'"
}

// QuotePOSIX quotes a word for a shell script.
func QuotePOSIX(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// FormatSentence returns the message of err, capitalized and with a final period.
func FormatSentence(err error) string {
	first, size := utf8.DecodeRuneInString(err.Error())
	return string(unicode.ToUpper(first)) + err.Error()[size:] + "."
}

// FormatCount returns n followed by noun, with an "s" appended unless n is 1.
func FormatCount(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// MaxListedNames is the number of names that FormatShortList prints.
const MaxListedNames = 3

// FormatShortList is FormatList with the limit MaxListedNames.
func FormatShortList(names []string) string { return FormatList(MaxListedNames, names) }

// FormatList joins at most limit names, and appends the count of the remainder.
func FormatList(limit int, names []string) string {
	if extra := len(names) - limit; extra > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), extra)
	}
	return strings.Join(names, ", ")
}

// IncludeIf returns text if condition is true, and otherwise "".
func IncludeIf(condition bool, text string) string { return SelectText(condition, text, "") }

// SelectText returns ifTrue if condition is true, and otherwise ifFalse.
func SelectText(condition bool, ifTrue, ifFalse string) string {
	if condition {
		return ifTrue
	}
	return ifFalse
}
