// Package tfstate reads Terraform and OpenTofu state into one typed model.
//
// [Read] is the entry point. It detects the state format from the content, and diagnoses
// input that is not state. Attributes remain the raw JSON that the provider wrote.
package tfstate

import (
	"maps"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// State is a snapshot of one workspace.
type State struct {
	Lineage          string
	Serial           uint64
	TerraformVersion string
	// Outputs are the root module's, sorted by name.
	Outputs []Output
	Objects []Object
	// UntypedDynamics is set for `show -json`, which stores dynamic values without their types.
	UntypedDynamics bool
}

// Output is an output of the root module.
type Output struct {
	Name      string
	Value     []byte
	Sensitive bool
}

// Object is the current object of a resource instance, or a deposed one.
type Object struct {
	Addr     addr.Instance
	Provider *addr.ProviderConfig
	// Deposed is the key of an object that awaits deletion after its replacement.
	Deposed             string
	Tainted             bool
	CreateBeforeDestroy bool
	// SkipDestroy is set if Terraform would remove the object from state instead of destroying it.
	SkipDestroy bool
	// UnknownFields are the names of the object's state fields, other than attributes, that this package does not recognize.
	UnknownFields []string
	SchemaVersion int
	// Attributes is a JSON object. It is nil if Flat contains the attributes.
	Attributes []byte
	// Flat contains attributes in Terraform 0.11's flatmap format.
	Flat      map[string]string
	Sensitive *Marks
	// Private is the provider's opaque private data.
	Private []byte
	// Dependencies are the addresses of resources or entire modules. Their instance keys are ignored.
	Dependencies []*addr.Instance
}

// Marks is the tree of the paths that state marks as sensitive. Nil marks nothing.
type Marks struct {
	fullyMarked bool
	// steps is keyed by attribute name, map key or list index.
	steps map[string]*Marks
}

// FullyMarked marks an entire value.
var FullyMarked = &Marks{fullyMarked: true}

// IsFullyMarked reports whether the entire value is marked, rather than parts of it.
func (m *Marks) IsFullyMarked() bool { return m != nil && m.fullyMarked }

// GetChild returns the marks of the member or element step.
func (m *Marks) GetChild(step string) *Marks {
	if m == nil || m.fullyMarked {
		return m
	}
	return m.steps[step]
}

// WithChild returns a copy of m with marks added at step.
func (m *Marks) WithChild(step string, marks *Marks) *Marks {
	if m.IsFullyMarked() || marks == nil {
		return m
	}
	result := &Marks{steps: map[string]*Marks{}}
	if m != nil {
		maps.Copy(result.steps, m.steps)
	}
	if result.steps[step] != nil {
		marks = FullyMarked
	}
	result.steps[step] = marks
	return result
}

// ensureChild returns the marks of the member or element name, and creates them if they are missing.
func (m *Marks) ensureChild(name string) *Marks {
	if m.steps[name] == nil {
		if m.steps == nil {
			m.steps = map[string]*Marks{}
		}
		m.steps[name] = new(Marks)
	}
	return m.steps[name]
}
