package probe

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// planner finds one resource type's defaults by planning its creation with every optional attribute omitted.
type planner struct {
	provider *Provider
	tfType   string
	resource *schema.Resource
	hints    Values
	settings Values
	// hinted marks the attributes, at any depth, whose planned value is a hint instead of a default.
	hinted map[*schema.Attribute]bool
}

// trial is a configuration to plan. It sets the required and hinted attributes and, if
// expand is not nil, that attribute with its nested blocks, down to depth.
type trial struct {
	expand *schema.Attribute
	depth  int
	// samples sets required attributes to sample values instead of unknown values.
	samples bool
}

func (p planner) probeDefaults(ctx context.Context) error {
	blocks := slices.DeleteFunc(listConfigurableAttributes(p.resource, &p.resource.Type), func(a *schema.Attribute) bool { return !isNested(a) })
	// Plan without a block, then with one at a time: a provider may require a block, or reject a combination of two.
	for _, expand := range slices.Insert(blocks, 0, nil) {
		for _, t := range p.listTrials(expand) {
			complete, err := p.runTrial(ctx, t)
			if err != nil {
				return err
			}
			if complete {
				break
			}
		}
	}
	return nil
}

// listTrials returns the trials for the block expand, in order of preference. Providers must accept unknown values,
// whereas a sample may be invalid. However, an unknown value can make the whole enclosing set unknown.
func (p planner) listTrials(expand *schema.Attribute) []trial {
	deepest := computeDepthLimit(p.resource)
	trials := []trial{{expand, deepest, false}, {expand, deepest, true}}
	if expand != nil && deepest > 1 && slices.ContainsFunc(expand.UnwrapCollections().Attributes, isNested) {
		trials = append(trials, trial{expand, 1, false}, trial{expand, 1, true})
	}
	return trials
}

// runTrial plans t and records the defaults. complete is false if the plan failed or a block was unknown.
func (p planner) runTrial(ctx context.Context, t trial) (complete bool, err error) {
	members := p.buildMembers(&p.resource.Type, p.hints, t, 0)
	if t.expand != nil {
		members[t.expand.Name] = p.buildNestedValue(t.expand, p.hints, t, t.depth-1)
	}
	config := buildObject(&p.resource.Type, members)
	created, err := p.provider.planResource(ctx, p.tfType, null, config)
	if ignoreRejection(err) != nil {
		return false, err
	}
	updated, err := p.provider.planResource(ctx, p.tfType, p.buildMinimalState(), config)
	if ignoreRejection(err) != nil {
		return false, err
	}
	p.recordReplacements(updated)

	planned := created.state
	if isAbsent(planned) && p.resource.IsLegacySDK() {
		// Some types can no longer be created. An update plan contains their defaults, but does not identify computed blocks.
		planned = updated.state
	}
	if isAbsent(planned) {
		return false, nil
	}
	if !p.resource.DefaultsProbed {
		p.recordTopLevelDefaults(planned, t)
	}
	return t.expand == nil || p.recordNestedDefaults(t.expand, planned, t, t.depth), nil
}

func ignoreRejection(err error) error {
	if errors.Is(err, errRejected) || errors.Is(err, errCrashed) {
		return nil
	}
	return err
}

func (p planner) recordTopLevelDefaults(planned cty.Value, t trial) {
	p.resource.DefaultsProbed = true
	for _, a := range listConfigurableAttributes(p.resource, &p.resource.Type) {
		if p.hinted[a] || a == t.expand {
			continue
		}
		p.recordDefault(a, planned, t)
		if a.Block && !a.Required {
			a.Computed = !getMember(planned, a.Name).IsKnown()
		}
	}
}

