// Package schema defines the schemas of resource types, the catalog files that store them, and the [Plan] that translation compiles them into.
//
// An [Attribute] is Terraform's definition, and its [Overlay] is Pulumi's. A catalog stores the overlay
// of a statically bridged package, and [Resource.UseDynamicBridge] replaces it with the dynamic bridge's.
package schema

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Kind is the category of a Type.
type Kind string

// The kinds of Terraform value.
const (
	String Kind = "string"
	Number Kind = "number"
	Bool   Kind = "bool"
	List   Kind = "list"
	Set    Kind = "set"
	Map    Kind = "map"
	Object Kind = "object"
	// Dynamic values are stored as {"value": ..., "type": ...}.
	Dynamic Kind = "dynamic"
	// Untyped values, such as tuples, are stored without a type wrapper, and their keys are not renamed.
	Untyped Kind = "untyped"
)

// IsScalar reports whether k is a string, a number or a boolean.
func (k Kind) IsScalar() bool { return k == String || k == Number || k == Bool }

// IsSequence reports whether values of kind k are JSON arrays.
func (k Kind) IsSequence() bool { return k == List || k == Set }

// Type is the shape of a value.
type Type struct {
	Kind Kind `json:"kind"`
	// Elem is the element type of a list, a set or a map.
	Elem *Type `json:"elem,omitzero"`
	// Attributes are the members of an object, sorted by name.
	Attributes []*Attribute `json:"attrs,omitempty"`
}

// Attribute returns the member with the given Terraform name, or nil.
func (t *Type) Attribute(name string) *Attribute {
	for _, a := range t.Attributes {
		if a.Name == name {
			return a
		}
	}
	return nil
}

// UnwrapCollections returns t without its enclosing lists, sets and maps.
func (t *Type) UnwrapCollections() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// Attribute is a member of an object: a Terraform attribute or nested block.
// One that is neither Required nor Computed is optional.
type Attribute struct {
	Name string `json:"name"`
	Type
	Required bool `json:"req,omitzero"`
	// Computed attributes get a value from the provider when none is configured.
	Computed bool `json:"comp,omitzero"`
	// ReadOnly attributes are computed and cannot be configured.
	ReadOnly   bool `json:"ro,omitzero"`
	Sensitive  bool `json:"sens,omitzero"`
	Deprecated bool `json:"depr,omitzero"`
	// WriteOnly attributes are sent to the provider, and never stored in state. See IsWriteOnly.
	WriteOnly bool `json:"wo,omitzero"`
	// Block distinguishes nested blocks from attributes.
	Block bool `json:"block,omitzero"`
	// Single marks a list or set that has at most one element.
	Single bool `json:"single,omitzero"`
	// PackageOnly marks an attribute that exists only in the provider variant that the static package runs.
	PackageOnly bool `json:"packageOnly,omitzero"`

	Validation
	Pulumi Overlay `json:"pulumi,omitzero"`
}

// Validation contains the constraints that a provider enforces but its schema does not declare.
type Validation struct {
	// Conflicts names the siblings that may not be configured with this one.
	Conflicts []string `json:"conflicts,omitempty"`
	// Requires names the siblings that must be configured with this one.
	Requires []string `json:"requires,omitempty"`
	// CrossBlockConflicts and CrossBlockRequires do the same for members of other blocks, by paths from the resource, such as "a.b".
	CrossBlockConflicts []string `json:"distantConflicts,omitempty"`
	CrossBlockRequires  []string `json:"distantRequires,omitempty"`
	// OneOf names the siblings, this one among them, of which at least one must be configured.
	OneOf []string `json:"oneOf,omitempty"`
	// Choices are the allowed values. They are recorded for computed strings only.
	Choices []string `json:"choices,omitempty"`
	// RejectsZero is set when configuring "", 0, false or an empty collection is an error.
	RejectsZero bool `json:"nozero,omitzero"`
	// HasDefault is set when omitting the attribute gives a value other than zero.
	HasDefault bool `json:"default,omitzero"`
	// DefaultValue is the value of the omitted attribute, which may be zero. It is nil if that is null, unknown or not constant.
	DefaultValue jsontext.Value `json:"defaultValue,omitzero"`
	// RejectsDefault is set if configuring DefaultValue is an error, as for a sentinel -1.
	RejectsDefault bool `json:"nodefault,omitzero"`
	// Replaces is set if the provider replaces a resource whose state is missing the attribute.
	// It is recorded only for attributes that are required, have a default, or are computed collections.
	Replaces bool `json:"replaces,omitzero"`
}

