// Package jsontree indexes a JSON value without decoding it.
//
// Nodes point into the source text, so strings keep their escapes, numbers keep
// every digit and members keep their order. A Parser reuses its memory from one
// value to the next.
package jsontree

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is the deepest nesting that a Parser accepts. The deepest real
// schemas, those of AWS WAF, need about 60 levels.
const MaxDepth = 512

// ErrTooDeep reports a value that nests deeper than MaxDepth.
var ErrTooDeep = fmt.Errorf("the value nests more than %d levels deep", MaxDepth)

// errSyntax replaces the decoder's errors, which quote the input.
var errSyntax = errors.New("the value is not valid JSON")

// Kind is the JSON type of a Node.
type Kind byte

// The JSON types.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// Node is a JSON value. Its read-only methods treat a nil Node as null.
type Node struct {
	Kind Kind
	// Added marks a member that was inserted after parsing.
	Added bool
	// Key is the value's quoted member name in its parent object.
	Key []byte
	// Raw is the value's text.
	Raw      []byte
	Children []Node
}

// Name returns the value's name in its object.
func (n *Node) Name() []byte { return unquoteString(n.Key) }

// IsNull reports whether n is null or absent.
func (n *Node) IsNull() bool { return n == nil || n.Kind == Null }

// Text returns the content of a string, the literal of another scalar, or "".
func (n *Node) Text() string {
	switch {
	case n.IsNull() || n.Kind >= Array:
		return ""
	case n.Kind == String:
		return string(unquoteString(n.Raw))
	default:
		return string(n.Raw)
	}
}

// UnquoteString returns the content of a string. The result aliases Raw unless the string contains escapes.
func (n *Node) UnquoteString() []byte { return unquoteString(n.Raw) }

// IsEmpty reports whether n is null, "", [] or {}.
func (n *Node) IsEmpty() bool {
	return n.IsNull() || n.Kind == String && len(n.Raw) == 2 || n.Kind >= Array && len(n.Children) == 0
}

// IsZero reports whether n is empty, 0 or false.
func (n *Node) IsZero() bool {
	return n.IsEmpty() || string(n.Raw) == "0" || string(n.Raw) == "false"
}

// GetMember returns the named member of an object, or nil.
func (n *Node) GetMember(name string) *Node {
	if n == nil || n.Kind != Object {
		return nil
	}
	for i := range n.Children {
		// Comparing the first byte rejects most other members without unquoting, unless that byte starts an escape.
		if key := n.Children[i].Key; len(key) > 2 && name != "" && key[1] != name[0] && key[1] != '\\' {
			continue
		}
		if string(n.Children[i].Name()) == name {
			return &n.Children[i]
		}
	}
	return nil
}

// Elements returns the elements of an array or the members of an object.
func (n *Node) Elements() []Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Walk calls visit for n and each of its descendants.
func (n *Node) Walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for i := range n.Children {
		n.Children[i].Walk(visit)
	}
}

// ContainsFunc reports whether n or any descendant satisfies predicate.
func (n *Node) ContainsFunc(predicate func(*Node) bool) (found bool) {
	n.Walk(func(inner *Node) { found = found || predicate(inner) })
	return found
}

// AppendTo appends the value, without white space, to dst.
func (n *Node) AppendTo(dst []byte) []byte { return n.AppendEdited(dst, nil) }

// AppendEdited is AppendTo, but calls edit for each node. If edit returns true, what it appended replaces that node.
func (n *Node) AppendEdited(dst []byte, edit func(dst []byte, n *Node) ([]byte, bool)) []byte {
	if n.IsNull() {
		return append(dst, "null"...)
	}
	if edit != nil {
		if edited, done := edit(dst, n); done {
			return edited
		}
	}
	if n.Kind < Array {
		return append(dst, n.Raw...)
	}
	brackets := "[]"
	if n.Kind == Object {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i := range n.Children {
		if i > 0 {
			dst = append(dst, ',')
		}
		if n.Kind == Object {
			dst = append(append(dst, n.Children[i].Key...), ':')
		}
		dst = n.Children[i].AppendEdited(dst, edit)
	}
	return append(dst, brackets[1])
}

// NewString returns a string node.
func NewString(text string) Node { return Node{Kind: String, Raw: AppendString(nil, text)} }

// AppendString appends text to dst as a JSON string.
func AppendString[T ~string | ~[]byte](dst []byte, text T) []byte {
	// The only error is invalid UTF-8, which AppendQuote has then replaced.
	dst, _ = jsontext.AppendQuote(dst, text)
	return dst
}

func unquoteString(quoted []byte) []byte {
	if len(quoted) < 2 {
		return nil
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	// The parser has validated the string.
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return text
}

// Parse indexes one JSON value.
func Parse(text []byte) (*Node, error) { return new(Parser).Parse(text) }

// Parser builds trees. The zero Parser is ready for use.
type Parser struct {
	decoder jsontext.Decoder
	text    []byte
	// open contains the children of unclosed containers, and arena those of closed containers.
	open, arena []Node
}

// Parse indexes one JSON value. The tree is valid until the next call.
func (p *Parser) Parse(text []byte) (*Node, error) {
	p.decoder.Reset(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	p.text, p.open, p.arena = text, p.open[:0], p.arena[:0]
	root, err := p.parseValue(0)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text[p.decoder.InputOffset():])) > 0 {
		return nil, errSyntax
	}
	return &root, nil
}

func (p *Parser) parseValue(depth int) (Node, error) {
	var kind Kind
	switch p.decoder.PeekKind() {
	case '{':
		return p.parseContainer(Object, '}', depth)
	case '[':
		return p.parseContainer(Array, ']', depth)
	case '"':
		kind = String
	case '0':
		kind = Number
	case 't', 'f':
		kind = Bool
	default:
		kind = Null
	}
	raw, err := p.readScalar()
	return Node{Kind: kind, Raw: raw}, err
}

func (p *Parser) readScalar() ([]byte, error) {
	value, err := p.decoder.ReadValue()
	if err != nil {
		return nil, errSyntax
	}
	end := int(p.decoder.InputOffset())
	return p.text[end-len(value) : end : end], nil
}

func (p *Parser) parseContainer(kind Kind, closer jsontext.Kind, depth int) (Node, error) {
	if depth >= MaxDepth {
		return Node{}, ErrTooDeep
	}
	if _, err := p.decoder.ReadToken(); err != nil {
		return Node{}, errSyntax
	}
	start, first := p.decoder.InputOffset()-1, len(p.open)
	for p.decoder.PeekKind() != closer {
		var key []byte
		if kind == Object {
			var err error
			if key, err = p.readScalar(); err != nil {
				return Node{}, err
			}
		}
		child, err := p.parseValue(depth + 1)
		if err != nil {
			return Node{}, err
		}
		child.Key = key
		p.open = append(p.open, child)
	}
	if _, err := p.decoder.ReadToken(); err != nil {
		return Node{}, errSyntax
	}
	from := len(p.arena)
	p.arena = append(p.arena, p.open[first:]...)
	p.open = p.open[:first]
	children := p.arena[from:len(p.arena):len(p.arena)]
	return Node{Kind: kind, Raw: p.text[start:p.decoder.InputOffset()], Children: children}, nil
}
