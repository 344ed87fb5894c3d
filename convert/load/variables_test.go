package load_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func TestHCPWorkspaceVariablesAreLoaded(t *testing.T) {
	const address = "random_pet.x"
	server := storetest.NewHCPServer(t, "acme", storetest.HCPWorkspace{
		Name:      "net",
		State:     testkit.EncodeState(testkit.Instance{Address: address, Attributes: `{"id":"p","prefix":"prod","separator":"+"}`}),
		Variables: []storetest.HCPVariable{{Key: "env", Value: "prod"}, {Key: "separator", Value: "+", Sensitive: true}},
	})
	storetest.Setenv(t, server.GetEnvironment())
	dir := t.TempDir()
	storetest.RequireNoError(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(`
		variable "env" { default = "dev" }
		variable "separator" { default = "-" }
		resource "random_pet" "x" {
			prefix    = var.env
			separator = var.separator
		}`), 0o600))

	in, err := new(load.Loader).Load(t.Context(), load.Request{
		Source: load.Source{Location: server.FormatLocation() + "/net"}, Config: dir, Options: convert.Options{Project: "p", Stack: "dev"},
	})
	storetest.RequireNoError(t, err)
	converted := testkit.Convert(t, in.State, in.Options)
	testkit.ExpectEqual(t, "inputs", fmt.Sprint(converted.GetResource(t, address).Inputs), "map[prefix:prod separator:+]")
	testkit.ExpectEqual(t, "mismatches", len(converted.ListDiagnostics("variable-mismatch")), 0)
	fromState := converted.GetEntry(t, address).FromState
	testkit.ExpectEqual(t, "only the sensitive variable is read from the state", len(fromState) == 1 && fromState[0].Argument == "separator", true)
}
