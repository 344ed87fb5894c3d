package inputs

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/outputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// Comparison is the result of comparing an object's evaluated arguments with its stored attributes.
type Comparison struct {
	Differences []Difference
	// Confirmed are the root variables that determine the matching values. It may contain duplicates.
	Confirmed []string
}

// Difference is an argument whose value differs from the stored one by more than provider normalization.
type Difference struct {
	// Argument is the name of the top-level argument.
	Argument  string
	Variables []string
	// IsAmbiguous is set if either provider normalization or a pending change could have caused the difference.
	IsAmbiguous bool
}

// Compare compares an object's arguments with its state.
func Compare(p *schema.Plan, object *tfstate.Object, configured *Configured, bareDynamics bool) Comparison {
	text := object.Attributes
	if text == nil {
		text = outputs.ExpandFlatAttributes(object.Flat, p.Root)
	}
	attributes, err := jsontree.Parse(text)
	if err != nil {
		// Translation reports the parse error.
		return Comparison{}
	}
	c := comparer{Configured: configured, legacy: p.Legacy, bareDynamics: bareDynamics}
	c.compareRoot(attributes, p, nil)
	return c.Comparison
}

// argument is a configured value and the corresponding stored value, in Terraform's shape.
type argument struct {
	// value is nil if the configuration omits the argument.
	value    *symbolic.Value
	name     string
	field    *schema.Field
	shape    *schema.Shape
	stored   *jsontree.Node
	marks    *tfstate.Marks
	children []argument
	// fallback is the reason to use the stored value, or "".
	fallback string
}

// comparer pairs configured values with stored ones.
type comparer struct {
	*Configured
	Comparison
	legacy, bareDynamics, defaultsProbed bool
	overrides                            map[string]*symbolic.Value
	// path locates the current value. Differences and confirmations are not recorded while suppressionDepth is positive.
	path             []string
	suppressionDepth int
	// restoresIgnored replaces ignored values with the stored ones. restored lists the replaced fields that are also configured.
	restoresIgnored bool
	restored        []*schema.Field
	// initializesIgnoredMaps gives an unset map an empty value if one of its keys is ignored.
	initializesIgnoredMaps bool
	// unmapped lists the paths of configured arguments that are missing from the schema.
	unmapped []string
}

func (c *comparer) compareRoot(attributes *jsontree.Node, plan *schema.Plan, marks *tfstate.Marks) argument {
	c.defaultsProbed = plan.Schema.DefaultsProbed
	if c.IgnoreAll {
		c.suppressionDepth++
	}
	return c.compareValue(argument{value: c.Arguments, shape: plan.Root, stored: attributes, marks: marks})
}

func (c *comparer) compareValue(a argument) argument {
	if a.shape.Kind == schema.Dynamic {
		a.shape = schema.UntypedShape
		if !a.stored.IsNull() {
			bare, _ := outputs.SplitDynamicValue(a.stored, c.bareDynamics)
			a.stored = bare
		}
	}
	a.value = normalizeBlockShape(a.value, a.shape)
	switch kind := a.shape.Kind; {
	case a.value.Kind == symbolic.Unknown:
		a.fallback = cmp.Or(a.value.Text, "the value cannot be evaluated")
	case a.value.Kind == symbolic.Null:
		c.compareUnset(&a)
	case a.value.Kind == symbolic.Object && kind == schema.Object:
		c.compareMembers(&a)
	case a.value.Kind == symbolic.Object && (kind == schema.Map || kind == schema.Untyped):
		c.compareEntries(&a)
	case a.value.Kind == symbolic.List && len(a.value.Children) == 0 && (kind.IsSequence() || kind == schema.Untyped):
		c.compareUnset(&a)
	case a.value.Kind == symbolic.List && (kind.IsSequence() || kind == schema.Untyped):
		c.compareElements(&a)
	case a.value.Kind < symbolic.List && (kind.IsScalar() || kind == schema.Untyped):
		c.compareScalar(&a)
	default:
		a.fallback = reasonTypeMismatch
	}
	return a
}

const reasonTypeMismatch = "the value does not match the provider's schema"

// normalizeBlockShape converts v between an object and a one-element list to match s, since block syntax does not distinguish them.
func normalizeBlockShape(v *symbolic.Value, s *schema.Shape) *symbolic.Value {
	switch {
	case s.Kind == schema.Object && v.Kind == symbolic.List && len(v.Children) == 1:
		return &v.Children[0]
	case s.Kind == schema.Object && v.Kind == symbolic.List && len(v.Children) == 0:
		return &symbolic.Value{Variables: v.Variables}
	case s.Kind.IsSequence() && s.Elem.Kind == schema.Object && v.Kind == symbolic.Object:
		return &symbolic.Value{Kind: symbolic.List, Children: []symbolic.Value{*v}}
	}
	return v
}