// Overlay is a Pulumi package's representation of an attribute.
type Overlay struct {
	// Name is the property name. If it is empty, the name is ToCamelCase of the Terraform name.
	Name string `json:"name,omitzero"`
	// Flatten represents a list or set as its only element.
	Flatten bool `json:"flatten,omitzero"`
	// Secret is set if the package marks the value secret and Terraform does not mark it sensitive.
	Secret bool `json:"secret,omitzero"`
	// Scalar is set if the package overrides the kind of the innermost scalar.
	Scalar Kind `json:"scalar,omitzero"`
	// Asset is set if the package types a string as an asset or an archive.
	Asset AssetKind `json:"asset,omitzero"`
	// Absent marks a top-level timeouts block that the package omits from state.
	Absent bool `json:"absent,omitzero"`
	// Default is the literal that the package's SDKs send when a program omits the property.
	Default jsontext.Value `json:"default,omitzero"`
	// Generated is set where the package computes a value, such as a random name, when a program omits the property.
	Generated bool `json:"generated,omitzero"`
	// Enum lists the only strings that the package accepts for a top-level attribute, or for its elements.
	Enum []string `json:"enum,omitempty"`
}

// AssetKind distinguishes Pulumi's two kinds of file value.
type AssetKind string

// The kinds of asset.
const (
	Asset   AssetKind = "asset"
	Archive AssetKind = "archive"
)

// PulumiName returns the attribute's property name.
func (a *Attribute) PulumiName() string {
	if a.Pulumi.Name != "" {
		return a.Pulumi.Name
	}
	return ToCamelCase(a.Name)
}

// HasPackageDefault reports whether a static package overrides the default. Packages replace "by Terraform" with their own name.
func (a *Attribute) HasPackageDefault() bool {
	return a.Pulumi.Default != nil || strings.Contains(string(a.DefaultValue), "by Terraform")
}

// IsWriteOnly reports whether a has the WriteOnly flag or the conventional "_wo" suffix. Only a provider's own schema has the flag.
func (a *Attribute) IsWriteOnly() bool {
	return a.WriteOnly || strings.HasSuffix(a.Name, "_wo") && !a.ReadOnly && a.Kind != Bool
}

// UnknownVersion is the Version of a resource whose mapping does not record one.
const UnknownVersion = -1

// Resource is a resource type, or a provider's configuration.
type Resource struct {
	// Token is the Pulumi type. It is empty if the static package has no such resource.
	Token string `json:"token,omitzero"`
	// DynamicName is the type's name under the dynamic bridge, such as "Vpc".
	DynamicName string `json:"dynamic,omitzero"`
	// Version is the provider's current schema version for the type.
	Version int `json:"version,omitzero"`
	// ZerosProbed is set when Validation.RejectsZero is known for every attribute.
	ZerosProbed bool `json:"zerosProbed,omitzero"`
	// DefaultsProbed is set when Validation.HasDefault is known for every top-level attribute.
	DefaultsProbed bool `json:"defaultsProbed,omitzero"`
	Type
}

// IsLegacySDK reports whether the type is implemented with Terraform's plugin SDK, which stores an unset attribute
// as its zero value. It detects the optional, computed id that the SDK adds to every type.
func (r *Resource) IsLegacySDK() bool {
	id := r.Attribute("id")
	return id != nil && id.Kind == String && id.Computed && !id.ReadOnly
}
