package convert

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/providerconfig"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/declare"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

// ErrNotShared reports stacks that cannot share one program. Each can still have its own.
var ErrNotShared = program.ErrNotShared

// Program is a Pulumi project that declares the converted resources.
type Program struct {
	// Files maps a slash-separated path to the file's content.
	Files map[string][]byte
	// Config is the secret configuration in plaintext, by key, for Secrets.Config.
	Config map[string]string
	// Diagnostics list the manual changes that the program still requires.
	Diagnostics []report.Diagnostic
}

// Member is one stack of a project.
type Member struct {
	Result  *Result
	Secrets Secrets
	// Producers are the converted states that it reads, keyed by data source address. The program reads
	// their outputs through a StackReference. The outputs of any other state become stack configuration.
	Producers map[string]*Result
}

// Program returns a project, in Options.Language, under which the checkpoint previews no changes.
// YAML has no components, so its stack must have none. Secret inputs go into the stack's
// configuration, always encrypted. With a secrets manager other than a passphrase, only Pulumi can
// encrypt them: if s allows plaintext secrets in the checkpoint, they are omitted from the files.
func (r *Result) Program(s Secrets) (*Program, error) {
	programs, err := ProgramOf(Member{Result: r, Secrets: s})
	if err != nil {
		return nil, err
	}
	return programs[0], nil
}

// ProgramOf is Result.Program for several stacks of one project. It returns a Program for each, and all have the same Files.
func ProgramOf(members ...Member) ([]*Program, error) {
	if len(members) == 0 {
		return nil, errors.New("a program requires at least one stack")
	}
	first, names := members[0].Result.opts, map[string]bool{}
	stacks, stackDiagnostics := make([]program.StackInput, len(members)), make([]diag.List, len(members))
	for i, m := range members {
		opts := m.Result.opts
		if opts.Project != first.Project || runtimes[opts.Language] != runtimes[first.Language] || names[opts.Stack] {
			return nil, fmt.Errorf("%w: the stacks must have the same project and language, and distinct names", ErrNotShared)
		}
		var err error
		if stacks[i], stackDiagnostics[i], err = m.buildProgramStack(); err != nil {
			return nil, err
		}
		names[opts.Stack] = true
	}
	written, diags, err := program.Generate(first.Project, program.Languages[runtimes[first.Language]], stacks)
	if err != nil {
		return nil, err
	}
	if err = checkForLeaks(written.Files, members); err != nil {
		return nil, err
	}
	programs := make([]*Program, len(members))
	for i := range programs {
		programs[i] = &Program{Files: written.Files, Config: written.Stacks[i].Secrets, Diagnostics: append(stackDiagnostics[i], diags[i]...)}
	}
	return programs, nil
}

// buildProgramStack returns the generator's input for m.
func (m Member) buildProgramStack() (stack program.StackInput, diags diag.List, err error) {
	r, s := m.Result, m.Secrets
	mayOmit := s.Plaintext || s.AllowPlaintext
	s.Plaintext, s.AllowPlaintext, s.WithProgram = false, true, true
	encoding, err := r.resolveSecretEncoding(s)
	if err != nil && !errors.Is(err, ErrNoSecretsManager) {
		return stack, nil, err
	}
	resources := r.stack.checkpoint.Resources
	if runtimes[r.opts.Language] == "yaml" && slices.ContainsFunc(resources, func(res *graph.Resource) bool { return res.Kind == graph.Component && !res.FromCheckpoint }) {
		return stack, nil, errors.New("a YAML program cannot declare components. Use --naming flat, and no components in the name map")
	}
	stack.Input = declare.Input{
		Stack: r.opts.Stack, Outputs: r.stack.outputs, OutputsExpr: r.stack.linked.Outputs,
		Outlines: r.stack.outlines, Calls: r.stack.calls, Producers: map[string]declare.Producer{},
	}
	for address, producer := range m.Producers {
		if producer.stack != nil {
			stack.Producers[address] = declare.Producer{Project: producer.opts.Project, Stack: producer.opts.Stack, Outputs: producer.stack.outputs}
		}
	}
	stack.File = project.StackConfig{
		Name: r.opts.Stack, Manager: listManagerSettings(encoding.manager), Encrypt: encoding.encrypt,
		OmitSecrets: mayOmit && encoding.storage == StoragePlaintext && encoding.manager.Salt() == "",
	}
	stack.File.NeedsRefresh = slices.ContainsFunc(r.diagnostics.list, func(d report.Diagnostic) bool { return d.Is(report.CodeExpiresOnRefresh) })
	earlier, diags := r.readEarlierWaves(s)
	r.addResources(&stack, earlier)
	return stack, diags, nil
}

