package translate

import (
	"fmt"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// Origin identifies the source of a provider setting's value. The zero Origin is a constant in the provider block.
type Origin struct {
	// IsFlag is set for --provider-config, and StackKey for a key of the stack's configuration.
	IsFlag   bool
	StackKey string
	// Variables are the root variables that determine the value, and Defaults those of them that have only their default.
	Variables, Defaults []string
}

// SetOrigin records the source of a setting, by its Terraform or Pulumi name. The first source has precedence, as for the value.
func (p *Provider) SetOrigin(name string, origin Origin) {
	if f := p.findField(name); f != nil {
		if _, isRecorded := p.origins[f.Name]; !isRecorded {
			p.origins[f.Name] = origin
		}
	}
}

// ListStrings returns the strings in a setting, in order: all of them if key is empty, otherwise those of the members named key.
// The setting may be secret, so pass its strings to RejectSetting only, and to no other message.
func (p *Provider) ListStrings(name, key string) (values []string) {
	setting := p.settings[name]
	if !setting.IsJSON {
		if setting.Text == "" {
			return nil
		}
		return []string{setting.Text}
	}
	// SetText has validated the JSON.
	root, _ := jsontree.Parse([]byte(setting.Text))
	root.Walk(func(n *jsontree.Node) {
		if n.Kind == jsontree.String && n.Text() != "" && (key == "" || string(n.Name()) == key) {
			values = append(values, n.Text())
		}
	})
	return values
}

// Mismatch is a provider setting that contradicts the stored identifiers of the provider's resources.
type Mismatch struct {
	Code report.Code
	// Setting is the Terraform name. Configured completes "The provider's SETTING", as in "is us-east-1".
	Setting, Configured string
	// Evidence states where the resources are, as in "aws_vpc.main is in eu-west-1".
	Evidence string
	// Alternative is an optional sentence with a second fix.
	Alternative string
}

// RejectSetting adds an error that names the source of a mismatched setting, and the fix for that source.
func (p *Provider) RejectSetting(m Mismatch) {
	if p.settings[m.Setting].Secret {
		m.Configured = "has a secret value"
	}
	message := fmt.Sprintf("The provider's %s %s, but %s. An update could change or create resources in the wrong location. %s %s",
		m.Setting, m.Configured, m.Evidence, p.describeOrigin(m.Setting), m.Alternative)
	p.Diags.Errorf(m.Code, p.Address, "%s", strings.TrimSpace(message))
}

func (p *Provider) describeOrigin(name string) string {
	const varFileRemedy = "pass the variables of Terraform's runs with --var-file."
	switch origin := p.origins[name]; {
	case origin.IsFlag:
		return "The value comes from --provider-config: correct that flag."
	case origin.StackKey != "":
		return fmt.Sprintf("The value comes from the stack's %s: correct it with `pulumi config set`.", origin.StackKey)
	case len(origin.Defaults) > 0:
		return fmt.Sprintf("The value comes from the default of var.%s: %s", strings.Join(origin.Defaults, " and var."), varFileRemedy)
	case len(origin.Variables) > 0:
		return fmt.Sprintf("The value comes from var.%s: %s", strings.Join(origin.Variables, " and var."), varFileRemedy)
	default:
		return fmt.Sprintf("The value comes from the provider block: check that the directory and workspace belong to this state, "+
			"or pass --provider-config '%s:%s=VALUE'.", p.Address, name)
	}
}

// InferDefaultedSetting is InferSetting for a setting that is unset, or that depends on a variable's default. It keeps any other value.
func (p *Provider) InferDefaultedSetting(name, value, evidence string) {
	if !p.HasSetting(name) || len(p.origins[name].Defaults) > 0 {
		p.InferSetting(name, jsontree.AppendString(nil, value), evidence)
	}
}
