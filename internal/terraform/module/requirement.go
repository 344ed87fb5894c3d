package module

import "github.com/hashicorp/hcl/v2/hclsyntax"

// ProviderRequirement is an entry of required_providers. An argument that the entry omits is nil.
type ProviderRequirement struct {
	Source, Version hclsyntax.Expression
}

// parseRequirement splits an entry, which cannot be evaluated as a whole because configuration_aliases contains references.
func parseRequirement(expr hclsyntax.Expression) ProviderRequirement {
	object, isObject := expr.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		// In Terraform 0.12 syntax, the entry is only a version constraint.
		return ProviderRequirement{Version: expr}
	}
	var requirement ProviderRequirement
	for _, item := range object.Items {
		switch EvalString(item.KeyExpr) {
		case "source":
			requirement.Source = item.ValueExpr
		case "version":
			requirement.Version = item.ValueExpr
		}
	}
	return requirement
}
