package module

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyconvert "github.com/zclconf/go-cty/cty/convert"
)

// EvalLiteral returns the value of expr if it is constant, an unknown value if it is not, and null if expr is nil.
func EvalLiteral(expr hcl.Expression) cty.Value {
	if expr == nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	value, diags := expr.Value(nil)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// EvalString returns the constant expr converted to a string, or "" if that fails.
func EvalString(expr hcl.Expression) string {
	value, err := ctyconvert.Convert(EvalLiteral(expr), cty.String)
	if err != nil || !value.IsKnown() || value.IsNull() {
		return ""
	}
	return value.AsString()
}

// UnquoteExpression removes the quotes that JSON and Terraform 0.11 require around a reference, a keyword or a type.
func UnquoteExpression(expr hclsyntax.Expression) hclsyntax.Expression {
	switch quoted := expr.(type) {
	case *hclsyntax.TemplateWrapExpr:
		return quoted.Wrapped
	case *hclsyntax.TemplateExpr, *hclsyntax.LiteralValueExpr:
		if inner, ok := ParseExpression(EvalString(expr), expr.Range()); ok {
			return inner
		}
	}
	return expr
}

// ParseExpression parses text as an expression that starts at sourceRange.
func ParseExpression(text string, sourceRange hcl.Range) (hclsyntax.Expression, bool) {
	if exceedsMaxNesting([]byte(text)) {
		return nil, false
	}
	expr, diags := hclsyntax.ParseExpression([]byte(text), sourceRange.Filename, sourceRange.Start)
	return expr, !diags.HasErrors()
}

// ParseTemplate parses the text of a template file.
func ParseTemplate(text string) (hclsyntax.Expression, bool) {
	if exceedsMaxNesting([]byte(text)) {
		return nil, false
	}
	expr, diags := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
	return expr, !diags.HasErrors()
}

// SplitTraversal returns the names, keys and indexes of traversal, up to the first step of another type.
func SplitTraversal(traversal hcl.Traversal) (steps []string, isComplete bool) {
	for _, traverser := range traversal {
		switch step := traverser.(type) {
		case hcl.TraverseRoot:
			steps = append(steps, step.Name)
		case hcl.TraverseAttr:
			steps = append(steps, step.Name)
		case hcl.TraverseIndex:
			key, err := ctyconvert.Convert(step.Key, cty.String)
			if err != nil || !key.IsKnown() || key.IsNull() {
				return steps, false
			}
			steps = append(steps, key.AsString())
		default:
			return steps, false
		}
	}
	return steps, true
}
