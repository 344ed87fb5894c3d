// Package links works out how a program computes each input and output, from where Terraform's files took it.
//
// A link to a resource of the program becomes a reference. A link to another state's output, or to a
// sensitive variable, becomes a setting of the stack. Any other link is frozen: the program
// has its present value, in its code or in a setting, and the report lists it.
package links

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// Instance is a resource that the program declares.
type Instance struct {
	Addr     addr.Instance
	Resource *graph.Resource
	Schema   *schema.Type
	// Origins has the shape of the resource's inputs. It is nil if they were guessed from stored values.
	Origins *symbolic.Value
	// TriggerOrigins has the shape of the replacement trigger that the resource has already, if it has one.
	TriggerOrigins *symbolic.Value
	// TriggeredBy is replace_triggered_by. A link with no path is of a whole instance.
	TriggeredBy []symbolic.Link
	// Aliases give the property that stands for a Terraform attribute, where that is not its own.
	Aliases map[string]string
	// Native is set if the engine compares the inputs itself. It tells a secret from the same value in the clear.
	Native bool
	// Stateless is set if the resource exists in state only, so that deleting it deletes no remote object.
	Stateless bool
	// CreateBeforeDestroy is the instance's own lifecycle setting.
	CreateBeforeDestroy bool

	// Frozen is filled with the links that the program does not follow.
	Frozen []report.FrozenLink
	// Diags is filled with the warnings about its replacement order.
	Diags diag.List

	// inputs and outputs are parsed at their first use.
	inputs, outputs *jsontree.Node
	ownTrigger      secretjson.Text
}

func (in *Instance) storedInputs() *jsontree.Node {
	if in.inputs == nil {
		in.inputs = in.Resource.Inputs.Parse()
	}
	return in.inputs
}

func (in *Instance) storedOutputs() *jsontree.Node {
	if in.outputs == nil {
		in.outputs = in.Resource.Outputs.Parse()
	}
	return in.outputs
}

// Secrecy says which of the values from outside the stack are secret.
type Secrecy interface {
	IsSensitiveVariable(name string) bool
	// IsSensitiveOutput tells of an output that a data source reads from another state. It is known if that state was read.
	IsSensitiveOutput(source addr.Instance, name string) (sensitive, known bool)
}

// Input is a stack whose names are bound.
type Input struct {
	Instances []*Instance
	// Outputs are the stack's, and OutputOrigins an Object of those that the files declare.
	Outputs       secretjson.Text
	OutputOrigins *symbolic.Value
	Secrecy       Secrecy
	// Copies finds the secrets that no mark points to. It may be nil.
	Copies *secretscan.Scanner
	// NameAll makes settings of the other root variables, the workspace and the results of data sources, too.
	NameAll bool
	// IsYAML is set for Pulumi YAML, whose fn::toJSON fails on an object with a secret key.
	IsYAML bool
}

// Stack is what a program needs beside its resources' expressions.
type Stack struct {
	// Outputs is an Object, or nil if nothing is known of their origins.
	Outputs       *graph.Expr
	FrozenOutputs []report.FrozenLink
	// HasSecrets is set if some expression holds a secret, which the checkpoint need not.
	HasSecrets bool
}

// Linker resolves a stack's links.
type Linker struct {
	Input
	byAddress map[string]*Instance
	settings  map[settingKey]*graph.Setting
	stack     Stack
}

// Resolve gives the resources their expressions, and the dependencies that those imply.
// Order the resources next, and then call Finish.
func Resolve(in Input) *Linker {
	l := &Linker{Input: in, byAddress: make(map[string]*Instance, len(in.Instances)), settings: map[settingKey]*graph.Setting{}}
	for _, instance := range in.Instances {
		l.byAddress[instance.Addr.String()] = instance
		instance.ownTrigger = instance.Resource.ReplacementTrigger
	}
	for _, instance := range in.Instances {
		l.resolve(instance, nil)
		// Ordering drops the repeats.
		instance.Resource.Dependencies = append(instance.Resource.Dependencies, references(instance.Resource)...)
	}
	if in.OutputOrigins != nil && in.Outputs != nil {
		r := resolver{Linker: l}
		l.stack.Outputs = r.properties(in.Outputs.Parse(), in.OutputOrigins)
		l.stack.FrozenOutputs = r.frozen
	}
	return l
}

// Finish freezes each reference whose dependency was dropped to break a cycle, and completes the resources for the checkpoint.
func (l *Linker) Finish() Stack {
	for _, instance := range l.Instances {
		if lost := lostReferences(instance.Resource); len(lost) > 0 {
			l.resolve(instance, lost)
		}
	}
	for _, instance := range l.Instances {
		res := instance.Resource
		if res.TriggerExpr != nil {
			res.ReplacementTrigger = res.TriggerExpr.EncodeValue()
		}
		if res.InputsExpr == nil {
			continue
		}
		for i := range res.InputsExpr.Parts {
			property := &res.InputsExpr.Parts[i]
			if on := property.ListReferences(); on != nil {
				res.PropertyDependencies = append(res.PropertyDependencies, graph.PropertyDependency{Property: property.Name, On: on})
			}
		}
		if res.InputsExpr.ContainsSecret() {
			l.stack.HasSecrets = true
			if instance.Native {
				res.Inputs = res.InputsExpr.EncodeValue()
			}
		}
	}
	l.orderReplacements()
	l.stack.HasSecrets = l.stack.HasSecrets || l.stack.Outputs != nil && l.stack.Outputs.ContainsSecret()
	return l.stack
}

func (l *Linker) resolve(instance *Instance, barred map[*graph.Resource]bool) {
	r := resolver{Linker: l, owner: instance, barred: barred}
	if instance.Origins != nil {
		instance.Resource.InputsExpr = r.properties(instance.storedInputs(), instance.Origins)
	}
	instance.Resource.TriggerExpr = r.trigger()
	instance.Frozen = r.frozen
}

func references(res *graph.Resource) (all []*graph.Resource) {
	for _, e := range []*graph.Expr{res.InputsExpr, res.TriggerExpr} {
		if e != nil {
			all = append(all, e.ListReferences()...)
		}
	}
	return slices.Clip(all)
}

// lostReferences returns the resources that res refers to, and does not depend on.
func lostReferences(res *graph.Resource) map[*graph.Resource]bool {
	lost := map[*graph.Resource]bool{}
	for _, target := range references(res) {
		lost[target] = true
	}
	for _, dependency := range res.Dependencies {
		delete(lost, dependency)
	}
	return lost
}
