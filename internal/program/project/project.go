// Package project generates the language-independent files of a Pulumi project: Pulumi.yaml, stack files and the README. It also builds YAML nodes.
package project

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
)

// PulumiVersion is the release of Pulumi's own SDK that a program pins.
const PulumiVersion = "3.279.0"

// errNoEncryptionKey reports secret inputs that cannot be encrypted for the stack's configuration.
var errNoEncryptionKey = errors.New("the program needs secrets in its stack's configuration, and no encryption key is available. " +
	"Set PULUMI_CONFIG_PASSPHRASE; the import re-encrypts them with the stack's own secrets manager")

// Project is a Pulumi project that is being generated.
type Project struct {
	Name     string
	Packages []Package
	Stacks   []*StackConfig
	// Files maps slash-separated paths to file contents.
	Files map[string][]byte
	// Err is the first recorded error.
	Err error
}

// Package is the Pulumi package that implements a provider.
type Package struct {
	Name, Version, DownloadURL string
	// Plugin is the dynamic bridge. It is empty for a static package.
	Plugin, PluginVersion string
	// Arguments are the plugin's command-line parameters, and Parameter is the parameterization that it derives from them.
	Arguments []string
	Parameter []byte
}

// StackConfig is the content of a Pulumi.STACK.yaml file.
type StackConfig struct {
	Name string
	// Manager contains the key-value pairs that configure the secrets manager.
	Manager [][2]string
	// Encrypt is nil if there is no passphrase.
	Encrypt func(string) (string, error)
	// Providers contains the settings of each package's default provider.
	Providers []DefaultProvider
	// Secrets receives the secret configuration values, by key. OmitSecrets excludes them from the file.
	Secrets     map[string]string
	OmitSecrets bool
	// NeedsRefresh is set if a resource of the stack expires, which only a refresh detects.
	NeedsRefresh bool

	config YAMLMapping
}

// DefaultProvider is a provider whose settings are in the stack's configuration.
type DefaultProvider struct {
	Package  string
	Settings []translate.Setting
}

// New returns a project whose stack configurations contain the settings of their default providers.
func New(name string, packages []Package, stacks []*StackConfig) *Project {
	p := &Project{Name: name, Packages: packages, Files: map[string][]byte{}}
	for _, given := range stacks {
		stack := *given
		stack.Secrets, p.Stacks = map[string]string{}, append(p.Stacks, &stack)
		for _, provider := range stack.Providers {
			for _, setting := range provider.Settings {
				p.setConfigValue(&stack, provider.Package+":"+setting.Property, setting.Text, setting.Secret, NewYAMLText(setting.Text))
			}
		}
	}
	return p
}

// RecordError stores err, which may be nil, unless an error is already recorded.
func (p *Project) RecordError(err error) {
	if p.Err == nil {
		p.Err = err
	}
}

// FindPackage returns the package of a type token, or the zero Package for a built-in type.
func (p *Project) FindPackage(token string) Package {
	name, _, _ := strings.Cut(strings.TrimPrefix(token, "pulumi:providers:"), ":")
	if i := slices.IndexFunc(p.Packages, func(known Package) bool { return known.Name == name }); i >= 0 {
		return p.Packages[i]
	}
	return Package{}
}

// GetConfigNamespace returns the namespace of the program's configuration keys. It is the project name, unless a package has that name:
// the package's default provider receives every key in the namespace, and rejects unknown keys.
func (p *Project) GetConfigNamespace() string {
	for _, stack := range p.Stacks {
		if slices.ContainsFunc(stack.Providers, func(provider DefaultProvider) bool { return provider.Package == p.Name }) {
			return p.Name + "-settings"
		}
	}
	return p.Name
}

// SetConfig sets key in each stack that has an entry in values. formatName formats the member names of typed objects.
func (p *Project) SetConfig(key string, values map[string]*model.Expr, isSecret bool, formatName func(string) string) {
	for _, stack := range p.Stacks {
		switch value := values[stack.Name]; {
		case value == nil:
		case value.Kind != model.Literal:
			p.setConfigValue(stack, p.GetConfigNamespace()+":"+key, value.JSONText(model.Layout{AsWritten: true}), isSecret, convertToYAML(value, formatName))
		case value.Value.Kind == jsontree.Number && !IsIntegerLiteral(value):
			p.setConfigValue(stack, p.GetConfigNamespace()+":"+key, value.Value.Text(), isSecret, NewYAMLText(value.Value.Text()))
		default:
			p.setConfigValue(stack, p.GetConfigNamespace()+":"+key, value.Value.Text(), isSecret, convertToYAML(value, formatName))
		}
	}
}

