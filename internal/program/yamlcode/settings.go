package yamlcode

import (
	"encoding/base64"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"gopkg.in/yaml.v3"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
)

// setting returns the reference to a setting, and at its first use puts it into the project and the stacks' files.
func (w *writer) setting(p *model.Param) *yaml.Node {
	key := w.settingKeys[p]
	if !slices.ContainsFunc(slices.Collect(maps.Values(p.Values)), func(e *model.Expr) bool { return e.IsText() && isRetyped(e.Value.Text()) }) {
		if !w.declared[key] {
			w.configure(key, p, p.Values)
		}
		return w.settingReference(key)
	}
	if w.encodedKeys[p] == "" {
		encoded := map[string]*model.Expr{}
		for stack, value := range p.Values {
			encoded[stack] = model.Text(base64.StdEncoding.EncodeToString([]byte(value.Value.Text())))
		}
		w.encodedKeys[p] = w.variable(key+"-base64", "")
		w.configure(w.encodedKeys[p], p, encoded)
	}
	decoded := call("fn::fromBase64", w.settingReference(w.encodedKeys[p]))
	if w.inTrigger {
		return decoded
	}
	if !w.declared[key] {
		w.declared[key] = true
		w.variables.AddCommented(key, "Configured as it is, this string would be read as a number, a boolean or JSON.", decoded)
	}
	return project.NewYAMLText("${" + key + "}")
}

func (w *writer) settingReference(key string) *yaml.Node {
	if w.GetConfigNamespace() != w.Name {
		key = w.GetConfigNamespace() + ":" + key
	}
	return project.NewYAMLText("${" + key + "}")
}

func (w *writer) configure(key string, p *model.Param, values map[string]*model.Expr) {
	// A project cannot declare a fraction, a list or a map. The YAML host makes one of its text all the same.
	kind := "string"
	if p.Type.Kind == model.BoolType {
		kind = "boolean"
	} else if !slices.ContainsFunc(slices.Collect(maps.Values(values)), func(e *model.Expr) bool { return !project.IsIntegerLiteral(e) }) {
		kind = "integer"
	}
	declaration := project.NewYAMLMapping("type", project.NewYAMLText(kind))
	if p.Secret {
		declaration.Add("secret", project.NewYAMLLiteral("true"))
	}
	w.SetConfig(key, values, p.Secret, nil)
	w.declared[key] = true
	// A project can declare only the settings of its own namespace.
	if w.GetConfigNamespace() == w.Name {
		w.config.AddCommented(key, p.Doc, declaration.ToNode())
	}
}

// isRetyped reports whether the YAML host could take a configured string for another
// value. It goes by how the text looks, whatever type the project declares.
func isRetyped(value string) bool {
	_, notNumber := strconv.ParseFloat(value, 64)
	_, notBool := strconv.ParseBool(value)
	return !errors.Is(notNumber, strconv.ErrSyntax) || notBool == nil ||
		jsontext.Value(value).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}
