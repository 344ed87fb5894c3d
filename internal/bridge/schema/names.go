package schema

import (
	"strings"
	"sync"

	"github.com/pulumi/inflector"
)

// ToCamelCase turns a Terraform name into the bridge's default property name.
// Leading underscores and one trailing underscore are preserved.
func ToCamelCase(name string) string {
	if !strings.Contains(name, "_") {
		return name
	}
	body := strings.TrimLeft(name, "_")
	out := append(make([]byte, 0, len(name)), name[:len(name)-len(body)]...)
	for i := range len(body) {
		switch c := body[i]; {
		case c == '_':
		case i > 0 && body[i-1] == '_' && 'a' <= c && c <= 'z':
			out = append(out, c-'a'+'A')
		default:
			out = append(out, c)
		}
	}
	if strings.HasSuffix(name, "_") {
		out = append(out, '_')
	}
	return string(out)
}

// ToSnakeCase returns the Terraform name that the bridge assumes for a property that the delta does not rename.
func ToSnakeCase(name string) string {
	out := make([]byte, 0, len(name)+4)
	for i := range len(name) {
		c := name[i]
		if 'A' <= c && c <= 'Z' {
			if i > 0 {
				out = append(out, '_')
			}
			c += 'a' - 'A'
		}
		out = append(out, c)
	}
	return string(out)
}

// plurals caches the inflector's results: it tries dozens of regular
// expressions for each, and large types repeat a few names thousands of times.
var plurals sync.Map

// ComputeDefaultName returns the bridge's property name for member a of parent, without overrides.
// A list or set that is not flattened is pluralized, unless a sibling has the plural name.
func ComputeDefaultName(parent *Type, a *Attribute) string {
	if !a.Kind.IsSequence() || a.Pulumi.Flatten {
		return ToCamelCase(a.Name)
	}
	cached, ok := plurals.Load(a.Name)
	if !ok {
		cached, _ = plurals.LoadOrStore(a.Name, inflector.Pluralize(a.Name))
	}
	plural, _ := cached.(string)
	if parent.Attribute(plural) != nil {
		return ToCamelCase(a.Name)
	}
	return ToCamelCase(plural)
}

// ToPascalCase splits name at each character of separators, and joins the capitalized words.
func ToPascalCase(name, separators string) string {
	var out strings.Builder
	for piece := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		runes := []rune(piece)
		out.WriteString(strings.ToUpper(string(runes[0])) + string(runes[1:]))
	}
	return out.String()
}
