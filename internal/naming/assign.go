// Package naming assigns each translated resource a URN, a parent, a provider and dependencies.
// Names come from a naming scheme, a name map, or the matching resource of a hand-written program.
package naming

import (
	"crypto/sha256"
	"fmt"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// Instance is a managed object of the state.
type Instance struct {
	Object *tfstate.Object
	// Resource has its Address, Type and values set by the caller. AssignNames sets the other fields.
	Resource *graph.Resource
	Provider *Provider
	// Omitted excludes the instance from the checkpoint. It is still named, so that names do not depend on which instances a run selects.
	Omitted bool
}

// Provider is a Terraform provider configuration.
type Provider struct {
	Config addr.ProviderConfig
	// LocalName is the provider's local name in the configuration.
	LocalName string
	Package   string
	// DefaultName is the engine's name for the package's default provider.
	DefaultName string
	// IsDefault is set for the configuration that maps to the default provider.
	IsDefault bool
	// AsDefault and AsExplicit are the provider's state as a default provider and as an explicit provider.
	AsDefault, AsExplicit graph.ProviderState
	// Resource is set by AssignNames.
	Resource *graph.Resource
}

// AssignInput is the input of AssignNames.
type AssignInput struct {
	Project, Stack string
	Scheme         Scheme
	Instances      []*Instance
	Providers      []*Provider
	// DataSources are used only to determine which modules exist and which labels are in use.
	DataSources []addr.Instance
	// Calls is keyed by module address without instance keys. It is nil if there is no configuration.
	Calls   map[string]symbolic.ModuleCall
	NameMap *NameMap
	// HasEmptyModules is set if the program also registers components for modules that contain only data sources.
	HasEmptyModules bool
	Outputs         secretjson.Text
	// Base contains the stack's existing resources.
	Base []*graph.Resource
}

type binder struct {
	AssignInput
	diags diag.List
	root  *graph.Resource
	// named lists every registered resource, in creation order.
	named      []*graph.Resource
	modules    map[string]*moduleScope
	calls      map[string]*moduleCall
	labels     map[string][]string
	components map[string]*graph.Resource
	providers  map[string]*providerBinding
	resources  map[string]*graph.Resource
	parents    []parentReference
	baseNames  map[string]bool
	// renamedOnCollision lists the resources that were renamed to their address because of a URN collision.
	renamedOnCollision []*graph.Resource
}

// AssignNames assigns each instance a name and a parent. It returns the stack's resources, the root first:
// the instances that are not omitted, with their parents and providers.
func AssignNames(in AssignInput) ([]*graph.Resource, diag.List) {
	b := &binder{
		AssignInput: in,
		root:        &graph.Resource{Kind: graph.Stack, Type: graph.StackType, Name: in.Project + "-" + in.Stack, Outputs: in.Outputs},
		modules:     map[string]*moduleScope{}, calls: map[string]*moduleCall{}, components: map[string]*graph.Resource{},
		providers: map[string]*providerBinding{}, resources: make(map[string]*graph.Resource, len(in.Instances)),
	}
	if b.NameMap == nil {
		b.NameMap = new(NameMap)
	}
	b.named = append(make([]*graph.Resource, 0, len(in.Instances)+len(in.Providers)+1), b.root)
	selected := []*graph.Resource{b.root}
	selected = append(selected, b.nameStandaloneComponents()...)
	b.nameProviders()
	b.nameInstances()
	for _, data := range in.DataSources {
		if component := b.resolveModule(data.Module).component; in.HasEmptyModules && in.NameMap == nil {
			selected = append(selected, component)
		}
	}
	b.resolveParents()
	b.checkNameMap()
	if b.diags.FirstError() != nil {
		return nil, b.diags
	}
	b.assignURNs()
	for _, instance := range in.Instances {
		b.copyIdentityToDeposed(instance)
	}
	b.resolveOmittedFromBase()
	for _, instance := range in.Instances {
		if !instance.Omitted {
			selected = append(selected, instance.Resource)
		}
	}
	resources := collectWithAncestors(selected)
	b.warnOfRenamedResources(resources)
	b.warnOfInferredTypes(resources)
	return resources, b.diags
}

func (b *binder) nameInstances() {
	for _, deposed := range []bool{false, true} {
		for _, instance := range b.Instances {
			r := instance.Resource
			if r.Delete != deposed {
				continue
			}
			entry := b.NameMap.Resources[r.Address]
			r.Provider = b.resolveProvider(instance, entry.Provider)
			if b.resources[r.Address] != nil {
				continue
			}
			enclosingModule := b.resolveModule(instance.Object.Addr.Module)
			r.Name, r.Parent = b.Scheme.formatResourceName(enclosingModule.name, instance.Object.Addr), enclosingModule.component
			b.registerResource(r, entry.Placement)
			b.resources[r.Address] = r
		}
	}
}

// copyIdentityToDeposed assigns a deposed object the name, URN and parent of its instance.
func (b *binder) copyIdentityToDeposed(instance *Instance) {
	r := instance.Resource
	if owner := b.resources[r.Address]; owner != r {
		r.Name, r.URN, r.Parent = owner.Name, owner.URN, owner.Parent
	}
}

// collectWithAncestors lists each new resource once, after its parent and its provider.
func collectWithAncestors(selected []*graph.Resource) []*graph.Resource {
	resources := make([]*graph.Resource, 0, len(selected))
	seen := make(map[*graph.Resource]bool, len(selected))
	var add func(r *graph.Resource)
	add = func(r *graph.Resource) {
		if r != nil && !seen[r] && !r.FromCheckpoint {
			seen[r] = true
			add(r.Parent)
			add(r.Provider)
			resources = append(resources, r)
		}
	}
	for _, r := range selected {
		add(r)
	}
	return resources
}

// deriveProviderID derives a UUID from urn, so that the output is deterministic.
func deriveProviderID(urn string) string {
	sum := sha256.Sum256([]byte(urn))
	sum[6], sum[8] = sum[6]&0x0f|0x80, sum[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
