package terminal

import (
	"strings"
	"testing"
	"time"
)

func TestWrappingDoesNotSplitQuotedCommands(t *testing.T) {
	var out strings.Builder
	p := &Printer{out: &out, width: 20, colour: true}
	p.PrintParagraph(Red, "error: ", "first run `tofu state pull`, then go on")
	if expected := "\x1b[1;31merror: \x1b[0mfirst run\n  `tofu state pull`,\n  then go on\n"; out.String() != expected {
		t.Errorf("got %q, expected %q", &out, expected)
	}
}

func TestNonTerminalOutputHasNoEscapeSequences(t *testing.T) {
	var out strings.Builder
	p := NewPrinter(&out)
	p.PrintProgress(1, 2)
	p.PrintParagraph(Red, "error: ", "a\x1b[2Jb\u202e\n"+strings.Repeat(" word", 50))
	if expected := `error: a\x1b[2Jb\u202e\n` + strings.Repeat(" word", 50) + "\n"; out.String() != expected {
		t.Errorf("got %q, expected %q", &out, expected)
	}
}

func TestColumnsUseDisplayWidth(t *testing.T) {
	var out strings.Builder
	p := &Printer{out: &out, width: 12}
	p.PrintTable([][]string{{"本番", "a"}, {"e\u0301te\u0301", "b"}, {"stage", "c"}})
	p.PrintTextf("本番環境 東京 x")
	if expected := "本番   a\ne\u0301te\u0301    b\nstage  c\n本番環境\n  東京 x\n"; out.String() != expected {
		t.Errorf("got %q, expected %q", &out, expected)
	}
}

func TestStatusViewOverwritesPreviousLines(t *testing.T) {
	var out strings.Builder
	b := &StatusView{printer: &Printer{out: &out, width: 30}}
	b.StartTask("net/\x1bdev-with-a-long-name", "checking")
	b.StartTask("net/prod", "importing")
	b.EndTask("net/prod", "1 of 2")
	b.drawLines(b.formatLines(b.tasks[0].startTime.Add(3 * time.Second)))
	b.drawLines(nil)
	if expected := "\r1 of 2\x1b[K\n\r  checking      3 s  net/\\x1b\x1b[K\n\r\x1b[J\x1b[2A\r\x1b[J"; out.String() != expected {
		t.Errorf("got %q, expected %q", &out, expected)
	}
}
