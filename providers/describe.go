package providers

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// Info identifies the provider and package of a mapping. Fields that the mapping does not record are empty.
type Info struct {
	// Provider is the Terraform provider, such as "hashicorp/google".
	Provider        string `json:"provider"`
	ProviderVersion string `json:"providerVersion,omitempty"`
	// Package is the Pulumi package, such as "gcp".
	Package        string `json:"package,omitempty"`
	PackageVersion string `json:"packageVersion,omitempty"`
	// BridgeVersion is the bridge release that the package was built with.
	BridgeVersion string `json:"bridgeVersion,omitempty"`
}

// Info returns the provider and package that the mapping describes.
func (m *Mapping) Info() (Info, error) {
	h, err := mapping.Unwrap(m).Store.Header()
	return Info{
		Provider: h.Source, ProviderVersion: h.Version,
		Package: h.Package, PackageVersion: h.PackageVersion, BridgeVersion: h.BridgeVersion,
	}, err
}

// Types lists the mapping's Terraform resource types, sorted.
func (m *Mapping) Types() []string { return mapping.Unwrap(m).Store.Types() }

// Type is a Terraform resource type with its Pulumi token and properties.
type Type struct {
	Name string `json:"name"`
	// Token is empty where the static package does not have the type.
	Token  string  `json:"token"`
	Fields []Field `json:"fields"`
}

// Field is an attribute or nested block.
type Field struct {
	// Name is Terraform's, and Property is Pulumi's.
	Name     string `json:"name"`
	Property string `json:"property"`
	// Type is the Pulumi value's type, such as "list(string)".
	Type string `json:"type"`
	// Flattened is set where Terraform has a list, and Pulumi its only element.
	Flattened bool `json:"flattened,omitempty,omitzero"`
	Required  bool `json:"required,omitempty,omitzero"`
	// OutputOnly fields cannot be set by a program.
	OutputOnly bool    `json:"outputOnly,omitempty,omitzero"`
	Secret     bool    `json:"secret,omitempty,omitzero"`
	Fields     []Field `json:"fields,omitempty"`
}

// ErrUnknownType reports a Terraform type that is missing from a mapping.
var ErrUnknownType = errors.New("no such resource type")

// Describe returns the Pulumi representation of tfType: the dynamic bridge's if dynamic is set, and otherwise the static package's.
func (m *Mapping) Describe(tfType string, dynamic bool) (Type, error) {
	inner, dynamicPackage := mapping.Unwrap(m), ""
	if info, _ := m.Info(); dynamic || info.Package == "" {
		dynamicPackage = inner.Sources[0].Type
	}
	plan, err := inner.GetPlan(tfType, dynamicPackage)
	if plan == nil || tfType == "" {
		return Type{}, fmt.Errorf("%q: %w", tfType, cmp.Or(err, ErrUnknownType))
	}
	return Type{Name: tfType, Token: plan.Schema.Token, Fields: describeFields(&plan.Schema.Type)}, nil
}

func describeFields(object *schema.Type) []Field {
	var fields []Field
	for _, a := range object.Attributes {
		if a.Pulumi.Absent {
			continue
		}
		t := &a.Type
		if a.Pulumi.Flatten && t.Elem != nil {
			t = t.Elem
		}
		fields = append(fields, Field{
			Name: a.Name, Property: a.PulumiName(), Type: formatTypeName(t, a.Pulumi), Flattened: t != &a.Type,
			Required: a.Required, OutputOnly: a.ReadOnly, Secret: a.Sensitive || a.Pulumi.Secret,
			Fields: describeFields(a.UnwrapCollections()),
		})
	}
	return fields
}

func formatTypeName(t *schema.Type, overlay schema.Overlay) string {
	switch {
	case t.Kind == schema.Map:
		return "map(" + formatTypeName(t.Elem, overlay) + ")"
	case t.Kind.IsSequence():
		return "list(" + formatTypeName(t.Elem, overlay) + ")"
	case t.Kind == schema.Dynamic || t.Kind == schema.Untyped:
		return "any"
	default:
		return cmp.Or(string(overlay.Asset), string(overlay.Scalar), string(t.Kind))
	}
}
