package naming

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// inputComparison is the result of comparing a candidate's inputs with an instance's outputs.
type inputComparison struct {
	// differing lists the properties whose values do not match.
	differing []string
	// A physical name is a property whose value is the instance's ID or a suffix of it.
	physicalNameMatches, physicalNameDiffers bool
}

func compareInputs(in *MatchInstance, c *candidate) inputComparison {
	var v inputComparison
	for _, input := range c.explicitInputs {
		property := string(input.Name())
		if isIgnored(in.IgnoreChanges, property) {
			continue
		}
		stored := in.outputs.GetMember(property)
		agrees := preview.MatchesStoredValue(input, stored)
		if !agrees {
			v.differing = append(v.differing, property)
		}
		if name := stored.Text(); name != "" && stored.Kind == jsontree.String && isIDSuffix(in.ID, name) {
			v.physicalNameMatches, v.physicalNameDiffers = v.physicalNameMatches || agrees, v.physicalNameDiffers || !agrees
		}
	}
	return v
}

func isIDSuffix(id, name string) bool {
	rest, found := strings.CutSuffix(id, name)
	return found && (rest == "" || strings.HasSuffix(rest, "/") || strings.HasSuffix(rest, ":"))
}

// listPhysicalNames returns each name for which isIDSuffix(id, name) is true.
func listPhysicalNames(id string) []string {
	names := []string{id}
	for i := range len(id) {
		if id[i] == '/' || id[i] == ':' {
			names = append(names, id[i+1:])
		}
	}
	return names
}

// listExplicitInputs returns the inputs of c that the program sets, excluding bridge defaults, hidden values and ignored properties.
func listExplicitInputs(c *candidate) (stated []*jsontree.Node) {
	inputs := c.Inputs.Elements()
	for i := range inputs {
		input, name := &inputs[i], string(inputs[i].Name())
		isDefault := slices.ContainsFunc(c.Inputs.GetMember("__defaults").Elements(), func(n jsontree.Node) bool { return n.Text() == name })
		isFromBridge := strings.HasPrefix(name, "__") || isDefault || preview.IsAutoName(c.name, input)
		if !isFromBridge && !preview.IsHidden(input) && !isIgnored(c.IgnoreChanges, name) {
			stated = append(stated, input)
		}
	}
	return stated
}

func isIgnored(paths []string, property string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return preview.GetRootProperty(path) == property })
}
