package depot

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// IsRunAsAWS reports whether the executable was started under the name of the AWS provider or plugin.
func IsRunAsAWS() bool { return strings.Contains(filepath.Base(os.Args[0]), "-aws") }

// NewAWSProvider simulates a release of the AWS provider that is newer than the built-in catalog: it has a topic
// argument and a resource type that are missing from the catalog. With isPatched, it stores a public key as pulumi-aws does.
func NewAWSProvider(isPatched bool) *schema.Provider {
	publicKey := &schema.Schema{Type: schema.TypeString, Required: true, ForceNew: true}
	if isPatched {
		publicKey.StateFunc = func(value any) string {
			key, _ := value.(string)
			return strings.Join(strings.Fields(key)[:2], " ")
		}
	}
	provider := NewProvider(Current)
	provider.ResourcesMap = map[string]*schema.Resource{
		"aws_sns_topic":  newStoredResource("name", "maximum_message_size", &schema.Schema{Type: schema.TypeInt, Optional: true, ForceNew: true}),
		"aws_key_pair":   newStoredResource("key_name", "public_key", publicKey),
		"aws_future_bus": newStoredResource("name", "description", &schema.Schema{Type: schema.TypeString, Optional: true, ForceNew: true}),
	}
	return provider
}

// newStoredResource returns a type that has a name and one more attribute. Its read function refreshes neither.
func newStoredResource(nameAttribute, attribute string, attributeSchema *schema.Schema) *schema.Resource {
	return &schema.Resource{
		Schema: map[string]*schema.Schema{nameAttribute: {Type: schema.TypeString, Required: true, ForceNew: true}, attribute: attributeSchema},
		CreateContext: wrapOperation(func(d *schema.ResourceData, s store) error {
			return s.create(d, getString(d, nameAttribute), []string{attribute})
		}),
		ReadContext:   wrapOperation(func(d *schema.ResourceData, s store) error { return s.load(d, nil) }),
		DeleteContext: wrapOperation(deleteObject),
	}
}
