package declare

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
)

// decoded returns a string as the script or the JSON document that it encodes, where encoding that gives the very same text.
func (d *declarer) decoded(text *model.Expr, at place) *model.Expr {
	if d.flat || at.inText {
		return text
	}
	if script := asScript(text); script != nil {
		return script
	}
	if document := d.asDocument(text, at); document != nil {
		return document
	}
	return text
}

func asScript(text *model.Expr) *model.Expr {
	if !text.IsText() {
		return nil
	}
	plain, err := base64.StdEncoding.DecodeString(text.Value.Text())
	isOdd := func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' && r != '\t' }
	if script := string(plain); err == nil && utf8.Valid(plain) && strings.Count(script, "\n") > 1 && !strings.ContainsFunc(script, isOdd) &&
		base64.StdEncoding.EncodeToString(plain) == text.Value.Text() {
		return model.Call(model.Base64, model.Text(script))
	}
	return nil
}

// While a document is parsed, the number of each part that is no literal stands between two of these.
const (
	inString = "\uE000"
	asValue  = "\uE001"
)

var layouts = []model.Layout{{}, {AsWritten: true}, {AsWritten: true, Indent: 2}, {AsWritten: true, Indent: 4}}

func (d *declarer) asDocument(text *model.Expr, at place) *model.Expr {
	parts := []*model.Expr{text}
	if text.Kind == model.Concat {
		parts = text.Parts
	}
	if !parts[0].IsText() || strings.IndexAny(parts[0].Value.Text(), "{[") != 0 {
		return nil
	}
	skeleton, isMarked := withMarks(parts)
	tree, err := jsontree.Parse([]byte(skeleton))
	if !isMarked || err != nil || tree.IsEmpty() || !jsontext.Value(skeleton).IsValid() || tree.ContainsFunc(hasNoExactLiteral) {
		return nil
	}
	stored := text.Evaluate(d.Stack).Value.Text()
	body := strings.TrimSuffix(stored, "\n")
	// Nothing is taken for a reference until the layout is known to fit.
	tentative := at
	tentative.isKnown = true
	content := d.content(tree, parts, tentative).Evaluate(d.Stack)
	i := slices.IndexFunc(layouts, func(layout model.Layout) bool {
		return content.JSONText(layout) == body && (!layout.AsWritten || isPortable(body, tree, parts))
	})
	if i < 0 {
		return nil
	}
	at.isKnown = at.isKnown || text.Kind == model.Concat
	document := &model.Expr{Kind: model.JSON, Layout: layouts[i], Parts: []*model.Expr{d.content(tree, parts, at)}}
	return model.Join(document, model.Text(stored[len(body):]))
}

func withMarks(parts []*model.Expr) (skeleton string, ok bool) {
	var text strings.Builder
	quoted, escaped := false, false
	for i, part := range parts {
		switch {
		case part.IsText():
			for _, r := range part.Value.Text() {
				quoted, escaped = quoted != (r == '"' && !escaped), r == '\\' && !escaped
			}
			text.WriteString(part.Value.Text())
			if strings.ContainsAny(part.Value.Text(), inString+asValue) || strings.Contains(strings.ToLower(part.Value.Text()), `\ue00`) {
				return "", false
			}
		case quoted:
			text.WriteString(inString + strconv.Itoa(i) + inString)
		case part.Kind == model.JSON:
			text.WriteString(`"` + asValue + strconv.Itoa(i) + `"`)
		default:
			return "", false
		}
	}
	return text.String(), true
}

// hasNoExactLiteral reports a key or a number that a language would change.
func hasNoExactLiteral(n *jsontree.Node) bool {
	const exactDigits = 15
	if n.Kind == jsontree.Number && (len(n.Raw) > exactDigits || strings.ContainsAny(n.Text(), "eE") || strings.Contains(n.Text(), "0.0000") || n.Text() == "-0") {
		return true
	}
	return n.Key != nil && (string(n.Name()) == "__proto__" || strings.ContainsAny(string(n.Name()), inString+asValue))
}

// isPortable reports whether each language's own encoder gives this text. JavaScript puts
// keys that are numbers first. Python escapes all but ASCII, and may hold a whole number as a fraction.
func isPortable(text string, tree *jsontree.Node, parts []*model.Expr) bool {
	hasNumberKey := tree.ContainsFunc(func(n *jsontree.Node) bool { return n.Key != nil && strings.Trim(string(n.Name()), "0123456789") == "" })
	hasOtherValue := tree.ContainsFunc(func(n *jsontree.Node) bool {
		i, isPart := partIn(n)
		return isPart && !parts[i].Parts[0].Evaluate("").IsText()
	})
	return !hasNumberKey && !hasOtherValue && !strings.ContainsFunc(text, func(r rune) bool { return r >= unicode.MaxASCII })
}

func partIn(n *jsontree.Node) (index int, isPart bool) {
	number, isPart := strings.CutPrefix(n.Text(), asValue)
	index, _ = strconv.Atoi(number)
	return index, isPart && n.Kind == jsontree.String
}

func (d *declarer) content(n *jsontree.Node, parts []*model.Expr, at place) *model.Expr {
	at.shape, at.attribute, at.inText = nil, nil, true
	if i, isPart := partIn(n); isPart {
		return parts[i].Parts[0]
	}
	e := &model.Expr{Kind: model.Object}
	switch {
	case n.Kind == jsontree.Object:
		for i := range n.Children {
			e.Add(string(n.Children[i].Name()), d.content(&n.Children[i], parts, at))
		}
	case n.Kind == jsontree.Array:
		e.Kind = model.List
		for i := range n.Children {
			e.Parts = append(e.Parts, d.content(&n.Children[i], parts, at))
		}
	case n.Kind == jsontree.String && strings.Contains(n.Text(), inString):
		for i, piece := range strings.Split(n.Text(), inString) {
			if index, _ := strconv.Atoi(piece); i%2 == 1 {
				e.Parts = append(e.Parts, parts[index])
			} else {
				e.Parts = append(e.Parts, model.Text(piece))
			}
		}
		return model.Join(e.Parts...)
	default:
		return d.value(n, at)
	}
	return wholeOutput(e)
}
