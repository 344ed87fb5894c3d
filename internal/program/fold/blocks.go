package fold

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
)

// foldBlock works out all that a block says. It reports false for a loop whose instances do not fit one table.
func (f *folder) foldBlock(b *block) bool {
	at := place{scope: b.group.scope, block: b, position: b.position}
	sites := make([]site, len(b.members))
	for i, r := range b.members {
		sites[i] = site{in: r.Scope, member: r}
	}
	f.foldName(b, sites, at)
	if b.Callee != nil {
		b.Inputs = f.arguments(b, sites, at)
	} else {
		b.Inputs = f.members(samplesOf(sites, func(at site) *model.Expr { return at.member.Inputs }), at)
	}
	at.isPlain = true
	b.Options = f.members(samplesOf(sites, func(at site) *model.Expr { return at.member.Options }), at)
	b.Options.Members = slices.DeleteFunc(b.Options.Members, func(m model.Member) bool {
		usual := f.defaults.Member(m.Name)
		return usual != nil && m.Value.Kind == model.Literal && m.Value.Value.Text() == usual.Value.Text()
	})
	if b.Loop != nil {
		return f.foldLoop(b)
	}
	if len(b.in) < len(at.scope.instances) {
		b.Condition = f.condition(b)
	}
	return true
}

func (f *folder) foldName(b *block, sites []site, at place) {
	all := func(test func(r *model.Resource) bool) bool {
		return !slices.ContainsFunc(b.members, func(r *model.Resource) bool { return !test(r) })
	}
	b.Prefixed = at.scope != f.root && all(func(r *model.Resource) bool { return strings.HasPrefix(r.Name, r.Scope.Name+"-") })
	endsInKey := b.Loop != nil && all(func(r *model.Resource) bool { return strings.HasSuffix(r.Name, "-"+r.Key.Text()) })
	at.path, at.isPlain = []string{"resource_name"}, true
	b.ResourceName = f.generalize(samplesOf(sites, func(at site) *model.Expr {
		name := at.member.Name
		if b.Prefixed {
			name = name[len(at.in.Name):]
		}
		if endsInKey {
			name = name[:len(name)-len(at.member.Key.Text())]
		}
		return model.Text(name)
	}), at)
	if endsInKey {
		b.ResourceName = model.Join(b.ResourceName, &model.Expr{Kind: model.Key, Loop: b.Loop})
	}
}

// arguments folds what the instances of a component must be given.
func (f *folder) arguments(b *block, sites []site, at place) *model.Expr {
	arguments := &model.Expr{Kind: model.Object, Typed: true}
	for _, param := range b.group.callee.params {
		at.path, at.isPlain = []string{param.Name}, param.isPlain
		all := samplesOf(sites, func(at site) *model.Expr { return param.values[at.member] })
		needed := slices.DeleteFunc(slices.Clone(all), func(s sample) bool {
			_, isNeeded := param.values[s.member]
			return !isNeeded
		})
		if len(needed) == 0 {
			continue
		}
		value := f.generalize(needed, at)
		if len(needed) < len(all) && value.Kind != model.Parameter && !f.isHarmless(value) {
			value = f.generalize(all, at)
		}
		if value.Kind != model.Absent {
			arguments.Add(param.Name, value)
		}
	}
	return arguments
}

// isHarmless reports whether a value can be computed even for an instance that makes no use of it.
func (f *folder) isHarmless(e *model.Expr) bool {
	return !e.Holds(func(part *model.Expr) bool {
		return part.Kind == model.Parameter || part.Kind == model.FileHash ||
			slices.ContainsFunc(f.accesses[part].blocks, func(b *block) bool { return b.Loop != nil || b.isConditional() })
	})
}

func (b *block) isConditional() bool {
	return b.Loop == nil && len(b.in) < len(b.group.scope.instances)
}

// condition returns what is true for the instances of a scope that have a block.
func (f *folder) condition(b *block) *model.Expr {
	s := b.group.scope
	for _, needed := range s.blocks[:b.position] {
		if needed.Condition != nil && slices.Contains(b.group.needs, needed.group) && hasSameKeys(b, needed, false) {
			return needed.Condition
		}
	}
	flags := samplesOf(s.sites(), func(at site) *model.Expr { return model.Flag(b.in[at.in] != nil) })
	at := place{scope: s, position: b.position, path: []string{"create_" + b.Name}, topic: b.Label + "_" + b.Noun}
	if variable := f.decider(b, flags, at); variable != nil {
		return variable
	}
	return f.flag(flags, at)
}

// hasSameKeys reports whether two blocks have as many members in every instance, and with compareKeys the same keys.
func hasSameKeys(a, b *block, compareKeys bool) bool {
	return !slices.ContainsFunc(a.group.scope.instances, func(instance *model.Resource) bool {
		return !slices.EqualFunc(a.in[instance], b.in[instance], func(x, y *model.Resource) bool { return !compareKeys || x.Key == y.Key })
	})
}

