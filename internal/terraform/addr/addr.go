// Package addr parses and prints Terraform addresses.
//
// An address is parsed once and passed as a value. Keys may contain dots, quotes and brackets, so no other
// package may split an address string. All values are immutable, and String returns Terraform's format.
package addr

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

type keyKind uint8

const (
	noKey keyKind = iota
	intKey
	stringKey
)

// Key selects one instance of a resource or module. The zero Key is no key.
type Key struct {
	kind keyKind
	text string
}

// NewIntKey returns the key of a count instance.
func NewIntKey(index uint64) Key { return Key{intKey, strconv.FormatUint(index, 10)} }

// NewStringKey returns the key of a for_each instance.
func NewStringKey(text string) Key { return Key{stringKey, text} }

// IsSet reports whether there is a key.
func (k Key) IsSet() bool { return k.kind != noKey }

// IsString reports whether the key comes from for_each.
func (k Key) IsString() bool { return k.kind == stringKey }

// Text returns the key with neither brackets nor quotes.
func (k Key) Text() string { return k.text }

func (k Key) String() string {
	switch k.kind {
	case intKey:
		return "[" + k.text + "]"
	case stringKey:
		return "[" + Quote(k.text) + "]"
	default:
		return ""
	}
}

// Quote returns text as an HCL string literal.
func Quote(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for i, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteString(`\t`)
		case (r == '$' || r == '%') && strings.HasPrefix(text[i+1:], "{"):
			out.WriteString(string(r) + string(r))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r <= 0xFFFF:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			fmt.Fprintf(&out, `\U%08x`, r)
		}
	}
	out.WriteByte('"')
	return out.String()
}

// Module is a module instance. The root module is nil.
type Module struct {
	Parent *Module
	Name   string
	Key    Key

	text, call string
	depth      int
}

// NewChild returns the instance of the module call name in m with the given key.
func (m *Module) NewChild(name string, key Key) *Module {
	return &Module{
		Parent: m, Name: name, Key: key,
		text:  joinWithDot(m.String(), "module."+name+key.String()),
		call:  joinWithDot(m.Call(), "module."+name),
		depth: m.Depth() + 1,
	}
}

func (m *Module) String() string {
	if m == nil {
		return ""
	}
	return m.text
}

// Call returns the address of the module call, which has no instance keys.
func (m *Module) Call() string {
	if m == nil {
		return ""
	}
	return m.call
}

// Depth counts the module calls between the root and m.
func (m *Module) Depth() int {
	if m == nil {
		return 0
	}
	return m.depth
}

// FindCommonAncestor returns the innermost of m and its ancestors whose call also encloses other.
func (m *Module) FindCommonAncestor(other *Module) *Module {
	for m.Call() != other.Call() {
		if m.Depth() >= other.Depth() {
			m = m.Parent
		} else {
			other = other.Parent
		}
	}
	return m
}

// Instance is a resource instance. If Type is empty, it denotes the whole Module.
type Instance struct {
	Module     *Module
	Data       bool
	Type, Name string
	Key        Key
}

func (i Instance) String() string {
	return joinWithDot(i.Module.String(), i.formatLocalName()+i.Key.String())
}

// FormatResource returns the address of the resource block, which has no instance keys.
func (i Instance) FormatResource() string { return joinWithDot(i.Module.Call(), i.formatLocalName()) }

func (i Instance) formatLocalName() string {
	switch {
	case i.Type == "":
		return ""
	case i.Data:
		return "data." + i.Type + "." + i.Name
	default:
		return i.Type + "." + i.Name
	}
}

func joinWithDot(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
}
