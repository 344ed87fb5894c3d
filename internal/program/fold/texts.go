package fold

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
)

// atoms spells the parts of strings that are no literals, so that one string can be searched for in another.
// A part's code has only bytes that text in UTF-8 never has: a mark, its number in base 8, and the mark again.
type atoms struct {
	codes map[string]string
	exprs map[string]*model.Expr
}

const (
	atomMark = "\xff"
	atomZero = 0xf5
)

func (f *folder) spell(e *model.Expr) string {
	switch e.Kind {
	case model.Literal:
		return e.Value.Text()
	case model.Concat:
		var text strings.Builder
		for _, part := range e.Parts {
			text.WriteString(f.spell(part))
		}
		return text.String()
	}
	code := f.atoms.codes[f.identity(e)]
	if code == "" {
		digits := []byte(strconv.FormatInt(int64(len(f.atoms.codes)), 8))
		for i := range digits {
			digits[i] += atomZero - '0'
		}
		code = string(digits)
		f.atoms.codes[f.identity(e)], f.atoms.exprs[code] = code, e
	}
	return atomMark + code + atomMark
}

// pieces returns the literals of a spelled string, which may be empty, with one other part between each two.
func (f *folder) pieces(spelled string, whole *model.Expr) (pieces []*model.Expr) {
	for i, piece := range strings.Split(spelled, atomMark) {
		if i%2 == 1 {
			pieces = append(pieces, f.atoms.exprs[piece])
			continue
		}
		literal := model.Text(piece)
		// Punctuation between two values was not computed from anything.
		literal.Derived = strings.ContainsFunc(piece, isWordRune) && slices.ContainsFunc(append([]*model.Expr{whole}, whole.Parts...), func(part *model.Expr) bool {
			return part.Derived && strings.Contains(part.Value.Text(), piece)
		})
		pieces = append(pieces, literal)
	}
	return pieces
}

// text folds strings: around a value that has a name, or else around the parts that are no literals.
func (f *folder) text(samples []sample, at place) *model.Expr {
	if at.tries == nil {
		const enough = 100
		at.tries = new(enough)
	}
	for _, name := range f.namesAt(samples, at) {
		if e := f.around(name, samples, at); e != nil {
			return e
		}
	}
	cut := pick(samples, func(e *model.Expr) *model.Expr { return model.Call(model.List, f.pieces(f.spell(e), e)...) })
	count := len(cut[0].value.Parts)
	if count == 1 || !every(cut, func(e *model.Expr) bool { return len(e.Parts) == count }) {
		return nil
	}
	parts := make([]*model.Expr, count)
	for i := range parts {
		if parts[i] = f.generalize(pick(cut, func(e *model.Expr) *model.Expr { return e.Parts[i] }), at); parts[i] == nil {
			return nil
		}
	}
	return model.Join(parts...)
}

// around folds strings that all hold a value with a name. It returns nil unless the rest needs no new one.
func (f *folder) around(name *hole, samples []sample, at place) *model.Expr {
	named := name.samples(samples)
	isPiece := func(e *model.Expr) bool { return isString(e) || name.key != nil && e.Value.Kind == jsontree.Number }
	if *at.tries <= 0 || !every(named, isPiece) || !f.isWorthAName(named) {
		return nil
	}
	before, after := f.cut(samples, named)
	// Terraform's functions hide where text came from. That it differs just as the name does is evidence enough.
	switch {
	case before != nil:
	case name.key != nil && name.key.Kind == model.Key && isString(named[0].value):
		before, after = f.cut(f.asText(samples), named)
	case name.isNamed:
		if texts := f.asText(named); every(texts, (*model.Expr).IsText) && f.varies(texts) {
			before, after = f.cut(samples, texts)
		}
	}
	if before == nil {
		return nil
	}
	*at.tries--
	parts := []*model.Expr{f.generalize(before, at), f.use(name, named, at), nil}
	isPoor := func(e *model.Expr) bool { return e == nil || e.Holds(f.isNameless) || e.Has(model.Choice) }
	if isPoor(parts[0]) {
		return nil
	}
	if parts[2] = f.generalize(after, at); isPoor(parts[2]) {
		return nil
	}
	joined := model.Join(parts...)
	if !isString(named[0].value) && joined.Kind != model.Concat {
		return model.Call(model.Concat, joined)
	}
	return joined
}

// cut returns what stands before and after a piece in each string, or nil if one lacks its piece.
func (f *folder) cut(samples, pieces []sample) (before, after []sample) {
	before, after = slices.Clone(samples), slices.Clone(samples)
	for i, s := range samples {
		text, piece := f.spell(s.value), f.spell(pieces[i].value)
		start := indexOfWords(text, piece)
		if start < 0 {
			return nil, nil
		}
		before[i].value = model.Join(f.pieces(text[:start], s.value)...)
		after[i].value = model.Join(f.pieces(text[start+len(piece):], s.value)...)
	}
	return before, after
}

// asText returns values as literals, where they take no output and no secret.
func (f *folder) asText(samples []sample) []sample {
	texts := slices.Clone(samples)
	for i, s := range samples {
		texts[i].value = cmp.Or(s.value.Plain(f.stackOf[s.in]), s.value)
	}
	return texts
}

// indexOfWords finds a piece that neither starts nor ends inside a word or a number.
func indexOfWords(text, piece string) int {
	first, _ := utf8.DecodeRuneInString(piece)
	last, _ := utf8.DecodeLastRuneInString(piece)
	for from := 0; piece != ""; {
		i := strings.Index(text[from:], piece)
		if i < 0 {
			break
		}
		before, _ := utf8.DecodeLastRuneInString(text[:from+i])
		after, _ := utf8.DecodeRuneInString(text[from+i+len(piece):])
		if !isOneWord(before, first) && !isOneWord(last, after) {
			return from + i
		}
		from += i + 1
	}
	return -1
}

func isOneWord(a, b rune) bool {
	return unicode.IsLetter(a) && unicode.IsLetter(b) || unicode.IsDigit(a) && unicode.IsDigit(b)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