// IsIntegerLiteral reports whether the constant e is a 64-bit integer.
func IsIntegerLiteral(e *model.Expr) bool {
	_, err := strconv.ParseInt(e.Value.Text(), 10, 64)
	return err == nil && e.Value.Kind == jsontree.Number
}

func convertToYAML(e *model.Expr, formatName func(string) string) *yaml.Node {
	switch {
	case e.IsText():
		return NewYAMLText(e.Value.Text())
	case e.Kind == model.Literal:
		return NewYAMLLiteral(e.Value.Text())
	case e.Kind == model.List:
		return NewYAMLList(e.Parts, func(part *model.Expr) *yaml.Node { return convertToYAML(part, formatName) })
	}
	var object YAMLMapping
	for _, m := range e.Members {
		if e.Typed {
			m.Name = formatName(m.Name)
		}
		object.Add(m.Name, convertToYAML(m.Value, formatName))
	}
	return object.ToNode()
}

func (p *Project) setConfigValue(stack *StackConfig, key, text string, isSecret bool, value *yaml.Node) {
	if !isSecret {
		stack.config.Add(key, value)
		return
	}
	stack.Secrets[key] = text
	if stack.OmitSecrets {
		return
	}
	ciphertext, err := "", errNoEncryptionKey
	if stack.Encrypt != nil {
		ciphertext, err = stack.Encrypt(text)
	}
	p.RecordError(err)
	stack.config.Add(key, NewYAMLMapping("secure", NewYAMLText(ciphertext)).ToNode())
}

// WriteProjectFiles adds the stack files and Pulumi.yaml to p.Files. languageEntries are appended to Pulumi.yaml.
func (p *Project) WriteProjectFiles(program *model.Program, runtime *yaml.Node, languageEntries YAMLMapping) {
	file := NewYAMLMapping("name", NewYAMLText(p.Name))
	file.Add("runtime", runtime)
	if packages := p.buildDynamicPackages(); packages != nil {
		file.AddCommented("packages", "To use another resource type, add its Terraform name to --include, and run `pulumi install`.", packages.ToNode())
	}
	ignoresChanges := func(b *model.Block) bool { return b.Options.Member(model.OptionIgnoreChanges) != nil }
	refresh := NewYAMLMapping("refresh", NewYAMLText("always")).ToNode()
	switch {
	case slices.ContainsFunc(program.Scopes(), func(s *model.Scope) bool { return slices.ContainsFunc(s.Blocks, ignoresChanges) }):
		file.AddCommented("options", "Without a refresh, an update would write stale values back to the fields that are ignored.", refresh)
	case slices.ContainsFunc(p.Stacks, func(s *StackConfig) bool { return s.NeedsRefresh }):
		file.AddCommented("options", "Only a refresh notices that a resource has expired and must be replaced.", refresh)
	}
	p.WriteYAML("Pulumi.yaml", append(file, languageEntries...))
	for _, stack := range p.Stacks {
		var file YAMLMapping
		for _, line := range stack.Manager {
			file.Add(line[0], NewYAMLText(line[1]))
		}
		file.AddIfNotEmpty("config", stack.config)
		p.WriteYAML("Pulumi."+stack.Name+".yaml", file)
	}
}

// WriteYAML encodes document and adds it to p.Files at path.
func (p *Project) WriteYAML(path string, document YAMLMapping) {
	text, err := document.Encode()
	p.Files[path] = text
	p.RecordError(err)
}

func (p *Project) buildDynamicPackages() (declared YAMLMapping) {
	for _, known := range p.Packages {
		if known.Plugin != "" {
			entry := NewYAMLMapping("source", NewYAMLText(known.Plugin))
			entry.Add("version", NewYAMLText(known.PluginVersion))
			parameters := NewYAMLList(known.Arguments, NewYAMLText)
			parameters.Style = yaml.FlowStyle
			entry.Add("parameters", parameters)
			declared.Add(known.Name, entry.ToNode())
		}
	}
	return declared
}
