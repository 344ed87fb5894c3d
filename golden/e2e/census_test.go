//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

var (
	isFullCensus    = flag.Bool("census", false, "check every type, the previous major versions and the applied estate, instead of a sample")
	censusDirectory = flag.String("census.keep", "", "cache the synthetic states in this directory")
)

// censusSettings are the provider settings required to plan in the sandbox.
var censusSettings = map[string][]string{
	"aws": {
		"region=us-east-1", "max_retries=1", "skip_credentials_validation=true", "skip_requesting_account_id=true", "skip_region_validation=true",
	},
	"google":  {"project=made-up-project", "region=us-central1", "zone=us-central1-a", "add_terraform_attribution_label=false"},
	"azurerm": {"features=[{}]", "subscription_id=12345678-1234-9876-4563-123456789012"},
}

func buildSettingFlags(provider string, omitted ...string) (flags []string) {
	for _, setting := range censusSettings[provider] {
		if name, _, _ := strings.Cut(setting, "="); !slices.Contains(omitted, name) {
			flags = append(flags, "--provider-config", provider+":"+setting)
		}
	}
	return flags
}

const missingWarningSuffix = " The report has no warning for this replacement."

// problemsByType maps each resource type to the problems that prevent a clean preview of its states.
type problemsByType map[string][]string

// checkState converts state, and runs `check` on the checkpoint with the current provider version.
func checkState(t *testing.T, sandbox *harness.Sandbox, state string, flags ...string) problemsByType {
	t.Helper()
	dir := t.TempDir()
	checkpoint, reportFile := filepath.Join(dir, "checkpoint.json"), filepath.Join(dir, "report.json")
	sandbox.RunTool(t, append([]string{
		"convert", state, "--project", "census", "--stack", "dev", "--bridge", "dynamic", "--naming", "flat", "--partial",
		"--out", checkpoint, "--report", reportFile,
	}, flags...)...)
	found := problemsByType{}
	getType := func(address string) string { return strings.Split(address, ".")[0] }
	report := harness.DecodeJSON[harness.Report](t, harness.ReadFile(t, reportFile))
	for _, r := range report.Resources {
		found[getType(r.Address)] = nil
	}
	for _, d := range report.Diagnostics {
		if d.Code == "unmapped-type" {
			// No program can declare a type that the provider removed, and convert reports that.
			delete(found, getType(d.Address))
		} else if d.Severity == "error" {
			found[getType(d.Address)] = append(found[getType(d.Address)], d.Address+": "+d.Message)
		}
	}
	checkResult := sandbox.RunTool(t, "check", checkpoint, "--report", reportFile, "--json", "--timeout", "20s").ParseCheckResult(t)
	if checkResult.Stacks[0].Unchanged == 0 {
		t.Fatalf("check reported 0 unchanged resources:\n%s", checkResult.Run.Stderr)
	}
	for _, f := range checkResult.Stacks[0].Findings {
		if f.Severity != "error" {
			continue
		}
		problem := fmt.Sprint(f.Address, " ", f.Code, " ", f.Field, ": ", f.Cause)
		if strings.Contains(f.Cause, "will be replaced") && !report.HasWarning(f.Address) {
			problem += missingWarningSuffix
		}
		found[getType(f.Address)] = append(found[getType(f.Address)], problem)
	}
	return found
}

// expectDocumented fails for a changed type that is undocumented or replaced without a warning. It returns the fraction of unchanged types.
func (found problemsByType) expectDocumented(t *testing.T) float64 {
	t.Helper()
	docs, unchanged := harness.ReadFile(t, "../../docs/contributing/census.md"), 0
	for _, tfType := range slices.Sorted(maps.Keys(found)) {
		switch problems := strings.Join(found[tfType], "\n"); {
		case problems == "":
			unchanged++
		case strings.Contains(docs, "`"+tfType+"`") && !strings.Contains(problems, missingWarningSuffix):
			t.Log(problems)
		default:
			t.Error(problems)
		}
	}
	t.Logf("census: %d of %d types are unchanged", unchanged, len(found))
	return float64(unchanged) / float64(len(found))
}

// synthesizeStates returns the path of a synthetic state, and the number of types for which synthesis failed.
func synthesizeStates(t *testing.T, provider string, flags ...string) (state string, rejected int) {
	t.Helper()
	dir := t.TempDir()
	if *censusDirectory != "" {
		dir = filepath.Join(*censusDirectory, t.Name())
	}
	state = filepath.Join(dir, provider+".tfstate")
	if kept, _ := filepath.Glob(state); kept == nil {
		args := slices.Concat([]string{"run", "-buildvcs=false", "../../internal/cataloggen", "-lab", harness.GetLabPath(t, ""), "-out", dir, "-states"}, flags)
		if output, err := exec.CommandContext(t.Context(), "go", append(args, provider)...).CombinedOutput(); err != nil {
			t.Fatalf("synthesizing states: %v\n%s", err, output)
		}
	}
	return state, len(harness.DecodeJSON[map[string]string](t, harness.ReadFile(t, filepath.Join(dir, provider+".refused.json"))))
}

