package source_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func TestFetchSelectsDirectoryWorkspace(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	dir := storetest.WriteTree(t, map[string]string{
		"terraform.tfstate":                          storetest.BuildState("default"),
		"terraform.tfstate.d/prod/terraform.tfstate": storetest.BuildState("prod"),
		"terraform.tfstate.d/test/terraform.tfstate": storetest.BuildState("test"),
	})
	sourcetest.AssertFetch(t, f, location.Spec{Location: dir}, "default")

	storetest.WriteFile(t, filepath.Join(dir, ".terraform/environment"), "prod\n")
	snapshot := sourcetest.AssertFetch(t, f, location.Spec{Location: dir}, "prod")
	file := filepath.Join(dir, "terraform.tfstate.d/prod/terraform.tfstate")
	testkit.ExpectEqual(t, "the snapshot", *snapshot, source.Snapshot{
		Data: []byte(storetest.BuildState("prod")), Location: file, File: file, Dir: dir, Workspace: "prod",
	})

	t.Setenv("TF_WORKSPACE", "test")
	sourcetest.AssertFetch(t, f, location.Spec{Location: dir}, "test")
	sourcetest.AssertFetch(t, f, location.Spec{Location: dir, Workspace: "default"}, "default")

	err := sourcetest.GetFetchError(t, f, location.Spec{Location: dir, Workspace: "gone"})
	storetest.AssertErrorContains(t, err, `no state in the workspace "gone"`, `"default", "prod", "test"`)
	testkit.ExpectEqual(t, "ErrNoState", errors.Is(err, store.ErrNoState), true)
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: dir, Workspace: ".."}), "cannot be the name of a workspace")
}

func TestFetchReadsBackendRecordFromDataDir(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	t.Setenv("TF_DATA_DIR", "data")
	dir := storetest.WriteTree(t, map[string]string{
		"data/terraform.tfstate": storetest.BuildBackendRecord("local", `{"path": "kept/here.json", "workspace_dir": null}`),
		"kept/here.json":         storetest.BuildState("recorded"),
		"terraform.tfstate":      storetest.BuildState("stale"),
	})
	sourcetest.AssertFetch(t, f, location.Spec{Location: dir}, "recorded")
}

func TestFetchRejectsStaleLocalState(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	const s3 = "terraform {\n  backend \"s3\" {}\n}\n"
	for name, c := range map[string]struct {
		files    map[string]string
		expected string
	}{
		"declared": {map[string]string{"main.tf": s3}, "declares the s3 backend, but was never initialized. Run `tofu -chdir="},
		"cloud":    {map[string]string{"main.tofu": "terraform {\n  cloud {}\n}\n"}, "declares the cloud backend"},
		"JSON":     {map[string]string{"cdk.tf.json": `{"terraform": {"backend": {"gcs": {}}}}`}, "declares the gcs backend"},
		"old HCL":  {map[string]string{"main.tf": `terraform { "a" = 1, backend "s3" {} }`}, "declares the s3 backend"},
		"changed":  {map[string]string{"main.tf": s3, ".terraform/terraform.tfstate": storetest.BuildBackendRecord("local", "{}")}, "was initialized with local"},
		"removed":  {map[string]string{"main.tf": "", ".terraform/terraform.tfstate": storetest.BuildBackendRecord("s3", "{}")}, "declares no backend, but was initialized with s3"},
		"moved": {map[string]string{
			"main.tf": "terraform {\n  backend \"local\" { path = \"new\" }\n}\n", ".terraform/terraform.tfstate": storetest.BuildBackendRecord("local", "{}"),
		}, "declares another path for its local backend"},
		"renamed": {map[string]string{
			"main.tf":                      "terraform {\n  cloud {\n    workspaces { name = \"new\" }\n  }\n}\n",
			".terraform/terraform.tfstate": storetest.BuildBackendRecord("cloud", `{"workspaces": {"name": "old"}}`),
		}, "declares another workspaces"},
		"other":     {map[string]string{".terraform/terraform.tfstate": storetest.BuildBackendRecord("consul", "{}")}, "tofu state pull | tfstate2pulumi convert -"},
		"corrupt":   {map[string]string{".terraform/terraform.tfstate": storetest.Secret}, "is corrupt"},
		"unit":      {map[string]string{"terragrunt.hcl": "remote_state {}\n"}, "Pass --terragrunt"},
		"variables": {map[string]string{"main.tf": "terraform {\n  backend \"local\" { path = var.p }\n}\n"}, "never initialized"},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["terraform.tfstate"] = storetest.BuildState("stale")
			err := sourcetest.GetFetchError(t, f, location.Spec{Location: storetest.WriteTree(t, c.files)})
			storetest.AssertErrorContains(t, err, c.expected)
			testkit.ExpectEqual(t, "ErrNoState", errors.Is(err, store.ErrNoState), false)
		})
	}
}

func TestFetchReadsLocalStateWithoutRemoteBackend(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	for name, files := range map[string]map[string]string{
		"a comment":                 {"main.tf": "terraform {\n  # backend \"s3\" {}\n}\n"},
		"a resource's nested block": {"main.tf": "resource \"lb\" \"a\" {\n  backend \"x\" {}\n}\n"},
		"an override":               {"main.tf": "terraform {\n  backend \"s3\" {}\n}\n", "a_override.tf": "terraform {\n  backend \"local\" {}\n}\n"},
		"a shadowed file":           {"main.tf": "terraform {\n  backend \"s3\" {}\n}\n", "main.tofu": ""},
		"an unset backend":          {".terraform/terraform.tfstate": `{"version": 3}`},
	} {
		t.Run(name, func(t *testing.T) {
			files["terraform.tfstate"] = storetest.BuildState("local")
			sourcetest.AssertFetch(t, f, location.Spec{Location: storetest.WriteTree(t, files)}, "local")
		})
	}
}
