package source_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

func TestDiscoverFindsStatesInDirectoryTree(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	root := storetest.WriteTree(t, map[string]string{
		"terraform.tfstate":        storetest.BuildState("root"),
		"terraform.tfstate.backup": storetest.BuildState("backup"),
		"extra.tfstate":            storetest.BuildState("extra"),

		"net/main.tf": "",
		"net/terraform.tfstate.d/prod/terraform.tfstate":        storetest.BuildState("net-prod"),
		"net/terraform.tfstate.d/prod/terraform.tfstate.backup": storetest.BuildState("backup"),
		"net/terraform.tfstate.d/new/.keep":                     "",
		"net/.terraform/modules/m/terraform.tfstate":            storetest.BuildState("vendored"),
		"net/.terragrunt-cache/x/terraform.tfstate":             storetest.BuildState("cached"),
		"net/errored.tfstate":                                   storetest.BuildState("errored"),

		"moved/main.tf":                      "terraform {\n  backend \"local\" {}\n}\n",
		"unapplied/main.tf":                  "terraform {\n  backend \"local\" { path = \"x\" }\n}\n",
		"moved/.terraform/terraform.tfstate": storetest.BuildBackendRecord("local", `{"path": "../kept/moved.tfstate"}`),
		"moved/terraform.tfstate":            storetest.BuildState("stale"),
		"kept/moved.tfstate":                 storetest.BuildState("moved"),

		"clone/main.tf":           "terraform {\n  backend \"s3\" {}\n}\n",
		"clone/terraform.tfstate": storetest.BuildState("stale"),

		"data/terraform.tfstate": storetest.BuildBackendRecord("s3", "{}"),
		"modules/m/main.tf":      "",
		".git/terraform.tfstate": storetest.BuildState("git"),
	})
	storetest.RequireNoError(t, os.Symlink(root, filepath.Join(root, "loop")))
	storetest.RequireNoError(t, os.Symlink(filepath.Join(root, "extra.tfstate"), filepath.Join(root, "same.tfstate")))

	found, skipped := sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: root},
		"clone default error",
		"estate default root",
		"estate/extra default extra",
		"moved default moved",
		"net prod net-prod")
	storetest.AssertErrorContains(t, found[0].Err, "never initialized")
	testkit.ExpectEqual(t, "the directory without configuration", found[1].Config, "")
	testkit.ExpectEqual(t, "the directory with configuration", found[3].Config, filepath.Join(root, "moved"))
	testkit.ExpectEqual(t, "the workspaces that a backend specifies", []string{
		found[0].Spec.Workspace, found[2].Spec.Workspace, found[4].Spec.Workspace,
	}, []string{"default", "", "prod"})
	sourcetest.AssertSkipped(t, skipped, root,
		"stale-state clone/terraform.tfstate",
		"backend-stub data/terraform.tfstate",
		"linked-folder loop",
		"backend-stub moved/.terraform/terraform.tfstate",
		"stale-state moved/terraform.tfstate",
		"cached-copy net/.terragrunt-cache",
		"backup net/errored.tfstate",
		"no-state net/terraform.tfstate.d/new",
		"backup net/terraform.tfstate.d/prod/terraform.tfstate.backup",
		"duplicate same.tfstate",
		"backup terraform.tfstate.backup",
		"no-state unapplied")
}

func TestDiscoverHandlesUnrenderedUnits(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	const include = "include {\n  path = find_in_parent_folders()\n}\n"
	root := storetest.WriteTree(t, map[string]string{
		"terragrunt.hcl":             "remote_state {}\n",
		"remote/terragrunt.hcl":      include,
		"local/terragrunt.hcl":       include,
		"local/terraform.tfstate":    storetest.BuildState("local"),
		"modules/m/main.tf":          "terraform {\n  backend \"s3\" {}\n}\n",
		"stack/terragrunt.stack.hcl": "",
	})
	found, skipped := sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: root}, "local default local terragrunt-not-run",
		"remote default error")
	storetest.AssertErrorContains(t, found[1].Err, "Pass --terragrunt")
	sourcetest.AssertSkipped(t, skipped, root, "shared-configuration ", "shared-configuration modules/m", "not-listed stack/terragrunt.stack.hcl")

	unit, err := f.LoadUnit(t.Context(), filepath.Join(root, "remote"))
	storetest.RequireNoError(t, err)
	testkit.ExpectEqual(t, "the unit", unit, &terragrunt.Unit{Opaque: true})
	testkit.ExpectEqual(t, "the warnings", len(sourcetest.AssertFetch(t, f, location.Spec{Location: filepath.Join(root, "local")},
		"local").Warnings), 1)
}

func TestDiscoverRejectsInvalidQueries(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	dir := t.TempDir()
	for expected, query := range map[string]source.DiscoveryQuery{
		"standard input contains only one state": {Location: location.Stdin},
		"Specify a directory":                    {Location: filepath.Join(dir, "missing")},
		"tfe://HOST/ORGANIZATION only":           {Location: dir, Tags: []string{"a"}},
		"s3://BUCKET only":                       {Location: dir, WorkspacePrefix: "a"},
		"not a valid pattern":                    {Location: "tfe://127.0.0.1/acme", Name: "["},
	} {
		_, _, err := f.Discover(t.Context(), query)
		storetest.AssertErrorContains(t, err, expected)
	}
}
