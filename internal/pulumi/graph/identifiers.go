package graph

import (
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// MissingID is the bridge's ID for a resource that has none.
const MissingID = "missing ID"

// ARNProperty is the output that identifies a resource across accounts, if its type has one.
const ARNProperty = "arn"

// Identifier is a property by which other resources refer to a resource.
type Identifier struct {
	*Resource
	Property string
}

// IndexByIdentifier indexes resources by ID and ARN. If several share an identifier, as a bucket and its policy do,
// it maps to the first, since the others are subresources of it.
func IndexByIdentifier(resources []*Resource) map[string]Identifier {
	index := map[string]Identifier{}
	for _, r := range resources {
		for value, property := range r.ListIdentifiers() {
			if _, exists := index[value]; !exists {
				index[value] = Identifier{r, property}
			}
		}
	}
	return index
}

// ListIdentifiers returns the resource's ID and ARN, each with the name of its property.
func (r *Resource) ListIdentifiers() map[string]string {
	if r.Kind != Custom || r.Delete {
		return nil
	}
	identifiers := map[string]string{}
	if r.HasDistinctiveID() {
		identifiers[r.ID] = "id"
	}
	if arn := r.Outputs.Parse().GetMember(ARNProperty).Text(); arn != "" {
		identifiers[arn] = ARNProperty
	}
	return identifiers
}

// HasDistinctiveID is false for placeholders and for short IDs, such as "1" and "-", which equal other values by chance.
func (r *Resource) HasDistinctiveID() bool { return IsDistinctiveID(r.ID) }

// IsDistinctiveID is HasDistinctiveID for an ID string.
func IsDistinctiveID(id string) bool {
	const minLength = 3
	return len(id) >= minLength && id != "none" && id != MissingID
}

// MayBeReference reports whether input could be another resource's identifier. The "name" property never is, even if it equals one.
func MayBeReference(input *jsontree.Node) bool {
	return input.Kind == jsontree.String && !strings.EqualFold(string(input.Name()), "name")
}
