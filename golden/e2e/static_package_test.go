//go:build e2e

package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// depotObject is the test provider's stored form of a label or a script.
type depotObject struct {
	SerialNumber string            `json:"serial_number"`
	Text         string            `json:"text"`
	Revision     int               `json:"revision"`
	Tags         map[string]string `json:"tags"`
	TagsAll      map[string]string `json:"tags_all"`
	CodeSHA256   string            `json:"code_sha256"`
}

func readDepotObject(t *testing.T, cloud, id string) depotObject {
	t.Helper()
	return harness.DecodeJSON[depotObject](t, harness.ReadFile(t, filepath.Join(cloud, id+".json")))
}

// editDepotLabel changes a label as another tool would.
func editDepotLabel(t *testing.T, cloud, id, text string, addedTags map[string]string) {
	t.Helper()
	label := readDepotObject(t, cloud, id)
	label.Text = text
	maps.Copy(label.Tags, addedTags)
	maps.Copy(label.TagsAll, addedTags)
	encoded, err := json.Marshal(label)
	expectNoError(t, err)
	harness.WriteFile(t, filepath.Join(cloud, id+".json"), string(encoded))
}

// TestStaticPackagePreservesIgnoredAndGeneratedValues uses the test provider to simulate pulumi-aws behaviour that its mapping omits.
func TestStaticPackagePreservesIgnoredAndGeneratedValues(t *testing.T) {
	t.Parallel()
	sandbox, cloud := harness.NewSandbox(t), t.TempDir()
	estate := sandbox.ApplyEstate(t, "testdata/depot-traits", "-var", "folder="+cloud)
	editDepotLabel(t, cloud, "label-placeholder", "rotated", nil)
	editDepotLabel(t, cloud, "label-all", "all", map[string]string{"scan": "before"})
	editDepotLabel(t, cloud, "label-keys", "keys", map[string]string{"scan": "before"})
	editDepotLabel(t, cloud, "label-before", "before", map[string]string{"scan": "before"})
	estate.RunTofu(t, "apply", "-auto-approve", "-var", "folder="+cloud).ExpectExitCode(t, 0).ExpectOutput(t, "0 added, 0 changed, 0 destroyed")

	stack, conversion := sandbox.GenerateProgram(t, estate.Dir, "traits", "--plugin", "depot@"+harness.DepotVersion, "--no-protect",
		"--var-file", harness.WriteTempFile(t, "cloud.tfvars", fmt.Sprintf("folder = %q", cloud)))
	stack.ImportConversion(t, conversion)
	stack.ExpectCleanPreview(t, conversion)
	stack.RunUpdate(t).ExpectChanges(t)

	// Ignored tags that are added after the migration are preserved too, also when the resource is updated.
	later := map[string]string{"patch group": "after", "example.com/scan": "after"}
	editDepotLabel(t, cloud, "label-all", "all", later)
	editDepotLabel(t, cloud, "label-keys", "keys", later)
	editDepotLabel(t, cloud, "label-after", "after", map[string]string{"scan": "after"})
	program := stack.Project.GetFilePath()
	harness.ReplaceInFile(t, program, "text: all", "text: edited")
	harness.ReplaceInFile(t, program, "team: b", "team: edited")
	harness.ReplaceInFile(t, program, "first.sh", "second.sh")
	stack.RunUpdate(t).ExpectChanges(t, "update Label ignored_keys", "update Label ignored_tags", "update Script hello")
	for id, team := range map[string]string{"label-all": "a", "label-keys": "edited"} {
		expected := map[string]string{"team": team, "scan": "before", "patch group": "after", "example.com/scan": "after"}
		testkit.ExpectEqual(t, "tags of "+id, readDepotObject(t, cloud, id).Tags, expected)
	}
	for _, when := range []string{"before", "after"} {
		testkit.ExpectEqual(t, "the only tag, added "+when, readDepotObject(t, cloud, "label-"+when).Tags, map[string]string{"scan": when})
	}
	testkit.ExpectEqual(t, "ignored text", readDepotObject(t, cloud, "label-placeholder").Text, "rotated")
	testkit.ExpectEqual(t, "deployed script", readDepotObject(t, cloud, "hello").CodeSHA256, fmt.Sprintf("%x", sha256.Sum256([]byte("echo second\n"))))

	// A name that the provider generated is not ignored, so setting one takes effect.
	harness.ReplaceInFile(t, program, "text: edited", "text: edited\n      serialNumber: chosen")
	stack.RunPreview(t).ExpectChanges(t, "replace Label ignored_tags")
}

// TestMigrateInstallsNewerPlugin runs a provider that is newer than the catalog.
func TestMigrateInstallsNewerPlugin(t *testing.T) {
	t.Parallel()
	sandbox, cloud, out, programs := harness.NewSandbox(t).WithNewerAWS(t), t.TempDir(), t.TempDir(), t.TempDir()
	estate := sandbox.ApplyEstate(t, "testdata/newer-aws", "-var", "folder="+cloud)
	harness.WriteFile(t, filepath.Join(estate.Dir, "terraform.tfvars"), fmt.Sprintf("folder = %q", cloud))
	const install = "pulumi plugin install resource aws " + harness.NewerAWSPackageVersion

	convert := []string{"convert", estate.Dir, "--project", "newer", "--stack", "dev", "--out", filepath.Join(t.TempDir(), "checkpoint.json")}
	sandbox.RunTool(t, convert...).ExpectExitCode(t, 1).ExpectOutput(t, install)
	t.Run("installed provider", func(t *testing.T) {
		// Its schema has the new argument, but only the plugin has the new type's token.
		sandbox.RunTool(t, append(convert, "--installed-providers")...).ExpectExitCode(t, 1).ExpectOutput(t, "aws_future_bus", install)
		stack, _ := sandbox.GenerateProgram(t, estate.Dir, "newer", "--installed-providers", "--exclude", "aws_future_bus.events")
		if program := harness.ReadFile(t, stack.Project.GetFilePath()); !strings.Contains(program, "maximumMessageSize: 1048576") {
			t.Errorf("the program is missing the new argument:\n%s", program)
		}
	})

	migrate := []string{"migrate", estate.Dir, "--out", out, "--programs", programs}
	sandbox.RunTool(t, append(migrate, "--dry-run")...).ExpectOutput(t, "Install the plugin aws "+harness.NewerAWSPackageVersion)
	sandbox.RunTool(t, convert...).ExpectExitCode(t, 1)
	sandbox.RunTool(t, append(migrate, "--yes")...).ExpectExitCode(t, 0).ExpectOutput(t, "Verified 1 of 1 stack")
	sandbox.RunTool(t, convert...).ExpectExitCode(t, 0)
	files, _ := filepath.Glob(filepath.Join(programs, "*", "Pulumi.yaml"))
	if program := harness.ReadFile(t, files[0]); !strings.Contains(program, "maximumMessageSize: 1048576") || !strings.Contains(program, "aws:future") {
		t.Errorf("the program is missing the new argument or type:\n%s", program)
	}
}
