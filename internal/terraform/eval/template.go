package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/functions"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

func (f frame) interpolateParts(parts []*value) *value {
	length := 0
	for i, part := range parts {
		switch {
		case part.isString():
			length += len(part.toString())
		case part.isNull() || part.isCollection():
			parts[i] = newFailure("an interpolated value is null or a collection").addMarks(part.getShallowMarks())
		}
	}
	if unresolved := propagateUnknown(parts...); unresolved != nil {
		return unresolved.replaceType(cty.String)
	}
	switch {
	case length > maxText:
		return newSizeLimitValue()
	case !f.consumeSteps(length / bytesPerValue):
		return stepLimitValue
	}
	return concatenateParts(parts)
}

func (f frame) evalTemplateJoin(e *hclsyntax.TemplateJoinExpr) *value {
	parts := f.evalExpression(e.Tuple)
	if !parts.isKnown() {
		return parts.replaceType(cty.String)
	}
	return f.interpolateParts(parts.listItems()).addMarks(parts.getShallowMarks())
}

// concatenateParts joins scalars into a string.
func concatenateParts(parts []*value) *value {
	if len(parts) == 1 && parts[0].isString() {
		return parts[0]
	}
	var joined strings.Builder
	var all marks
	linked := false
	for _, part := range parts {
		joined.WriteString(part.toString())
		all = all.mergeMarks(part.marks)
		linked = linked || part.origin != nil
	}
	result := newString(joined.String())
	result.marks = all
	result.isLiteral = !slices.ContainsFunc(parts, func(part *value) bool { return part.isComputed() })
	switch {
	case !linked:
	case result.toString() != joined.String():
		// Unicode normalization has merged characters of two parts.
		result.origin = deriveOrigin(parts...)
	default:
		result.origin = buildTemplateOrigin(parts)
	}
	return result
}

// buildTemplateOrigin returns the origin of the concatenation of parts. Nested Template origins are flattened.
func buildTemplateOrigin(parts []*value) *symbolic.Origin {
	var flat []symbolic.Value
	for _, part := range parts {
		exported := part.exportWithMarks(marks{})
		if part.origin == nil || part.origin.Kind != symbolic.Template {
			flat = appendPart(flat, exported)
		} else {
			hidden := exported.Sensitive && !slices.ContainsFunc(part.origin.Parts, func(p symbolic.Value) bool { return p.Sensitive })
			for _, inner := range part.origin.Parts {
				inner.Sensitive = inner.Sensitive || hidden
				flat = appendPart(flat, inner)
			}
		}
		if len(flat) > maxParts {
			return deriveOrigin(parts...)
		}
	}
	if len(flat) == 1 && flat[0].Kind == symbolic.String {
		return flat[0].Origin
	}
	return &symbolic.Origin{Kind: symbolic.Template, Parts: flat}
}

// appendPart appends part to parts, and merges adjacent parts that have no origin.
func appendPart(parts []symbolic.Value, part symbolic.Value) []symbolic.Value {
	if part.Origin != nil {
		return append(parts, part)
	}
	part.Kind = symbolic.String
	last := len(parts) - 1
	switch {
	case part.Text == "":
	case last >= 0 && parts[last].Origin == nil && parts[last].Sensitive == part.Sensitive && len(parts[last].Text) < maxMergedLength:
		parts[last].Text += part.Text
		parts[last].Variables = mergeSortedSets(parts[last].Variables, part.Variables)
		parts[last].Computed = parts[last].Computed || part.Computed
	default:
		return append(parts, part)
	}
	return parts
}

// maxMergedLength bounds a merged part in bytes, so that merging takes linear time.
const maxMergedLength = 4096

func (f frame) callTemplateFile(args []*value) *value {
	if len(args) != 2 {
		return newFailure(reasonInvalidArguments)
	}
	read, _ := functions.Lookup("file", f.files)
	text := f.classifyFileResult("file", args[:1], f.callLibraryFunction("templatefile", read, args[:1]))
	return f.renderTemplate(text, args[1])
}

func (f frame) callTemplateString(args []*value) *value {
	if len(args) != 2 {
		return newFailure(reasonInvalidArguments)
	}
	return f.renderTemplate(f.convertNonNullValue(args[0], cty.String), args[1])
}

func (f frame) renderTemplate(text, variables *value) *value {
	if unresolved := propagateUnknown(text, variables); unresolved != nil {
		return unresolved
	}
	if !variables.isMapping() {
		return newFailure(reasonInvalidArguments).addMarks(variables.getShallowMarks())
	}
	if f.templateDepth >= maxTemplateDepth {
		// Exhaust the budget now. A template that calls itself twice would otherwise recurse until no steps remain.
		f.consumeSteps(maxSteps)
		return newUnknown(reasonTooDeep)
	}
	parsed, isCached := f.tree.templates[text.toString()]
	if !isCached {
		if !f.consumeSteps(len(text.toString()) / 4) {
			return stepLimitValue
		}
		if expr, ok := module.ParseTemplate(text.toString()); ok {
			parsed = expr
		}
		f.tree.templates[text.toString()] = parsed
	}
	if parsed == nil {
		return newFailure("a template has a syntax error").addMarks(text.marks)
	}
	f.templateDepth++
	f.bindings = f.bindings.push(binding{isBarrier: true})
	for i, name := range variables.keys {
		f = f.bindName(name, variables.getItem(i))
	}
	result := f.evalExpression(parsed).addMarks(text.marks)
	// The literal parts of a confidential template must not become separate plaintext strings.
	if deriveOrigin(text) == nil && text.marks.secrecy&confidential == 0 || !result.isKnown() {
		return result
	}
	if limitResult := f.checkLimits(result.computeSummary()); limitResult != nil {
		return limitResult
	}
	return wrapDerived(result.toCty(), text, result)
}
