package convert_test

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func expectRejection(t *testing.T, c *testkit.Conversion, code string, addresses ...string) {
	t.Helper()
	testkit.ExpectEqual(t, "addresses of "+code, c.ListAddresses(code), addresses)
	if c.Checkpoint != nil {
		t.Error("expected no checkpoint")
	}
}

func TestBaseFailingIntegrityCheckIsRejected(t *testing.T) {
	const component = `{"urn":"urn:pulumi:dev::p::a:b:C::x","type":"a:b:C"}`
	base := func(resources ...string) convert.Options {
		return convert.Options{Base: []byte(`{"version":3,"deployment":{"resources":[` + strings.Join(resources, ",") + `]}}`)}
	}
	state := testkit.EncodeState(testkit.Instance{Address: "random_pet.x"})
	testkit.ExpectEqual(t, "a valid base", testkit.Convert(t, state, base(component)).Report.Outcome, report.OutcomeComplete)
	expectRejection(t, testkit.Convert(t, state, base(component, component)), "integrity", "")
}

func TestBaseWithTypeMismatchIsRejected(t *testing.T) {
	for _, deployment := range []string{
		`"text"`, `{"resources":"text"}`, `{"resources":[{"urn":"urn:pulumi:dev::p::a:b:C::x","type":"a:b:C","dependencies":"text"}]}`,
	} {
		opts := convert.Options{Base: []byte(`{"version":3,"deployment":` + deployment + `}`)}
		expectRejection(t, testkit.Convert(t, testkit.EncodeState(testkit.Instance{Address: "random_pet.x"}), opts), "invalid-base", "")
	}
}

func TestReservedPulumiValuesAreRejected(t *testing.T) {
	values := []string{`{"` + sig.Key + `":"x"}`}
	for _, marker := range []string{
		plugin.UnknownBoolValue, plugin.UnknownNumberValue, plugin.UnknownStringValue, plugin.UnknownArrayValue,
		plugin.UnknownAssetValue, plugin.UnknownArchiveValue, plugin.UnknownObjectValue,
	} {
		values = append(values, `{"k":"`+marker+`"}`)
	}
	for _, value := range values {
		// The schema does not have "dropped", so its value is stored only in the delta.
		for _, attribute := range []string{"triggers", "dropped"} {
			state := testkit.EncodeState(testkit.Instance{Address: "null_resource.x", Attributes: `{"id":"1","` + attribute + `":` + value + `}`})
			expectRejection(t, testkit.Convert(t, state, convert.Options{}), "reserved-value", "null_resource.x")
		}
		state := `{"version":4,"outputs":{"o":{"value":` + value + `}}}`
		expectRejection(t, testkit.Convert(t, []byte(state), convert.Options{}), "reserved-value", "output.o")
	}
}

func TestTwoProvidersCannotShareAPackage(t *testing.T) {
	const first, second = "example.com/one/shop", "example.com/two/shop"
	state := testkit.EncodeState(
		testkit.Instance{Address: "shop_cart.a", Provider: `provider["` + first + `"]`},
		testkit.Instance{Address: "shop_cart.b", Provider: `provider["` + second + `"]`},
	)
	opts := convert.Options{
		Mappings:         append(newSchemaMappings(t, first, "shop_cart"), newSchemaMappings(t, second, "shop_cart")...),
		ProviderVersions: map[string]string{"shop": "1.0.0"},
	}
	expectRejection(t, testkit.Convert(t, state, opts), "package-clash", "shop_cart.b")

	opts.Packages = []report.Package{{Name: "other-shop", Provider: second, Version: "1.0.0"}}
	testkit.ExpectEqual(t, "after the remedy", testkit.Convert(t, state, opts).Report.Outcome, report.OutcomeComplete)
}
