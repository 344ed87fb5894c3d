// Package depot is a Terraform provider for tests, written with the plugin SDK.
// Its backend is a directory, with one JSON file for each object.
//
// Pulumi's statically bridged plugins are too large to build in a test. This
// provider substitutes for them: each of its attributes reproduces one behaviour that
// makes their state hard to convert.
package depot

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Release is a version of the provider.
type Release string

// The releases differ in the schema version of depot_crate.
const (
	Old     Release = "1.0.0"
	Current Release = "2.0.0"
)

// NewProvider returns the given release of the provider.
func NewProvider(release Release) *schema.Provider {
	crate := newCrateV1()
	if release == Old {
		crate = newCrateV0()
	}
	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"folder": {Type: schema.TypeString, Required: true},
		},
		ResourcesMap: map[string]*schema.Resource{
			"depot_crate":  crate,
			"depot_label":  newLabelResource(),
			"depot_script": newScriptResource(),
		},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			return store(getString(d, "folder")), nil
		},
	}
}

// wrapOperation adapts a function on the store to the SDK's untyped signature.
func wrapOperation(do func(*schema.ResourceData, store) error) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(_ context.Context, d *schema.ResourceData, configured any) diag.Diagnostics {
		s, ok := configured.(store)
		if !ok {
			return diag.Errorf("the provider is not configured")
		}
		return diag.FromErr(do(d, s))
	}
}

// getString returns a string attribute.
func getString(d *schema.ResourceData, name string) string {
	value, _ := d.Get(name).(string)
	return value
}
