package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// Change is an update or a replacement of one resource.
type Change struct {
	preview.Step
	// Unignored are the ignoreChanges paths that the report specifies and the program is missing.
	Unignored []string
	Mappings  mapping.Set
	// IsFromConfig is set if the new inputs were evaluated directly from the Terraform configuration, not by a program.
	IsFromConfig bool
}

// GetAttributeName returns the Terraform attribute name of property, as the raw state delta of old records it.
func GetAttributeName(old *preview.State, property string) string {
	renamed := old.Outputs.GetMember("__pulumi_raw_state_delta").GetMember("obj").GetMember("renamed")
	return cmp.Or(renamed.GetMember(property).Text(), schema.ToSnakeCase(property))
}

// ListFindings returns a finding for each property that causes the change, and always at least one.
func (c Change) ListFindings() []Finding {
	listed, unexplained := c.Diffs, Finding{Code: report.CodeChanged, Cause: "The resource will be updated."}
	if c.Op == preview.Replace {
		listed, unexplained = c.Keys, Finding{Code: report.CodeReplaced, Cause: "The resource will be replaced."}
	}
	var findings []Finding
	for _, property := range c.listCausalProperties(listed) {
		findings = append(findings, c.explainProperty(property))
	}
	if findings == nil {
		unexplained.Remedy = "Run `pulumi preview --diff` for the cause."
		return []Finding{unexplained}
	}
	return findings
}

// NewProviderFinding returns the finding for a change to a provider resource.
func (c Change) NewProviderFinding() Finding {
	settings := cmp.Or(strings.Join(ListChangedSettings(c.Step), ", "), "settings")
	return Finding{
		Code:   report.CodeProviderMismatch,
		Cause:  fmt.Sprintf("The program's provider %q differs from the checkpoint's in its %s.", preview.ParseURNName(c.URN), settings),
		Remedy: "Configure the program's provider with the Terraform provider's settings, or convert again with --config, --provider-config or --match.",
	}
}

// getDefaultsSetting returns the provider setting that is merged into property, such as default tags, or "".
func (c Change) getDefaultsSetting(property string) string {
	return c.Mappings.FindDefaultsSetting(GetAttributeName(c.Old, property))
}

// listCausalProperties returns the properties of listed that cause the change. Providers also list derived ones, such as a computed ARN.
func (c Change) listCausalProperties(listed []string) []string {
	all := listRootProperties(listed)
	var changedInputs []string
	for _, property := range all {
		if !preview.EqualValues(c.Old.Inputs.GetMember(property), c.New.Inputs.GetMember(property)) && c.getDefaultsSetting(property) == "" {
			changedInputs = append(changedInputs, property)
		}
	}
	if changedInputs != nil {
		return changedInputs
	}
	if merged := slices.IndexFunc(all, func(property string) bool { return c.getDefaultsSetting(property) != "" }); merged >= 0 {
		return all[merged : merged+1]
	}
	return preferProperties(all, c.isInput)
}

// ListDriftedProperties returns the properties that an update or a replacement after a refresh would revert.
func (c Change) ListDriftedProperties() []string {
	paths := c.Diffs
	if c.Op == preview.Replace {
		paths = c.Keys
	}
	unmerged := preferProperties(listRootProperties(paths), func(property string) bool { return c.getDefaultsSetting(property) == "" })
	return preferProperties(unmerged, c.isInput)
}

func (c Change) isInput(property string) bool {
	return !c.Old.Inputs.GetMember(property).IsNull() || !c.New.Inputs.GetMember(property).IsNull()
}

func listRootProperties(paths []string) (properties []string) {
	seen := map[string]bool{}
	for _, path := range paths {
		if property := preview.GetRootProperty(path); !seen[property] {
			seen[property], properties = true, append(properties, property)
		}
	}
	return properties
}

// preferProperties returns the properties that satisfy isPreferred, or all of them if none does.
func preferProperties(properties []string, isPreferred func(string) bool) []string {
	if !slices.ContainsFunc(properties, isPreferred) {
		return properties
	}
	return slices.DeleteFunc(slices.Clone(properties), func(property string) bool { return !isPreferred(property) })
}

