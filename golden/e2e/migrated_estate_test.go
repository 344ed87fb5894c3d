//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// maxWarnings limits a conversion's warnings to a number that a user will read.
const maxWarnings = 10

var providerVersions = map[string]string{"aws": awsVersion, "random": randomVersion, "google": "7.33.0", "azurerm": "4.74.0"}

// migratedEstate is an estate and the stack that was generated from it. Both manage the same objects.
type migratedEstate struct {
	estate *harness.Estate
	stack  *harness.PulumiStack
	// addresses are the Terraform addresses of the stack's resources, by URN.
	addresses map[string]string
}

// migrateEstate converts an estate with a program, and requires few warnings and a clean first preview.
func migrateEstate(t *testing.T, sandbox *harness.Sandbox, estate *harness.Estate, flags ...string) *migratedEstate {
	t.Helper()
	model := newFilteredProject(t, sandbox, estate).NewStack(t, "dev")
	stack, conversion := generateWithPackages(t, sandbox, estate.Dir, model, append(flags, "--bridge", "dynamic")...)
	warnings := slices.DeleteFunc(slices.Clone(conversion.Report.Diagnostics), func(d harness.Diagnostic) bool {
		return d.Severity == "note"
	})
	if len(warnings) > maxWarnings {
		t.Errorf("%d warnings, expected at most %d:\n%s", len(warnings), maxWarnings, conversion.Summary)
	}
	stack.ExpectCleanPreview(t, conversion)

	addresses := map[string]string{}
	for _, r := range conversion.Report.ListConverted() {
		addresses[r.URN] = r.Address
	}
	return &migratedEstate{estate: estate, stack: stack, addresses: addresses}
}

// newFilteredProject returns an empty project whose packages have only the types of estate. See addAWSPackage for the reason.
func newFilteredProject(t *testing.T, sandbox *harness.Sandbox, estate *harness.Estate) *harness.Project {
	t.Helper()
	type state struct {
		Resources []struct{ Mode, Type string }
	}
	types := map[string][]string{}
	for _, r := range harness.DecodeJSON[state](t, harness.ReadFile(t, estate.GetStatePath())).Resources {
		provider, _, _ := strings.Cut(r.Type, "_")
		if r.Mode == "managed" && !slices.Contains(types[provider], r.Type) {
			types[provider] = append(types[provider], r.Type)
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "name: %s\nruntime: yaml\npackages:\n", filepath.Base(estate.Dir))
	for _, provider := range slices.Sorted(maps.Keys(types)) {
		fmt.Fprintf(&text, "  %s: {source: terraform-provider, version: %q, parameters: [%q, %q, --include, %q]}\n",
			provider, harness.BridgeVersion, registry+provider, providerVersions[provider], strings.Join(types[provider], ","))
	}
	return sandbox.OpenProject(filepath.Dir(harness.WriteTempFile(t, "Pulumi.yaml", text.String())))
}

// editConfiguration replaces old with replacement in one of the estate's files.
func (w *migratedEstate) editConfiguration(t *testing.T, file, old, replacement string) {
	t.Helper()
	harness.ReplaceInFile(t, filepath.Join(w.estate.Dir, file), old, replacement)
}

// editProgram replaces the first occurrence of old in the declaration that is commented with address.
func (w *migratedEstate) editProgram(t *testing.T, address, old, replacement string) {
	t.Helper()
	comment := "  # " + address + "\n"
	before, rest, _ := strings.Cut(harness.ReadFile(t, w.stack.Project.GetFilePath()), comment)
	declaration, _, _ := strings.Cut(rest, "\n  # ")
	if !strings.Contains(declaration, old) {
		t.Fatalf("the declaration of %s does not contain %q:\n%s", address, old, declaration)
	}
	harness.WriteFile(t, w.stack.Project.GetFilePath(), before+comment+strings.Replace(rest, old, replacement, 1))
}

// addToProgram declares the resource with the Terraform address address. properties is one YAML mapping.
func (w *migratedEstate) addToProgram(t *testing.T, address, name, token, properties string) {
	t.Helper()
	declaration := fmt.Sprintf("  %s: {type: %q, properties: %s}\n", name, token, properties)
	harness.ReplaceInFile(t, w.stack.Project.GetFilePath(), "\nresources:\n", "\nresources:\n"+declaration)
	w.addresses[fmt.Sprintf("urn:pulumi:%s::%s::%s::%s", w.stack.Name, filepath.Base(w.estate.Dir), token, name)] = address
}

// expectSamePlan requires both tools to plan the expected changes, such as "update aws_vpc.main". It returns Pulumi's preview.
func (w *migratedEstate) expectSamePlan(t *testing.T, planFlags []string, expected ...string) harness.EngineResult {
	t.Helper()
	slices.Sort(expected)
	// Pulumi has no step for reading a data source or opening an ephemeral resource.
	planned := slices.DeleteFunc(w.estate.PlanChanges(t, planFlags...), func(change string) bool {
		return strings.HasPrefix(change, "read ") || strings.HasPrefix(change, "open ")
	})
	if diff := cmp.Diff(expected, planned); diff != "" {
		t.Errorf("OpenTofu's plan (-expected +got):\n%s", diff)
	}
	preview := w.stack.RunPreview(t)
	expectNoError(t, preview.Err)
	if diff := cmp.Diff(planned, w.formatChanges(preview)); diff != "" {
		t.Errorf("the plans differ (-tofu +pulumi):\n%s\n%s", diff, preview.Output)
	}
	return preview
}

// formatChanges formats the engine's steps as "ACTION ADDRESS", like OpenTofu's changes. The fallback for an unknown address is the URN.
func (w *migratedEstate) formatChanges(outcome harness.EngineResult) []string {
	ignoredOps := []apitype.OpType{apitype.OpSame, apitype.OpRefresh, apitype.OpCreateReplacement, apitype.OpDeleteReplaced}
	var changes []string
	for _, step := range outcome.Steps {
		address, known := w.addresses[step.URN]
		isDefaultProvider := strings.HasPrefix(step.Type, "pulumi:providers:") && strings.HasPrefix(resource.URN(step.URN).Name(), "default")
		if isDefaultProvider || slices.Contains(ignoredOps, step.Op) {
			continue
		}
		if !known {
			address = step.URN
		}
		changes = append(changes, string(step.Op)+" "+address)
	}
	slices.Sort(changes)
	return changes
}

// expectUpdatedProperties requires preview to update exactly the expected properties of the resource at address.
func (w *migratedEstate) expectUpdatedProperties(t *testing.T, preview harness.EngineResult, address string, expected ...string) {
	t.Helper()
	var got []string
	for _, step := range preview.Steps {
		if w.addresses[step.URN] == address && step.Op == apitype.OpUpdate {
			got = slices.Sorted(slices.Values(step.Diffs))
		}
	}
	if !slices.Equal(got, expected) {
		t.Errorf("the update of %s changes %q, expected %q\n%s", address, got, expected, preview.Output)
	}
}

// getOutputs returns the outputs of each resource by address, with secrets in plaintext envelopes.
func (w *migratedEstate) getOutputs(t *testing.T) map[string]attributes {
	t.Helper()
	outputs := map[string]attributes{}
	for _, r := range harness.DecodeJSON[harness.Checkpoint](t, w.stack.ExportCheckpoint(t, "--show-secrets")).Deployment.Resources {
		outputs[w.addresses[string(r.URN)]] = r.Outputs
	}
	return outputs
}
