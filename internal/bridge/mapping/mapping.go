// Package mapping loads a provider's resource schemas from a catalog, bridge JSON or a provider schema, and compiles them into plans.
package mapping

import (
	"cmp"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// Origin is the source format of a mapping.
type Origin string

// The origins.
const (
	// Catalog mappings support both a static package and the dynamic bridge.
	Catalog Origin = "catalog"
	// BridgeJSON mappings support only the package that generated them.
	BridgeJSON Origin = "bridge"
	// ProviderSchema mappings support the dynamic bridge.
	ProviderSchema Origin = "schema"
	// Native mappings describe resources that are built into the Pulumi engine.
	Native Origin = "native"
)

// Store decodes a provider's schemas. Each call returns a fresh copy.
type Store interface {
	Header() (schema.CatalogHeader, error)
	Config() (*schema.Resource, error)
	// Resource returns nil if tfType is missing from the store.
	Resource(tfType string) (*schema.Resource, error)
	Types() []string
}

// ProviderMetadata is the built-in metadata of a provider, which is independent of the mapping's origin.
type ProviderMetadata struct {
	// Sources are the provider's addresses, the current one first.
	Sources []addr.Provider
	Rules   translate.Rules
	// Offline providers access no cloud account, so they require no configuration.
	Offline bool
	// Stateless providers' resources exist only in state: deleting one has no external effect.
	Stateless bool
	// Defaults maps each attribute of merged tags or labels to the Pulumi provider setting that supplies the default ones.
	Defaults map[string]string
	// DynamicOnly is the reason that the Pulumi package of the same name is incompatible with the provider's state, or "".
	DynamicOnly string
	// AddValidation adds to r the constraints that the provider enforces and the catalog's probes do not detect. It may be nil.
	AddValidation func(tfType string, r *schema.Resource)
	// ListReleases returns the known releases of a static package, in ascending order. It may be nil.
	ListReleases func(packageName string) []Release
}

// Release is a version of a static package, and the version of the Terraform provider that it contains.
type Release struct{ PackageVersion, ProviderVersion string }

// MatchesProvider reports whether provider matches one of Sources.
func (k *ProviderMetadata) MatchesProvider(provider addr.Provider) bool {
	return slices.ContainsFunc(k.Sources, provider.Matches)
}

// Mapping describes one provider. It is safe for concurrent use.
type Mapping struct {
	ProviderMetadata
	Origin Origin
	Store  Store
	// BuiltinCatalog supplies probed metadata to a mapping whose Origin is not Catalog. It may be nil.
	BuiltinCatalog Store
	// HasDynamicFormat is set for bridge JSON that the dynamic bridge could have written.
	HasDynamicFormat bool

	plans parallel.OnceMap[planKey, *schema.Plan]
}

type planKey struct {
	tfType, dynamicPackage string
	// isStateNewer is set for state whose schema version is newer than the catalog's.
	isStateNewer bool
}

// GetPlan returns the plan of tfType, or nil if the mapping has no such type. An empty tfType selects the provider's configuration.
// dynamicPackage is the package name under the dynamic bridge, or "" for the static package.
func (m *Mapping) GetPlan(tfType, dynamicPackage string) (*schema.Plan, error) {
	return m.getCachedPlan(planKey{tfType: tfType, dynamicPackage: dynamicPackage})
}

// GetPlanForVersion is GetPlan for state that is stored with schemaVersion.
func (m *Mapping) GetPlanForVersion(tfType, dynamicPackage string, schemaVersion int) (*schema.Plan, error) {
	plan, err := m.GetPlan(tfType, dynamicPackage)
	if plan == nil || m.Origin != BridgeJSON || m.BuiltinCatalog == nil || schemaVersion <= plan.Schema.Version {
		return plan, err
	}
	return m.getCachedPlan(planKey{tfType: tfType, dynamicPackage: dynamicPackage, isStateNewer: true})
}

func (m *Mapping) getCachedPlan(key planKey) (*schema.Plan, error) {
	return m.plans.Get(key, func() (*schema.Plan, error) { return m.compilePlan(key) })
}

// loadSchema returns the schema of tfType, or of the provider's configuration if tfType is empty.
func loadSchema(store Store, tfType string) (*schema.Resource, error) {
	if tfType != "" {
		return store.Resource(tfType)
	}
	resource, err := store.Config()
	return cmp.Or(resource, &schema.Resource{Type: schema.Type{Kind: schema.Object}}), err
}

func (m *Mapping) compilePlan(key planKey) (*schema.Plan, error) {
	resource, err := loadSchema(m.Store, key.tfType)
	if resource == nil || err != nil {
		return nil, err
	}
	if key.dynamicPackage != "" && (m.Origin == Catalog || m.Origin == ProviderSchema) {
		resource.UseDynamicBridge(key.dynamicPackage, key.tfType)
	}
	if key.dynamicPackage == "" && key.tfType != "" && m.Origin == BridgeJSON {
		addImplicitAttributes(resource)
	}
	if key.dynamicPackage == "" && m.Origin == ProviderSchema && m.BuiltinCatalog != nil {
		if err := m.addStaticNames(resource, key.tfType); err != nil {
			return nil, err
		}
	}
	if m.BuiltinCatalog != nil {
		if err := m.mergeCatalog(resource, key); err != nil {
			return nil, err
		}
	}
	if m.AddValidation != nil {
		m.AddValidation(key.tfType, resource)
	}
	addPrefixConflicts(resource)
	return schema.Compile(resource), nil
}

// addPrefixConflicts adds the conflict between X and X_prefix, which is common to all providers, to a schema that was not probed.
func addPrefixConflicts(r *schema.Resource) {
	if r.ZerosProbed {
		return
	}
	for _, a := range r.Attributes {
		if !a.Computed || a.ReadOnly || a.Kind != schema.String || slices.Contains(a.Conflicts, a.Name+"_prefix") {
			continue
		}
		if prefix := r.Attribute(a.Name + "_prefix"); prefix != nil && prefix.Kind == schema.String && !prefix.Required {
			a.Conflicts = append(a.Conflicts, prefix.Name)
			prefix.Conflicts = append(prefix.Conflicts, a.Name)
		}
	}
}
