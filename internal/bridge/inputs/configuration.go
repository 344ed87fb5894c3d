package inputs

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// Configured is the evaluated configuration of one resource instance.
type Configured struct {
	// Arguments is an Object, in Terraform's shape.
	Arguments *symbolic.Value
	// IsComplete is set if every argument that is missing from Arguments is known to be unset.
	IsComplete bool
	// Ignored are the paths in ignore_changes, whose values may differ from the state.
	Ignored   [][]string
	IgnoreAll bool
	Variables Variables
}

// Variables reports the reliability of each root variable's value.
type Variables interface {
	// IsDefault reports whether the variable has only its default, which Terraform's runs may have overridden.
	IsDefault(name string) bool
	// IsTrusted reports whether the value may be used for an argument that the state cannot confirm.
	IsTrusted(name string) bool
}

// IsIgnored reports whether ignore_changes covers the whole of the top-level argument name.
func (c *Configured) IsIgnored(name string) bool {
	return c.IgnoreAll || (&comparer{Configured: c}).isChildIgnored(name)
}

// HasUnknownValue reports whether value is unknown or contains an unknown value at any depth.
func HasUnknownValue(value *symbolic.Value) (found bool) {
	value.Walk(func(v *symbolic.Value) { found = found || v.Kind == symbolic.Unknown })
	return found
}
