package fold

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// site is one occasion on which an expression is computed.
type site struct {
	// in is the instance of the scope, and member that of the block, if the expression is a block's.
	in, member *model.Resource
	// keys are those of the enclosing Each expressions, outermost first.
	keys []addr.Key
}

// sample is what an expression must give at one site. A nil value must be left out.
type sample struct {
	site
	value *model.Expr
}

// place is where an expression stands.
type place struct {
	scope *scope
	block *block
	// position is that of the first block that is not yet declared there.
	position int
	// each are the loops of the enclosing Each expressions.
	each []*model.Loop
	// path names the value, and topic holds other words that a variable for it may have.
	path  []string
	topic string
	// isPlain is set where the value may hold outputs, but cannot be one.
	isPlain bool
	// inJSON is set inside a document, whose objects must stay in the code to keep their order.
	inJSON bool
	// longest, unless it is 0, bounds the length of the names that may be used. A local value must not be defined by itself.
	longest int
	// tries counts down the ways in which a string may yet be cut.
	tries *int
}

func (at place) below(name string) place {
	at.path = append(slices.Clip(at.path), name)
	return at
}

func samplesOf(sites []site, value func(site) *model.Expr) []sample {
	samples := make([]sample, len(sites))
	for i, at := range sites {
		samples[i] = sample{at, value(at)}
	}
	return samples
}

// pick returns a part of each value.
func pick(samples []sample, part func(*model.Expr) *model.Expr) []sample {
	parts := slices.Clone(samples)
	for i := range parts {
		parts[i].value = part(parts[i].value)
	}
	return parts
}

func every(samples []sample, test func(*model.Expr) bool) bool {
	return !slices.ContainsFunc(samples, func(s sample) bool { return s.value == nil || !test(s.value) })
}

func present(samples []sample) []sample {
	return slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.value == nil })
}

func partition(samples []sample, test func(sample) bool) (yes, no []sample) {
	for _, s := range samples {
		if test(s) {
			yes = append(yes, s)
		} else {
			no = append(no, s)
		}
	}
	return yes, no
}

// generalize returns one expression that gives every sample. Only inside an Each can there be none, and it returns nil.
func (f *folder) generalize(samples []sample, at place) *model.Expr {
	if !slices.ContainsFunc(samples, func(s sample) bool { return s.value != nil }) {
		return model.Call(model.Absent)
	}
	if e := f.literal(samples); e != nil {
		return e
	}
	if e := f.byName(samples, at); e != nil {
		return e
	}
	e := f.structure(samples, at)
	if e != nil && !f.isInPieces(e) {
		return e
	}
	if whole := f.hole(samples, at); whole != nil {
		return whole
	}
	if e != nil {
		return e
	}
	if e = f.choice(samples, at); e == nil && at.each == nil {
		// The replay reports it.
		return model.Call(model.Absent)
	}
	return e
}

// literal returns the scalar that all samples are, or nil. One that a root variable decided is a setting, unless two stacks agree on it.
func (f *folder) literal(samples []sample) *model.Expr {
	first := samples[0].value
	if f.flat && every(samples, func(e *model.Expr) bool {
		return e.Kind == model.Configured && e.Setting.Inlinable && first.Kind == e.Kind && slices.Equal(e.Setting.Value.Raw, first.Setting.Value.Raw)
	}) {
		return model.Constant(first.Setting.Value)
	}
	if !every(samples, func(e *model.Expr) bool { return e.Kind == model.Literal }) || f.varies(samples) {
		return nil
	}
	isOfOneStack := !slices.ContainsFunc(samples, func(s sample) bool { return f.stackOf[s.in] != f.stackOf[samples[0].in] })
	if !f.flat && isOfOneStack && !first.Value.IsEmpty() && every(samples, func(e *model.Expr) bool { return e.Derived }) {
		return nil
	}
	return &model.Expr{Value: first.Value}
}

func (f *folder) varies(samples []sample) bool {
	return slices.ContainsFunc(samples[1:], func(s sample) bool { return f.identity(s.value) != f.identity(samples[0].value) })
}

