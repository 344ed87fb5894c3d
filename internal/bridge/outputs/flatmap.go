package outputs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// flatNode is one level of Terraform 0.11's flat attributes, whose keys are
// dotted paths. A child "#" or "%" contains the size of a collection.
type flatNode struct {
	value    *string
	children map[string]*flatNode
}

// ExpandFlatAttributes converts flatmap attributes to JSON, since the bridge cannot pass a flatmap to the provider.
func ExpandFlatAttributes(flat map[string]string, root *schema.Shape) []byte {
	top := new(flatNode)
	for key, value := range flat {
		node := top
		// Deeper keys are not split further, and exceed the depth limit when the result is parsed.
		for _, step := range strings.SplitN(key, ".", jsontree.MaxDepth+2) {
			if node.children[step] == nil {
				if node.children == nil {
					node.children = map[string]*flatNode{}
				}
				node.children[step] = new(flatNode)
			}
			node = node.children[step]
		}
		node.value = &value
	}
	return top.appendObject(nil, root)
}

func (f *flatNode) appendJSON(dst []byte, s *schema.Shape) []byte {
	_, counted := f.children["#"]
	_, sized := f.children["%"]
	switch {
	case f.children == nil:
		return f.appendScalar(dst, s.Kind)
	case s.Kind == schema.Map && s.Elem.Kind.IsScalar():
		return f.appendScalarMap(dst, s.Elem)
	case s.Kind == schema.Object && !counted, s.Kind == schema.Map && !f.isList():
		return f.appendObject(dst, s)
	case sized:
		return f.appendScalarMap(dst, schema.UntypedShape)
	case f.isList():
		return f.appendList(dst, s)
	default:
		return f.appendObject(dst, schema.UntypedShape)
	}
}

func (f *flatNode) appendScalar(dst []byte, kind schema.Kind) []byte {
	text := jsontree.NewString(*f.value)
	if kind == schema.Bool || kind == schema.Number {
		if *f.value == "" {
			return append(dst, "null"...)
		}
		if converted, ok := ConvertScalar(&text, kind); ok {
			return converted.AppendTo(dst)
		}
	}
	return text.AppendTo(dst)
}

// listKeys returns the names of the children, without the collection's size.
func (f *flatNode) listKeys() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.children)), func(step string) bool { return step == "#" || step == "%" })
}

// isList reports whether the children are a count and indexes or set hashes.
func (f *flatNode) isList() bool {
	return f.children["#"] != nil &&
		!slices.ContainsFunc(f.listKeys(), func(step string) bool { return strings.Trim(step, "~-0123456789") != "" })
}

func (f *flatNode) appendList(dst []byte, s *schema.Shape) []byte {
	elem := s
	if s.Elem != nil {
		elem = s.Elem
	}
	steps := f.listKeys()
	slices.SortStableFunc(steps, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	dst = append(dst, '[')
	for _, step := range steps {
		dst = append(f.children[step].appendJSON(dst, elem), ',')
	}
	// For a block with no attribute set, only the count is stored.
	if count := f.children["#"].value; len(steps) == 0 && elem.Kind == schema.Object && count != nil && *count == "1" {
		dst = append(dst, "{}"...)
	}
	return append(TrimTrailingComma(dst), ']')
}

func (f *flatNode) appendObject(dst []byte, s *schema.Shape) []byte {
	dst = append(dst, '{')
	for _, step := range f.listKeys() {
		member := cmp.Or(s.Elem, schema.UntypedShape)
		if known := s.Fields[step]; known != nil {
			member = known.Shape
		}
		dst = append(jsontree.AppendString(dst, step), ':')
		dst = append(f.children[step].appendJSON(dst, member), ',')
	}
	return append(TrimTrailingComma(dst), '}')
}

// appendScalarMap appends a map whose keys may contain dots.
func (f *flatNode) appendScalarMap(dst []byte, elem *schema.Shape) []byte {
	dst = append(dst, '{')
	for _, step := range f.listKeys() {
		dst = f.children[step].appendEntries(dst, step, elem)
	}
	return append(TrimTrailingComma(dst), '}')
}

func (f *flatNode) appendEntries(dst []byte, key string, elem *schema.Shape) []byte {
	if f.value != nil {
		dst = append(f.appendScalar(append(jsontree.AppendString(dst, key), ':'), elem.Kind), ',')
	}
	for _, step := range slices.Sorted(maps.Keys(f.children)) {
		dst = f.children[step].appendEntries(dst, key+"."+step, elem)
	}
	return dst
}
