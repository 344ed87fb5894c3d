package model

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// Plain returns a Stack's expression as literals, lists and objects alone. It returns nil
// if it takes an output, a file or a secret, whose values a stack's configuration must not hold.
func (e *Expr) Plain(stack string) *Expr {
	if e.Holds(func(part *Expr) bool {
		return part.Kind >= FileHash && part.Kind <= Archive || part.Kind == Reference || part.Kind == Configured && part.Setting.Secret
	}) {
		return nil
	}
	return e.Evaluate(stack)
}

// Evaluate returns what a Stack's expression gives now, as literals, lists and objects. A file stands for itself.
func (e *Expr) Evaluate(stack string) *Expr {
	return e.reduce(stack, func(leaf *Expr) *Expr {
		if leaf.Kind == Reference && len(leaf.Path) == 0 {
			return Text(leaf.Resource.Name)
		}
		if leaf.Kind == Reference || leaf.Kind == FileHash {
			return Constant(leaf.Value)
		}
		if leaf.Kind == Configured {
			return Constant(leaf.Setting.Value)
		}
		return leaf.Parts[0].Evaluate(stack)
	})
}

// reduce computes all that is constant. What takes an output, a file or a secret is given to rest.
func (e *Expr) reduce(stack string, rest func(*Expr) *Expr) *Expr {
	switch {
	case e.Kind == StackName:
		return Text(stack)
	case e.Kind == Configured && !e.Setting.Secret:
		return Constant(e.Setting.Value)
	case e.Kind >= FileHash:
		return rest(e)
	}
	reduced := &Expr{Kind: e.Kind, Value: e.Value, Typed: e.Typed, Layout: e.Layout}
	for _, part := range e.Parts {
		reduced.Parts = append(reduced.Parts, part.reduce(stack, rest))
	}
	for _, m := range e.Members {
		if m.Key != nil {
			if m.Key = m.Key.reduce(stack, rest); m.Key.IsText() {
				m.Name, m.Key = m.Key.Value.Text(), nil
			}
		}
		m.Value = m.Value.reduce(stack, rest)
		reduced.Members = append(reduced.Members, m)
	}
	switch {
	case e.Kind == Concat:
		return Join(reduced.Parts...)
	case e.Kind <= Object || reduced.Parts[0].Holds(func(part *Expr) bool { return part.Kind > Object }):
		return reduced
	case e.Kind == JSON:
		return Text(reduced.Parts[0].JSONText(e.Layout))
	default:
		return Text(base64.StdEncoding.EncodeToString([]byte(reduced.Parts[0].Value.Text())))
	}
}

// JSONText returns literals, lists and objects as JSON.
func (e *Expr) JSONText(layout Layout) string {
	text := jsontext.Value(e.appendJSON(nil))
	options := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(false), jsontext.CanonicalizeRawFloats(true)}
	if !layout.AsWritten {
		options = append(options, jsontext.ReorderRawObjects(true), jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true))
	}
	if layout.Indent > 0 {
		options = append(options, jsontext.WithIndent(strings.Repeat(" ", layout.Indent)))
	}
	// The text was just built of valid parts.
	_ = text.Format(options...)
	return string(text)
}

func (e *Expr) appendJSON(text []byte) []byte {
	if e.Kind == Literal {
		return e.Value.AppendTo(text)
	}
	brackets := map[Kind]string{List: "[]", Object: "{}"}[e.Kind]
	text = append(text, brackets[0])
	start := len(text)
	for _, part := range e.Parts {
		text = append(part.appendJSON(text), ',')
	}
	for _, m := range e.Members {
		text = append(m.Value.appendJSON(append(jsontree.AppendString(text, m.Name), ':')), ',')
	}
	return append(text[:max(start, len(text)-1)], brackets[1])
}

// Meaning is the same for two of a Stack's expressions if they give the same value, now and whenever an output, a file or a secret changes.
func (e *Expr) Meaning(stack string) string {
	var keep func(*Expr) *Expr
	keep = func(leaf *Expr) *Expr {
		if len(leaf.Parts) == 0 {
			return leaf
		}
		return Call(leaf.Kind, leaf.Parts[0].reduce(stack, keep))
	}
	return e.reduce(stack, keep).Identity()
}

// Identity is the same for two of a Stack's expressions if they are written alike. That of nil is empty.
func (e *Expr) Identity() string {
	var text strings.Builder
	e.writeIdentity(&text)
	return text.String()
}

func (e *Expr) writeIdentity(text *strings.Builder) {
	if e == nil {
		return
	}
	text.WriteString(strconv.Itoa(int(e.Kind)) + "(")
	switch {
	case e.IsText():
		text.WriteString(strconv.Quote(e.Value.Text()))
	case e.Kind == Literal:
		text.Write(e.Value.AppendTo(nil))
	case e.Kind == Reference:
		fmt.Fprintf(text, "%p%#v", e.Resource, e.Path)
	case e.Kind == Configured:
		fmt.Fprintf(text, "%p", e.Setting)
	case e.Kind == JSON:
		fmt.Fprint(text, e.Layout)
	case e.Typed && len(e.Members) > 0:
		text.WriteString("typed")
	}
	for _, part := range e.Parts {
		part.writeIdentity(text)
	}
	members := slices.Clone(e.Members)
	slices.SortStableFunc(members, func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	for _, m := range members {
		text.WriteString(strconv.Quote(m.Name))
		m.Key.writeIdentity(text)
		m.Value.writeIdentity(text)
	}
	text.WriteByte(')')
}
