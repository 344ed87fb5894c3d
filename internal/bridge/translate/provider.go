package translate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/blang/semver"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/outputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// Provider is one provider configuration: its settings, and the observations from its objects.
// The first value that is set for a setting takes precedence.
type Provider struct {
	// Address is the configuration's short address, such as "aws.east".
	Address string
	// Static is set under a statically bridged package.
	Static bool
	// PackageVersion is the static package's.
	PackageVersion string
	// IsUpgraded is set when Pulumi runs a newer version of the provider than Terraform did.
	IsUpgraded bool
	// IsOlderThanMapping is set when Pulumi runs the version that Terraform did, and the mapping describes a later one.
	IsOlderThanMapping bool
	// PulumiHCL is set when the program is Pulumi HCL.
	PulumiHCL bool
	// Files is nil without a configuration.
	Files Files
	// Scope is set by rules to the account and region within which IDs are unique, if they are known.
	Scope string
	Diags diag.List

	config     *schema.Plan
	rules      Rules
	settings   map[string]Setting
	observed   map[Observation]bool
	origins    map[string]Origin
	isResolved bool
}

// Setting is one input of a provider. The bridge stores every one as a string,
// JSON unless it is a string by type.
type Setting struct {
	Property string
	Text     string
	IsJSON   bool
	Secret   bool
	// overrides is set if the value most recently supplied differs from this one.
	overrides bool
}

// ErrUnknownSetting reports a name that is missing from the provider's schema.
var ErrUnknownSetting = errors.New("the provider has no such setting")

// ErrCredential reports a setting that was rejected because it contains a credential.
var ErrCredential = errors.New("the setting contains a credential")

// NewProvider returns a configuration with no settings.
func NewProvider(address string, config *schema.Plan, rules Rules) *Provider {
	return &Provider{
		Address: address, config: config, rules: rules,
		settings: map[string]Setting{}, observed: map[Observation]bool{}, origins: map[string]Origin{},
	}
}

// HasPackageSince reports whether a static package runs the provider, at the given version or a later one.
func (p *Provider) HasPackageSince(version string) bool {
	current, err := semver.Parse(p.PackageVersion)
	return p.Static && err == nil && current.GTE(semver.MustParse(version))
}

// IsCredential reports whether a setting, by its Terraform or Pulumi name, is a credential.
func (p *Provider) IsCredential(name string) bool {
	f := p.findField(name)
	return f != nil && schema.IsCredential(f)
}

func (p *Provider) findField(name string) *schema.Field {
	return cmp.Or(p.config.Root.Fields[name], p.config.Root.Properties[name])
}

// SetText sets the setting with the Terraform or Pulumi name to text, in the format of `pulumi config set`.
func (p *Provider) SetText(name, text string) error {
	f := p.findField(name)
	if f == nil {
		return ErrUnknownSetting
	}
	setting := Setting{Property: f.PulumiName(), Text: text, IsJSON: f.Shape.Scalar != schema.String, Secret: schema.IsCredential(f) || schema.ContainsURLPassword(text)}
	if setting.IsJSON {
		value := jsontext.Value(text)
		// The bridge re-encodes settings compactly, with sorted keys.
		if err := value.Format(jsontext.ReorderRawObjects(true), jsontext.EscapeForHTML(true)); err != nil {
			return fmt.Errorf("the value must be a JSON-encoded %s", f.Kind)
		}
		n, err := jsontree.Parse(value)
		if err != nil {
			return err
		}
		setting.Text, setting.Secret = string(value), setting.Secret || schema.ContainsCredential(n, f.Shape)
	}
	if first, known := p.settings[f.Name]; !known {
		p.settings[f.Name] = setting
	} else {
		first.overrides = first.Text != setting.Text
		p.settings[f.Name] = first
	}
	return nil
}

