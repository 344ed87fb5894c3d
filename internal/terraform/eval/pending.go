package eval

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// PendingChanges lists the managed instances that are known to exist in only one of the configuration and the state.
type PendingChanges struct {
	// Create are configured but missing from the state. Destroy are in the state but not configured.
	Create, Destroy []PendingInstance
}

// PendingInstance is an instance that Terraform would create or destroy.
type PendingInstance struct {
	Address addr.Instance
	// Variables are the root variables that determine whether the instance is configured.
	Variables []string
}

// FindPendingChanges compares the configured instances with the stored ones. The result is empty without a state.
func (e *Evaluation) FindPendingChanges() *PendingChanges {
	if e.pending != nil {
		return e.pending
	}
	e.pending = new(PendingChanges)
	if e.input.State == nil {
		return e.pending
	}
	e.rootScope.findPendingCreates(nil)
	for _, o := range e.stored.all {
		if o.Addr.Data {
			continue
		}
		if variables, isAbsent := e.rootScope.isUnconfigured(splitAddress(o.configAddress)); isAbsent {
			e.pending.Destroy = append(e.pending.Destroy, PendingInstance{o.Addr, variables})
		}
	}
	return e.pending
}

func (s *scope) findPendingCreates(variables []string) {
	for _, b := range s.module.Blocks {
		if s.module.Ambiguous || len(s.pending.Create) > maxLength || b.Kind != "resource" && b.Kind != "module" {
			continue
		}
		x := s.expandBlock(b)
		deciding := mergeSortedSets(variables, x.marks.variables)
		if b.Kind == "module" {
			for _, child := range s.listChildScopes(b.Labels[0], x.keys) {
				child.findPendingCreates(deciding)
			}
			continue
		}
		address := addr.Instance{Module: s.address, Type: b.Labels[0], Name: b.Labels[1]}
		stored := s.stored.findResource(address)
		for _, address.Key = range x.keys {
			if stored.byKey[address.Key] == nil {
				s.pending.Create = append(s.pending.Create, PendingInstance{address, deciding})
			}
		}
	}
}

// isUnconfigured reports whether the instance at steps is certainly missing from the configuration, and which variables cause that.
func (s *scope) isUnconfigured(steps []addressStep) (variables []string, certain bool) {
	next := steps[0]
	b := s.module.FindBlock("resource", next.resourceType, next.name)
	if next.kind == "module" {
		b = s.module.FindBlock("module", next.name)
	}
	switch {
	case s.module.Ambiguous:
		return nil, false
	case b == nil:
		return nil, s.module.ReadErrors == nil && !s.module.OnlyGenerated
	}
	if x := s.expandBlock(b); x.unknownKeys == nil && !x.hasKey(next.key) {
		return x.marks.variables, true
	}
	if next.kind != "module" || s.getChildScope(next.name, next.key) == nil {
		return nil, false
	}
	return s.getChildScope(next.name, next.key).isUnconfigured(steps[1:])
}

// listChildScopes returns the scopes of the module call name for keys, up to the maxScopes limit.
func (s *scope) listChildScopes(name string, keys []addr.Key) []*scope {
	var children []*scope
	for _, key := range keys {
		if s.children[childKey{name, key}] == nil {
			s.extraScopeCount++
			if s.extraScopeCount > maxScopes+len(s.stored.all) {
				break
			}
		}
		if child := s.getChildScope(name, key); child != nil {
			children = append(children, child)
		}
	}
	return children
}

// listCandidateKeys returns the stored and configured keys of b, or one unset key if none is stored and the expansion is unknown.
func (s *scope) listCandidateKeys(b *module.Block, stored []addr.Key) []addr.Key {
	x := s.expandBlock(b)
	if x.unknownKeys != nil && stored == nil {
		return []addr.Key{{}}
	}
	keys := slices.Concat(x.keys, stored)
	slices.SortFunc(keys, compareKeys)
	return slices.Compact(keys)
}

// listCallScopes returns the scopes of the stored and configured instances of c.
func (e *Evaluation) listCallScopes(c *moduleCall) []*scope {
	if c.parent == nil {
		return []*scope{e.rootScope}
	}
	var found []*scope
	for _, s := range e.listCallScopes(c.parent) {
		keys := s.listCandidateKeys(c.block, e.stored.listModuleKeys(s.address, c.address.Name))
		found = append(found, s.listChildScopes(c.address.Name, keys)...)
	}
	return found
}

// Declaration specifies how the configuration declares a resource, a data source or a module call.
type Declaration uint8

// The values of Declaration.
const (
	// Undeclared is an address that no parsed file declares.
	Undeclared Declaration = iota
	// Declared is a block that must have an instance.
	Declared
	// Optional is a block that may have no instance, because it or an enclosing module has count, for_each or enabled.
	// A module call is always Optional, since it may contain no resources.
	Optional
	// Ephemeral is an ephemeral resource, which is never stored in the state.
	Ephemeral
)

// LookupDeclaration returns the Declaration of an address without keys, such as "module.db.ephemeral.random_password.this".
// If the state has no instance of an Optional block, the block was applied with zero instances.
func (e *Evaluation) LookupDeclaration(address string) Declaration {
	if e.declared == nil {
		e.declared = map[string]Declaration{}
		for _, c := range e.allCalls {
			if c.module != nil {
				c.collectDeclarations(e.declared)
			}
		}
	}
	return e.declared[address]
}

func (c *moduleCall) collectDeclarations(declared map[string]Declaration) {
	isOptional := func(b *module.Block) bool { return isRepeated(b) || getEnabledExpression(b) != nil }
	inOptional := false
	for outer := c; outer.parent != nil; outer = outer.parent {
		inOptional = inOptional || isOptional(outer.block)
	}
	for _, b := range c.module.Blocks {
		switch b.Kind {
		case "module":
			declared[c.qualifyAddress("module."+b.Labels[0])] = Optional
		case "ephemeral":
			declared[c.qualifyAddress("ephemeral."+b.Labels[0]+"."+b.Labels[1])] = Ephemeral
		case "resource", "data":
			address := addr.Instance{Module: c.address, Data: b.Kind == "data", Type: b.Labels[0], Name: b.Labels[1]}.FormatResource()
			declared[address] = Declared
			if inOptional || isOptional(b) {
				declared[address] = Optional
			}
		}
	}
}
