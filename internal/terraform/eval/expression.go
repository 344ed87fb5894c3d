package eval

import (
	"math"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// frame is the context in which an expression is evaluated.
type frame struct {
	*scope
	bindings *binding
	// inTry is set inside try and can, where an expression of a valid configuration may fail.
	inTry bool
	// templateDepth counts the nested templatefile and templatestring calls in progress.
	templateDepth int
}

// binding associates a name with a value in an iteration or a template.
type binding struct {
	name  string
	value *value
	// symbol replaces the name for the element of a splat.
	symbol *hclsyntax.AnonSymbolExpr
	outer  *binding
	depth  int
	// isBarrier stops name resolution, which hides the outer bindings and the module scope.
	isBarrier bool
}

// emptyBindings makes every reference fail to resolve.
var emptyBindings = &binding{isBarrier: true, depth: 1}

func (b *binding) push(inner binding) *binding {
	inner.outer, inner.depth = b, 1
	if b != nil {
		inner.depth += b.depth
	}
	return &inner
}

func (f frame) bindName(name string, v *value) frame {
	f.bindings = f.bindings.push(binding{name: name, value: v})
	return f
}

// evalArgument returns the value of an argument, a local or an output. A failure becomes unknown, and a nil expr is null.
func (s *scope) evalArgument(expr hclsyntax.Expression, bindings *binding) *value {
	switch {
	case expr == nil:
		return null
	case s.module.Ambiguous:
		return newUnknown("the module has an unreadable file or a duplicate declaration")
	}
	return s.runIsolated(func() *value {
		return s.classifyExpression(expr, frame{scope: s, bindings: bindings}.evalExpression(expr))
	})
}

// runIsolated calls work, restores the caller's depth counters, and converts a failure or panic to an unknown value.
func (e *Evaluation) runIsolated(work func() *value) (result *value) {
	if e.depth == 0 {
		e.resetSteps()
	}
	depth, reach := e.depth, e.minBindingDepth
	defer func() {
		e.depth, e.minBindingDepth = depth, reach
		// cty panics on an unsupported operation.
		if recover() != nil {
			result = newUnknown("the expression uses an unsupported operation")
		}
	}()
	e.depth++
	return work().convertFailureToUnknown()
}

func (f frame) evalExpression(expr hclsyntax.Expression) *value {
	switch {
	case !f.consumeSteps(1):
		return stepLimitValue
	case f.depth > maxDepth:
		return newUnknown(reasonTooDeep)
	}
	f.depth++
	var result *value
	switch expr.(type) {
	case *hclsyntax.FunctionCallExpr, *hclsyntax.ForExpr, *hclsyntax.SplatExpr, *hclsyntax.ConditionalExpr:
		result = f.evalMemoized(expr)
	default:
		result = f.evalNode(expr)
	}
	f.depth--
	return result
}

// evalMemoized caches the value of a loop-invariant expr, so that
// element(aws_subnet.all[*].id, count.index) takes linear time in the number of subnets.
func (f frame) evalMemoized(expr hclsyntax.Expression) *value {
	if f.bindings == nil || f.templateDepth > 0 {
		return f.evalNode(expr)
	}
	if result := f.invariants[expr]; result != nil {
		return result
	}
	outer := f.minBindingDepth
	f.minBindingDepth = math.MaxInt
	result := f.evalNode(expr)
	if f.minBindingDepth > f.bindings.depth && f.steps >= 0 {
		if f.invariants == nil {
			f.invariants = map[hclsyntax.Expression]*value{}
		}
		f.invariants[expr] = result
	}
	f.minBindingDepth = min(f.minBindingDepth, outer)
	return result
}

func (f frame) evalNode(expr hclsyntax.Expression) *value {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return markLiteral(wrapCty(e.Val, nil, ""))
	case *hclsyntax.ParenthesesExpr:
		return f.evalExpression(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return f.evalExpression(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		return f.interpolateParts(f.evalAll(e.Parts))
	case *hclsyntax.TemplateJoinExpr:
		return f.evalTemplateJoin(e)
	case *hclsyntax.ScopeTraversalExpr:
		return f.applyTraversal(f.resolveReference(e.Traversal))
	case *hclsyntax.RelativeTraversalExpr:
		return f.applyTraversal(f.evalExpression(e.Source), e.Traversal)
	case *hclsyntax.IndexExpr:
		return f.evalIndex(f.evalExpression(e.Collection), f.evalExpression(e.Key))
	case *hclsyntax.TupleConsExpr:
		items := f.evalAll(e.Exprs)
		return f.propagateFailure(newSequence(kindTuple, items), items)
	case *hclsyntax.ObjectConsExpr:
		return f.evalObject(e)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(e.Wrapped); name != "" && !e.ForceNonLiteral {
			return newString(name)
		}
		return f.evalExpression(e.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return f.evalConditional(e)
	case *hclsyntax.BinaryOpExpr:
		return f.evalBinary(e)
	case *hclsyntax.UnaryOpExpr:
		return f.applyOperator(e.Op, f.evalExpression(e.Val))
	case *hclsyntax.ForExpr:
		return f.evalFor(e)
	case *hclsyntax.SplatExpr:
		return f.evalSplat(e)
	case *hclsyntax.AnonSymbolExpr:
		return f.resolveSplatElement(e)
	case *hclsyntax.FunctionCallExpr:
		return f.callFunction(e)
	}
	return newUnknown("the expression has a syntax error")
}

func (f frame) evalAll(exprs []hclsyntax.Expression) []*value {
	values := make([]*value, len(exprs))
	for i, expr := range exprs {
		values[i] = f.evalExpression(expr)
	}
	return values
}

// propagateFailure returns collection, or the first failure among parts. As in HCL, the failure has the type of
// collection, which affects the type of a conditional even if the other branch is selected.
func (b *budget) propagateFailure(collection *value, parts []*value) *value {
	i := slices.IndexFunc(parts, (*value).isFailed)
	if i < 0 {
		return collection
	}
	failed := propagateUnknown(parts[i]).addMarks(collection.getShallowMarks())
	if deepSummary := collection.computeSummary(); deepSummary.isTooLarge() || !b.consumeSteps(deepSummary.size) {
		return failed
	}
	return failed.replaceType(collection.toCty().Type())
}

// convertNonNullValue converts v to targetType, and fails if v is null.
func (b *budget) convertNonNullValue(v *value, targetType cty.Type) *value {
	if v.isNull() {
		return newFailure("a required value is null").addMarks(v.marks)
	}
	return b.convertValue(v, targetType, nil)
}

// objectBuilder collects the members of an object whose keys are computed.
type objectBuilder struct {
	byKey     map[string]*value
	keyValues map[string]*value
	shape     marks
}

func (o *objectBuilder) setMember(key, item *value) {
	if o.byKey == nil {
		o.byKey = map[string]*value{}
	}
	name := key.toString()
	o.byKey[name] = item
	o.shape = o.shape.mergeMarks(key.marks)
	if key.origin != nil || key.marks.variables != nil {
		if o.keyValues == nil {
			o.keyValues = map[string]*value{}
		}
		o.keyValues[name] = key
	}
}

func (o *objectBuilder) buildObject() *value {
	v := newObject(o.byKey)
	v.keyValues = o.keyValues
	return v.addShapeMarks(o.shape)
}

func (f frame) evalObject(e *hclsyntax.ObjectConsExpr) *value {
	var built objectBuilder
	var items, unresolvedValues []*value
	for _, pair := range e.Items {
		key, item := f.convertNonNullValue(f.evalExpression(pair.KeyExpr), cty.String), f.evalExpression(pair.ValueExpr)
		items = append(items, item)
		if !key.isKnown() {
			unresolvedValues = append(unresolvedValues, key)
			continue
		}
		built.setMember(key, item)
	}
	if unresolvedValues != nil {
		return propagateUnknown(append(unresolvedValues, items...)...)
	}
	return f.propagateFailure(built.buildObject(), items)
}
