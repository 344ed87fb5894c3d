package fold

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
)

// ErrDiffers reports a folded program that would not declare what its stack has.
var ErrDiffers = errors.New("the folded program would differ from the stack")

// frame is one run of a scope.
type frame struct {
	*replay
	instance *model.Resource
	params   map[*model.Param]*model.Expr
	keys     map[*model.Loop]*model.Expr
	made     map[*model.Block][]made
}

// made is a resource that a block has declared.
type made struct {
	key      *model.Expr
	resource *model.Resource
	// inside is a component's.
	inside *frame
}

type replay struct {
	program *model.Program
	stack   *model.Stack
	// pending are the comparisons, which wait until every resource is declared.
	pending []func()
	// later holds the values of the deferred accesses.
	later   map[*model.Expr]func() *model.Expr
	problem error
}

// Replay runs a program for a stack. It fails unless that declares just the stack's resources, with their inputs and options.
func Replay(p *model.Program, stack *model.Stack) error {
	r := &replay{program: p, stack: stack, later: map[*model.Expr]func() *model.Expr{}}
	params := map[*model.Param]*model.Expr{}
	for _, setting := range p.Root.Params {
		if params[setting] = setting.Values[stack.Name]; setting.Secret && params[setting] != nil {
			params[setting] = model.Call(model.Secret, params[setting])
		}
	}
	root := r.run(p.Root, stack.Root, params)
	r.compare(stack.Root, "outputs", root.eval(p.Outputs), stack.Root.Inputs)
	for _, compare := range r.pending {
		if r.problem == nil {
			compare()
		}
	}
	return r.problem
}

func (r *replay) differ(at *model.Resource, what string) {
	if r.problem == nil {
		r.problem = fmt.Errorf("%w: in the %s of %s", ErrDiffers, what, cmp.Or(at.Address, at.Name, r.stack.Name))
	}
}

func (r *replay) compare(at *model.Resource, what string, got, want *model.Expr) {
	r.pending = append(r.pending, func() {
		if r.settled(got).Meaning(r.stack.Name) != r.settled(want).Meaning(r.stack.Name) {
			r.differ(at, what)
		}
	})
}

// settled returns a value with what was deferred in it, and with each secret setting as its value.
func (r *replay) settled(e *model.Expr) *model.Expr {
	switch {
	case r.later[e] != nil:
		return r.settled(cmp.Or(r.later[e](), model.Call(model.List)))
	case e.Kind == model.Configured && e.Setting.Secret:
		return model.Call(model.Secret, model.Constant(e.Setting.Value))
	}
	settled := *e
	settled.Parts, settled.Members = slices.Clone(e.Parts), slices.Clone(e.Members)
	for i, part := range e.Parts {
		settled.Parts[i] = r.settled(part)
	}
	for i, m := range e.Members {
		if settled.Members[i].Value = r.settled(m.Value); m.Key != nil {
			settled.Members[i].Key = r.settled(m.Key)
		}
	}
	return &settled
}

func (r *replay) run(s *model.Scope, instance *model.Resource, params map[*model.Param]*model.Expr) *frame {
	f := &frame{replay: r, instance: instance, params: params, keys: map[*model.Loop]*model.Expr{}, made: map[*model.Block][]made{}}
	for _, local := range s.Locals {
		params[local] = f.eval(local.Value)
	}
	unmade := map[[2]string]*model.Resource{}
	for _, child := range instance.Children {
		unmade[[2]string{child.Token, child.Name}] = child
	}
	for _, b := range s.Blocks {
		switch {
		case b.Loop != nil:
			for _, row := range f.rows(b.Loop) {
				f.keys[b.Loop] = row[0]
				for _, item := range b.Loop.Items {
					if params[item] = row[1]; !b.Loop.Bare {
						params[item] = row[1].Member(schema.ToCamelCase(item.Name))
					}
				}
				f.declare(b, unmade)
			}
		case b.Condition == nil || f.text(b.Condition) == "true":
			f.declare(b, unmade)
		}
	}
	if len(unmade) > 0 {
		r.differ(instance, "resources")
	}
	return f
}

// rows returns each key of a loop with its row.
func (f *frame) rows(loop *model.Loop) (rows [][2]*model.Expr) {
	if loop.Along != nil {
		for _, m := range f.made[loop.Along] {
			rows = append(rows, [2]*model.Expr{m.key})
		}
		return rows
	}
	table := f.given(loop.Table)
	switch {
	case loop.Items == nil && !loop.Keyed:
		count, _ := strconv.Atoi(f.text(loop.Table))
		table = model.Call(model.List, make([]*model.Expr, count)...)
	case loop.Items == nil:
		for _, key := range table.Evaluate(f.stack.Name).Parts {
			rows = append(rows, [2]*model.Expr{key})
		}
		return rows
	}
	return entries(table)
}

func entries(collection *model.Expr) (rows [][2]*model.Expr) {
	for i, part := range collection.Parts {
		rows = append(rows, [2]*model.Expr{model.Number(strconv.Itoa(i)), part})
	}
	for _, m := range collection.Members {
		rows = append(rows, [2]*model.Expr{model.Text(m.Name), m.Value})
	}
	return rows
}

