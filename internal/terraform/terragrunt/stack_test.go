package terragrunt_test

import (
	"path/filepath"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

func TestStackTemplatesAreSkipped(t *testing.T) {
	const members = "unit \"a\" {\n source = \"../units//named\"\n path = \"a\"\n}\n" +
		"unit \"b\" {\n source = \"${get_repo_root()}/units/copied\"\n path = \"b\"\n no_dot_terragrunt_stack = true\n}\n"
	root := storetest.WriteTree(t, map[string]string{
		"live/terragrunt.stack.hcl":                  members,
		"live/.terragrunt-stack/a/terragrunt.hcl":    "inputs = values",
		"live/.terragrunt-stack/a/terraform.tfstate": storetest.BuildState("a"),
		"live/b/terragrunt.hcl":                      "# copied",
		"live/b/" + terragrunt.StackMarker:           "",
		"live/b/terraform.tfstate":                   storetest.BuildState("b"),

		"grown/terragrunt.stack.hcl":    members,
		"grown/.terragrunt-stack/a/.x":  "",
		"stacks/x/terragrunt.stack.hcl": "unit \"a\" { path = values.path }",
		"units/named/terragrunt.hcl":    "",
		"units/copied/terragrunt.hcl":   "# copied",
		"units/unused/terragrunt.hcl":   "inputs = { a = values.a }",

		"real/optional/terragrunt.hcl":                           "inputs = { a = try(values.a, 1), b = [for values in [] : values] }",
		"real/applied/terragrunt.hcl":                            "# copied",
		"real/applied/" + workingDirPrefix + "terraform.tfstate": storetest.BuildState("applied"),
	})
	f := sourcetest.NewFetcher(t)
	_, skipped := sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: root},
		"live/a default a", "live/b default b", "real/applied default error", "real/optional default error")
	sourcetest.AssertSkipped(t, skipped, root,
		"not-listed grown/terragrunt.stack.hcl",
		"cached-copy real/applied/.terragrunt-cache",
		"stack-template stacks/x/terragrunt.stack.hcl",
		"stack-template units/copied",
		"stack-template units/named",
		"stack-template units/unused")
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: filepath.Join(root, "live")}), "is a Terragrunt stack",
		"tfstate2pulumi batch")
}

func TestAppliedStackTemplateIsDiscovered(t *testing.T) {
	f := newTerragruntFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{"block": storetest.BuildState("block")})
	root := storetest.WriteTree(t, map[string]string{
		"live/terragrunt.stack.hcl": "unit \"a\" { source = \"../applied\" }\nunit \"b\" { source = \"../idle\" }\n",
		"applied/terragrunt.hcl":    buildS3Render(s.URL, "{}", ""),
		"idle/terragrunt.hcl":       "{}",
	})
	_, skipped := sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: root}, "applied default block")
	sourcetest.AssertSkipped(t, skipped, root, "stack-template idle", "not-listed live/terragrunt.stack.hcl")
}

func TestStackDirectoryIsOmittedFromRelativeDir(t *testing.T) {
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{"live/.terragrunt-stack/a/terraform.tfstate": storetest.BuildState("a")})
	sourcetest.AssertDiscovered(t, sourcetest.NewFetcher(t), source.DiscoveryQuery{Location: "s3://b?endpoint=" + s.URL}, "live/a default a")
}
