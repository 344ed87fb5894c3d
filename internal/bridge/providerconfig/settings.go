package providerconfig

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
)

func applyOverrides(configs []*Config, overrides []Override) diag.List {
	var diags diag.List
	// Iterate backward: the last repeated flag takes precedence, and SetText keeps the first value.
	for _, setting := range slices.Backward(overrides) {
		i := slices.IndexFunc(configs, func(c *Config) bool { return c.Address == setting.Provider })
		switch {
		case len(configs) == 0, i < 0 && setting.Optional:
		case i < 0:
			addresses := make([]string, len(configs))
			for j, c := range configs {
				addresses[j] = c.Address
			}
			diags.Errorf(report.CodeProviderConfig, setting.Provider,
				"--provider-config specifies this provider, but the state's provider configurations are: %s.", strings.Join(addresses, ", "))
		case configs[i].Settings != nil:
			if err := configs[i].Settings.SetText(setting.Name, setting.Value); err != nil {
				diags.Errorf(report.CodeProviderConfig, setting.Provider, "--provider-config cannot set %q: %v.", setting.Name, err)
			}
			configs[i].Settings.SetOrigin(setting.Name, translate.Origin{IsFlag: true})
		}
	}
	return diags
}

// applyStackConfig configures a default provider as the engine will.
func (c *Config) applyStackConfig(stackConfig map[string]string) {
	if !c.IsDefault {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(stackConfig)) {
		name, hasPackagePrefix := strings.CutPrefix(key, c.Target.Name+":")
		if !hasPackagePrefix || name == "version" || c.Target.IsNative() {
			continue
		}
		value := stackConfig[key]
		if err := c.Settings.SetText(name, value); errors.Is(err, translate.ErrUnknownSetting) {
			c.Extra = append(c.Extra, translate.Setting{Property: name, Text: value})
		} else if err != nil {
			c.Settings.Diags.Warnf(report.CodeProviderConfig, c.Address, "The stack's %s was not copied: %v. Correct it with `pulumi config set`.", key, err)
		} else {
			c.Settings.SetOrigin(name, translate.Origin{StackKey: key})
		}
	}
}

// applyBlock copies the provider block's settings, but never its credentials.
func (c *Config) applyBlock(in Input) {
	if c.block == nil {
		return
	}
	var credentials, unknown []string
	for _, name := range slices.Sorted(maps.Keys(c.block.Settings)) {
		wasGiven := c.Settings.HasSetting(name)
		err := c.Settings.SetTerraformValue(name, []byte(c.block.Settings[name]))
		switch property, variables := c.Settings.GetOverriddenProperty(name), c.block.Variables[name]; {
		case errors.Is(err, translate.ErrCredential):
			credentials = append(credentials, name)
		case errors.Is(err, translate.ErrUnknownSetting) && c.Target.RejectUnmappedSetting(c.Address, name):
		case err != nil:
			unknown = append(unknown, name)
		case c.IsDefault && in.StackConfig[c.Target.Name+":"+property] != "":
			c.Settings.Diags.Warnf(report.CodeProviderConflict, c.Address, "The stack's %s:%s differs from the provider block's %s. "+
				"Check that both select the same account and region, or correct it with `pulumi config set`.", c.Target.Name, property, name)
		case !wasGiven && variables != nil:
			defaults := slices.DeleteFunc(slices.Clone(variables), func(name string) bool { return !in.IsDefault(name) })
			c.Settings.SetOrigin(name, translate.Origin{Variables: variables, Defaults: defaults})
		}
	}
	for _, name := range c.block.Unevaluated {
		if c.Settings.IsCredential(name) {
			credentials = append(credentials, name)
		} else if !c.Settings.HasSetting(name) {
			unknown = append(unknown, name)
		}
	}
	if credentials != nil {
		c.Settings.Diags.Warnf(report.CodeCredentialsNotCopied, c.Address, "The provider's credentials (%s) are never copied. "+
			"Pass them to Pulumi through the environment or `pulumi config set --secret`.", strings.Join(credentials, ", "))
	}
	if unknown != nil {
		c.Settings.Diags.Warnf(report.CodeProviderConfigUnevaluated, c.Address,
			"The provider's %s cannot be evaluated from the configuration, or does not match the schema. "+
				"Pass --provider-config '%s:NAME=VALUE', and set the same value on the program's provider.", strings.Join(unknown, ", "), c.Address)
	}
}

// ListDiagnostics returns the diagnostics to report for a configuration that has converted resources.
func (c *Config) ListDiagnostics() diag.List {
	diags := c.Settings.Diags
	if len(c.Settings.ListSettings())+len(c.Extra) == 0 && c.Settings.IsConfigurable() && !c.Target.Mapping.Offline && c.block == nil {
		diags.Warnf(report.CodeProviderConfigUnknown, c.Address, "The provider's settings are unknown, so a refresh or destroy before the first "+
			"`pulumi up` would read account and region from the environment. "+
			"Run those with --run-program, or pass --provider-config '%s:NAME=VALUE'.", c.Address)
	}
	return diags
}
