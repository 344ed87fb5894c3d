package schema

import (
	"cmp"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// ConvertTerraformSchema converts one schema of `providers schema -json`. The result has
// no token and no overlay.
func ConvertTerraformSchema(s *tfjson.Schema) *Resource {
	if s == nil {
		return &Resource{Type: Type{Kind: Object}}
	}
	return &Resource{Version: int(s.Version), Type: convertBlock(s.Block)} //nolint:gosec // schema versions are small
}

func convertBlock(b *tfjson.SchemaBlock) Type {
	if b == nil {
		return Type{Kind: Object}
	}
	members := convertAttributes(b.Attributes)
	for name, nested := range b.NestedBlocks {
		if nested == nil {
			continue
		}
		a := &Attribute{
			Name:       name,
			Type:       applyNestingMode(nested.NestingMode, convertBlock(nested.Block)),
			Required:   nested.MinItems > 0,
			Deprecated: nested.Block != nil && nested.Block.Deprecated,
			Block:      true,
		}
		a.Single = nested.MaxItems == 1 && a.Kind.IsSequence()
		members = append(members, a)
	}
	return NewObject(members)
}

func convertAttributes(attributes map[string]*tfjson.SchemaAttribute) []*Attribute {
	members := make([]*Attribute, 0, len(attributes))
	for name, source := range attributes {
		if source == nil {
			continue
		}
		a := &Attribute{
			Name:       name,
			Required:   source.Required,
			Computed:   source.Computed,
			ReadOnly:   source.Computed && !source.Optional && !source.Required,
			Sensitive:  source.Sensitive || source.WriteOnly,
			Deprecated: source.Deprecated,
			WriteOnly:  source.WriteOnly,
		}
		if nested := source.AttributeNestedType; nested != nil {
			a.Type = applyNestingMode(nested.NestingMode, NewObject(convertAttributes(nested.Attributes)))
		} else {
			a.Type = convertCtyType(source.AttributeType)
		}
		members = append(members, a)
	}
	return members
}

func applyNestingMode(mode tfjson.SchemaNestingMode, object Type) Type {
	switch mode {
	case tfjson.SchemaNestingModeList:
		return Type{Kind: List, Elem: &object}
	case tfjson.SchemaNestingModeSet:
		return Type{Kind: Set, Elem: &object}
	case tfjson.SchemaNestingModeMap:
		return Type{Kind: Map, Elem: &object}
	default:
		return object
	}
}

func convertCtyType(t cty.Type) Type {
	collection := func(kind Kind) Type {
		elem := convertCtyType(t.ElementType())
		return Type{Kind: kind, Elem: &elem}
	}
	switch {
	case t == cty.NilType:
		return Type{Kind: Untyped}
	case t == cty.String:
		return Type{Kind: String}
	case t == cty.Number:
		return Type{Kind: Number}
	case t == cty.Bool:
		return Type{Kind: Bool}
	case t == cty.DynamicPseudoType:
		return Type{Kind: Dynamic}
	case t.IsListType():
		return collection(List)
	case t.IsSetType():
		return collection(Set)
	case t.IsMapType():
		return collection(Map)
	case t.IsObjectType():
		var members []*Attribute
		for name, member := range t.AttributeTypes() {
			members = append(members, &Attribute{Name: name, Type: convertCtyType(member)})
		}
		return NewObject(members)
	default:
		return Type{Kind: Untyped}
	}
}

// NewObject returns the object type with the given members, which it sorts.
func NewObject(members []*Attribute) Type {
	slices.SortFunc(members, func(a, b *Attribute) int { return cmp.Compare(a.Name, b.Name) })
	return Type{Kind: Object, Attributes: members}
}
