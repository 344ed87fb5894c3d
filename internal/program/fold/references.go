package fold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// access is what an Access leads through: a block, and the blocks inside its components.
type access struct {
	blocks []*block
	// example is one of the references that it stands for.
	example *model.Expr
}

func (s sample) isLocal() bool {
	return s.value != nil && s.value.Kind == model.Reference && s.value.Resource.IsInside(s.in)
}

func (f *folder) blocksTo(s sample) (blocks []*block) {
	for _, r := range chain(s.value.Resource, s.in) {
		blocks = append(blocks, f.blockOf[r])
	}
	return blocks
}

func (f *folder) newAccess(blocks []*block, example *model.Expr, at place) *model.Expr {
	e := &model.Expr{Kind: model.Access, Block: blocks[0].Block, Path: example.Path, Type: example.Type, Value: example.Value, Deferred: blocks[0].position >= at.position}
	f.accesses[e] = access{blocks, example}
	return e
}

// reference folds references to one output inside the scope. Other samples may stand where that resource does not exist.
func (f *folder) reference(samples []sample, at place) *model.Expr {
	i := slices.IndexFunc(samples, sample.isLocal)
	if i < 0 {
		return nil
	}
	first, blocks := samples[i].value, f.blocksTo(samples[i])
	alike, others := partition(samples, func(s sample) bool {
		return s.isLocal() && slices.Equal(s.value.Path, first.Path) && slices.Equal(f.blocksTo(s), blocks)
	})
	e := f.newAccess(blocks, first, at)
	if slices.ContainsFunc(blocks, func(b *block) bool { return b.Loop != nil }) {
		if e.Parts = f.keys(blocks, alike, at); e.Parts == nil || others != nil {
			return nil
		}
	}
	if others == nil {
		return e
	}
	if e.Deferred || slices.ContainsFunc(others, func(s sample) bool { return only(blocks, s.in) != nil }) {
		return nil
	}
	if otherwise := f.generalize(others, at); otherwise != nil {
		return model.Call(model.Fallback, e, otherwise)
	}
	return nil
}

// keys folds the keys by which references choose among the instances of loops. It returns nil if it cannot.
func (f *folder) keys(blocks []*block, references []sample, at place) (all []*model.Expr) {
	for level, b := range blocks {
		if b.Loop == nil {
			continue
		}
		keys := slices.Clone(references)
		for i, s := range references {
			keys[i].value = keyValue(chain(s.value.Resource, s.in)[level].Key)
		}
		at.path, at.isPlain = []string{b.one() + phrase.SelectText(b.Loop.Keyed, "_key", "_index")}, true
		if all = append(all, f.generalize(keys, at)); all[len(all)-1] == nil {
			return nil
		}
	}
	return all
}

// only follows blocks that are no loops. It returns nil if an instance lacks one.
func only(blocks []*block, instance *model.Resource) *model.Resource {
	for _, b := range blocks {
		if b.in[instance] == nil {
			return nil
		}
		instance = b.in[instance][0]
	}
	return instance
}

func keyValue(key addr.Key) *model.Expr {
	if key.IsString() {
		return model.Text(key.Text())
	}
	return model.Number(key.Text())
}

// each folds collections that have one element for every instance of a loop.
func (f *folder) each(samples []sample, at place) *model.Expr {
	first := samples[0].value
	isWorthIt := slices.ContainsFunc(samples, func(s sample) bool {
		return len(s.value.Parts)+len(s.value.Members) > 1 || !isBuiltAlike(s.value, first)
	})
	if f.flat || first.Typed || !isWorthIt || at.inJSON && first.Kind == model.Object {
		return nil
	}
	i := slices.IndexFunc(samples, refersToItsScope)
	if i < 0 {
		return nil
	}
	example := firstReference(samples[i])
	blocks := f.blocksTo(example)
	for level, b := range blocks {
		if b.Loop == nil || blocks[0].position >= at.position {
			continue
		}
		if e := f.eachAt(level, example, samples, at); e != nil {
			return e
		}
	}
	return nil
}

// firstReference returns the first reference in a sample that stays inside its scope. Its value is nil if there is none.
func firstReference(s sample) sample {
	found := sample{site: s.site}
	s.value.Holds(func(part *model.Expr) bool {
		if (sample{s.site, part}).isLocal() {
			found.value = part
		}
		return found.value != nil
	})
	return found
}