// isInPieces reports whether one hole for the whole would read better than e.
func (f *folder) isInPieces(e *model.Expr) bool {
	switch {
	case e.Has(model.Choice):
		return true
	case e.Kind == model.List || e.Kind == model.Concat:
		return slices.ContainsFunc(e.Parts, f.isNameless)
	default:
		return e.Kind == model.Object && !e.Typed && len(e.Members) > 1 &&
			!slices.ContainsFunc(e.Members, func(m model.Member) bool { return !f.isNameless(m.Value) })
	}
}

// structure folds samples that are built alike, part by part. It returns nil for others.
func (f *folder) structure(samples []sample, at place) *model.Expr {
	if e := f.reference(samples, at); e != nil {
		return e
	}
	if every(samples, isString) && slices.ContainsFunc(samples, func(s sample) bool { return s.value.Kind <= model.Concat }) {
		return f.text(samples, at)
	}
	first := samples[0].value
	if !every(samples, func(e *model.Expr) bool { return first != nil && e.Kind == first.Kind && e.Layout == first.Layout }) {
		return nil
	}
	switch first.Kind {
	case model.Literal, model.Reference, model.Configured:
		return nil
	case model.StackName:
		if at.scope != f.root {
			return nil
		}
	case model.List, model.Object:
		if e := f.each(samples, at); e != nil {
			return e
		}
	}
	if e := f.spread(samples, at); e != nil {
		return e
	}
	switch {
	case !every(samples, func(e *model.Expr) bool { return isBuiltAlike(e, first) }):
		return nil
	case first.Kind == model.Object:
		return f.members(samples, at)
	}
	e := &model.Expr{Kind: first.Kind, Layout: first.Layout}
	at.inJSON = at.inJSON || first.Kind == model.JSON
	for i := range first.Parts {
		inside := at
		if first.Kind == model.List && len(first.Parts) > 1 && !f.flat {
			inside = at.below(strconv.Itoa(i))
		}
		if e.Parts = append(e.Parts, f.generalize(pick(samples, func(e *model.Expr) *model.Expr { return e.Parts[i] }), inside)); e.Parts[i] == nil {
			return nil
		}
	}
	return e
}

// isBuiltAlike reports whether two values, which may be nil, pair up part by part. Only a typed object's members can be left out.
func isBuiltAlike(a, b *model.Expr) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.Kind != b.Kind || a.Typed != b.Typed || a.Layout != b.Layout || len(a.Parts) != len(b.Parts):
		return false
	default:
		return a.Typed || slices.EqualFunc(a.Members, b.Members, func(x, y model.Member) bool { return x.Name == y.Name && (x.Key == nil) == (y.Key == nil) })
	}
}

// members folds objects that are built alike.
func (f *folder) members(samples []sample, at place) *model.Expr {
	first := samples[0].value
	object := &model.Expr{Kind: model.Object, Typed: first.Typed, Members: slices.Clone(first.Members)}
	for _, s := range samples[1:] {
		next := 0
		for _, m := range s.value.Members {
			if i := slices.IndexFunc(object.Members, func(known model.Member) bool { return known.Name == m.Name }); i >= 0 {
				next = i + 1
			} else {
				object.Members, next = slices.Insert(object.Members, next, m), next+1
			}
		}
	}
	for i := range object.Members {
		m, inside := &object.Members[i], at
		values := pick(samples, func(e *model.Expr) *model.Expr {
			if e.Typed {
				return e.Member(m.Name)
			}
			return e.Members[i].Value
		})
		switch {
		case m.Key != nil:
			if m.Key = f.generalize(pick(samples, func(e *model.Expr) *model.Expr { return e.Members[i].Key }), at.below("key")); m.Key == nil {
				return nil
			}
		case object.Typed && !f.flat:
			inside = at.below(schema.ToSnakeCase(m.Name))
		default:
			inside = at.below(m.Name)
		}
		if m.Value = f.generalize(values, inside); m.Value == nil {
			return nil
		}
	}
	return object
}

