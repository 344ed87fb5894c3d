//go:build e2e

package e2e

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

func TestVPNSupportsFullStackLifecycle(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithMoto(t)
	estate := sandbox.ApplyEstate(t, "../estates/vpn")
	stack := newVPNStack(t, sandbox)
	conversion := stack.MigrateState(t, estate.GetStatePath(), billingProviderFlags...)
	if got := len(conversion.Report.ListConverted()); got != 19 {
		t.Fatalf("converted %d instances, expected 19", got)
	}

	// The subtests share one stack, and depend on their order.
	t.Run("first preview", func(t *testing.T) { stack.ExpectCleanPreview(t, conversion) })

	t.Run("stack output", func(t *testing.T) {
		got := strings.TrimSpace(stack.RunPulumi(t, "stack", "output", "ip").ExpectExitCode(t, 0).Stdout)
		if expected := estate.GetAttribute(t, "aws_eip", "vpn", "public_ip"); got != expected {
			t.Errorf("ip is %q, expected %q", got, expected)
		}
	})

	t.Run("password", func(t *testing.T) {
		expectSecretEncrypted(t, stack, conversion, estate.GetAttribute(t, "random_password", "psk", "result"))
	})

	t.Run("control", func(t *testing.T) {
		stack.ImportCheckpoint(t, removeRawState(t, conversion.Checkpoint))
		expectFailure(t, stack.RunPreview(t, optpreview.ExpectNoChanges()), "Unable to Upgrade Resource State")
		stack.ImportCheckpoint(t, conversion.Checkpoint)
	})

	t.Run("refresh", func(t *testing.T) {
		before := getResourceIDs(t, stack)
		stack.RunRefresh(t)
		if diff := cmp.Diff(before, getResourceIDs(t, stack)); diff != "" {
			t.Errorf("the refresh changed resources (-before +after):\n%s", diff)
		}
	})

	t.Run("tag update", func(t *testing.T) {
		harness.ReplaceInFile(t, stack.Project.GetFilePath(), "Name: vpn", "Name: renamed")
		stack.RunPreview(t).ExpectChanges(t, "update Vpc main")
		stack.RunUpdate(t).ExpectChanges(t, "update Vpc main")
		// OpenTofu refreshes: every resource exists, and only the tag differs from its configuration.
		if diff := cmp.Diff([]string{"update aws_vpc.main"}, estate.PlanChanges(t)); diff != "" {
			t.Errorf("tofu plan (-expected +got):\n%s", diff)
		}
	})

	t.Run("destroy", func(t *testing.T) {
		stack.RunDestroy(t)
		expectDeletedFromAWS(t, estate, conversion)
	})
}

func TestVPNFromAWS5PreviewsClean(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithMoto(t)
	estate := sandbox.WithOldProviders(t).ApplyEstate(t, "../estates/vpn-aws5")
	if lock := harness.ReadFile(t, filepath.Join(estate.Dir, ".terraform.lock.hcl")); !strings.Contains(lock, `"5.100.0"`) {
		t.Fatalf("the old provider did not write the state:\n%s", lock)
	}
	stack := newVPNStack(t, sandbox, "generation=5")
	conversion := stack.MigrateState(t, estate.GetStatePath(), billingProviderFlags...)

	t.Run("first preview", func(t *testing.T) {
		// The state contains the script's hash. The program specifies the script itself, without ignoreChanges.
		harness.ReplaceInFile(t, stack.Project.GetFilePath(), "[ami, userData, keyName]", "[]")
		stack.ExpectCleanPreview(t, conversion)
	})

	t.Run("destroy without a refresh", func(t *testing.T) {
		stack.RunDestroy(t)
		expectDeletedFromAWS(t, estate, conversion)
	})
}

