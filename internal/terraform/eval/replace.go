package eval

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// traceReplace traces a replace call that substitutes a placeholder: a constant pattern that occurs only in literal text.
func traceReplace(result cty.Value, args []*value) *value {
	subject, pattern, replacement := args[0], args[1], args[2]
	total := summarizeValues(args...)
	if !total.hasOrigin || slices.ContainsFunc(args, func(v *value) bool { return !v.isString() }) {
		return nil
	}
	if pattern.origin != nil || pattern.toString() == "" || strings.HasPrefix(pattern.toString(), "/") {
		return nil
	}
	f := placeholderReplacer{pattern.toString(), replacement}
	if subject.origin == nil || subject.origin.Kind == symbolic.Template {
		return validateTrace(result, f.replaceInString(subject.exportWithMarks(marks{}), total.marks))
	}
	if subject.origin.Kind != symbolic.Document {
		return nil
	}
	document := f.replaceInDocument(subject.origin.Parts[0])
	node, err := jsontree.Parse([]byte(result.AsString()))
	if err != nil || !hasSameContent(document, new(originIndex).convertNode(node)) {
		return nil
	}
	return newScalar(result).replaceOrigin(&symbolic.Origin{Kind: symbolic.Document, Parts: []symbolic.Value{document}}).addMarks(total.marks)
}

type placeholderReplacer struct {
	placeholder string
	replacement *value
}

// replaceInString replaces the placeholder in the parts of text that have no origin.
func (f placeholderReplacer) replaceInString(text symbolic.Value, all marks) *value {
	parts := []symbolic.Value{text}
	if text.Origin != nil && text.Origin.Kind == symbolic.Template {
		parts = text.Origin.Parts
	}
	var filled []*value
	for _, part := range parts {
		if part.Origin != nil {
			filled = append(filled, importScalar(part))
			continue
		}
		for i, piece := range strings.Split(part.Text, f.placeholder) {
			if i > 0 {
				filled = append(filled, f.replacement)
			}
			part.Text = piece
			filled = append(filled, importScalar(part))
		}
	}
	return concatenateParts(filled).addMarks(all)
}

// importScalar is the inverse of exportValue for a scalar.
func importScalar(leaf symbolic.Value) *value {
	v := newString(leaf.Text)
	switch leaf.Kind {
	case symbolic.Bool:
		v.ctyValue = cty.BoolVal(leaf.Text == "true")
	case symbolic.Number:
		v.ctyValue = cty.MustParseNumberVal(leaf.Text)
	}
	v.origin, v.marks.variables = leaf.Origin, leaf.Variables
	if leaf.Sensitive {
		v.marks.secrecy = sensitive
	}
	return v
}

func (f placeholderReplacer) replaceInDocument(v symbolic.Value) symbolic.Value {
	if v.Kind == symbolic.String && strings.Contains(v.Text, f.placeholder) {
		filled := f.replaceInString(v, importScalar(v).marks).exportWithMarks(marks{})
		filled.Name = v.Name
		return filled
	}
	v.Children = slices.Clone(v.Children)
	for i := range v.Children {
		v.Children[i] = f.replaceInDocument(v.Children[i])
	}
	return v
}

func hasSameContent(a, b symbolic.Value) bool {
	return a.Kind == b.Kind && a.Name == b.Name && a.Text == b.Text && slices.EqualFunc(a.Children, b.Children, hasSameContent)
}
