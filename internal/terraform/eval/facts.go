package eval

import (
	"slices"
	"strings"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// CollectFacts returns the module calls, lifecycle arguments, provider blocks and remote states of every module.
func (e *Evaluation) CollectFacts() *symbolic.Facts {
	if e.facts != nil {
		return e.facts
	}
	c := &symbolic.Facts{Modules: map[string]symbolic.ModuleCall{}, Resources: map[string]symbolic.Lifecycle{}, Forgotten: map[string]bool{}}
	c.Ranges = symbolic.BlockRanges{}
	for _, each := range e.allCalls {
		if each.module != nil {
			each.templateScope.readFacts(c)
		}
	}
	e.facts, c.RemoteStates = c, e.listRemoteStates()
	e.reportRootWarnings()
	c.Diagnostics = slices.Clone(e.diagnostics)
	return e.facts
}

func (e *Evaluation) reportRootWarnings() {
	if e.tree.root.OnlyGenerated {
		e.warnf(report.CodeConfigIncomplete, "", nil, "The directory contains only generated Terraform files, so module calls and "+
			"lifecycle blocks are unknown. Pass the directory that contains the module source.")
	}
	if e.tree.installedErr != nil {
		e.warnf(report.CodeConfigUnreadable, "", nil, "The module manifest modules.json cannot be read. Run `%s` to regenerate it.",
			e.getInstallCommand())
	}
	// The most common cause of a wrong setting is a variable default that the user overrides with -var-file.
	if e.inputs.affectsFacts && e.inputs.unreadVarFiles != nil {
		e.warnf(report.CodeVarFileUnread, "", nil, "Settings depend on variables, but %s was not read. "+
			"If Terraform is run with -var-file, pass the same file with --var-file.", strings.Join(e.inputs.unreadVarFiles, " or "))
	}
}

func (s *scope) readFacts(c *symbolic.Facts) {
	var siblings, earlier []string
	for _, b := range s.module.Blocks {
		if address := formatBlockAddress(b); address != "" {
			c.Ranges[s.call.qualifyAddress(address)] = s.resolveRange(b.Range)
		}
		switch b.Kind {
		case "provider":
			c.Providers = append(c.Providers, s.evalProviderBlock(b)...)
		case "resource":
			c.Resources[s.call.qualifyAddress(b.Labels[0]+"."+b.Labels[1])] = s.readLifecycle(b)
		case "removed":
			if address := s.getForgottenAddress(b); address != "" {
				c.Forgotten[address] = true
			}
		case "module":
			child := s.call.children[b.Labels[0]]
			if child == nil {
				continue
			}
			if earlier == nil {
				siblings = s.module.ListNames()
			}
			c.Modules[child.address.Call()] = symbolic.ModuleCall{
				Source: child.source, Version: child.version, Siblings: siblings, PrecedingCalls: slices.Clip(earlier),
			}
			earlier = append(earlier, b.Labels[0])
		}
	}
}

// evalProviderBlock evaluates b once for each for_each key, or once without a key if the keys are unknown.
func (s *scope) evalProviderBlock(b *module.Block) []symbolic.ProviderBlock {
	keys := []addr.Key{{}}
	if b.Attributes["for_each"] != nil && s.expandBlock(b).unknownKeys == nil {
		keys = s.expandBlock(b).keys
	}
	source := s.resolveBlockSource(b.Labels[0])
	var blocks []symbolic.ProviderBlock
	for _, key := range keys {
		p := symbolic.ProviderBlock{
			Module: s.address.Call(), Name: b.Labels[0], Source: source,
			Alias: module.EvalString(b.Attributes["alias"]), Key: key.String(), Variables: map[string][]string{},
		}
		settings := s.evalBody(b, s.bindIteration(b, key), providerMetaSchema)
		p.Settings, p.Unevaluated = s.encodeSettings(settings)
		p.Origins = settings.exportValue()
		for i, name := range settings.keys {
			if variables := settings.getItem(i).computeSummary().marks.variables; variables != nil && p.Settings[name] != "" {
				p.Variables[name] = variables
			}
		}
		blocks = append(blocks, p)
	}
	return blocks
}

// encodeSettings returns the fully known, non-secret members of settings as JSON, and the names of the others. It omits nulls.
func (e *Evaluation) encodeSettings(settings *value) (known map[string]string, unevaluated []string) {
	known = map[string]string{}
	for i, name := range settings.keys {
		v := settings.getItem(i)
		deepSummary := v.computeSummary()
		e.inputs.recordVariableUse(deepSummary.marks)
		if v.isNull() {
			continue
		}
		if deepSummary.unknown == nil && !deepSummary.isTooLarge() && !deepSummary.marks.secrecy.isMarkedByTerraform() {
			if text, err := ctyjson.Marshal(v.toCty(), v.toCty().Type()); err == nil {
				known[name] = string(text)
				continue
			}
		}
		unevaluated = append(unevaluated, name)
	}
	return known, unevaluated
}
