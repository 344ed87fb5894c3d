package schema

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// FieldPath is the sequence of fields from a resource's root to a nested field.
type FieldPath []*Field

// CrossBlockConstraint specifies that Subject conflicts with, or else requires, the field Other of another block.
type CrossBlockConstraint struct {
	Subject, Other FieldPath
	IsConflict     bool
}

// UnwrapCollections returns s without its enclosing lists, sets and maps.
func (s *Shape) UnwrapCollections() *Shape {
	for s.Elem != nil && s.Elem != s {
		s = s.Elem
	}
	return s
}

// ResolveFieldPath resolves a dot-separated path of Terraform names. It returns nil if the schema has no such path.
func (p *Plan) ResolveFieldPath(dotted string) (path FieldPath) {
	s := p.Root
	for name := range strings.SplitSeq(dotted, ".") {
		f := s.Fields[name]
		if f == nil {
			return nil
		}
		path, s = append(path, f), f.Shape.UnwrapCollections()
	}
	return path
}

func (p *Plan) collectCrossBlockConstraints(s *Shape, parents FieldPath) {
	for _, f := range s.Ordered {
		own := append(slices.Clip(parents), f)
		for i, dotted := range slices.Concat(f.CrossBlockConflicts, f.CrossBlockRequires) {
			if other := p.ResolveFieldPath(dotted); other != nil {
				p.CrossBlockConstraints = append(p.CrossBlockConstraints, CrossBlockConstraint{own, other, i < len(f.CrossBlockConflicts)})
			}
		}
		p.collectCrossBlockConstraints(f.Shape.UnwrapCollections(), own)
	}
}

// FindVersionField returns the sibling field whose change makes the provider apply writeOnly, or nil.
func (s *Shape) FindVersionField(writeOnly *Field) *Field {
	for _, suffix := range []string{"_version", "_revision"} {
		if version := s.Fields[writeOnly.Name+suffix]; version != nil {
			return version
		}
	}
	return nil
}

// IsDefault reports whether n is a scalar that equals f.DefaultValue.
func (f *Field) IsDefault(n *jsontree.Node) bool {
	return f.DefaultValue != nil && n.Kind < jsontree.Array && string(n.Raw) == string(f.DefaultValue)
}

// RejectsValue reports whether f has Choices and n is not one of them. It ignores case, as some providers do.
func (f *Field) RejectsValue(n *jsontree.Node) bool {
	return f.Choices != nil && !slices.ContainsFunc(f.Choices, func(choice string) bool { return strings.EqualFold(choice, n.Text()) })
}
