// Package layout is a pretty-printer for code. A group is printed on one line if it fits the width, and otherwise breaks at each of
// its direct line separators. The algorithm follows Prettier's, so that Prettier does not reformat the result.
package layout

import (
	"bytes"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

type kind uint8

const (
	textKind kind = iota
	concatKind
	groupKind
	indentKind
	lineKind
	ifBrokenKind
	ifFlatKind
	// indentIfBrokenKind indents its content if the group in its last part was broken.
	indentIfBrokenKind
	fillKind
)

// Doc is a code fragment whose line breaks are not yet chosen.
type Doc struct {
	kind  kind
	text  string
	parts []*Doc
	// mustBreak is set if the Doc contains a forced line break.
	mustBreak bool
}

var (
	// Line is a space, or a line break if its group is broken.
	Line = &Doc{kind: lineKind, text: " "}
	// SoftLine is empty, or a line break if its group is broken.
	SoftLine = &Doc{kind: lineKind}
	// HardLine always breaks.
	HardLine = &Doc{kind: lineKind, mustBreak: true}
	// BreakParent breaks all enclosing groups.
	BreakParent = &Doc{mustBreak: true}
	// Empty prints no text.
	Empty = new(Doc)
)

// Text is printed verbatim. Its lines after the first are not indented.
func Text(text string) *Doc { return &Doc{text: text, mustBreak: strings.Contains(text, "\n")} }

func newDoc(k kind, parts []*Doc) *Doc {
	return &Doc{kind: k, parts: parts, mustBreak: slices.ContainsFunc(parts, (*Doc).MustBreak)}
}

// MustBreak reports whether d spans several lines at any width.
func (d *Doc) MustBreak() bool { return d.mustBreak }

// Concat concatenates parts.
func Concat(parts ...*Doc) *Doc { return newDoc(concatKind, parts) }

// Enclose returns part between the strings before and after.
func Enclose(before string, part *Doc, after string) *Doc {
	return Concat(Text(before), part, Text(after))
}

// Group breaks either all of its direct line separators or none.
func Group(parts ...*Doc) *Doc { return newDoc(groupKind, []*Doc{Concat(parts...)}) }

// ForceBreak returns a copy of the group d that is always broken.
func (d *Doc) ForceBreak() *Doc {
	broken := *d
	broken.mustBreak = true
	return &broken
}

// Indent indents the lines that start inside it.
func Indent(parts ...*Doc) *Doc { return newDoc(indentKind, parts) }

// IfBroken is written only if its group is broken.
func IfBroken(text string) *Doc { return &Doc{kind: ifBrokenKind, text: text} }

// IfFlat is written only if its group is not broken.
func IfFlat(text string) *Doc { return &Doc{kind: ifFlatKind, text: text} }

// ConditionalGroup prints the first of alternatives whose first line fits the width, or else the last.
func ConditionalGroup(alternatives ...*Doc) *Doc { return &Doc{kind: groupKind, parts: alternatives} }

// IndentIfBroken prints a space and content, or indents content on the next line if its first unbreakable segment exceeds the width.
func IndentIfBroken(content *Doc) *Doc {
	space := Group(Indent(Line))
	return Concat(space, newDoc(indentIfBrokenKind, []*Doc{content, space}))
}

// Fill prints as many space-separated parts on each line as the width allows.
func Fill(parts ...*Doc) *Doc { return newDoc(fillKind, parts) }

// Join concatenates parts with separator between them.
func Join(separator *Doc, parts []*Doc) *Doc {
	joined := make([]*Doc, 0, 2*len(parts))
	for i, part := range parts {
		if i > 0 {
			joined = append(joined, separator)
		}
		joined = append(joined, part)
	}
	return Concat(joined...)
}

// EncloseList is a group of comma-separated items between opening and closing. If broken, it has one item per line and a trailing comma.
func EncloseList(opening string, inner *Doc, items []*Doc, closing string) *Doc {
	if len(items) == 0 {
		return Text(opening + closing)
	}
	return Group(Text(opening), Indent(inner, Join(Concat(Text(","), Line), items)), IfBroken(","), inner, Text(closing))
}

// JoinLines prints each statement on its own line. Empty produces a blank line.
func JoinLines(statements ...*Doc) *Doc { return Join(HardLine, statements) }

// JoinParagraphs concatenates groups of statements with a blank line between them. It skips empty groups.
func JoinParagraphs(groups ...[]*Doc) (statements []*Doc) {
	for _, group := range groups {
		if len(group) > 0 && len(statements) > 0 {
			statements = append(statements, Empty)
		}
		statements = append(statements, group...)
	}
	return statements
}

// command is a pending Doc with its indentation depth and break mode.
type command struct {
	*Doc
	depth  int
	isFlat bool
}

type printer struct {
	width  int
	indent string
	out    []byte
	column int
	stack  []command
	broken map[*Doc]bool
}

// Print renders d, limiting lines to width columns where possible.
func Print(d *Doc, width int, indent string) string {
	p := printer{width: width, indent: indent, stack: []command{{Doc: d}}, broken: map[*Doc]bool{}}
	for len(p.stack) > 0 {
		next := p.stack[len(p.stack)-1]
		p.stack = p.stack[:len(p.stack)-1]
		p.executeCommand(next)
	}
	return string(p.out)
}

// PrintFlat renders d with unlimited width.
func PrintFlat(d *Doc) string { return Print(d, 1<<30, "") }

func (s command) getVisibleText() string {
	if s.kind == ifBrokenKind && s.isFlat || s.kind == ifFlatKind && !s.isFlat {
		return ""
	}
	return s.text
}

func pushParts(stack []command, parent command, parts []*Doc) []command {
	for _, parent.Doc = range slices.Backward(parts) {
		stack = append(stack, parent)
	}
	return stack
}

func (p *printer) executeCommand(s command) {
	switch s.kind {
	case textKind, ifBrokenKind, ifFlatKind:
		p.writeText(s.getVisibleText())
	case lineKind:
		if s.isFlat && !s.mustBreak {
			p.writeText(s.text)
			return
		}
		p.out = bytes.TrimRight(p.out, " ")
		p.writeText("\n" + strings.Repeat(p.indent, s.depth))
	case groupKind:
		chosen := p.chooseLayout(s)
		p.broken[s.Doc], p.stack = !chosen.isFlat, append(p.stack, chosen)
	case indentIfBrokenKind:
		if p.broken[s.parts[1]] {
			s.depth++
		}
		p.stack = pushParts(p.stack, s, s.parts[:1])
	case fillKind:
		if len(s.parts) > 1 {
			fits := p.fitsLineWidth(command{Concat(s.parts[0], Line, s.parts[1]), s.depth, true}, nil)
			p.stack = append(p.stack, command{&Doc{kind: fillKind, parts: s.parts[1:]}, s.depth, s.isFlat}, command{Line, s.depth, fits})
		}
		p.stack = pushParts(p.stack, s, s.parts[:1])
	default:
		if s.kind == indentKind {
			s.depth++
		}
		p.stack = pushParts(p.stack, s, s.parts)
	}
}

func (p *printer) writeText(text string) {
	p.out = append(p.out, text...)
	if i := strings.LastIndexByte(text, '\n'); i >= 0 {
		p.column, text = 0, text[i+1:]
	}
	p.column += uniseg.StringWidth(text)
}

func (p *printer) chooseLayout(group command) command {
	last := len(group.parts) - 1
	for _, alternative := range group.parts[:max(1, last)] {
		flat := command{alternative, group.depth, true}
		if !group.mustBreak && (group.isFlat && last == 0 || p.fitsLineWidth(flat, p.stack)) {
			return flat
		}
	}
	return command{group.parts[last], group.depth, false}
}

// fitsLineWidth reports whether first, and rest up to its next possible line break, fit on the current line.
func (p *printer) fitsLineWidth(first command, rest []command) bool {
	remainingWidth, stack := p.width-p.column, []command{first}
	for remainingWidth >= 0 {
		if len(stack) == 0 {
			if len(rest) == 0 {
				return true
			}
			stack, rest = append(stack, rest[len(rest)-1]), rest[:len(rest)-1]
		}
		s := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch s.kind {
		case textKind, lineKind, ifBrokenKind, ifFlatKind:
			if s.kind == lineKind && (!s.isFlat || s.mustBreak) {
				return true
			}
			line, _, endsLine := strings.Cut(s.getVisibleText(), "\n")
			if remainingWidth -= uniseg.StringWidth(line); endsLine {
				return remainingWidth >= 0
			}
		case groupKind:
			s.isFlat = s.isFlat && !s.mustBreak
			if s.isFlat {
				stack = pushParts(stack, s, s.parts[:1])
			} else {
				stack = pushParts(stack, s, s.parts[len(s.parts)-1:])
			}
		case indentIfBrokenKind:
			stack = pushParts(stack, s, s.parts[:1])
		case fillKind:
			stack = append(stack, command{Join(Line, s.parts), s.depth, s.isFlat})
		default:
			stack = pushParts(stack, s, s.parts)
		}
	}
	return false
}
