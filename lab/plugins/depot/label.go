package depot

import (
	"context"
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

var labelAttributes = []string{"serial_number", "text", "revision", "tags", "tags_all"}

// newLabelResource returns a type that behaves like aws_ssm_parameter: revision changes with text, and tags_all merges its tags with the
// provider's. Like aws_efs_file_system, it generates an identifier under another attribute than `name`.
func newLabelResource() *schema.Resource {
	stringMap := func(isComputed bool) *schema.Schema {
		return &schema.Schema{Type: schema.TypeMap, Optional: true, Computed: isComputed, Elem: &schema.Schema{Type: schema.TypeString}}
	}
	return &schema.Resource{
		Schema: map[string]*schema.Schema{
			"serial_number": {Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true},
			"text":          {Type: schema.TypeString, Required: true},
			"revision":      {Type: schema.TypeInt, Computed: true},
			"tags":          stringMap(false),
			"tags_all":      stringMap(true),
		},
		CustomizeDiff: deriveLabelChanges,
		CreateContext: wrapOperation(func(d *schema.ResourceData, s store) error {
			if getString(d, "serial_number") == "" {
				if err := d.Set("serial_number", "generated"); err != nil {
					return err
				}
			}
			d.SetId("label-" + getString(d, "text"))
			return saveLabel(d, s)
		}),
		UpdateContext: wrapOperation(saveLabel),
		ReadContext:   wrapOperation(func(d *schema.ResourceData, s store) error { return s.load(d, labelAttributes) }),
		DeleteContext: wrapOperation(deleteObject),
	}
}

// deriveLabelChanges reads the raw plan, as the AWS provider does. The raw plan has a value even for a property in ignoreChanges.
func deriveLabelChanges(_ context.Context, d *schema.ResourceDiff, _ any) error {
	if d.HasChange("text") {
		if err := d.SetNewComputed("revision"); err != nil {
			return err
		}
	}
	merged := maps.Clone(defaultTags)
	if tags := d.GetRawPlan().GetAttr("tags"); !tags.IsNull() {
		for key, value := range tags.AsValueMap() {
			merged[key] = value.AsString()
		}
	}
	return d.SetNew("tags_all", map[string]any(merged))
}

var defaultTags = object{"owner": "depot"}

// saveLabel derives the stored tags from tags_all, like a cloud API that receives only tags_all.
func saveLabel(d *schema.ResourceData, s store) error {
	tags, _ := d.Get("tags_all").(map[string]any)
	tags = maps.Clone(tags)
	maps.DeleteFunc(tags, func(key string, _ any) bool { return defaultTags[key] != nil })
	previous, _ := d.GetChange("revision")
	revision, _ := previous.(int)
	if d.HasChange("text") {
		revision++
	}
	if err := errors.Join(d.Set("tags", tags), d.Set("revision", revision)); err != nil {
		return err
	}
	return s.save(d, labelAttributes)
}
