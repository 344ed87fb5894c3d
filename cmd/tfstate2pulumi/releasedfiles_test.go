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

func TestReleasedFileFormatsAreReadable(t *testing.T) {
	bin, err := filepath.Abs("testdata/replay/bin")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/released/files.txtar"},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("PULUMI_HOME", filepath.Join(env.WorkDir, ".pulumi"))
			env.Setenv("PULUMI_CONFIG_PASSPHRASE", "test")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": expectStatusCommand, "expand": expandWorkVariable, "replace": replaceInFile, "contains": expectJSONSubset,
		},
	})
}

// expandWorkVariable replaces $WORK in files by the script's working directory: expand FILE...
func expandWorkVariable(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		text := strings.ReplaceAll(ts.ReadFile(file), "$WORK", ts.Getenv("WORK"))
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600))
	}
}

// replaceInFile replaces the first occurrence of OLD: replace FILE OLD NEW
func replaceInFile(ts *testscript.TestScript, _ bool, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s does not contain %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o600))
}

// expectJSONSubset asserts that the JSON file EXPECTED is a subset of ACTUAL: contains ACTUAL EXPECTED
func expectJSONSubset(ts *testscript.TestScript, _ bool, files []string) {
	var got, expected any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(files[0])), &got))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(files[1])), &expected))
	if !containsJSONValue(got, expected) {
		ts.Fatalf("%s does not contain all of the expected JSON:\n%s", files[0], ts.ReadFile(files[1]))
	}
}

func containsJSONValue(got, expected any) bool {
	switch typed := expected.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for name, member := range typed {
			// The text of cause and remedy may change between releases.
			_, isText := members[name].(string)
			isSentence := isText && (name == "cause" || name == "remedy")
			if !isSentence && !containsJSONValue(members[name], member) {
				return false
			}
		}
		return true
	case []any:
		elements, _ := got.([]any)
		for _, expectedElement := range typed {
			if !slices.ContainsFunc(elements, func(element any) bool { return containsJSONValue(element, expectedElement) }) {
				return false
			}
		}
		return true
	default:
		return got == typed
	}
}
