package module

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// jsonComment is the member name that a JSON body uses for a comment.
const jsonComment = "//"

type member struct {
	name  string
	value hcl.Expression
}

// listMembers returns the members of a JSON object, or of an array of objects, in order and including duplicates.
func listMembers(expr hcl.Expression) ([]member, bool) {
	var found []member
	for _, object := range listElements(expr) {
		pairs, diags := hcl.ExprMap(object)
		if diags.HasErrors() {
			return nil, false
		}
		for _, pair := range pairs {
			found = append(found, member{EvalString(pair.Key), pair.Value})
		}
	}
	return found, true
}

// listElements returns the elements of an array, nil for null, and expr as a single element otherwise.
func listElements(expr hcl.Expression) []hcl.Expression {
	if elements, diags := hcl.ExprList(expr); !diags.HasErrors() {
		return elements
	}
	if _, diags := hcl.ExprMap(expr); diags.HasErrors() && EvalLiteral(expr).IsNull() {
		return nil
	}
	return []hcl.Expression{expr}
}

func newNonObjectError(expr hcl.Expression) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Incorrect JSON value type", Subject: expr.Range().Ptr()}}
}

// convertJSONBody converts a JSON body to a Block. Its strings are templates, except in a variable block.
func convertJSONBody(kind string, body hcl.Expression, l layout) (*Block, hcl.Diagnostics) {
	all, ok := listMembers(body)
	if !ok {
		return nil, newNonObjectError(body)
	}
	uses := map[string]int{}
	for _, m := range all {
		uses[m.name]++
	}
	b := &Block{Kind: kind, Range: body.Range(), Attributes: map[string]hclsyntax.Expression{}, JSON: true}
	hasSchema := !slices.Contains([]string{"", "locals", "module", "output", "variable", "required_providers"}, kind)
	for _, m := range all {
		shape, isBlock := l[m.name]
		switch {
		case m.name == jsonComment:
			continue
		case isBlock || !hasSchema:
		case m.name == "dynamic" && isDynamic(m.value):
			shape, isBlock = dynamicLayout, true
		case m.name != "for_each":
			_, isObject := listMembers(m.value)
			isBlock = isObject && (uses[m.name] > 1 || containsDynamicBlock(m.value))
		}
		switch {
		case isBlock:
			blocks, diags := convertJSONBlocks(m.name, nil, m.value, shape)
			if diags.HasErrors() {
				return nil, diags
			}
			b.Blocks = append(b.Blocks, blocks...)
		case b.Attributes[m.name] != nil:
			b.HasDuplicateAttribute = true
		default:
			b.Attributes[m.name] = convertJSONExpression(m.value, kind != "variable")
		}
	}
	return b, nil
}

// convertJSONBlocks converts value to blocks, consuming one level of object nesting for each remaining label.
func convertJSONBlocks(kind string, labels []string, value hcl.Expression, shape blockLayout) ([]*Block, hcl.Diagnostics) {
	var blocks []*Block
	if len(labels) == shape.labels {
		for _, body := range listElements(value) {
			b, diags := convertJSONBody(kind, body, shape.inner)
			if diags.HasErrors() {
				return nil, diags
			}
			b.Labels = labels
			blocks = append(blocks, b)
		}
		return blocks, nil
	}
	all, ok := listMembers(value)
	if !ok {
		return nil, newNonObjectError(value)
	}
	for _, m := range all {
		inner, diags := convertJSONBlocks(kind, append(slices.Clone(labels), m.name), m.value, shape)
		if diags.HasErrors() {
			return nil, diags
		}
		blocks = append(blocks, inner...)
	}
	return blocks, nil
}

// isDynamic reports whether the value of a member called "dynamic" has the form of dynamic blocks.
func isDynamic(value hcl.Expression) bool {
	labelled, _ := listMembers(value)
	return slices.ContainsFunc(labelled, func(m member) bool {
		body, _ := listMembers(m.value)
		return slices.ContainsFunc(body, func(m member) bool { return m.name == "for_each" })
	})
}

// containsDynamicBlock reports whether value contains a dynamic block, which implies that value is a block.
func containsDynamicBlock(value hcl.Expression) bool {
	all, _ := listMembers(value)
	return slices.ContainsFunc(all, func(m member) bool { return m.name == "dynamic" && isDynamic(m.value) || containsDynamicBlock(m.value) })
}

// convertJSONExpression returns the native expression equivalent to the JSON expression expr.
func convertJSONExpression(expr hcl.Expression, templates bool) hclsyntax.Expression {
	sourceRange := expr.Range()
	if elements, diags := hcl.ExprList(expr); !diags.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: sourceRange, OpenRange: sourceRange}
		for _, element := range elements {
			tuple.Exprs = append(tuple.Exprs, convertJSONExpression(element, templates))
		}
		return tuple
	}
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: sourceRange, OpenRange: sourceRange}
		for _, pair := range pairs {
			key := &hclsyntax.ObjectConsKeyExpr{Wrapped: convertJSONExpression(pair.Key, templates), ForceNonLiteral: true}
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: convertJSONExpression(pair.Value, templates)})
		}
		return object
	}
	value := EvalLiteral(expr)
	isTemplate := templates && value.Type() == cty.String && strings.Contains(value.AsString(), "{")
	if !isTemplate {
		return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: sourceRange}
	}
	template, diags := hclsyntax.ParseTemplate([]byte(value.AsString()), sourceRange.Filename, sourceRange.Start)
	if diags.HasErrors() {
		return &hclsyntax.ExprSyntaxError{Placeholder: cty.DynamicVal, ParseDiags: diags, SrcRange: sourceRange}
	}
	return template
}
