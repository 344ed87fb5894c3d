package eval

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// addressStep is one segment of an address: a module instance or a resource instance.
type addressStep struct {
	// kind is "module", "data", or empty for a managed resource.
	kind, resourceType, name string
	key                      addr.Key
}

func (s addressStep) stripKey() addressStep {
	return addressStep{s.kind, s.resourceType, s.name, addr.Key{}}
}

func splitAddress(a addr.Instance) []addressStep {
	steps := make([]addressStep, a.Module.Depth(), a.Module.Depth()+1)
	for m := a.Module; m != nil; m = m.Parent {
		steps[m.Depth()-1] = addressStep{kind: "module", name: m.Name, key: m.Key}
	}
	switch {
	case a.Type == "":
		return steps
	case a.Data:
		return append(steps, addressStep{"data", a.Type, a.Name, a.Key})
	}
	return append(steps, addressStep{"", a.Type, a.Name, a.Key})
}

func joinAddress(steps []addressStep) (a addr.Instance) {
	for _, s := range steps {
		if s.kind == "module" {
			a.Module = a.Module.NewChild(s.name, s.key)
		} else {
			a.Data, a.Type, a.Name, a.Key = s.kind == "data", s.resourceType, s.name, s.key
		}
	}
	return a
}

// parseAddress parses expr as a module or resource address, and ignores trailing attribute names.
func parseAddress(expr hclsyntax.Expression) ([]addressStep, bool) {
	if expr == nil {
		return nil, false
	}
	rest, diags := hcl.AbsTraversalForExpr(module.UnquoteExpression(expr))
	var steps []addressStep
	for !diags.HasErrors() && len(rest) > 0 {
		names, _ := module.SplitTraversal(rest)
		next, length := addressStep{}, 2
		switch {
		case len(names) < 2:
			return steps, steps != nil
		case names[0] == "module":
			next = addressStep{kind: "module", name: names[1]}
		case len(names) > 2 && names[0] == "data":
			next, length = addressStep{kind: "data", resourceType: names[1], name: names[2]}, 3
		case len(names) > 2 && names[0] == "resource":
			next, length = addressStep{resourceType: names[1], name: names[2]}, 3
		default:
			next = addressStep{resourceType: names[0], name: names[1]}
		}
		next.key, rest = parseKey(rest[length:])
		steps = append(steps, next)
		if next.kind != "module" {
			break
		}
	}
	return steps, steps != nil
}

func parseKey(rest hcl.Traversal) (addr.Key, hcl.Traversal) {
	if len(rest) == 0 {
		return addr.Key{}, rest
	}
	index, isIndex := rest[0].(hcl.TraverseIndex)
	if !isIndex {
		return addr.Key{}, rest
	}
	key := wrapCty(index.Key, nil, "")
	if n, isInteger := key.toInt(); isInteger && n >= 0 {
		return addr.NewIntKey(uint64(n)), rest[1:]
	}
	return addr.NewStringKey(module.EvalString(&hclsyntax.LiteralValueExpr{Val: index.Key})), rest[1:]
}

// move is a moved block. It applies to every instance of the module that declares it.
type move struct {
	modulePath []addressStep
	from, to   []addressStep
}

// moveIndex indexes moves by the last step of their from address, without its key.
type moveIndex map[addressStep][]*move

func (e *Evaluation) readMoves() moveIndex {
	all := moveIndex{}
	for _, c := range e.allCalls {
		if c.module == nil {
			continue
		}
		for _, b := range c.module.ListBlocks("moved") {
			from, hasFrom := parseAddress(b.Attributes["from"])
			to, hasTo := parseAddress(b.Attributes["to"])
			if hasFrom && hasTo && (from[len(from)-1].kind == "module") == (to[len(to)-1].kind == "module") {
				last := from[len(from)-1].stripKey()
				all[last] = append(all[last], &move{splitAddress(addr.Instance{Module: c.address}), from, to})
			}
		}
	}
	// A move of a single instance takes precedence over a move of all instances.
	for _, list := range all {
		slices.SortStableFunc(list, func(a, b *move) int { return cmp.Compare(b.getSpecificity(), a.getSpecificity()) })
	}
	return all
}

func (m *move) getSpecificity() int {
	if m.from[len(m.from)-1].key.IsSet() {
		return 1
	}
	return 0
}

// rewriteAddress returns steps after the move, or nil if m does not match steps.
func (m *move) rewriteAddress(steps []addressStep) []addressStep {
	start, end := len(m.modulePath), len(m.modulePath)+len(m.from)
	if len(steps) < end {
		return nil
	}
	for i, outer := range m.modulePath {
		if steps[i].stripKey() != outer {
			return nil
		}
	}
	from, to, actual := m.from[len(m.from)-1], m.to[len(m.to)-1], steps[end-1]
	if !from.key.IsSet() && !to.key.IsSet() {
		from.key, to.key = actual.key, actual.key
	}
	if actual != from || !slices.Equal(steps[start:end-1], m.from[:len(m.from)-1]) {
		return nil
	}
	return slices.Concat(steps[:start], m.to[:len(m.to)-1], []addressStep{to}, steps[end:])
}

// applyMoves applies each move at most once, the innermost first. Like Terraform, it skips a move whose target is occupied.
func (all moveIndex) applyMoves(steps []addressStep, isOccupied func([]addressStep) bool) []addressStep {
	var used []*move
	for i := len(steps) - 1; i >= 0; i-- {
		for _, m := range all[steps[i].stripKey()] {
			next := m.rewriteAddress(steps)
			if next != nil && !slices.Contains(used, m) && !isOccupied(next) {
				steps, used = next, append(used, m)
				i = len(steps)
				break
			}
		}
	}
	return steps
}

// applyImpliedMoves applies the moves that Terraform infers when count is added to or removed from a block.
func (e *Evaluation) applyImpliedMoves(steps []addressStep, isOccupied func([]addressStep) bool) []addressStep {
	c := e.rootScope.call
	for i := 0; i < len(steps) && c != nil && c.module != nil; i++ {
		s := steps[i]
		b := c.module.FindBlock(cmp.Or(s.kind, "resource"), s.resourceType, s.name)
		if s.kind == "module" {
			b, c = c.module.FindBlock("module", s.name), c.children[s.name]
		}
		switch {
		case b == nil:
			return steps
		case b.Attributes["count"] != nil && !s.key.IsSet():
			s.key = addr.NewIntKey(0)
		case !isRepeated(b) && s.key == addr.NewIntKey(0):
			s.key = addr.Key{}
		default:
			continue
		}
		next := slices.Clone(steps)
		next[i] = s
		if !isOccupied(next) {
			steps = next
		}
	}
	return steps
}
