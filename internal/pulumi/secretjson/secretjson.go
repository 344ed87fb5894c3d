// Package secretjson marks the secret values inside JSON text.
//
// A secret value is enclosed in the bytes StartMarker and EndMarker, which valid JSON never contains. Marked text is therefore
// not JSON: it cannot be serialized accidentally, and each writer must specify how to encode the secrets. Secrets do not nest.
package secretjson

import (
	"bytes"
	"iter"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// The bytes that delimit a secret value.
const (
	StartMarker = 0x01
	EndMarker   = 0x02
)

// Pulumi's signatures for special values, such as secrets, in JSON.
const (
	SignatureKey     = "4dabf18193072939515e22adb298388d"
	SecretSignature  = "1b47061264138c4ac30d75fd1eb44270"
	AssetSignature   = "c44067f5952c0a294b673a41bacd8c17"
	ArchiveSignature = "0def7320c3a5731c473e5ecbe6d01bc7"
)

// Text is JSON with marked secrets.
type Text []byte

// MarkSecret returns the JSON value as one secret.
func MarkSecret(value []byte) Text {
	return append(append(Text{StartMarker}, Text(value).RemoveMarkers()...), EndMarker)
}

// HasSecrets reports whether any part of t is secret.
func (t Text) HasSecrets() bool { return bytes.IndexByte(t, StartMarker) >= 0 }

// ReplaceSecrets appends t to dst, and calls replace to append the substitute for each secret value.
func (t Text) ReplaceSecrets(dst []byte, replace func(dst, secret []byte) ([]byte, error)) ([]byte, error) {
	for {
		before, rest, found := bytes.Cut(t, []byte{StartMarker})
		dst = append(dst, before...)
		if !found {
			return dst, nil
		}
		var secret []byte
		secret, t, _ = bytes.Cut(rest, []byte{EndMarker})
		var err error
		if dst, err = replace(dst, secret); err != nil {
			return nil, err
		}
	}
}

// IteratePublicScalars yields the strings, keys and numbers of t that are not secret. Strings are unquoted and unescaped.
func (t Text) IteratePublicScalars() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i := 0; i < len(t); i++ {
			start := i
			switch b := t[i]; {
			case b == StartMarker:
				i += bytes.IndexByte(t[i:], EndMarker)
			case b == '"':
				i = t.findClosingQuote(i)
				if !yield((&jsontree.Node{Raw: t[start : i+1]}).UnquoteString()) {
					return
				}
			case b == '-' || '0' <= b && b <= '9':
				i = len(t) - len(bytes.TrimLeft(t[i:], "0123456789+-.eE")) - 1
				if !yield(t[start : i+1]) {
					return
				}
			}
		}
	}
}

func (t Text) findClosingQuote(opening int) int {
	i := opening + 1
	for ; t[i] != '"'; i++ {
		if t[i] == '\\' {
			i++
		}
	}
	return i
}

// RemoveMarkers returns t as valid JSON, with its secrets in plaintext.
func (t Text) RemoveMarkers() []byte {
	plaintext, _ := t.ReplaceSecrets(nil, func(dst, secret []byte) ([]byte, error) { return append(dst, secret...), nil })
	return plaintext
}

// WrapSecrets returns t as JSON with Pulumi's plaintext envelope around each secret.
func (t Text) WrapSecrets() []byte {
	wrapped, _ := t.ReplaceSecrets(nil, func(dst, secret []byte) ([]byte, error) { return AppendEnvelope(dst, "plaintext", secret), nil })
	return wrapped
}

// AppendEnvelope appends a Pulumi secret whose field, "plaintext" or "ciphertext", contains payload.
func AppendEnvelope(dst []byte, field string, payload []byte) []byte {
	dst = append(dst, `{"`+SignatureKey+`":"`+SecretSignature+`","`...)
	dst = append(append(dst, field...), `":`...)
	return append(jsontree.AppendString(dst, payload), '}')
}

// IsEnvelope reports whether n is a Pulumi secret, encrypted or not.
func IsEnvelope(n *jsontree.Node) bool { return n.GetMember(SignatureKey).Text() == SecretSignature }

// IsAsset reports whether n is a Pulumi asset or archive.
func IsAsset(n *jsontree.Node) bool {
	signature := n.GetMember(SignatureKey).Text()
	return signature == AssetSignature || signature == ArchiveSignature
}

// UnwrapSecret returns the value inside a plaintext envelope, or else the value itself.
func UnwrapSecret(n *jsontree.Node) *jsontree.Node {
	if plaintext := n.GetMember("plaintext"); plaintext != nil && IsEnvelope(n) {
		return UnwrapSecret(Text(plaintext.Text()).Parse())
	}
	return n
}

// Parse indexes t, with plaintext envelopes around its secrets. Nil text is null.
func (t Text) Parse() *jsontree.Node { return t.ParseWithParser(new(jsontree.Parser)) }

// ParseWithParser is Parse, but reuses the memory of parser. The tree is valid until the next use of parser.
func (t Text) ParseWithParser(parser *jsontree.Parser) *jsontree.Node {
	// Marked text is valid JSON once its secrets are wrapped.
	n, _ := parser.Parse(t.WrapSecrets())
	return n
}

// Object builds a JSON object from marked values.
type Object struct{ text Text }

// Add appends a member.
func (o *Object) Add(name string, value Text) {
	o.text = append(append(jsontree.AppendString(append(o.text, ','), name), ':'), value...)
}

// AddString appends a member that is a string.
func (o *Object) AddString(name, text string) { o.Add(name, jsontree.AppendString(nil, text)) }

// Text returns the object.
func (o *Object) Text() Text {
	return append(append(Text{'{'}, bytes.TrimPrefix(o.text, []byte{','})...), '}')
}

// MarkEnvelopes returns n as text in which each plaintext envelope is a marked secret again.
func MarkEnvelopes(n *jsontree.Node) Text {
	return n.AppendEdited(nil, func(dst []byte, n *jsontree.Node) ([]byte, bool) {
		plaintext := n.GetMember("plaintext")
		if plaintext == nil || !IsEnvelope(n) {
			return dst, false
		}
		return append(dst, MarkSecret([]byte(plaintext.Text()))...), true
	})
}
