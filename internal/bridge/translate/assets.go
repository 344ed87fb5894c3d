package translate

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/outputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// SetAsset stores the top-level attribute name as an asset, as Pulumi would have. A program whose file has the
// same content then previews no change, and one whose file has different content deploys it.
func (in *Instance) SetAsset(name string, asset outputs.Asset) {
	if in.assets == nil {
		in.assets = map[*schema.Field]outputs.Asset{}
	}
	in.assets[in.Plan.Root.Fields[name]] = asset
	in.recordAdjustedAttribute(name)
}

// replaceAssetPaths replaces the path of each asset in inputs by the asset.
func (in *Instance) replaceAssetPaths(inputs *jsontree.Node) (changed bool) {
	for f, asset := range in.assets {
		if path := inputs.GetMember(f.PulumiName()); path != nil {
			// A secret path is not copied.
			replacement := asset.Encode(f, !secretjson.IsEnvelope(path)).Parse()
			replacement.Key = path.Key
			*path, changed = *replacement, true
		}
	}
	return changed
}
