package probe

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// Configure restarts the provider with settings, omitting those that are not in the schema config.
func (p *Provider) Configure(ctx context.Context, config *schema.Resource, settings Values) error {
	return p.configure(ctx, buildObject(&config.Type, settings))
}

// Successor is a type in a later release, whose values are tried first. The zero value means no successor.
type Successor struct {
	Provider *Provider
	Resource *schema.Resource
}

// SynthesizeStates returns synthetic attributes for which the provider plans no change: one state with only the required
// arguments and, if the type has optional blocks, one with those. It fails if the provider accepts no configuration.
func (p *Provider) SynthesizeStates(ctx context.Context, tfType string, r *schema.Resource, hints Values, later Successor) ([]jsontext.Value, error) {
	e := newExample(p, tfType, r, hints)
	if later.Resource != nil {
		e.successor = &validator{provider: later.Provider, tfType: tfType, resource: later.Resource, values: map[*schema.Attribute]cty.Value{}}
	}
	if err := e.repairConfig(ctx); err != nil {
		return nil, err
	}
	minimal, err := e.convergeState(ctx)
	for err != nil && e.adjustComputedValues(err.Error()) {
		minimal, err = e.convergeState(ctx)
	}
	if err != nil {
		return nil, err
	}
	var maximal jsontext.Value
	converges := func() bool {
		state, err := e.convergeState(ctx)
		if err == nil {
			maximal = state
		}
		return err == nil
	}
	if e.addBlocks(ctx, converges) {
		return []jsontext.Value{minimal, maximal}, nil
	}
	return []jsontext.Value{minimal}, nil
}

var rejectedPathPattern = regexp.MustCompile(`Path: \S*?(\w+)\s`)

// adjustComputedValues changes the synthetic values after the provider rejected a state. It returns false if no alternative remains.
func (e *example) adjustComputedValues(problem string) bool {
	candidates := slices.Concat(deriveCandidates(cty.StringVal(""), problem), listCandidatesByKeyword(problem, strings.Contains))
	if path := rejectedPathPattern.FindStringSubmatch(problem); path != nil && len(candidates) > 0 {
		if _, wasTried := e.reported[path[1]]; !wasTried {
			e.reported[path[1]] = candidates[0]
			return true
		}
	}
	wasTried := e.computesZeros
	e.computesZeros = true
	return !wasTried
}