// TestWideEstatePreviewsClean reads committed states, because applying the estate takes minutes.
func TestWideEstatePreviewsClean(t *testing.T) {
	t.Parallel()
	const source = "../estates/wide"
	types := listAWSTypes(t, source)
	if len(types) < 40 {
		t.Fatalf("the estate has %d types, expected 40 or more", len(types))
	}
	sandbox := harness.NewSandbox(t).WithMoto(t)
	project := sandbox.CopyProject(t, "testdata/wide")
	addAWSPackage(t, project, types)

	for _, c := range []struct {
		name, state string
		writer      *harness.Sandbox
	}{
		{"aws6", source + "/terraform.tfstate", sandbox},
		{"aws5", source + "/aws5.tfstate", sandbox.WithOldProviders(t)},
	} {
		t.Run(c.name, func(t *testing.T) {
			if *update {
				harness.WriteFile(t, c.state, applyUntilConverged(t, c.writer.WithMoto(t), source))
			}
			stack := project.NewStack(t, c.name, "aws:region=eu-west-1", "aws:s3UsePathStyle=true",
				`aws:defaultTags=[{"tags":{"Estate":"wide","cost-centre":"42"}}]`)
			stack.ExpectCleanPreview(t, stack.MigrateState(t, c.state))
		})
	}
}

// applyUntilConverged applies the Terraform directory source, and returns a state for which OpenTofu plans no change.
func applyUntilConverged(t *testing.T, sandbox *harness.Sandbox, source string) string {
	t.Helper()
	estate := sandbox.ApplyEstate(t, source)
	// moto discards the tags of a bucket at creation, and stores them on the second apply.
	estate.RunTofu(t, "apply", "-auto-approve").ExpectExitCode(t, 0)
	if changes := estate.PlanChanges(t); len(changes) > 0 {
		t.Fatalf("OpenTofu itself plans changes: %q", changes)
	}
	return harness.ReadFile(t, estate.GetStatePath())
}

// billingProviderFlags specify the settings of vpn's aliased provider that are missing from the state.
var billingProviderFlags = []string{
	"--provider-config", "aws.billing:s3_use_path_style=true",
	"--provider-config", "aws.billing:skipRequestingAccountId=true",
}

func newVPNStack(t *testing.T, sandbox *harness.Sandbox, config ...string) *harness.PulumiStack {
	t.Helper()
	project := sandbox.CopyProject(t, "testdata/vpn")
	addAWSPackage(t, project, listAWSTypes(t, "../estates/vpn"))
	project.AddProvider(t, registry+"random", randomVersion)
	return project.NewStack(t, "dev",
		append(config, "aws:region=ap-southeast-2", "aws:s3UsePathStyle=true", "aws:skipRequestingAccountId=true")...)
}

// addAWSPackage declares the aws package, restricted to types. The YAML host makes the bridge generate the package's whole schema
// on each run, which for all 1,659 types takes most of a preview's time. The restriction does not affect the provider's diffs.
func addAWSPackage(t *testing.T, project *harness.Project, types []string) {
	t.Helper()
	project.AddProvider(t, registry+"aws", awsVersion, "--include", strings.Join(types, ","))
}

var awsResourceBlock = regexp.MustCompile(`(?m)^resource "(aws_\w+)"`)

// listAWSTypes returns the aws resource types that the .tf files in dir declare.
func listAWSTypes(t *testing.T, dir string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*.tf"))
	if err != nil {
		t.Fatal(err)
	}
	types := map[string]bool{}
	for _, file := range files {
		for _, match := range awsResourceBlock.FindAllStringSubmatch(harness.ReadFile(t, file), -1) {
			types[match[1]] = true
		}
	}
	return slices.Sorted(maps.Keys(types))
}

func getResourceIDs(t *testing.T, stack *harness.PulumiStack) map[string]string {
	t.Helper()
	ids := map[string]string{}
	for _, r := range stack.ListResources(t) {
		ids[string(r.URN)] = string(r.ID)
	}
	return ids
}

// expectDeletedFromAWS checks that OpenTofu, whose state still lists every object, plans to create each converted aws resource.
func expectDeletedFromAWS(t *testing.T, estate *harness.Estate, conversion *harness.Conversion) {
	t.Helper()
	var expected []string
	for _, r := range conversion.Report.ListConverted() {
		if strings.HasPrefix(r.Address, "aws_") {
			expected = append(expected, "create "+r.Address)
		}
	}
	slices.Sort(expected)
	if diff := cmp.Diff(expected, estate.PlanChanges(t)); diff != "" {
		t.Errorf("tofu plan (-expected +got):\n%s", diff)
	}
}
