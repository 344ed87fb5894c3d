package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// MergedMap is a map attribute that a provider computes from a sibling and a setting, as tags_all from tags and default_tags.
type MergedMap struct {
	Source, Merged string
	// RefreshAddsKeys is set if a refresh adds the keys that were set outside Terraform to Source.
	RefreshAddsKeys bool
}

// ListIgnoredProperties returns the ignoreChanges entries that protect a path of ignore_changes, or nil if the schema
// of plan has no such path. result is the translated resource.
//
// wholeMap has further entries, for the map of which the path is the only key. In a static package, the bridge does not
// discard the change of a plugin SDK map's size to 0, which would delete a key that was added since the migration.
func (p *Provider) ListIgnoredProperties(plan *schema.Plan, steps []string, result *Result) (properties, wholeMap []string) {
	path, _ := plan.ResolvePath(steps)
	switch {
	case path == nil:
		return nil, nil
	case !p.Static || !result.IsLegacySDK:
		return []string{path.String()}, nil
	case plan.IsMapKey(steps) && p.isKeyOfEmptyMap(steps, path, result.Inputs):
		wholeMap = p.listWithMergedMaps(plan, steps[:len(steps)-1])
	}
	return p.listWithMergedMaps(plan, steps), wholeMap
}

// listWithMergedMaps returns the entries for a path and for the maps that the provider merges it into, which it does before
// the bridge discards an ignored difference. Those are ignored by key, or whole if a refresh can add keys that no input has.
func (p *Provider) listWithMergedMaps(plan *schema.Plan, steps []string) []string {
	path, _ := plan.ResolvePath(steps)
	properties := []string{formatLegacyPath(path)}
	for _, m := range p.rules.MergedMaps {
		index := slices.Index(steps, m.Source)
		if index < 0 || index == len(steps)-1 && !m.RefreshAddsKeys {
			continue
		}
		if merged, _ := plan.ResolvePath(slices.Replace(slices.Clone(steps), index, index+1, m.Merged)); merged != nil {
			properties = append(properties, formatLegacyPath(merged))
		}
	}
	return properties
}

// isKeyOfEmptyMap reports whether path is a key of a map that is empty in inputs, and to which a refresh can add keys.
func (p *Provider) isKeyOfEmptyMap(steps []string, path resource.PropertyPath, inputs secretjson.Text) bool {
	isNeverExtended := func(m MergedMap) bool { return !m.RefreshAddsKeys && slices.Contains(steps, m.Source) }
	if slices.ContainsFunc(p.rules.MergedMaps, isNeverExtended) {
		return false
	}
	parent := inputs.Parse()
	for _, step := range path[:len(path)-1] {
		if index, isIndex := step.(int); isIndex && index < len(parent.Elements()) {
			parent = secretjson.UnwrapSecret(&parent.Children[index])
		} else {
			parent = secretjson.UnwrapSecret(parent.GetMember(fmt.Sprint(step)))
		}
	}
	return parent != nil && parent.Kind == jsontree.Object && parent.IsEmpty()
}

// formatLegacyPath formats a path as the bridge does for the plugin SDK, where it compares ignored paths as strings.
// The engine parses this form too.
func formatLegacyPath(path resource.PropertyPath) string {
	var text strings.Builder
	for _, step := range path {
		key, isKey := step.(string)
		switch {
		case !isKey:
			fmt.Fprintf(&text, "[%d]", step)
		case strings.ContainsAny(key, `."[]`):
			text.WriteString(`.["` + strings.ReplaceAll(key, `"`, `\"`) + `"]`)
		default:
			text.WriteString("." + key)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}
