// Package functions implements the built-in functions of Terraform and OpenTofu.
//
// A function fails only where Terraform's does, because try and can convert an error to a known value. A result that cannot be
// computed offline is unknown instead: the current time, a missing file, a result over a size limit.
//
// Arguments must be unmarked, and may be wholly or partly unknown. Each function converts its own arguments, so its
// Params do not describe them. An error may quote an argument, so it must not be printed if an argument may be secret.
package functions

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Lookup returns the built-in function name. It excludes those that operate on expressions or marks, such as try and sensitive.
func Lookup(name string, files Files) (function.Function, bool) {
	if short, ok := strings.CutPrefix(name, "core::"); ok && !strings.Contains(short, "::") {
		name = short
	}
	if found, ok := getPureFunctions()[name]; ok {
		return found, true
	}
	if found, ok := files.findBuiltin(name); ok {
		return found.buildFunction(), true
	}
	return function.Function{}, false
}

// ErrUnknown means that Terraform may have computed a result that cannot be reproduced offline.
var ErrUnknown = errors.New("the result cannot be computed offline")

// builtin describes one function.
type builtin struct {
	params       []cty.Type
	variadicType cty.Type // the type of variadic arguments, or cty.NilType
	call         func(args []cty.Value) (cty.Value, error)

	allowsNull     bool // call receives null arguments, which are otherwise an error
	allowsUnknown  bool // call receives arguments that are not wholly known, which otherwise make the result unknown
	skipsSizeCheck bool // call only indexes or counts its arguments, so maxSize does not apply

	// guard returns true to make the result unknown, usually because it would exceed a size limit. args are all known.
	guard func(args []cty.Value) bool
}

// wrapLibraryFunction wraps a cty function whose behaviour matches Terraform's.
func wrapLibraryFunction(f function.Function) builtin {
	b := builtin{call: f.Call, allowsNull: true, allowsUnknown: true}
	for _, param := range f.Params() {
		b.params = append(b.params, param.Type)
	}
	if rest := f.VarParam(); rest != nil {
		b.variadicType = rest.Type
	}
	return b
}

func (b builtin) addGuard(guard func(args []cty.Value) bool) builtin {
	b.guard = guard
	return b
}

// buildFunction returns a function with untyped parameters, since HCL's own argument conversion has no size limit.
func (b builtin) buildFunction() function.Function {
	return function.New(&function.Spec{
		VarParam: newDynamicParameter(),
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return b.callWithRecovery(args) },
	})
}

func newDynamicParameter() *function.Parameter {
	return &function.Parameter{
		Name: "value", Type: cty.DynamicPseudoType,
		AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
	}
}

// callWithRecovery returns an error only if Terraform would certainly fail too. Any other error or panic yields an unknown value.
func (b builtin) callWithRecovery(args []cty.Value) (value cty.Value, err error) {
	if len(args) < len(b.params) || len(args) > len(b.params) && b.variadicType == cty.NilType {
		return cty.NilVal, fmt.Errorf("wrong number of arguments: %d given, %d expected", len(args), len(b.params))
	}
	defer func() {
		if recover() != nil {
			value, err = cty.DynamicVal, nil
		}
	}()
	value, err = b.callWithLimits(args)
	if err != nil && (errors.Is(err, ErrUnknown) || errors.As(err, new(function.PanicError)) || !areAllKnown(args)) {
		return cty.DynamicVal, nil
	}
	return value, err
}

func (b builtin) callWithLimits(given []cty.Value) (cty.Value, error) {
	if !b.skipsSizeCheck && measureSize(given...) > maxSize {
		return cty.NilVal, ErrUnknown
	}
	args, err := b.convertArguments(given)
	if err != nil {
		return cty.NilVal, err
	}
	if (!b.allowsUnknown || b.guard != nil) && !areAllKnown(args) {
		return cty.NilVal, ErrUnknown
	}
	if b.guard != nil && b.guard(args) {
		return cty.NilVal, ErrUnknown
	}
	value, err := b.call(args)
	if err == nil && !b.skipsSizeCheck && measureSize(value) > maxSize {
		return cty.NilVal, ErrUnknown
	}
	return value, err
}

func (b builtin) convertArguments(given []cty.Value) ([]cty.Value, error) {
	args := make([]cty.Value, len(given))
	for i, arg := range given {
		targetType := b.variadicType
		if i < len(b.params) {
			targetType = b.params[i]
		}
		// guard requires non-null values, and every guarded function rejects null for a typed parameter.
		if arg.IsNull() && (!b.allowsNull || b.guard != nil && targetType != cty.DynamicPseudoType) {
			return nil, fmt.Errorf("argument %d must not be null", i+1)
		}
		converted, err := convertWithinLimits(arg, targetType)
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
		args[i] = converted
	}
	return args, nil
}

func areAllKnown(values []cty.Value) bool {
	for _, value := range values {
		if !value.IsWhollyKnown() {
			return false
		}
	}
	return true
}
