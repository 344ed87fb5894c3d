// Package objects translates all objects of a state, with further passes for inferred provider settings and for copies of secrets.
package objects

import (
	"context"
	"runtime"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/inputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/providerconfig"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// Object is one object of the state, translated.
type Object struct {
	State   *tfstate.Object
	Address string
	// Arguments is nil if the configuration does not declare the object.
	Arguments *inputs.Configured
	// Config is nil for a data source.
	Config *providerconfig.Config
	// Plan is nil if the object's type cannot be converted. Result.Diags then contains the reason.
	Plan   *schema.Plan
	Result translate.Result
}

// Input is a state with its provider configurations and secrets.
type Input struct {
	State   *tfstate.State
	Configs providerconfig.Configs
	// Secrets are the values whose copies are marked secret too, unless they are identifiers or names.
	Secrets []secretscan.Secret
	// Files is nil without a configuration.
	Files              translate.Files
	ProgramIsGenerated bool
	// Arguments returns the configured arguments of State.Objects[index], or nil.
	Arguments func(int) *inputs.Configured
}

// Result is the result of Translate.
type Result struct {
	// Objects are in the state's order.
	Objects []Object
	// Secrets are the values whose copies were marked secret.
	Secrets *secretscan.Set
}

// Translate translates every managed object, and resolves the provider settings. It includes the objects that a wave
// excludes, since inferred settings must not depend on the wave. The result is incomplete if ctx is canceled.
func Translate(ctx context.Context, in Input) Result {
	objects := make([]Object, len(in.State.Objects))
	for i := range objects {
		o := &in.State.Objects[i]
		objects[i] = Object{State: o, Address: o.Addr.String(), Arguments: in.Arguments(i)}
		if !o.Addr.Data {
			objects[i].Config = in.Configs.GetByObject(o)
		}
	}
	forEachObject(ctx, objects, in.translateObject)
	if resolveProviderSettings(objects, in.Configs.All) {
		forEachObject(ctx, objects, func(t *translate.Translator, o *Object) {
			if o.Result.Provisional {
				in.translateObject(t, o)
			}
		})
	}
	found := findSecretCopies(ctx, in.Secrets, objects)
	markSecretCopies(ctx, found, in.Configs.All, in.translateObject)
	return Result{Objects: objects, Secrets: found.secrets}
}

// resolveProviderSettings runs the provider rules on the observations of objects. It reports whether any result is provisional.
func resolveProviderSettings(objects []Object, configs []*providerconfig.Config) (needsSecondPass bool) {
	for i := range objects {
		if o := &objects[i]; o.Plan != nil {
			o.Config.Settings.AddObservations(o.Result.Observations)
			o.Result.Observations = nil
			needsSecondPass = needsSecondPass || o.Result.Provisional
		}
	}
	for _, c := range configs {
		if c.Settings != nil {
			c.Settings.ResolveSettings()
		}
	}
	return needsSecondPass
}

// forEachObject calls work concurrently for each managed object. Results are stored per object, so they are deterministic.
func forEachObject(ctx context.Context, objects []Object, work func(*translate.Translator, *Object)) {
	const chunkSize = 8
	chunks := slices.Collect(slices.Chunk(objects, chunkSize))
	parallel.RunWorkers(ctx, len(chunks), runtime.GOMAXPROCS(0), func() func(int) {
		var t translate.Translator
		return func(i int) {
			for j := range chunks[i] {
				if o := &chunks[i][j]; o.Config != nil {
					work(&t, o)
				}
			}
		}
	})
}

func (in *Input) translateObject(translator *translate.Translator, o *Object) {
	o.Plan, o.Result.Diags = o.Config.Target.GetPlanForVersion(o.State.Addr.Type, o.Address, o.State.SchemaVersion)
	if o.Plan == nil {
		return
	}
	o.Result = translator.TranslateObject(translate.Request{
		Object: o.State, Address: o.Address, Plan: o.Plan, Provider: o.Config.Settings, BareDynamics: in.State.UntypedDynamics,
		Files: in.Files, ProgramIsGenerated: in.ProgramIsGenerated,
		Configured: o.Arguments,
	})
}

// TranslateOutputs translates the root module's outputs. It returns nil if there are none.
func TranslateOutputs(state *tfstate.State, secrets *secretscan.Set) (secretjson.Text, diag.List) {
	if len(state.Outputs) == 0 {
		return nil, nil
	}
	translator := translate.Translator{SecretScanner: secrets.NewScanner()}
	var outputs secretjson.Object
	var all diag.List
	for _, output := range state.Outputs {
		value, diags := translator.TranslateOutput(output)
		all = append(all, diags...)
		if diags.FirstError() == nil {
			outputs.Add(output.Name, value)
		}
	}
	return outputs.Text(), all
}