// spread folds maps that all hold the members of a map that has a name, as Terraform's merge makes them.
func (f *folder) spread(samples []sample, at place) *model.Expr {
	isMap := func(e *model.Expr) bool {
		return e.Kind == model.Object && !e.Typed && !slices.ContainsFunc(e.Members, func(m model.Member) bool { return m.Key != nil })
	}
	if at.inJSON || !every(samples, isMap) {
		return nil
	}
	whole := at
	whole.isPlain = true
	for _, name := range f.namesAt(samples, whole) {
		shared, rest, count := name.samples(samples), slices.Clone(samples), 0
		if !every(shared, isMap) {
			continue
		}
		for i, s := range samples {
			rest[i].value = &model.Expr{Kind: model.Object, Members: slices.DeleteFunc(slices.Clone(s.value.Members), func(m model.Member) bool {
				return f.identity(shared[i].value.Member(m.Name)) == f.identity(m.Value)
			})}
			if count += len(shared[i].value.Members); len(rest[i].value.Members)+len(shared[i].value.Members) != len(s.value.Members) {
				count = 0
				break
			}
		}
		if count == 0 || !every(rest, func(e *model.Expr) bool { return isBuiltAlike(e, rest[0].value) }) {
			continue
		}
		if own := f.members(rest, at); own != nil {
			own.Members = slices.Insert(own.Members, 0, model.Member{Spread: true, Value: f.use(name, shared, whole)})
			return own
		}
	}
	return nil
}

// choice writes the plain thing: one expression for the samples that are like the first, and one for the others.
func (f *folder) choice(samples []sample, at place) *model.Expr {
	first, home := present(samples)[0].value, present(samples)[0].in
	isLikeFirst := func(s sample) bool { return isBuiltAlike(s.value, first) && f.isSameSource(s.value, first) }
	like, unlike := partition(samples, isLikeFirst)
	if unlike == nil {
		// One resource may be inside this instance, and outside of that one.
		isLikeFirst = func(s sample) bool {
			return f.identity(s.value) == f.identity(first) && (s.in == home || !first.Has(model.Reference))
		}
		if like, unlike = partition(samples, isLikeFirst); unlike == nil {
			return f.lastResort(first)
		}
	}
	flags := slices.Clone(samples)
	for i, s := range samples {
		flags[i].value = model.Flag(isLikeFirst(s))
	}
	flagAt := at
	flagAt.path = []string{"has_" + baseName(at.path)}
	choice := model.Call(model.Choice, f.flag(flags, flagAt), f.generalize(like, at), f.generalize(unlike, at))
	if slices.Contains(choice.Parts, nil) {
		return nil
	}
	return choice
}

// lastResort returns a literal that no setting can hold, or nil.
func (f *folder) lastResort(value *model.Expr) *model.Expr {
	if value.Kind != model.Literal {
		return nil
	}
	return &model.Expr{Value: value.Value}
}

// isSameSource reports whether two values of one kind take the same output, or the same setting.
func (f *folder) isSameSource(a, b *model.Expr) bool {
	switch {
	case a == nil:
		return true
	case a.Kind == model.Reference:
		return f.blockOf[a.Resource] == f.blockOf[b.Resource] && slices.Equal(a.Path, b.Path)
	case a.Kind == model.Configured:
		return a.Setting.Name == b.Setting.Name && a.Setting.Secret == b.Setting.Secret && a.Setting.Value.Kind == b.Setting.Value.Kind
	default:
		return a.Kind != model.Literal || a.Value.Kind == b.Value.Kind
	}
}

// flag returns a hole for booleans that differ.
func (f *folder) flag(samples []sample, at place) *model.Expr {
	at.isPlain, at.inJSON = true, false
	e := f.hole(samples, at)
	if e == nil || e.Param.Kind != model.Argument {
		return e
	}
	// A variable that a module block does not pass is taken to be false. It lends only its name.
	fitting := slices.DeleteFunc(slices.Clone(at.scope.names), func(name *hole) bool {
		return !slices.EqualFunc(name.samples(samples), samples, func(a, b sample) bool {
			return f.identity(cmp.Or(a.value, model.Flag(false))) == f.identity(b.value)
		})
	})
	if name, score := closest(fitting, at); score > 0 {
		h := f.holes[e.Param]
		h.Name, h.Doc, h.isNamed = name.Name, name.Doc, true
	}
	return e
}

func isString(e *model.Expr) bool {
	switch e.Kind {
	case model.Literal, model.Reference:
		return e.Value != nil && e.Value.Kind == jsontree.String
	case model.Configured:
		return e.Setting.Value.Kind == jsontree.String
	case model.Secret:
		return isString(e.Parts[0])
	default:
		return e.Kind >= model.Concat && e.Kind <= model.FileHash || e.Kind == model.StackName
	}
}
