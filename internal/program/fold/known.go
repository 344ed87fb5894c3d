package fold

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
)

// findNames lists the values that Terraform's files have names for: a module's variables, or the root's and its local values.
func (f *folder) findNames(s *scope) {
	if f.flat {
		return
	}
	byName := map[[2]string]*hole{}
	add := func(kind model.ParamKind, label string, instance *model.Resource, named model.Named) {
		key := [2]string{label, named.Name}
		if byName[key] == nil {
			byName[key] = &hole{Param: &model.Param{Kind: kind, Name: named.Name, Doc: named.Doc}, values: map[*model.Resource]*model.Expr{}, isNamed: true}
			s.names = append(s.names, byName[key])
		}
		byName[key].values[instance] = named.Value
	}
	for _, instance := range s.instances {
		for _, variable := range instance.Module.Variables {
			switch value := variable.Value; {
			case s != f.root && !refersToItsScope(sample{site{in: instance}, value}):
				add(model.Argument, "var", instance, variable)
			case s == f.root && value != nil && value.Plain("") != nil:
				add(model.StackSetting, "var", instance, variable)
			}
		}
		for _, local := range instance.Module.Locals {
			if value := local.Value; value != nil && (value.Kind == model.Concat || value.Kind == model.Object) && value.Plain("") != nil {
				add(model.Local, "local", instance, local)
			}
		}
	}
	s.names = slices.DeleteFunc(s.names, func(h *hole) bool {
		all := samplesOf(s.sites(), func(at site) *model.Expr { return h.values[at.in] })
		return h.Kind != model.Argument && (len(present(all)) < len(all) || !f.canHold(all, place{}, model.StackSetting))
	})
	slices.SortStableFunc(s.names, func(a, b *hole) int { return f.length(b) - f.length(a) })
}

// learnNames makes names of the strings that turned out to differ, since others are often built of them. It reports whether there are any.
func (f *folder) learnNames(s *scope) bool {
	var found []*hole
	seen := map[string]bool{}
	for _, b := range s.blocks {
		for _, e := range b.Exprs() {
			e.Walk(func(part *model.Expr) {
				if !f.isNameless(part) {
					return
				}
				h := f.holes[part.Param]
				var values []string
				for _, r := range slices.Concat(s.instances, b.members) {
					if value := h.values[r]; value != nil && isString(value) && f.spell(value) != "" && !value.Holds(isSecretSetting) {
						values = append(values, r.Name+"="+f.spell(value))
					}
				}
				key := strings.Join(values, "\n")
				if h.Kind == model.Item {
					key += b.Name
				}
				if len(values) == len(h.values) && len(values) > 1 && !seen[key] {
					seen[key], found = true, append(found, h)
				}
			})
		}
	}
	// Every string is compared with every name, and the shortest are the likeliest to be parts of others.
	const most = 100
	slices.SortStableFunc(found, func(a, b *hole) int { return f.length(a) - f.length(b) })
	s.learnt = found[:min(most, len(found))]
	return found != nil
}

func isSecretSetting(e *model.Expr) bool { return e.Kind == model.Configured && e.Setting.Secret }

// length is greater for a value than for its parts.
func (f *folder) length(h *hole) int {
	length := 1
	for _, value := range h.values {
		value.Walk(func(part *model.Expr) {
			if length++; part.Kind == model.Literal {
				length += len(part.Value.Raw)
			}
		})
	}
	return length
}

// samples returns the values that a name has at the sites of other samples.
func (h *hole) samples(others []sample) []sample {
	own := slices.Clone(others)
	for i, s := range others {
		if h.key != nil {
			own[i].value = h.keyAt(s.site)
		} else {
			own[i].value = h.values[h.at(s.site)]
		}
	}
	return own
}

// namesAt returns the names that can be used at a place: Terraform's, the keys, and last those that were learnt.
func (f *folder) namesAt(samples []sample, at place) (names []*hole) {
	for _, h := range at.scope.names {
		if (at.longest == 0 || f.length(h) < at.longest) && (!at.isPlain || !h.mayBeOutput()) {
			names = append(names, h)
		}
	}
	key := func(e *model.Expr, at func(site) *model.Expr) {
		names = append(names, &hole{Param: new(model.Param), key: e, keyAt: at})
	}
	for i, loop := range slices.Backward(at.each) {
		key(&model.Expr{Kind: model.Key, Loop: loop}, func(s site) *model.Expr { return keyValue(s.keys[i]) })
	}
	if at.block != nil && at.block.Loop != nil {
		key(&model.Expr{Kind: model.Key, Loop: at.block.Loop}, func(s site) *model.Expr { return keyValue(s.member.Key) })
	}
	if at.scope == f.root && len(samples) > 1 {
		key(model.Call(model.StackName), func(s site) *model.Expr { return model.Text(f.stackOf[s.in]) })
	}
	for _, h := range at.scope.learnt {
		if h.Kind != model.Item || at.block != nil && at.block.Loop != nil && at.block.group == h.owner.group {
			names = append(names, h)
		}
	}
	return names
}

