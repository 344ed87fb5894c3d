package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestReplay runs verify and retire on recorded responses of the Pulumi CLI. The end-to-end tests record
// the scripts, with the findings that they expect: go test -tags e2e ./golden/e2e -record
func TestReplay(t *testing.T) {
	bin, err := filepath.Abs("testdata/replay/bin")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/replay",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("PULUMI_HOME", filepath.Join(env.WorkDir, ".pulumi"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatusCommand, "findings": expectFindings},
	})
}

// expectFindings asserts that the last JSON result has exactly the given findings, each as 'SEVERITY CODE [ADDRESS] [FIELD]'.
func expectFindings(ts *testscript.TestScript, _ bool, expected []string) {
	var result struct {
		Stacks []struct {
			Findings []struct{ Severity, Code, Address, Field string }
		}
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &result))
	var got []string
	for _, stack := range result.Stacks {
		for _, f := range stack.Findings {
			got = append(got, strings.Join(strings.Fields(f.Severity+" "+f.Code+" "+f.Address+" "+f.Field), " "))
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(expected))) {
		ts.Fatalf("the findings are %q, expected %q", got, expected)
	}
}
