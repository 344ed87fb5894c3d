//go:build e2e

package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"flag"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

var pluginDir = flag.String("plugins", "", "run the TestPublished tests with the static plugins in this directory, such as ~/.pulumi/plugins")

// newPublishedSandbox returns a sandbox that has a published static plugin, and the flags that select its newest version.
func newPublishedSandbox(t *testing.T, name string) (*harness.Sandbox, []string) {
	t.Helper()
	sandbox := harness.NewSandbox(t)
	return sandbox, []string{"--package-version", name + "=" + sandbox.LinkStaticPlugin(t, *pluginDir, name)}
}

// migrateToPublishedAWS applies a configuration to moto, calls prepare, and imports it under pulumi-aws.
func migrateToPublishedAWS(t *testing.T, source string, prepare func(*harness.Sandbox, *harness.Estate)) (*harness.Sandbox, *harness.Estate, *harness.PulumiStack) {
	t.Helper()
	sandbox, flags := newPublishedSandbox(t, "aws")
	sandbox = sandbox.WithMoto(t)
	estate := sandbox.ApplyEstate(t, source)
	if prepare != nil {
		prepare(sandbox, estate)
	}
	// Moto sets some tags only on an update.
	estate.RunTofu(t, "apply", "-auto-approve").ExpectExitCode(t, 0)
	stack, conversion := sandbox.GenerateProgram(t, estate.Dir, "published", flags...)
	stack.ImportConversion(t, conversion)
	stack.ExpectCleanPreview(t, conversion)
	stack.RunUpdate(t).ExpectChanges(t)
	return sandbox, estate, stack
}

func TestPublishedAWSPreservesGeneratedAndRewrittenValues(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"event-target-id", "key-pair-comment", "generated-identifiers"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			_, _, stack := migrateToPublishedAWS(t, "../faults/"+fault, nil)
			stack.RunRefresh(t)
			stack.RunPreview(t).ExpectChanges(t)
		})
	}
}

func TestPublishedAWSPreservesIgnoredValues(t *testing.T) {
	t.Parallel()
	t.Run("parameter", func(t *testing.T) {
		t.Parallel()
		putValue := func(sandbox *harness.Sandbox, value string) {
			callMoto(t, sandbox, "ssm", http.MethodPost, "/", "AmazonSSM.PutParameter", `{"Name":"/app/token","Type":"SecureString","Overwrite":true,"Value":"`+value+`"}`)
		}
		sandbox, _, stack := migrateToPublishedAWS(t, "../faults/ignored-ssm-value", func(sandbox *harness.Sandbox, _ *harness.Estate) {
			putValue(sandbox, "before-migration")
		})
		putValue(sandbox, "after-migration")
		stack.RunUpdate(t).ExpectChanges(t)
	})
	t.Run("tags", func(t *testing.T) {
		t.Parallel()
		addTag := func(sandbox *harness.Sandbox, group, tag string) {
			callMoto(t, sandbox, "logs", http.MethodPost, "/", "Logs_20140328.TagLogGroup", `{"logGroupName":"`+group+`","tags":{"`+tag+`":"external"}}`)
		}
		sandbox, _, stack := migrateToPublishedAWS(t, "../faults/ignored-tags-removed", func(sandbox *harness.Sandbox, _ *harness.Estate) {
			addTag(sandbox, "all-tags", "Before")
		})
		addTag(sandbox, "all-tags", "Scan")
		addTag(sandbox, "one-tag", "Scan")
		harness.ReplaceInFile(t, stack.Project.GetFilePath(), "name: all-tags", "name: all-tags\n      retentionInDays: 7")
		harness.ReplaceInFile(t, stack.Project.GetFilePath(), "name: one-tag\n      tags:\n        Owner: a", "name: one-tag\n      tags:\n        Owner: b")
		stack.RunUpdate(t).ExpectChanges(t, "update LogGroup all_tags", "update LogGroup one_tag")
		for group, expected := range map[string]map[string]string{
			"all-tags": {"Before": "external", "Owner": "a", "Scan": "external", "Team": "core"},
			"one-tag":  {"Owner": "b", "Scan": "external", "Team": "core"},
		} {
			response := callMoto(t, sandbox, "logs", http.MethodPost, "/", "Logs_20140328.ListTagsLogGroup", `{"logGroupName":"`+group+`"}`)
			testkit.ExpectEqual(t, "tags of "+group, harness.DecodeJSON[struct{ Tags map[string]string }](t, response).Tags, expected)
		}
	})
	t.Run("block", func(t *testing.T) {
		t.Parallel()
		sandbox, flags := newPublishedSandbox(t, "aws")
		stack, conversion := sandbox.WithMoto(t).GenerateProgram(t, "../faults/ignored-block-unset", "published", flags...)
		stack.RunCheck(t, conversion.Checkpoint, conversion.ReportFile).ExpectFindings(t)
	})
}

func TestPublishedAWSDeploysChangedAsset(t *testing.T) {
	t.Parallel()
	_, estate, stack := migrateToPublishedAWS(t, "../faults/asset-path-ignored", nil)
	code := harness.ReadFile(t, "../estates/wide/worker.zip")
	harness.WriteFile(t, filepath.Join(estate.Dir, "other.zip"), code)
	harness.WriteFile(t, stack.Project.GetFilePath(), strings.ReplaceAll(harness.ReadFile(t, stack.Project.GetFilePath()), "fn.zip", "other.zip"))
	stack.RunUpdate(t).ExpectChanges(t, "update Function fn")
	if hash := sha256.Sum256([]byte(code)); !strings.Contains(stack.RunPulumi(t, "stack", "export").Stdout,
		`"codeSha256": "`+base64.StdEncoding.EncodeToString(hash[:])) {
		t.Error("the function does not have the new code")
	}
}

func TestPublishedPackagesPreviewEstates(t *testing.T) {
	t.Parallel()
	for name, estate := range map[string]string{"gcp": "google", "azure": "azure"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sandbox, flags := newPublishedSandbox(t, name)
			stack, conversion := sandbox.WithGoogle(t).WithAzure(t).GenerateProgram(t, "../estates/"+estate, "published", flags...)
			stack.ImportConversion(t, conversion)
			stack.ExpectCleanPreview(t, conversion)
		})
	}
}

// TestPublishedPackagesPassCensus checks a sample of the census with each static package. It omits the types that are
// missing from the plugin, so that it also works with a plugin that was built with a subset of the services.
func TestPublishedPackagesPassCensus(t *testing.T) {
	t.Parallel()
	for provider, name := range map[string]string{"aws": "aws", "google": "gcp", "azurerm": "azure"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sandbox, flags := newPublishedSandbox(t, name)
			state, _ := synthesizeStates(t, provider, "-sample", "400", "-seed", "1")
			flags = slices.Concat(flags, buildSettingFlags(provider), []string{"--bridge", "static"})
			if name == "azure" {
				flags = append(flags, "--provider-config", "azurerm:features={}")
			}
			found := checkState(t, sandbox.WithGoogle(t).WithAzure(t), state, flags...)
			maps.DeleteFunc(found, func(_ string, problems []string) bool {
				return missingTypePattern.MatchString(strings.Join(problems, ""))
			})
			found.expectDocumented(t)
		})
	}
}

var missingTypePattern = regexp.MustCompile(`(?i)unrecognized resource type|resource type .* not found|unknown resource token`)
