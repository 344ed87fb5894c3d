package golden

import (
	"encoding/json"
	"maps"
	"slices"

	"pgregory.net/rapid"
)

// marker is inserted at every sensitive position of a generated value.
const marker = "MARKER"

// schemaNode is a generated attribute or block.
type schemaNode struct {
	// kind is a cty kind, or "block".
	kind    string
	elem    *schemaNode
	members map[string]*schemaNode
	// nesting is a block's nesting mode; single limits it to one element.
	nesting           string
	single, sensitive bool
	// use is required, optional or computed, or both of the last two.
	use []string
}

// attributeNames are edge cases of the bridge's name conversion: plurals, digits, capitals, and leading, trailing or repeated underscores.
var attributeNames = []string{"name", "rule", "policy", "data", "ipv6_cidr", "a_1", "s3_key", "_private", "tail_", "x__y", "hostName", "urn", "pulumi", "index"}

func drawBlock(t *rapid.T, depth int) *schemaNode {
	block := &schemaNode{kind: "block", members: map[string]*schemaNode{}}
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(attributeNames), 0, 5, rapid.ID).Draw(t, "names") {
		if depth > 0 && rapid.IntRange(0, 2).Draw(t, "block") == 0 {
			nested := drawBlock(t, depth-1)
			nested.nesting = rapid.SampledFrom([]string{"list", "set", "single", "map"}).Draw(t, "nesting")
			nested.single = (nested.nesting == "list" || nested.nesting == "set") && rapid.Bool().Draw(t, "single")
			block.members[name] = nested
			continue
		}
		attribute := drawType(t, depth)
		attribute.sensitive = rapid.IntRange(0, 4).Draw(t, "sensitive") == 0
		attribute.use = rapid.SampledFrom([][]string{{"required"}, {"optional"}, {"computed"}, {"optional", "computed"}}).Draw(t, "use")
		block.members[name] = attribute
	}
	return block
}

func drawType(t *rapid.T, depth int) *schemaNode {
	kinds := []string{"string", "number", "bool", "dynamic"}
	if depth > 0 {
		kinds = append(kinds, "list", "set", "map", "object")
	}
	n := &schemaNode{kind: rapid.SampledFrom(kinds).Draw(t, "kind")}
	switch n.kind {
	case "list", "set", "map":
		n.elem = drawType(t, depth-1)
	case "object":
		n.members = map[string]*schemaNode{}
		for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(attributeNames), 0, 3, rapid.ID).Draw(t, "names") {
			n.members[name] = drawType(t, depth-1)
		}
	}
	return n
}

func (n *schemaNode) encodeType() any {
	switch {
	case n.elem != nil:
		return []any{n.kind, n.elem.encodeType()}
	case n.kind == "object":
		members := map[string]any{}
		for name, member := range n.members {
			members[name] = member.encodeType()
		}
		return []any{"object", members}
	default:
		return n.kind
	}
}

// encodeSchema returns a block as `providers schema -json` prints it.
func (n *schemaNode) encodeSchema() map[string]any {
	attributes, blocks := map[string]any{}, map[string]any{}
	for name, member := range n.members {
		if member.kind == "block" {
			nested := map[string]any{"nesting_mode": member.nesting, "block": member.encodeSchema()}
			if member.single {
				nested["max_items"] = 1
			}
			blocks[name] = nested
			continue
		}
		attribute := map[string]any{"type": member.encodeType(), "sensitive": member.sensitive}
		for _, use := range member.use {
			attribute[use] = true
		}
		attributes[name] = attribute
	}
	return map[string]any{"attributes": attributes, "block_types": blocks}
}

// valueGenerator draws the attributes of one instance.
type valueGenerator struct {
	t *rapid.T
	// allowsOldSchema permits types and attributes that do not match the schema.
	allowsOldSchema bool
	// sensitivePaths become the state's sensitive_attributes.
	sensitivePaths [][]any
	markerCount    int
}

func (g *valueGenerator) drawChance(label string, oneIn int) bool {
	return rapid.IntRange(1, oneIn).Draw(g.t, label) == oneIn
}

