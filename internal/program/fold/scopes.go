package fold

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// scope is the root of every stack, or the components that share a class.
type scope struct {
	*model.Scope
	instances []*model.Resource
	groups    []*group
	blocks    []*block
	// names are the values that Terraform has a name for, the longest first. learnt are the strings that an earlier pass found to differ.
	names, learnt []*hole
	params        []*hole
	fields        map[string]*model.Field
	// outputs are the root's.
	outputs *model.Expr
}

// group is the instances of one block of Terraform's, in all instances of its scope.
type group struct {
	scope   *scope
	members []*model.Resource
	callee  *scope
	needs   []*group
	// isUnrolled is set if each key is declared by itself.
	isUnrolled bool
}

// block is a group, or one key of it.
type block struct {
	*model.Block
	group    *group
	position int
	members  []*model.Resource
	// in holds the members by their scope's instance, in the order of their keys.
	in map[*model.Resource][]*model.Resource
	// columns are those of its loop's table.
	columns []*hole
}

func (s *scope) sites() []site {
	sites := make([]site, len(s.instances))
	for i, instance := range s.instances {
		sites[i].in = instance
	}
	return sites
}

// collect sorts the stacks' resources into scopes and groups.
func (f *folder) collect(stacks []*model.Stack) error {
	type key struct {
		scope                *scope
		block, token, source string
	}
	scopes, groups := map[key]*scope{}, map[key]*group{}
	var add func(s *scope, instance *model.Resource, stack string)
	add = func(s *scope, instance *model.Resource, stack string) {
		s.instances, f.stackOf[instance] = append(s.instances, instance), stack
		for _, r := range instance.Children {
			class := key{token: r.Token}
			if r.Role == model.Component {
				class.source = r.Module.Source
				if scopes[class] == nil {
					scopes[class] = &scope{Scope: &model.Scope{Name: r.Module.Name, Token: r.Token}}
				}
				add(scopes[class], r, stack)
			}
			own := key{s, r.Block, r.Token, class.source}
			if groups[own] == nil {
				groups[own] = &group{scope: s, callee: scopes[class]}
				s.groups = append(s.groups, groups[own])
			}
			groups[own].members = append(groups[own].members, r)
			f.blockOf[r] = &block{group: groups[own]}
		}
	}
	f.root = &scope{Scope: new(model.Scope)}
	for _, stack := range stacks {
		add(f.root, stack.Root, stack.Name)
	}
	var isCyclic bool
	f.scopes, isCyclic = sorted([]*scope{f.root}, func(s *scope) (callees []*scope) {
		for _, g := range s.groups {
			if g.callee != nil {
				callees = append(callees, g.callee)
			}
		}
		return callees
	})
	if isCyclic {
		return errors.New("a component would have to contain itself")
	}
	return nil
}

// sorted returns nodes, and all that they need, each after its needs as far as cycles allow.
func sorted[T comparable](nodes []T, needs func(T) []T) (order []T, isCyclic bool) {
	isOpen, isSeen := map[T]bool{}, map[T]bool{}
	var visit func(T)
	visit = func(node T) {
		isCyclic = isCyclic || isOpen[node]
		if isSeen[node] {
			return
		}
		isOpen[node], isSeen[node] = true, true
		for _, need := range needs(node) {
			visit(need)
		}
		isOpen[node], order = false, append(order, node)
	}
	for _, node := range nodes {
		visit(node)
	}
	return order, isCyclic
}

// sides returns the two ancestors of r and its dependency that one component declares.
func sides(r, dependency *model.Resource) (own, other *model.Resource) {
	own = r
	for !dependency.IsInside(own.Scope) {
		own = own.Scope
	}
	return own, chain(dependency, own.Scope)[0]
}

// chain returns the components between an instance and a resource inside it, and then the resource.
func chain(r, instance *model.Resource) (steps []*model.Resource) {
	for ; r != instance; r = r.Scope {
		steps = append(steps, r)
	}
	slices.Reverse(steps)
	return steps
}

