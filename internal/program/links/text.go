package links

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// text returns the expression for a string that was built of parts, or a Literal if none of them can change.
func (r *resolver) text(n *jsontree.Node, origin *symbolic.Origin, at place) graph.Expr {
	switch {
	case origin.Kind == symbolic.Template:
		return r.template(n, origin.Parts, at)
	case len(origin.Parts) != 1:
	case origin.Kind == symbolic.Document:
		return r.document(n, &origin.Parts[0], at)
	case origin.Kind == symbolic.FileHash:
		return graph.Expr{Kind: graph.FileHash, Parts: []graph.Expr{{Value: newString(origin.Parts[0].Text)}}}
	case origin.Kind == symbolic.Base64 && base64.StdEncoding.EncodeToString([]byte(origin.Parts[0].Text)) == n.Text():
		if plain := r.value(newString(origin.Parts[0].Text), &origin.Parts[0], at); !plain.IsConstant() {
			return graph.Expr{Kind: graph.ToBase64, Parts: []graph.Expr{plain}}
		}
	}
	return graph.Expr{}
}

func newString(text string) *jsontree.Node {
	n := jsontree.NewString(text)
	return &n
}

func (r *resolver) template(n *jsontree.Node, parts []symbolic.Value, at place) graph.Expr {
	var whole strings.Builder
	for i := range parts {
		whole.WriteString(parts[i].Text)
	}
	if whole.String() != n.Text() {
		return graph.Expr{}
	}
	var joined concatenation
	for i := range parts {
		joined.add(r.value(newString(parts[i].Text), &parts[i], at))
	}
	return r.join(&joined)
}

// concatenation joins strings, and makes one literal of those that follow each other.
type concatenation struct {
	parts []graph.Expr
	// pending is the literal that is being joined. It is secret if any of its pieces is.
	pending             []byte
	isSecret, isDerived bool
}

func (c *concatenation) add(e graph.Expr) {
	switch e.Kind {
	case graph.Literal:
		c.pending, c.isSecret = append(c.pending, e.Value.Text()...), c.isSecret || e.Secret
		c.isDerived = c.isDerived || e.Derived
	case graph.Concat:
		for _, part := range e.Parts {
			c.add(part)
		}
	default:
		c.flush()
		c.parts = append(c.parts, e)
	}
}

func (c *concatenation) flush() {
	if len(c.pending) > 0 {
		c.parts = append(c.parts, graph.Expr{Value: newString(string(c.pending)), Secret: c.isSecret, Derived: c.isDerived})
	}
	c.pending, c.isSecret, c.isDerived = c.pending[:0], false, false
}

func (r *resolver) join(c *concatenation) graph.Expr {
	if len(c.parts) == 0 {
		return graph.Expr{}
	}
	c.flush()
	for i := range c.parts {
		// A secret may lie across the pieces of a literal.
		if part := &c.parts[i]; part.Kind == graph.Literal && r.holdsCopy(part.Value.Text()) {
			part.Secret = true
		}
	}
	if len(c.parts) == 1 {
		return c.parts[0]
	}
	return graph.Expr{Kind: graph.Concat, Parts: c.parts}
}

// asJSON returns what a ToJSON makes of a value.
func asJSON(n *jsontree.Node) string {
	var decoded any
	if json.Unmarshal(n.AppendTo(nil), &decoded) != nil {
		return ""
	}
	// What was decoded always encodes.
	encoded, _ := json.Marshal(decoded)
	return string(encoded)
}

// document returns an expression that gives the very text of a JSON document, however that is laid out.
func (r *resolver) document(n *jsontree.Node, source *symbolic.Value, at place) graph.Expr {
	text := []byte(n.Text())
	tree, err := jsontree.Parse(text)
	if err != nil {
		return graph.Expr{}
	}
	at.byLeaf = asJSON(tree) != string(text)
	content := r.value(tree, source, at)
	if r.IsYAML && !at.byLeaf && content.ContainsFunc(func(part *graph.Expr) bool { return part.SecretName }) {
		at.byLeaf = true
		content = r.value(tree, source, at)
	}
	switch {
	case content.IsConstant():
		return graph.Expr{}
	case !at.byLeaf:
		return graph.Expr{Kind: graph.ToJSON, Parts: []graph.Expr{content}}
	}
	s := splicer{resolver: r, rest: text, hidden: at.hidden}
	s.splice(&content)
	s.copyText(len(s.rest), false)
	if s.failed {
		return graph.Expr{}
	}
	return r.join(&s.joined)
}

// splicer puts expressions into a document's text, in place of the scalars that they give.
type splicer struct {
	*resolver
	joined concatenation
	// rest is the text that is not yet copied.
	rest           []byte
	hidden, failed bool
}

func (s *splicer) copyText(length int, isSecret bool) {
	s.joined.add(graph.Expr{Value: newString(string(s.rest[:length])), Secret: isSecret || s.hidden})
	s.rest = s.rest[length:]
}

// seek copies the punctuation before the next key or value.
func (s *splicer) seek(token []byte) { s.copyText(bytes.Index(s.rest, token), false) }

func (s *splicer) splice(e *graph.Expr) {
	if e.Kind == graph.List || e.Kind == graph.Object {
		for i := range e.Parts {
			if key := e.Value.Children[i].Key; e.Kind == graph.Object {
				s.seek(key)
				s.copyText(len(key), e.Parts[i].SecretName)
			}
			s.splice(&e.Parts[i])
		}
		return
	}
	raw := e.Value.Raw
	s.seek(raw)
	isVerbatim := slices.Equal(raw, []byte(`"`+e.Value.Text()+`"`))
	switch {
	case e.Kind == graph.Literal:
		s.copyText(len(raw), e.Secret)
	case e.SecretName && e.Kind == graph.Configured && e.Setting.Secret && strings.HasSuffix(e.Setting.Name, "-"+e.Name):
		// The setting's name would reveal the secret key.
		s.copyText(len(raw), true)
	case isVerbatim && !e.ContainsSecret():
		// IDs and names never need escapes, whereas the next password may.
		s.copyText(1, false)
		s.joined.add(*e)
		s.rest = s.rest[len(raw)-2:]
		s.copyText(1, false)
	default:
		s.failed = s.failed || asJSON(e.Value) != string(raw)
		s.joined.add(graph.Expr{Kind: graph.ToJSON, Value: newString(string(raw)), Parts: []graph.Expr{*e}})
		s.rest = s.rest[len(raw):]
	}
}
