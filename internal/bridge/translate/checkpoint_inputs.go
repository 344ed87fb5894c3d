package translate

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/inputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// buildCheckpointInputs returns the inputs that Pulumi would have stored had it created the resource, or nil if
// those are the program's. The engine and the bridge read ignored values and generated names from them.
func (in *Instance) buildCheckpointInputs() secretjson.Text {
	text := in.result.Inputs
	restoresIgnored := in.Provider.Static && in.Configured != nil && (in.Configured.IgnoreAll || len(in.Configured.Ignored) > 0)
	if restoresIgnored {
		text = inputs.BuildWithIgnoredValues(in.newInputsRequest())
	}
	generated := slices.DeleteFunc(slices.Concat(in.Plan.Generated, in.generated), in.isGuaranteedInput)
	listsDefaults := in.Provider.Static && in.Plan.Legacy
	if !restoresIgnored && !listsDefaults && len(generated)+len(in.assets) == 0 {
		return nil
	}
	inputs := text.ParseWithParser(in.inputParser)
	changed := in.replaceAssetPaths(inputs) || restoresIgnored
	for _, f := range generated {
		changed = in.storeGeneratedValue(inputs, f) || changed
	}
	if listsDefaults {
		changed = addDefaultsLists(inputs, in.Plan.Root) || changed
	}
	if !changed {
		return nil
	}
	return secretjson.MarkEnvelopes(inputs)
}

// MarkGenerated records that the package computes a value for the top-level string name when a program omits it.
func (in *Instance) MarkGenerated(name string) {
	if f := in.Plan.Root.Fields[name]; f != nil && !slices.Contains(in.Plan.Generated, f) {
		in.generated = append(in.generated, f)
	}
}

// isGuaranteedInput avoids parsing the inputs of most objects: without a configuration, a stored name is an input.
func (in *Instance) isGuaranteedInput(f *schema.Field) bool {
	return in.Configured == nil && f.Name == "name" && !in.Attribute(f.Name).IsEmpty()
}

// storeGeneratedValue prevents the bridge from generating a value for f, which would replace the resource. The bridge
// reuses a stored input, and a program that sets the property later still overrides that.
// It generates no value that conflicts with an input, such as a prefix.
func (in *Instance) storeGeneratedValue(inputs *jsontree.Node, f *schema.Field) (changed bool) {
	isInput := func(name string) bool {
		other := in.Plan.Root.Fields[name]
		return other != nil && inputs.GetMember(other.PulumiName()) != nil
	}
	stored := in.Attribute(f.Name)
	// The provider's upgrade may move a name here from another attribute.
	isUnknown := stored == nil && f.Computed && in.findRemovedAttribute() == ""
	if isUnknown || isInput(f.Name) || slices.ContainsFunc(f.Conflicts, isInput) || isInput(f.Name+"_prefix") {
		return false
	}
	value := jsontree.NewString("")
	acceptsEmpty := in.Provider.Static && in.IsLegacySDK() && in.Plan.Schema.ZerosProbed && !f.RejectsZero && !f.Computed
	switch {
	case !stored.IsEmpty():
		// The outputs have the value with its secret mark.
		value = *in.result.Outputs.Parse().GetMember(f.PulumiName())
	case !acceptsEmpty:
		in.RequireIgnoreChanges(f.Name, "The attribute is unset, Pulumi would generate a value, and the provider rejects an empty string.")
		return false
	}
	value.Key = jsontree.AppendString(nil, f.PulumiName())
	inputs.Children = append(slices.Clip(inputs.Children), value)
	return true
}
