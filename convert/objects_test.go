package convert_test

import (
	"bytes"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func listAddressesWithStatus(c *testkit.Conversion, status report.Status) (addresses []string) {
	for _, entry := range c.Report.Resources {
		if entry.Status == status {
			addresses = append(addresses, entry.Address)
		}
	}
	return addresses
}

func TestExactKeyTakesPrecedenceOverWildcard(t *testing.T) {
	const (
		star, api, all       = `null_resource.dns["*.example.com"]`, `null_resource.dns["api.example.com"]`, `null_resource.dns["*"]`
		brackets, bare       = `null_resource.path["a[*]"]`, `null_resource.path["a"]`
		starModule, inModule = `module.site["*.org"].null_resource.x`, `module.site["a.org"].null_resource.x`
	)
	var instances []testkit.Instance
	for _, address := range []string{star, api, all, brackets, bare, starModule, inModule} {
		instances = append(instances, testkit.Instance{Address: address})
	}
	state := testkit.EncodeState(instances...)
	for pattern, expected := range map[string][]string{
		star: {star}, all: {all}, brackets: {brackets}, starModule: {starModule},
		`module.site["*.org"]`:       {starModule},
		`module.site["*.org"].*.*`:   {starModule},
		`null_resource.dns["*.com"]`: {star, api},
		`null_resource.dns[*]`:       {star, api, all},
		`module.site["*org"]`:        {starModule, inModule},
	} {
		included := testkit.Convert(t, state, convert.Options{Include: []string{pattern}})
		testkit.ExpectEqual(t, "--include "+pattern, listAddressesWithStatus(included, report.StatusConverted), expected)
		excluded := testkit.Convert(t, state, convert.Options{Exclude: []string{pattern}})
		testkit.ExpectEqual(t, "--exclude "+pattern, listAddressesWithStatus(excluded, report.StatusSkipped), expected)
	}
}

func TestUnknownStateFieldFailsInstance(t *testing.T) {
	const ofInstance, ofResource = `"schema_version":`, `"mode":`
	plain := testkit.EncodeState(testkit.Instance{Address: "null_resource.a"}, testkit.Instance{Address: "null_resource.b"})
	for _, c := range []struct {
		field, before string
		expected      []string
	}{
		{`"keep_forever":true`, ofInstance, []string{"null_resource.a"}},
		{`"Status":"tainted"`, ofInstance, []string{"null_resource.a"}},
		{`"policy":{"destroy":"never"}`, ofResource, []string{"null_resource.a"}},
		{`"keep_forever":false,"later":null,"more":[]`, ofInstance, nil},
		{`"identity":{"id":"1"},"identity_schema_version":1`, ofInstance, nil},
		{`"each":"map"`, ofResource, nil},
	} {
		state := bytes.Replace(plain, []byte(c.before), []byte(c.field+","+c.before), 1)
		converted := testkit.Convert(t, state, convert.Options{Partial: true})
		testkit.ExpectEqual(t, c.field, converted.ListAddresses("unknown-field"), c.expected)
		testkit.ExpectEqual(t, c.field+" fails", listAddressesWithStatus(converted, report.StatusFailed), c.expected)
		wave := testkit.Convert(t, state, convert.Options{Exclude: []string{"null_resource.a"}})
		testkit.ExpectEqual(t, c.field+" excluded", wave.Report.Outcome, report.OutcomeComplete)
	}
}