// buildMembers returns the required and hinted members of an object, and its optional objects down to the given depth.
func (p planner) buildMembers(parent *schema.Type, hints Values, t trial, depth int) map[string]cty.Value {
	members := map[string]cty.Value{}
	for _, a := range listConfigurableAttributes(p.resource, parent) {
		hint, isHinted := hints[a.Name]
		p.hinted[a] = isHinted
		switch {
		case isHinted && hint.IsNull():
		case isNested(a) && (a.Required || isHinted || depth > 0):
			members[a.Name] = p.buildNestedValue(a, hints, t, depth-1)
		case isHinted:
			members[a.Name] = hint
		case a.Required && t.samples:
			members[a.Name] = buildSample(&a.Type)
		case a.Required:
			members[a.Name] = unknown
		}
	}
	return members
}

func (p planner) buildNestedValue(a *schema.Attribute, parentHints Values, t trial, depth int) cty.Value {
	return wrapInCollections(&a.Type, buildObject(a.UnwrapCollections(), p.buildMembers(a.UnwrapCollections(), parentHints.getBlockValues(a.Name), t, depth)))
}

// recordNestedDefaults reads the defaults inside a from the planned state of its parent. It reports false if some block was unknown.
func (p planner) recordNestedDefaults(a *schema.Attribute, parent cty.Value, t trial, depth int) (complete bool) {
	planned := getMember(parent, a.Name)
	for outer := &a.Type; outer.Elem != nil; outer = outer.Elem {
		if !isNonZero(planned) {
			return planned.IsKnown()
		}
		planned = planned.AsValueSlice()[0]
	}
	complete = planned.IsKnown()
	for _, member := range listConfigurableAttributes(p.resource, a.UnwrapCollections()) {
		switch {
		case !isNested(member):
			// The plugin SDK plans zero values for the members of an object attribute, whose schema does not specify which are required.
			if a.Block || !p.resource.IsLegacySDK() || isNonZero(getMember(planned, member.Name)) {
				p.recordDefault(member, planned, t)
			}
		case depth > 1:
			complete = p.recordNestedDefaults(member, planned, t, depth-1) && complete
		}
	}
	return complete
}

func (p planner) recordDefault(a *schema.Attribute, parent cty.Value, t trial) {
	planned := getMember(parent, a.Name)
	if a.Required || p.hinted[a] || isAbsent(planned) || a.Computed && p.isSetting(planned) {
		return
	}
	a.HasDefault = a.HasDefault || isNonZero(planned)
	// The plugin SDK has defaults only for scalars. A value that it computes during planning may depend on a sample.
	isConstant := !p.resource.IsLegacySDK() || a.Kind.IsScalar() && (!a.Computed || !t.samples)
	if isConstant && !a.Block && planned.IsWhollyKnown() {
		// Only an unknown or an infinite value has no JSON.
		a.DefaultValue, _ = ctyjson.SimpleJSONValue{Value: planned}.MarshalJSON()
	}
}

// isSetting reports whether planned equals a provider setting, such as the region.
func (p planner) isSetting(planned cty.Value) bool {
	return planned.Type() == cty.String && slices.ContainsFunc(slices.Collect(maps.Values(p.settings)), func(setting cty.Value) bool {
		// A few settings are booleans in quotes.
		return setting.RawEquals(planned) && planned.AsString() != "true"
	})
}

// buildMinimalState returns a state in which only id is set.
func (p planner) buildMinimalState() cty.Value {
	members := map[string]cty.Value{}
	if id := p.resource.Attribute("id"); id != nil {
		members["id"] = buildSample(&id.Type)
	}
	return buildObject(&p.resource.Type, members)
}

func (p planner) recordReplacements(updated plan) {
	for _, path := range updated.replacing {
		if a := findAttribute(&p.resource.Type, path); a != nil && !slices.Equal(path, namePath{"id"}) {
			a.Replaces = true
		}
	}
}

func findAttribute(t *schema.Type, path namePath) (a *schema.Attribute) {
	for _, name := range path {
		if a = t.Attribute(name); a == nil {
			return nil
		}
		t = a.UnwrapCollections()
	}
	return a
}

func getMember(parent cty.Value, name string) cty.Value {
	if isAbsent(parent) || !parent.Type().IsObjectType() || !parent.Type().HasAttribute(name) {
		return null
	}
	return parent.GetAttr(name)
}