// compareChild compares the member or element a, which is at step below the current path.
func (c *comparer) compareChild(a argument, step string, isSuppressed bool) argument {
	c.path = append(c.path, step)
	isSuppressed = isSuppressed || slices.ContainsFunc(c.Ignored, func(ignored []string) bool { return slices.Equal(ignored, c.path) })
	if isSuppressed {
		c.suppressionDepth++
	}
	a = c.compareValue(a)
	if isSuppressed {
		c.suppressionDepth--
	}
	c.path = c.path[:len(c.path)-1]
	return a
}

func (c *comparer) compareMembers(a *argument) {
	topLevel := len(c.path) == 0
	for i := range a.value.Children {
		member := &a.value.Children[i]
		// An unknown value with no stored value is most likely a dynamic block with no elements.
		isSet := !IsUnset(member) && (member.Kind != symbolic.Unknown || outputs.HasNonZeroValue(a.stored.GetMember(member.Name)))
		if isSet && a.shape.Fields[member.Name] == nil {
			c.unmapped = append(c.unmapped, strings.Join(append(slices.Clip(c.path), member.Name), "."))
		}
	}
	for _, f := range a.shape.Ordered {
		member := argument{value: a.value.FindMember(f.Name), name: f.Name, field: f, shape: f.Shape, stored: a.stored.GetMember(f.Name), marks: a.marks.GetChild(f.Name)}
		override := c.overrides[f.Name]
		c.initializeIgnoredMap(&member)
		switch {
		case f.ReadOnly, f.Pulumi.Absent:
			continue
		case topLevel && override != nil:
			member.value = override
			member = c.compareChild(member, f.Name, true)
		case member.value != nil && (member.value.Kind != symbolic.Null || !f.Required):
			member = c.compareChild(member, f.Name, f.IsWriteOnly() || a.stored == nil)
		case !c.IsComplete:
			member.fallback = "the resource's arguments are only partly known"
		case f.Required:
			member.fallback = "the argument is required, and the configuration does not set it"
		}
		c.restoreIgnoredValue(&member, f.Name)
		if member.value != nil || member.fallback != "" || topLevel {
			a.children = append(a.children, member)
		}
	}
}

// IsUnset reports whether v is null or an empty list.
func IsUnset(v *symbolic.Value) bool {
	return v.Kind == symbolic.Null || v.Kind == symbolic.List && len(v.Children) == 0
}

func (c *comparer) compareEntries(a *argument) {
	stored := make(map[string]*jsontree.Node, len(a.stored.Elements()))
	for i := range a.stored.Elements() {
		if entry := &a.stored.Children[i]; !entry.IsNull() {
			stored[string(entry.Name())] = entry
		}
	}
	hasMissingKeys := false
	for i := range a.value.Children {
		v := &a.value.Children[i]
		entry := argument{value: v, name: v.Name, shape: a.shape.Elem, stored: stored[v.Name], marks: a.marks.GetChild(v.Name)}
		isNew := entry.stored == nil && v.Kind > symbolic.Unknown && (v.Text != "" || len(v.Children) > 0)
		hasMissingKeys = hasMissingKeys || isNew && !c.isChildIgnored(v.Name)
		entry = c.compareChild(entry, v.Name, isNew)
		c.restoreIgnoredValue(&entry, v.Name)
		a.children = append(a.children, entry)
		delete(stored, v.Name)
	}
	hasExtraStored := false
	for _, key := range slices.Sorted(maps.Keys(stored)) {
		hasExtraStored = hasExtraStored || !c.isChildIgnored(key)
		entry := argument{name: key, shape: a.shape.Elem, stored: stored[key], marks: a.marks.GetChild(key)}
		if c.restoreIgnoredValue(&entry, key); entry.fallback != "" {
			a.children = append(a.children, entry)
		}
	}
	if hasMissingKeys || hasExtraStored && !a.isComputed() {
		c.recordDifference(a, a.value.Variables)
	} else if len(a.children) > 0 {
		c.confirmVariables(a.value.Variables)
	}
}

func (c *comparer) isChildIgnored(step string) bool {
	path := append(slices.Clip(c.path), step)
	return slices.ContainsFunc(c.Ignored, func(ignored []string) bool { return slices.Equal(ignored, path) })
}