// SetTerraformValue sets the setting name to value, which is JSON in Terraform's shape. It returns ErrCredential for a credential.
func (p *Provider) SetTerraformValue(name string, value []byte) error {
	f := p.config.Root.Fields[name]
	if f == nil {
		return ErrUnknownSetting
	}
	n, err := jsontree.Parse(value)
	if err != nil || n.IsNull() {
		return err
	}
	if schema.IsCredential(f) || schema.ContainsCredential(n, f.Shape) {
		return ErrCredential
	}
	for _, rule := range p.rules.Setting {
		rule(p, name, n)
	}
	var w outputs.Writer
	text := w.WriteValue(n, f.Shape, nil).RemoveMarkers()
	if len(w.Diags)+len(w.Unknown) > 0 {
		return errors.New("the value does not match the provider's schema")
	}
	if translated, err := jsontree.Parse(text); err == nil && translated.Kind == jsontree.String {
		return p.SetText(name, translated.Text())
	}
	return p.SetText(name, string(text))
}

// ListSettingsWithSDKDefaults returns the settings, with those that a package's SDKs send when a program omits them.
func (p *Provider) ListSettingsWithSDKDefaults() []Setting {
	completed := Provider{config: p.config, settings: maps.Clone(p.settings)}
	for _, a := range p.config.Schema.Attributes {
		// An empty default is a placeholder for an environment variable, and would override it.
		if value, err := jsontree.Parse(a.Pulumi.Default); err == nil && !value.IsEmpty() {
			// The catalog's defaults match its schema, so SetText cannot fail.
			_ = completed.SetText(a.Name, value.Text())
		}
	}
	return completed.ListSettings()
}

// GetOverriddenProperty returns the property name of a setting if its most recently supplied value was overridden, and otherwise "".
func (p *Provider) GetOverriddenProperty(name string) string {
	if setting := p.settings[name]; setting.overrides {
		return setting.Property
	}
	return ""
}

// HasSetting reports whether a setting, by its Terraform name, is known.
func (p *Provider) HasSetting(name string) bool {
	_, known := p.settings[name]
	return known
}

// GetSettingText returns a setting by its Terraform name, or "" if it is unknown or secret.
func (p *Provider) GetSettingText(name string) string {
	if setting := p.settings[name]; !setting.Secret {
		return setting.Text
	}
	return ""
}

// ListSettings returns the settings, sorted by Terraform name.
func (p *Provider) ListSettings() []Setting {
	var settings []Setting
	for _, name := range slices.Sorted(maps.Keys(p.settings)) {
		settings = append(settings, p.settings[name])
	}
	return settings
}

// IsConfigurable reports whether the provider's schema has any settings.
func (p *Provider) IsConfigurable() bool { return len(p.config.Root.Fields) > 0 }

// AddObservations records the observations from one object.
func (p *Provider) AddObservations(observations []Observation) {
	for _, observation := range observations {
		p.observed[observation] = true
	}
}

// ListObservedValues returns the distinct observed values of topic, sorted.
func (p *Provider) ListObservedValues(topic string) []string {
	var values []string
	for observation := range p.observed {
		if observation.Topic == topic {
			values = append(values, observation.Value)
		}
	}
	slices.Sort(values)
	return values
}

// InferSetting sets the setting name to value, in Terraform's shape, unless it is already set, and adds a warning with evidence.
func (p *Provider) InferSetting(name string, value []byte, evidence string) {
	if p.DependsOnVariables(name) {
		p.checkVariableSetting(name, value, evidence)
		return
	}
	if _, known := p.settings[name]; known || p.SetTerraformValue(name, value) != nil {
		return
	}
	setting := p.settings[name]
	p.Diags = append(p.Diags, report.Diagnostic{
		Severity: report.SeverityWarning, Code: string(report.CodeProviderConfigInferred), Address: p.Address, Properties: []string{setting.Property},
		Message: fmt.Sprintf("%s is inferred to be %s, since %s. Set the same value on the program's provider.", setting.Property, setting.Text, evidence),
	})
}

// ResolveSettings runs the provider rules. All observations must have been added.
func (p *Provider) ResolveSettings() {
	for _, rule := range p.rules.Provider {
		rule(p)
	}
	p.isResolved = true
}

// MarkSecretCopies marks as secret each setting that contains one of secrets. Rules cannot read such a setting afterwards.
func (p *Provider) MarkSecretCopies(secrets *secretscan.Scanner) {
	for name, setting := range p.settings {
		setting.Secret = setting.Secret || secrets.ContainsSecret([]byte(setting.Text))
		p.settings[name] = setting
	}
}
