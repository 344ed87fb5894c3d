//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// TestDynamicNamesMatchBridge compares the names in the built-in catalogs, and those that providers.Parse
// reads from the dynamic bridge's mapping, with the names that the bridge computes from that mapping.
func TestDynamicNamesMatchBridge(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	for name, version := range map[string]string{
		"aws": awsVersion, "random": randomVersion, "time": timeVersion, "tls": "4.3.0", "null": "3.2.3", "local": "2.5.2",
	} {
		t.Run(name, func(t *testing.T) {
			text := harness.ReadFile(t, sandbox.GetMapping(t, "terraform-provider", registry+name, version))
			bridge := harness.DecodeJSON[*tfbridge.MarshallableProviderInfo](t, text).Unmarshal()
			parsed, err := providers.Parse([]byte(text))
			if err != nil {
				t.Fatal(err)
			}
			catalog := findBuiltinMapping(t, "hashicorp/"+name)
			if diff := cmp.Diff(slices.Sorted(maps.Keys(bridge.Resources)), catalog.Types()); diff != "" {
				t.Fatalf("types (-bridge +catalog):\n%s", diff)
			}
			fields := 0
			for tfType, info := range bridge.Resources {
				expected := propertyNames{"": string(info.Tok)}
				expected.addBridgeNames("", bridge.P.ResourcesMap().Get(tfType).Schema(), info.Fields)
				expected.expectInMapping(t, catalog, tfType, "catalog")
				fields += len(expected) - 1
				expected.expectInMapping(t, parsed[0], tfType, "parsed mapping")
			}
			t.Logf("compared %d types with %d fields", len(bridge.Resources), fields)
		})
	}
}

func findBuiltinMapping(t *testing.T, provider string) *providers.Mapping {
	t.Helper()
	for _, mapping := range providers.Builtin() {
		if info, err := mapping.Info(); err == nil && info.Provider == provider {
			return mapping
		}
	}
	t.Fatalf("%s is not built in", provider)
	return nil
}

// propertyNames maps each Terraform path of a type to its Pulumi name, and "" to the type's token.
type propertyNames map[string]string

func (n propertyNames) addBridgeNames(prefix string, object shim.SchemaMap, infos map[string]*tfbridge.SchemaInfo) {
	for name, field := range object.Range {
		n[prefix+name] = tfbridge.TerraformToPulumiNameV2(name, object, infos)
		elem, info := field.Elem(), infos[name]
		for inner, ok := elem.(shim.Schema); ok; inner, ok = elem.(shim.Schema) {
			elem = inner.Elem()
		}
		for info != nil && info.Elem != nil {
			info = info.Elem
		}
		if nested, ok := elem.(shim.Resource); ok {
			if info == nil {
				info = &tfbridge.SchemaInfo{}
			}
			n.addBridgeNames(prefix+name+".", nested.Schema(), info.Fields)
		}
	}
}

func (n propertyNames) addMappingNames(prefix string, fields []providers.Field) {
	for _, field := range fields {
		n[prefix+field.Name] = field.Property
		n.addMappingNames(prefix+field.Name+".", field.Fields)
	}
}

func (n propertyNames) expectInMapping(t *testing.T, mapping *providers.Mapping, tfType, origin string) {
	t.Helper()
	described, err := mapping.Describe(tfType, true)
	if err != nil {
		t.Fatal(err)
	}
	got := propertyNames{"": described.Token}
	got.addMappingNames("", described.Fields)
	if !maps.Equal(n, got) {
		t.Errorf("%s, from the %s (-bridge +mapping):\n%s", tfType, origin, cmp.Diff(n, got))
	}
}
