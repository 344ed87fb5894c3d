package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func TestSummaryReportsDiscoveredVariableFile(t *testing.T) {
	summary := expectExit(t, 0, newCommand("convert", "../../golden/estates/shop/app", "--workspace", "prod",
		"--project", "app", "--stack", "prod", "--out", filepath.Join(t.TempDir(), "checkpoint.json")))
	if !strings.Contains(summary, "Variables were read from prod.tfvars") {
		t.Errorf("the summary does not name the variable file:\n%s", summary)
	}
}

func TestLargeBatchSummaryHasBoundedLineCount(t *testing.T) {
	dir := t.TempDir()
	for i := range 60 {
		state := string(testkit.EncodeState(testkit.Instance{Address: "module.m.null_resource.r"}))
		if i%3 == 0 {
			state = fmt.Sprintf(`{"version": %d}`, 100+i)
		}
		writeFile(t, filepath.Join(dir, fmt.Sprint("stack", i, ".tfstate")), []byte(state))
	}
	summary := expectExit(t, 3, newCommand("batch", dir, "--out", t.TempDir()))
	if strings.Count(summary, "\n") > 30 || !regexp.MustCompile(`warning component-type-guessed +40 +40 `).MatchString(summary) {
		t.Errorf("the summary exceeds 30 lines, or is missing the totals:\n%s", summary)
	}
}
