package program

import (
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/declare"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

// generateFile returns the file at path of the project that declares stack in runtime.
func generateFile(t *testing.T, runtime, path string, stack StackInput) string {
	t.Helper()
	stack.Stack, stack.File = "dev", project.StackConfig{Name: "dev", OmitSecrets: true}
	generated, _, err := Generate("shop", Languages[runtime], []StackInput{stack})
	if err != nil {
		t.Fatal(err)
	}
	return string(generated.Files[path])
}

func TestPythonProviderArgsClassNames(t *testing.T) {
	role := schema.Type{Kind: schema.Object, Attributes: []*schema.Attribute{{Name: "role_arn", Type: schema.Type{Kind: schema.String}}}}
	providerSchema := &schema.Type{Kind: schema.Object, Attributes: []*schema.Attribute{
		{Name: "roles", Type: schema.Type{Kind: schema.List, Elem: &role}},
		{Name: "options", Type: schema.Type{Kind: schema.List, Elem: &role}, Pulumi: schema.Overlay{Flatten: true}},
		{Name: "accounts", Type: schema.Type{Kind: schema.Map, Elem: &role}},
	}}
	for name, c := range map[string]struct {
		setting  translate.Setting
		expected string
	}{
		"list":         {translate.Setting{Property: "roles", Text: `[{"roleArn":"a"}]`}, `roles=[acme.ProviderRoleArgs(role_arn="a")]`},
		"single block": {translate.Setting{Property: "options", Text: `{"roleArn":"a"}`}, `options=acme.ProviderOptionsArgs(role_arn="a")`},
		"empty block":  {translate.Setting{Property: "options", Text: `{}`}, `options=acme.ProviderOptionsArgs()`},
		"map":          {translate.Setting{Property: "accounts", Text: `{"myKey":{"roleArn":"a"}}`}, `{"myKey":acme.ProviderAccountsArgs(role_arn="a")}`},
		"secret":       {translate.Setting{Property: "roles", Text: `[{"roleArn":"a"}]`, Secret: true}, `Output.secret([acme.ProviderRoleArgs(role_arn=`},
	} {
		t.Run(name, func(t *testing.T) {
			c.setting.IsJSON = true
			provider := declare.Provider{
				Resource: &graph.Resource{Name: "main", Type: "pulumi:providers:acme"}, Schema: providerSchema, Settings: []translate.Setting{c.setting},
			}
			source := generateFile(t, "python", "__main__.py", StackInput{
				Input: declare.Input{Providers: []declare.Provider{provider}}, Targets: []*target.Target{{Package: report.Package{Name: "acme"}}},
			})
			if !strings.Contains(strings.Join(strings.Fields(source), ""), c.expected) {
				t.Errorf("__main__.py does not contain %s:\n%s", c.expected, source)
			}
		})
	}
}

// `pulumi install` links each local SDK by rewriting the manifest. Any difference would make a second conversion fail.
func TestManifestsAreUnchangedByPulumiInstall(t *testing.T) {
	stack := StackInput{Targets: []*target.Target{
		{Package: report.Package{Name: "tls", Version: "4.3.0", Provider: "registry.opentofu.org/hashicorp/tls"}},
		{Package: report.Package{Name: "aws", Version: "7.31.0"}},
		{Package: report.Package{Name: "archive", Version: "2.8.0", Provider: "registry.opentofu.org/hashicorp/archive"}},
	}}
	for _, c := range []struct{ runtime, path, expectedSuffix string }{
		{"nodejs", "package.json", "  \"allowScripts\": {\n    \"file:sdks/archive\": true,\n    \"file:sdks/tls\": true\n  }\n}\n"},
		{"python", "requirements.txt", "pulumi-aws==7.31.0\nsdks/archive\nsdks/tls\n"},
	} {
		if manifest := generateFile(t, c.runtime, c.path, stack); !strings.HasSuffix(manifest, c.expectedSuffix) {
			t.Errorf("%s does not end with %q:\n%s", c.path, c.expectedSuffix, manifest)
		}
	}
	if manifest := generateFile(t, "nodejs", "package.json", StackInput{Targets: stack.Targets[1:2]}); strings.Contains(manifest, "allowScripts") {
		t.Errorf("package.json has allowScripts without a local SDK:\n%s", manifest)
	}
}
