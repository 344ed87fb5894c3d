// Package symbolic contains the results of evaluating a Terraform configuration: values with their origins, and block metadata.
package symbolic

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// Kind is the type category of a Value.
type Kind uint8

// The values of Kind. Lists, sets and tuples are all List; maps, objects and blocks are all Object.
const (
	Null Kind = iota
	Unknown
	Bool
	Number
	String
	List
	Object
)

// Value is what an expression evaluates to, before any provider's schema converts it.
type Value struct {
	Kind Kind
	// Name is the value's key in its Object.
	Name string
	// Text is the string form of a scalar, with numbers in decimal. For Unknown it is the reason, which never contains a value.
	Text string
	// Children are the elements of a List in Terraform's order, or the members of an Object sorted by name.
	Children []Value
	// Origin is nil for a scalar that depends only on the configuration files, or only on root variables in a way that no
	// OriginKind represents. A List or an Object has an Origin only if it is an unchanged reference; its scalars
	// have their own in either case. Origins are shared between values and must not be modified.
	Origin *Origin
	// Variables are the sorted root variables that determine a scalar's text, or a collection's keys and length.
	// They include variables that only selected the value, as in a condition.
	Variables []string
	// Computed is set on a scalar that was computed from Variables, and unset on a literal that they only selected.
	Computed bool
	// Sensitive is set on a scalar that Terraform would mark sensitive, or that is computed from an ephemeral value or another secret.
	Sensitive bool
}

// OriginKind is the expression type of an Origin.
type OriginKind uint8

// The values of OriginKind.
const (
	// Whole is the value at Link, unchanged.
	Whole OriginKind = iota
	// Template is the concatenation of Parts, which are all scalars.
	Template
	// Document is Parts[0] encoded as JSON. The formatting may differ from that of jsonencode.
	Document
	// Base64 is the text of Parts[0] in base64.
	Base64
	// FileHash is the base64 SHA-256 digest of the file at Parts[0], a path relative to the program directory.
	FileHash
	// Placeholder is an empty value in place of a secret that only the user can supply.
	Placeholder
	// Derived is any other value computed from Links, which all refer to instances. A program can only emit it as a constant.
	Derived
)

// Origin is the expression that produces a value.
type Origin struct {
	Kind  OriginKind
	Link  Link
	Parts []Value
	Links []Link
}

// CollectLinks returns the links of o and of its parts. o may be nil.
func (o *Origin) CollectLinks() []Link {
	if o == nil {
		return nil
	}
	if o.Kind == Whole {
		return []Link{o.Link}
	}
	links := slices.Clone(o.Links)
	for i := range o.Parts {
		o.Parts[i].Walk(func(v *Value) { links = append(links, v.Origin.CollectLinks()...) })
	}
	return links
}

// Workspace is the Variable of a Link to terraform.workspace. No real variable can have this name.
const Workspace = "terraform.workspace"

// Link refers to a value outside the configuration files: an instance attribute or a root variable.
type Link struct {
	// Instance is the state address of a resource or a data source.
	Instance addr.Instance
	Variable string
	// Path contains attribute names, keys and indexes.
	Path []string
	// InSet is set if Path contains an index into a set, whose order may differ in another tool.
	InSet bool
}

// FindMember returns the member of an Object with the given name, or nil.
func (v *Value) FindMember(name string) *Value {
	if v == nil || v.Kind != Object {
		return nil
	}
	for i := range v.Children {
		if v.Children[i].Name == name {
			return &v.Children[i]
		}
	}
	return nil
}

// Walk calls visit for v and every nested value, but not for the parts of their origins.
func (v *Value) Walk(visit func(*Value)) {
	visit(v)
	for i := range v.Children {
		v.Children[i].Walk(visit)
	}
}
