package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/outputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// Rules contains the provider-specific behaviour that the schema does not describe.
type Rules struct {
	// Instance rules run on each object, before its attributes are written.
	Instance []func(*Instance)
	// Setting rules may modify each setting of a provider block, in Terraform's shape, before it is stored.
	Setting []func(p *Provider, name string, value *jsontree.Node)
	// Provider rules run on each configuration, once its objects are observed.
	Provider []func(*Provider)
	// Documents maps a data source type to the attributes that contain JSON rendered from its arguments.
	Documents map[string][]string
	// MergedMaps are the attributes that the provider computes from another map and a setting of its own.
	MergedMaps []MergedMap
}

// Observation is a value from an object's state, from which rules infer or validate provider settings.
type Observation struct{ Topic, Value string }

// Instance is the interface between a rule and the object being translated. Attribute names are top-level Terraform names.
type Instance struct {
	Request

	attributes     *jsontree.Node
	marks          *tfstate.Marks
	inputOverrides map[string]bool
	excludedFields []*schema.Field
	arguments      map[string]*symbolic.Value
	assets         map[*schema.Field]outputs.Asset
	generated      []*schema.Field
	writer         *outputs.Writer
	inputParser    *jsontree.Parser
	result         Result
}

// Type returns the Terraform resource type.
func (in *Instance) Type() string { return in.Object.Addr.Type }

// Attribute returns an attribute's value, or nil.
func (in *Instance) Attribute(name string) *jsontree.Node { return in.attributes.GetMember(name) }

// Attributes returns all the attributes that the object stores. A rule changes them through SetAttribute only.
func (in *Instance) Attributes() []jsontree.Node { return in.attributes.Elements() }

// IsLegacySDK reports whether Terraform's plugin SDK wrote the object, rather than its plugin framework.
func (in *Instance) IsLegacySDK() bool { return in.Plan.Legacy && in.Attribute("id") != nil }

// IsSecret reports whether state or schema marks any part of an attribute sensitive.
func (in *Instance) IsSecret(name string) bool {
	f := in.Plan.Root.Fields[name]
	return in.marks.GetChild(name) != nil || f != nil && f.Secret
}

// GetPublicText returns a scalar attribute's text, or "" if it is secret. Only such
// text may be used in an ID, an observation or a message.
func (in *Instance) GetPublicText(name string) string {
	if in.IsSecret(name) {
		return ""
	}
	return in.Attribute(name).Text()
}

// SetAttribute replaces the stored value of the attribute name, and lists it in Result.Adjusted. It is the only
// way to make the recovered state differ from the original. The zero Node is null.
func (in *Instance) SetAttribute(name string, value jsontree.Node) {
	value.Key = jsontree.AppendString(nil, name)
	if current := in.Attribute(name); current != nil {
		*current = value
	} else {
		in.attributes.Children = append(in.attributes.Children, value)
	}
	in.recordAdjustedAttribute(name)
}

func (in *Instance) recordAdjustedAttribute(name string) {
	if !slices.Contains(in.result.Adjusted, name) {
		in.result.Adjusted = append(in.result.Adjusted, name)
	}
}

// InheritMarks copies the sensitivity marks of the attribute from to the attribute name.
func (in *Instance) InheritMarks(name, from string) {
	in.marks = in.marks.WithChild(name, in.marks.GetChild(from))
}

// SetInput specifies whether the stored value of name is an input, if the configuration supplies no value.
func (in *Instance) SetInput(name string, keep bool) {
	if in.inputOverrides == nil {
		in.inputOverrides = map[string]bool{}
	}
	in.inputOverrides[name] = keep
}

// ExcludeComputedInput excludes the stored value at path, which is dot-separated and has no indexes, from the inputs.
// It does nothing if the attribute is not computed, since omitting that would cause a diff.
func (in *Instance) ExcludeComputedInput(path string) {
	if fields := in.Plan.ResolveFieldPath(path); fields != nil && fields[len(fields)-1].Computed {
		in.excludedFields = append(in.excludedFields, fields[len(fields)-1])
	}
}

// ExcludeInput is ExcludeComputedInput for any attribute. Use it if the provider would reject the stored value as an input.
func (in *Instance) ExcludeInput(path string) {
	if fields := in.Plan.ResolveFieldPath(path); fields != nil {
		in.excludedFields = append(in.excludedFields, fields[len(fields)-1])
	}
}

