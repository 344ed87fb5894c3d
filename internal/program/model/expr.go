// Package model describes a program in no particular language.
//
// A [Stack] declares each resource of one stack by itself. A [Program] is what folding makes of one or
// several: components, loops and settings in place of the repeats. Both compute their values with [Expr].
package model

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

// Kind is the form of an Expr.
type Kind uint8

// The forms that both a Stack and a Program have.
const (
	// Literal is the scalar or null in Value.
	Literal Kind = iota
	// List is made of Parts, and Object of Members.
	List
	Object
	// Concat is the strings of Parts, joined.
	Concat
	// JSON is Parts[0] as JSON text, in its Layout.
	JSON
	// Base64 is the string Parts[0] in base64.
	Base64
	// FileHash is the SHA-256, in base64, of the file at the path Parts[0].
	FileHash
	// Secret is Parts[0], made secret.
	Secret
	// Asset and Archive are the file at the path Parts[0].
	Asset
	Archive
	// StackName is the name of the stack that the program runs for.
	StackName
)

// The forms of a Stack alone.
const (
	// Reference is the output of Resource at Path, whose stored value is Value. With no Path, it is the resource itself.
	Reference Kind = iota + StackName + 1
	// Configured is the stack's Setting.
	Configured
)

// The forms of a Program alone.
const (
	// Parameter is the value of Param.
	Parameter Kind = iota + Configured + 1
	// Access is an output of Block at Path, or the Field of a component. Parts are the keys that
	// choose among repeated instances, outermost first. Without its last key, it is all those instances.
	Access
	// Key is the present key of Loop.
	Key
	// Each is Parts[1] for every key of the Access in Parts[0], which is Loop. It is a map if Keyed is set, and else a list.
	Each
	// Choice is Parts[1] if Parts[0] is true, and else Parts[2].
	Choice
	// Fallback is the Access in Parts[0] where its resource exists, and else Parts[1].
	Fallback
	// Absent leaves out the member that it is the value of.
	Absent
)

// Expr says how a program computes a value.
type Expr struct {
	Kind    Kind
	Value   *jsontree.Node
	Parts   []*Expr
	Members []Member
	// Typed is set on an Object whose members a schema names. A language may spell those in its own way, and never a map's keys.
	Typed bool
	// Derived is set on a Literal that Terraform computed from root variables.
	Derived bool
	Layout  Layout

	Resource *Resource
	Path     []Step
	// Type is that of a Reference, or of an Access with all its keys.
	Type    *Type
	Setting *Setting

	Param *Param
	Block *Block
	Field *Field
	Loop  *Loop
	Keyed bool
	// Deferred is set on an Access to a block that is declared later.
	Deferred bool
}

// Member is a member of an Object.
type Member struct {
	Name string
	// Key is set in place of Name, where that is a secret. With neither, Spread is set, and Value is a map whose members join these.
	Key    *Expr
	Spread bool
	Value  *Expr
	// Optional is set where the member may be left out, and Closed where the package takes only the strings of a list.
	Optional, Closed bool
}

// Step is one step of a path into a resource's outputs.
type Step struct {
	Kind graph.StepKind
	Name string
	// Optional is set where an SDK may say that the value can be missing.
	Optional bool
}

// Layout is how JSON text is written. The zero value is that of Terraform's jsonencode:
// no white space, sorted keys, and "<", ">" and "&" escaped.
type Layout struct {
	// AsWritten keeps the members' order, and escapes no more than JSON must.
	AsWritten bool
	// Indent is the number of spaces for each level, or 0 for a single line.
	Indent int
}

// Setting is one value in a stack's configuration.
type Setting struct {
	// Name is what Terraform calls the value. It is empty for a secret that has no name, and need not be unique.
	Name string
	// Doc says what it is for, or where it came from.
	Doc    string
	Value  *jsontree.Node
	Secret bool
	// Inlinable is set if a program may have the value itself instead.
	Inlinable bool
}

