package terragrunt_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

// buildS3Render returns the render of a unit whose remote_state has the key "block".
func buildS3Render(endpoint, generate, terraform string) string {
	return fmt.Sprintf(`{"remote_state": {"backend": "s3", "generate": %s, "config": {"bucket": "b", "key": "block", "endpoint": %q}},`+
		`"terraform": {%s}}`, generate, endpoint, terraform)
}

func TestBackendConfigArgumentsOverrideSettings(t *testing.T) {
	f := newTerragruntFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{"block": storetest.BuildState("block"), "other": storetest.BuildState("other")})
	initWith := func(arguments string) string { return `"a": {"commands": ["init"], "arguments": [` + arguments + `]}` }
	const variable = `"v": {"commands": ["apply"], "env_vars": {"TF_CLI_ARGS_init": "-upgrade -backend-config=\"key=other\""}}`
	for name, c := range map[string]struct{ blocks, generate, expected, expectedError string }{
		"a pair":        {blocks: initWith(`"-backend-config=key=other"`), generate: "null", expected: "other"},
		"two arguments": {blocks: initWith(`"--backend-config", "key=other"`), generate: "{}", expected: "other"},
		"a file":        {blocks: initWith(`"-backend-config=key=x", "-backend-config=s3.hcl"`), generate: "{}", expected: "other"},
		"another command": {
			blocks: `"a": {"commands": ["plan"], "arguments": ["-backend-config=key=other"]}`, generate: "{}", expected: "block",
		},
		"a variable":             {blocks: variable, generate: "{}", expected: "other"},
		"an overridden variable": {blocks: variable, generate: "null", expected: "block"},
		"a missing file":         {blocks: initWith(`"-backend-config=gone.hcl"`), generate: "{}", expectedError: "gone.hcl"},
		"a malformed file":       {blocks: initWith(`"-backend-config=bad.hcl"`), generate: "{}", expectedError: "bad.hcl must contain only"},
		"conflicting blocks": {
			blocks: initWith(`"-backend-config=key=x"`) + `, "b": {"commands": ["init"], "arguments": ["-backend-config=key=y"]}`, generate: "{}",
			expectedError: "set the backend's key to different values",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := storetest.WriteTree(t, map[string]string{
				"terragrunt.hcl": buildS3Render(s.URL, c.generate, `"extra_arguments": {`+c.blocks+`}`),
				"s3.hcl":         `key = "other"`, "bad.hcl": "secret_key = " + storetest.Secret + " x",
			})
			if c.expectedError != "" {
				storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: dir}), c.expectedError, "terragrunt state pull")
				return
			}
			sourcetest.AssertFetch(t, f, location.Spec{Location: dir}, c.expected)
			sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: dir}, "estate default "+c.expected)
		})
	}
}

func TestUnitBackendUsesObjectArgumentsAndEnvVariables(t *testing.T) {
	f := newTerragruntFetcher(t)
	dir := storetest.WriteTree(t, map[string]string{"terragrunt.hcl": buildS3Render("", "{}",
		`"extra_arguments": {"a": {"commands": ["init", "apply"],`+
			`"arguments": ["-backend-config=endpoints={s3=\"http://127.0.0.1:1\"}"], "env_vars": {"AWS_REGION": "eu-west-3"}}}`)})
	p, err := source.Resolver{Units: terragrunt.Reader{MayRun: true, Renders: new(terragrunt.RenderCache)}}.ResolveDirectory(t.Context(), dir, "")
	storetest.RequireNoError(t, err)
	testkit.ExpectEqual(t, "the location", p.String(), "s3://b/block?endpoint=http://127.0.0.1:1&region=eu-west-3")

	dir = storetest.WriteTree(t, map[string]string{
		"terragrunt.hcl":   `{"terraform": {"extra_arguments": {"a": {"commands": ["apply"], "arguments": ["-state=x"]}}}}`,
		location.StateFile: storetest.BuildState("stale"),
	})
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: dir}), "is applied with -state")
}

func TestUnitWorkspaceIsResolvedByPrecedence(t *testing.T) {
	f := newTerragruntFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{
		"block": storetest.BuildState("default"), "env:/prod/block": storetest.BuildState("prod"), "env:/dev/block": storetest.BuildState("dev"),
	})
	variable := func(label, workspace string) string {
		return fmt.Sprintf(`%q: {"commands": ["plan", "apply"], "env_vars": {"TF_WORKSPACE": %q}}`, label, workspace)
	}
	hook := func(execute string) string {
		return `"before_hook": {"h": {"commands": ["apply"], "execute": [` + execute + `]}}`
	}
	const selection = workingDirPrefix + ".terraform/environment"
	for name, c := range map[string]struct {
		terraform, environment string
		files                  map[string]string
		expected               string
	}{
		"extra_arguments":  {terraform: `"extra_arguments": {` + variable("a", "prod") + `}`, environment: "dev", expected: "prod"},
		"the environment":  {environment: "dev", files: map[string]string{selection: "prod"}, expected: "dev"},
		"a hook":           {terraform: hook(`"tofu", "workspace", "select", "-or-create", "prod"`), expected: "prod"},
		"a shell hook":     {terraform: hook(`"sh", "-c", "tofu workspace select prod || tofu workspace new prod"`), expected: "prod"},
		"the cache":        {files: map[string]string{selection: "prod"}, expected: "prod"},
		"a computing hook": {terraform: hook(`"sh", "-c", "tofu workspace select $ENV"`), expected: "rejected: a hook"},
		"two blocks": {
			terraform: `"extra_arguments": {` + variable("a", "prod") + "," + variable("b", "dev") + `}`, expected: "rejected: different",
		},
		"two caches": {
			files: map[string]string{selection: "prod", terragrunt.CacheDir + "/unit/old/main.tf": ""}, expected: "rejected: both selected",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TF_WORKSPACE", c.environment)
			files := map[string]string{"terragrunt.hcl": buildS3Render(s.URL, "{}", c.terraform)}
			maps.Copy(files, c.files)
			dir := storetest.WriteTree(t, files)
			if reason, isRejected := strings.CutPrefix(c.expected, "rejected: "); isRejected {
				storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: dir}), reason, "--workspace")
			} else {
				testkit.ExpectEqual(t, "the workspace", sourcetest.AssertFetch(t, f, location.Spec{Location: dir}, c.expected).Workspace, c.expected)
			}
			sourcetest.AssertFetch(t, f, location.Spec{Location: dir, Workspace: "dev"}, "dev")
			sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: dir}, "estate default default", "estate dev dev", "estate prod prod")
		})
	}
}
