package target

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// CheckUnmappedAttributes returns an error diagnostic if result would lose a value because its attribute is missing from the mapping.
// isConfigured specifies whether all of the object's arguments are known from the configuration.
func (t *Target) CheckUnmappedAttributes(address string, result *translate.Result, isConfigured bool) (diags diag.List) {
	// The state of an older provider has attributes that were dropped since, and the provider's upgrade reads those.
	isNewerState := t.isNewerThanMapping() && (!result.Incomplete || isOlder(t.header.Version, t.required.version))
	kind, paths := "configured", result.UnmappedArguments
	if paths == nil && isNewerState {
		// The configuration shows that any other stored value is not configured.
		kind, paths = "stored", slices.DeleteFunc(slices.Clone(result.UnknownValues), func(path string) bool {
			return isConfigured && !slices.ContainsFunc(result.Fallbacks, func(f report.Fallback) bool {
				return strings.HasPrefix(path, f.Argument+"[") || strings.HasPrefix(path, f.Argument+".")
			})
		})
	}
	if len(paths) > 0 {
		diags.Errorf(report.CodeUnmappedArgument, address, "The mapping of %s is missing the %s %s, which the program would lose. %s",
			t.describeMapping(), kind, phrase.FormatShortList(paths), t.findMappingRemedy())
	}
	return diags
}

// RejectUnmappedSetting rejects t and returns true if the setting name is missing from the mapping because Terraform runs a newer provider.
// It returns false for a removed setting. address is that of the provider configuration.
func (t *Target) RejectUnmappedSetting(address, name string) bool {
	if t.isNewerThanMapping() {
		t.Rejectf(report.CodeUnmappedArgument, "The mapping of %s is missing the setting %s of the provider %s, which the program would lose. %s",
			t.describeMapping(), name, address, t.findMappingRemedy())
	}
	return t.isNewerThanMapping()
}

func (t *Target) describeMapping() string {
	switch {
	case t.Mapping.Origin == mapping.Catalog:
		return "the built-in " + t.header.Source + " " + t.header.Version
	case t.Mapping.Origin == mapping.ProviderSchema && !t.IsDynamic():
		return "the built-in package " + t.Name + " " + t.header.PackageVersion
	default:
		return t.Name + " " + t.Version
	}
}

func (t *Target) findMappingRemedy() string {
	const dynamicRemedy = "Run `tofu init` in the Terraform directory, and pass --bridge dynamic --installed-providers."
	_, isPluginMissing := t.FindMissingPlugin()
	cause := ""
	switch {
	case t.isProviderVariant() && t.Mapping.Origin == mapping.Catalog:
		cause = "The mapping contains only what " + t.Terraform.Type + " shares with " + t.builtin.Sources[0].Type + ". "
	case t.isNewerThanMapping():
		cause = t.required.describeVersion() + ". "
	}
	switch {
	case t.UpgradesProvider() && cause == "":
		return t.required.describeVersion() + ", and the newer provider has dropped it. " +
			"Upgrade the provider in Terraform and apply first, or keep that version: " + dynamicRemedy
	case t.IsDynamic() && t.Mapping.Origin == mapping.Catalog:
		return cause + schemaRemedy
	case t.IsDynamic():
		return "Run `tofu providers schema -json > schema.json` in the Terraform directory, and pass --mapping schema.json."
	case isPluginMissing:
		return cause + t.formatInstallRemedy()
	case t.required.version == "" && t.Mapping.Origin == mapping.Catalog:
		return "No lock file specifies the provider version that Terraform runs. Run `tofu init` in the Terraform directory, and convert that directory."
	default:
		return dynamicRemedy
	}
}

func (t *Target) formatInstallRemedy() string {
	command := []string{"pulumi", "plugin", "install", "resource", t.Name, t.Version}
	if t.DownloadURL != "" {
		command = append(command, "--server", t.DownloadURL)
	}
	return "Run `" + phrase.FormatCommand(command...) + "`, and convert again. That implies --plugin " + t.Name + "@" + t.Version + "."
}

// ReportNewerProvider warns, once, that the state has attributes which only a newer provider than the mapping's can have written.
func (t *Target) ReportNewerProvider(attributes []string) {
	isReported := slices.ContainsFunc(t.Warnings, func(d report.Diagnostic) bool { return d.Is(report.CodeProviderNewer) })
	if !isReported {
		t.Warnings.Warnf(report.CodeProviderNewer, t.Terraform.Type, "The state has attributes such as %s, which are missing from the mapped %s. "+
			"They are kept for the provider, but programs cannot read them. %s",
			strings.Join(attributes, ", "), cmp.Or(t.header.Version, t.Version), t.findMappingRemedy())
	}
}
