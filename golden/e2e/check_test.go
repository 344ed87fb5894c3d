//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// inputFault is one incorrect input, injected into both a copy of the checkpoint and the program.
type inputFault struct {
	address, property string
	value             any
	// old and replacement make the same change in the program.
	old, replacement string
	// finding is expected from check, and change from the engine. For an invalid input, failure is the engine's error text instead.
	finding, change, failure string
}

// ExpectCleanPreview also compares every clean preview with the result of check.
func TestCheckMatchesPreviewOnInvalidInputs(t *testing.T) {
	t.Parallel()
	t.Run("dynamic", func(t *testing.T) {
		t.Parallel()
		sandbox := harness.NewSandbox(t).WithGoogle(t)
		estate := sandbox.InitEstate(t, "../estates/google")
		model := newFilteredProject(t, sandbox, estate).NewStack(t, "dev")
		stack, conversion := generateWithPackages(t, sandbox, estate.Dir, model, "--bridge", "dynamic", "--no-protect")
		expectCheckMatchesPreview(t, stack, conversion, []inputFault{
			{
				address: "google_service_account.web", property: "displayName", value: "Other",
				old: `displayName: "Web servers of shop-prod"`, replacement: "displayName: Other",
				finding: "error changed google_service_account.web display_name", change: "update ServiceAccount web",
			},
			{
				address: "google_pubsub_subscription.orders", property: "name", value: "other",
				old: "name: ${orders.name}-worker", replacement: "name: other",
				finding: "error creation-only google_pubsub_subscription.orders name", change: "replace PubsubSubscription orders",
			},
			{
				address: "module.network.google_compute_network.this", property: "routingMode", value: "SIDEWAYS",
				old: "autoCreateSubnetworks: false", replacement: "autoCreateSubnetworks: false\n      routingMode: SIDEWAYS",
				finding: "error invalid-input module.network.google_compute_network.this routing_mode", failure: "routing_mode",
			},
		})
	})
	t.Run("static", func(t *testing.T) {
		t.Parallel()
		sandbox, cloud := harness.NewSandbox(t), t.TempDir()
		estate := sandbox.ApplyEstate(t, "testdata/depot", "-var", "folder="+cloud)
		stack, conversion := migrateDepot(t, sandbox, estate, cloud, "dev", "--plugin", "depot@"+harness.DepotVersion)
		crate := "depot_crate.tools"
		for _, fault := range []inputFault{
			{
				address: crate, property: "sealed", value: true, old: "sealed: false", replacement: "sealed: true",
				finding: "error changed depot_crate.tools sealed", change: "update Crate tools",
			},
			{
				address: crate, property: "sizeGb", value: 20, old: "sizeGb: 10", replacement: "sizeGb: 20",
				finding: "error creation-only depot_crate.tools size_gb", change: "replace Crate tools",
			},
			{
				address: crate, property: "retention", value: attributes{"lockMode": "strict", "retainDays": -1},
				old: "lockMode: strict", replacement: "lockMode: strict, retainDays: -1",
				finding: "error invalid-input depot_crate.tools lock", failure: "retain_days",
			},
		} {
			t.Run(fault.property, func(t *testing.T) { expectCheckMatchesPreview(t, stack, conversion, []inputFault{fault}) })
		}
	})
}

// expectCheckMatchesPreview requires check to report all faults in one run. The engine stops at an invalid input, so those are injected last.
func expectCheckMatchesPreview(t *testing.T, stack *harness.PulumiStack, c *harness.Conversion, faults []inputFault) {
	t.Helper()
	urns := map[string]string{}
	for _, r := range c.Report.ListConverted() {
		urns[r.Address] = r.URN
	}
	faulty := editCheckpoint(t, c.Checkpoint, func(r apitype.ResourceV3) {
		for _, fault := range faults {
			if urns[fault.address] == string(r.URN) {
				r.Inputs[fault.property] = fault.value
			}
		}
	})
	var findings, changes []string
	for _, fault := range faults {
		findings = append(findings, fault.finding)
	}
	stack.RunCheck(t, faulty, c.ReportFile).ExcludeCode("provider-warning").ExpectFindings(t, findings...)

	harness.RestoreOnCleanup(t, stack.Project.GetFilePath())
	for _, fault := range slices.DeleteFunc(slices.Clone(faults), func(f inputFault) bool { return f.change == "" }) {
		harness.ReplaceInFile(t, stack.Project.GetFilePath(), fault.old, fault.replacement)
		changes = append(changes, fault.change)
	}
	if changes != nil {
		stack.RunPreview(t).ExpectChanges(t, changes...)
	}
	for _, fault := range faults {
		if fault.failure != "" {
			harness.ReplaceInFile(t, stack.Project.GetFilePath(), fault.old, fault.replacement)
			expectFailure(t, stack.RunPreview(t), fault.failure)
		}
	}
}

func TestCheckReportsMissingCredentialAndPlugin(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	stack, conversion := sandbox.GenerateProgram(t, "../estates/vpn", "vpn", "--bridge", "dynamic")
	check := func(sandbox *harness.Sandbox) harness.CommandResult {
		return sandbox.RunTool(t, "check", conversion.Checkpoint, "--to", stack.Project.Dir).ExpectExitCode(t, 1)
	}
	check(sandbox.WithEnv("AWS_ACCESS_KEY_ID", "")).ExpectOutput(t, "is missing a credential")
	check(sandbox.WithEnv("PULUMI_HOME", filepath.Join(t.TempDir(), "empty"))).
		ExpectOutput(t, "pulumi plugin install resource terraform-provider "+harness.BridgeVersion)
}
