package phrase

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func TestFormatCommandRoundTripsThroughShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("commands are quoted for PowerShell on Windows")
	}
	words := []string{"plain-1.0", "", "a b", "it's", `$(echo x) "y" \z`, "*", "~", "#x", "a;b", "line\nbreak\x1b[2J", "日本", "a.b[\"c\"]"}
	line := FormatCommand(append([]string{"printf", `%s\0`}, words...)...)
	if EscapeControlChars(line) != line {
		t.Errorf("the command contains control characters: %q", line)
	}
	out, err := exec.Command("bash", "-c", line).Output()
	if expected := strings.Join(words, "\x00") + "\x00"; err != nil || string(out) != expected {
		t.Errorf("got %q, expected %q (%v)", out, expected, err)
	}
}
