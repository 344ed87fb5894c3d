// Package target resolves the Pulumi package that replaces a Terraform provider: its bridge, version and mapping.
package target

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// Target is the Pulumi package that replaces one Terraform provider.
type Target struct {
	report.Package
	Terraform addr.Provider
	Mapping   *mapping.Mapping
	// Problem is the error that prevents conversion of the provider's instances, or nil. Its Address is empty.
	Problem *report.Diagnostic
	// Warnings are reported only if one of the provider's instances is converted.
	Warnings diag.List

	header schema.CatalogHeader
	// builtin is the provider's catalog, or nil.
	builtin  *mapping.Mapping
	required requirement
	// explicitVersion is the provider version that a flag or the project specifies for the dynamic bridge.
	explicitVersion string
	// hasNoMatchingRelease is set if no known release of the static package contains the version that Terraform runs.
	hasNoMatchingRelease bool
}

// IsDynamic reports whether the dynamic bridge runs the provider.
func (t *Target) IsDynamic() bool { return t.Provider != "" }

// IsNative reports whether the engine itself is the provider.
func (t *Target) IsNative() bool { return t.Mapping.Origin == mapping.Native }

// GetPlugin returns the plugin that Pulumi requires for the target.
func (t *Target) GetPlugin() report.Plugin {
	if t.IsDynamic() {
		return report.Plugin{Name: graph.DynamicBridgePlugin, Version: t.BridgeVersion}
	}
	return report.Plugin{Name: t.Name, Version: t.Version}
}

// Rejectf sets t.Problem, unless it is already set.
func (t *Target) Rejectf(code report.Code, format string, args ...any) {
	if t.Problem == nil {
		problem := diag.New(report.SeverityError, code, "", format, args...)
		t.Problem = &problem
	}
}

// GetConfigPlan returns the plan of the provider's own settings.
func (t *Target) GetConfigPlan() (*schema.Plan, error) { return t.loadPlan("", 0) }

func (t *Target) loadPlan(tfType string, schemaVersion int) (*schema.Plan, error) {
	if t.IsDynamic() {
		return t.Mapping.GetPlanForVersion(tfType, t.Name, schemaVersion)
	}
	return t.Mapping.GetPlanForVersion(tfType, "", schemaVersion)
}

// GetPlan returns the plan of tfType, or an error diagnostic for address if the package does not support the type.
func (t *Target) GetPlan(tfType, address string) (*schema.Plan, diag.List) {
	return t.GetPlanForVersion(tfType, address, 0)
}

// GetPlanForVersion is GetPlan for an instance that is stored with schemaVersion.
func (t *Target) GetPlanForVersion(tfType, address string, schemaVersion int) (*schema.Plan, diag.List) {
	if t.Problem != nil {
		problem := *t.Problem
		problem.Address = address
		return nil, diag.List{problem}
	}
	var diags diag.List
	switch plan, err := t.loadPlan(tfType, schemaVersion); {
	case err != nil:
		diags.Errorf(report.CodeInvalidMapping, address, "%s cannot be converted: %v. Regenerate the mapping.", tfType, err)
	case plan == nil, plan.Schema.Token == "" && !t.IsDynamic() && t.Mapping.Origin == mapping.ProviderSchema:
		diags.Errorf(report.CodeUnmappedType, address, "The mapping of %s has no type %s. %s", t.describeMapping(), tfType, t.findMappingRemedy())
	case plan.Schema.Version != schema.UnknownVersion && schemaVersion > plan.Schema.Version:
		diags.Errorf(report.CodeStateTooNew, address, "The stored schema version %d is newer than version %d of %s, and providers cannot downgrade state. %s",
			schemaVersion, plan.Schema.Version, t.describeMapping(), t.findMappingRemedy())
	case !t.includesType(tfType):
		diags.Errorf(report.CodeUnmappedType, address,
			"The project's package %s filters %s out. Correct its parameters in Pulumi.yaml.", t.Name, tfType)
	case plan.Schema.Token == "" && t.IsDynamic():
		diags.Errorf(report.CodeUnmappedType, address,
			"The dynamic bridge rejects %s, whose name is missing the provider's prefix. Omit the resource with --exclude.", tfType)
	case plan.Schema.Token == "":
		diags.Errorf(report.CodeUnmappedType, address,
			"The package %s %s does not have %s. Use --bridge dynamic, which has every type.", t.Name, t.Version, tfType)
	default:
		return plan, nil
	}
	return nil, diags
}

// UpgradesOldState reports whether the package's bridge passes state of an old schema version to the provider unmodified.
func (t *Target) UpgradesOldState() bool {
	// This is the first release that always reads the raw state delta.
	const firstDeltaBridge = "3.116.0"
	return t.IsDynamic() || !isOlder(t.header.BridgeVersion, firstDeltaBridge)
}

// FormatDefaultProviderName returns the engine's resource name for the package's default provider.
func (t *Target) FormatDefaultProviderName() string {
	name := "default"
	if t.Version != "" {
		name += "_" + formatVersionSuffix(t.Version)
	}
	if t.DownloadURL != "" {
		name += "_" + tokens.IntoQName(t.DownloadURL).String()
	}
	return name
}

func formatVersionSuffix(version string) string {
	version, build, hasBuild := strings.Cut(version, "+")
	version = strings.Replace(version, "-", ".", 1)
	if hasBuild {
		version += "." + build
	}
	return strings.ReplaceAll(version, ".", "_")
}
