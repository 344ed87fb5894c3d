package model

import (
	"strings"

	"github.com/pulumi/inflector"
)

// Program declares the resources of several stacks.
type Program struct {
	Root *Scope
	// Components come before those that they declare.
	Components []*Scope
	// Outputs is an Object, and OutputDocs holds its members' descriptions.
	Outputs    *Expr
	OutputDocs map[string]string
	// Defaults are the Options that a custom resource has unless it names them itself.
	Defaults *Expr
}

// Scope is a component's class, or the top of the program.
type Scope struct {
	// Name is in snake case, as are those of its blocks, parameters and fields. They need not be valid in any language.
	Name, Token string
	// Params are a component's arguments, or the settings of the program.
	Params []*Param
	// Locals may use Params, and the Locals before them.
	Locals []*Param
	// Blocks are in the order of their declaration.
	Blocks []*Block
	Fields []*Field
}

// Block declares one resource, one under a Condition, or one for each key of a Loop.
type Block struct {
	Declaration
	// Name is for its variable, and Address is that of its first instance.
	Name, Address string
	// ResourceName is a string. If Prefixed is set, it follows the component's own name.
	ResourceName *Expr
	Prefixed     bool

	Condition *Expr
	Loop      *Loop
	// Callee is a component's class. The Inputs of a component are named for its Params.
	Callee          *Scope
	Inputs, Options *Expr
	// After are earlier blocks, all of whose instances it depends on.
	After []*Block
}

// Loop runs over positions or keys.
type Loop struct {
	// Keyed is set if the keys are strings. Otherwise they count from 0.
	Keyed bool
	// Along is set if the keys are those of an earlier block.
	Along *Block
	// Table is otherwise a list or map with a row for each key: an Object of the Items, or the value of the only one.
	// With no Items, it is the list of the keys, or their number.
	Table *Expr
	Items []*Param
	// Bare is set if a row is the value of the only item.
	Bare bool
}

// ParamKind is the sort of a Param.
type ParamKind uint8

// The kinds.
const (
	// Argument is given to a component.
	Argument ParamKind = iota
	// StackSetting is read from the stack's configuration.
	StackSetting
	// Local is computed once, at the top of the program.
	Local
	// Item is in each row of a loop's table.
	Item
)

// Param is a value with a name.
type Param struct {
	Kind      ParamKind
	Name, Doc string
	Type      *Type
	// Values are a setting's constants, by the names of the stacks that have it.
	Values map[string]*Expr
	Secret bool
	// Value computes a Local.
	Value *Expr
}

// Field is an output of a component. Its Value uses no Param.
type Field struct {
	Name, Doc string
	Value     *Expr
	Type      *Type
}

// Scopes returns the root, and then the components.
func (p *Program) Scopes() []*Scope { return append([]*Scope{p.Root}, p.Components...) }

// Exprs returns all that a block computes. Some are nil.
func (b *Block) Exprs() []*Expr {
	all := []*Expr{b.Condition, b.ResourceName, b.Inputs, b.Options}
	if b.Loop != nil {
		all = append(all, b.Loop.Table)
	}
	return all
}

// Uses returns the blocks that b names, with repeats.
func (b *Block) Uses() []*Block {
	used := append([]*Block(nil), b.After...)
	if b.Loop != nil && b.Loop.Along != nil {
		used = append(used, b.Loop.Along)
	}
	for _, e := range b.Exprs() {
		used = append(used, e.Blocks()...)
	}
	return used
}

// Blocks returns the blocks that e names, with repeats.
func (e *Expr) Blocks() (used []*Block) {
	e.Walk(func(part *Expr) {
		if part.Kind == Access {
			used = append(used, part.Block)
		}
	})
	return used
}

// Walk calls visit for every expression of a scope.
func (s *Scope) Walk(visit func(*Expr)) {
	for _, local := range s.Locals {
		local.Value.Walk(visit)
	}
	for _, b := range s.Blocks {
		for _, e := range b.Exprs() {
			e.Walk(visit)
		}
	}
	for _, f := range s.Fields {
		f.Value.Walk(visit)
	}
}

// Singular returns a name for one element of a collection.
func Singular(name string) string { return inflected(name, inflector.Singularize) }

// Plural returns a name for a collection.
func Plural(name string) string { return inflected(name, inflector.Pluralize) }

func inflected(name string, inflect func(string) string) string {
	last := strings.LastIndexAny(name, "_-") + 1
	return name[:last] + inflect(name[last:])
}
