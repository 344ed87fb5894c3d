package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// extractSteps returns the import, verify and retire commands in text.
func extractSteps(text string) []string {
	var steps []string
	for _, match := range regexp.MustCompile(`(?m)^ *(tfstate2pulumi (import|verify|retire) .*)$`).FindAllStringSubmatch(text, -1) {
		steps = append(steps, match[1])
	}
	return steps
}

func TestPrintedStepsMatchDocumentation(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.CopyFS(filepath.Join(dir, "terraform"), os.DirFS("../../golden/estates/lifecycle"))
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "base.json"), []byte(`{"version": 3, "deployment": {}}`), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, flags := range [][]string{nil, {"--base", "base.json"}} {
		command := newCommand(append([]string{
			"convert", "./terraform", "--project", "net", "--stack", "prod", "--program", "./net", "--out", "checkpoint.json", "--report", "report.json",
		}, flags...)...)
		command.Dir = dir
		summary := expectExit(t, 0, command)
		if strings.Contains(summary, "pulumi stack import") {
			t.Errorf("the summary recommends `pulumi stack import`, which discards the stack's existing resources:\n%s", summary)
		}
		relative := strings.NewReplacer(dir+"/net", "./net", dir+"/terraform", "./terraform", dir+"/", "")
		printed := extractSteps(relative.Replace(summary))
		documented := extractSteps(string(testkit.ReadFile(t, "../../docs/migration.md")))
		if len(printed) != 3 || len(documented) < 3 || !slices.Equal(documented[:3], printed) {
			t.Errorf("the guide has the steps %q, and convert %q prints %q", documented, flags, printed)
		}
	}
}
