package secretscan

import (
	"bytes"
	"slices"
	"strings"
)

// confidence ranks how likely an occurrence of a secret's value in other text is a leak.
type confidence uint8

const (
	// trivial values occur by chance, and are not searched for.
	trivial confidence = iota
	// wordlike values could be names.
	wordlike
	// distinctive values do not occur by chance, but could be identifiers.
	distinctive
	// weakCredential values have a credential's attribute name, but could be names.
	weakCredential
	// credential values are secret wherever they occur.
	credential
)

const (
	// minWordLength is the minimum length of a secret that is a single word or number, or a name without Secret.Credential.
	minWordLength = 8
	// maxNameLength is the maximum length of a value that is classified as a name.
	maxNameLength = 15
)

// commonWords meet the minimum length, but can occur in any state.
var commonWords = []string{
	"administrator", "application", "database", "development", "disabled", "kubernetes", "localhost", "password",
	"postgres", "postgresql", "production", "rabbitmq", "readonly", "required", "sensitive", "standard", "terraform", "username",
}

func classifySecret(secret Secret, normalized []byte) confidence {
	length := len(normalized)
	if length < hashWindowSize || isRepetitive(normalized) || length <= maxNameLength && slices.Contains(commonWords, strings.ToLower(secret.Text)) {
		return trivial
	}
	isWord := consistsOf(normalized, letters) || consistsOf(normalized, digits)
	isName := length <= maxNameLength && consistsOf(normalized, letters+digits+"-_./") && !mixesCaseAndDigits(normalized)
	switch {
	case length < minWordLength && (isWord || !secret.Credential && isName):
		return trivial
	case secret.Credential && !isName, containsRandomToken(normalized):
		return credential
	case secret.Credential:
		return weakCredential
	case isName && secret.InSensitiveCollection, isNumericNotation(normalized):
		return trivial
	case isName:
		return wordlike
	default:
		return distinctive
	}
}

const (
	lower   = "abcdefghijklmnopqrstuvwxyz"
	upper   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letters = lower + upper
	digits  = "0123456789"
)

func consistsOf(text []byte, alphabet string) bool { return len(bytes.TrimLeft(text, alphabet)) == 0 }

func mixesCaseAndDigits(text []byte) bool {
	return bytes.ContainsAny(text, lower) && bytes.ContainsAny(text, upper) && bytes.ContainsAny(text, digits)
}

// isNumericNotation reports whether text has the format of a network address, a version or a timestamp.
func isNumericNotation(text []byte) bool {
	return consistsOf(text, digits+".:/-,TZ") && bytes.ContainsAny(text, ".:")
}

// isRepetitive reports whether text is a placeholder with few distinct bytes, such as "********" or "00000000-0000".
func isRepetitive(text []byte) bool {
	const minDistinctBytes = 4
	seen := make([]byte, 0, minDistinctBytes)
	for _, b := range text {
		if bytes.IndexByte(seen, b) < 0 {
			seen = append(seen, b)
		}
		if len(seen) == minDistinctBytes {
			return false
		}
	}
	return true
}

// containsRandomToken reports whether a segment of text alternates between upper case, lower case and other
// characters more often than names do, including camelCase names.
func containsRandomToken(text []byte) bool {
	const minSegmentLength = 12
	for segment := range bytes.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("-_./:,=", r) }) {
		if len(segment) < minSegmentLength || !bytes.ContainsAny(segment, lower) || !bytes.ContainsAny(segment, upper) {
			continue
		}
		changes := 0
		for i := 1; i < len(segment); i++ {
			if classifyByte(segment[i]) != classifyByte(segment[i-1]) {
				changes++
			}
		}
		if 2*changes >= len(segment) {
			return true
		}
	}
	return false
}

func classifyByte(b byte) byte {
	switch {
	case 'a' <= b && b <= 'z':
		return 'a'
	case 'A' <= b && b <= 'Z':
		return 'A'
	default:
		return '0'
	}
}
