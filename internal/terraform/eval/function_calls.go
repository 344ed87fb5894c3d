package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/functions"
)

const reasonInvalidArguments = "a function call has invalid arguments"

func (f frame) callFunction(e *hclsyntax.FunctionCallExpr) *value {
	name := strings.TrimPrefix(e.Name, "core::")
	switch {
	case (name == "try" || name == "can") && e.ExpandFinal:
		return newUnknown("argument expansion in a call of %s is not supported", name)
	case name == "try":
		return f.callTry(e.Args)
	case name == "can":
		return f.callCan(e.Args)
	}
	args := f.evalAll(e.Args)
	if slices.ContainsFunc(args, (*value).isFailed) {
		return propagateUnknown(args...)
	}
	if !e.ExpandFinal {
		return f.callByName(name, args)
	}
	last := args[len(args)-1]
	switch {
	case !last.isKnown():
		return propagateUnknown(args...)
	case !last.isSequence():
		return newFailure(reasonInvalidArguments).addMarks(last.getShallowMarks())
	}
	return f.callByName(name, append(args[:len(args)-1], last.listItems()...)).addShapeMarks(last.getShallowMarks())
}

func (f frame) callByName(name string, args []*value) *value {
	if result := f.callIntrinsic(name, args); result != nil {
		return result
	}
	builtin, found := functions.Lookup(name, f.files)
	if !found {
		return newUnknown("the function %s can be evaluated only by Terraform", name).addMarks(summarizeValues(args...).marks)
	}
	return f.classifyFileResult(name, args, f.callLibraryFunction(name, builtin, args))
}

// listOnlyFunctions accept a list and reject a set.
var listOnlyFunctions = []string{"concat", "coalescelist", "element", "index", "slice"}

// callLibraryFunction calls builtin with args, and then traces the origins of the result.
func (f frame) callLibraryFunction(name string, builtin function.Function, args []*value) *value {
	total := summarizeValues(args...)
	if limitResult := f.checkLimits(total); limitResult != nil {
		return limitResult
	}
	if f.inTry && slices.Contains(listOnlyFunctions, name) && slices.ContainsFunc(args, func(v *value) bool { return v.kind == kindListOrSet }) {
		return newListOrSetUnknown().addMarks(total.marks)
	}
	ctyValues := make([]cty.Value, len(args))
	for i, arg := range args {
		ctyValues[i] = arg.toCty()
	}
	result, err := builtin.Call(ctyValues)
	switch {
	case err != nil:
		return newOperandError("the function "+name+" returned an error", args...)
	case !result.IsKnown() && total.unknown == nil:
		return newUnknown("the result of %s is not determined by the configuration and the state, or exceeds a limit", name).addMarks(total.marks)
	}
	traced := traceCall(name, builtin, result, args)
	if traced == nil {
		traced = wrapDerived(result, args...)
	}
	if limitResult := f.checkLimits(traced.computeSummary()); limitResult != nil {
		return limitResult
	}
	return traced
}

// evalTryArgument evaluates an argument of try or can. The result is unknown if an unknown member could make expr fail.
func (f frame) evalTryArgument(expr hclsyntax.Expression) *value {
	f.inTry = true
	result := f.evalExpression(expr)
	if !result.isCollection() || isReference(expr) {
		return result
	}
	deepSummary := result.computeSummary()
	switch {
	case deepSummary.isTooLarge():
		return newSizeLimitValue().addMarks(deepSummary.marks)
	case deepSummary.unknown != nil:
		return propagateUnknown(deepSummary.unknown).addMarks(deepSummary.marks)
	}
	return result
}

// isReference reports whether expr only selects a value, so that no member of that value can make expr fail.
func isReference(expr hclsyntax.Expression) bool {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return true
	case *hclsyntax.RelativeTraversalExpr:
		return isReference(e.Source)
	case *hclsyntax.IndexExpr:
		return isReference(e.Collection)
	}
	return false
}

func (f frame) callTry(args []hclsyntax.Expression) *value {
	var selectorMarks marks
	for _, arg := range args {
		result := f.evalTryArgument(arg)
		if !result.isFailed() {
			return result.addMarks(selectorMarks)
		}
		selectorMarks.variables = mergeSortedSets(selectorMarks.variables, result.marks.variables)
	}
	return newFailure("every argument of try failed").addMarks(selectorMarks)
}

func (f frame) callCan(args []hclsyntax.Expression) *value {
	if len(args) != 1 {
		return newFailure(reasonInvalidArguments)
	}
	result := f.evalTryArgument(args[0])
	if result.kind == kindUnknown {
		return propagateUnknown(result).replaceType(cty.Bool)
	}
	return newScalar(cty.BoolVal(!result.isFailed())).addMarks(marks{variables: result.getShallowMarks().variables})
}
