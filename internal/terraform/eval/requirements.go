package eval

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// CollectVersionConstraints returns the provider version constraints of every module that was read, joined by ", ".
// The keys are full source addresses. A constraint that is unknown or malformed is omitted.
func (e *Evaluation) CollectVersionConstraints() map[string]string {
	byProvider := map[string][]string{}
	for _, c := range e.allCalls {
		if c.module == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(c.module.RequiredProviders)) {
			c.templateScope.addConstraint(byProvider, name, c.module.RequiredProviders[name].Version)
		}
		for _, b := range c.module.ListBlocks("provider") {
			c.templateScope.addConstraint(byProvider, b.Labels[0], b.Attributes["version"])
		}
	}
	joined := make(map[string]string, len(byProvider))
	for source, constraints := range byProvider {
		joined[source] = strings.Join(constraints, ", ")
	}
	return joined
}

func (s *scope) addConstraint(byProvider map[string][]string, localName string, expr hclsyntax.Expression) {
	constraint := strings.TrimSpace(s.evaluateString(expr))
	if _, err := version.NewConstraint(constraint); err != nil {
		return
	}
	provider, err := addr.ParseProvider(s.evaluateProviderSource(localName))
	if err != nil {
		return
	}
	if provider.IsPublic() {
		// Both public registries serve the same providers, so their constraints share a key.
		provider.Host = addr.TerraformRegistry
	}
	if key := provider.String(); !slices.Contains(byProvider[key], constraint) {
		byProvider[key] = append(byProvider[key], constraint)
	}
}

// evaluateString returns "" if expr is nil, null, unknown or secret.
func (s *scope) evaluateString(expr hclsyntax.Expression) string {
	if v := s.evalMetaArgument(expr, nil, cty.String); v != nil && v.isString() {
		return v.toString()
	}
	return ""
}

// evaluateProviderSource returns the source address of a provider's local name, or "" if it is unknown.
func (s *scope) evaluateProviderSource(localName string) string {
	source := localName
	if expr := s.module.RequiredProviders[localName].Source; expr != nil {
		source = s.evaluateString(expr)
	}
	switch {
	case source == "terraform":
		return "terraform.io/builtin/terraform"
	case source != "" && !strings.Contains(source, "/"):
		return "hashicorp/" + source
	}
	return source
}

// resolveBlockSource returns the source address that the provider blocks with a local name configure.
// Where required_providers computes it, the state takes precedence, because `init` may have run with other variables.
func (s *scope) resolveBlockSource(localName string) string {
	source := s.evaluateProviderSource(localName)
	if !module.EvalLiteral(s.module.RequiredProviders[localName].Source).IsKnown() {
		source = cmp.Or(s.findStoredSource(localName), source)
	}
	if source == "" {
		s.warnf(report.CodeProviderConfigUnevaluated, s.call.qualifyAddress(localName), nil,
			"The source of %q in required_providers is unknown, "+
				"so the settings of its provider blocks may be missing. Pass the variables that it uses with --var-file.", localName)
	}
	return cmp.Or(source, "hashicorp/"+localName)
}

// findStoredSource returns the provider that the state records for a resource of this module that uses localName, or "".
func (s *scope) findStoredSource(localName string) string {
	for _, stored := range s.stored.all {
		instance, kind := stored.configAddress, "resource"
		if instance.Data {
			kind = "data"
		}
		b := s.module.FindBlock(kind, instance.Type, instance.Name)
		if b != nil && getProviderName(b) == localName && instance.Module.Call() == s.address.Call() {
			return stored.Provider.Provider.String()
		}
	}
	return ""
}

// getProviderName returns the local name of the provider that a resource or data block uses.
func getProviderName(b *module.Block) string {
	if expr := b.Attributes["provider"]; expr != nil {
		traversal, diags := hcl.AbsTraversalForExpr(module.UnquoteExpression(expr))
		if diags.HasErrors() {
			return ""
		}
		return traversal.RootName()
	}
	name, _, _ := strings.Cut(b.Labels[0], "_")
	return name
}
