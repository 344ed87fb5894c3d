package target

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// resolveSource returns the provider's current registry address, from which the dynamic bridge downloads it.
func (t *Target) resolveSource() addr.Provider {
	source, present := t.Terraform, t.Mapping.Sources[0]
	if source.IsPublic() && !present.IsLegacy() && (source.IsLegacy() || source.Type == present.Type) {
		source.Namespace = present.Namespace
	}
	if source.IsLegacy() {
		source.Namespace = "hashicorp"
	}
	return source
}

// EncodeParameter returns the parameterization that specifies the provider for the dynamic bridge.
func (t *Target) EncodeParameter() []byte {
	value := graph.BridgeParameter{Includes: splitTypeList(t.Include), Excludes: splitTypeList(t.Exclude)}
	if addr.IsProviderPath(t.Provider) {
		value.Local.Path = t.Provider
	} else {
		value.Remote.URL, value.Remote.Version = t.Provider, t.Version
		// The bridge completes a short address as OpenTofu does.
		switch strings.Count(t.Provider, "/") {
		case 0:
			value.Remote.URL = addr.OpenTofuRegistry + "/hashicorp/" + t.Provider
		case 1:
			value.Remote.URL = addr.OpenTofuRegistry + "/" + t.Provider
		}
	}
	if t.Name != t.Terraform.Type {
		value.ProviderName = t.Name
	}
	return value.EncodeJSON()
}

func splitTypeList(filter string) []string {
	return strings.FieldsFunc(filter, func(r rune) bool { return r == ',' })
}

// includesType reports whether tfType passes the package's Include and Exclude filters.
func (t *Target) includesType(tfType string) bool {
	return t.Include == "" && t.Exclude == "" ||
		(t.Include == "" || slices.Contains(splitTypeList(t.Include), tfType)) && !slices.Contains(splitTypeList(t.Exclude), tfType)
}

// BuildPackageArguments returns the arguments of `pulumi package add` for the dynamic bridge.
func (t *Target) BuildPackageArguments() []string {
	arguments := []string{t.Provider}
	if !addr.IsProviderPath(t.Provider) {
		arguments = append(arguments, t.Version)
	}
	for _, flag := range [][2]string{{"--include", t.Include}, {"--exclude", t.Exclude}} {
		if flag[1] != "" {
			arguments = append(arguments, flag[:]...)
		}
	}
	if t.Name != t.Terraform.Type {
		arguments = append(arguments, "--provider-name", t.Name)
	}
	return arguments
}

// DecodeParameter sets the provider and its version from a result of EncodeParameter. It ignores the type filters.
func (t *Target) DecodeParameter(text []byte) {
	// Without a provider, the package counts as static.
	value, _ := graph.ParseBridgeParameter(text)
	t.Provider, t.Version = value.GetProviderSource(), cmp.Or(value.Remote.Version, t.Version)
	if value.ProviderName == "" {
		t.Terraform.Type = t.Name
	}
}

// firstWorkingBridge is the first release of the dynamic bridge that accepts a name's prefix, and a partly set inline rule.
const firstWorkingBridge = "1.1.4"

// CheckBridgeVersion returns an error diagnostic if the project's release of the dynamic bridge rejects inputs.
func (t *Target) CheckBridgeVersion(address string, plan *schema.Plan, inputs secretjson.Text) (diags diag.List) {
	if !t.IsDynamic() || !isOlder(t.BridgeVersion, firstWorkingBridge) {
		return nil
	}
	if attribute := translate.FindInputRejectedByOldBridge(plan, inputs); attribute != "" {
		diags.Errorf(report.CodeOldBridge, address, "%s %s rejects the argument %s. Specify %s or later in Pulumi.yaml or with --bridge-version, "+
			"and run `pulumi install`.", graph.DynamicBridgePlugin, t.BridgeVersion, attribute, firstWorkingBridge)
	}
	return diags
}
