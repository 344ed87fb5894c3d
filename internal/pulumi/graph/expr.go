package graph

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// ExprKind is the node type of an Expr.
type ExprKind uint8

// The expression kinds.
const (
	// Literal is Value itself.
	Literal ExprKind = iota
	// Stored is Value, of unknown origin. A program may replace it with a reference to a resource output of the same value.
	Stored
	// List and Object consist of Parts.
	List
	Object
	// Reference is the output of Resource at Path.
	Reference
	// Configured is the stack's Setting.
	Configured
	// Concat is the concatenation of the strings in Parts.
	Concat
	// ToJSON is Parts[0] as JSON: no white space, sorted keys, and "<", ">" and "&" escaped.
	ToJSON
	// ToBase64 is the string Parts[0] in base64.
	ToBase64
	// FileHash is the base64 SHA-256 of the file at the path Parts[0], relative to the program's directory.
	FileHash
	// Placeholder is a secret setting that is empty until the user sets it.
	Placeholder
)

// Expr is a language-independent expression that computes a value.
type Expr struct {
	Kind ExprKind
	// Secret is set if the value must be a secret. The parts of a secret List or Object inherit it.
	// The parts of a secret string do not: those without Secret may appear in plaintext.
	Secret bool
	// Name is the value's key in its Object. SecretName is set if that key must not appear in plaintext.
	SecretName bool
	Name       string
	// Derived is set on a Literal that Terraform computed from root variables.
	Derived bool
	// Value is the current result of the expression. It is never a secret envelope, but may contain some.
	Value    *jsontree.Node
	Parts    []Expr
	Resource *Resource
	Path     []Step
	Setting  *Setting
}

// StepKind is the type of a Step.
type StepKind uint8

// The step kinds.
const (
	// Property is a member that the schema declares. Each language formats its name by its own convention.
	Property StepKind = iota
	// Key is an entry of a map.
	Key
	// Index is a position in a list, in decimal.
	Index
)

// Step is one step of a path into a resource's outputs.
type Step struct {
	Kind StepKind
	Name string
	// Secret is set if the value at this step is a secret.
	Secret bool
}

// Setting is a scalar in the stack's configuration. All its uses share it.
type Setting struct {
	// Name is the value's name in Terraform. It need not be unique or a valid identifier.
	Name string
	// Source is the origin of the value, in Terraform syntax.
	Source string
	Value  *jsontree.Node
	Secret bool
	// Inlinable is set if a program may use the value as a constant: it is not secret and does not come from another state.
	Inlinable bool
	// Variable is the root variable that contains the value.
	Variable string
	// DataSource is the data source that reads the value from another state, and Path is its path in that state's outputs.
	DataSource string
	Path       []string
}

// PropertyDependency lists the resources that one input refers to.
type PropertyDependency struct {
	Property string
	On       []*Resource
}

// ContainsFunc reports whether e or any subexpression satisfies predicate.
func (e *Expr) ContainsFunc(predicate func(*Expr) bool) bool {
	if predicate(e) {
		return true
	}
	for i := range e.Parts {
		if e.Parts[i].ContainsFunc(predicate) {
			return true
		}
	}
	return false
}

// ListReferences returns the resources that e refers to, each once.
func (e *Expr) ListReferences() (resources []*Resource) {
	seen := map[*Resource]bool{nil: true}
	e.ContainsFunc(func(part *Expr) bool {
		if !seen[part.Resource] {
			seen[part.Resource], resources = true, append(resources, part.Resource)
		}
		return false
	})
	return resources
}

// IsConstant reports whether e consists only of literals, stored values, lists and objects.
func (e *Expr) IsConstant() bool {
	return !e.ContainsFunc(func(part *Expr) bool { return part.Kind > Object })
}

// IsImplicitlySecret reports whether Pulumi marks the value as secret automatically, because an operand is secret.
func (e *Expr) IsImplicitlySecret() bool {
	switch e.Kind {
	case Reference:
		return slices.ContainsFunc(e.Path, func(step Step) bool { return step.Secret })
	case Configured:
		return e.Setting.Secret
	case Concat, ToJSON, ToBase64:
		return slices.ContainsFunc(e.Parts, func(part Expr) bool { return part.ContainsSecret() })
	default:
		return e.Kind == Placeholder
	}
}

// ContainsSecret reports whether any part of the value is a secret.
func (e *Expr) ContainsSecret() bool {
	return e.ContainsFunc(func(part *Expr) bool {
		isLeaf := len(part.Parts) == 0
		return part.Secret || part.SecretName || isLeaf && (part.IsImplicitlySecret() || part.Value.ContainsFunc(secretjson.IsEnvelope))
	})
}

// EncodeValue returns the value that a program sends to the engine, as JSON with marked secrets.
func (e *Expr) EncodeValue() secretjson.Text {
	var text secretjson.Text
	switch e.Kind {
	case List:
		text = secretjson.Text{'['}
		for i := range e.Parts {
			if i > 0 {
				text = append(text, ',')
			}
			text = append(text, e.Parts[i].EncodeValue()...)
		}
		text = append(text, ']')
	case Object:
		var object secretjson.Object
		for i := range e.Parts {
			object.Add(e.Parts[i].Name, e.Parts[i].EncodeValue())
		}
		text = object.Text()
	default:
		text = secretjson.MarkEnvelopes(e.Value)
	}
	if e.Secret || e.IsImplicitlySecret() {
		return secretjson.MarkSecret(text)
	}
	return text
}
