package configured

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/inputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// markFallbacks marks as sensitive the stored values that came from outside the repository and are unavailable to this evaluation.
func (c *secretCollector) markFallbacks(o *configuredObject, stored *tfstate.Object) {
	markers := map[string]fallbackMarker{}
	for i := range o.instance.Arguments.Children {
		argument := &o.instance.Arguments.Children[i]
		overridesDefault := slices.ContainsFunc(o.Differences, func(d inputs.Difference) bool {
			return d.Argument == argument.Name && slices.ContainsFunc(d.Variables, c.variables.IsDefault)
		})
		if marker := (fallbackMarker{c, overridesDefault}); marker.isUnresolved(argument) {
			markers[argument.Name] = marker
		}
	}
	if len(markers) == 0 {
		return
	}
	attributes, err := jsontree.Parse(stored.Attributes)
	if err != nil {
		// Translation reports the parse error.
		return
	}
	existing := stored.Sensitive
	stored.Sensitive = markChildren(attributes, "", existing, func(attribute *jsontree.Node, name, _ string) *tfstate.Marks {
		if marker, found := markers[name]; found {
			return marker.computeMarks(o.instance.Arguments.FindMember(name), attribute, name, existing.GetChild(name))
		}
		return existing.GetChild(name)
	})
}

// fallbackMarker computes the sensitivity marks of one argument.
type fallbackMarker struct {
	*secretCollector
	// overridesDefault is set if the state shows that Terraform's run overrode the default of a variable.
	overridesDefault bool
}

// isUnresolved reports whether Terraform's run had an external value in v that this evaluation is missing.
func (m fallbackMarker) isUnresolved(v *symbolic.Value) (found bool) {
	v.Walk(func(part *symbolic.Value) {
		found = found || part.Kind == symbolic.Unknown && part.Sensitive || slices.ContainsFunc(part.Variables, func(name string) bool {
			// A null default causes no difference, so only the variable's name is evidence.
			return (m.overridesDefault || part.Kind == symbolic.Null && secretscan.IsCredentialName(name)) && m.variables.IsDefault(name)
		})
	})
	return found
}

// computeMarks returns existing, with marks added for the strings in stored that correspond to an unresolved part of v.
func (m fallbackMarker) computeMarks(v *symbolic.Value, stored *jsontree.Node, name string, existing *tfstate.Marks) *tfstate.Marks {
	stored = unwrapDynamic(stored)
	isObject := v.Kind == symbolic.Object && stored.Kind == jsontree.Object
	isSingleton := v.Kind == symbolic.List && stored.Kind == jsontree.Array && len(v.Children) == 1 && len(stored.Children) == 1
	if !isObject && !isSingleton {
		// Sets have no common order, so the strings are paired by value.
		configuredTexts := map[string]bool{}
		v.Walk(func(part *symbolic.Value) { configuredTexts[part.Text] = true })
		return m.markStrings(stored, name, existing, configuredTexts)
	}
	children := make(map[string]*symbolic.Value, len(v.Children))
	for i := range v.Children {
		children[cmp.Or(v.Children[i].Name, "0")] = &v.Children[i]
	}
	return markChildren(stored, name, existing, func(child *jsontree.Node, step, childName string) *tfstate.Marks {
		switch configured := children[step]; {
		case configured != nil && m.isUnresolved(configured):
			return m.computeMarks(configured, child, childName, existing.GetChild(step))
		case configured == nil && m.overridesDefault && slices.ContainsFunc(v.Variables, m.variables.IsDefault):
			return m.markStrings(child, childName, existing.GetChild(step), nil)
		default:
			return existing.GetChild(step)
		}
	})
}

// markStrings returns existing, with marks added for the strings in stored that are neither public nor among configuredTexts.
func (m fallbackMarker) markStrings(stored *jsontree.Node, name string, existing *tfstate.Marks, configuredTexts map[string]bool) *tfstate.Marks {
	stored = unwrapDynamic(stored)
	isCredential := secretscan.IsCredentialName(name)
	if text := stored.Text(); stored.Kind == jsontree.String && text != "" && !existing.IsFullyMarked() && !configuredTexts[text] && !m.IsPublic(text, isCredential) {
		m.secrets = append(m.secrets, secretscan.Secret{Text: text, Credential: isCredential})
		return tfstate.FullyMarked
	}
	return markChildren(stored, name, existing, func(child *jsontree.Node, step, childName string) *tfstate.Marks {
		return m.markStrings(child, childName, existing.GetChild(step), configuredTexts)
	})
}

// markChildren combines the marks that getMarks returns for each child of stored. An element inherits the name of its list.
func markChildren(stored *jsontree.Node, name string, existing *tfstate.Marks, getMarks func(*jsontree.Node, string, string) *tfstate.Marks) *tfstate.Marks {
	// Marks.With copies its receiver, so a collection with more marked children is marked whole.
	const maxMarkedCount = 256
	if existing.IsFullyMarked() || len(stored.Children) == 0 {
		return existing
	}
	var marks *tfstate.Marks
	markedCount := 0
	for i := range stored.Children {
		child, step, childName := &stored.Children[i], strconv.Itoa(i), name
		if stored.Kind == jsontree.Object {
			step, childName = string(child.Name()), string(child.Name())
		}
		if childMarks := getMarks(child, step, childName); childMarks != nil {
			if markedCount++; markedCount > maxMarkedCount {
				marks = tfstate.FullyMarked
			}
			marks = marks.WithChild(step, childMarks)
		}
	}
	return marks
}

// unwrapDynamic removes the wrapper in which the state stores a dynamic value with its type. Marks omit that level.
func unwrapDynamic(stored *jsontree.Node) *jsontree.Node {
	if len(stored.Children) == 2 && stored.GetMember("type") != nil && string(stored.Children[0].Name()) == "value" {
		return &stored.Children[0]
	}
	return stored
}
