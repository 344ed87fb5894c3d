//go:build e2e

// Package e2e tests the product against real tools: OpenTofu applies, the
// product converts, and Pulumi imports and previews. See docs/contributing/testing.md.
//
// The Pulumi programs are written from the .tf files and the documented naming
// rules, never from the product's output.
package e2e

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

var update = flag.Bool("update", false, "regenerate the committed states of the estates")

func TestMain(m *testing.M) { os.Exit(harness.RunTests(m)) }

// The Terraform providers' addresses, and the versions that Pulumi runs.
const (
	registry      = "registry.terraform.io/hashicorp/"
	awsVersion    = "6.46.0"
	randomVersion = "3.9.0"
	timeVersion   = "0.14.0"
)

// removeRawState copies the checkpoint at path without the raw state delta and __meta,
// which other converters omit, and returns the path of the copy.
func removeRawState(t *testing.T, path string) string {
	t.Helper()
	return editCheckpoint(t, path, func(r apitype.ResourceV3) {
		delete(r.Outputs, "__pulumi_raw_state_delta")
		delete(r.Outputs, "__meta")
	})
}

// editCheckpoint writes a copy of a checkpoint with the properties of each resource edited, and returns its path.
func editCheckpoint(t *testing.T, path string, edit func(apitype.ResourceV3)) string {
	t.Helper()
	checkpoint := harness.DecodeJSON[harness.Checkpoint](t, harness.ReadFile(t, path))
	for _, r := range checkpoint.Deployment.Resources {
		edit(r)
	}
	text, err := json.Marshal(checkpoint)
	if err != nil {
		t.Fatal(err)
	}
	return harness.WriteTempFile(t, "edited.json", string(text))
}

// expectFailure fails the test unless the engine failed for the given reason.
func expectFailure(t *testing.T, outcome harness.EngineResult, reason string) {
	t.Helper()
	if outcome.Err == nil || !strings.Contains(outcome.Err.Error(), reason) {
		t.Errorf("expected a failure with %q, got %v\n%s", reason, outcome.Err, outcome.Output)
	}
}
