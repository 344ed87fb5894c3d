package schema

import "github.com/zclconf/go-cty/cty"

// ToCtyType returns the type that Terraform expressions use for t.
func (t *Type) ToCtyType() cty.Type {
	switch t.Kind {
	case String:
		return cty.String
	case Number:
		return cty.Number
	case Bool:
		return cty.Bool
	case List:
		return cty.List(t.Elem.ToCtyType())
	case Set:
		return cty.Set(t.Elem.ToCtyType())
	case Map:
		return cty.Map(t.Elem.ToCtyType())
	case Object:
		members := make(map[string]cty.Type, len(t.Attributes))
		for _, a := range t.Attributes {
			members[a.Name] = a.ToCtyType()
		}
		return cty.Object(members)
	default:
		return cty.DynamicPseudoType
	}
}
