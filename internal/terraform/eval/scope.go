package eval

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// scope is one instance of a module.
type scope struct {
	*Evaluation
	call    *moduleCall
	module  *module.Module
	parent  *scope
	address *addr.Module
	// abstract is set if address is missing a required instance key, and so matches nothing in the state.
	abstract bool

	children   map[childKey]*scope
	values     map[symbol]*value
	expansions map[*module.Block]*expansion
	invariants map[hclsyntax.Expression]*value
	// arguments caches the values passed to child modules, converted to their declared types.
	arguments map[argumentKey]*value
}

type childKey struct {
	name string
	key  addr.Key
}

// symbol is a block type and up to two labels.
type symbol [3]string

func newScope(e *Evaluation, c *moduleCall, parent *scope, key addr.Key) *scope {
	s := &scope{
		Evaluation: e, call: c, module: c.module, parent: parent,
		children: map[childKey]*scope{}, values: map[symbol]*value{}, expansions: map[*module.Block]*expansion{},
	}
	if parent != nil {
		s.address = parent.address.NewChild(c.address.Name, key)
		s.abstract = parent.abstract || isRepeated(c.block) && !key.IsSet()
	}
	return s
}

// getChildScope returns the scope of the module call name with the given key, or nil if its files were not read.
func (s *scope) getChildScope(name string, key addr.Key) *scope {
	c := s.call.children[name]
	if c == nil || c.module == nil {
		return nil
	}
	if s.children[childKey{name, key}] == nil {
		s.children[childKey{name, key}] = newScope(s.Evaluation, c, s, key)
	}
	return s.children[childKey{name, key}]
}

// findScope returns the scope of the module instance at address, or nil.
func (e *Evaluation) findScope(address *addr.Module) *scope {
	if address == nil {
		return e.rootScope
	}
	if parent := e.findScope(address.Parent); parent != nil {
		return parent.getChildScope(address.Name, address.Key)
	}
	return nil
}

var cycleValue = newUnknown("the value has a circular reference")

// memoizeValue returns the cached value of name, and calls compute on the first use.
func (s *scope) memoizeValue(name symbol, compute func() *value) *value {
	if v := s.values[name]; v != nil {
		return v
	}
	s.values[name] = cycleValue
	v := s.runIsolated(compute)
	s.values[name] = v
	if s.steps < 0 || s.stored == nil {
		// Do not cache: the next argument has a new step budget, and module sources are evaluated before the state is indexed.
		delete(s.values, name)
	}
	return v
}

// evalMetaArgument evaluates expr as targetType. It returns nil if the result is unknown, has a type mismatch, or is secret.
func (s *scope) evalMetaArgument(expr hclsyntax.Expression, bindings *binding, targetType cty.Type) *value {
	if expr == nil {
		return nil
	}
	if s.module.Ambiguous {
		// Constant module sources and lifecycle flags are still used, although an unreadable file may override them.
		bindings = emptyBindings
	}
	v := s.runIsolated(func() *value {
		return s.convertNonNullValue(frame{scope: s, bindings: bindings}.evalExpression(expr), targetType)
	})
	s.inputs.recordVariableUse(v.marks)
	if !v.isKnown() || v.computeSummary().marks.secrecy.isMarkedByTerraform() {
		return nil
	}
	return v
}

// resolveReference returns the value of the symbol that reference starts with, and the remaining steps.
func (f frame) resolveReference(reference hcl.Traversal) (*value, hcl.Traversal) {
	root := reference.RootName()
	for b := f.bindings; b != nil; b = b.outer {
		if b.isBarrier || b.name == root {
			f.minBindingDepth = min(f.minBindingDepth, b.depth)
		}
		if b.isBarrier {
			return newFailure("a referenced name is not defined in this scope"), nil
		}
		if b.name == root {
			return b.value, reference[1:]
		}
	}
	length := 2
	if root == "data" || root == "ephemeral" || root == "resource" {
		length = 3
	}
	names, _ := module.SplitTraversal(reference[:min(length, len(reference))])
	if len(names) < length {
		return newUnknown("a reference to %s is incomplete", root), nil
	}
	return f.resolveName(names), reference[length:]
}

func (s *scope) resolveName(names []string) *value {
	switch name := names[1]; names[0] {
	case "var":
		return s.evalVariable(name)
	case "local":
		if s.module.Locals[name] == nil {
			return newUndeclaredValue("local", name)
		}
		return s.memoizeValue(symbol{"local", name}, func() *value { return s.evalArgument(s.module.Locals[name], nil) })
	case "module":
		return s.memoizeValue(symbol{"module", name}, func() *value { return s.evalModuleCall(name) })
	case "path":
		return s.evalPathAttribute(name)
	case "terraform", "tofu":
		if name != "workspace" || s.tree.source.Workspace == "" {
			return newUnknown("terraform.%s is unknown", name)
		}
		return newString(s.tree.source.Workspace).replaceOrigin(&symbolic.Origin{Link: symbolic.Link{Variable: symbolic.Workspace}})
	case "ephemeral":
		return newUnknown("ephemeral.%s.%s is never stored in the state", name, names[2]).addMarks(marks{secrecy: ephemeral})
	case "data", "resource":
		return s.memoizeValue(symbol(names), func() *value { return s.evalResource(names[0], name, names[2]) })
	}
	return s.resolveName([]string{"resource", names[0], names[1]})
}

func newUndeclaredValue(kind, name string) *value {
	return newUnknown("%s.%s is not declared in any parsed file", kind, name)
}

func (s *scope) evalPathAttribute(name string) *value {
	switch name {
	case "module":
		return newString(s.call.path)
	case "root":
		return newString(".")
	case "cwd":
		if filepath.VolumeName(s.files.Dir) != "" {
			return newString(s.files.Dir)
		}
		return newString(filepath.ToSlash(filepath.Join("/", s.files.Dir)))
	}
	return newUndeclaredValue("path", name)
}

func (s *scope) evalOutput(name string) *value {
	return s.memoizeValue(symbol{"output", name}, func() *value {
		b := s.module.FindBlock("output", name)
		v := s.evalArgument(b.Attributes["value"], nil)
		if b.Attributes["type"] != nil {
			d := s.tree.getDeclaration(b)
			v = s.convertToDeclaredType(v, d)
		}
		return v.addMarks(marks{secrecy: readSecrecy(b)})
	})
}

// evalOutputs returns the outputs of the module instance as a lazy object.
func (s *scope) evalOutputs() *value {
	var names []string
	for _, b := range s.module.ListBlocks("output") {
		names = append(names, b.Labels[0])
	}
	slices.Sort(names)
	v := newLazyCollection(kindObject, len(names), names, func(i int) *value { return s.evalOutput(names[i]) })
	v.mayHaveMoreKeys = s.module.ReadErrors != nil
	return v
}

func readSecrecy(b *module.Block) secrecy {
	var found secrecy
	for name, flag := range map[string]secrecy{"sensitive": sensitive, "ephemeral": ephemeral} {
		if expr := b.Attributes[name]; expr != nil && module.EvalString(expr) != "false" {
			found |= flag
		}
	}
	return found
}
