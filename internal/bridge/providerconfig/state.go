package providerconfig

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// ListAllSettings returns the provider's settings, followed by the package-specific ones.
func (c *Config) ListAllSettings() []translate.Setting {
	return slices.Concat(c.Settings.ListSettings(), c.Extra)
}

// BuildDefaultState returns the state that the engine stores for the configuration as a default provider.
func (c *Config) BuildDefaultState() graph.ProviderState {
	return buildProviderState(c.Target, c.Target.Version, c.ListAllSettings())
}

// BuildExplicitState returns the state that the engine stores for an explicit provider that a program in runtime declares.
func (c *Config) BuildExplicitState(runtime string) graph.ProviderState {
	t := c.Target
	switch {
	case !t.IsDynamic():
		return buildProviderState(t, t.Version, c.Settings.ListSettingsWithSDKDefaults())
	case slices.Contains([]string{"", "yaml", "nodejs", "bun", "python", "hcl"}, runtime) || c.Settings.PulumiHCL:
		// These runtimes send no version, so the engine uses the plugin's.
		return buildProviderState(t, t.BridgeVersion, c.Settings.ListSettings())
	default:
		return buildProviderState(t, t.Version, c.Settings.ListSettings())
	}
}

func buildProviderState(t *target.Target, version string, settings []translate.Setting) graph.ProviderState {
	if t.IsNative() {
		return graph.ProviderState{}
	}
	var object secretjson.Object
	for _, setting := range settings {
		value := secretjson.Text(jsontree.AppendString(nil, setting.Text))
		if setting.Secret {
			value = secretjson.MarkSecret(value)
		}
		object.Add(setting.Property, value)
	}
	object.AddString("version", version)
	outputs := object.Text()

	var internal secretjson.Object
	if t.IsDynamic() {
		internal.AddString("name", graph.DynamicBridgePlugin)
		internal.AddString("parameterization", base64.StdEncoding.EncodeToString(t.EncodeParameter()))
		internal.AddString("version", t.BridgeVersion)
	}
	if t.DownloadURL != "" {
		internal.AddString("pluginDownloadURL", t.DownloadURL)
	}
	object.Add("__internal", internal.Text())
	return graph.ProviderState{Inputs: object.Text(), Outputs: outputs}
}

// ParseProviderInputs returns the package and the settings of a provider resource in a checkpoint. t.Mapping is nil.
func ParseProviderInputs(token string, inputs secretjson.Text) (t *target.Target, settings []translate.Setting) {
	stored := inputs.Parse()
	internal := stored.GetMember("__internal")
	t = &target.Target{Package: report.Package{
		Name: token[strings.LastIndex(token, ":")+1:], Version: stored.GetMember("version").Text(), DownloadURL: internal.GetMember("pluginDownloadURL").Text(),
	}}
	if parameter, err := base64.StdEncoding.DecodeString(internal.GetMember("parameterization").Text()); err == nil && len(parameter) > 0 {
		t.BridgeVersion = internal.GetMember("version").Text()
		t.DecodeParameter(parameter)
	}
	for _, input := range stored.Elements() {
		if name, text := string(input.Name()), secretjson.UnwrapSecret(&input).Text(); name != "version" && name != "__internal" {
			// The bridge stores every setting as a string.
			isJSON := text == "true" || text == "false" || strings.IndexAny(text, "[{") == 0 && jsontext.Value(text).IsValid()
			settings = append(settings, translate.Setting{Property: name, Text: text, IsJSON: isJSON, Secret: secretjson.IsEnvelope(&input)})
		}
	}
	return t, settings
}
