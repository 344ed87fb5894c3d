package terragrunt_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

// newTerragruntFetcher adds a fake terragrunt to PATH. The fake prints the unit's
// terragrunt.hcl as its render, and logs each run in the unit's directory.
func newTerragruntFetcher(t *testing.T) *source.Fetcher {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the fake terragrunt is a shell script")
	}
	f, bin := sourcetest.NewFetcher(t), t.TempDir()
	const script = "#!/bin/sh\necho \"$* $TG_TF_PATH\" >>runs\nif [ -f fail ]; then cat fail >&2; exit 1; " +
		"fi\necho noise\ncat terragrunt.hcl\n"
	storetest.RequireNoError(t, os.WriteFile(filepath.Join(bin, "terragrunt"), []byte(script), 0o700))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	f.Terragrunt = true
	return f
}

func TestLoadUnitRendersOnceAndOmitsMockOutputs(t *testing.T) {
	f := newTerragruntFetcher(t)
	root := storetest.WriteTree(t, map[string]string{
		"modules/app/main.tf": "",
		"app/terragrunt.hcl": `{"terraform": {"source": "../modules//app"},` +
			`"dependency": {"net": {"config_path": "../net", "mock_outputs": {"id": "vpc-mock", "ids": []}}, "off": {"config_path": "../off", "enabled": false}},` +
			`"inputs": {"big": 12345678901234567890, "tags": {"a": "b"}, "name": "in-vpc-mock", "unread": "", "subnets": []},` +
			`"generate": {"a": {"path": "a.tf", "contents": "# a"}, "b": {"path": "b.tf", "contents": "# vpc-mock"}, "c": {"path": "c.tf", "contents": "# c", "disable": true}}}`,
		"git/terragrunt.hcl": `{"terraform": {"source": "git::https://ada:` + storetest.Secret + `@git.test/m.git//app?sshkey=x&ref=v1"}, "inputs": {"blank": ""}}`,
	})
	for range 2 {
		unit, err := f.LoadUnit(t.Context(), filepath.Join(root, "app"))
		storetest.RequireNoError(t, err)
		testkit.ExpectEqual(t, "the unit", unit, &terragrunt.Unit{
			Dir: filepath.Join(root, "app"), ModuleDir: filepath.Join(root, "modules/app"),
			Regenerated: []string{"a.tf", "b.tf", "terragrunt.auto.tfvars", "terragrunt.auto.tfvars.json"}, Unresolved: []string{"b.tf"},
			Inputs:    map[string]string{"big": "12345678901234567890", "tags": `{"a": "b"}`, "name": "", "unread": "", "subnets": ""},
			Generated: map[string]string{"a.tf": "# a"}, Dependencies: []string{filepath.Join(root, "net")},
		})
	}
	runs, err := os.ReadFile(filepath.Join(root, "app/runs"))
	storetest.RequireNoError(t, err)
	testkit.ExpectEqual(t, "the runs", string(runs), "render --json "+os.DevNull+"\n")

	unit, err := f.LoadUnit(t.Context(), filepath.Join(root, "git"))
	storetest.RequireNoError(t, err)
	testkit.ExpectEqual(t, "the inputs", unit.Inputs, map[string]string{"blank": `""`})
	storetest.AssertErrorContains(t, unit.ModuleErr, "terragrunt init")
}

func TestLoadUnitListsVariableFiles(t *testing.T) {
	f := newTerragruntFetcher(t)
	for _, c := range []struct {
		arguments string
		files     []string
		opaque    bool
	}{
		{`{}`, []string{"a.auto.tfvars"}, false},
		{
			`{"a": {"commands": ["apply"], "required_var_files": ["x.tfvars"], "optional_var_files": ["gone"]}}`, []string{"a.auto.tfvars",
				"x.tfvars"}, false,
		},
		{`{"a": {"commands": ["destroy"], "arguments": ["-var", "a=1"]}}`, []string{"a.auto.tfvars"}, false},
		{`{"a": {"commands": ["apply"], "arguments": ["-var-file=x.tfvars"]}}`, nil, true},
		{`{"a": {"commands": ["apply"], "env_vars": {"TF_VAR_a": "1"}}}`, nil, true},
		{`{"a": {"commands": ["apply"], "required_var_files": ["gone"]}}`, nil, true},
	} {
		dir := storetest.WriteTree(t, map[string]string{
			"terragrunt.hcl": `{"terraform": {"source": "../m", "extra_arguments": ` + c.arguments + `}}`, "a.auto.tfvars": "", "x.tfvars": "",
		})
		unit, err := f.LoadUnit(t.Context(), dir)
		storetest.RequireNoError(t, err)
		for i, name := range c.files {
			c.files[i] = filepath.Join(dir, name)
		}
		testkit.ExpectEqual(t, "the files of "+c.arguments, unit.VarFiles, c.files)
		testkit.ExpectEqual(t, "Opaque for "+c.arguments, unit.Opaque, c.opaque)
	}
}

func TestDiscoverResolvesUnitBackends(t *testing.T) {
	f := newTerragruntFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{
		"block": storetest.BuildState("block"), "generated": storetest.BuildState("generated"), "keyed": storetest.BuildState("keyed"),
	})
	block := func(key, extraSettings string) string {
		return fmt.Sprintf(`{"remote_state": {"backend": "s3", "config": {"bucket": "b", "key": %q, "endpoint": %q%s}}}`, key, s.URL, extraSettings)
	}
	generated := func(key string) string {
		text := fmt.Sprintf("terraform {\n backend \"s3\" {\n bucket = \"b\"\n key = %s\n endpoints = { s3 = %q }\n }\n}\n", key, s.URL)
		return fmt.Sprintf(`{"generate": {"b": {"path": "backend.tf", "contents": %q}}}`, text)
	}
	root := storetest.WriteTree(t, map[string]string{
		"block/terragrunt.hcl":                           block("block", ""),
		"block/terraform.tfstate":                        storetest.BuildState("stale"),
		"keyed/terragrunt.hcl":                           block("keyed", `, "access_key": "OWN", "secret_key": "`+storetest.Secret+`"`),
		"generated/terragrunt.hcl":                       generated(`"generated"`),
		"variable/terragrunt.hcl":                        generated("var.key"),
		"local/terragrunt.hcl":                           "{}",
		"local/terraform.tfstate":                        storetest.BuildState("local"),
		"cached/terragrunt.hcl":                          "{}",
		"cached/.terragrunt-cache/a/b/terraform.tfstate": storetest.BuildState("cached"),
		"broken/terragrunt.hcl":                          "",
		"broken/fail":                                    "password = " + storetest.Secret + "\n/x/terragrunt.hcl:3,5-9: Unknown variable; " + storetest.Secret,
	})
	found, _ := sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: root},
		"block default block",
		"broken default error",
		"cached default error",
		"generated default generated",
		"keyed default keyed backend-credentials",
		"local default local",
		"variable default error")
	storetest.AssertErrorContains(t, found[1].Err, "/x/terragrunt.hcl:3: Unknown variable", "terragrunt render")
	storetest.AssertErrorContains(t, found[2].Err, "copy in Terragrunt's cache")
	storetest.AssertErrorContains(t, found[6].Err, "terragrunt state pull")
	sourcetest.AssertFetch(t, f, location.Spec{Location: filepath.Join(root, "block")}, "block")

	t.Setenv("PATH", t.TempDir())
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, &source.Fetcher{Terragrunt: true}, location.Spec{Location: filepath.Join(root, "block")}),
		"not on PATH")
}
