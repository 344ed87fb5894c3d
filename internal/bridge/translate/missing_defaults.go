package translate

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/inputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// addMissingDefaults adds to an older provider's state the values that the newer one expects, at any depth: a default, or an empty
// computed collection. Terraform gets those from the refresh before each plan. Pulumi would plan a change.
func (in *Instance) addMissingDefaults() {
	if !in.Plan.Legacy && in.Object.SchemaVersion < in.Plan.Schema.Version {
		// The plugin framework's upgrade builds the whole of the new state.
		return
	}
	if dropped := in.findRemovedAttribute(); dropped != "" {
		in.Warnf(report.CodeOlderState, "The newer provider has removed the attribute %s, and may move the value elsewhere when it upgrades the state. "+
			"Run `tfstate2pulumi check` before you import, or run Terraform with the newer provider first.", dropped)
	}
	for _, name := range in.addObjectDefaults(in.attributes, in.Plan.Root, "") {
		in.recordAdjustedAttribute(name)
	}
}

// findRemovedAttribute returns a non-zero attribute that is missing from the schema and that the state upgrade may move, or "".
func (in *Instance) findRemovedAttribute() string {
	if in.Object.SchemaVersion >= in.Plan.Schema.Version {
		return ""
	}
	for i := range in.attributes.Children {
		if member := &in.attributes.Children[i]; in.Plan.Root.Fields[string(member.Name())] == nil && !member.IsZero() {
			return string(member.Name())
		}
	}
	return ""
}

// addObjectDefaults returns the names of the members that it added or changed.
func (in *Instance) addObjectDefaults(object *jsontree.Node, s *schema.Shape, path string) (changed []string) {
	known := 0
	for i := range object.Children {
		member := &object.Children[i]
		f := s.Fields[string(member.Name())]
		if f == nil {
			continue
		}
		known++
		if f.Replaces && f.RejectsZero && f.HasDefault && member.Kind == jsontree.String && member.IsEmpty() && !in.Provider.IsOlderThanMapping {
			in.Warnf(report.CodeOlderState, "Attribute %s is empty. The newer provider has a default for it, and replaces a resource to set it. "+
				"Run Terraform with the newer provider first, or ignore changes to it in the program.", path+f.Name)
		}
		if len(member.Children) > 0 && f.Shape.UnwrapCollections().Kind == schema.Object && in.addNestedDefaults(member, f.Shape, path+f.Name+".") {
			changed = append(changed, f.Name)
		}
	}
	if known == len(s.Ordered) && !in.Provider.IsUpgraded {
		return changed
	}
	isOlder := in.Provider.IsUpgraded ||
		slices.ContainsFunc(s.Ordered, func(f *schema.Field) bool { return !f.PackageOnly && object.GetMember(f.Name) == nil })
	for _, f := range s.Ordered {
		stored := object.GetMember(f.Name)
		// A collection that has become computed is null in older state, and so is an attribute that has gained a default.
		gainsValue := f.Computed && f.Elem != nil || f.HasDefault && f.DefaultValue != nil && in.Plan.Legacy && !in.isConfiguredAt(path+f.Name)
		if stored != nil && (!stored.IsNull() || !gainsValue || !isOlder) {
			continue
		}
		in.writer.Incomplete = in.writer.Incomplete || !f.PackageOnly
		value, isKnown := in.getDefaultValue(f)
		value.Key, value.Added = jsontree.AppendString(nil, f.Name), true
		switch {
		case in.Provider.IsOlderThanMapping, stored != nil && !isKnown:
		case stored != nil:
			*stored, changed = value, append(changed, f.Name)
		case isKnown:
			object.Children, changed = append(slices.Clip(object.Children), value), append(changed, f.Name)
		case f.Required && !f.Block && in.Configured == nil:
			in.Warnf(report.CodeOlderState, "The state is missing %s, which the newer provider requires. "+
				"Set it in the program, or run Terraform with the newer provider first.", path+f.Name)
		case f.Replaces && !f.Block:
			in.Warnf(report.CodeOlderState, "The state is missing %s, whose value is unknown, so the provider would replace the resource. "+
				"Run Terraform with the newer provider first, or run `pulumi refresh --run-program` before the first update.", path+f.Name)
		}
	}
	return changed
}

// isConfiguredAt reports whether the configuration sets a value at path, which is dot-separated and has no indexes.
func (in *Instance) isConfiguredAt(path string) bool {
	return in.Configured != nil && isSetAt(in.Configured.Arguments, strings.Split(path, "."))
}

func isSetAt(v *symbolic.Value, steps []string) bool {
	switch {
	case v == nil || inputs.IsUnset(v):
		return false
	case len(steps) == 0 || v.Kind == symbolic.Unknown:
		return true
	case v.Kind == symbolic.List:
		return slices.ContainsFunc(v.Children, func(element symbolic.Value) bool { return isSetAt(&element, steps) })
	default:
		return isSetAt(v.FindMember(steps[0]), steps[1:])
	}
}

func (in *Instance) addNestedDefaults(n *jsontree.Node, s *schema.Shape, path string) (changed bool) {
	if s.Kind == schema.Object {
		return n.Kind == jsontree.Object && in.addObjectDefaults(n, s, path) != nil
	}
	for i := range n.Children {
		changed = in.addNestedDefaults(&n.Children[i], s.Elem, path) || changed
	}
	return changed
}

// getDefaultValue returns the stored value for which the provider plans no change if f is not configured, or false if that is unknown.
func (in *Instance) getDefaultValue(f *schema.Field) (jsontree.Node, bool) {
	switch {
	case f.DefaultValue != nil:
		if value, err := jsontree.Parse(f.DefaultValue); err == nil {
			return *value, true
		}
	// The plugin SDK itself makes a missing block empty.
	case !in.Plan.Legacy || !f.Computed || f.Elem == nil || f.Block:
	case f.Kind == schema.Map:
		return jsontree.Node{Kind: jsontree.Object}, true
	default:
		return jsontree.Node{Kind: jsontree.Array}, true
	}
	return jsontree.Node{}, false
}
