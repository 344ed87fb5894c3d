package depot

import (
	"crypto/sha256"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

var scriptAttributes = []string{"name", "code_sha256"}

// newScriptResource returns a type that uploads a local file, as aws_lambda_function does: state contains the
// file's path, and the cloud only its content.
func newScriptResource() *schema.Resource {
	return &schema.Resource{
		Schema: map[string]*schema.Schema{
			"name":        {Type: schema.TypeString, Required: true, ForceNew: true},
			"filename":    {Type: schema.TypeString, Required: true},
			"code_sha256": {Type: schema.TypeString, Computed: true},
		},
		CreateContext: wrapOperation(func(d *schema.ResourceData, s store) error {
			if err := hashCode(d); err != nil {
				return err
			}
			return s.create(d, getString(d, "name"), scriptAttributes)
		}),
		UpdateContext: wrapOperation(func(d *schema.ResourceData, s store) error {
			if err := hashCode(d); err != nil {
				return err
			}
			return s.save(d, scriptAttributes)
		}),
		ReadContext:   wrapOperation(func(d *schema.ResourceData, s store) error { return s.load(d, scriptAttributes) }),
		DeleteContext: wrapOperation(deleteObject),
	}
}

func hashCode(d *schema.ResourceData) error {
	code, err := os.ReadFile(getString(d, "filename"))
	if err != nil {
		return err
	}
	return d.Set("code_sha256", fmt.Sprintf("%x", sha256.Sum256(code)))
}
