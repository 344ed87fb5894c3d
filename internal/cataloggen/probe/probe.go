// Package probe queries a running provider for the constraints that its schema omits:
// which attributes exclude or require each other, which reject their zero value,
// and which have a default.
//
// It only validates and plans synthetic configurations. Nothing is applied, and
// providers run in a [Sandbox].
package probe

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// The duration of a call is proportional to the size of the whole type, so the few types that unroll
// a recursive structure into thousands of attributes are probed only to hugeTypeDepth.
const (
	hugeTypeAttributes = 2000
	hugeTypeDepth      = 1
)

// ProbeValidation sets the relations between attributes, RejectsZero and ZerosProbed.
func (p *Provider) ProbeValidation(ctx context.Context, resources map[string]*schema.Resource) error {
	for _, tfType := range slices.Sorted(maps.Keys(resources)) {
		resource := resources[tfType]
		v := validator{provider: p, tfType: tfType, resource: resource, maxDepth: computeDepthLimit(resource), complete: true, values: map[*schema.Attribute]cty.Value{}}
		err := v.probeObject(ctx, nil, scope.probeRelations, scope.probeZeros, scope.probeChoices)
		if err = errors.Join(err, v.probeDistantConflicts(ctx)); err != nil {
			return fmt.Errorf("validating %s: %w", tfType, err)
		}
		resource.ZerosProbed = v.complete
	}
	return nil
}

// Values maps attribute names to values. A block is specified as one object, and null omits it.
type Values map[string]cty.Value

// getBlockValues returns the values in a block.
func (v Values) getBlockValues(name string) Values {
	if block, found := v[name]; found && block.Type().IsObjectType() {
		return block.AsValueMap()
	}
	return nil
}

// PlanningOptions are the values that a provider requires to plan offline.
type PlanningOptions struct {
	// Settings configure the provider.
	Settings Values
	// Hints are, by resource type, the arguments without which planning fails.
	Hints map[string]Values
}

// ProbeDefaults configures the provider, then sets HasDefault, DefaultValue, RejectsDefault, Replaces and DefaultsProbed.
// It also marks computed top-level blocks, which a schema prints as optional.
func (p *Provider) ProbeDefaults(ctx context.Context, config *schema.Resource, resources map[string]*schema.Resource, options PlanningOptions) error {
	if err := options.Settings.validateNames("the provider", config); err != nil {
		return err
	}
	for tfType, hints := range options.Hints {
		if err := hints.validateNames(tfType, resources[tfType]); err != nil {
			return err
		}
	}
	if err := p.Configure(ctx, config, options.Settings); err != nil {
		return fmt.Errorf("configuring the provider: %w", err)
	}
	var unplannable []error
	for _, tfType := range slices.Sorted(maps.Keys(resources)) {
		pl := planner{
			provider: p, tfType: tfType, resource: resources[tfType],
			hints: options.Hints[tfType], settings: options.Settings, hinted: map[*schema.Attribute]bool{},
		}
		v := validator{provider: p, tfType: tfType, resource: pl.resource, maxDepth: computeDepthLimit(pl.resource)}
		if err := errors.Join(pl.probeDefaults(ctx), v.probeObject(ctx, nil, scope.probeDefaults)); err != nil {
			return fmt.Errorf("planning %s: %w", tfType, err)
		}
		if pl.hints != nil && !pl.resource.DefaultsProbed {
			unplannable = append(unplannable, fmt.Errorf("%s cannot be planned with the specified hints", tfType))
		}
	}
	return errors.Join(unplannable...)
}

func (v Values) validateNames(owner string, r *schema.Resource) error {
	for name := range v {
		if r == nil || r.Attribute(name) == nil {
			return fmt.Errorf("%s has no attribute %s", owner, name)
		}
		if a := r.Attribute(name); isNested(a) {
			if err := v.getBlockValues(name).validateNames(owner+"."+name, &schema.Resource{Type: *a.UnwrapCollections()}); err != nil {
				return err
			}
		}
	}
	return nil
}

// computeDepthLimit returns the maximum block depth to which r is probed.
func computeDepthLimit(r *schema.Resource) int {
	count := countAttributes(&r.Type)
	if count > hugeTypeAttributes {
		return hugeTypeDepth
	}
	return count // the depth cannot exceed the attribute count
}

func countAttributes(t *schema.Type) int {
	count := len(t.Attributes)
	for _, a := range t.Attributes {
		count += countAttributes(a.UnwrapCollections())
	}
	return count
}

// listConfigurableAttributes returns the members of t that a probe may set.
func listConfigurableAttributes(r *schema.Resource, t *schema.Type) []*schema.Attribute {
	return slices.DeleteFunc(slices.Clone(t.Attributes), func(a *schema.Attribute) bool {
		// The plugin SDK declares these two itself, and handles them separately.
		implicit := t == &r.Type && r.IsLegacySDK() && (a.Name == "id" || a.Name == "timeouts" && a.Kind == schema.Object)
		kind := a.UnwrapCollections().Kind
		return implicit || a.ReadOnly || a.PackageOnly || kind == schema.Dynamic || kind == schema.Untyped
	})
}

func isNested(a *schema.Attribute) bool { return a.UnwrapCollections().Kind == schema.Object }