// IsNonZero reports whether any stored value at path, which is dot-separated and has no indexes, is not null, zero or empty.
func (in *Instance) IsNonZero(path string) bool {
	return isNonZeroAt(in.attributes, strings.Split(path, "."))
}

func isNonZeroAt(n *jsontree.Node, steps []string) bool {
	switch {
	case len(steps) == 0 || n == nil:
		return !n.IsZero()
	case n.Kind == jsontree.Array:
		return slices.ContainsFunc(n.Children, func(element jsontree.Node) bool { return isNonZeroAt(&element, steps) })
	default:
		return isNonZeroAt(n.GetMember(steps[0]), steps[1:])
	}
}

// ID returns the Pulumi ID, or "" while there is none.
func (in *Instance) ID() string { return in.result.ID }

// SetID sets the Pulumi ID.
func (in *Instance) SetID(id string) { in.result.ID = id }

// SetIdentity sets an identifier of the cloud resource that is unique across accounts.
func (in *Instance) SetIdentity(identity string) { in.result.Identity = identity }

// SetTimeouts sets Pulumi's custom timeouts.
func (in *Instance) SetTimeouts(timeouts graph.Timeouts) { in.result.Timeouts = timeouts }

// Warnf adds a warning about the object.
func (in *Instance) Warnf(code report.Code, format string, args ...any) {
	in.writer.Diags.Warnf(code, in.Address, format, args...)
}

// Failf adds an error, which fails the object's conversion.
func (in *Instance) Failf(code report.Code, format string, args ...any) {
	in.writer.Diags.Errorf(code, in.Address, format, args...)
}

// WarnAboutProperty adds a warning that requires a change to the program. format has one verb, for the Pulumi name of attribute.
func (in *Instance) WarnAboutProperty(code report.Code, attribute, format string) {
	property := in.Plan.Root.Fields[attribute].PulumiName()
	in.writer.Diags = append(in.writer.Diags, report.Diagnostic{
		Severity: report.SeverityWarning, Code: string(code), Address: in.Address,
		Message: fmt.Sprintf(format, property), Properties: []string{property},
	})
}

// RequireIgnoreChanges adds attribute to Result.IgnoreChanges, with a warning that starts with reason.
func (in *Instance) RequireIgnoreChanges(attribute, reason string) {
	in.WarnAboutProperty(report.CodeIgnoreChanges, attribute, reason+" Add %q to ignoreChanges in the program.")
	in.result.IgnoreChanges = append(in.result.IgnoreChanges, in.Plan.Root.Fields[attribute].PulumiName())
}

// AddObservation records value under topic, for the provider rules.
func (in *Instance) AddObservation(topic, value string) {
	in.result.Observations = append(in.result.Observations, Observation{topic, value})
}

// WasObserved reports whether any object of the provider configuration recorded value under topic.
// That is known only after the first pass, so a call during that pass makes the result provisional.
func (in *Instance) WasObserved(topic, value string) bool {
	in.result.Provisional = in.result.Provisional || !in.Provider.isResolved
	return in.Provider.observed[Observation{topic, value}]
}

// GetProviderSetting returns a setting of the provider configuration, or "". If the
// provider's rules infer it later, the object is translated again.
func (in *Instance) GetProviderSetting(name string) string {
	text := in.Provider.GetSettingText(name)
	in.result.Provisional = in.result.Provisional || (text == "" || in.Provider.DependsOnVariables(name)) && !in.Provider.isResolved
	return text
}

// TranslateDynamicAttribute returns the Pulumi value of a dynamic attribute, and a string that contains its Terraform type as JSON.
func (in *Instance) TranslateDynamicAttribute(name string) (value, ctyType secretjson.Text) {
	n := in.Attribute(name)
	if n.IsNull() {
		return secretjson.Text("null"), nil
	}
	return in.writer.WriteDynamic(n, in.marks.GetChild(name))
}

// SetTriggerArgument records that the replacement trigger is the value of the Terraform argument name.
func (in *Instance) SetTriggerArgument(name string) {
	if in.Configured != nil {
		in.result.TriggerOrigins = in.Configured.Arguments.FindMember(name)
	}
}

// SetNativeResult sets the result directly and skips attribute translation, for a resource that is built into the engine.
func (in *Instance) SetNativeResult(inputs, outputs, replacementTrigger secretjson.Text) {
	in.result.Inputs, in.result.Outputs, in.result.ReplacementTrigger = inputs, outputs, replacementTrigger
	if in.Configured != nil {
		in.result.Origins = in.Configured.Arguments
	}
}
