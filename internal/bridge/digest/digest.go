// Package digest hashes values for a report, so that they can be compared later but not recovered.
package digest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// The number of hex digits that a report stores. A digest of secrets is truncated so that it
// cannot confirm a brute-force guess: it has at most one digit for every two secret characters.
const (
	publicDigits = 16
	secretDigits = 4
)

// Digest is a hash of values that is independent of their JSON encoding and of their secret envelopes.
type Digest struct {
	text []byte
	// secret is set once a secret was added. secretLength is the total length of the secrets.
	secret       bool
	secretLength int
}

// AddText adds a non-secret string.
func (s *Digest) AddText(text string) *Digest {
	s.text = appendText(s.text, text)
	return s
}

func appendText[T string | []byte](dst []byte, text T) []byte {
	dst = append(strconv.AppendInt(append(dst, '"'), int64(len(text)), 10), ':')
	return append(dst, text...)
}

// AddSecret adds a value that must be treated as a secret, though it has no envelope.
func (s *Digest) AddSecret(value *jsontree.Node) *Digest {
	s.secret = true
	s.secretLength += len(value.Text())
	return s.Add(value)
}

// Add adds a value, whose secrets are in plaintext envelopes.
func (s *Digest) Add(value *jsontree.Node) *Digest {
	switch {
	case value.IsNull():
		s.text = append(s.text, 'n')
	case value.Kind == jsontree.String:
		s.text = appendText(s.text, value.UnquoteString())
	case value.Kind == jsontree.Number:
		// Pulumi stores every number as a float64.
		number, _ := strconv.ParseFloat(value.Text(), 64)
		s.text = append(strconv.AppendFloat(s.text, number+0, 'g', -1, 64), ';')
	case value.Kind == jsontree.Bool:
		s.text = append(s.text, value.Raw[0])
	case value.Kind == jsontree.Array:
		s.text = append(s.text, '[')
		for i := range value.Children {
			s.Add(&value.Children[i])
		}
		s.text = append(s.text, ']')
	case secretjson.IsEnvelope(value):
		s.addUnwrappedSecret(secretjson.UnwrapSecret(value))
	case value.GetMember(secretjson.SignatureKey) != nil:
		// Pulumi rewrites an asset when it stores it.
		s.text = append(s.text, 'a')
	default:
		s.addMembers(value.Children, func([]byte) bool { return true })
	}
	return s
}

func (s *Digest) addUnwrappedSecret(value *jsontree.Node) {
	if secretjson.IsEnvelope(value) {
		// Ciphertext must not match any plaintext.
		s.AddText(string(value.Raw))
		return
	}
	s.secret = true
	value.Walk(func(leaf *jsontree.Node) { s.secretLength += len(leaf.Text()) })
	s.Add(value)
}

// addMembers treats a null or zero member as absent, since a provider's first read converts between the two.
func (s *Digest) addMembers(members []jsontree.Node, isIncluded func(name []byte) bool) {
	type member struct {
		name  []byte
		value *jsontree.Node
	}
	// This capacity avoids a heap allocation for most objects.
	included := make([]member, 0, 32)
	for i := range members {
		if value := &members[i]; !secretjson.UnwrapSecret(value).IsZero() && isIncluded(value.Name()) {
			included = append(included, member{value.Name(), value})
		}
	}
	slices.SortFunc(included, func(a, b member) int { return bytes.Compare(a.name, b.name) })
	s.text = append(s.text, '{')
	for _, m := range included {
		s.text = appendText(s.text, m.name)
		s.Add(m.value)
	}
	s.text = append(s.text, '}')
}

func (s *Digest) computeHex() string {
	sum := sha256.Sum256(s.text)
	return hex.EncodeToString(sum[:publicDigits/2])
}

// String returns the truncated digest that a report may store. It is empty if the secrets are very short.
func (s *Digest) String() string {
	if s.secret {
		return s.computeHex()[:min(secretDigits, s.secretLength/2)]
	}
	return s.computeHex()
}

// HasPrefix reports whether the digest starts with prefix, which is an earlier result of String.
func (s *Digest) HasPrefix(prefix string) bool { return strings.HasPrefix(s.computeHex(), prefix) }
