//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

func TestEdgeEstateReplacesOnlyTaintedResource(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "../estates/edge")
	estate.RunTofu(t, "taint", "random_id.tainted").ExpectExitCode(t, 0)
	project := sandbox.CopyProject(t, "testdata/edge")
	project.Program = runEdgeProgram
	stack := project.NewStack(t, "dev")
	conversion := stack.MigrateState(t, estate.GetStatePath(), "--bridge", "dynamic")

	t.Run("first preview without the tainted resource", func(t *testing.T) {
		stack.ExpectCleanPreview(t, conversion, optpreview.Exclude([]string{"urn:pulumi:dev::edge::random:index/id:Id::tainted"}))
	})
	t.Run("only the tainted resource is replaced", func(t *testing.T) {
		stack.RunPreview(t).ExpectChanges(t, "replace Id tainted")
	})
	t.Run("marked secrets", func(t *testing.T) {
		expectSecretEncrypted(t, stack, conversion, "marked-by-variable")
		expectSecretEncrypted(t, stack, conversion, estate.GetAttribute(t, "random_bytes", "no_id", "hex"))
	})
}

// runEdgeProgram declares golden/estates/edge with the convert naming scheme.
func runEdgeProgram(ctx *pulumi.Context) error {
	sdk := newSDK(ctx, "random", randomVersion)
	second := sdk.registerProvider("second", pulumi.Map{})

	db := sdk.registerResource("password:Password", "db", pulumi.Map{"length": pulumi.Int(20)}, pulumi.Protect(true))
	suffix := sdk.registerResource("string:String", "suffix", pulumi.Map{
		"length":  pulumi.Int(6),
		"special": pulumi.Bool(false),
		"keepers": pulumi.Map{
			"owner_name": pulumi.String("Zoë — ops"),
			"a.b":        pulumi.String("c"),
			"token":      pulumi.ToSecret("marked-by-variable"),
		},
	})
	for _, key := range []string{"0", "a.b", "a_b", `x"y`, "arn:aws:iam::1:role/r", "日本", "with space"} {
		sdk.registerResource("pet:Pet", "odd-"+key, pulumi.Map{"prefix": suffix.Result})
	}
	// r[0] and r-0 both map to the name r-0, so each falls back to its Terraform address.
	for _, name := range []string{"random_integer.r[0]", "r-1", "random_integer.r-0"} {
		sdk.registerResource("integer:Integer", name, pulumi.Map{"min": pulumi.Int(1), "max": pulumi.Int(100)})
	}
	sdk.registerResource("bytes:Bytes", "no_id", pulumi.Map{"length": pulumi.Int(8)})
	sdk.registerResource("shuffle:Shuffle", "az", pulumi.Map{"inputs": pulumi.ToStringArray([]string{"a", "b", "c"})})
	sdk.registerResource("uuid:Uuid", "aliased", pulumi.Map{}, pulumi.Provider(second))
	sdk.registerResource("id:Id", "tainted", pulumi.Map{"byteLength": pulumi.Int(4)})

	teams := pulumi.Map{}
	for _, key := range []string{"eu.west", "us"} {
		name := "team-" + key
		inTeam := sdk.registerComponent("components:index:Team", name)
		pet := sdk.registerResource("pet:Pet", name+"-this", pulumi.Map{"keepers": pulumi.Map{"seed": db.ID()}}, inTeam)
		for i := range 2 {
			keys := fmt.Sprintf("%s-apiKeys-%d", name, i)
			inKeys := sdk.registerComponent("components:index:ApiKeys", keys, inTeam)
			sdk.registerResource("id:Id", keys+"-this", pulumi.Map{"byteLength": pulumi.Int(8), "keepers": pulumi.Map{"owner": pet.ID()}}, inKeys)
		}
		teams[key] = pet.ID()
	}
	ctx.Export("password", db.Result)
	ctx.Export("teams", teams)
	return sdk.err
}
