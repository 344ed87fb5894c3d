package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const releasedCommandLine = "testdata/released/command-line.txt"

var recordRelease = flag.Bool("release", false, "at a release, add the current commands and flags to "+releasedCommandLine)

func TestReleasedCommandsAndFlagsAreUnchanged(t *testing.T) {
	current := describeCommand(new(app).newRootCommand())
	released, err := os.ReadFile(releasedCommandLine)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(released)) {
		if !slices.Contains(current, strings.TrimSpace(line)) {
			t.Errorf("a released command or flag was removed or changed: %s", line)
		}
	}
	if *recordRelease && !t.Failed() {
		if err := os.WriteFile(releasedCommandLine, []byte(strings.Join(current, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// describeCommand returns one line for each command, flag, shorthand and enum value, so that an addition changes no other line.
func describeCommand(command *cobra.Command) []string {
	command.InitDefaultHelpFlag()
	command.InitDefaultVersionFlag()
	lines := []string{command.CommandPath()}
	command.Flags().VisitAll(func(f *pflag.Flag) {
		name := command.CommandPath() + " --" + f.Name
		for kind := range strings.SplitSeq(f.Value.Type(), "|") {
			lines = append(lines, name+" takes "+kind)
		}
		lines = append(lines, fmt.Sprintf("%s defaults to %q", name, f.DefValue))
		if f.Shorthand != "" {
			lines = append(lines, name+" is also -"+f.Shorthand)
		}
	})
	for _, child := range command.Commands() {
		lines = append(lines, describeCommand(child)...)
	}
	return lines
}
