// Package convert converts Terraform or OpenTofu state into a Pulumi checkpoint
// whose first preview shows no changes.
//
// [Convert] does no I/O: it takes the bytes of a state, and its [Result] writes
// the checkpoint for `pulumi stack import`. Package load gets both of its arguments
// from a Terraform directory, as the command does.
package convert

import (
	"context"
	"errors"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/objects"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/providerconfig"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/statesecrets"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// ErrFailed reports a state that could not be converted. The report lists every problem.
var ErrFailed = errors.New("the state cannot be converted")

// Convert converts state. The Result is never nil, so a failed conversion has a report too. The error wraps ErrFailed, or is ctx.Err().
func Convert(ctx context.Context, state []byte, opts Options) (*Result, error) {
	r := runConversion(ctx, state, opts)
	if err := ctx.Err(); err != nil {
		r.stack = nil
		return r, err
	}
	if r.stack == nil {
		return r, r.newFailureError()
	}
	return r, nil
}

// runConversion continues after errors, so that one run reports all of them.
func runConversion(ctx context.Context, data []byte, opts Options) *Result {
	problems := diagnosticCollector{partial: opts.Partial}
	problems.add(opts.Diagnostics)
	if problems.hasFatalError() {
		return &Result{opts: opts, state: new(tfstate.State), diagnostics: problems}
	}
	request, diags := readOptions(opts)
	problems.add(diags)
	state, diags := readState(data, opts.StatePassphrase)
	problems.add(diags)
	exclusions, diags := selectObjects(state.Objects, opts.Include, opts.Exclude)
	problems.add(diags)

	targets := request.newTargetChooser()
	secrets := statesecrets.FindAll(ctx, state, request.listMappings())
	files := request.evaluateConfiguration(ctx, state, targets, secrets)
	problems.add(slices.Concat(files.Diagnostics, files.upstream.Diagnostics))
	configs, diags := providerconfig.Configure(request.buildProviderInput(state, targets, files))
	problems.add(diags)
	secrets = slices.Concat(secrets, files.Secrets, files.listProducerSecrets())
	translated := objects.Translate(ctx, objects.Input{
		State: state, Configs: configs, Secrets: secrets, Arguments: files.GetArguments,
		Files: newLocalFiles(request.Configuration.Source, opts.ProgramDir), ProgramIsGenerated: opts.ProgramDir != "",
	})
	instances := newInstances(translated.Objects, exclusions, files)

	r := &Result{opts: request.Options, state: state, instances: instances, secrets: translated.Secrets}
	if ctx.Err() == nil {
		for i := range instances {
			problems.addForInstance(&instances[i], instances[i].collectDiagnostics())
		}
		objects.ReportNewerProviders(iterateConvertedObjects(instances))
		problems.add(warnOfInferredInputs(instances))
		outputs, diags := objects.TranslateOutputs(state, translated.Secrets)
		problems.add(diags)
		b := stackBuilder{request: request, calls: files.Modules, configs: configs.All, targets: targets.ListTargets(), outputs: outputs}
		b.files, b.secrets = files, translated.Secrets
		r.stack, r.matchedNameMap = b.buildStack(ctx, instances, &problems)
	}
	problems.suppressNonActionable(files, opts.ProgramDir != "")
	redactSecrets(problems.list, instances, translated.Secrets, secrets)
	files.Ranges.Annotate(problems.list)
	r.diagnostics, r.blockRanges = problems, files.Ranges
	return r
}

func readState(data []byte, passphrase string) (*tfstate.State, diag.List) {
	state, diags := tfstate.Read(data, passphrase)
	isManaged := func(o tfstate.Object) bool { return !o.Addr.Data }
	switch {
	case diags.FirstError() != nil || slices.ContainsFunc(state.Objects, isManaged):
	case len(state.Objects)+len(state.Outputs) > 0:
		diags.Warnf(report.CodeNoResources, "", "The state has no managed resources, so the stack gets its outputs only.")
	default:
		diags.Errorf(report.CodeEmptyState, "", "The state has no resources. If you expected some, the state may belong to another workspace, "+
			"or be under another key of the backend: check with `tofu workspace list` and `tofu state list`.")
	}
	return state, diags
}
