package providers

import (
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// defaultsTopic is the observation topic of the `"key":"value"` entries that a provider adds to every
// resource: AWS's default tags, Google's default labels.
const defaultsTopic = "defaults"

// observeDefaults records the entries of merged that are not in own.
func observeDefaults(in *translate.Instance, merged, own *jsontree.Node) {
	if merged == nil || merged.Kind != jsontree.Object {
		return
	}
	ownEntries := own.NewMemberIndex()
	for i := range merged.Children {
		entry := &merged.Children[i]
		if name := string(entry.Name()); ownEntries.Member(name) == nil && name != googleAttributionLabel && entry.Kind == jsontree.String {
			in.AddObservation(defaultsTopic, string(jsontree.AppendString(nil, name))+"\x00"+string(entry.Raw))
		}
	}
}

// mergeObservedDefaults returns the observed entries as a JSON object. It returns "" if
// there are none, and warns if resources have different values for a key.
func mergeObservedDefaults(p *translate.Provider) string {
	var entries []string
	previous := ""
	for _, observed := range p.ListObservedValues(defaultsTopic) {
		key, value, _ := strings.Cut(observed, "\x00")
		if key == previous {
			p.Diags.Warnf(report.CodeMixedDefaults, p.Address, "The resources have different values for the default tag or label %s. "+
				"Apply the Terraform configuration once, so that the values match, and convert again.", key)
			return ""
		}
		entries, previous = append(entries, key+":"+value), key
	}
	if entries == nil {
		return ""
	}
	return "{" + strings.Join(entries, ",") + "}"
}
