package digest

import (
	"maps"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// HashStateObject hashes the values that identify a Terraform state object, without a schema: its id or,
// if the id is not unique within the type, all of its non-zero, non-boolean attributes, which are treated as secret.
func HashStateObject(object *tfstate.Object) *Digest {
	attributes := parseAttributes(object)
	sum := new(Digest).AddText(object.Addr.Type)
	if id := attributes.GetMember("id").Text(); graph.IsDistinctiveID(id) {
		return sum.AddText(id)
	}
	for i := range attributes.Elements() {
		if attribute := &attributes.Children[i]; attribute.Kind != jsontree.Bool && !attribute.IsZero() {
			sum.AddSecret(attribute)
		}
	}
	return sum
}

func parseAttributes(object *tfstate.Object) *jsontree.Node {
	if object.Attributes != nil {
		// An object with unparsable attributes fails conversion, so it cannot have been migrated.
		attributes, _ := jsontree.Parse(object.Attributes)
		return attributes
	}
	flat := &jsontree.Node{Kind: jsontree.Object}
	for _, name := range slices.Sorted(maps.Keys(object.Flat)) {
		member := jsontree.NewString(object.Flat[name])
		member.Key = jsontree.AppendString(nil, name)
		flat.Children = append(flat.Children, member)
	}
	return flat
}
