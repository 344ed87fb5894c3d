// Package providerconfig resolves the settings of each Terraform provider configuration, and encodes them as Pulumi provider state.
package providerconfig

import (
	"cmp"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// Config is one Terraform provider configuration.
type Config struct {
	Source addr.ProviderConfig
	// Address is the short address, such as "aws.east". LocalName is the provider's local name in the configuration.
	Address, LocalName string
	Target             *target.Target
	// IsDefault is set for the configuration that maps to the package's default provider.
	IsDefault bool
	// Settings is nil if Target.Problem is set.
	Settings *translate.Provider
	// Extra are the package-specific stack settings, which are not in the provider's schema.
	Extra []translate.Setting

	block *symbolic.ProviderBlock
}

// GetOrigins returns an Object of the provider block's arguments, or nil if there is no block.
func (c *Config) GetOrigins() *symbolic.Value {
	if c.block == nil {
		return nil
	}
	return &c.block.Origins
}

// Input contains the arguments of Configure.
type Input struct {
	Objects []tfstate.Object
	Targets *target.Resolver
	// Overrides take precedence over StackConfig, and that over Blocks.
	Overrides   []Override
	StackConfig map[string]string
	Blocks      []symbolic.ProviderBlock
	// HasFiles is set if the Terraform configuration was read, so that Blocks is complete.
	HasFiles bool
	// IsDefault reports whether a root variable had only its default.
	IsDefault func(variable string) bool
	// PulumiHCL is set when the program is Pulumi HCL.
	PulumiHCL bool
	// Files resolves the file paths in Blocks.
	Files translate.Files
}

// Override is one setting from --provider-config.
type Override struct {
	Provider, Name, Value string
	// Optional suppresses the error for a state that has no such provider configuration.
	Optional bool
}

// Configs are the provider configurations of a state.
type Configs struct {
	// All are in the order of their first objects.
	All []*Config

	bySource map[*addr.ProviderConfig]*Config
}

// GetByObject returns the configuration of a managed object.
func (c Configs) GetByObject(object *tfstate.Object) *Config { return c.bySource[object.Provider] }

// Configure returns the configurations of a state's managed objects.
func Configure(in Input) (Configs, diag.List) {
	configs := collectConfigs(in)
	selectDefaultProviders(configs.All, in)
	diags := applyOverrides(configs.All, in.Overrides)
	for _, c := range configs.All {
		if c.Settings != nil {
			c.applyStackConfig(in.StackConfig)
			c.applyBlock(in)
		}
	}
	return configs, diags
}

func collectConfigs(in Input) Configs {
	// Two publishers' providers can share a short address.
	type key struct {
		address string
		target  *target.Target
	}
	known := map[key]*Config{}
	configs := Configs{bySource: map[*addr.ProviderConfig]*Config{}}
	for i := range in.Objects {
		source := in.Objects[i].Provider
		if in.Objects[i].Addr.Data || configs.bySource[source] != nil {
			continue
		}
		k := key{source.String(), in.Targets.GetTarget(source.Provider)}
		if known[k] == nil {
			known[k] = newConfig(*source, k.target, in)
			configs.All = append(configs.All, known[k])
		}
		configs.bySource[source] = known[k]
	}
	return configs
}

func newConfig(source addr.ProviderConfig, t *target.Target, in Input) *Config {
	c := &Config{Source: source, Address: source.String(), LocalName: source.Provider.Type, Target: t}
	for i, block := range in.Blocks {
		provider, err := addr.ParseProvider(cmp.Or(block.Source, block.Name))
		hasAlias := block.Alias == source.Alias && (block.Key == "" || block.Key == source.Key.String())
		if err == nil && provider.Matches(source.Provider) && hasAlias && block.Module == source.Module.Call() {
			c.block, c.LocalName = &in.Blocks[i], block.Name
		}
	}
	if t.Problem != nil {
		return c
	}
	plan, err := t.GetConfigPlan()
	if err != nil {
		t.Rejectf(report.CodeInvalidMapping, "The mapping of %s cannot be used: %v. Regenerate the mapping.", t.Terraform, err)
		return c
	}
	c.Settings = translate.NewProvider(c.Address, plan, t.Mapping.Rules)
	c.Settings.Static, c.Settings.PulumiHCL = !t.IsDynamic(), in.PulumiHCL
	c.Settings.Files, c.Settings.IsOlderThanMapping = in.Files, t.KeepsOlderVersion()
	c.Settings.PackageVersion, c.Settings.IsUpgraded = t.Version, t.UpgradesProvider()
	return c
}

// selectDefaultProviders selects the configuration that maps to each package's default provider.
func selectDefaultProviders(configs []*Config, in Input) {
	// google comes before google-beta, which shares its package.
	ordered := slices.SortedStableFunc(slices.Values(configs), func(a, b *Config) int { return cmp.Compare(a.Address, b.Address) })
	owners := map[string]*Config{}
	for _, c := range ordered {
		if c.Settings == nil {
			continue
		}
		t, owner := c.Target, owners[c.Target.Name]
		if owner != nil && owner.Target != t && owner.Target.Mapping != t.Mapping && (t.IsDynamic() || owner.Target.IsDynamic()) {
			t.Rejectf(report.CodePackageClash, "%s and %s would both be the Pulumi package %q. Add one to the project with "+
				"`pulumi package add terraform-provider SOURCE VERSION -- --provider-name NAME`, and pass --to.", owner.Target.Terraform, t.Terraform, t.Name)
		}
		if c.Source.IsDefault() && (owner == nil || !owner.IsDefault) && !c.isExplicitInHCL(in) {
			c.IsDefault, owners[c.Target.Name] = true, c
		} else if owner == nil {
			owners[c.Target.Name] = c
		}
	}
}

// isExplicitInHCL reports whether Pulumi HCL registers a provider for an unaliased configuration: it does for each block.
func (c *Config) isExplicitInHCL(in Input) bool {
	if !in.PulumiHCL || c.Target.IsNative() {
		return false
	}
	if in.HasFiles {
		return c.block != nil
	}
	if !c.Settings.IsConfigurable() {
		return false
	}
	c.Settings.Diags.Warnf(report.CodeProviderBlockAssumed, c.Address,
		"The state does not record whether a provider block exists, so one is assumed. Pass --config with the Terraform directory.")
	return true
}
