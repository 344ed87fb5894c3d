// Package terminal prints human-readable paragraphs, tables and progress indicators.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// Style is the parameter of an ANSI SGR escape sequence.
type Style string

// The styles.
const (
	Bold   Style = "1"
	Red    Style = "1;31"
	Green  Style = "1;32"
	Yellow Style = "1;33"
)

// Printer writes human-readable text. It wraps and colours the text only on a terminal.
type Printer struct {
	out io.Writer
	// width is 0 if out is not a terminal.
	width  int
	colour bool
}

// NewPrinter returns a printer to out.
func NewPrinter(out io.Writer) *Printer {
	p := &Printer{out: out}
	if f, isFile := out.(*os.File); isFile && os.Getenv("TERM") != "dumb" {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil {
			const minWidth, maxWidth = 40, 120
			p.width, p.colour = min(max(width, minWidth), maxWidth), os.Getenv("NO_COLOR") == ""
		}
	}
	return p
}

// write ignores errors, because there is no other stream to report them on.
func (p *Printer) write(text string) { _, _ = io.WriteString(p.out, text) }

// PrintLinef prints one formatted line without wrapping, for commands and tables.
func (p *Printer) PrintLinef(format string, args ...any) {
	p.write(phrase.EscapeControlChars(fmt.Sprintf(format, args...)) + "\n")
}

// Prompt prints text without a trailing newline.
func (p *Printer) Prompt(text string) { p.write(text) }

// PrintParagraph prints label in style, followed by text. Continuation lines are indented.
func (p *Printer) PrintParagraph(style Style, label, text string) {
	label = phrase.EscapeControlChars(label)
	column := uniseg.StringWidth(label)
	if p.colour && strings.TrimSpace(label) != "" {
		label = "\x1b[" + string(style) + "m" + label + "\x1b[0m"
	}
	var out strings.Builder
	out.WriteString(label)
	for i, word := range splitWords(phrase.EscapeControlChars(text)) {
		length := uniseg.StringWidth(word)
		switch {
		case i == 0:
		case p.width > 0 && column+1+length >= p.width:
			out.WriteString("\n  ")
			column = 2
		default:
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += length
	}
	p.write(out.String() + "\n")
}

// splitWords splits text at spaces outside backquotes, so that a quoted command is not wrapped and can be copied.
func splitWords(text string) []string {
	var split []string
	for word := range strings.SplitSeq(text, " ") {
		if last := len(split) - 1; last >= 0 && strings.Count(split[last], "`")%2 == 1 {
			split[last] += " " + word
		} else {
			split = append(split, word)
		}
	}
	return split
}

// Width returns the wrap width in columns, or 0 if the output is not a terminal.
func (p *Printer) Width() int { return p.width }

// PrintTextf prints a paragraph with no label.
func (p *Printer) PrintTextf(format string, args ...any) {
	p.PrintParagraph(Bold, "", fmt.Sprintf(format, args...))
}

// PrintProgress redraws a progress bar on a terminal, and erases it when done reaches total.
func (p *Printer) PrintProgress(done, total int) {
	const cells = 30
	switch {
	case p.width == 0:
	case done >= total:
		p.write("\r\x1b[K")
	default:
		filled := cells * done / total
		p.write(fmt.Sprintf("\r[%s%s] %d/%d", strings.Repeat("#", filled), strings.Repeat(" ", cells-filled), done, total))
	}
}

// PrintTable prints rows in aligned columns.
func (p *Printer) PrintTable(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(phrase.EscapeControlChars(cell)))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			cell = phrase.EscapeControlChars(cell)
			line.WriteString(cell + strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)+2))
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	p.write(out.String())
}