func (a *argument) isComputed() bool { return a.field != nil && a.field.Computed }

func (c *comparer) compareElements(a *argument) {
	matches := c.matchElements(a)
	var unpaired []string
	isAllMatched, paired := true, map[int]bool{}
	for i := range a.value.Children {
		element := argument{value: &a.value.Children[i], shape: a.shape.Elem}
		if j := matches[i]; j >= 0 {
			element.stored, element.marks = &a.stored.Children[j], outputs.GetElementMarks(a.marks, a.stored, j)
			paired[j] = true
		} else if element.value.Kind != symbolic.Null {
			// Providers often do not store a block that contains only zero values.
			isAllMatched = isAllMatched && a.isBlock() && !hasNonZeroValue(element.value)
			unpaired = append(unpaired, collectVariables(element.value)...)
			if a.marks != nil {
				element.marks = tfstate.FullyMarked
			}
			if reason := findUnknownReason(element.value); reason != "" {
				// The stored element that corresponds to this one cannot be identified.
				a.fallback = reason
			}
		}
		element = c.compareChild(element, strconv.Itoa(i), matches[i] < 0)
		if matches[i] >= 0 {
			c.restoreIgnoredValue(&element, strconv.Itoa(i))
		}
		a.children = append(a.children, element)
	}
	// Other resources can add elements to a computed collection or to a block.
	hasExtraStored := len(a.stored.Elements()) > len(paired) && (!a.isComputed() && !a.isBlock() || c.hasDefaultedVariable(a.value.Variables))
	switch {
	case a.fallback != "":
	case !isAllMatched || hasExtraStored:
		c.recordDifference(a, append(unpaired, a.value.Variables...))
	default:
		c.confirmVariables(a.value.Variables)
	}
}

func hasNonZeroValue(block *symbolic.Value) (found bool) {
	block.Walk(func(v *symbolic.Value) { found = found || v.Text != "" && v.Text != "false" && v.Text != "0" })
	return found
}

func (a *argument) isBlock() bool { return a.field != nil && a.field.Block }

// matchElements returns, for each configured element of a, the index of the matching stored element or -1.
func (c *comparer) matchElements(a *argument) []int {
	configured, stored := a.value.Children, a.stored.Elements()
	if a.stored != nil && a.stored.Kind != jsontree.Array {
		stored = nil
	}
	matches, isMatched := slices.Repeat([]int{-1}, len(configured)), make([]bool, len(stored))
	byText := map[string][]int{}
	for j := range stored {
		if stored[j].Kind < jsontree.Array {
			byText[stored[j].Text()] = append(byText[stored[j].Text()], j)
		}
	}
	// Providers reorder some lists, so equal scalars match at any index.
	for i := range configured {
		if v := &configured[i]; v.Kind > symbolic.Unknown && v.Kind < symbolic.List && byText[v.Text] != nil {
			same := byText[v.Text]
			matches[i], isMatched[same[0]] = same[0], true
			if len(same) > 1 {
				byText[v.Text] = same[1:]
			}
		}
	}
	for _, i := range sortUnmatchedBySpecificity(configured, matches) {
		matches[i] = c.matchElement(a, i, stored, isMatched)
	}
	// The remaining elements are matched in order, if both sides have the same number.
	var unmatchedStored []int
	for j := range isMatched {
		if !isMatched[j] {
			unmatchedStored = append(unmatchedStored, j)
		}
	}
	var unmatchedConfigured []int
	for i := range matches {
		if matches[i] < 0 {
			unmatchedConfigured = append(unmatchedConfigured, i)
		}
	}
	if len(unmatchedConfigured) == len(unmatchedStored) && (len(unmatchedConfigured) == 1 || a.shape.Kind != schema.Set || a.shape.Elem.Kind.IsScalar()) {
		for n, i := range unmatchedConfigured {
			matches[i] = unmatchedStored[n]
		}
	}
	return matches
}

// sortUnmatchedBySpecificity returns the indexes of the unmatched elements, those with the most known values first: they have the fewest candidates.
func sortUnmatchedBySpecificity(configured []symbolic.Value, matches []int) []int {
	var order []int
	rank := make([]int, len(configured))
	for i := range configured {
		if matches[i] >= 0 {
			continue
		}
		order = append(order, i)
		if HasUnknownValue(&configured[i]) {
			continue
		}
		configured[i].Walk(func(v *symbolic.Value) {
			if !IsUnset(v) {
				rank[i]++
			}
		})
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(rank[j], rank[i]) })
	return order
}

