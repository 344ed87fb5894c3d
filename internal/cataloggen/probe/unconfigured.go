package probe

import (
	"context"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// trialValue is a value that the state may contain for an unconfigured attribute.
type trialValue struct {
	// getValue returns an attribute's value, or null if there is none to try.
	getValue func(*schema.Attribute) cty.Value
	reject   func(*schema.Attribute)
}

// probeZeros sets RejectsZero on the object's members.
func (s scope) probeZeros(ctx context.Context) error {
	return s.probeValues(ctx, trialValue{
		getValue: func(a *schema.Attribute) cty.Value { return getZeroValue(&a.Type) },
		reject:   func(a *schema.Attribute) { a.RejectsZero = true },
	})
}

// probeDefaults sets RejectsDefault on the object's members.
func (s scope) probeDefaults(ctx context.Context) error {
	return s.probeValues(ctx, trialValue{
		getValue: func(a *schema.Attribute) cty.Value {
			var value ctyjson.SimpleJSONValue
			if !a.HasDefault || value.UnmarshalJSON(a.DefaultValue) != nil {
				return null
			}
			return value.Value
		},
		reject: func(a *schema.Attribute) { a.RejectsDefault = true },
	})
}

// probeValues validates trial's value for each member. Blocks are skipped, because an empty list of blocks equals no block.
func (s scope) probeValues(ctx context.Context, trial trialValue) error {
	var batches [][]*schema.Attribute
	var unrelated []*schema.Attribute
	for _, a := range s.optional {
		switch {
		case a.Block || trial.getValue(a).IsNull():
		case len(a.Conflicts) > 0 || len(a.Requires) > 0:
			batches = append(batches, []*schema.Attribute{a})
		default:
			unrelated = append(unrelated, a)
		}
	}
	if len(unrelated) > 0 {
		batches = append(batches, unrelated)
	}
	if len(batches) == 0 {
		return nil
	}

	// These errors result from omitting every member, and are independent of the trial values.
	baseline, err := s.validate(ctx, nil)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(baseline, s.skipsObject) {
		s.complete = false
	}
	for _, batch := range batches {
		// Errors in the samples of a member's prerequisites are also independent of them.
		var invalidSamples []diagnostic
		if needs := samplePrerequisites(s.object, batch[0]); len(needs) > 0 {
			if invalidSamples, err = s.validate(ctx, needs); err != nil {
				return err
			}
		}
		if err := s.probeBatch(ctx, trial, batch, slices.Concat(baseline, invalidSamples)); err != nil {
			return err
		}
	}
	return nil
}

// probeBatch validates the trial values of batch, and bisects batch while an error cannot be attributed to one member.
func (s scope) probeBatch(ctx context.Context, trial trialValue, batch []*schema.Attribute, baseline []diagnostic) error {
	values := map[string]cty.Value{}
	for _, a := range batch {
		maps.Copy(values, samplePrerequisites(s.object, a))
		values[a.Name] = trial.getValue(a)
	}
	diagnostics, err := s.validate(ctx, values)
	if err != nil {
		return err
	}
	isUnattributed := false
	for _, d := range diagnostics {
		switch attribute := s.findMember(d.path); {
		case slices.ContainsFunc(baseline, d.equal):
		case d.isCombinationError():
			if s.stopsValidation(d) && (slices.Contains(batch, attribute) || s.isAncestorPath(d.path)) {
				s.complete = false // the member requires an attribute outside the object
			}
		case slices.Contains(batch, attribute):
			trial.reject(attribute)
		case s.isAncestorPath(d.path):
			isUnattributed = true
		}
	}
	switch half := len(batch) / 2; {
	case !isUnattributed:
		return nil
	case half == 0:
		trial.reject(batch[0])
		return nil
	default:
		if err := s.probeBatch(ctx, trial, batch[:half], baseline); err != nil {
			return err
		}
		return s.probeBatch(ctx, trial, batch[half:], baseline)
	}
}

// isAncestorPath reports whether path addresses the object or one of its ancestors.
func (s scope) isAncestorPath(path namePath) bool {
	return len(path) <= len(s.ancestors) && s.hasCommonPrefix(path)
}

// stopsValidation reports whether d is an error after which the provider does not check the attribute's value.
func (s scope) stopsValidation(d diagnostic) bool {
	_, related := d.parseRelation()
	return related && s.resource.IsLegacySDK()
}

// skipsObject reports whether d prevents the provider from validating the contents of one of s.ancestors.
func (s scope) skipsObject(d diagnostic) bool {
	return len(d.path) > 0 && s.isAncestorPath(d.path) && (s.stopsValidation(d) || s.resource.IsLegacySDK() && tooFewItems.MatchString(d.text))
}
