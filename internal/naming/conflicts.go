package naming

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// findConflictingSettings returns the names of the settings whose values differ between the provider inputs a and b.
func findConflictingSettings(a, b secretjson.Text) []string {
	var names []string
	first := a.Parse()
	for _, setting := range b.Parse().Elements() {
		if name := string(setting.Name()); isSetting(name) && preview.ValuesDiffer(first.GetMember(name), &setting) {
			names = append(names, name)
		}
	}
	return names
}

// CheckProviderConflict reports an error if the stack's provider old differs from added in its plugin or in a setting.
func CheckProviderConflict(old, added *graph.Resource, diags *diag.List) {
	address := cmp.Or(added.Address, added.URN)
	stored, addedInputs := old.Inputs.Parse(), added.Inputs.Parse()
	if storedPlugin, addedPlugin := describePlugin(stored), describePlugin(addedInputs); storedPlugin != "" && addedPlugin != "" && storedPlugin != addedPlugin {
		diags.Errorf(report.CodeProviderConflict, address, "The stack's provider %s is %s, but these resources require %s. "+
			"Convert with the stack's bridge and version.", old.Name, storedPlugin, addedPlugin)
	}
	for _, name := range findConflictingSettings(old.Inputs, added.Inputs) {
		diags.Errorf(report.CodeProviderConflict, address, "The stack's provider %s has a different value of %s than these resources require. "+
			"Assign this configuration a separate provider in a name map, or set the same value with --provider-config.", old.Name, name)
	}
	for _, setting := range addedInputs.Elements() {
		if name := string(setting.Name()); isSetting(name) && stored.GetMember(name) == nil {
			diags.Warnf(report.CodeProviderConflict, address, "The stack's provider %s is unchanged, and does not set %s, which the provider of these resources sets. "+
				"Check that it targets their account and region, or assign them a separate provider in a name map.", old.Name, name)
		}
	}
}

// removeTypeFilters returns the provider inputs stored without the dynamic bridge's type filters, unless joining has the same parameter.
// A refresh starts the provider with the stored inputs, whose filters would exclude the added resource types.
func removeTypeFilters(stored, joining secretjson.Text) secretjson.Text {
	inputs := stored.Parse()
	parameter := inputs.GetMember("__internal").GetMember("parameterization")
	text, _ := base64.StdEncoding.DecodeString(parameter.Text())
	value, err := jsontree.Parse(text)
	if err != nil || parameter.Text() == joining.Parse().GetMember("__internal").GetMember("parameterization").Text() {
		return stored
	}
	value.Children = slices.DeleteFunc(value.Children, func(member jsontree.Node) bool {
		return string(member.Name()) == "includes" || string(member.Name()) == "excludes"
	})
	parameter.Raw = jsontree.AppendString(nil, base64.StdEncoding.EncodeToString(value.AppendTo(nil)))
	return secretjson.MarkEnvelopes(inputs)
}

func isSetting(input string) bool { return input != "version" && input != "__internal" }

// describePlugin describes the plugin that determines a provider's tokens and property types, or returns "" if inputs does not specify it.
func describePlugin(inputs *jsontree.Node) string {
	if inputs.GetMember("__internal").GetMember("parameterization") != nil {
		return "the dynamic bridge"
	}
	if major, _, found := strings.Cut(inputs.GetMember("version").Text(), "."); found {
		return "version " + major + " of the static package"
	}
	return ""
}

// objectIndex indexes a stack's resources by type and ID.
type objectIndex map[[2]string][]*graph.Resource

func indexObjects(resources []*graph.Resource, stateless []string) objectIndex {
	index := objectIndex{}
	for _, r := range resources {
		pkg, _, _ := strings.Cut(r.Type, ":")
		if r.Kind == graph.Custom && r.HasDistinctiveID() && !slices.Contains(stateless, pkg) {
			key := [2]string{r.Type, r.ID}
			index[key] = append(index[key], r)
		}
	}
	return index
}

// findSameObject returns the resource that manages the same object as r, or nil. An ID can recur in another account,
// region or directory, so the ARNs, the string inputs and the provider settings are compared too.
func (index objectIndex) findSameObject(r *graph.Resource) *graph.Resource {
	for _, other := range index[[2]string{r.Type, r.ID}] {
		arn, otherARN := r.Outputs.Parse().GetMember("arn"), other.Outputs.Parse().GetMember("arn")
		if !arn.IsEmpty() && !otherARN.IsEmpty() {
			if !preview.ValuesDiffer(arn, otherARN) {
				return other
			}
			continue
		}
		inputs := other.Inputs.Parse()
		hasDifferentInput := slices.ContainsFunc(r.Inputs.Parse().Elements(), func(input jsontree.Node) bool {
			return input.Kind == jsontree.String && preview.ValuesDiffer(&input, inputs.GetMember(string(input.Name())))
		})
		if !hasDifferentInput && (r.Provider == nil || other.Provider == nil || findConflictingSettings(r.Provider.Inputs, other.Provider.Inputs) == nil) {
			return other
		}
	}
	return nil
}
