package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// metaSchema lists the meta-arguments and meta-blocks, which Terraform does not pass to the provider.
type metaSchema struct{ arguments, blocks []string }

var (
	resourceMetaSchema = metaSchema{[]string{"count", "for_each", "provider", "depends_on"}, []string{"lifecycle", "provisioner", "connection"}}
	providerMetaSchema = metaSchema{arguments: []string{"alias", "version", "for_each"}}
)

// escapeBlock is the type of the block that contains provider arguments whose names collide with meta-arguments.
const escapeBlock = "_"

// evalBody evaluates the arguments of b, and its nested blocks as tuples of objects.
func (s *scope) evalBody(b *module.Block, bindings *binding, excluded metaSchema) *value {
	byName := make(map[string]*value, len(b.Attributes))
	// Evaluation order determines which argument exceeds a limit, so it must be deterministic.
	for _, name := range slices.Sorted(maps.Keys(b.Attributes)) {
		if !slices.Contains(excluded.arguments, name) {
			byName[name] = s.evalArgument(b.Attributes[name], bindings)
		}
	}
	var names []string
	nested := map[string][]*module.Block{}
	for _, child := range b.Blocks {
		name := child.GetArgumentName()
		if nested[name] == nil && !slices.Contains(excluded.blocks, name) {
			names = append(names, name)
		}
		nested[name] = append(nested[name], child)
	}
	for _, name := range names {
		byName[name] = s.runIsolated(func() *value { return s.evalBlocks(nested[name], bindings) })
	}
	if escaped := byName[escapeBlock]; escaped != nil && escaped.isSequence() && escaped.loadItem(0).isMapping() {
		delete(byName, escapeBlock)
		for i, name := range escaped.loadItem(0).keys {
			byName[name] = escaped.loadItem(0).getItem(i)
		}
	}
	if b.HasDuplicateAttribute {
		for name := range byName {
			byName[name] = newUnknown("the enclosing block sets an argument twice")
		}
	}
	return newObject(byName)
}

// evalBlocks evaluates the nested blocks of one type. It returns null, like an unset argument, if they expand to no blocks.
func (s *scope) evalBlocks(all []*module.Block, bindings *binding) *value {
	var items []*value
	var shape marks
	for _, b := range all {
		if b.Kind != "dynamic" {
			if b.Labels != nil {
				return newUnknown("nested blocks with labels are not supported")
			}
			items = append(items, s.evalBody(b, bindings, metaSchema{}))
			continue
		}
		generated := s.evalDynamicBlock(b, bindings)
		if !generated.isKnown() {
			return generated
		}
		items = append(items, generated.items...)
		shape = shape.mergeMarks(generated.getShallowMarks())
	}
	if items == nil {
		return null.addMarks(shape)
	}
	return newSequence(kindTuple, items).addShapeMarks(shape)
}

func (s *scope) evalDynamicBlock(b *module.Block, bindings *binding) *value {
	content, name := b.ListBlocks("content"), b.GetArgumentName()
	if expr := b.Attributes["iterator"]; expr != nil {
		name = hcl.ExprAsKeyword(module.UnquoteExpression(expr))
	}
	if len(content) != 1 || name == "" || b.Attributes["labels"] != nil {
		return newUnknown("the dynamic block has labels or is invalid")
	}
	collection := s.evalArgument(b.Attributes["for_each"], bindings)
	switch {
	case !collection.isKnown():
		return propagateUnknown(collection)
	case !collection.isCollection():
		return newFailure("for_each of a dynamic block is not a collection").addMarks(collection.marks)
	}
	items := make([]*value, len(collection.items))
	for i := range items {
		if !s.consumeSteps(stepsPerBlock) {
			return stepLimitValue
		}
		iterator := newLazyCollection(kindObject, 2, []string{"key", "value"}, nil)
		iterator.items[0], iterator.items[1] = collection.getKey(i), collection.getItem(i)
		items[i] = s.evalBody(content[0], bindings.push(binding{name: name, value: iterator}), metaSchema{})
	}
	return newSequence(kindTuple, items).addShapeMarks(collection.getShallowMarks())
}

// stepsPerBlock is the approximate cost of a block. An expression costs one step.
const stepsPerBlock = 10

// convertJSONBlocks wraps each object of the JSON body v in a single-element list where stored shows that it is a block.
func convertJSONBlocks(v, stored *value) *value {
	if stored == nil || !v.isCollection() || !stored.isCollection() || v.origin != nil {
		return v
	}
	if v.isMapping() && stored.isSequence() {
		v = newSequence(kindTuple, []*value{v})
	}
	if v.isSequence() != stored.isSequence() {
		return v
	}
	var keys []string
	var items []*value
	for i := range v.items {
		switch {
		case v.isSequence() && len(stored.items) == 0:
			items = append(items, v.loadItem(i))
		case v.isSequence():
			items = append(items, convertJSONBlocks(v.loadItem(i), stored.loadItem(min(i, len(stored.items)-1))))
		case v.keys[i] != "//" || stored.findMember("//") != nil:
			keys, items = append(keys, v.keys[i]), append(items, convertJSONBlocks(v.loadItem(i), stored.findMember(v.keys[i])))
		}
	}
	return rebuildCollection(v, v.kind, keys, items)
}
