package providers

import (
	"slices"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// addCommonRules adds the rules that apply to every provider.
func addCommonRules(rules translate.Rules) translate.Rules {
	rules.Instance = append(slices.Clone(rules.Instance),
		convertCustomTimeouts, adjustPartialTimeouts, rebaseFileArguments, markGeneratedValues, overrideSDKDefaults, checkEnumValues, excludeCloudManagedAttributes, excludeConditionalAttributes, dropNullMapElements)
	rules.Setting = append(slices.Clone(rules.Setting), rebaseFileSettings)
	// Other providers have adopted the AWS provider's names for default tags.
	rules.MergedMaps = append(slices.Clone(rules.MergedMaps), translate.MergedMap{Source: "tags", Merged: "tags_all", RefreshAddsKeys: true})
	return rules
}

// convertCustomTimeouts converts a timeouts block to Pulumi's customTimeouts. A static package omits the block of a
// plugin SDK resource from its state and its inputs, so retaining it would cause a permanent diff.
func convertCustomTimeouts(in *translate.Instance) {
	block := in.Attribute("timeouts")
	if block.IsNull() {
		return
	}
	if a := in.Plan.Schema.Attribute("timeouts"); a == nil || !a.Pulumi.Absent {
		return
	}
	seconds := func(operation string) float64 {
		// Terraform has validated the duration; an unset one is zero.
		duration, _ := time.ParseDuration(block.GetMember(operation).Text())
		return duration.Seconds()
	}
	timeouts := graph.Timeouts{Create: seconds("create"), Update: seconds("update"), Delete: seconds("delete")}
	if timeouts != (graph.Timeouts{}) {
		in.SetTimeouts(timeouts)
		// The bridge reads the delete timeout from this option only, never from private data.
		in.Warnf(report.CodeCustomTimeouts, "The timeouts block became the customTimeouts option. Set that in the program too, "+
			"or the first `pulumi up` restores the provider's defaults without showing a change.")
	}
	in.SetAttribute("timeouts", jsontree.Node{})
}

// adjustPartialTimeouts handles a timeouts block that is an ordinary input and has an unset operation. Bridges before 3.135
// cannot store such a block, and fail any refresh or update that returns one. The plugin SDK stores the durations in private data
// and plans no change for the block alone, so the block is removed. The plugin framework would plan an update, so there it is retained.
func adjustPartialTimeouts(in *translate.Instance) {
	a := in.Plan.Schema.Attribute("timeouts")
	if a == nil || a.Kind != schema.Object || a.Pulumi.Absent {
		return
	}
	stored, configured := in.Attribute("timeouts"), in.GetArgument("timeouts")
	if configured != nil && configured.Kind == symbolic.List && len(configured.Children) == 1 {
		configured = &configured.Children[0]
	}
	var storedCount, configuredCount int
	for _, operation := range a.Attributes {
		if !stored.GetMember(operation.Name).IsNull() {
			storedCount++
		}
		if duration := configured.FindMember(operation.Name); duration != nil && duration.Kind != symbolic.Null {
			configuredCount++
		}
	}
	set, failing := configuredCount, "a refresh or an update"
	if configured == nil && !in.IsUnset("timeouts") {
		set = storedCount
	}
	if in.IsLegacySDK() {
		failing = "an update"
		if !stored.IsNull() && storedCount < len(a.Attributes) {
			in.SetAttribute("timeouts", jsontree.Node{})
		}
		if in.Configured != nil && set < len(a.Attributes) {
			in.SetArgument("timeouts", symbolic.Value{})
		}
	}
	isOmitted := in.ProgramIsGenerated && in.IsLegacySDK()
	if set > 0 && set < len(a.Attributes) && !isOmitted {
		in.WarnAboutProperty(report.CodePartialTimeouts, "timeouts", "Pulumi's bridge before 3.135 fails "+failing+" of a resource that sets only some timeouts. "+
			"In the program, set every member of %q or omit the block.")
	}
}

// overrideSDKDefaults makes the stored value an input where the package's SDKs would send another default, such as "Managed by Pulumi".
func overrideSDKDefaults(in *translate.Instance) {
	if !in.Provider.Static {
		return
	}
	for _, a := range in.Plan.Schema.Attributes {
		if !a.HasPackageDefault() || string(in.Attribute(a.Name).AppendTo(nil)) == string(a.Pulumi.Default) {
			continue
		}
		if in.GetArgument(a.Name) != nil {
			// The program sets the configured value.
			continue
		}
		in.SetInput(a.Name, true)
		in.WarnAboutProperty(report.CodeStateExplicitly, a.Name,
			"Pulumi's SDKs give %q a default of their own, which differs from the stored value. Set the stored value in the program, even if it is empty.")
	}
}

// dropNullMapElements removes the null elements of a map. The plugin framework distinguishes them from absent ones, but
// Pulumi's YAML and Go do not send them, so a program would preview an update, or a replacement if the map contains triggers.
func dropNullMapElements(in *translate.Instance) {
	if in.IsLegacySDK() || in.Provider.PulumiHCL {
		return
	}
	isNull := func(element jsontree.Node) bool { return element.IsNull() }
	for _, a := range in.Plan.Schema.Attributes {
		if a.Kind != schema.Map || a.ReadOnly || a.Block {
			continue
		}
		if n := in.Attribute(a.Name); slices.ContainsFunc(n.Elements(), isNull) && n.Kind == jsontree.Object {
			in.SetAttribute(a.Name, jsontree.Node{Kind: n.Kind, Children: slices.DeleteFunc(slices.Clone(n.Children), isNull)})
		}
	}
}
