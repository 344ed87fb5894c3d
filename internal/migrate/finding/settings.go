package finding

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// IsEngineInput reports whether a provider's input belongs to the engine, and is not a setting.
func IsEngineInput(name string) bool {
	return name == "version" || name == "pluginDownloadURL" || strings.HasPrefix(name, "__")
}

// ListChangedSettings returns the sorted names of the settings that differ in a provider's step.
// It compares the inputs, since a plugin need not list its differences, and adds the plugin's list, since the event log masks secrets.
func ListChangedSettings(step preview.Step) []string {
	names := listRootProperties(slices.Concat(step.Keys, step.Diffs))
	if step.Old != nil && step.New != nil {
		for _, setting := range slices.Concat(step.Old.Inputs.Elements(), step.New.Inputs.Elements()) {
			name := string(setting.Name())
			before, after := step.Old.Inputs.GetMember(name), step.New.Inputs.GetMember(name)
			if !preview.EquivalentValues(before, after) && (before.Text() == "" || before.Text() != after.Text()) {
				names = append(names, name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(names, IsEngineInput))))
}