func (g *valueGenerator) drawString(secret bool) string {
	if secret {
		g.markerCount++
		return marker + rapid.SampledFrom([]string{"", "\"\n", "é"}).Draw(g.t, "suffix")
	}
	return rapid.SampledFrom([]string{"", "a", "a.b", "snake_case", "camelCase", "${x}", "12", "true", "日本\u2028", "\x01\"\\", "__defaults"}).Draw(g.t, "text")
}

func (g *valueGenerator) drawValue(n *schemaNode, path []any, secret bool) any {
	if !secret && len(path) > 0 && g.drawChance("marked", 10) {
		g.sensitivePaths, secret = append(g.sensitivePaths, slices.Clone(path)), true
	}
	secret = secret || n.sensitive
	switch {
	case len(path) > 0 && g.drawChance("null", 6):
		return nil
	case len(path) > 0 && g.allowsOldSchema && n.kind != "dynamic" && g.drawChance("old shape", 6):
		// The schema does not specify which part of a mismatched value is sensitive, so a sensitive member could be anywhere in it.
		return g.drawUntyped(2, secret)
	case n.kind == "block" && n.nesting != "" && n.nesting != "single":
		element := *n
		element.nesting = ""
		return g.drawCollection(n.nesting, &element, n.single, path, secret)
	case n.kind == "block" || n.kind == "object":
		return g.drawObject(n, path, secret)
	case n.elem != nil:
		return g.drawCollection(n.kind, n.elem, false, path, secret)
	case n.kind == "dynamic":
		return map[string]any{"value": g.drawUntyped(2, secret), "type": "dynamic"}
	default:
		return g.drawScalar(n.kind, secret)
	}
}

func (g *valueGenerator) drawScalar(kind string, secret bool) any {
	switch kind {
	case "number":
		return json.Number(rapid.SampledFrom([]string{"0", "-1", "1.5", "1e3", "0.1", "9007199254740993", "123456789.123456789123"}).Draw(g.t, "number"))
	case "bool":
		return rapid.Bool().Draw(g.t, "bool")
	default:
		return g.drawString(secret)
	}
}

func (g *valueGenerator) drawObject(n *schemaNode, path []any, secret bool) map[string]any {
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(n.members)) {
		object[name] = g.drawValue(n.members[name], append(path, name), secret)
	}
	if g.allowsOldSchema && g.drawChance("unknown", 3) {
		// An attribute that is missing from the schema is secret. These names collide with known properties.
		name := rapid.SampledFrom([]string{"gone", "rules", "ipv6Cidr", "__meta"}).Draw(g.t, "unknown name")
		object[name] = []any{g.drawString(true), g.drawUntyped(1, false)}
	}
	return object
}

func (g *valueGenerator) drawCollection(kind string, element *schemaNode, single bool, path []any, secret bool) any {
	size := rapid.IntRange(0, 3).Draw(g.t, "size")
	if single {
		size = min(size, 1)
	}
	list, object := []any{}, map[string]any{}
	for i := range size {
		if kind == "map" {
			key := g.drawString(secret) + string(rune('a'+i))
			object[key] = g.drawValue(element, append(path, key), secret)
		} else {
			list = append(list, g.drawValue(element, append(path, i), secret))
		}
	}
	if kind == "map" {
		return object
	}
	return list
}

func (g *valueGenerator) drawUntyped(depth int, secret bool) any {
	kinds := []string{"string", "number", "bool"}
	if depth > 0 {
		kinds = append(kinds, "list", "map")
	}
	switch kind := rapid.SampledFrom(kinds).Draw(g.t, "untyped"); kind {
	case "list":
		list := []any{}
		for range rapid.IntRange(0, 1).Draw(g.t, "size") {
			list = append(list, g.drawUntyped(depth-1, secret))
		}
		return list
	case "map":
		return map[string]any{"some_key": g.drawUntyped(depth-1, secret)}
	default:
		return g.drawScalar(kind, secret)
	}
}