func (c Change) explainProperty(property string) Finding {
	f := Finding{Code: report.CodeChanged, Field: GetAttributeName(c.Old, property), Property: property}
	effect := "updated"
	if c.Op == preview.Replace {
		f.Code, effect = report.CodeCreationOnly, "replaced"
	}
	stored, desired := c.Old.Outputs.GetMember(property), c.New.Inputs.GetMember(property)
	ignored := slices.IndexFunc(c.Unignored, func(path string) bool { return preview.GetRootProperty(path) == property })
	switch setting := c.getDefaultsSetting(property); {
	case desired.ContainsFunc(isStringifiedOutput):
		f.Code, f.Cause = report.CodeConverterFault, "The program converts an output to a string, which yields an error message, as `pulumi convert` does inside a module"
		f.Remedy = "Build that string with pulumi.interpolate, or Output.concat in Python. Do not ignore the change."
	case hasCamelCasedKey(c.Old.Inputs.GetMember(property), desired):
		f.Code, f.Cause = report.CodeConverterFault, "The program has a map's keys in camel case, as `pulumi convert` writes them"
		f.Remedy = "Write the keys as in the Terraform configuration. Do not ignore the change."
	case ignored >= 0:
		f.Code, f.Cause = report.CodeMissingIgnoreChanges, "Terraform ignored changes to the attribute, or cannot read its actual value"
		f.Remedy = fmt.Sprintf("Add %q to the resource's ignoreChanges.", c.Unignored[ignored])
	case preview.IsAutoName(preview.ParseURNName(c.URN), desired):
		f.Code, f.Cause = report.CodeAutoName, "The program omits the property, and Pulumi generates a new name"
		f.Remedy = fmt.Sprintf("Set %s to the stored name in the program.", property)
	case setting != "":
		f.Code, f.Cause = report.CodeDefaultTags, "The provider's default tags or labels differ from the Terraform provider's"
		f.Remedy = fmt.Sprintf("Set the same %s on the program's provider. If they already match, Terraform plans this change too: apply it there first.", setting)
	case desired.ContainsFunc(preview.IsUnknown):
		f.Code, f.Cause = report.CodeChanged, "The property depends on a resource that will be created or replaced"
		f.Remedy = "Fix that resource's finding first."
	case stored.IsNull() && desired.IsNull():
		f.Cause = "The provider sets a default for the attribute, which is missing from the state, as when another version of the provider wrote the state"
		f.Remedy = "Convert again with the version that Terraform ran (--provider-version), or apply with the newer one in Terraform first."
	case !c.isInput(property):
		f.Cause = "The property is not an input, but the provider plans a different value for it"
		f.Remedy = "If `tofu plan` shows the same change, apply it there first, and convert again."
		if ignored := c.Old.IgnoreChanges; len(ignored) > 0 {
			f.Remedy = fmt.Sprintf("The provider may derive the property from an ignored input (%s): set that input to its stored value.", strings.Join(ignored, ", "))
		}
	case c.IsFromConfig && preview.EqualValues(stored, desired):
		f.Cause = "The input equals the stored value, but the provider rewrites it or adds a default to it"
		f.Remedy = "If `tofu plan` shows the same change, apply it there first, and convert again."
	case !desired.IsNull() && preview.EqualValues(stored, desired):
		f.Cause = "The program has the stored value, but the provider rewrites it or adds a default to it"
		f.Remedy = fmt.Sprintf("Set %s to its value in the Terraform configuration; converting the Terraform directory does that.", property)
	case c.Op == preview.Replace && stored.IsEmpty():
		f.Cause = "The property can be set at creation only, and is missing from the state, as after an import"
		f.Remedy = fmt.Sprintf("Add %q to the resource's ignoreChanges, or omit the property.", property)
	case c.IsFromConfig:
		f.Cause = "The Terraform configuration and the state have different values for the attribute"
		f.Remedy = "Apply or undo that change in Terraform, or pass the variables of its last apply, and convert again."
	case c.Op == preview.Replace:
		f.Cause = "The property can be set at creation only, and the program omits it or specifies a different value"
		f.Remedy = fmt.Sprintf("Set %s to the stored value, or add it to the resource's ignoreChanges.", property)
	default:
		f.Cause = "The program omits the property or specifies a different value"
		f.Remedy = fmt.Sprintf("Set %s to the stored value; `pulumi preview --diff` shows both.", property)
	}
	f.Cause += ", so the resource will be " + effect + "."
	return f
}

// isStringifiedOutput reports whether n contains the error text that Pulumi's TypeScript and Python SDKs return for an output converted to a string.
func isStringifiedOutput(n *jsontree.Node) bool {
	return strings.Contains(n.Text(), "Calling [toString] on an [Output<T>]") || strings.Contains(n.Text(), "Calling __str__ on an Output[T]")
}

// hasCamelCasedKey reports whether a key of stored, at any depth, is in camel case in desired.
func hasCamelCasedKey(stored, desired *jsontree.Node) bool {
	for i := range stored.Elements() {
		child := &stored.Children[i]
		desiredChild := desired.GetMember(string(child.Name()))
		if stored.Kind == jsontree.Array && i < len(desired.Elements()) {
			desiredChild = &desired.Children[i]
		}
		if desiredChild == nil && stored.Kind == jsontree.Object && desired.GetMember(schema.ToCamelCase(string(child.Name()))) != nil || hasCamelCasedKey(child, desiredChild) {
			return true
		}
	}
	return false
}
