package model

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// TypeKind is the sort of a Type.
type TypeKind uint8

// The kinds.
const (
	// NoType is that of the elements of an empty collection, and of a member that is left out.
	NoType TypeKind = iota
	AnyType
	StringType
	NumberType
	BoolType
	ListType
	MapType
	RecordType
	AssetType
	ArchiveType
	ResourceType
	ProviderType
	// BlockType is one instance of a block.
	BlockType
)

// Type is the type of a value. It never changes.
type Type struct {
	Kind TypeKind
	Elem *Type
	// Members are a record's.
	Members []TypedMember
	Block   *Block
	// Output is set if the value may be a Pulumi output, and Optional if it may be missing.
	Output, Optional bool
	// Whole is set for numbers that are all known to be whole.
	Whole bool
}

// TypedMember is a member of a record.
type TypedMember struct {
	Name string
	Type *Type
}

// With returns t with its two flags set as given.
func (t *Type) With(output, optional bool) *Type {
	changed := *t
	changed.Output, changed.Optional = output, optional
	return &changed
}

// Present returns the type of the value where it is known to be there.
func (t *Type) Present() *Type { return t.With(t.Output, false) }

// Member returns the type of a record's member, or nil.
func (t *Type) Member(name string) *Type {
	if i := slices.IndexFunc(t.Members, func(m TypedMember) bool { return m.Name == name }); i >= 0 {
		return t.Members[i].Type
	}
	return nil
}

// HoldsOutput reports whether any part of a value may be an output.
func (t *Type) HoldsOutput() bool {
	return t != nil && (t.Output || t.Elem.HoldsOutput() || slices.ContainsFunc(t.Members, func(m TypedMember) bool { return m.Type.HoldsOutput() }))
}

// Union returns a type for the values of both. Either may be nil.
func Union(a, b *Type) *Type {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case a.Kind == NoType:
		return b.With(b.Output, a.Optional || b.Optional)
	case b.Kind == NoType:
		return Union(b, a)
	}
	both := &Type{Kind: a.Kind, Output: a.Output || b.Output, Optional: a.Optional || b.Optional, Whole: a.Whole && b.Whole}
	switch {
	case a.Kind != b.Kind:
		both.Kind, both.Output = AnyType, a.HoldsOutput() || b.HoldsOutput()
	case a.Kind == RecordType:
		missing := &Type{Optional: true}
		for _, m := range slices.Concat(a.Members, b.Members) {
			if both.Member(m.Name) == nil {
				mine, theirs := a.Member(m.Name), b.Member(m.Name)
				if mine == nil || theirs == nil {
					mine, theirs = m.Type, missing
				}
				both.Members = append(both.Members, TypedMember{m.Name, Union(mine, theirs)})
			}
		}
	default:
		both.Elem = Union(a.Elem, b.Elem)
	}
	return both
}

// TypeOfValue returns the type of a value whose objects are maps.
func TypeOfValue(n *jsontree.Node) *Type {
	kinds := map[jsontree.Kind]TypeKind{
		jsontree.Null: AnyType, jsontree.String: StringType, jsontree.Number: NumberType, jsontree.Bool: BoolType,
		jsontree.Array: ListType, jsontree.Object: MapType,
	}
	t := &Type{Kind: kinds[n.Kind], Whole: n.Kind == jsontree.Number && strings.Trim(n.Text(), "-0123456789") == ""}
	if n.Kind >= jsontree.Array {
		t.Elem = new(Type)
	}
	for i := range n.Children {
		t.Elem = Union(t.Elem, TypeOfValue(&n.Children[i]))
	}
	return t
}

// TypeOf returns the type of an expression of a Program.
func TypeOf(e *Expr) *Type {
	switch e.Kind {
	case Literal:
		return TypeOfValue(e.Value)
	case List, Object:
		return typeOfCollection(e)
	case Secret:
		return TypeOf(e.Parts[0]).With(true, false)
	case Parameter:
		return e.Param.Type
	case Access:
		return typeOfAccess(e)
	case Key:
		if e.Loop.Keyed {
			return &Type{Kind: StringType}
		}
		return &Type{Kind: NumberType, Whole: true}
	case Each:
		return collectionOf(TypeOf(e.Parts[1]).Present(), e.Keyed)
	case Choice:
		return Union(typeOfBranch(e.Parts[1]), typeOfBranch(e.Parts[2]))
	case Fallback:
		return Union(TypeOf(e.Parts[0]).Present(), typeOfBranch(e.Parts[1]))
	case Absent:
		return &Type{Optional: true}
	}
	t := &Type{Kind: StringType, Output: slices.ContainsFunc(e.Parts, func(part *Expr) bool { return TypeOf(part).HoldsOutput() })}
	if e.Kind == Asset || e.Kind == Archive {
		t.Kind = map[Kind]TypeKind{Asset: AssetType, Archive: ArchiveType}[e.Kind]
	}
	return t
}

// MayBeAbsent reports whether a branch is meant to leave its member out, as against reading a value that other stacks lack.
func (e *Expr) MayBeAbsent() bool {
	switch e.Kind {
	case Choice, Fallback:
		return slices.ContainsFunc(e.Parts[1:], (*Expr).MayBeAbsent)
	default:
		return e.Kind == Absent
	}
}

func typeOfBranch(e *Expr) *Type {
	t := TypeOf(e)
	return t.With(t.Output, e.MayBeAbsent())
}

func collectionOf(element *Type, keyed bool) *Type {
	if keyed {
		return &Type{Kind: MapType, Elem: element}
	}
	return &Type{Kind: ListType, Elem: element}
}

func typeOfCollection(e *Expr) *Type {
	t := collectionOf(new(Type), e.Kind == Object)
	if e.Typed {
		t = &Type{Kind: RecordType}
	}
	for _, part := range e.Parts {
		t.Elem = Union(t.Elem, TypeOf(part).Present())
	}
	for _, m := range e.Members {
		switch value := TypeOf(m.Value); {
		case e.Typed:
			t.Members = append(t.Members, TypedMember{m.Name, value.With(value.Output, value.Optional && m.Optional)})
		case m.Spread:
			t.Elem = Union(t.Elem, value.Elem)
		default:
			t.Elem, t.Output = Union(t.Elem, value.Present()), t.Output || m.Key != nil
		}
	}
	return t
}

func typeOfAccess(e *Expr) *Type {
	keys := len(e.Parts)
	if e.Block.Loop != nil {
		if keys == 0 {
			return collectionOf(&Type{Kind: BlockType, Block: e.Block}, e.Block.Loop.Keyed)
		}
		keys--
	}
	t := e.Type
	if e.Field != nil {
		t = e.Field.Type
		for range keys {
			t = t.Elem
		}
	}
	return t.With(t.Output || e.Deferred, false)
}
