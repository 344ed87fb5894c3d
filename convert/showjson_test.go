package convert_test

import (
	"encoding/json"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func TestShowJSONOutputsMatchStateExceptPrivateData(t *testing.T) {
	state := testkit.Convert(t, testkit.ReadFile(t, "../golden/estates/vpn/terraform.tfstate"), convert.Options{})
	shown := testkit.Convert(t, testkit.ReadFile(t, "../golden/estates/vpn/show.json"), convert.Options{})
	testkit.ExpectEqual(t, "instances", []int{len(state.Report.Resources), len(shown.Report.Resources)}, []int{19, 19})
	testkit.ExpectEqual(t, "show-json warnings", len(shown.ListDiagnostics("show-json")), 1)
	testkit.ExpectEqual(t, "stack outputs", shown.Resources[0].Outputs, state.Resources[0].Outputs)
	for _, entry := range state.Report.Resources {
		expected, got := state.GetResource(t, entry.Address).Outputs, shown.GetResource(t, entry.Address).Outputs
		var meta struct {
			SchemaVersion string `json:"schema_version"`
		}
		text, _ := expected["__meta"].(string)
		if err := json.Unmarshal([]byte(text), &meta); err != nil {
			t.Fatal(err)
		}
		expected["__meta"] = `{"schema_version":"` + meta.SchemaVersion + `"}`
		testkit.ExpectEqual(t, entry.Address, got, expected)
	}
}
