// Package fold makes one program of several stacks, and one block of a resource's instances.
//
// It lays the values of all instances side by side. What they share is written once. What differs becomes
// an argument, a setting or a column of a loop's table, and that is in turn folded one level further out.
// Terraform's variables only lend their names. Last, the program is replayed for every stack, and must give that stack.
package fold

import (
	"errors"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
)

// ErrShapesDiffer reports stacks that need a loop or a condition, where the language has neither.
var ErrShapesDiffer = errors.New("the stacks differ in more than single values")

type folder struct {
	// flat is set for a language that has no components, loops or conditions.
	flat bool
	root *scope
	// scopes come after all that they declare.
	scopes  []*scope
	stackOf map[*model.Resource]string
	blockOf map[*model.Resource]*block
	// holes and accesses say what a Parameter and an Access stand for, until they are bound.
	holes      map[*model.Param]*hole
	accesses   map[*model.Expr]access
	identities map[*model.Expr]string
	atoms      atoms
	// isCyclic is set if some block must refer to a later one.
	isCyclic bool
	defaults *model.Expr
}

// Program folds stacks, whose Options it may add to.
func Program(stacks []*model.Stack, flat bool) (*model.Program, error) {
	f := &folder{
		flat: flat, stackOf: map[*model.Resource]string{}, blockOf: map[*model.Resource]*block{},
		holes: map[*model.Param]*hole{}, accesses: map[*model.Expr]access{}, identities: map[*model.Expr]string{},
		atoms: atoms{codes: map[string]string{}, exprs: map[string]*model.Expr{}},
	}
	if err := f.collect(stacks); err != nil {
		return nil, err
	}
	f.order(stacks)
	f.defaults = f.commonOptions(stacks)
	for _, s := range f.scopes {
		f.foldScope(s)
	}
	p := &model.Program{Root: f.root.Scope, Outputs: f.root.outputs, OutputDocs: map[string]string{}, Defaults: f.defaults}
	for _, s := range slices.Backward(f.scopes) {
		if s != f.root {
			p.Components = append(p.Components, s.Scope)
		}
	}
	for _, stack := range stacks {
		for _, output := range stack.Root.Module.Outputs {
			p.OutputDocs[output.Name] = output.Doc
		}
	}
	if flat && !isFlat(p) {
		return nil, ErrShapesDiffer
	}
	assignTypes(p)
	for _, stack := range stacks {
		if err := Replay(p, stack); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// foldScope folds a scope's blocks until it is settled which are loops, and then gives its holes their parameters.
func (f *folder) foldScope(s *scope) {
	f.findNames(s)
	for hasLearnt := f.flat; ; {
		f.split(s)
		isSettled := true
		for _, b := range s.blocks {
			if !f.foldBlock(b) {
				b.group.isUnrolled, isSettled = true, false
			}
		}
		if s == f.root {
			s.outputs = f.members(samplesOf(s.sites(), func(at site) *model.Expr { return at.in.Inputs }), place{scope: s, position: len(s.blocks)})
		}
		if isSettled && (hasLearnt || !f.learnNames(s)) {
			break
		}
		hasLearnt = hasLearnt || isSettled
	}
	f.bind(s)
}

func isFlat(p *model.Program) bool {
	isPlain := !slices.ContainsFunc(p.Root.Blocks, func(b *model.Block) bool { return b.Condition != nil })
	check := func(e *model.Expr) { isPlain = isPlain && e.Kind < model.Key && !e.Deferred }
	p.Root.Walk(check)
	p.Outputs.Walk(check)
	return isPlain
}

// commonOptions returns the options that a resource has unless it says otherwise: Terraform's order of replacing, and protection if most have it.
func (f *folder) commonOptions(stacks []*model.Stack) *model.Expr {
	counts := map[string]int{}
	for _, stack := range stacks {
		stack.Root.Walk(func(r *model.Resource) {
			if option := r.Options.Member(model.OptionProtect); option != nil {
				counts[option.Value.Text()]++
			}
		})
	}
	defaults := &model.Expr{Kind: model.Object, Typed: true}
	defaults.Add(model.OptionProtect, model.Flag(!f.flat && counts["true"] >= counts["false"]))
	defaults.Add(model.OptionDeleteBeforeReplace, model.Flag(!f.flat))
	return defaults
}

func (f *folder) identity(e *model.Expr) string {
	identity, isKnown := f.identities[e]
	if !isKnown {
		identity = e.Identity()
		f.identities[e] = identity
	}
	return identity
}
