package typescript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/code"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/layout"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

const (
	width  = 120
	indent = "  "
)

// form is what Prettier's choice of line breaks goes by.
type form uint8

const (
	_ form = iota
	// nameForm is a name, with any members and calls that have one short argument at most.
	nameForm
	stringForm
	numberForm
	// fixedForm never moves to the next line: a template or a boolean.
	fixedForm
	templateForm
	objectForm
	arrayForm
	callForm
	// arrowForm is a function whose body may start on the line of the call that takes it.
	arrowForm
	binaryForm
	ternaryForm
)

// expr is an expression with its layout.
type expr struct {
	*layout.Doc
	form form
	// size counts the members of an object or an array.
	size int
	// alone is an arrow function where it is not the last on its call's line, a binary expression after an operator, and a ternary inside another.
	alone *layout.Doc
	// opened is an arrow function with its object or array broken.
	opened *layout.Doc
	// callee and arguments are set for the call of a method of a variable, at which a chain of calls can break.
	callee    string
	arguments *layout.Doc
}

func name(text string) expr { return expr{Doc: layout.Text(text), form: nameForm} }

func (e expr) then(suffix string) expr {
	e.Doc = layout.Concat(e.Doc, layout.Text(suffix))
	return e
}

func docs(exprs []expr) []*layout.Doc {
	all := make([]*layout.Doc, len(exprs))
	for i, e := range exprs {
		all[i] = e.Doc
	}
	return all
}

