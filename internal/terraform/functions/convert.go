package functions

import (
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// constraint is a type constraint with the defaults of its optional attributes.
type constraint struct {
	targetType cty.Type
	defaults   *typeexpr.Defaults
}

// newConvertFunction returns convert. HCL decodes its second argument as a type expression, without evaluating it.
func newConvertFunction() function.Function {
	var capsule cty.Type
	decode := func(expr hcl.Expression, _ *hcl.EvalContext) (cty.Value, hcl.Diagnostics) { //nolint:unparam // HCL sets the signature
		targetType, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
		if diags.HasErrors() {
			return cty.UnknownVal(capsule), nil // Terraform may support types that this release of HCL does not.
		}
		return cty.CapsuleVal(capsule, &constraint{targetType, defaults}), nil
	}
	capsule = cty.CapsuleWithOps("type", reflect.TypeFor[constraint](), &cty.CapsuleOps{
		ExtensionData: func(key any) any {
			if key != customdecode.CustomExpressionDecoder {
				return nil
			}
			return customdecode.CustomExpressionDecoderFunc(decode)
		},
	})
	b := builtin{params: listTypes(cty.DynamicPseudoType, capsule), call: evalConvert, allowsNull: true}
	return function.New(&function.Spec{
		Params: []function.Parameter{*newDynamicParameter(), {Name: "type", Type: capsule}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return b.callWithRecovery(args) },
	})
}

func evalConvert(args []cty.Value) (cty.Value, error) {
	target, ok := args[1].EncapsulatedValue().(*constraint)
	if !ok {
		return cty.NilVal, ErrUnknown
	}
	value := args[0]
	if target.defaults != nil {
		value = target.defaults.Apply(value)
	}
	return convertWithinLimits(value, target.targetType)
}
