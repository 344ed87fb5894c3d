package translate

import (
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// DependsOnVariables reports whether a setting depends on root variables, which may differ from those of Terraform's runs. InferSetting checks it.
func (p *Provider) DependsOnVariables(name string) bool {
	return len(p.origins[name].Variables) > 0
}

// checkVariableSetting compares the setting name with observedValue, which overrides a variable's default but not an explicit value.
func (p *Provider) checkVariableSetting(name string, observedValue []byte, evidence string) {
	origin := p.origins[name]
	inferred := Provider{config: p.config, settings: map[string]Setting{}}
	if inferred.SetTerraformValue(name, observedValue) != nil || containsSetting(p.settings[name], inferred.settings[name]) {
		return
	}
	const remedy = "Pass the variables of Terraform's runs with --var-file."
	setting := inferred.settings[name]
	if len(origin.Defaults) == 0 {
		p.Diags.Warnf(report.CodeVariableMismatch, p.Address, "The setting %s comes from var.%s, but should be %s, since %s. %s",
			name, strings.Join(origin.Variables, " and var."), setting.Text, evidence, remedy)
		return
	}
	p.settings[name] = setting
	p.Diags.Warnf(report.CodeVariableMismatch, p.Address, "The default of var.%s gives the setting %s a value that differs from the state. "+
		"The value is inferred to be %s, since %s. %s", strings.Join(origin.Defaults, " or var."), name, setting.Text, evidence, remedy)
}

// containsSetting reports whether setting is a superset of inferred. Objects reveal only the defaults that they do not override.
func containsSetting(setting, inferred Setting) bool {
	if !setting.IsJSON {
		return setting.Text == inferred.Text
	}
	whole, errWhole := jsontree.Parse([]byte(setting.Text))
	part, errPart := jsontree.Parse([]byte(inferred.Text))
	return errWhole == nil && errPart == nil && containsSubtree(whole, part)
}

func containsSubtree(whole, part *jsontree.Node) bool {
	if whole == nil || part.Kind < jsontree.Array {
		return whole != nil && whole.Text() == part.Text()
	}
	members := whole.NewMemberIndex()
	for i := range part.Children {
		inner := members.Member(string(part.Children[i].Name()))
		if part.Kind == jsontree.Array && i < len(whole.Children) {
			inner = &whole.Children[i]
		}
		if !containsSubtree(inner, &part.Children[i]) {
			return false
		}
	}
	return true
}
