package links

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// settingKey tells settings apart. One source gives two only if it is needed as a string and as a number.
type settingKey struct {
	source, text string
	kind         jsontree.Kind
	// isHidden sets apart the secret uses of a value that is no secret itself.
	isHidden bool
}

// outputHolders are the attributes under which data sources give another state's outputs.
var outputHolders = map[string][]string{
	"terraform_remote_state": {"outputs"},
	"tfe_outputs":            {"values", "nonsensitive_values"},
}

func isOutputOfAState(link symbolic.Link) bool {
	return link.Instance.Data && len(link.Path) > 0 && slices.Contains(outputHolders[link.Instance.Type], link.Path[0])
}

// sensitivity says whether what a link names is secret, beyond what Terraform marks. Only another state's output can be unknown.
func (r *resolver) sensitivity(link symbolic.Link) (sensitive, known bool) {
	switch {
	case link.Variable != "":
		return r.Secrecy.IsSensitiveVariable(link.Variable), true
	case !isOutputOfAState(link) || link.Path[0] == "nonsensitive_values":
		return false, true
	case len(link.Path) == 1:
		return false, false
	default:
		return r.Secrecy.IsSensitiveOutput(link.Instance, link.Path[1])
	}
}

// setting returns the stack's setting for a scalar that is a sensitive variable, or another state's output.
func (r *resolver) setting(n *jsontree.Node, v *symbolic.Value, isSecret bool) (graph.Expr, bool) {
	link := v.Origin.Link
	sensitive, known := r.sensitivity(link)
	words := r.publicPath(link)
	switch {
	case link.Variable != "" && sensitive:
		words = append([]string{link.Variable}, words...)
	case isOutputOfAState(link) && len(words) > 1:
		words = words[1:]
	default:
		return graph.Expr{}, false
	}
	value := settingValue(n, v)
	wanted := graph.Setting{Name: strings.Join(words, "-"), Source: r.source(link), Value: value, Variable: link.Variable}
	if link.Variable == "" {
		wanted.DataSource, wanted.Path = link.Instance.String(), link.Path[1:]
	}
	key := settingKey{source: wanted.Source, text: v.Text, kind: value.Kind}
	isSettled := r.isAside && r.settings[key] != nil
	setting := r.share(key, wanted)
	// An ID that goes into a sensitive argument does not become a secret everywhere.
	isDoubted := (!known || isSecret || v.Sensitive) && !isPlainlyID(value)
	setting.Secret = setting.Secret || !isSettled && (sensitive || isDoubted || r.holdsCopy(v.Text))
	// Secret keeps that one use secret.
	return graph.Expr{Kind: graph.Configured, Setting: setting, Value: value, Secret: v.Sensitive}, true
}

// share returns the one setting for a key.
func (r *resolver) share(key settingKey, wanted graph.Setting) *graph.Setting {
	if r.settings[key] == nil {
		r.settings[key] = &wanted
	}
	return r.settings[key]
}

// plainSetting returns the stack's setting for a scalar that is any other root variable, the workspace, or the result of a data source.
func (r *resolver) plainSetting(n *jsontree.Node, v *symbolic.Value, isSecret bool) (graph.Expr, bool) {
	link, value := v.Origin.Link, settingValue(n, v)
	wanted := graph.Setting{Source: r.source(link), Value: value, Variable: link.Variable}
	key := settingKey{source: wanted.Source, text: v.Text, kind: value.Kind, isHidden: isSecret || v.Sensitive || r.holdsCopy(v.Text)}
	switch {
	case link.Variable == symbolic.Workspace:
		wanted.Name, wanted.Source = "workspace", symbolic.Workspace
	case link.Variable != "":
		wanted.Name = strings.Join(append([]string{link.Variable}, r.publicPath(link)...), "-")
	case link.Instance.Data && len(link.Path) > 0 && !isOutputOfAState(link):
		// Many modules look up the same account or region.
		wanted.Name = resultName(link.Instance, r.publicPath(link))
		key.source = wanted.Name
		r.list(link)
	default:
		return graph.Expr{}, false
	}
	wanted.Secret, wanted.Inlinable = key.isHidden, !key.isHidden
	return graph.Expr{Kind: graph.Configured, Setting: r.share(key, wanted), Value: value}, true
}

// resultName names what a data source found, such as "base_ami_id" or "account_id".
func resultName(source addr.Instance, path []string) string {
	name := strings.Join(path, "_")
	_, noun, _ := strings.Cut(source.Type, "_")
	switch {
	case !slices.Contains([]string{"this", "current", "default", "main", "available"}, source.Name):
		return source.Name + "_" + noun + "_" + name
	case len(path) > 0 && slices.Contains([]string{"id", "ids", "name", "names", "arn", "value", "json"}, path[0]):
		return noun + "_" + name
	default:
		return name
	}
}

// settingValue keeps Terraform's own type, unless a program could not convert that to n's.
func settingValue(n *jsontree.Node, v *symbolic.Value) *jsontree.Node {
	own := &jsontree.Node{Kind: jsontree.Number, Raw: []byte(v.Text)}
	if v.Kind == symbolic.Bool {
		own.Kind = jsontree.Bool
	}
	if n.Kind == jsontree.String && v.Kind != symbolic.String && asJSON(own) == v.Text {
		return own
	}
	return &jsontree.Node{Kind: n.Kind, Raw: n.Raw}
}

// isPlainlyID reports whether a value's look shows that it is no secret.
func isPlainlyID(n *jsontree.Node) bool {
	return !n.ContainsFunc(func(leaf *jsontree.Node) bool {
		return leaf.Kind == jsontree.String && !leaf.IsEmpty() && !secretscan.IsIdentifier(leaf.Text())
	})
}