func (f *frame) declare(b *model.Block, unmade map[[2]string]*model.Resource) {
	name := [2]string{b.Token, f.text(b.ResourceName)}
	if b.Prefixed {
		name[1] = f.instance.Name + name[1]
	}
	m := made{key: f.keys[b.Loop], resource: unmade[name]}
	if delete(unmade, name); m.resource == nil {
		f.differ(f.instance, "resources")
		return
	}
	inputs, options := f.eval(b.Inputs), f.eval(b.Options)
	for _, usual := range f.program.Defaults.Members {
		if b.Role == model.Custom && b.Options.Member(usual.Name) == nil {
			options.Add(usual.Name, usual.Value)
		}
	}
	f.compare(m.resource, "options", options, m.resource.Options)
	if b.Callee == nil {
		f.compare(m.resource, "inputs", inputs, m.resource.Inputs)
	} else {
		params := map[*model.Param]*model.Expr{}
		for _, param := range b.Callee.Params {
			params[param] = inputs.Member(param.Name)
		}
		m.inside = f.run(b.Callee, m.resource, params)
	}
	f.made[b] = append(f.made[b], m)
}

// given is eval for a value that must be there.
func (f *frame) given(e *model.Expr) *model.Expr {
	value := f.eval(e)
	if value == nil {
		f.differ(f.instance, "values")
		return model.Text("")
	}
	return value
}

// text returns a scalar that must be known before anything is created.
func (f *frame) text(e *model.Expr) string {
	plain := f.given(e).Plain(f.stack.Name)
	if plain == nil || model.TypeOf(e).Output {
		f.differ(f.instance, "values")
		return ""
	}
	return plain.Value.Text()
}

// eval returns a Program's expression as a Stack has it, or nil for one that is missing.
func (f *frame) eval(e *model.Expr) *model.Expr {
	switch e.Kind {
	case model.Parameter:
		return f.params[e.Param]
	case model.Key:
		return f.keys[e.Loop]
	case model.Absent:
		return nil
	case model.Access:
		return f.access(e)
	case model.Each:
		return f.each(e)
	case model.Choice:
		return f.eval(e.Parts[map[string]int{"true": 1, "false": 2, "": 2}[f.text(e.Parts[0])]])
	case model.Fallback:
		if value := f.eval(e.Parts[0]); value != nil {
			return value
		}
		return f.eval(e.Parts[1])
	}
	value := &model.Expr{Kind: e.Kind, Value: e.Value, Typed: e.Typed, Layout: e.Layout}
	for _, part := range e.Parts {
		value.Parts = append(value.Parts, f.given(part))
		if last := value.Parts[len(value.Parts)-1]; e.Kind == model.Concat && last.Kind == model.Literal {
			value.Parts[len(value.Parts)-1] = model.Text(last.Value.Text())
		}
	}
	for _, m := range e.Members {
		switch {
		case m.Spread:
			value.Members = append(value.Members, f.given(m.Value).Members...)
		case m.Key != nil:
			value.Members = append(value.Members, model.Member{Key: f.given(m.Key), Value: f.given(m.Value)})
		case !e.Typed:
			value.Add(m.Name, f.given(m.Value))
		default:
			if member := f.eval(m.Value); member != nil {
				value.Add(m.Name, member)
			}
		}
	}
	return value
}

func (f *frame) each(e *model.Expr) *model.Expr {
	collection := &model.Expr{Kind: model.List}
	if e.Keyed {
		collection.Kind = model.Object
	}
	var rows [][2]*model.Expr
	if over := e.Parts[0]; over.Field == nil {
		rows = f.rows(&model.Loop{Along: over.Block})
	} else {
		rows = entries(f.given(over))
	}
	for _, row := range rows {
		f.keys[e.Loop] = row[0]
		// A field may have gaps, which nothing takes.
		element := cmp.Or(f.eval(e.Parts[1]), model.Call(model.List))
		if e.Keyed {
			collection.Add(row[0].Value.Text(), element)
		} else {
			collection.Parts = append(collection.Parts, element)
		}
	}
	return collection
}

func (f *frame) access(e *model.Expr) *model.Expr {
	if e.Deferred {
		then, promise, direct := *f, new(model.Expr), *e
		then.params, then.keys, direct.Deferred = maps.Clone(f.params), maps.Clone(f.keys), false
		promise.Kind, f.later[promise] = model.Reference, func() *model.Expr { return then.access(&direct) }
		return promise
	}
	keys := make([]string, len(e.Parts))
	for i, key := range e.Parts {
		keys[i] = f.text(key)
	}
	i := slices.IndexFunc(f.made[e.Block], func(m made) bool { return e.Block.Loop == nil || m.key.Value.Text() == keys[0] })
	if i < 0 {
		return nil
	}
	m := f.made[e.Block][i]
	if e.Field == nil {
		return &model.Expr{Kind: model.Reference, Resource: m.resource, Path: e.Path}
	}
	if e.Block.Loop != nil {
		keys = keys[1:]
	}
	value := m.inside.eval(e.Field.Value)
	for _, key := range keys {
		if value == nil {
			break
		}
		rows := entries(value)
		value = nil
		if i := slices.IndexFunc(rows, func(row [2]*model.Expr) bool { return row[0].Value.Text() == key }); i >= 0 {
			value = rows[i][1]
		}
	}
	return value
}
