// Package golden contains the tests that use Pulumi's own code as their oracle: golden cases,
// property tests and the corpus. The tests that run real tools are in golden/e2e.
package golden

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// goldenCase is the content of a case.json. Its paths are relative to that file's directory.
type goldenCase struct {
	Reason string
	// State defaults to terraform.tfstate.
	State, Mapping, Base, NameMap string
	Options                       convert.Options
}

func TestConversionMatchesGoldenFiles(t *testing.T) {
	dirs, err := filepath.Glob("cases/*")
	if err != nil || len(dirs) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			state, opts := loadCase(t, dir)
			converted := testkit.Convert(t, state, opts)
			report, err := json.Marshal(converted.Report)
			if err != nil {
				t.Fatal(err)
			}
			compareGolden(t, filepath.Join(dir, "expected.report.json"), report)
			compareGolden(t, filepath.Join(dir, "expected.checkpoint.json"), converted.Checkpoint)
			if converted.Checkpoint == nil {
				return
			}
			validateCheckpoint(t, state, opts, converted)
			if again := testkit.Convert(t, state, opts); !bytes.Equal(again.Checkpoint, converted.Checkpoint) {
				t.Error("a second conversion produced a different checkpoint")
			}
		})
	}
}

func loadCase(t *testing.T, dir string) ([]byte, convert.Options) {
	var c goldenCase
	decoder := json.NewDecoder(bytes.NewReader(testkit.ReadFile(t, filepath.Join(dir, "case.json"))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&c); err != nil || c.Reason == "" {
		t.Fatalf("case.json must specify a reason and contain only known fields: %v", err)
	}
	read := func(name string) []byte {
		if name == "" {
			return nil
		}
		return testkit.ReadFile(t, filepath.Join(dir, name))
	}
	c.Options.Base, c.Options.NameMap = read(c.Base), read(c.NameMap)
	if c.Mapping != "" {
		var err error
		if c.Options.Mappings, err = providers.Parse(read(c.Mapping)); err != nil {
			t.Fatal(err)
		}
	}
	return read(cmp.Or(c.State, "terraform.tfstate")), c.Options
}

// compareGolden indents the JSON got and compares it with the file at path. If got is nil, the file must not exist.
func compareGolden(t *testing.T, path string, got []byte) {
	t.Helper()
	var indented bytes.Buffer
	if got != nil {
		if err := json.Indent(&indented, bytes.TrimSpace(got), "", "  "); err != nil {
			t.Fatal(err)
		}
		indented.WriteByte('\n')
	}
	compareText(t, path, indented.String())
}

// compareText compares got with the file at path. If got is empty, the file must not exist.
func compareText(t *testing.T, path, got string) {
	t.Helper()
	var err error
	if *update && got == "" {
		err = os.RemoveAll(path)
	} else if *update {
		err = os.WriteFile(path, []byte(got), 0o644)
	}
	expected, readErr := os.ReadFile(path)
	if err != nil || readErr != nil && !errors.Is(readErr, fs.ErrNotExist) {
		t.Fatal(err, readErr)
	}
	testkit.ExpectEqual(t, path+", which -update rewrites", got, string(expected))
}