func (f *folder) foldLoop(b *block) bool {
	s := b.group.scope
	b.columns = f.bindAll(nil, b.Exprs(), model.Item)
	nameParams(b.columns, map[string]bool{})
	for _, column := range b.columns {
		b.Loop.Items = append(b.Loop.Items, column.Param)
	}
	if b.Loop.Along = f.leader(b); b.Loop.Along != nil {
		return true
	}
	b.Loop.Bare = len(b.columns) == 1 && !slices.ContainsFunc(b.members, func(r *model.Resource) bool { return b.columns[0].values[r] == nil })
	at := place{scope: s, position: b.position, path: []string{b.Name}, isPlain: true}
	if b.columns == nil && !b.Loop.Keyed {
		at.path = []string{b.one() + "_count"}
	}
	tables := samplesOf(s.sites(), func(at site) *model.Expr { return b.table(b.in[at.in]) })
	if b.Loop.Table = cmp.Or(f.decider(b, tables, at), f.tableOfVariable(b, tables, at)); b.Loop.Table == nil {
		b.Loop.Table = f.generalize(tables, at)
	}
	isRagged := slices.ContainsFunc(b.columns, func(column *hole) bool {
		return slices.ContainsFunc(b.members, func(r *model.Resource) bool { return column.values[r] == nil })
	})
	// Rows that differ in shape, and stand in the code anyway, read better as resources.
	return b.Loop.Table.Kind != model.Choice && (b.Loop.Table.Kind > model.Object || !isRagged)
}

// leader returns the earlier block whose instances a loop refers to, one by one. It returns nil if the loop needs a table.
func (f *folder) leader(b *block) (leader *model.Block) {
	for _, e := range b.Exprs() {
		e.Walk(func(part *model.Expr) {
			if part.Kind != model.Access || leader != nil || b.columns != nil || part.Deferred {
				return
			}
			if other := f.accesses[part].blocks[0]; other.Loop != nil && hasSameKeys(b, other, true) {
				leader = other.Block
			}
		})
	}
	return leader
}

func (b *block) table(members []*model.Resource) *model.Expr {
	if b.columns == nil && !b.Loop.Keyed {
		return model.Number(strconv.Itoa(len(members)))
	}
	table := model.Call(model.List)
	if b.columns != nil && b.Loop.Keyed {
		table.Kind = model.Object
	}
	for _, r := range members {
		row := &model.Expr{Kind: model.Object, Typed: true}
		for _, column := range b.columns {
			if value := column.values[r]; value != nil {
				row.Add(schema.ToCamelCase(column.Name), value)
			}
		}
		switch {
		case b.columns == nil:
			row = model.Text(r.Key.Text())
		case b.Loop.Bare:
			row = row.Members[0].Value
		}
		if table.Kind == model.Object {
			table.Add(r.Key.Text(), row)
		} else {
			table.Parts = append(table.Parts, row)
		}
	}
	return table
}

// tableOfVariable makes a setting of a table whose keys are those of a root variable, and that takes nothing from another.
func (f *folder) tableOfVariable(b *block, tables []sample, at place) *model.Expr {
	if at.scope != f.root || !b.Loop.Keyed || !f.canHold(tables, at, model.StackSetting) {
		return nil
	}
	for _, variable := range at.scope.names {
		fits := variable.Kind == model.StackSetting && variable.isNamed && !slices.ContainsFunc(tables, func(s sample) bool {
			keys := make([]string, len(b.in[s.in]))
			for i, r := range b.in[s.in] {
				keys[i] = r.Key.Text()
			}
			return !slices.Equal(keys, f.keysOf(variable.values[s.in], s.in)) || s.value.Holds(func(e *model.Expr) bool {
				return e.Kind == model.StackName || e.Kind == model.Configured && !strings.HasPrefix(e.Setting.Name, variable.Name+"-")
			})
		})
		if fits {
			table := f.newHole(tables, at, model.StackSetting)
			h := f.holes[table.Param]
			h.Name, h.Doc, h.isNamed = variable.Name, variable.Doc, true
			return table
		}
	}
	return nil
}

// keysOf returns the sorted keys of a map, or the strings of a list.
func (f *folder) keysOf(variable *model.Expr, root *model.Resource) (keys []string) {
	if variable == nil {
		return nil
	}
	value := variable.Evaluate(f.stackOf[root])
	for _, m := range value.Members {
		keys = append(keys, m.Name)
	}
	for _, element := range value.Parts {
		keys = append(keys, element.Value.Text())
	}
	slices.Sort(keys)
	return keys
}

// noteOrder makes each block wait for the blocks that hold its resources' other dependencies.
func (f *folder) noteOrder(s *scope) {
	for _, instance := range s.instances {
		instance.Walk(func(r *model.Resource) {
			for _, dependency := range r.After {
				own, other := sides(r, dependency)
				if b, needed := f.blockOf[own], f.blockOf[other]; own.Scope == instance && needed.position < b.position && !slices.Contains(b.After, needed.Block) {
					b.After = append(b.After, needed.Block)
				}
			}
		})
	}
	for _, b := range s.blocks {
		if len(b.After) > 1 {
			slices.SortFunc(b.After, func(x, y *model.Block) int { return slices.Index(s.Blocks, x) - slices.Index(s.Blocks, y) })
		}
	}
}
