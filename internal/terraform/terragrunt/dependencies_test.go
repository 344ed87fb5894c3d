package terragrunt_test

import (
	"path/filepath"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

// The renders have the form of Terragrunt 1.2.4, which does not evaluate a block that has an expansion.
func TestExpandedDependencyResolvesTargetsAndMocks(t *testing.T) {
	f := newTerragruntFetcher(t)
	for name, c := range map[string]struct {
		arguments            string
		expectedInputs       map[string]string
		expectedDependencies []string
	}{
		"template": {
			`"config_path": "../db-${each.key}", "mock_outputs": {"queue": "mock-${each.key}"}`,
			map[string]string{"queue": "", "size": "2"}, []string{"db-api", "db-web"},
		},
		"expression without literal text": {
			`"config_path": "../${each.key}/terragrunt.hcl", "mock_outputs": "${local.mocks[each.key]}"`,
			map[string]string{"queue": "", "size": ""}, []string{"db-api", "db-web", "network"},
		},
		"computed enabled": {
			`"config_path": "../network", "enabled": "${local.has_db}"`, map[string]string{"queue": `"mock-web"`, "size": "2"}, []string{"network"},
		},
		"disabled":     {`"config_path": "../network", "enabled": false`, map[string]string{"queue": `"mock-web"`, "size": "2"}, nil},
		"unknown path": {`"config_path": "${each.value}"`, map[string]string{"queue": `"mock-web"`, "size": "2"}, []string{""}},
	} {
		t.Run(name, func(t *testing.T) {
			root := storetest.WriteTree(t, map[string]string{
				"db-api/terragrunt.hcl": "", "db-web/terragrunt.hcl": "", "db-notes/README.md": "", "network/terragrunt.hcl": "",
				"app/terragrunt.hcl": `{"dependency": {"db": {"expansion": {"for_each": "${local.names}"}, ` + c.arguments + `}},` +
					`"inputs": {"queue": "mock-web", "size": 2}}`,
			})
			unit, err := f.LoadUnit(t.Context(), filepath.Join(root, "app"))
			storetest.RequireNoError(t, err)
			for i, dir := range c.expectedDependencies {
				if dir != "" {
					c.expectedDependencies[i] = filepath.Join(root, dir)
				}
			}
			testkit.ExpectEqual(t, "the inputs", unit.Inputs, c.expectedInputs)
			testkit.ExpectEqual(t, "the dependencies", unit.Dependencies, c.expectedDependencies)
		})
	}
}
