package depot

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

// crateAttributes are the attributes of a crate that the store persists. They exclude seed.
var crateAttributes = []string{"crate_name", "sealed", "access_key", "lock", "rule", "size_gb", "zones"}

// newCrateV0 returns the crate of schema version 0: a size such as "10GB", and zones joined by commas.
// It supports only create and read, which suffices to produce an old state.
func newCrateV0() *schema.Resource {
	crate := newBaseCrate()
	crate.Schema["size"] = &schema.Schema{Type: schema.TypeString, Required: true, ForceNew: true}
	crate.Schema["zones"] = &schema.Schema{Type: schema.TypeString, Optional: true, ForceNew: true}
	crate.CreateContext = wrapOperation(createOldCrate)
	crate.ReadContext = wrapOperation(func(d *schema.ResourceData, s store) error { return s.load(d, nil) })
	crate.UpdateContext = wrapOperation(func(*schema.ResourceData, store) error {
		return fmt.Errorf("release %s cannot update a crate", Old)
	})
	return crate
}

// newCrateV1 returns the crate of schema version 1. Both upgraded attributes force a
// replacement, so a missed upgrade appears in the preview.
func newCrateV1() *schema.Resource {
	crate := newBaseCrate()
	crate.Schema["size_gb"] = &schema.Schema{Type: schema.TypeInt, Required: true, ForceNew: true}
	crate.Schema["zones"] = &schema.Schema{
		Type: schema.TypeList, Optional: true, ForceNew: true, Elem: &schema.Schema{Type: schema.TypeString},
	}
	crate.SchemaVersion = 1
	crate.StateUpgraders = []schema.StateUpgrader{{
		Version: 0,
		Type:    newCrateV0().CoreConfigSchema().ImpliedType(),
		Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
			return upgradeCrate(state)
		},
	}}
	crate.CreateContext = wrapOperation(func(d *schema.ResourceData, s store) error {
		return createCrate(d, s, crateAttributes)
	})
	crate.ReadContext = wrapOperation(func(d *schema.ResourceData, s store) error { return s.load(d, crateAttributes) })
	crate.UpdateContext = wrapOperation(func(d *schema.ResourceData, s store) error { return s.save(d, crateAttributes) })
	return crate
}

func newBaseCrate() *schema.Resource {
	minute := schema.DefaultTimeout(time.Minute)
	return &schema.Resource{
		Timeouts:      &schema.ResourceTimeout{Create: minute, Delete: minute},
		DeleteContext: wrapOperation(deleteObject),
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		Schema: map[string]*schema.Schema{
			"crate_name": {Type: schema.TypeString, Required: true, ForceNew: true},
			"sealed":     {Type: schema.TypeBool, Optional: true, Default: true},
			"seed":       {Type: schema.TypeString, Optional: true, ForceNew: true},
			"access_key": {Type: schema.TypeString, Computed: true, Sensitive: true},
			"lock": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{
				Schema: map[string]*schema.Schema{
					"lock_mode":   {Type: schema.TypeString, Required: true},
					"retain_days": {Type: schema.TypeInt, Optional: true, ValidateFunc: validation.IntAtLeast(1)},
				},
			}},
			"rule": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{
				Schema: map[string]*schema.Schema{
					"from_port":  {Type: schema.TypeInt, Required: true},
					"cidr_block": {Type: schema.TypeString, Optional: true},
				},
			}},
		},
	}
}

func createCrate(d *schema.ResourceData, s store, attributes []string) error {
	name := getString(d, "crate_name")
	if err := d.Set("access_key", "key-of-"+name); err != nil {
		return err
	}
	return s.create(d, name, attributes)
}

// createOldCrate stores the current format, because a cloud's objects do not depend on the client's release.
func createOldCrate(d *schema.ResourceData, s store) error {
	if err := createCrate(d, s, []string{"crate_name", "sealed", "access_key", "lock", "rule", "size", "zones"}); err != nil {
		return err
	}
	saved, err := s.read(d.Id())
	if err != nil {
		return err
	}
	if saved, err = upgradeCrate(saved); err != nil {
		return err
	}
	return s.write(d.Id(), saved)
}

// upgradeCrate converts a state of schema version 0. It rejects any other state, including one that is already upgraded.
func upgradeCrate(state object) (object, error) {
	size, _ := state["size"].(string)
	var gigabytes int
	if _, err := fmt.Sscanf(size, "%dGB", &gigabytes); err != nil {
		return nil, fmt.Errorf("size must have a format such as 10GB in schema version 0, got %q", size)
	}
	delete(state, "size")
	state["size_gb"] = gigabytes

	joined, _ := state["zones"].(string)
	zones := []any{}
	for zone := range strings.FieldsFuncSeq(joined, func(r rune) bool { return r == ',' }) {
		zones = append(zones, zone)
	}
	state["zones"] = zones
	return state, nil
}