// escaped returns text as it stands between quotes.
func escaped(text string, quote rune, keepsLines bool) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == quote || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsPrint(r) || keepsLines && (r == '\n' || r == '\t'):
			out.WriteRune(r)
		case strings.ContainsRune("\n\r\t", r):
			out.WriteString(map[rune]string{'\n': `\n`, '\r': `\r`, '\t': `\t`}[r])
		default:
			fmt.Fprintf(&out, `\u{%x}`, r)
		}
	}
	if quote == '`' {
		return strings.ReplaceAll(out.String(), "${", `\${`)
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

func str(text string) expr { return expr{Doc: layout.Text(quoted(text)), form: stringForm} }

func number(text string) expr {
	mantissa, exponent, hasExponent := strings.Cut(strings.ToLower(text), "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if hasExponent {
		mantissa += "e" + strings.TrimPrefix(exponent, "+")
	}
	return expr{Doc: layout.Text(mantissa), form: numberForm}
}

func isIdentifier(text string) bool {
	isLetter := func(r rune) bool { return r == '_' || r == '$' || r <= 0xffff && unicode.IsLetter(r) }
	return text != "" && isLetter([]rune(text)[0]) && !strings.ContainsFunc(text, func(r rune) bool { return !isLetter(r) && (r < '0' || r > '9') })
}

func key(text string) string {
	if isIdentifier(text) {
		return text
	}
	return quoted(text)
}

// lookup returns what takes a member from a value.
func lookup(member string) string {
	if isIdentifier(member) {
		return "." + member
	}
	return "[" + quoted(member) + "]"
}

// assignment lays out a value after "const x =", or after an object's key.
func assignment(left string, value expr, isShortKey bool) *layout.Doc {
	switch {
	case value.form == binaryForm:
		return layout.Group(layout.Text(left), layout.Group(layout.Indent(layout.Line, value.alone)))
	case isShortKey || value.form == fixedForm || value.form == templateForm || value.form == numberForm:
		return layout.Group(layout.Text(left+" "), value.Doc)
	case value.form == stringForm || value.form == nameForm:
		return layout.Group(layout.Text(left), layout.Group(layout.Indent(layout.Line, value.Doc)))
	default:
		return layout.Group(layout.Text(left), layout.IndentIfBroken(value.Doc))
	}
}

func statement(left string, value expr) *layout.Doc {
	return layout.Concat(assignment(left+" =", value, false), layout.Text(";"))
}

func property(member string, value expr) *layout.Doc {
	const shortKey = 5
	if value.form == nameForm && !value.MustBreak() && layout.PrintFlat(value.Doc) == member {
		return value.Doc
	}
	return assignment(key(member)+":", value, len([]rune(key(member))) < shortKey)
}

func object(members []*layout.Doc) expr {
	return expr{Doc: layout.EncloseList("{", layout.Line, members, "}"), form: objectForm, size: len(members)}
}

func array(elements ...expr) expr {
	doc := layout.EncloseList("[", layout.SoftLine, docs(elements), "]")
	allAre := func(test func(expr) bool) bool {
		return len(elements) > 1 && !slices.ContainsFunc(elements, func(e expr) bool { return e.form != elements[0].form || !test(e) })
	}
	switch {
	case allAre(func(e expr) bool { return e.size > 1 }):
		doc = doc.ForceBreak()
	case allAre(func(e expr) bool { return e.form == numberForm }):
		parts := docs(elements)
		for i := range parts[:len(parts)-1] {
			parts[i] = elements[i].then(",").Doc
		}
		doc = layout.EncloseList("[", layout.SoftLine, []*layout.Doc{layout.Fill(parts...)}, "]")
	}
	return expr{Doc: doc, form: arrayForm, size: len(elements)}
}

func arguments(all ...expr) *layout.Doc {
	if len(all) == 0 {
		return layout.Text("()")
	}
	head, last := docs(all[:len(all)-1]), all[len(all)-1]
	if len(all) == 1 && last.form == templateForm && last.MustBreak() {
		return layout.Enclose("(", last.Doc, ")")
	}
	apart := last.Doc
	if last.form == arrowForm {
		apart = last.alone
	}
	brokenOut := layout.EncloseList("(", layout.SoftLine, append(slices.Clip(head), apart), ")")
	hugs := last.form == arrowForm || (last.form == objectForm || last.form == arrayForm) && last.size > 0
	if !hugs || len(all) > 1 && all[len(all)-2].form == last.form || slices.ContainsFunc(head, (*layout.Doc).MustBreak) {
		return brokenOut
	}
	hugging := func(doc *layout.Doc) *layout.Doc {
		return layout.Enclose("(", layout.Join(layout.Text(", "), append(slices.Clip(head), doc)), ")")
	}
	opened := hugging(cmp.Or(last.opened, last.ForceBreak()))
	if last.MustBreak() {
		return layout.Concat(layout.BreakParent, layout.ConditionalGroup(opened, brokenOut.ForceBreak()))
	}
	return layout.ConditionalGroup(hugging(last.Doc), opened, brokenOut.ForceBreak())
}

// call calls what a name or an earlier expression gives.
func call(callee expr, all ...expr) expr {
	called := expr{Doc: layout.Concat(callee.Doc, arguments(all...)), form: callForm}
	isShort := len(all) == 0
	if len(all) == 1 && !all[0].MustBreak() {
		text := layout.PrintFlat(all[0].Doc)
		isShort = (all[0].form == stringForm || isIdentifier(text)) && len(text) <= width/4
	}
	if isShort && callee.form == nameForm {
		called.form = nameForm
	}
	if callee.form == nameForm {
		if text := layout.PrintFlat(callee.Doc); strings.Contains(text, ".") && !unicode.IsUpper(rune(text[0])) {
			called.callee, called.arguments = text, arguments(all...)
		}
	}
	return called
}

func arrow(parameters string, body expr) expr {
	head := layout.Text("(" + parameters + ") =>")
	switch body.form {
	case objectForm, arrayForm, templateForm:
		around := func(body *layout.Doc) *layout.Doc { return layout.Concat(head, layout.Text(" "), body) }
		if body.form == objectForm {
			around = func(body *layout.Doc) *layout.Doc { return layout.Concat(head, layout.Enclose(" (", body, ")")) }
		}
		function := expr{Doc: around(body.Doc), alone: around(body.Doc), opened: around(body.ForceBreak())}
		if body.form != templateForm {
			function.form = arrowForm
		}
		return function
	case ternaryForm:
		body.Doc = layout.Concat(layout.IfFlat("("), body.Doc, layout.IfFlat(")"))
	}
	alone := layout.Group(head, layout.Group(layout.Indent(layout.Line, body.Doc)))
	if body.form != callForm && body.form != ternaryForm {
		return expr{Doc: alone}
	}
	return expr{Doc: layout.Group(head, layout.Indent(layout.Line, body.Doc), layout.IfBroken(","), layout.SoftLine), alone: alone, form: arrowForm}
}

func ternary(condition, yes, no expr) expr {
	branch := func(mark string, e expr) *layout.Doc {
		switch {
		case e.form == binaryForm:
			e.Doc = layout.Enclose("(", e.Doc, ")")
		case e.form == ternaryForm && mark == "? ":
			e.Doc = layout.Concat(layout.IfFlat("("), e.alone, layout.IfFlat(")"))
		case e.form == ternaryForm:
			e.Doc = e.alone
		}
		return layout.Concat(layout.Line, layout.Text(mark), layout.Indent(e.Doc))
	}
	branches := layout.Concat(branch("? ", yes), branch(": ", no))
	return expr{Doc: layout.Group(condition.Doc, layout.Indent(branches)), alone: layout.Concat(condition.Doc, branches), form: ternaryForm}
}

func coalesce(value, otherwise expr) expr {
	switch otherwise.form {
	case ternaryForm:
		otherwise.Doc = layout.Enclose("(", otherwise.Doc, ")")
	case binaryForm:
		otherwise.Doc = otherwise.alone
	case objectForm, arrayForm:
		if otherwise.size > 0 {
			return expr{Doc: layout.Concat(value.Doc, layout.Text(" ?? "), otherwise.Doc)}
		}
	}
	rest := layout.Concat(layout.Line, otherwise.Doc)
	return expr{Doc: layout.Group(value.then(" ??").Doc, layout.Indent(rest)), alone: layout.Concat(value.then(" ??").Doc, rest), form: binaryForm}
}

// braced is a header, and statements between braces.
func braced(header *layout.Doc, statements ...*layout.Doc) *layout.Doc {
	return layout.Concat(header, layout.Text(" {"), layout.Indent(layout.HardLine, layout.JoinLines(statements...)), layout.HardLine, layout.Text("}"))
}

// documented puts a doc comment, unless that is empty, above a declaration.
func documented(description string, declaration *layout.Doc) *layout.Doc {
	const room = width - len("  /**  */")
	lines := code.WrapText(strings.ReplaceAll(description, "*/", `*\/`), room)
	all := make([]*layout.Doc, len(lines))
	for i, line := range lines {
		all[i] = layout.Text(phrase.SelectText(i == 0, "/** ", " * ") + line + phrase.IncludeIf(i == len(lines)-1, " */"))
	}
	return layout.JoinLines(append(all, declaration)...)
}
