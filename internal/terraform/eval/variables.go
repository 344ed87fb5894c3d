package eval

import (
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// declaration contains the type constraint and flags of a variable or output block.
type declaration struct {
	// constraint is cty.NilType if the type cannot be read.
	constraint cty.Type
	defaults   *typeexpr.Defaults
	// hasType is set if the block has a type argument, including `any`.
	hasType, nullable bool
	secrecy           secrecy
	// defaultValue caches the variable's evaluated default.
	defaultValue *value
}

type argumentKey struct {
	variable *declaration
	given    *value
}

func (t *Tree) getDeclaration(b *module.Block) *declaration {
	if d := t.declarations[b]; d != nil {
		return d
	}
	d := &declaration{constraint: cty.DynamicPseudoType, nullable: module.EvalString(b.Attributes["nullable"]) != "false", secrecy: readSecrecy(b)}
	t.declarations[b] = d
	if b.Attributes["type"] == nil {
		return d
	}
	d.hasType = true
	expr := module.UnquoteExpression(b.Attributes["type"])
	// Terraform 0.11 allowed list and map without an element type, and later releases still accept them.
	switch hcl.ExprAsKeyword(expr) {
	case "list":
		d.constraint = cty.List(cty.DynamicPseudoType)
	case "map":
		d.constraint = cty.Map(cty.DynamicPseudoType)
	default:
		var diags hcl.Diagnostics
		if d.constraint, d.defaults, diags = typeexpr.TypeConstraintWithDefaults(expr); diags.HasErrors() {
			d.constraint = cty.NilType
		}
	}
	return d
}

func (s *scope) convertToDeclaredType(v *value, d *declaration) *value {
	if d.constraint == cty.NilType {
		return newUnknown("the type constraint of a referenced variable cannot be parsed").addMarks(v.getShallowMarks())
	}
	return s.convertValue(v, d.constraint, d.defaults)
}

func (s *scope) evalVariable(name string) *value {
	b := s.module.FindBlock("variable", name)
	if b == nil {
		return newUndeclaredValue("var", name)
	}
	return s.memoizeValue(symbol{"var", name}, func() *value {
		d := s.tree.getDeclaration(b)
		own := marks{secrecy: d.secrecy}
		if s.parent != nil {
			return s.evalModuleArgument(b, d).addMarks(own)
		}
		own.variables = []string{name}
		v := s.resolveVariableValue(s.evalRootAssignment(name, d), b, d)
		if v.computeSummary().isTooLarge() {
			v = newSizeLimitValue()
		}
		return assignVariableOrigins(s.classifyVariable(name, d, v), &symbolic.Origin{Link: symbolic.Link{Variable: name}}).addMarks(own)
	})
}

// evalModuleArgument returns the value that the calling module block passes to the variable b.
func (s *scope) evalModuleArgument(b *module.Block, d *declaration) *value {
	caller, callBlock := s.parent, s.call.block
	expr := callBlock.Attributes[b.Labels[0]]
	switch {
	case caller.module.Ambiguous || callBlock.HasDuplicateAttribute:
		return newUnknown("the arguments of the calling module block are ambiguous")
	case expr == nil:
		return s.resolveVariableValue(nil, b, d)
	}
	name := argumentKey{d, caller.evalArgument(expr, caller.bindIteration(callBlock, s.address.Key))}
	if !name.given.isCollection() {
		return s.resolveVariableValue(name.given, b, d)
	}
	// Cache the conversion, since the instances of a module often receive the same collection.
	if caller.arguments == nil {
		caller.arguments = map[argumentKey]*value{}
	}
	if caller.arguments[name] == nil {
		caller.arguments[name] = s.resolveVariableValue(name.given, b, d)
	}
	return caller.arguments[name]
}

// resolveVariableValue applies the default and the type of the variable b to given, which is nil if no value was assigned.
func (s *scope) resolveVariableValue(given *value, b *module.Block, d *declaration) *value {
	var selectorMarks marks
	switch {
	case given == nil:
	case given.isNull() && !d.nullable:
		selectorMarks = given.marks
	default:
		return s.convertToDeclaredType(given, d)
	}
	if b.Attributes["default"] == nil {
		return newUnknown("the variable %s has no value", b.Labels[0]).addMarks(selectorMarks)
	}
	fallback := d.defaultValue
	if fallback == nil {
		fallback = s.convertToDeclaredType(s.evalArgument(b.Attributes["default"], emptyBindings), d)
	}
	if fallback.isKnown() {
		d.defaultValue = fallback
	}
	return fallback.addMarks(selectorMarks)
}

// assignVariableOrigins returns the root variable value v, with the origin of each nested value set to its path in the variable.
func assignVariableOrigins(v *value, origin *symbolic.Origin) *value {
	if !v.isCollection() {
		return v.replaceOrigin(origin)
	}
	c := newLazyCollection(v.kind, len(v.items), v.keys, func(i int) *value {
		step := strconv.Itoa(i)
		if v.isMapping() {
			step = v.keys[i]
		}
		return assignVariableOrigins(v.loadItem(i), newChildOrigin(origin.Link, step, v.kind == kindSet))
	})
	c.element, c.origin = v.element, origin
	return c
}
