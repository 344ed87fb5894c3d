// Package graph is the in-memory model of a Pulumi stack: resources, input expressions and the dynamic bridge's parameter.
// Package naming builds it, and the checkpoint and program writers consume it.
package graph

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// Kind is the role of a Resource.
type Kind uint8

// The kinds.
const (
	Custom Kind = iota
	Provider
	Component
	Stack
)

// Type tokens that the engine reserves.
const (
	StackType          = "pulumi:pulumi:Stack"
	ProviderTypePrefix = "pulumi:providers:"
)

// Resource is one entry of a checkpoint.
type Resource struct {
	Kind Kind
	// Address is the resource's Terraform address, if any.
	Address             string
	Type, Name, URN, ID string

	Parent, Provider *Resource
	Dependencies     []*Resource
	// Group is set on a hub, and lists its sibling instances. Other resources depend on the hub instead of on each sibling,
	// and the hub depends on the siblings only to preserve that order.
	Group []*Resource
	// After lists resources that must precede this one in the checkpoint, but are not dependencies.
	After []*Resource

	Inputs, Outputs, ReplacementTrigger    secretjson.Text
	Protect, Taint, Delete                 bool
	IgnoreChanges, AdditionalSecretOutputs []string
	Timeouts                               Timeouts
	// CheckpointInputs are the inputs that the checkpoint stores, if they differ from the program's Inputs.
	CheckpointInputs secretjson.Text
	// InputsExpr and TriggerExpr compute Inputs and ReplacementTrigger. Each is nil if no configuration specifies it.
	InputsExpr, TriggerExpr *Expr
	// PropertyDependencies references a subset of Dependencies.
	PropertyDependencies []PropertyDependency
	// ReplaceWith are the dependencies whose replacement replaces this resource too. The engine deletes this resource before them.
	ReplaceWith []*Resource
	// RetainOnDelete makes the engine remove the resource from state without deleting the object.
	RetainOnDelete bool

	// FromCheckpoint is set for a resource that was read from an existing checkpoint.
	FromCheckpoint bool
	// UnknownMembers contains the uninterpreted JSON members of such a resource, each preceded by a comma.
	UnknownMembers secretjson.Text
}

// Timeouts are Pulumi's custom timeouts, in seconds.
type Timeouts struct {
	Create float64 `json:"create,omitzero"`
	Update float64 `json:"update,omitzero"`
	Delete float64 `json:"delete,omitzero"`
}

// GetStoredInputs returns the inputs to write to a checkpoint.
func (r *Resource) GetStoredInputs() secretjson.Text {
	if r.CheckpointInputs != nil {
		return r.CheckpointInputs
	}
	return r.Inputs
}

// IsDefaultProvider reports whether the engine treats r as a default provider.
func (r *Resource) IsDefaultProvider() bool {
	return r.Kind == Provider && r.Parent == nil && strings.HasPrefix(r.Name, "default")
}

// HasSecrets reports whether r contains an unencrypted secret.
func (r *Resource) HasSecrets() bool {
	return r.Outputs.HasSecrets() || r.Inputs.HasSecrets() || r.ReplacementTrigger.HasSecrets() || r.UnknownMembers.HasSecrets()
}

// HasCiphertext reports whether r contains a secret that was not decrypted when it was read.
func (r *Resource) HasCiphertext() bool {
	return slices.ContainsFunc([]secretjson.Text{r.Inputs, r.Outputs, r.UnknownMembers}, func(text secretjson.Text) bool {
		return bytes.Contains(text, []byte(secretjson.SecretSignature)) && bytes.Contains(text, []byte(`"ciphertext"`))
	})
}

// GetUnknownMember returns the named member of r.UnknownMembers, or nil.
func (r *Resource) GetUnknownMember(name string) *jsontree.Node {
	return slices.Concat(secretjson.Text("{"), bytes.TrimPrefix(r.UnknownMembers, []byte(",")), secretjson.Text("}")).Parse().GetMember(name)
}

// FormatQualifiedType returns the type segment of r's URN: the types of its ancestors and its own, separated by "$".
func (r *Resource) FormatQualifiedType() string {
	if r.Parent == nil || r.Parent.Kind == Stack {
		return r.Type
	}
	return r.Parent.FormatQualifiedType() + "$" + r.Type
}

// FormatURNPrefix returns the common prefix of the URNs in a stack.
func FormatURNPrefix(project, stack string) string {
	return "urn:pulumi:" + stack + "::" + project + "::"
}

// ProviderState is a provider's inputs and outputs in a checkpoint.
type ProviderState struct{ Inputs, Outputs secretjson.Text }
