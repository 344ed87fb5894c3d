package load_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
)

// installPlugin simulates an installed release of pulumi-aws. Its cached mapping has a topic with one attribute.
func installPlugin(t *testing.T, version, attribute string) {
	t.Helper()
	mapping := fmt.Sprintf(`{"name":"aws","version":%q,"provider":{"resources":{"aws_sns_topic":{%q:{"type":2,"optional":true}}}},
		"resources":{"aws_sns_topic":{"tok":"aws:sns/topic:Topic"}}}`, version, attribute)
	_, cacheErr := fileio.GetCacheEntry("aws", version, "", "").GetOrFetch(func() ([]byte, error) { return []byte(mapping), nil })
	err := os.MkdirAll(filepath.Join(os.Getenv("PULUMI_HOME"), "plugins", "resource-aws-v"+version), 0o700)
	if err != nil || cacheErr != nil {
		t.Fatal(err, cacheErr)
	}
}

func TestInstalledPluginIsUsedForNewerProvider(t *testing.T) {
	for name, c := range map[string]struct {
		locked string
		// plugins maps each installed release to its attribute.
		plugins map[string]string
		// expected is the version of the package, or "" if the conversion fails.
		expected string
	}{
		"the release that contains it":           {"6.75.0", map[string]string{"7.58.0": "new_size", "7.70.0": "new_size"}, "7.58.0"},
		"another release is not used":            {"6.75.0", map[string]string{"7.57.0": "new_size"}, ""},
		"the newest unlisted release":            {"6.99.0", map[string]string{"7.60.0": "new_size", "7.70.0": "new_size", "8.0.0": "new_size"}, "7.70.0"},
		"a listed release is older":              {"6.99.0", map[string]string{"7.58.0": "new_size"}, ""},
		"unlisted release without the attribute": {"6.99.0", map[string]string{"7.70.0": "other_size"}, ""},
		"a later major version":                  {"7.1.0", map[string]string{"7.70.0": "new_size", "8.0.0": "new_size"}, "8.0.0"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "PULUMI_HOME"} {
				t.Setenv(variable, t.TempDir())
			}
			for version, attribute := range c.plugins {
				installPlugin(t, version, attribute)
			}
			for file, content := range map[string]string{
				"main.tf":             `resource "aws_sns_topic" "x" { new_size = 9 }`,
				".terraform.lock.hcl": `provider "registry.terraform.io/hashicorp/aws" { version = "` + c.locked + `" }`,
				"terraform.tfstate":   string(testkit.EncodeState(testkit.Instance{Address: "aws_sns_topic.x", Attributes: `{"id":"t","new_size":9}`})),
			} {
				if err := os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			in, err := load.Load(t.Context(), load.Request{Source: load.Source{Location: dir}, Options: convert.Options{Project: "p", Stack: "dev"}})
			if err != nil {
				t.Fatal(err)
			}
			converted, version := testkit.Convert(t, in.State, in.Options), ""
			if converted.Checkpoint != nil {
				version = converted.Report.Packages[0].Version
			}
			testkit.ExpectEqual(t, "package version", version, c.expected)
			for _, d := range converted.ListDiagnostics("unmapped-argument") {
				// The fallback is the catalog, and not a release that is missing the attribute.
				testkit.ExpectEqual(t, "names the catalog: "+d.Message, strings.Contains(d.Message, "built-in hashicorp/aws"), true)
			}
		})
	}
}
