package inputs

import (
	"maps"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/outputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// reasonIgnoreChanges is the fallback reason of a value under ignore_changes.
const reasonIgnoreChanges = "ignore_changes lists the argument"

// BuildWithIgnoredValues returns the inputs with the stored value at each path of ignore_changes, which is what
// Terraform sends. The engine sends the checkpoint's input for an ignored path. If that differs from the stored
// value, a plugin SDK provider derives changes from the difference before the bridge discards it.
func BuildWithIgnoredValues(request Request) secretjson.Text {
	c := request.newComparer()
	c.restoresIgnored = true
	arguments := c.compareRoot(request.Attributes, request.Plan, request.Marks)

	// The provider accepts a configured field, even if a rule excludes its stored value.
	pruning := request.Writer.Selector
	pruning.Excluded = slices.DeleteFunc(slices.Clone(pruning.Excluded), func(f *schema.Field) bool { return slices.Contains(c.restored, f) })
	pruning.Overrides = map[string]bool{}
	maps.Copy(pruning.Overrides, request.Writer.Selector.Overrides)
	for _, f := range c.restored {
		if stored := request.Attributes.GetMember(f.Name); request.Plan.Root.Fields[f.Name] == f && !stored.IsEmpty() && (!f.RejectsZero || !stored.IsZero()) {
			pruning.Overrides[f.Name] = true
		}
	}
	request.Writer = &outputs.Writer{Selector: pruning, SecretScanner: request.Writer.SecretScanner, BareDynamics: request.BareDynamics}
	b := builder{Request: request}
	return b.buildValue(arguments, nil).text
}

// restoreIgnoredValue makes a, which is at step below the current path, fall back to its stored value if ignore_changes lists it.
func (c *comparer) restoreIgnoredValue(a *argument, step string) {
	if !c.restoresIgnored {
		return
	}
	isConfigured := a.value != nil && !IsUnset(a.value)
	// Under `all`, Terraform leaves an unset computed attribute to the provider.
	isIgnored := c.isChildIgnored(step) || c.IgnoreAll && len(c.path) == 0 && (isConfigured || !a.isComputed())
	if !isIgnored || isConfigured && needsConfiguredValue(a) {
		return
	}
	a.fallback = reasonIgnoreChanges
	if isConfigured && a.field != nil {
		c.restored = append(c.restored, a.field)
	}
}

// initializeIgnoredMap makes member an empty map if it is unset and ignore_changes names one of its keys.
// The engine cannot keep a key of a map that the program omits, and the provider would delete the whole map.
func (c *comparer) initializeIgnoredMap(member *argument) {
	if !c.initializesIgnoredMaps || !c.IsComplete || member.shape.Kind != schema.Map || member.isComputed() || member.value != nil && !IsUnset(member.value) {
		return
	}
	path := append(slices.Clip(c.path), member.name)
	if slices.ContainsFunc(c.Ignored, func(ignored []string) bool {
		return len(ignored) == len(path)+1 && slices.Equal(ignored[:len(path)], path)
	}) {
		member.value = &symbolic.Value{Kind: symbolic.Object}
	}
}

// needsConfiguredValue reports whether the provider would reject the stored value as an input, or hash it again.
func needsConfiguredValue(a *argument) bool {
	f := a.field
	switch {
	case f == nil:
		return false
	case f.IsWriteOnly():
		return true
	case a.stored.IsEmpty():
		return f.Required || f.OneOf != nil || f.Requires != nil
	case a.value.Kind != symbolic.String || a.stored.Kind != jsontree.String:
		return false
	}
	return isDigest(a.value.Text, a.stored.Text()) || isQualifiedName(a.value.Text, a.stored.Text())
}
