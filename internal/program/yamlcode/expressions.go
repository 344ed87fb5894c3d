package yamlcode

import (
	"regexp"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

var functions = map[model.Kind]string{
	model.JSON: "fn::toJSON", model.Base64: "fn::toBase64", model.FileHash: "fn::filebase64sha256",
	model.Secret: "fn::secret", model.Asset: "fn::fileAsset", model.Archive: "fn::fileArchive",
}

func (w *writer) expr(e *model.Expr) *yaml.Node {
	switch e.Kind {
	case model.Literal:
		if e.IsText() {
			return expression(e.Value.Text())
		}
		return project.NewYAMLLiteral(string(e.Value.Raw))
	case model.List:
		return project.NewYAMLList(e.Parts, w.expr)
	case model.Object:
		var object project.YAMLMapping
		for _, m := range e.Members {
			object = append(object, w.key(m), w.expr(m.Value))
		}
		return object.ToNode()
	case model.Concat:
		return w.concat(e.Parts)
	case model.StackName:
		return project.NewYAMLText("${pulumi.stack}")
	case model.Parameter:
		return w.setting(e.Param)
	case model.Access:
		return project.NewYAMLText("${" + w.keys[e.Block] + map[model.Role]string{model.OtherStack: ".outputs"}[e.Block.Role] + accessors(e.Path) + "}")
	default:
		return call(functions[e.Kind], w.expr(e.Parts[0]))
	}
}

func call(function string, argument *yaml.Node) *yaml.Node {
	return project.NewYAMLMapping(function, argument).ToNode()
}

// expression is a string to Pulumi YAML, which would otherwise act on its dollar signs.
func expression(value string) *yaml.Node { return project.NewYAMLText(escape(value)) }

func escape(value string) string { return strings.ReplaceAll(value, "$", "$$") }

func accessors(path []model.Step) string {
	var written strings.Builder
	for _, step := range path {
		switch {
		case step.Kind == graph.Index:
			written.WriteString("[" + step.Name + "]")
		case step.Name != "" && !strings.ContainsFunc(step.Name, func(r rune) bool { return !project.IsWordRune(r) }):
			written.WriteString("." + step.Name)
		default:
			written.WriteString(`["` + strings.ReplaceAll(step.Name, `"`, `\"`) + `"]`)
		}
	}
	return written.String()
}

// concat writes an interpolation, or a join of several where a part calls a function.
func (w *writer) concat(parts []*model.Expr) *yaml.Node {
	var pieces []*yaml.Node
	var run strings.Builder
	endRun := func() {
		if run.Len() > 0 {
			pieces = append(pieces, project.NewYAMLText(run.String()))
			run.Reset()
		}
	}
	for _, part := range parts {
		if part.Kind == model.JSON && interpolatesAsJSON(part.Parts[0]) {
			part = part.Parts[0]
		}
		if written := w.expr(part); written.Kind == yaml.ScalarNode {
			run.WriteString(written.Value)
		} else {
			endRun()
			pieces = append(pieces, written)
		}
	}
	endRun()
	if len(pieces) == 1 {
		return pieces[0]
	}
	return call("fn::join", project.NewYAMLSequence(project.NewYAMLText(""), project.NewYAMLSequence(pieces...)))
}

// interpolatesAsJSON reports whether an interpolation prints a value as JSON does. It gives an exponent to a number of seven digits.
func interpolatesAsJSON(e *model.Expr) bool {
	isShort := func(n *jsontree.Node) bool {
		const longest = 6
		return n.Kind == jsontree.Bool || n.Kind == jsontree.Number && len(n.Raw) <= longest && strings.Trim(n.Text(), "0123456789") == ""
	}
	if e.Kind != model.Parameter {
		return (e.Kind == model.Access || e.Kind == model.Literal) && e.Value != nil && isShort(e.Value)
	}
	for _, value := range e.Param.Values {
		if value.Kind != model.Literal || !isShort(value.Value) {
			return false
		}
	}
	return true
}

// specialKey finds what makes a key a function call or a merge, even in quotes.
var specialKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)fn::|^<<$`) })

// key returns a member's name, written so that it is not acted on.
func (w *writer) key(m model.Member) *yaml.Node {
	if m.Key != nil {
		return w.expr(m.Key)
	}
	if !specialKey().MatchString(m.Name) {
		return expression(m.Name)
	}
	nothing := "${" + w.emptyString() + "}"
	return project.NewYAMLText(specialKey().ReplaceAllStringFunc(escape(m.Name), func(match string) string { return match[:1] + nothing + match[1:] }))
}

// emptyString returns a name for the empty string, declared at its first use.
func (w *writer) emptyString() string {
	const why = `Keeps keys such as "fn::join" and "<<" from being acted on.`
	if w.nothing[w.inTrigger] == "" {
		key := w.variable("nothing", "")
		if w.nothing[w.inTrigger] = key; w.inTrigger {
			w.config.AddCommented(key, why, project.NewYAMLMapping("default", project.NewYAMLText("")).ToNode())
		} else {
			w.variables.AddCommented(key, why, project.NewYAMLText(""))
		}
	}
	return w.nothing[w.inTrigger]
}