func TestCensusSyntheticStatesAreUnchanged(t *testing.T) {
	t.Parallel()
	for _, provider := range slices.Sorted(maps.Keys(censusSettings)) {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			var flags []string
			if !*isFullCensus {
				flags = []string{"-sample", "60", "-seed", "1"}
			}
			state, rejected := synthesizeStates(t, provider, flags...)
			found := checkState(t, harness.NewSandbox(t).WithGoogle(t).WithAzure(t), state, buildSettingFlags(provider)...)
			unchanged, covered := found.expectDocumented(t), float64(len(found))/float64(len(found)+rejected)
			t.Logf("census: %d types have no state", rejected)
			if *isFullCensus && (covered < 0.9 || unchanged < 0.995) || covered < 0.75 {
				t.Errorf("%.1f%% of the types have a state, and %.2f%% of those are unchanged", 100*covered, 100*unchanged)
			}
		})
	}
}

func TestCensusPreviousMajorStatesAreUnchanged(t *testing.T) {
	t.Parallel()
	for provider, environment := range map[string]string{"aws": "old", "google": "census", "azurerm": "census"} {
		if !*isFullCensus && environment == "census" {
			continue
		}
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			binaries, _ := filepath.Glob(harness.GetLabPath(t, "conda/"+environment) + "/plugins/*/hashicorp/" + provider + "/*/*/terraform-provider-*")
			if len(binaries) != 1 {
				t.Fatalf("expected one provider binary in the lab, found %q; run `make census`", binaries)
			}
			flags := []string{"-binary", binaries[0]}
			if !*isFullCensus {
				flags = append(flags, "-sample", "60", "-seed", "1")
			}
			state, rejected := synthesizeStates(t, provider, flags...)
			checkState(t, harness.NewSandbox(t).WithGoogle(t).WithAzure(t), state, buildSettingFlags(provider)...).expectDocumented(t)
			t.Logf("census: %d types have no state", rejected)
		})
	}
}

// TestCensusAppliedTypesAreUnchanged checks resources that the provider created in moto and refreshed.
func TestCensusAppliedTypesAreUnchanged(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithMoto(t)
	estate := sandbox.ApplyEstate(t, "testdata/census", "-parallelism", "50")
	estate.RunTofu(t, "apply", "-auto-approve", "-refresh-only").ExpectExitCode(t, 0)
	alone := harness.WriteTempFile(t, "alone.tfstate", harness.ReadFile(t, estate.GetStatePath()))
	flags := []string{"--provider-config", "aws:s3_use_path_style=true"}
	found := checkState(t, sandbox, alone, flags...)
	if found.expectDocumented(t); len(found) < 150 {
		t.Errorf("only %d types were applied", len(found))
	}

	// Moto does not store some arguments, so OpenTofu plans changes too.
	var planned, changed []string
	for _, change := range estate.PlanChanges(t) {
		planned = append(planned, regexp.MustCompile(`aws_\w+`).FindString(change))
	}
	for tfType, problems := range checkState(t, sandbox, estate.Dir, flags...) {
		if problems != nil {
			changed = append(changed, tfType)
		}
	}
	testkit.ExpectEqual(t, "changed with the configuration", slices.Sorted(slices.Values(changed)), slices.Sorted(slices.Values(planned)))
}

// TestCensusUnconfiguredBlocksAreUnchanged uses states with zero values and deprecated attributes that the provider stores but rejects
// as arguments. The aws states were applied to moto. The others were derived from the providers' read functions.
func TestCensusUnconfiguredBlocksAreUnchanged(t *testing.T) {
	t.Parallel()
	for provider := range censusSettings {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			sandbox := harness.NewSandbox(t).WithGoogle(t).WithAzure(t)
			if provider == "aws" {
				// The provider calls DescribeTable to plan a DynamoDB table.
				sandbox = sandbox.WithMoto(t)
			}
			for tfType, problems := range checkState(t, sandbox, "testdata/unconfigured/"+provider+".tfstate", buildSettingFlags(provider)...) {
				if problems != nil {
					t.Errorf("%s: %s", tfType, strings.Join(problems, "\n"))
				}
			}
		})
	}
}
