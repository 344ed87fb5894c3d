package addr

import (
	"fmt"
	"slices"
)

// Patterns is an index that finds the patterns matching an instance without a linear search. The zero value is empty.
type Patterns struct {
	all      []Pattern
	byLayout map[string]*patternGroup
}

// patternGroup contains the patterns with wildcards at the same offsets, indexed by their literal prefixes and suffixes.
type patternGroup struct {
	representative Pattern
	parts          []glob
	indexes        map[string][]int
}

// listGlobs returns the glob for each name, key and type in p.
func (p Pattern) listGlobs() (parts []glob) {
	for _, m := range p.modules {
		parts = append(parts, m.name, m.key)
	}
	if p.resource != nil {
		parts = append(parts, p.resource.resourceType, p.resource.name, p.resource.key)
	}
	return parts
}

// splitInstance returns the substring of instance for each glob of p, or nil if instance has fewer module levels than p.
func (p Pattern) splitInstance(instance Instance) []string {
	if instance.Module.Depth() < len(p.modules) {
		return nil
	}
	texts := make([]string, 2*len(p.modules))
	for m := instance.Module; m != nil; m = m.Parent {
		if i := m.Depth() - 1; i < len(p.modules) {
			texts[2*i], texts[2*i+1] = m.Name, m.Key.Text()
		}
	}
	return append(texts, instance.Type, instance.Name, instance.Key.Text())
}

// appendAffixes appends to dst the prefix and suffix of text that correspond to the literal prefix and suffix of g.
func (g glob) appendAffixes(dst []byte, text string) []byte {
	if len(g) > 1 {
		text = text[:min(len(text), len(g[0]))] + text[max(0, len(text)-len(g[len(g)-1])):]
	}
	if g != nil {
		dst = append(dst, text...)
	}
	return append(dst, 0)
}

// Add adds p. Its index is the number of patterns added before it.
func (s *Patterns) Add(p Pattern) {
	var layout, affixes []byte
	for _, part := range p.listGlobs() {
		text := ""
		switch {
		case len(part) == 1:
			text = part[0]
		case len(part) > 1:
			text, layout = part[0]+part[len(part)-1], fmt.Append(layout, len(part[0]), len(part[len(part)-1]))
		default:
			layout = append(layout, '*')
		}
		layout, affixes = append(layout, '.'), part.appendAffixes(affixes, text)
	}
	if s.byLayout == nil {
		s.byLayout = map[string]*patternGroup{}
	}
	if s.byLayout[string(layout)] == nil {
		s.byLayout[string(layout)] = &patternGroup{p, p.listGlobs(), map[string][]int{}}
	}
	indexes := s.byLayout[string(layout)].indexes
	indexes[string(affixes)], s.all = append(indexes[string(affixes)], len(s.all)), append(s.all, p)
}

// FindMatches returns the indexes of the patterns that match instance, in unspecified order.
func (s *Patterns) FindMatches(instance Instance) (indexes []int) {
	for _, group := range s.byLayout {
		texts := group.representative.splitInstance(instance)
		if texts == nil {
			continue
		}
		var affixes []byte
		for i, part := range group.parts {
			affixes = part.appendAffixes(affixes, texts[i])
		}
		indexes = append(indexes, group.indexes[string(affixes)]...)
	}
	return slices.DeleteFunc(indexes, func(i int) bool { return !s.all[i].Matches(instance) })
}
