package eval

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// originIndex indexes the leaves of a data source's arguments by their text.
type originIndex struct {
	byText map[string][]*symbolic.Value
	// embedded are the parts of templates that contain JSON, which the data source parses.
	embedded []*symbolic.Value
}

// traceDocument assigns a Document origin to the JSON string stored. Each leaf gets the origin of the equal leaves of arguments.
func traceDocument(stored, arguments *value) *value {
	if !stored.isString() {
		return stored
	}
	node, err := jsontree.Parse([]byte(stored.toString()))
	if err != nil {
		return stored
	}
	given := arguments.exportValue()
	hasUnknownSecret := false
	given.Walk(func(leaf *symbolic.Value) {
		hasUnknownSecret = hasUnknownSecret || leaf.Kind == symbolic.Unknown && leaf.Sensitive
	})
	if hasUnknownSecret {
		// Any leaf of the document may be that secret.
		return stored.addMarks(marks{secrecy: confidential})
	}
	l := originIndex{byText: map[string][]*symbolic.Value{}}
	given.Walk(l.addLeaf)
	document := l.convertNode(node)
	var secret marks
	document.Walk(func(leaf *symbolic.Value) {
		if leaf.Sensitive {
			secret.secrecy = sensitive
		}
	})
	return stored.replaceOrigin(&symbolic.Origin{Kind: symbolic.Document, Parts: []symbolic.Value{document}}).addMarks(secret)
}

func (l *originIndex) addLeaf(leaf *symbolic.Value) {
	if leaf.Kind != symbolic.String && leaf.Kind != symbolic.Number && leaf.Kind != symbolic.Bool {
		return
	}
	l.byText[leaf.Text] = append(l.byText[leaf.Text], leaf)
	switch {
	case leaf.Origin != nil && leaf.Origin.Kind == symbolic.Document:
		leaf.Origin.Parts[0].Walk(l.addLeaf)
	case !strings.HasPrefix(strings.TrimSpace(leaf.Text), "{"):
	case leaf.Origin != nil && leaf.Origin.Kind == symbolic.Template:
		for i := range leaf.Origin.Parts {
			if part := &leaf.Origin.Parts[i]; part.Text != "" && (part.Origin != nil || part.Sensitive) {
				l.embedded = append(l.embedded, part)
			}
		}
	default:
		l.addJSON(leaf)
	}
}

// addJSON indexes each string in the JSON text of leaf, with an origin derived from leaf.Origin.
func (l *originIndex) addJSON(leaf *symbolic.Value) {
	node, err := jsontree.Parse([]byte(leaf.Text))
	if err != nil {
		return
	}
	var used linkSet
	used.addOrigin(leaf.Origin)
	inner := &symbolic.Value{Kind: symbolic.String, Origin: used.buildOrigin(), Variables: leaf.Variables, Sensitive: leaf.Sensitive}
	node.Walk(func(n *jsontree.Node) {
		if n.Kind == jsontree.String {
			l.byText[n.Text()] = append(l.byText[n.Text()], inner)
		}
	})
}

var jsonKinds = [...]symbolic.Kind{
	jsontree.Null: symbolic.Null, jsontree.Bool: symbolic.Bool, jsontree.Number: symbolic.Number,
	jsontree.String: symbolic.String, jsontree.Array: symbolic.List, jsontree.Object: symbolic.Object,
}

func (l *originIndex) convertNode(n *jsontree.Node) symbolic.Value {
	v := symbolic.Value{Kind: jsonKinds[n.Kind]}
	for i := range n.Children {
		child := l.convertNode(&n.Children[i])
		if n.Kind == jsontree.Object {
			child.Name = string(n.Children[i].Name())
		}
		v.Children = append(v.Children, child)
	}
	switch n.Kind {
	case jsontree.Object:
		slices.SortStableFunc(v.Children, func(a, b symbolic.Value) int { return strings.Compare(a.Name, b.Name) })
	case jsontree.Bool, jsontree.Number, jsontree.String:
		v.Text = n.Text()
		l.assignOrigin(&v)
	}
	return v
}

// assignOrigin sets leaf.Origin to the common origin of the arguments equal to leaf.Text.
// The origin is Derived if their origins differ, or if leaf.Text only contains an argument as a substring.
func (l *originIndex) assignOrigin(leaf *symbolic.Value) {
	candidates := slices.Clone(l.byText[leaf.Text])
	isUnanimous := true
	for _, part := range l.embedded {
		if part.Text == leaf.Text || l.byText[leaf.Text] == nil && strings.Contains(leaf.Text, part.Text) {
			candidates = append(candidates, part)
			isUnanimous = isUnanimous && part.Text == leaf.Text
		}
	}
	var used linkSet
	for _, candidate := range candidates {
		isUnanimous = isUnanimous && isSameOrigin(candidate.Origin, candidates[0].Origin)
		leaf.Sensitive = leaf.Sensitive || candidate.Sensitive
		leaf.Variables = mergeSortedSets(leaf.Variables, candidate.Variables)
		used.addOrigin(candidate.Origin)
	}
	switch {
	case candidates == nil:
	case isUnanimous && candidates[0].Kind == leaf.Kind:
		leaf.Origin = candidates[0].Origin
	case isUnanimous && candidates[0].Origin != nil && leaf.Kind == symbolic.String:
		part := *candidates[0]
		part.Name = ""
		leaf.Origin = &symbolic.Origin{Kind: symbolic.Template, Parts: []symbolic.Value{part}}
	default:
		leaf.Origin = used.buildOrigin()
	}
}

// isSameOrigin reports whether a and b are the same expression, ignoring the variables that selected them.
func isSameOrigin(a, b *symbolic.Origin) bool {
	if a == nil || b == nil || a == b {
		return a == b
	}
	return a.Kind == b.Kind && isSameLink(a.Link, b.Link) &&
		slices.EqualFunc(a.Links, b.Links, isSameLink) && slices.EqualFunc(a.Parts, b.Parts, isSamePart)
}

func isSameLink(a, b symbolic.Link) bool {
	return a.Variable == b.Variable && slices.Equal(a.Path, b.Path) && a.Instance.String() == b.Instance.String()
}

func isSamePart(a, b symbolic.Value) bool {
	return a.Name == b.Name && a.Text == b.Text && isSameOrigin(a.Origin, b.Origin) && slices.EqualFunc(a.Children, b.Children, isSamePart)
}
