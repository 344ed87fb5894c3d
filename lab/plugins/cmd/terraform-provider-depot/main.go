// Command terraform-provider-depot serves the test provider to OpenTofu and to the dynamic bridge.
package main

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/tfstate2pulumi/tfstate2pulumi/lab/plugins/depot"
)

// release is set by the linker.
var release = string(depot.Current)

func main() {
	provider := depot.NewProvider(depot.Release(release))
	if depot.IsRunAsAWS() {
		provider = depot.NewAWSProvider(false)
	}
	plugin.Serve(&plugin.ServeOpts{ProviderFunc: func() *schema.Provider { return provider }})
}
