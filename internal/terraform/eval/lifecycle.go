package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// readLifecycle reads the lifecycle block of resource, and then those from override files.
func (s *scope) readLifecycle(resource *module.Block) symbolic.Lifecycle {
	var l symbolic.Lifecycle
	for _, b := range resource.ListBlocks("lifecycle") {
		address := s.call.qualifyAddress(resource.Labels[0] + "." + resource.Labels[1])
		s.readFlag(address, b, "prevent_destroy", &l.PreventDestroy)
		s.readFlag(address, b, "create_before_destroy", &l.CreateBeforeDestroy)
		if expr := b.Attributes["destroy"]; expr != nil {
			l.SkipDestroy = !s.readDestroyFlag(address, expr)
		}
		if expr := b.Attributes["ignore_changes"]; expr != nil {
			s.readIgnoreChanges(address, expr, &l)
		}
	}
	if l.IgnoreAll {
		l.IgnoreChanges = nil
	}
	return l
}

func hasActionTrigger(resource *module.Block) bool {
	return slices.ContainsFunc(resource.ListBlocks("lifecycle"), func(b *module.Block) bool { return b.ListBlocks("action_trigger") != nil })
}

// readDestroyFlag evaluates a destroy argument. An unknown value defaults to false, which retains the object.
func (s *scope) readDestroyFlag(address string, expr hclsyntax.Expression) bool {
	flag := s.evalMetaArgument(expr, nil, cty.Bool)
	if flag == nil {
		s.warnf(report.CodeLifecycleUnevaluated, address, s.resolveRange(expr.Range()), "The destroy argument cannot be evaluated, "+
			"and defaults to false. If it is true, pass its variables with --var-file.")
	}
	return flag != nil && flag.ctyValue.True()
}

// getForgottenAddress returns the address that removed drops from the state without destroying it, or "". Without a destroy
// argument OpenTofu retains the object and Terraform destroys it; this follows OpenTofu, so that no object is lost.
func (s *scope) getForgottenAddress(removed *module.Block) string {
	steps, ok := parseAddress(removed.Attributes["from"])
	if !ok {
		s.warnf(report.CodeConfigUnreadable, s.address.Call(), s.resolveRange(removed.Range), "The from argument of a removed block is not an address, "+
			"so the block retains no resource. Run `tofu validate` and fix the errors.")
		return ""
	}
	address := joinAddress(append(splitAddress(addr.Instance{Module: s.address}), steps...)).FormatResource()
	for _, b := range removed.ListBlocks("lifecycle") {
		if expr := b.Attributes["destroy"]; expr != nil && s.readDestroyFlag(address, expr) {
			return ""
		}
	}
	return address
}

func (s *scope) readFlag(address string, b *module.Block, name string, flag *bool) {
	expr := b.Attributes[name]
	if expr == nil {
		return
	}
	if v := s.evalMetaArgument(expr, nil, cty.Bool); v != nil {
		*flag = v.ctyValue.True()
	} else {
		s.reportUnknownLifecycle(address, name, expr)
	}
}

// readIgnoreChanges matches Terraform, where an override file can neither clear the list nor unset `all`.
func (s *scope) readIgnoreChanges(address string, expr hclsyntax.Expression, l *symbolic.Lifecycle) {
	if hcl.ExprAsKeyword(module.UnquoteExpression(expr)) == "all" {
		l.IgnoreAll = true
		return
	}
	list, isList := expr.(*hclsyntax.TupleConsExpr)
	if !isList {
		s.reportUnknownLifecycle(address, "ignore_changes", expr)
		return
	}
	if len(list.Exprs) > 0 {
		l.IgnoreChanges = nil
	}
	for _, entry := range list.Exprs {
		traversal, diags := hcl.AbsTraversalForExpr(module.UnquoteExpression(entry))
		steps, isComplete := module.SplitTraversal(traversal)
		switch {
		case isComplete && !diags.HasErrors():
			l.IgnoreChanges = append(l.IgnoreChanges, steps)
		case module.EvalString(entry) == "*":
			l.IgnoreAll = true
		default:
			s.reportUnknownLifecycle(address, "ignore_changes", entry)
		}
	}
}

func (s *scope) reportUnknownLifecycle(address, name string, expr hcl.Expression) {
	s.warnf(report.CodeLifecycleUnevaluated, address, s.resolveRange(expr.Range()), "The %s argument cannot be evaluated, and was not converted. "+
		"Set the matching resource option in the program.", name)
}
