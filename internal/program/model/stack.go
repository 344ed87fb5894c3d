package model

import "github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"

// Stack declares the resources of one stack.
type Stack struct {
	Name string
	// Root stands for the stack itself. Its Inputs are the stack's outputs.
	Root *Resource
}

// Role is the sort of a Resource or a Block.
type Role uint8

// The roles.
const (
	Custom Role = iota
	Provider
	// Component is a module's instance, or the root.
	Component
	// OtherStack is a StackReference. The first step of a path into it names one of that stack's outputs.
	OtherStack
)

// The members of a resource's Options, as Pulumi's TypeScript SDK and YAML spell them.
const (
	OptionProtect             = "protect"
	OptionRetainOnDelete      = "retainOnDelete"
	OptionDeleteBeforeReplace = "deleteBeforeReplace"
	OptionIgnoreChanges       = "ignoreChanges"
	OptionSecretOutputs       = "additionalSecretOutputs"
	OptionTimeouts            = "customTimeouts"
	OptionTrigger             = "replacementTrigger"
	OptionReplaceWith         = "replaceWith"
	OptionDependsOn           = "dependsOn"
	OptionParent              = "parent"
	OptionProvider            = "provider"
	OptionProviders           = "providers"
)

// OtherStackName is the one input of an OtherStack: PROJECT/STACK, in the program's own organization.
const OtherStackName = "name"

// Declaration is what all instances of one block share.
type Declaration struct {
	Role Role
	// Token is the Pulumi type.
	Token string
	// Label is Terraform's name for the block, and Noun its type without the provider's prefix. Either may be empty.
	Label, Noun string
}

// Resource is one resource of a Stack.
type Resource struct {
	Declaration
	// Name is the last part of its URN, and Address the Terraform instance that it stands for.
	Name, Address string
	// Block is the same for the instances of one block, in every instance of its module and in every stack. Key tells them apart.
	Block string
	Key   addr.Key
	// DecidedBy are the root variables that decide which instances its block has.
	DecidedBy []string
	// Scope is the component that declares it, and Children are what a component declares.
	Scope    *Resource
	Children []*Resource

	// Inputs and Options are Objects. A component's inputs are never registered.
	Inputs, Options *Expr
	// After are the dependencies that no input implies.
	After []*Resource

	// Module is set for a component.
	Module *Module
}

// Module is what Terraform's files say of one instance of a module. Folding takes names from it, and never needs it.
type Module struct {
	// Source is the same for the components that one class can serve, and Name is a name for that class.
	Source, Name               string
	Variables, Locals, Outputs []Named
}

// Named is a variable, a local value or an output. Its Value is nil if that is null or unknown.
type Named struct {
	Name, Doc string
	Value     *Expr
}

// IsInside reports whether a component declares r, at any depth.
func (r *Resource) IsInside(component *Resource) bool {
	for scope := r.Scope; scope != nil; scope = scope.Scope {
		if scope == component {
			return true
		}
	}
	return false
}

// Walk calls visit for all that a component declares, at any depth.
func (r *Resource) Walk(visit func(*Resource)) {
	for _, child := range r.Children {
		visit(child)
		child.Walk(visit)
	}
}