// order puts each scope's groups after those that they depend on.
func (f *folder) order(stacks []*model.Stack) {
	for _, stack := range stacks {
		stack.Root.Walk(f.noteNeeds)
	}
	for _, s := range f.scopes {
		var isCyclic bool
		s.groups, isCyclic = sorted(s.groups, func(g *group) []*group { return g.needs })
		f.isCyclic = f.isCyclic || isCyclic
	}
	if !f.flat && !f.isCyclic {
		return
	}
	// Waiting for a whole component could wait for the resource itself, so each names just what it depends on.
	for _, stack := range stacks {
		stack.Root.Walk(func(r *model.Resource) {
			list := model.Call(model.List)
			for _, dependency := range r.After {
				list.Parts = append(list.Parts, &model.Expr{Kind: model.Reference, Resource: dependency, Type: &model.Type{Kind: model.ResourceType}})
			}
			if r.After = nil; list.Parts != nil {
				r.Options.Add(model.OptionDependsOn, list)
			}
		})
	}
}

func (f *folder) noteNeeds(r *model.Resource) {
	need := func(dependency *model.Resource) {
		own, other := sides(r, dependency)
		if g, needed := f.blockOf[own].group, f.blockOf[other].group; g == needed {
			g.isUnrolled = true
		} else if len(g.needs) == 0 || g.needs[len(g.needs)-1] != needed {
			g.needs = append(g.needs, needed)
		}
	}
	for _, e := range []*model.Expr{r.Options, r.Inputs} {
		e.Walk(func(part *model.Expr) {
			if part.Kind == model.Reference {
				need(part.Resource)
			}
		})
	}
	for _, dependency := range r.After {
		need(dependency)
	}
}

func compareKeys(a, b addr.Key) int {
	if !a.IsString() && !b.IsString() {
		return cmp.Or(cmp.Compare(len(a.Text()), len(b.Text())), cmp.Compare(a.Text(), b.Text()))
	}
	return cmp.Or(cmp.Compare(a.Text(), b.Text()), cmp.Compare(a.String(), b.String()))
}

// split makes the blocks of a scope: one for each loop, and one for each key of any other group.
func (f *folder) split(s *scope) {
	s.blocks, s.Blocks = nil, nil
	add := func(g *group, members []*model.Resource) *block {
		b := &block{
			Block: &model.Block{Declaration: members[0].Declaration, Address: members[0].Address},
			group: g, position: len(s.blocks), members: members, in: map[*model.Resource][]*model.Resource{},
		}
		if g.callee != nil {
			b.Callee = g.callee.Scope
		}
		for _, r := range members {
			b.in[r.Scope], f.blockOf[r] = append(b.in[r.Scope], r), b
		}
		s.blocks, s.Blocks = append(s.blocks, b), append(s.Blocks, b.Block)
		return b
	}
	for _, g := range s.groups {
		members := slices.Clone(g.members)
		slices.SortStableFunc(members, func(a, b *model.Resource) int { return compareKeys(a.Key, b.Key) })
		if !g.isUnrolled && canLoop(members) {
			add(g, members).Loop = &model.Loop{Keyed: members[0].Key.IsString()}
			continue
		}
		for len(members) > 0 {
			next := slices.IndexFunc(members, func(r *model.Resource) bool { return r.Key != members[0].Key })
			if next < 0 {
				next = len(members)
			}
			add(g, members[:next])
			members = members[next:]
		}
	}
	nameBlocks(s, f.flat)
}

// canLoop reports whether members, in the order of their keys, have several that are all strings, or that count from 0.
func canLoop(members []*model.Resource) bool {
	counts := map[*model.Resource]int{}
	for _, r := range members {
		isNext := !r.Key.IsString() && r.Key.Text() == strconv.Itoa(counts[r.Scope])
		// JavaScript has no object with this key.
		if r.Key.IsString() != members[0].Key.IsString() || r.Key.Text() == "__proto__" || !r.Key.IsString() && !isNext {
			return false
		}
		counts[r.Scope]++
	}
	return members[0].Key != members[len(members)-1].Key
}
