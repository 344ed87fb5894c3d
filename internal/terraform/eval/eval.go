// Package eval evaluates a Terraform configuration against its state, without running Terraform or providers.
//
// Resources and data sources evaluate to their stored values. A value that the configuration and the state do not
// determine is unknown. So is an unsupported expression, because try would catch an error and select its fallback.
// Values are computed lazily, and record their provenance: origins and marks.
package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/functions"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// Tree is a configuration's parsed files. Neither it nor its evaluations are safe for concurrent use.
type Tree struct {
	source *config.Source
	reader *module.Reader
	root   *module.Module

	installed    map[string]module.InstalledModule
	installedErr error

	declarations map[*module.Block]*declaration
	// templates caches parsed templates by their text. The entry is nil after a syntax error.
	templates map[string]hclsyntax.Expression
}

// Load parses the root module; child modules are parsed on demand. It fails only if source.Dir
// cannot be read, or with module.ErrNoFiles. Other errors are reported in Facts.Diagnostics.
func Load(source *config.Source) (*Tree, error) {
	t := &Tree{
		source: source, reader: module.NewReader(source.Files, source.Dir, source.Generated),
		declarations: map[*module.Block]*declaration{}, templates: map[string]hclsyntax.Expression{},
	}
	var err error
	if t.root, err = t.reader.ReadModule(source.Dir); err != nil {
		return nil, err
	}
	dataDir := source.DataDir
	if dataDir == "" {
		dataDir = module.JoinPath(source.Dir, module.DefaultDataDir)
	}
	t.installed, t.installedErr = t.reader.ReadManifest(dataDir)
	return t, nil
}

// Input contains the inputs of an evaluation other than the configuration files. Every field is optional.
type Input struct {
	State *tfstate.State
	// Variables, if not nil, replace those of the config.Source.
	Variables []config.Variables
	// GetResourceType returns the object type of a managed resource, or cty.NilType.
	GetResourceType func(provider addr.Provider, resourceType string) cty.Type
	// ListDocumentAttributes returns the attributes of a data source that contain JSON rendered from its arguments.
	ListDocumentAttributes func(provider addr.Provider, dataType string) []string
	// Classifier enables the marks on secrets that Terraform does not mark. It requires the source's GetFileStatus.
	Classifier Classifier
}

// Evaluation is a configuration with its variables and state.
type Evaluation struct {
	budget
	// minBindingDepth is the depth of the outermost binding that the current expression has referenced.
	minBindingDepth int

	tree      *Tree
	input     Input
	files     functions.Files
	rootScope *scope
	inputs    *rootInputs

	allCalls        []*moduleCall
	stored          *storedIndex
	facts           *symbolic.Facts
	pending         *PendingChanges
	declared        map[string]Declaration
	extraScopeCount int
	// secrets are the confidential values found so far, and ignoredSources the names of each module's git-ignored Terraform files.
	secrets        map[secretscan.Secret]bool
	ignoredSources map[*module.Module]map[string]bool

	diagnostics diag.List
	warned      map[string]bool
}

// Evaluate returns a lazy evaluation of t with input.
func (t *Tree) Evaluate(input Input) *Evaluation {
	if input.Variables == nil {
		input.Variables = t.source.Variables
	}
	e := &Evaluation{
		tree: t, input: input, warned: map[string]bool{},
		secrets: map[secretscan.Secret]bool{}, ignoredSources: map[*module.Module]map[string]bool{},
		files: functions.Files{FS: t.source.Files, Dir: t.source.Dir},
	}
	e.reportFileErrors(t.root)
	e.inputs = e.readInputs()
	root := &moduleCall{module: t.root, path: "."}
	e.rootScope = newScope(e, root, nil, addr.Key{})
	root.templateScope = e.rootScope
	e.loadModuleCalls(root)
	e.stored = e.indexState()
	return e
}

// EvaluateOutput returns the root module output name, or nil if it is not declared.
func (e *Evaluation) EvaluateOutput(name string) *symbolic.Value {
	if e.rootScope.module.FindBlock("output", name) == nil {
		return nil
	}
	exported := e.rootScope.evalOutput(name).exportValue()
	return &exported
}
