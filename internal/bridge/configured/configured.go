// Package configured evaluates a Terraform configuration against a state, and compares the evaluated arguments with the stored attributes.
package configured

import (
	"context"
	"runtime"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/inputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// Input is a state and its configuration.
type Input struct {
	// Source is nil if there is no configuration.
	Source *config.Source
	State  *tfstate.State
	// Stack is the Pulumi stack's name, which is also a candidate name for a variable file.
	Stack    string
	Targets  *target.Resolver
	Mappings mapping.Set
	// StateSecrets are the secrets that State contains.
	StateSecrets []secretscan.Secret
	// GeneratesProgram marks values from outside the repository as secret, if Source.GetFileStatus is set.
	GeneratesProgram bool
}

// EvaluatedConfig is the result of Evaluate. It is empty if there is no configuration. It is not safe for concurrent use.
type EvaluatedConfig struct {
	symbolic.Facts
	// Secrets are those that the evaluation found, in addition to Input.StateSecrets.
	Secrets []secretscan.Secret

	evaluation *eval.Evaluation
	// objects are in the state's order.
	objects   []configuredObject
	variables *variableChecker
	// sources are the variable sources of the evaluation.
	sources []config.Variables
}

// configuredObject is a managed object's resource block and comparison result. instance and configured are nil if it has no block.
type configuredObject struct {
	instance   *eval.Instance
	configured *inputs.Configured
	inputs.Comparison
}

// Evaluate evaluates in.Source. Configuration errors are reported as warnings, since the state can be converted without it.
// It adds sensitivity marks to in.State for the stored values that replace unknown secrets.
func Evaluate(ctx context.Context, in Input) *EvaluatedConfig {
	if in.Source == nil {
		return new(EvaluatedConfig)
	}
	tree, err := eval.Load(in.Source)
	if err != nil {
		var diags diag.List
		diags.Warnf(report.CodeNoConfiguration, "", "The Terraform directory was not read: %v. Pass --config with the correct directory.", err)
		return &EvaluatedConfig{Facts: symbolic.Facts{Diagnostics: diags}}
	}
	e := evaluator{Input: in, tree: tree, types: map[*schema.Plan]cty.Type{}}
	if in.GeneratesProgram && in.Source.GetFileStatus != nil {
		e.classifier = newClassifier(in)
	}
	result, diags := e.evaluateWithMatchingVarFile(ctx)
	if e.classifier != nil {
		result = e.resolveSecrets(ctx, result)
	}
	result.Facts = *result.evaluation.CollectFacts()
	result.Diagnostics = slices.Concat(result.Diagnostics, diags, result.variables.reportMismatches(result.Ranges), result.reportPendingChanges(in.State))
	return result
}

type evaluator struct {
	Input
	tree  *eval.Tree
	types map[*schema.Plan]cty.Type
	// classifier is nil unless values from outside the repository are secret.
	classifier *classifier
}

// evaluateWithVariables evaluates every instance with the variables in sources, and compares it with its state object.
func (e *evaluator) evaluateWithVariables(ctx context.Context, sources []config.Variables) *EvaluatedConfig {
	input := eval.Input{State: e.State, Variables: sources, GetResourceType: e.getResourceType, ListDocumentAttributes: e.listDocumentAttributes}
	if e.classifier != nil {
		input.Classifier = e.classifier
	}
	evaluation := e.tree.Evaluate(input)
	result := &EvaluatedConfig{evaluation: evaluation, sources: sources, objects: make([]configuredObject, len(e.State.Objects)), variables: newVariableChecker(evaluation)}
	pendingDestroy := map[string]bool{}
	for _, pending := range evaluation.FindPendingChanges().Destroy {
		pendingDestroy[pending.Address.String()] = true
	}
	plans := make([]*schema.Plan, len(result.objects))
	for i := range result.objects {
		stored := &e.State.Objects[i]
		// A deposed object was created by an earlier configuration.
		if stored.Addr.Data || stored.Deposed != "" || pendingDestroy[stored.Addr.String()] || ctx.Err() != nil {
			continue
		}
		plans[i] = e.getPlan(stored.Provider.Provider, stored.Addr.Type)
		if instance := evaluation.EvaluateInstance(stored.Addr); instance != nil && plans[i] != nil {
			result.objects[i] = configuredObject{instance: instance, configured: &inputs.Configured{
				Arguments: &instance.Arguments, IsComplete: instance.Complete, Variables: result.variables,
				Ignored: instance.Lifecycle.IgnoreChanges, IgnoreAll: instance.Lifecycle.IgnoreAll,
			}}
		}
	}
	parallel.ForEach(ctx, len(result.objects), runtime.GOMAXPROCS(0), func(i int) {
		if o := &result.objects[i]; o.configured != nil {
			o.Comparison = inputs.Compare(plans[i], &e.State.Objects[i], o.configured, e.State.UntypedDynamics)
		}
	})
	result.variables.recordComparisons(result.objects, e.State, evaluation.FindPendingChanges())
	return result
}

// getPlan returns nil for a type that cannot be converted. Translation reports that error.
func (e *evaluator) getPlan(provider addr.Provider, resourceType string) *schema.Plan {
	plan, _ := e.Targets.GetTarget(provider).GetPlan(resourceType, "")
	return plan
}

func (e *evaluator) getResourceType(provider addr.Provider, resourceType string) cty.Type {
	plan := e.getPlan(provider, resourceType)
	if _, known := e.types[plan]; !known && plan != nil {
		e.types[plan] = plan.Schema.ToCtyType()
	}
	return e.types[plan]
}

func (e *evaluator) listDocumentAttributes(provider addr.Provider, dataType string) []string {
	for _, m := range e.Mappings {
		if m.MatchesProvider(provider) {
			return m.Rules.Documents[dataType]
		}
	}
	return nil
}

// GetArguments returns the configured arguments of State.Objects[index], or nil.
func (f *EvaluatedConfig) GetArguments(index int) *inputs.Configured {
	if f.objects == nil {
		return nil
	}
	return f.objects[index].configured
}

// GetInstance returns the evaluated resource block of State.Objects[index], or nil.
func (f *EvaluatedConfig) GetInstance(index int) *eval.Instance {
	if f.objects == nil {
		return nil
	}
	return f.objects[index].instance
}

// IsEvaluated reports whether a configuration was evaluated.
func (f *EvaluatedConfig) IsEvaluated() bool { return f.evaluation != nil }

// GetOutput returns an output of the root module, or nil.
func (f *EvaluatedConfig) GetOutput(name string) *symbolic.Value {
	if f.evaluation == nil {
		return nil
	}
	return f.evaluation.EvaluateOutput(name)
}

// GetOutline returns the outline of the module instance at address, or nil.
func (f *EvaluatedConfig) GetOutline(address *addr.Module) *symbolic.Outline {
	if f.evaluation == nil {
		return nil
	}
	return f.evaluation.BuildOutline(address)
}

// GetVariable returns a variable of the root module, or nil.
func (f *EvaluatedConfig) GetVariable(name string) *eval.Variable {
	if f.evaluation == nil {
		return nil
	}
	return f.variables.getVariable(name)
}

// IsDefault reports whether a root variable had only its default.
func (f *EvaluatedConfig) IsDefault(name string) bool {
	return f.evaluation != nil && f.variables.IsDefault(name)
}

// IsDeclared reports whether the configuration has a block for address, which has no instance keys.
func (f *EvaluatedConfig) IsDeclared(address string) bool {
	return f.evaluation != nil && f.evaluation.LookupDeclaration(address) != eval.Undeclared
}
