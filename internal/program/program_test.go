package program

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/declare"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

func TestConfigNamespaceDiffersFromProviderNamespace(t *testing.T) {
	for _, c := range []struct{ project, runtime, key, file, code string }{
		{"shop", "yaml", "shop:db-password", "Pulumi.yaml", "config:\n  db-password:"},
		{"aws", "yaml", "aws-settings:db-password", "Pulumi.yaml", "runtime: yaml\nresources:"},
		{"aws", "yaml", "aws-settings:db-password", "Pulumi.yaml", "${aws-settings:db-password}"},
		{"shop", "nodejs", "shop:db_password", "index.ts", "new pulumi.Config()"},
		{"aws", "nodejs", "aws-settings:db_password", "index.ts", `new pulumi.Config("aws-settings")`},
		{"aws", "python", "aws-settings:db_password", "__main__.py", `pulumi.Config("aws-settings")`},
	} {
		inputs := slices.Concat(secretjson.Text(`{"password":`), secretjson.MarkSecret([]byte(`"hidden"`)), secretjson.Text("}"))
		written, _, err := Generate(c.project, Languages[c.runtime], []StackInput{{
			Input: declare.Input{Stack: "dev", Resources: []declare.Resource{{Resource: &graph.Resource{Name: "db", Type: "aws:index:Db", Inputs: inputs}}}},
			File:  project.StackConfig{Name: "dev", OmitSecrets: true, Providers: []project.DefaultProvider{{Package: "aws"}}},
		}})
		if err != nil {
			t.Fatal(err)
		}
		if secrets, code := written.Stacks[0].Secrets, string(written.Files[c.file]); secrets[c.key] != "hidden" || !strings.Contains(code, c.code) {
			t.Errorf("the project %s has the secrets %v, expected %s, and this program:\n%s", c.project, secrets, c.key, code)
		}
	}
}
