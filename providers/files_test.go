package providers_test

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// convertWithCustomSchema converts one resource of a provider that has no catalog. Its attributes are strings.
func convertWithCustomSchema(t *testing.T, provider, tfType, attributes string, lines ...string) *testkit.Conversion {
	t.Helper()
	const text = `{"type":"string","optional":true}`
	mappings, err := providers.Parse([]byte(`{"format_version":"1.0","provider_schemas":{"registry.terraform.io/hashicorp/` + provider +
		`":{"provider":{"block":{}},"resource_schemas":{"` + tfType + `":{"block":{"attributes":{` +
		`"id":{"type":"string","computed":true},"chart":` + text + `,"repository":` + text + `}}}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	opts := configureResource(tfType, lines...)
	opts.Mappings, opts.ProviderVersions = mappings, map[string]string{provider: "1.0.0"}
	return testkit.Convert(t, testkit.EncodeState(testkit.Instance{Address: tfType + ".x", Attributes: `{"id":"1",` + attributes + `}`}), opts)
}

func TestOnlyLocalChartPathIsRebased(t *testing.T) {
	for _, c := range []struct{ chart, repository, expected string }{
		{"./missing", "", "../tf/missing"},
		{"chart", "", "../tf/chart"},
		{"chart", "https://charts.test", "chart"},
		{"bitnami/redis", "", "bitnami/redis"},
		{"oci://registry.test/chart", "", "oci://registry.test/chart"},
	} {
		lines := []string{`chart = "` + c.chart + `"`, `repository = "` + c.repository + `"`}
		converted := convertWithCustomSchema(t, "helm", "helm_release", `"chart":"`+c.chart+`","repository":"`+c.repository+`"`, lines...)
		testkit.ExpectEqual(t, c.chart, converted.GetResource(t, "helm_release.x").Inputs["chart"], any(c.expected))
	}
}

func TestRelativePathOfUnknownProviderIsReported(t *testing.T) {
	for text, expected := range map[string]bool{"build/f.zip": true, "./chart": true, "chart": false, "build/missing": false, "/repo/tf/chart": false} {
		converted := convertWithCustomSchema(t, "acme", "acme_app", `"chart":"`+text+`"`, `chart = "`+text+`"`)
		testkit.ExpectEqual(t, text, converted.GetResource(t, "acme_app.x").Inputs["chart"], any(text))
		testkit.ExpectEqual(t, text+" has a warning", len(converted.ListDiagnostics("relative-path")) > 0, expected)
	}
}