// addResources adds the resources that a program declares, in the checkpoint's order, and their providers.
func (r *Result) addResources(stack *program.StackInput, earlier *baseResources) {
	byResource := map[*graph.Resource]*instance{}
	for i := range r.instances {
		if in := &r.instances[i]; in.bound.Resource != nil && in.Plan != nil && !in.bound.Resource.Delete {
			byResource[in.bound.Resource] = in
		}
	}
	stack.Types = map[string][]string{}
	declared := map[*graph.Resource]bool{}
	for _, res := range r.stack.checkpoint.Resources {
		in, resource := byResource[res], declare.Resource{Resource: res, Stored: earlier.getStoredResource(res)}
		if res.Kind != graph.Custom || res.FromCheckpoint && resource.Stored == nil || !res.FromCheckpoint && in == nil {
			continue
		}
		// A name map can bind a resource to another configuration's provider.
		config, tfType := r.stack.configs[res.Provider.URN], ""
		if in != nil {
			config, tfType = cmp.Or(config, in.Config), in.State.Addr.Type
			resource.Addr, resource.Schema, resource.CreateBeforeDestroy = in.State.Addr, &in.Plan.Schema.Type, in.createsBeforeDestroying()
		} else if config != nil {
			tfType, resource.Schema = findTerraformType(config.Target, res.Type)
		}
		stack.Resources = append(stack.Resources, resource)
		name := strings.TrimPrefix(res.Provider.Type, graph.ProviderTypePrefix)
		if !slices.Contains(stack.Types[name], tfType) {
			stack.Types[name] = append(stack.Types[name], tfType)
		}
		if name != "pulumi" && !declared[res.Provider] {
			declared[res.Provider] = true
			r.addProvider(stack, res.Provider, config, earlier)
		}
	}
	stack.EarlierOutputs = earlier.getOutputs()
	r.addTypesOfLaterWaves(stack)
}

// addTypesOfLaterWaves adds the types of omitted instances to the packages' type filters, so that a later wave can use them.
func (r *Result) addTypesOfLaterWaves(stack *program.StackInput) {
	for _, t := range stack.Targets {
		for i := range r.instances {
			o := r.instances[i].State
			if !o.Addr.Data && o.Provider.Provider.Type == t.Terraform.Type && !slices.Contains(stack.Types[t.Name], o.Addr.Type) {
				stack.Types[t.Name] = append(stack.Types[t.Name], o.Addr.Type)
			}
		}
	}
}

// addProvider adds provider and its package to stack. c is nil if only an earlier wave uses the provider.
func (r *Result) addProvider(stack *program.StackInput, provider *graph.Resource, c *providerconfig.Config, earlier *baseResources) {
	declared := declare.Provider{Resource: provider, Scalars: r.stack.scalars[c]}
	var t *target.Target
	if c == nil {
		t, declared.Settings = providerconfig.ParseProviderInputs(provider.Type, earlier.getStoredResource(provider).Inputs)
	} else {
		t, declared.Settings = c.Target, c.ListAllSettings()
		if !t.IsDynamic() && !provider.IsDefaultProvider() && runtimes[r.opts.Language] == "yaml" {
			declared.Settings = c.Settings.ListSettingsWithSDKDefaults()
		}
		if plan, err := t.GetConfigPlan(); err == nil {
			declared.Schema = &plan.Schema.Type
		}
	}
	stack.Targets = append(stack.Targets, t)
	if provider.IsDefaultProvider() {
		stack.File.Providers = append(stack.File.Providers, project.DefaultProvider{Package: t.Name, Settings: declared.Settings})
	} else {
		stack.Providers = append(stack.Providers, declared)
	}
}

// listManagerSettings returns the keys and values that specify manager in a stack file.
func listManagerSettings(manager *checkpoint.SecretsManager) [][2]string {
	var cloud struct {
		URL          string `json:"url"`
		EncryptedKey string `json:"encryptedkey"`
	}
	switch {
	case manager.Salt() != "":
		return [][2]string{{"encryptionsalt", manager.Salt()}}
	case manager != nil && manager.Type == "cloud" && json.Unmarshal(manager.State, &cloud) == nil:
		return [][2]string{{"secretsprovider", cloud.URL}, {"encryptedkey", cloud.EncryptedKey}}
	default:
		return nil
	}
}
