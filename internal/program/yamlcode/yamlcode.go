// Package yamlcode writes a flat program in Pulumi YAML.
package yamlcode

import (
	"encoding/base64"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/code"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

type writer struct {
	*project.Project
	// keys are the resources' variables; taken holds every variable, and repeats counts the numbered ones.
	keys    map[*model.Block]string
	taken   map[string]bool
	repeats map[string]int
	// settingKeys are the settings' variables; encodedKeys, those that hold another in base64.
	settingKeys, encodedKeys map[*model.Param]string
	declared                 map[string]bool
	variables, config        project.YAMLMapping
	// nothing holds the names of the empty string, by whether a trigger uses it.
	nothing map[bool]string
	// inTrigger is set in a replacement trigger, for which the YAML host evaluates no variable in time.
	inTrigger bool
}

// Write adds a program to its project.
func Write(p *project.Project, program *model.Program) {
	w := &writer{
		Project: p, keys: map[*model.Block]string{}, taken: map[string]bool{"pulumi": true}, repeats: map[string]int{},
		settingKeys: map[*model.Param]string{}, encodedKeys: map[*model.Param]string{}, declared: map[string]bool{}, nothing: map[bool]string{},
	}
	// Users type a setting's name, so it comes before a resource's.
	for _, setting := range program.Root.Params {
		w.settingKeys[setting] = w.variable(setting.Name, "")
	}
	for _, b := range program.Root.Blocks {
		qualifier := b.Token[strings.LastIndex(b.Token, ":")+1:]
		if b.Role == model.Provider {
			qualifier = "provider"
		}
		w.keys[b] = w.variable(b.Name, qualifier)
	}
	var resources, outputs, own project.YAMLMapping
	for _, b := range program.Root.Blocks {
		resources.AddCommented(w.keys[b], phrase.IncludeIf(b.Role != model.Provider, b.Address), w.resource(b))
	}
	for _, output := range program.Outputs.Members {
		outputs.AddCommented(output.Name, code.FormatOutputDoc(program, output), w.expr(output.Value))
	}
	own.AddIfNotEmpty("config", w.config)
	own.AddIfNotEmpty("variables", w.variables)
	own.AddIfNotEmpty("resources", resources)
	own.AddIfNotEmpty("outputs", outputs)
	w.declarePackages()
	p.WriteProjectFiles(program, project.NewYAMLText("yaml"), own)
}

// variable returns a free variable that is close to name, with qualifier added if need be.
func (w *writer) variable(name, qualifier string) string {
	key := strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !project.IsWordRune(r) }), "-")
	if key == "" || key[0] >= '0' && key[0] <= '9' {
		key = "_" + key
	}
	if w.taken[key] && qualifier != "" {
		key += schema.ToPascalCase(qualifier, "")
	}
	for base := key; w.taken[key]; {
		w.repeats[base]++
		key = base + "-" + strconv.Itoa(w.repeats[base]+1)
	}
	w.taken[key] = true
	return key
}

func (w *writer) resource(b *model.Block) *yaml.Node {
	entry := project.NewYAMLMapping("type", project.NewYAMLText(b.Token))
	if b.Name != w.keys[b] {
		entry.Add("name", expression(b.Name))
	}
	var properties, options project.YAMLMapping
	for _, m := range b.Inputs.Members {
		value := w.expr(m.Value)
		if b.Role == model.OtherStack {
			value = project.NewYAMLText("${pulumi.organization}/" + value.Value)
		}
		properties.Add(m.Name, value)
	}
	for _, m := range b.Options.Members {
		w.inTrigger = m.Name == model.OptionTrigger
		options.Add(m.Name, w.expr(m.Value))
	}
	w.inTrigger = false
	// Pulumi.yaml's packages need not list a static package.
	if p := w.FindPackage(b.Token); p.Plugin == "" {
		if p.Version != "" {
			options.Add("version", project.NewYAMLText(p.Version))
		}
		if p.DownloadURL != "" {
			options.Add("pluginDownloadURL", expression(p.DownloadURL))
		}
	}
	entry.AddIfNotEmpty("properties", properties)
	entry.AddIfNotEmpty("options", options)
	return entry.ToNode()
}

// declarePackages adds the files that `pulumi install` would, for the packages of the dynamic bridge.
func (w *writer) declarePackages() {
	for _, p := range w.Packages {
		if p.Plugin == "" {
			continue
		}
		parameterization := project.NewYAMLMapping("name", project.NewYAMLText(p.Name))
		parameterization.Add("version", project.NewYAMLText(p.Version))
		parameterization.Add("value", project.NewYAMLText(base64.StdEncoding.EncodeToString(p.Parameter)))
		declaration := project.NewYAMLMapping("packageDeclarationVersion", project.NewYAMLLiteral("1"))
		declaration.Add("name", project.NewYAMLText(p.Plugin))
		declaration.Add("version", project.NewYAMLText(p.PluginVersion))
		declaration.Add("parameterization", parameterization.ToNode())
		w.WriteYAML("sdks/"+p.Name+"/"+p.Name+"-"+p.Version+".yaml", declaration)
	}
}