// mayBeOutput reports whether a name's value is an output for some instances, and not for others.
func (h *hole) mayBeOutput() bool {
	found := map[bool]bool{}
	for value := range maps.Values(h.values) {
		if value != nil {
			found[value.Kind != model.List && value.Kind != model.Object && value.Plain("") == nil] = true
		}
	}
	return len(found) > 1
}

// isWorthAName reports whether values would need a parameter anyway. Equal constants may be chance.
func (f *folder) isWorthAName(samples []sample) bool {
	return f.varies(samples) || !isConstant(samples[0].value) || samples[0].value.Holds(func(e *model.Expr) bool { return e.Derived })
}

// byName returns the name whose values the samples are, or nil.
func (f *folder) byName(samples []sample, at place) *model.Expr {
	first := present(samples)[0].value
	isMap := first.Kind == model.Object && !first.Typed && len(first.Members) > 0
	if f.flat && len(samples) == 1 || !isMap && !f.isWorthAName(samples) || at.inJSON && !every(present(samples), func(e *model.Expr) bool { return !hasObject(e) }) {
		return nil
	}
	var fitting []*hole
	for _, name := range f.namesAt(samples, at) {
		fits := (name.isNamed || name.key != nil) && slices.EqualFunc(name.samples(samples), samples, func(a, b sample) bool { return f.identity(a.value) == f.identity(b.value) })
		switch {
		case fits && name.key == nil:
			fitting = append(fitting, name)
		case fits && fitting == nil && f.varies(samples):
			return name.key
		}
	}
	// Few values of these kinds exist, so their names must have a word in common too.
	needsWord := first.Kind == model.Literal && (first.Value.Kind == jsontree.Bool || first.Value.Kind == jsontree.Number && !f.varies(samples))
	if name, score := closest(fitting, at); score > 0 || name != nil && !needsWord {
		return f.use(name, samples, at)
	}
	return nil
}

// decider returns the root variable that decides which instances a block has, if the samples are just its values. Otherwise it returns nil.
func (f *folder) decider(b *block, samples []sample, at place) *model.Expr {
	at.isPlain = true
	for _, name := range at.scope.names {
		named := name.samples(samples)
		isIt := every(named, func(e *model.Expr) bool {
			return e.Kind == model.Configured && e.Setting.Inlinable && slices.Contains(b.members[0].DecidedBy, e.Setting.Name)
		})
		if isIt && slices.EqualFunc(f.asText(named), samples, func(a, b sample) bool { return f.identity(a.value) == f.identity(b.value) }) {
			return f.use(name, named, at)
		}
	}
	return nil
}

// closest returns the first of the names that have most words in common with a place, and how many. It may be nil.
func closest(names []*hole, at place) (best *hole, bestScore int) {
	topic := words(strings.Join(at.path, "_") + "_" + at.topic)
	for _, name := range names {
		score := len(slices.DeleteFunc(words(name.Name), func(word string) bool { return word == "create" || !slices.Contains(topic, word) }))
		if best == nil || score > bestScore {
			best, bestScore = name, score
		}
	}
	return best, bestScore
}

// use returns the expression for a name, whose values at the samples' sites are then needed.
func (f *folder) use(name *hole, samples []sample, at place) *model.Expr {
	if name.key != nil {
		return name.key
	}
	if name.Kind == model.StackSetting && name.isNamed && f.commonSetting(samples) != nil {
		// It is one setting with the uses that name it themselves.
		return f.hole(samples, at)
	}
	e := f.newHole(samples, at, name.Kind)
	h := f.holes[e.Param]
	if name.isNamed {
		h.Name, h.Doc, h.isNamed, h.source = name.Name, name.Doc, true, name
	} else {
		h.path, h.isLearnt = name.path, true
	}
	return e
}
