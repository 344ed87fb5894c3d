//go:build e2e

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// The unit tests of package functions replay the recordings in this directory.
const functionRecordingDir = "../../internal/terraform/functions/testdata"

func TestRecordedFunctionResultsMatchOpenTofu(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.InitRoots(t, functionRecordingDir, "root")["root"]

	metadata := harness.DecodeJSON[struct {
		Signatures map[string]json.RawMessage `json:"function_signatures"`
	}](t, estate.RunTofu(t, "metadata", "functions", "-json").ExpectExitCode(t, 0).Stdout)
	expectRecording(t, "names.txt", slices.Sorted(maps.Keys(metadata.Signatures)))

	var calls []string
	var values, encoded strings.Builder
	for line := range strings.Lines(harness.ReadFile(t, filepath.Join(functionRecordingDir, "calls.tsv"))) {
		call, _, _ := strings.Cut(strings.TrimSpace(line), "\t")
		calls = append(calls, call)
		fmt.Fprintf(&values, "try(%s, false),\n", call)
		fmt.Fprintf(&encoded, "try(base64encode(jsonencode(%s)), \"error\"),\n", call)
	}
	locals := fmt.Sprintf("locals {\nvalues = [\n%s]\nencoded = [\n%s]\n}\n", &values, &encoded)
	harness.WriteFile(t, filepath.Join(estate.Dir, "calls.tf"), locals)

	// console evaluates expression to a tuple and returns its elements, each of which starts on a line prefixed with indent.
	console := func(expression, indent string) []string {
		cmd := sandbox.NewCommand(t.Context(), estate.Dir, harness.GetLabPath(t, "conda/main/bin/tofu"), "console", "-no-color")
		cmd.Stdin = strings.NewReader(expression + "\n")
		output, err := cmd.CombinedOutput()
		elements := regexp.MustCompile(`(?ms)^`+indent+`(\S[^\n]*?,$|\S.*?^`+indent+`\S+,$)`).FindAllString(string(output), -1)
		if err != nil || len(elements) != len(calls) {
			t.Fatalf("%d results for %d calls: %v\n%s", len(elements), len(calls), err, output)
		}
		for i, element := range elements {
			elements[i] = strings.ReplaceAll(strings.Join(strings.Fields(element), ""), ",)", ")")
			elements[i] = strings.TrimSuffix(elements[i], ",")
		}
		return elements
	}
	types := console("type(local.values)", "    ")
	for i, result := range console("local.encoded", "  ") {
		value, err := base64.StdEncoding.DecodeString(strings.Trim(result, `"`))
		switch {
		case result == `"error"`:
			calls[i] += "\terror"
		case err != nil:
			calls[i] += "\tunknown"
		default:
			calls[i] += "\t" + string(value) + "\t" + types[i]
		}
	}
	expectRecording(t, "calls.tsv", calls)
}

func expectRecording(t *testing.T, name string, lines []string) {
	t.Helper()
	path, text := filepath.Join(functionRecordingDir, name), strings.Join(lines, "\n")+"\n"
	if *update {
		harness.WriteFile(t, path, text)
	}
	if diff := cmp.Diff(harness.ReadFile(t, path), text); diff != "" {
		t.Errorf("%s (-recorded +OpenTofu):\n%s", name, diff)
	}
}