// eachAt is each for the loop at one level of the way to an example.
func (f *folder) eachAt(level int, example sample, samples []sample, at place) *model.Expr {
	first, blocks := samples[0].value, f.blocksTo(example)
	if level == 0 {
		blocks = blocks[:1]
	}
	over, owners := f.newAccess(blocks, example.value, at), make([]*model.Resource, len(samples))
	if !slices.ContainsFunc(blocks[:level], func(b *block) bool { return b.Loop != nil }) {
		for i, s := range samples {
			owners[i] = only(blocks[:level], s.in)
		}
	} else {
		// Which instance of the outer loops is meant shows only in a reference.
		references := make([]sample, len(samples))
		for i, s := range samples {
			if references[i] = firstReference(s); references[i].value == nil || !slices.Equal(f.blocksTo(references[i]), blocks) {
				return nil
			}
			owners[i] = chain(references[i].value.Resource, s.in)[level-1]
		}
		if over.Parts = f.keys(blocks[:level], references, at); over.Parts == nil {
			return nil
		}
	}
	var elements []sample
	for i, s := range samples {
		owner := owners[i]
		members := blocks[level].in[owner]
		if owner == nil || len(members) != len(s.value.Parts)+len(s.value.Members) {
			return nil
		}
		for i, r := range members {
			element := sample{site: site{s.in, s.member, append(slices.Clip(s.keys), r.Key)}}
			switch {
			case first.Kind == model.Object && r.Key.IsString():
				element.value = s.value.Member(r.Key.Text())
			// JavaScript puts keys that are numbers before the others.
			case first.Kind == model.List && (!r.Key.IsString() || strings.Trim(r.Key.Text(), "0123456789") != ""):
				element.value = s.value.Parts[i]
			}
			if elements = append(elements, element); element.value == nil {
				return nil
			}
		}
	}
	loop := &model.Loop{Keyed: blocks[level].Loop.Keyed}
	at.each = append(slices.Clip(at.each), loop)
	body := f.generalize(elements, at)
	if body == nil {
		return nil
	}
	return &model.Expr{Kind: model.Each, Parts: []*model.Expr{over, body}, Loop: loop, Keyed: first.Kind == model.Object}
}

// field returns the output of a component's class that leads through blocks to a reference.
func (f *folder) field(blocks []*block, example *model.Expr) *model.Field {
	b := blocks[0]
	s, key := b.group.scope, fmt.Sprintf("%#v", example.Path)
	for _, step := range blocks {
		key += fmt.Sprintf("%p", step)
	}
	if s.fields[key] != nil {
		return s.fields[key]
	}
	value := &model.Expr{Kind: model.Access, Block: b.Block, Path: example.Path, Type: example.Type}
	field := &model.Field{Name: b.one(), Value: value}
	if len(blocks) > 1 {
		value.Field = f.field(blocks[1:], example)
		field.Name = withPrefix(field.Name, value.Field.Name)
	} else if len(example.Path) > 0 {
		field.Name = withPrefix(field.Name, schema.ToSnakeCase(example.Path[len(example.Path)-1].Name))
	}
	switch {
	case b.Loop != nil:
		loop := &model.Loop{Keyed: b.Loop.Keyed}
		value.Parts = []*model.Expr{{Kind: model.Key, Loop: loop}}
		field.Value = &model.Expr{Kind: model.Each, Parts: []*model.Expr{{Kind: model.Access, Block: b.Block}, value}, Loop: loop, Keyed: loop.Keyed}
		field.Name = model.Plural(field.Name)
	case b.Condition != nil || value.Field != nil && value.Field.Type.Optional:
		field.Value = model.Call(model.Fallback, value, model.Call(model.Absent))
	}
	field.Type = model.TypeOf(field.Value)
	if output := f.outputFor(blocks, example); output != nil {
		field.Name, field.Doc = output.Name, output.Doc
	}
	if s.fields == nil {
		s.fields = map[string]*model.Field{}
	}
	s.fields[key], s.Fields = field, append(s.Fields, field)
	return field
}

// outputFor returns the module's output that gives what a field does, or nil.
func (f *folder) outputFor(blocks []*block, example *model.Expr) *model.Named {
	instance := example.Resource
	for range blocks {
		instance = instance.Scope
	}
	isRepeated := slices.ContainsFunc(blocks, func(b *block) bool { return b.Loop != nil })
	for i, output := range instance.Module.Outputs {
		value := output.Value
		if isRepeated {
			if value == nil || value.Kind != model.List || len(value.Parts) == 0 {
				continue
			}
			value = value.Parts[0]
		}
		if s := (sample{site{in: instance}, value}); s.isLocal() && slices.Equal(value.Path, example.Path) && slices.Equal(f.blocksTo(s), blocks) {
			return &instance.Module.Outputs[i]
		}
	}
	return nil
}
