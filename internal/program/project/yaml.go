package project

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// YAMLMapping is a YAML mapping as alternating key and value nodes.
type YAMLMapping []*yaml.Node

// NewYAMLMapping returns a mapping of one entry.
func NewYAMLMapping(key string, value *yaml.Node) YAMLMapping {
	return YAMLMapping{NewYAMLText(key), value}
}

// Add adds an entry.
func (m *YAMLMapping) Add(key string, value *yaml.Node) { *m = append(*m, NewYAMLText(key), value) }

// AddIfNotEmpty adds entries under key, unless entries is empty.
func (m *YAMLMapping) AddIfNotEmpty(key string, entries YAMLMapping) {
	if len(entries) > 0 {
		m.Add(key, entries.ToNode())
	}
}

// AddCommented adds an entry with a single-line head comment, which may be empty.
func (m *YAMLMapping) AddCommented(key, comment string, value *yaml.Node) {
	if comment == "" {
		m.Add(key, value)
		return
	}
	name := NewYAMLText(key)
	// A line break in a comment would end it.
	name.HeadComment = "# " + strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, strings.Join(strings.Fields(comment), " "))
	*m = append(*m, name, value)
}

// ToNode returns m as a mapping node.
func (m YAMLMapping) ToNode() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Content: m} }

// NewYAMLList returns a sequence node with the result of write for each item.
func NewYAMLList[T any](items []T, write func(T) *yaml.Node) *yaml.Node {
	n := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range items {
		n.Content = append(n.Content, write(item))
	}
	return n
}

// NewYAMLSequence returns a sequence of the items.
func NewYAMLSequence(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Content: items}
}

// NewYAMLLiteral returns a scalar node for a number, a boolean or null.
func NewYAMLLiteral(source string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: source}
}

// NewYAMLText returns a string node. It is quoted unless every YAML parser resolves the unquoted value as a string.
func NewYAMLText(value string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value, Style: yaml.DoubleQuotedStyle}
	isWord := func(r rune) bool { return IsWordRune(r) || strings.ContainsRune("-./:@${}", r) }
	isLine := func(r rune) bool { return r == '\n' || r < unicode.MaxASCII && unicode.IsPrint(r) }
	switch {
	case value == "" || slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(value)):
	case containsOnly(value, isWord) && (unicode.IsLetter(rune(value[0])) || value[0] == '$'):
		n.Style = 0
	case containsOnly(value, isLine) && strings.Contains(value, "\n") && value[0] > ' ' && !strings.HasSuffix(value, "\n\n"):
		n.Style = yaml.LiteralStyle
	}
	return n
}

func containsOnly(value string, allowed func(rune) bool) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return !allowed(r) })
}

// IsWordRune reports whether r is an ASCII letter, an ASCII digit or an underscore.
func IsWordRune(r rune) bool {
	return r == '_' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// Encode returns the document's text.
func (m YAMLMapping) Encode() ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(m.ToNode())
	return out.Bytes(), err
}
