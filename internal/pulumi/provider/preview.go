package provider

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// PreviewResult is a provider's response for one resource, or for its own configuration. Its messages may quote values.
type PreviewResult struct {
	// Step is the operation that the engine would perform if Failures is empty.
	preview.Step
	Failures []CheckFailure
	Warnings []string
}

// CheckFailure is an input that the provider rejects. Bridged providers name the property only in Reason.
type CheckFailure struct{ Property, Reason string }

// Configure parameterizes the process for pkg, and configures it with the inputs of the provider resource stored.
func (p *Process) Configure(ctx context.Context, pkg Package, stored *preview.State) (PreviewResult, error) {
	if pkg.Parameter != nil {
		value := &pulumirpc.ParameterizeRequest_ParametersValue{Name: pkg.Name, Version: pkg.Version, Value: pkg.Parameter}
		request := &pulumirpc.ParameterizeRequest{Parameters: &pulumirpc.ParameterizeRequest_Value{Value: value}}
		if _, err := invokeRPC(ctx, p, p.client.Parameterize, request); err != nil {
			return PreviewResult{}, err
		}
	}
	result, settings, err := p.checkSettings(ctx, stored)
	if err != nil || result.Failures != nil {
		return result, err
	}
	variables := map[string]string{}
	for name, value := range settings.GetFields() {
		if name != "version" {
			variables[pkg.Name+":config:"+name] = formatConfigVariable(value)
		}
	}
	configured, err := invokeRPC(ctx, p, p.client.Configure, &pulumirpc.ConfigureRequest{
		Variables: variables, Args: settings, AcceptSecrets: true, AcceptResources: true, SendsOldInputs: true, SendsOldInputsToDelete: true,
	})
	p.acceptSecrets = configured.GetAcceptSecrets()
	result.Warnings = slices.Concat(p.engine.drainWarnings(stored.URN), p.engine.drainWarnings(""))
	return result, err
}

// checkSettings calls CheckConfig and DiffConfig. It also returns the checked settings, which include the provider's defaults.
func (p *Process) checkSettings(ctx context.Context, stored *preview.State) (PreviewResult, *structpb.Struct, error) {
	old := p.encodeStruct(stored.Inputs.Node)
	delete(old.Fields, engineInputsKey)
	checked, err := invokeRPC(ctx, p, p.client.CheckConfig, newCheckRequest(stored, old, old))
	if errors.Is(err, errUnimplemented) {
		checked, err = &pulumirpc.CheckResponse{Inputs: old}, nil
	}
	if err != nil || len(checked.GetFailures()) > 0 {
		return PreviewResult{Failures: listCheckFailures(checked)}, nil, err
	}
	settings := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	maps.Copy(settings.Fields, checked.GetInputs().GetFields())
	if version := old.Fields["version"]; version != nil {
		settings.Fields["version"] = version
	}
	request := newDiffRequest(stored, old, old, settings)
	diff, err := invokeRPC(ctx, p, p.client.DiffConfig, request)
	if errors.Is(err, errUnimplemented) {
		err = nil
	}
	return PreviewResult{Step: deriveStep(stored, request, diff)}, settings, err
}

// Preview calls Check and Diff for a resource, assuming that the program specifies the inputs in stored.
func (p *Process) Preview(ctx context.Context, stored *preview.State) (PreviewResult, error) {
	old := p.encodeStruct(stored.Inputs.Node)
	checked, err := invokeRPC(ctx, p, p.client.Check, newCheckRequest(stored, old, p.encodeStruct(removeDefaultsKeys(stored.Inputs.Node))))
	result := PreviewResult{Failures: listCheckFailures(checked)}
	if err == nil && result.Failures == nil {
		request := newDiffRequest(stored, old, p.encodeStruct(stored.Outputs.Node), checked.GetInputs())
		var diff *pulumirpc.DiffResponse
		diff, err = invokeRPC(ctx, p, p.client.Diff, request)
		result.Step = deriveStep(stored, request, diff)
	}
	result.Warnings = p.engine.drainWarnings(stored.URN)
	return result, err
}

func newCheckRequest(stored *preview.State, old, desired *structpb.Struct) *pulumirpc.CheckRequest {
	seed := sha256.Sum256([]byte(stored.URN))
	return &pulumirpc.CheckRequest{
		Urn: stored.URN, Name: resource.URN(stored.URN).Name(), Type: stored.Type, Olds: old, News: desired, RandomSeed: seed[:],
	}
}

func newDiffRequest(stored *preview.State, old, outputs, desired *structpb.Struct) *pulumirpc.DiffRequest {
	return &pulumirpc.DiffRequest{
		Id: stored.ID, Urn: stored.URN, Name: resource.URN(stored.URN).Name(), Type: stored.Type,
		OldInputs: old, Olds: outputs, News: desired, IgnoreChanges: stored.IgnoreChanges,
	}
}

func listCheckFailures(checked *pulumirpc.CheckResponse) []CheckFailure {
	var failures []CheckFailure
	for _, failure := range checked.GetFailures() {
		failures = append(failures, CheckFailure{failure.GetProperty(), failure.GetReason()})
	}
	return failures
}

// deriveStep derives the operation from diff. Like the engine, it compares the inputs itself if the provider returns DIFF_UNKNOWN.
func deriveStep(stored *preview.State, request *pulumirpc.DiffRequest, diff *pulumirpc.DiffResponse) preview.Step {
	desired := *stored
	desired.Inputs.Node = decodeStruct(request.GetNews())
	step := preview.Step{Op: preview.Same, URN: stored.URN, Old: stored, New: &desired}
	switch diff.GetChanges() {
	case pulumirpc.DiffResponse_DIFF_NONE:
	case pulumirpc.DiffResponse_DIFF_SOME:
		step.Op, step.Diffs, step.Keys = preview.Update, slices.Sorted(slices.Values(diff.GetDiffs())), slices.Sorted(slices.Values(diff.GetReplaces()))
		if step.Keys != nil {
			step.Op = preview.Replace
		}
	default:
		if step.Diffs = listChangedProperties(request.GetOldInputs(), request.GetNews(), stored.IgnoreChanges); step.Diffs != nil {
			step.Op = preview.Update
		}
	}
	return step
}

func listChangedProperties(old, desired *structpb.Struct, ignored []string) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(old.GetFields())), maps.Keys(desired.GetFields()))
	slices.Sort(names)
	var changed []string
	for _, name := range slices.Compact(names) {
		isInternal := resource.IsInternalPropertyKey(resource.PropertyKey(name))
		if !isInternal && !slices.Contains(ignored, name) && !proto.Equal(old.GetFields()[name], desired.GetFields()[name]) {
			changed = append(changed, name)
		}
	}
	return changed
}

// formatConfigVariable formats value for ConfigureRequest.Variables, which older plugins read.
func formatConfigVariable(value *structpb.Value) string {
	node := secretjson.UnwrapSecret(decodeValue(value))
	if node.Kind == jsontree.String {
		return node.Text()
	}
	return string(node.AppendTo(nil))
}
