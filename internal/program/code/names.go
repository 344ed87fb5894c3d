// Package code contains the helpers that the printers share: identifier allocation, comment wrapping and variable analysis.
package code

import (
	"maps"
	"strconv"
	"strings"
	"unicode"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// Names allocates unique identifiers.
type Names struct {
	format func(snake string) string
	used   map[string]bool
}

// NewNames returns an allocator that formats identifiers with format. reserved is a space-separated list of reserved words.
func NewNames(format func(snake string) string, reserved string) Names {
	n := Names{format, map[string]bool{}}
	for word := range strings.FieldsSeq(reserved) {
		n.used[word] = true
	}
	return n
}

// NewChildScope returns an allocator for a nested scope, whose identifiers do not shadow those of n.
func (n Names) NewChildScope() Names { return Names{n.format, maps.Clone(n.used)} }

// Reserve marks identifier as used, without formatting it, and reports whether it was unused.
func (n Names) Reserve(identifier string) bool {
	isFree := !n.used[identifier]
	n.used[identifier] = true
	return isFree
}

// Release frees identifiers whose scope has ended.
func (n Names) Release(identifiers ...string) {
	for _, identifier := range identifiers {
		delete(n.used, identifier)
	}
}

// Allocate returns an unused identifier derived from name. On a collision it appends qualifier, and then a number.
func (n Names) Allocate(name, qualifier string) string {
	name = toSnakeCase(name)
	if name == "" || !unicode.IsLetter(rune(name[0])) {
		name = toSnakeCase(qualifier + "_" + name)
	}
	if !n.Reserve(n.format(name)) {
		if !strings.HasSuffix("_"+name, "_"+toSnakeCase(qualifier)) {
			name += "_" + toSnakeCase(qualifier)
		}
		base := name
		for number := 2; !n.Reserve(n.format(name)); number++ {
			name = base + "_" + strconv.Itoa(number)
		}
	}
	return n.format(name)
}

// toSnakeCase returns the ASCII letters and digits of name in lower case, with underscores between words.
func toSnakeCase(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "_")
}

// ToPascalCase converts a snake_case name to PascalCase.
func ToPascalCase(snake string) string { return schema.ToPascalCase(snake, "_") }

// ResolveSDKClass returns the lowercase module path, relative to the SDK package, and the class name of a type token.
func ResolveSDKClass(token string) (modules []string, name string) {
	if strings.HasPrefix(token, "pulumi:providers:") {
		return nil, "Provider"
	}
	parts := strings.SplitN(token, ":", 3)
	module := parts[1]
	if i := strings.LastIndex(module, "/"); i >= 0 {
		module = module[:i]
	}
	if module != "index" && parts[0] != "pulumi" {
		modules = strings.Split(strings.ToLower(module), "/")
	}
	return modules, strings.ToUpper(parts[2][:1]) + parts[2][1:]
}

// WrapText wraps description at width columns. Non-printable characters become spaces.
func WrapText(description string, width int) (lines []string) {
	line := ""
	for _, word := range strings.FieldsFunc(description, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		if line != "" && len(line)+1+len(word) > width {
			lines, line = append(lines, line), ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	if line != "" {
		lines = append(lines, line)
	}
	return lines
}
