package eval

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// secrecy is a bit set of the reasons why a value must not be printed.
type secrecy uint8

const (
	sensitive secrecy = 1 << iota
	ephemeral
	// declassified marks the result of nonsensitive.
	declassified
	// confidential is a secret that Terraform does not mark, such as a value from outside the repository.
	confidential
)

// isMarkedByTerraform ignores confidential, which only excludes a value from generated files.
func (s secrecy) isMarkedByTerraform() bool { return s&^confidential != 0 }

// marks propagate from a value to every value computed from it.
type marks struct {
	// variables are sorted names of root variables.
	variables []string
	secrecy   secrecy
}

func (m marks) mergeMarks(other marks) marks {
	return marks{mergeSortedSets(m.variables, other.variables), m.secrecy | other.secrecy}
}

// mergeSortedSets returns the union of a and b, and allocates only if neither is a subset of the other.
func mergeSortedSets(a, b []string) []string {
	if len(a) < len(b) {
		a, b = b, a
	}
	for _, name := range b {
		if _, found := slices.BinarySearch(a, name); !found {
			both := slices.Concat(a, b)
			slices.Sort(both)
			return slices.Compact(both)
		}
	}
	return a
}

// addMarks returns a copy of v with the marks more added.
func (v *value) addMarks(more marks) *value {
	both := v.marks.mergeMarks(more)
	if both.secrecy == v.marks.secrecy && len(both.variables) == len(v.marks.variables) {
		return v
	}
	c := *v
	c.marks = both
	return &c
}

// addShapeMarks returns v with more.variables added to the variables that determine its keys and length.
func (v *value) addShapeMarks(more marks) *value {
	if !v.isCollection() {
		return v.addMarks(more)
	}
	c := *v
	c.shapeVariables = mergeSortedSets(v.shapeVariables, more.variables)
	c.marks.secrecy |= more.secrecy
	return &c
}

// getShallowMarks returns the marks of v and of its keys and length, without those of its members.
func (v *value) getShallowMarks() marks {
	return v.marks.mergeMarks(marks{variables: v.shapeVariables})
}

// summary aggregates the properties of a value and its nested values.
type summary struct {
	marks marks
	// size counts values, and a long string as several. A shared value counts once per occurrence.
	size, depth int
	// unknown is the first unknown value, nested ones included.
	unknown *value
	// hasOrigin is set if the value or a nested value has an origin.
	hasOrigin, hasInferredType bool
}

func (s summary) isTooLarge() bool { return s.size > maxSize || s.depth > maxValueDepth }

func (s *summary) addSummary(other summary) {
	s.marks = s.marks.mergeMarks(other.marks)
	s.size = min(s.size+other.size, maxSize+1)
	s.depth = max(s.depth, other.depth)
	s.hasOrigin = s.hasOrigin || other.hasOrigin
	s.hasInferredType = s.hasInferredType || other.hasInferredType
	if s.unknown == nil {
		s.unknown = other.unknown
	}
}

func summarizeValues(values ...*value) summary {
	var total summary
	for _, v := range values {
		total.addSummary(v.computeSummary())
	}
	return total
}

// computeSummary forces the evaluation of every member of v.
func (v *value) computeSummary() summary {
	s := summary{marks: v.getShallowMarks(), size: 1, hasOrigin: v.origin != nil}
	switch {
	case !v.isKnown():
		s.unknown = v
	case v.isString():
		s.size += len(v.ctyValue.AsString()) / bytesPerValue
	case v.isCollection():
		s.addSummary(v.summarizeMembers())
	}
	return s
}

func (m *members) summarizeMembers() summary {
	if m.cachedSummary != nil {
		return *m.cachedSummary
	}
	// A collection that contains itself reads this sentinel, and so exceeds the size limit.
	m.cachedSummary = &summary{size: maxSize + 1}
	s := summary{hasInferredType: m.hasInferredType}
	for i := 0; i < len(m.items) && !s.isTooLarge(); i++ {
		s.addSummary(m.loadItem(i).computeSummary())
	}
	for _, key := range m.keyValues {
		s.addSummary(key.computeSummary())
	}
	s.depth++
	m.cachedSummary = &s
	return s
}

// linkSet collects the instance links that values depend on, without duplicates, in insertion order.
type linkSet struct {
	links       []symbolic.Link
	seenOrigins map[*symbolic.Origin]bool
	seenLinks   map[[2]string]bool
}

// deriveOrigin returns the Derived origin of a result computed from values, or nil if they reference no instance.
func deriveOrigin(values ...*value) *symbolic.Origin {
	var set linkSet
	for _, v := range values {
		set.addValue(v)
	}
	return set.buildOrigin()
}

func (s *linkSet) buildOrigin() *symbolic.Origin {
	if s.links == nil {
		return nil
	}
	return &symbolic.Origin{Kind: symbolic.Derived, Links: s.links}
}

func (s *linkSet) addValue(v *value) {
	if v.origin != nil || !v.isCollection() {
		s.addOrigin(v.origin)
		return
	}
	if deepSummary := v.summarizeMembers(); !deepSummary.hasOrigin || deepSummary.isTooLarge() {
		return
	}
	for i := range v.items {
		if v.keyValues[getMemberName(v, i)] != nil {
			s.addValue(v.getKey(i))
		}
		s.addValue(v.loadItem(i))
	}
}

func getMemberName(v *value, i int) string {
	if v.keys == nil {
		return ""
	}
	return v.keys[i]
}

func (s *linkSet) addOrigin(origin *symbolic.Origin) {
	if origin == nil || origin.Link.Variable != "" || s.seenOrigins[origin] {
		return
	}
	if s.seenOrigins == nil {
		s.seenOrigins, s.seenLinks = map[*symbolic.Origin]bool{}, map[[2]string]bool{}
	}
	s.seenOrigins[origin] = true
	if origin.Kind == symbolic.Whole {
		s.addLink(origin.Link)
	}
	for _, link := range origin.Links {
		s.addLink(link)
	}
	for i := range origin.Parts {
		s.addPart(&origin.Parts[i])
	}
}

func (s *linkSet) addPart(part *symbolic.Value) {
	if part.Origin != nil {
		s.addOrigin(part.Origin)
		return
	}
	for i := range part.Children {
		s.addPart(&part.Children[i])
	}
}

func (s *linkSet) addLink(link symbolic.Link) {
	name := [2]string{link.Instance.String(), strings.Join(link.Path, "\x00")}
	if !s.seenLinks[name] {
		s.seenLinks[name] = true
		s.links = append(s.links, link)
	}
}

// newChildOrigin returns the origin of the member step of the value at link.
func newChildOrigin(link symbolic.Link, step string, inSet bool) *symbolic.Origin {
	link.Path = append(slices.Clip(link.Path), step)
	link.InSet = link.InSet || inSet
	return &symbolic.Origin{Link: link}
}
