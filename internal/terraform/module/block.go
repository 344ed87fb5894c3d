package module

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Block is a block in native or JSON syntax, or a whole file. Unlike an hcl.Body, it can be read without a provider's schema.
// Blocks are shared between modules and must not be modified.
type Block struct {
	Kind   string
	Labels []string
	// Range is that of the block's header, or of its body in JSON. Its Filename has no directory.
	Range hcl.Range
	// Attributes are native syntax expressions, even if the file is JSON.
	Attributes map[string]hclsyntax.Expression
	Blocks     []*Block
	// JSON is set if an attribute may be a nested block, which only the provider's schema can determine.
	JSON bool
	// HasDuplicateAttribute is set if a JSON body repeats an attribute. Attributes contains only the first occurrence.
	HasDuplicateAttribute bool
}

// layout specifies which members of a body are blocks that Terraform itself defines.
type layout map[string]blockLayout

type blockLayout struct {
	labels int
	inner  layout
}

var (
	dynamicLayout  = blockLayout{1, layout{"content": {}}}
	resourceLayout = layout{"lifecycle": {0, layout{"action_trigger": {}}}, "connection": {}, "provisioner": {labels: 1}}
	fileLayout     = layout{
		"terraform": {0, layout{"required_providers": {}, "backend": {labels: 1}, "cloud": {}}},
		"provider":  {labels: 1},
		"resource":  {2, resourceLayout},
		"data":      {2, layout{"lifecycle": {}}},
		"ephemeral": {2, layout{"lifecycle": {}}},
		"removed":   {0, resourceLayout},
		"module":    {1, layout{"lifecycle": {}}},
		"output":    {labels: 1},
		"variable":  {labels: 1},
		"check":     {1, layout{"data": {labels: 2}}},
		"locals":    {},
		"moved":     {},
		"import":    {},
	}
)

func convertNativeBody(body *hclsyntax.Body) *Block {
	b := &Block{Attributes: make(map[string]hclsyntax.Expression, len(body.Attributes))}
	for name, attribute := range body.Attributes {
		b.Attributes[name] = attribute.Expr
	}
	for _, nested := range body.Blocks {
		child := convertNativeBody(nested.Body)
		child.Kind, child.Labels, child.Range = nested.Type, nested.Labels, nested.DefRange()
		b.Blocks = append(b.Blocks, child)
	}
	return b
}

// ListBlocks returns the nested blocks of the given kind.
func (b *Block) ListBlocks(kind string) []*Block {
	var found []*Block
	for _, child := range b.Blocks {
		if child.Kind == kind {
			found = append(found, child)
		}
	}
	return found
}

// GetArgumentName returns the argument that the nested block b sets: the label of a dynamic block, and b.Kind otherwise.
func (b *Block) GetArgumentName() string {
	if b.Kind == "dynamic" && len(b.Labels) == 1 {
		return b.Labels[0]
	}
	return b.Kind
}

// WalkExpressions calls visit for the expressions of b and of its nested blocks.
func (b *Block) WalkExpressions(visit func(hclsyntax.Expression)) {
	for _, expr := range b.Attributes {
		visit(expr)
	}
	for _, child := range b.Blocks {
		child.WalkExpressions(visit)
	}
}

// applyOverride returns b merged with other, a block of an override file. An argument replaces the one with the same name,
// and nested blocks replace all of the same kind. Lifecycle blocks merge by argument, so they are appended instead.
func (b *Block) applyOverride(other *Block) Block {
	merged := *b
	merged.Attributes = maps.Clone(b.Attributes)
	replaced := map[string]bool{}
	for _, child := range other.Blocks {
		replaced[child.GetArgumentName()] = true
		delete(merged.Attributes, child.GetArgumentName())
	}
	maps.Copy(merged.Attributes, other.Attributes)
	merged.Blocks = slices.DeleteFunc(slices.Clone(b.Blocks), func(child *Block) bool {
		name := child.GetArgumentName()
		return name != "lifecycle" && (replaced[name] || other.Attributes[name] != nil)
	})
	merged.Blocks = append(merged.Blocks, other.Blocks...)
	merged.JSON = b.JSON || other.JSON
	merged.HasDuplicateAttribute = b.HasDuplicateAttribute || other.HasDuplicateAttribute
	return merged
}
