package schema

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// Plan is a resource type with its names and shapes resolved. It is safe for concurrent use.
type Plan struct {
	Schema *Resource
	Root   *Shape
	Legacy bool
	// WriteOnly lists the top-level fields that are write-only.
	WriteOnly []*Field
	// Generated lists the optional top-level strings for which the bridge computes a value when a program omits them.
	Generated             []*Field
	CrossBlockConstraints []CrossBlockConstraint
}

// Shape is a Type with the overlay of one Pulumi package applied.
type Shape struct {
	Kind    Kind
	Elem    *Shape
	Flatten bool
	// Scalar is the Pulumi kind of a scalar.
	Scalar Kind
	// Fields indexes an object's members by Terraform name, and Properties by Pulumi name.
	Fields, Properties map[string]*Field
	Ordered            []*Field
	// Repeated are the fields that are a list or set of blocks in Pulumi too.
	Repeated []*Field
}

// Field is an Attribute with its Shape and its precomputed JSON keys.
type Field struct {
	*Attribute
	Shape *Shape
	// Key is `"pulumiName":`.
	Key []byte
	// Rename is the field's entry under "renamed", if the bridge cannot derive its Terraform name.
	Rename []byte
	Secret bool
	// IsInsideComputed is set inside a computed block. The catalog records Computed for top-level blocks only.
	IsInsideComputed bool
}

// UntypedShape is the shape of values that have no schema.
var UntypedShape = func() *Shape {
	s := &Shape{Kind: Untyped}
	s.Elem = s
	return s
}()

// Compile returns the plan of r, whose overlay must not change afterwards.
func Compile(r *Resource) *Plan {
	p := &Plan{Schema: r, Root: compileShape(&r.Type, ""), Legacy: r.IsLegacySDK()}
	for _, f := range p.Root.Ordered {
		if f.Block && f.Computed {
			markInsideComputed(f.Shape)
		}
		switch {
		case f.IsWriteOnly():
			p.WriteOnly = append(p.WriteOnly, f)
		case f.Kind == String && !f.Required && !f.ReadOnly && (f.Name == "name" || f.Pulumi.Generated):
			p.Generated = append(p.Generated, f)
		}
	}
	p.collectCrossBlockConstraints(p.Root, nil)
	return p
}

func markInsideComputed(s *Shape) {
	for _, f := range s.UnwrapCollections().Ordered {
		f.IsInsideComputed = true
		markInsideComputed(f.Shape)
	}
}

func compileShape(t *Type, scalar Kind) *Shape {
	s := &Shape{Kind: t.Kind}
	switch {
	case t.Kind.IsScalar():
		s.Scalar = cmp.Or(scalar, t.Kind)
	case t.Elem != nil:
		s.Elem = compileShape(t.Elem, scalar)
	case t.Kind == Object:
		s.Fields = make(map[string]*Field, len(t.Attributes))
		s.Properties = make(map[string]*Field, len(t.Attributes))
		for _, a := range t.Attributes {
			f := compileField(a)
			s.Fields[a.Name], s.Properties[a.PulumiName()] = f, f
			s.Ordered = append(s.Ordered, f)
			if f.Block && !f.ReadOnly && f.Kind.IsSequence() && !f.Shape.Flatten {
				s.Repeated = append(s.Repeated, f)
			}
		}
	case t.Kind != Dynamic:
		return UntypedShape
	}
	return s
}

func compileField(a *Attribute) *Field {
	name := a.PulumiName()
	f := &Field{
		Attribute: a,
		Shape:     compileShape(&a.Type, a.Pulumi.Scalar),
		Key:       append(jsontree.AppendString(nil, name), ':'),
		Secret:    a.Sensitive || a.Pulumi.Secret,
	}
	if a.Pulumi.Flatten && f.Shape.Kind.IsSequence() {
		f.Shape.Flatten = true
	}
	if ToSnakeCase(name) != a.Name {
		f.Rename = jsontree.AppendString(slices.Clone(f.Key), a.Name)
	}
	return f
}

// FormatPropertyPath translates a path of Terraform attribute names, keys and indexes
// into Pulumi's syntax. It reports false if the schema has no such path.
func (p *Plan) FormatPropertyPath(steps []string) (string, bool) {
	path, _ := p.ResolvePath(steps)
	return path.String(), len(path) > 0
}

// IsMapKey reports whether the last of steps, which must not be empty, is a key of a map.
func (p *Plan) IsMapKey(steps []string) bool {
	_, parent := p.ResolvePath(steps[:len(steps)-1])
	return parent != nil && parent.Kind == Map
}

// ResolvePath returns the path and the shape of its value, or nil for both if the schema has no such path.
func (p *Plan) ResolvePath(steps []string) (path resource.PropertyPath, s *Shape) {
	s = p.Root
	for _, step := range steps {
		index, err := strconv.Atoi(step)
		switch {
		case s.Fields[step] != nil:
			path, s = append(path, s.Fields[step].PulumiName()), s.Fields[step].Shape
		case s.Kind == Map:
			path, s = append(path, step), s.Elem
		case s.Kind == Dynamic || s.Kind == Untyped:
			// Without a type, a step could be a key or an index, so the path ends here.
			return path, s
		case !s.Kind.IsSequence() || err != nil:
			return nil, nil
		case s.Flatten:
			s = s.Elem
		default:
			path, s = append(path, index), s.Elem
		}
	}
	return path, s
}
