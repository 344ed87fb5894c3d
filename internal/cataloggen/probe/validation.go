package probe

import (
	"context"
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// The plugin SDK builds the paths of siblings in one shared array, so beyond
// this many names an error's path is that of whichever sibling it visited last.
const reliablePathLength = 3

// validator probes one resource type, an object at a time from the top down.
//
// The plugin SDK stops at an attribute's first error and does not validate its nested attributes,
// so each object is probed within a minimal enclosing configuration.
type validator struct {
	provider *Provider
	tfType   string
	resource *schema.Resource
	maxDepth int
	// complete is cleared when some attribute's zero value could not be probed.
	complete bool
	// values caches a valid value for each probed attribute, or null if none was found.
	values map[*schema.Attribute]cty.Value
	// successor, if set, probes the same type in a later release.
	successor *validator
}

// scope is the object being probed.
type scope struct {
	*validator
	// ancestors lead from the resource to the object.
	ancestors []*schema.Attribute
	object    *schema.Type
	optional  []*schema.Attribute
}

// probeObject runs the steps on the object that ancestors lead to, and on each one inside it.
func (v *validator) probeObject(ctx context.Context, ancestors []*schema.Attribute, steps ...func(scope, context.Context) error) error {
	s := scope{validator: v, ancestors: ancestors, object: v.getObjectType(ancestors)}
	members := listConfigurableAttributes(v.resource, s.object)
	s.optional = slices.DeleteFunc(slices.Clone(members), func(a *schema.Attribute) bool { return a.Required })
	for _, step := range steps {
		if err := step(s, ctx); err != nil {
			return err
		}
	}
	for _, a := range members {
		switch {
		case !isNested(a):
		case len(ancestors) == v.maxDepth:
			v.complete = false
		default:
			if err := v.probeObject(ctx, append(slices.Clip(ancestors), a), steps...); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *validator) getObjectType(ancestors []*schema.Attribute) *schema.Type {
	if len(ancestors) == 0 {
		return &v.resource.Type
	}
	return ancestors[len(ancestors)-1].UnwrapCollections()
}

// validate returns the errors for a configuration in which the object sets only members.
func (s scope) validate(ctx context.Context, members map[string]cty.Value) ([]diagnostic, error) {
	value := buildObject(s.object, members)
	for i, a := range slices.Backward(s.ancestors) {
		parent := s.getObjectType(s.ancestors[:i])
		siblings := samplePrerequisites(parent, a)
		siblings[a.Name] = wrapInCollections(&a.Type, value)
		value = buildObject(parent, siblings)
	}
	diagnostics, err := s.provider.validateResource(ctx, s.tfType, value)
	if errors.Is(err, errCrashed) {
		s.complete = false
		return nil, nil
	}
	if s.resource.IsLegacySDK() {
		for i, d := range diagnostics {
			diagnostics[i].path = d.path[:min(len(d.path), reliablePathLength)]
		}
	}
	return diagnostics, err
}

// samplePrerequisites returns samples of the siblings that a requires. Unknown values
// are unsuitable, because the plugin SDK skips a whole block that contains one.
func samplePrerequisites(parent *schema.Type, a *schema.Attribute) map[string]cty.Value {
	siblings := map[string]cty.Value{}
	for _, name := range a.Requires {
		siblings[name] = buildSample(&parent.Attribute(name).Type)
	}
	return siblings
}

// findMember returns the member of the object that path names, or nil.
func (s scope) findMember(path namePath) *schema.Attribute {
	if len(path) != len(s.ancestors)+1 || !s.hasCommonPrefix(path) {
		return nil
	}
	return s.object.Attribute(path[len(s.ancestors)])
}

// hasCommonPrefix reports whether path is a prefix of the object's path, or the reverse.
func (s scope) hasCommonPrefix(path namePath) bool {
	for i := range min(len(path), len(s.ancestors)) {
		if path[i] != s.ancestors[i].Name {
			return false
		}
	}
	return true
}