// Text returns the expression for a string.
func Text(text string) *Expr { return &Expr{Value: new(jsontree.NewString(text))} }

// Null returns the expression for null.
func Null() *Expr { return &Expr{Value: &jsontree.Node{Raw: []byte("null")}} }

// Flag returns the expression for a boolean.
func Flag(on bool) *Expr {
	if on {
		return &Expr{Value: &jsontree.Node{Kind: jsontree.Bool, Raw: []byte("true")}}
	}
	return &Expr{Value: &jsontree.Node{Kind: jsontree.Bool, Raw: []byte("false")}}
}

// Number returns the expression for a number in decimal.
func Number(digits string) *Expr {
	return &Expr{Value: &jsontree.Node{Kind: jsontree.Number, Raw: []byte(digits)}}
}

// Call returns an expression of a kind that is made of parts.
func Call(kind Kind, parts ...*Expr) *Expr { return &Expr{Kind: kind, Parts: parts} }

// Constant returns the expression for a value. Its objects are maps.
func Constant(n *jsontree.Node) *Expr {
	switch n.Kind {
	case jsontree.Array:
		e := Call(List)
		for i := range n.Children {
			e.Parts = append(e.Parts, Constant(&n.Children[i]))
		}
		return e
	case jsontree.Object:
		e := &Expr{Kind: Object}
		for i := range n.Children {
			e.Add(string(n.Children[i].Name()), Constant(&n.Children[i]))
		}
		return e
	default:
		return &Expr{Value: n}
	}
}

// Join returns the strings joined, with one literal for those that follow each other.
func Join(pieces ...*Expr) *Expr {
	var parts []*Expr
	var add func(*Expr)
	add = func(piece *Expr) {
		switch last := len(parts) - 1; {
		case piece.Kind == Concat:
			for _, part := range piece.Parts {
				add(part)
			}
		case piece.IsText() && piece.Value.IsEmpty():
		case piece.IsText() && last >= 0 && parts[last].IsText():
			joined := Text(parts[last].Value.Text() + piece.Value.Text())
			joined.Derived = parts[last].Derived || piece.Derived
			parts[last] = joined
		default:
			parts = append(parts, piece)
		}
	}
	add(Call(Concat, pieces...))
	switch len(parts) {
	case 0:
		return Text("")
	case 1:
		return parts[0]
	default:
		return Call(Concat, parts...)
	}
}

// IsText reports whether e is a literal string.
func (e *Expr) IsText() bool { return e.Kind == Literal && e.Value.Kind == jsontree.String }

// Add adds a member to an Object.
func (e *Expr) Add(name string, value *Expr) {
	e.Members = append(e.Members, Member{Name: name, Value: value, Optional: e.Typed})
}

// Member returns the value of an Object's member, or nil.
func (e *Expr) Member(name string) *Expr {
	if i := slices.IndexFunc(e.Members, func(m Member) bool { return m.Name == name && m.Key == nil && !m.Spread }); i >= 0 {
		return e.Members[i].Value
	}
	return nil
}

// Holds reports whether e, which may be nil, or any expression inside it passes a test.
func (e *Expr) Holds(test func(*Expr) bool) bool {
	return e != nil && (test(e) ||
		slices.ContainsFunc(e.Parts, func(part *Expr) bool { return part.Holds(test) }) ||
		slices.ContainsFunc(e.Members, func(m Member) bool { return m.Key.Holds(test) || m.Value.Holds(test) }))
}

// Has reports whether e holds an expression of any of the kinds.
func (e *Expr) Has(kinds ...Kind) bool {
	return e.Holds(func(part *Expr) bool { return slices.Contains(kinds, part.Kind) })
}

// Walk calls visit for e, which may be nil, and every expression inside it.
func (e *Expr) Walk(visit func(*Expr)) {
	e.Holds(func(part *Expr) bool {
		visit(part)
		return false
	})
}