// convergeState plans, stores the planned state as an apply and a read would, and repeats until the plan is empty.
func (e *example) convergeState(ctx context.Context) (jsontext.Value, error) {
	root := &e.resource.Type
	config := e.buildConfig(ctx, root)
	planned, err := e.provider.planResource(ctx, e.tfType, null, config)
	const maxRounds = 3
	for round := 0; round < maxRounds && err == nil; round++ {
		state := e.buildStoredObject(ctx, root, planned.state, round == 0)
		if planned, err = e.provider.planProposed(ctx, e.tfType, state, buildProposedState(root, state, config), config); err != nil {
			break
		}
		if text := encodeJSON(state); planned.state.IsWhollyKnown() && bytes.Equal(text, encodeJSON(planned.state)) {
			return text, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("planning against a synthetic state: %w", err)
	}
	return nil, fmt.Errorf("the plan is not empty after %d rounds", maxRounds)
}

func encodeJSON(v cty.Value) jsontext.Value {
	// Only an unknown or an infinite value has no JSON.
	text, _ := ctyjson.SimpleJSONValue{Value: v}.MarshalJSON()
	return text
}

// buildStoredObject replaces unknown values with synthetic ones. With zeros, it stores zero values where the plugin SDK plans null.
func (e *example) buildStoredObject(ctx context.Context, t *schema.Type, planned cty.Value, zeros bool) cty.Value {
	if isAbsent(planned) {
		return null
	}
	members := map[string]cty.Value{}
	for _, a := range t.Attributes {
		switch value := getMember(planned, a.Name); {
		case !value.IsKnown():
			members[a.Name] = e.synthesizeValue(ctx, a)
		case value.IsNull() && zeros && e.resource.IsLegacySDK() && !a.WriteOnly:
			members[a.Name] = getZeroValue(&a.Type)
		case isNested(a):
			members[a.Name] = mapObjects(&a.Type, value, null, func(one, _ cty.Value) cty.Value { return e.buildStoredObject(ctx, a.UnwrapCollections(), one, zeros) })
		case value.IsWhollyKnown():
			members[a.Name] = value
		default:
			members[a.Name] = getZeroValue(&a.Type)
		}
	}
	return cty.ObjectVal(members)
}

var timeSuffixPattern = regexp.MustCompile(`_(at|time|date|timestamp)$`)

// synthesizeValue returns a plausible value for the computed attribute a. If a is configurable, the value is a valid argument.
func (e *example) synthesizeValue(ctx context.Context, a *schema.Attribute) cty.Value {
	_, isConfigurable := e.parents[a]
	reported, isReported := e.reported[a.Name]
	switch {
	case !a.Kind.IsScalar() || a.Kind == schema.Bool:
		return getZeroValue(&a.Type)
	case isConfigurable && !e.computesZeros && !e.getValue(ctx, a).IsNull():
		return e.getValue(ctx, a)
	case a == e.resource.Attribute("id") && a.Kind == schema.String:
		return e.synthesizeID(ctx)
	case !a.ReadOnly && e.resource.IsLegacySDK():
		return getZeroValue(&a.Type)
	case !a.ReadOnly:
		return null
	case isReported:
		return reported
	case a.Kind == schema.String && timeSuffixPattern.MatchString(a.Name):
		return cty.StringVal("2030-01-01T00:00:00Z")
	case a.Name == "arn" || strings.HasSuffix(a.Name, "_arn"):
		return cty.StringVal("arn:aws:example:us-east-1:123456789012:" + e.tfType)
	default:
		return buildSample(&a.Type)
	}
}

// synthesizeID derives the ID format from the provider's import error, because state upgrades may parse the ID.
func (e *example) synthesizeID(ctx context.Context) cty.Value {
	id := e.resource.Attribute("id")
	if _, found := e.values[id]; !found {
		e.values[id] = cty.StringVal("made-up")
		if match := exampleIDPattern.FindStringSubmatch(cmp.Or(e.successor, e.validator).provider.getImportError(ctx, e.tfType)); match != nil {
			e.values[id] = cty.StringVal(match[1])
		}
	}
	return e.values[id]
}

// mapObjects applies change to each object in v, a value of t, and to the object at the same index or key in other.
func mapObjects(t *schema.Type, v, other cty.Value, change func(v, other cty.Value) cty.Value) cty.Value {
	switch {
	case isAbsent(v):
		return null
	case t.Elem == nil:
		return change(v, other)
	case t.Kind == schema.Map:
		elements := v.AsValueMap()
		for key, element := range elements {
			elements[key] = mapObjects(t.Elem, element, getMember(other, key), change)
		}
		return cty.ObjectVal(elements)
	}
	elements := v.AsValueSlice()
	for i, element := range elements {
		counterpart := null
		if !isAbsent(other) && i < other.LengthInt() {
			counterpart = other.AsValueSlice()[i]
		}
		elements[i] = mapObjects(t.Elem, element, counterpart, change)
	}
	return cty.TupleVal(elements)
}

// buildProposedState merges config over state, as Terraform does before a plan request.
func buildProposedState(t *schema.Type, state, config cty.Value) cty.Value {
	members := maps.Clone(config.AsValueMap())
	for _, a := range t.Attributes {
		switch value, stored := members[a.Name], getMember(state, a.Name); {
		case value.IsNull() && a.Computed:
			members[a.Name] = stored
		case isNested(a):
			members[a.Name] = mapObjects(&a.Type, value, stored, func(one, counterpart cty.Value) cty.Value {
				return buildProposedState(a.UnwrapCollections(), counterpart, one)
			})
		}
	}
	return cty.ObjectVal(members)
}
