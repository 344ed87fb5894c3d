//go:build e2e

package e2e

import (
	"encoding/json"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// sdk replaces, in an inline program, the SDK that `pulumi package add` generates. err is the first error.
type sdk struct {
	ctx                       *pulumi.Context
	name, version, packageRef string
	err                       error
}

// sdkResource has every output that the inline programs read.
type sdkResource struct {
	pulumi.CustomResourceState
	Result   pulumi.AnyOutput `pulumi:"result"`
	Name     pulumi.AnyOutput `pulumi:"name"`
	ARN      pulumi.AnyOutput `pulumi:"arn"`
	PublicIP pulumi.AnyOutput `pulumi:"publicIp"`
}

func newSDK(ctx *pulumi.Context, name, version string) *sdk {
	s := &sdk{ctx: ctx, name: name, version: version}
	parameter, err := json.Marshal(map[string]map[string]string{"remote": {"url": registry + name, "version": version}})
	s.recordError(err)
	registered, err := ctx.RegisterPackage(&pulumirpc.RegisterPackageRequest{
		Name: "terraform-provider", Version: harness.BridgeVersion,
		Parameterization: &pulumirpc.Parameterization{Name: name, Version: version, Value: parameter},
	})
	s.recordError(err)
	s.packageRef = registered.GetRef()
	return s
}

func (s *sdk) recordError(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *sdk) registerWithPackage(token, name string, inputs pulumi.Map, r pulumi.Resource, options ...pulumi.ResourceOption) {
	s.recordError(s.ctx.RegisterPackageResource(token, name, inputs, r, s.packageRef, append(options, pulumi.Version(s.version))...))
}

func (s *sdk) registerProvider(name string, settings pulumi.Map) pulumi.ProviderResource {
	var provider pulumi.ProviderResourceState
	s.registerWithPackage("pulumi:providers:"+s.name, name, settings, &provider)
	return &provider
}

func (s *sdk) registerResource(token, name string, inputs pulumi.Map, options ...pulumi.ResourceOption) *sdkResource {
	var r sdkResource
	s.registerWithPackage(s.name+":index/"+token, name, inputs, &r, options...)
	return &r
}

// registerComponent returns the option that makes the new component a resource's parent.
func (s *sdk) registerComponent(token, name string, options ...pulumi.ResourceOption) pulumi.ResourceOption {
	var component pulumi.ResourceState
	s.recordError(s.ctx.RegisterComponentResource(token, name, &component, options...))
	return pulumi.Parent(&component)
}