// matchElement returns the index of an unmatched stored element that equals configured element i, or -1. The search starts at index i.
func (c *comparer) matchElement(a *argument, i int, stored []jsontree.Node, isMatched []bool) int {
	element, found := &a.value.Children[i], -1
	mustBeUnique := a.shape.Kind == schema.Set && element.Kind == symbolic.Object && HasUnknownValue(element)
	for n := range stored {
		j := (i + n) % len(stored)
		if isMatched[j] {
			continue
		}
		trial := comparer{Configured: c.Configured, legacy: c.legacy, bareDynamics: c.bareDynamics, path: slices.Clip(c.path)}
		trial.compareChild(argument{value: element, shape: a.shape.Elem, stored: &stored[j]}, strconv.Itoa(i), false)
		switch {
		case trial.Differences != nil:
		case found >= 0:
			// Two stored elements match the known values, so the match is ambiguous.
			return -1
		case mustBeUnique:
			found = j
		default:
			isMatched[j] = true
			return j
		}
	}
	if found >= 0 {
		isMatched[found] = true
	}
	return found
}

// compareUnset detects an argument that is unset only because a variable is missing. A stored value proves
// that the argument was configured only if the attribute is known to have no default and not to be computed.
func (c *comparer) compareUnset(a *argument) {
	if c.suppressionDepth > 0 || !outputs.HasNonZeroValue(a.stored) || a.isComputed() || len(a.value.Variables) == 0 {
		return
	}
	switch f := a.field; {
	case f == nil, !f.Block && !f.HasDefault && (c.defaultsProbed && len(c.path) == 1 || !f.Shape.Kind.IsScalar()):
		c.recordDifference(a, a.value.Variables)
	case c.hasDefaultedVariable(a.value.Variables):
		a.fallback = c.formatDefaultsReason(a.value.Variables)
	}
}

func (c *comparer) compareScalar(a *argument) {
	_, ok := encodeScalar(a.value, a.shape)
	switch {
	case !ok:
		a.fallback = reasonTypeMismatch
	case c.suppressionDepth > 0:
	case a.value.Text == a.stored.Text():
		c.confirmVariables(a.value.Variables)
	case isEqualAfterDecompression(a.value.Text, a.stored.Text()):
		c.confirmVariables(a.value.Variables)
		a.fallback = "Terraform compressed the same content to different bytes"
	case a.stored.IsEmpty() && (c.legacy || a.value.Text == "") && !c.hasDefaultedVariable(a.value.Variables):
		// Many values are never read back, or lost on an import.
	case !isNormalizedForm(a.value.Text, a.stored, a.field != nil):
		c.recordDifference(a, a.value.Variables)
		// The plugin SDK stores a zero for an inapplicable attribute, and providers prefix names with a path.
		isQualified := a.field != nil && strings.HasSuffix(a.stored.Text(), "/"+a.value.Text)
		c.Differences[len(c.Differences)-1].IsAmbiguous = c.legacy && a.stored.IsZero() || isQualified
	}
}

func (c *comparer) confirmVariables(variables []string) {
	if c.suppressionDepth == 0 {
		c.Confirmed = append(c.Confirmed, variables...)
	}
}

// recordDifference records a difference at the current path. If one of variables has only its default, a falls back to the stored value.
func (c *comparer) recordDifference(a *argument, variables []string) {
	if c.suppressionDepth > 0 {
		return
	}
	variables = slices.Compact(slices.Sorted(slices.Values(variables)))
	c.Differences = append(c.Differences, Difference{Argument: c.path[0], Variables: variables})
	if c.hasDefaultedVariable(variables) {
		a.fallback = c.formatDefaultsReason(variables)
	}
}

func (c *comparer) hasDefaultedVariable(variables []string) bool {
	return len(variables) > 0 && slices.ContainsFunc(variables, c.Variables.IsDefault)
}

func (c *comparer) formatDefaultsReason(variables []string) string {
	defaults := slices.DeleteFunc(slices.Clone(variables), func(name string) bool { return !c.Variables.IsDefault(name) })
	return "the default of var." + strings.Join(defaults, " or var.") + " produces a value that differs from the state"
}

func collectVariables(value *symbolic.Value) (names []string) {
	value.Walk(func(v *symbolic.Value) { names = append(names, v.Variables...) })
	return names
}

func findUnknownReason(value *symbolic.Value) (reason string) {
	value.Walk(func(v *symbolic.Value) {
		if v.Kind == symbolic.Unknown && reason == "" {
			reason = cmp.Or(v.Text, "the value cannot be evaluated")
		}
	})
	return reason
}
