package providers

import "github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"

// addValidation adds the relations that a provider checks in its own code, where the catalog's probes do not find them.
func addValidation(tfType string, r *schema.Resource) {
	index := r.Attribute("global_secondary_index")
	if tfType != "aws_dynamodb_table" || index == nil {
		return
	}
	// An index has either key_schema, or the deprecated attributes that it replaces.
	members := index.UnwrapCollections()
	keySchema, hashKey, rangeKey := members.Attribute("key_schema"), members.Attribute("hash_key"), members.Attribute("range_key")
	if keySchema != nil && hashKey != nil && rangeKey != nil {
		hashKey.OneOf = []string{hashKey.Name, keySchema.Name}
		keySchema.Conflicts, rangeKey.Conflicts = []string{hashKey.Name, rangeKey.Name}, []string{keySchema.Name}
	}
}
