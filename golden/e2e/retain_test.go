//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// The lab's OpenTofu is older than skip_destroy, so the test adds that field to a state that OpenTofu wrote.
func TestRetainedObjectsAreNotDeleted(t *testing.T) {
	t.Parallel()
	for name, retained := range map[string]bool{"with skip_destroy": true, "without": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sandbox := harness.NewSandbox(t)
			dir := t.TempDir()
			deposed, current := filepath.Join(dir, "deposed.txt"), filepath.Join(dir, "current.txt")
			older := sandbox.ApplyEstate(t, "testdata/local-file", "-var", "path="+deposed)
			estate := sandbox.ApplyEstate(t, "testdata/local-file", "-var", "path="+current)
			addDeposedObject(t, estate.GetStatePath(), older.GetStatePath(), retained)

			stack, _ := generateAndImportProgram(t, sandbox, estate.Dir, "files", "--no-protect")
			stack.RunPulumi(t, "up", "--yes", "--skip-preview").ExpectExitCode(t, 0)
			expectFile(t, deposed, retained)
			expectFile(t, current, true)

			// The update has replaced the checkpoint's resource options with the program's.
			stack.RunDestroy(t)
			if left := stack.ListResources(t); len(left) > 0 {
				t.Errorf("the stack still contains %d resources", len(left))
			}
			expectFile(t, deposed, retained)
			expectFile(t, current, retained)
		})
	}
}

// addDeposedObject adds the only object of the state at otherPath, as a deposed object, to the only resource of the state at path.
func addDeposedObject(t *testing.T, path, otherPath string, skipDestroy bool) {
	t.Helper()
	type state struct {
		Version   int    `json:"version"`
		Serial    int    `json:"serial"`
		Lineage   string `json:"lineage"`
		Resources []struct {
			Mode      string           `json:"mode"`
			Type      string           `json:"type"`
			Name      string           `json:"name"`
			Provider  string           `json:"provider"`
			Instances []map[string]any `json:"instances"`
		} `json:"resources"`
	}
	joined, other := harness.DecodeJSON[state](t, harness.ReadFile(t, path)), harness.DecodeJSON[state](t, harness.ReadFile(t, otherPath))
	resource, deposed := &joined.Resources[0], other.Resources[0].Instances[0]
	deposed["deposed"] = "00000001"
	resource.Instances = append(resource.Instances, deposed)
	for _, instance := range resource.Instances {
		instance["skip_destroy"] = skipDestroy
	}
	text, err := json.Marshal(joined)
	if err == nil {
		err = os.WriteFile(path, text, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func expectFile(t *testing.T, path string, exists bool) {
	t.Helper()
	if _, err := os.Stat(path); (err == nil) != exists {
		t.Errorf("%s exists: %t, expected %t", filepath.Base(path), err == nil, exists)
	}
}
