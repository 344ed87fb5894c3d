package python

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/code"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/layout"
)

const (
	width  = 88
	indent = "    "

	// keywords has those of Python 2 too, since the SDKs avoid them.
	keywords = "False None True and as assert async await break class continue def del elif else except exec finally for from " +
		"global if import in is lambda nonlocal not or pass print raise return try while with yield "
)

// Name returns how an SDK for Python spells a property or a module.
func Name(property string) string {
	runes := []rune(property)
	isUpper := func(i int) bool { return i >= 0 && i < len(runes) && unicode.IsUpper(runes[i]) }
	var name strings.Builder
	for i, r := range runes {
		// An abbreviation's last capital starts the next word, unless a digit or the s of a plural follows. One old name has no such plural.
		endsAbbreviation := i+1 < len(runes) && !isUpper(i+1) && !unicode.IsDigit(runes[i+1]) && (runes[i+1] != 's' || property == "openXJsonSerDe")
		if i > 0 && isUpper(i) && (!isUpper(i-1) || endsAbbreviation) || i == 0 && unicode.IsDigit(r) {
			name.WriteByte('_')
		}
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = '_'
		}
		name.WriteRune(unicode.ToLower(r))
	}
	if slices.Contains(strings.Fields(keywords), name.String()) {
		name.WriteByte('_')
	}
	return name.String()
}

// ParameterName returns how a resource's constructor spells a property.
func ParameterName(property string) string {
	name := Name(property)
	if name == "resource_name" || name == "opts" {
		return name + "_"
	}
	return name
}

// escaped returns text as it stands between quotes. With keepsLines, those are triple.
func escaped(text string, quote rune, keepsLines bool) string {
	var out strings.Builder
	for i, r := range text {
		// Inside triple quotes, only a quote that could end the string needs an escape.
		isHarmless := keepsLines && i+1 < len(text) && !strings.HasPrefix(text[i+1:], `""`) && text[i+1:] != `"`
		switch {
		case r == quote && !isHarmless || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsPrint(r) || keepsLines && (r == '\n' || r == '\t'):
			out.WriteRune(r)
		case strings.ContainsRune("\n\r\t", r):
			out.WriteString(map[rune]string{'\n': `\n`, '\r': `\r`, '\t': `\t`}[r])
		case r > 0xffff:
			fmt.Fprintf(&out, `\U%08x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

func quoted(text string) string {
	quote := '"'
	if strings.Count(text, `"`) > strings.Count(text, "'") {
		quote = '\''
	}
	return string(quote) + escaped(text, quote, false) + string(quote)
}

func str(text string) *layout.Doc { return layout.Text(quoted(text)) }

func call(callee string, arguments ...*layout.Doc) *layout.Doc {
	return layout.EncloseList(callee+"(", layout.SoftLine, arguments, ")")
}

func list(elements ...*layout.Doc) *layout.Doc {
	return layout.EncloseList("[", layout.SoftLine, elements, "]")
}

func prefixed(prefix string, value *layout.Doc) *layout.Doc {
	return layout.Concat(layout.Text(prefix), value)
}

// clauses is a comprehension or a conditional, which breaks before each clause.
func clauses(opening, closing string, parts ...*layout.Doc) *layout.Doc {
	inside := layout.Indent(layout.SoftLine, layout.Group(layout.Join(layout.Line, parts)))
	if opening == "(" {
		return layout.Group(layout.IfBroken(opening), inside, layout.SoftLine, layout.IfBroken(closing))
	}
	return layout.Group(layout.Text(opening), inside, layout.SoftLine, layout.Text(closing))
}

// suite is a header, and the statements under it.
func suite(header *layout.Doc, statements ...*layout.Doc) *layout.Doc {
	return layout.Concat(header, layout.Text(":"), layout.Indent(layout.HardLine, layout.JoinLines(statements...)))
}

// commented puts a comment, unless that is empty, above a statement.
func commented(description string, statement *layout.Doc) *layout.Doc {
	var lines []*layout.Doc
	for _, line := range code.WrapText(description, width-len("#: ")) {
		lines = append(lines, layout.Text("#: "+line))
	}
	return layout.JoinLines(append(lines, statement)...)
}

// section is a part of a docstring, with an entry for each name that has a description.
func section(title string, names, descriptions []string) []*layout.Doc {
	var entries []*layout.Doc
	for i, description := range descriptions {
		if description == "" {
			continue
		}
		for n, line := range code.WrapText(names[i]+": "+description, width-3*len(indent)) {
			entries = append(entries, layout.Text(strings.Repeat(indent, min(n, 1))+escaped(line, '"', true)))
		}
	}
	if entries == nil {
		return nil
	}
	return []*layout.Doc{suite(layout.Text(title), entries...)}
}
