package probe

import (
	"context"
	"errors"
	"os"
	"testing"

	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// The test binary also serves as a provider, so that the probes run against the plugin SDK's real messages and behaviour.
func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != "" {
		plugin.Serve(&plugin.ServeOpts{ProviderFunc: newShopProvider})
		return
	}
	os.Exit(m.Run())
}

type fields = map[string]*sdk.Schema

func newOptionalSchema(kind sdk.ValueType, s sdk.Schema) *sdk.Schema {
	s.Type, s.Optional = kind, true
	return &s
}

func newStringSchema(s sdk.Schema) *sdk.Schema { return newOptionalSchema(sdk.TypeString, s) }

func newBlockSchema(kind sdk.ValueType, members fields) *sdk.Schema {
	return newOptionalSchema(kind, sdk.Schema{MaxItems: 1, Elem: &sdk.Resource{Schema: members}})
}

func newShopProvider() *sdk.Provider {
	sources := []string{"file", "url"}
	return &sdk.Provider{
		Schema: fields{"region": newStringSchema(sdk.Schema{})},
		ResourcesMap: map[string]*sdk.Resource{
			"shop_shelf": {Schema: fields{
				"owner":       {Type: sdk.TypeString, Required: true},
				"name":        newStringSchema(sdk.Schema{Computed: true, ConflictsWith: []string{"name_prefix", "serial"}}),
				"name_prefix": newStringSchema(sdk.Schema{ConflictsWith: []string{"name"}, ValidateFunc: validation.StringIsNotEmpty}),
				"serial":      newStringSchema(sdk.Schema{}),
				"file":        newStringSchema(sdk.Schema{ExactlyOneOf: sources}),
				"url":         newStringSchema(sdk.Schema{ExactlyOneOf: sources}),
				"user":        newStringSchema(sdk.Schema{}),
				"password":    newStringSchema(sdk.Schema{RequiredWith: []string{"user"}}),
				"rows":        newOptionalSchema(sdk.TypeInt, sdk.Schema{ValidateFunc: validation.IntAtLeast(1)}),
				"lit":         newOptionalSchema(sdk.TypeBool, sdk.Schema{Default: true}),
				"locked":      newOptionalSchema(sdk.TypeBool, sdk.Schema{Default: false}),
				"lid": newBlockSchema(sdk.TypeList, fields{
					"hinge":  newStringSchema(sdk.Schema{ConflictsWith: []string{"lid.0.magnet"}}),
					"magnet": newStringSchema(sdk.Schema{}),
					"colour": newStringSchema(sdk.Schema{Default: "red"}),
				}),
				"plaque": newOptionalSchema(sdk.TypeList, sdk.Schema{Computed: true, Elem: &sdk.Resource{Schema: fields{"words": newStringSchema(sdk.Schema{})}}}),
				// At this depth, an error's path ends in an arbitrary sibling.
				"a": newBlockSchema(sdk.TypeList, fields{"b": newBlockSchema(sdk.TypeList, fields{"c": newBlockSchema(sdk.TypeList, fields{
					"w": newStringSchema(sdk.Schema{}), "x": newStringSchema(sdk.Schema{}), "y": newStringSchema(sdk.Schema{RequiredWith: []string{"a.0.b.0.c.0.z"}}),
					"v": newStringSchema(sdk.Schema{RequiredWith: []string{"a.0.b.0.c.0.w"}, ValidateFunc: validation.StringIsNotEmpty}),
					"z": newStringSchema(sdk.Schema{ValidateFunc: validation.StringInSlice([]string{"on"}, false)}),
				})})}),
				// An error inside a set does not name its attribute.
				"bin": newBlockSchema(sdk.TypeSet, fields{
					"label": newStringSchema(sdk.Schema{}),
					"depth": newOptionalSchema(sdk.TypeInt, sdk.Schema{Default: 2, ValidateFunc: validation.IntAtLeast(1)}),
					"width": newOptionalSchema(sdk.TypeInt, sdk.Schema{}),
				}),
			}},
			"shop_door": {
				Schema: fields{"open": newOptionalSchema(sdk.TypeBool, sdk.Schema{Default: true})},
				CustomizeDiff: func(context.Context, *sdk.ResourceDiff, any) error {
					return errors.New("planning needs the network")
				},
			},
			"shop_till": {
				Schema: fields{"currency": newStringSchema(sdk.Schema{}), "float": newOptionalSchema(sdk.TypeInt, sdk.Schema{Default: 50})},
				CustomizeDiff: func(_ context.Context, d *sdk.ResourceDiff, _ any) error {
					if _, set := d.GetOk("currency"); !set {
						return errors.New("a till needs a currency")
					}
					return nil
				},
			},
			"shop_crate": {Schema: fields{
				"size": newStringSchema(sdk.Schema{ValidateFunc: func(any, string) ([]string, []error) { panic("a provider's bug") }}),
				"lid":  newBlockSchema(sdk.TypeList, fields{"nails": newOptionalSchema(sdk.TypeInt, sdk.Schema{ValidateFunc: validation.IntAtLeast(1)})}),
			}},
		},
	}
}

// startShopProvider returns the provider, and the schemas that Terraform would print for it.
func startShopProvider(t *testing.T) (p *Provider, config *schema.Resource, resources map[string]*schema.Resource) {
	t.Helper()
	binary, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	p = NewProvider(binary, startSandbox(t).BuildEnv())
	t.Cleanup(p.Close)

	resources = map[string]*schema.Resource{}
	for tfType, r := range newShopProvider().ResourcesMap {
		r.Schema["id"] = newStringSchema(sdk.Schema{Computed: true})
		resources[tfType] = &schema.Resource{Type: convertSchema(r.Schema)}
	}
	return p, &schema.Resource{Type: convertSchema(newShopProvider().Schema)}, resources
}

func startSandbox(t *testing.T) *Sandbox {
	t.Helper()
	sandbox, err := NewSandbox(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := sandbox.Close(); err != nil {
			t.Error(err)
		}
	})
	return sandbox
}

func convertSchema(members fields) schema.Type {
	kinds := map[sdk.ValueType]schema.Kind{
		sdk.TypeString: schema.String, sdk.TypeInt: schema.Number, sdk.TypeBool: schema.Bool,
		sdk.TypeList: schema.List, sdk.TypeSet: schema.Set,
	}
	var attributes []*schema.Attribute
	for name, s := range members {
		a := &schema.Attribute{Name: name, Type: schema.Type{Kind: kinds[s.Type]}, Required: s.Required, Computed: s.Computed}
		if nested, isBlock := s.Elem.(*sdk.Resource); isBlock {
			elem := convertSchema(nested.Schema)
			a.Elem, a.Block, a.Computed = &elem, true, false
		}
		attributes = append(attributes, a)
	}
	return schema.NewObject(attributes)
}
