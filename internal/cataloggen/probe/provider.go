package probe

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin5"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfplugin"
)

// A call that exceeds callTimeout fails the run, because continuing would make the catalog depend on the machine's load.
const callTimeout = 2 * time.Minute

var (
	errCrashed  = errors.New("the provider crashed")
	errRejected = errors.New("the provider rejected the plan request")
)

// Provider is a provider binary. The first call starts its process, and the call after a crash restarts it.
// Calls must not overlap, so that a crash is attributable to one call.
type Provider struct {
	binary string
	env    []string
	// config is sent to every new process, once it is set.
	config *tfplugin5.DynamicValue

	process *tfplugin.Process
	// Timeout bounds each resource request.
	Timeout time.Duration
	// Crashes lists the resource types of the calls during which the process crashed.
	Crashes []string
}

// NewProvider returns the provider in the given binary, which will run with exactly env.
func NewProvider(binary string, env []string) *Provider {
	return &Provider{binary: binary, env: env, Timeout: callTimeout}
}

// Close stops the provider's process.
func (p *Provider) Close() {
	if p.process != nil {
		p.process.Stop()
		p.process = nil
	}
}

func (p *Provider) start(ctx context.Context) (err error) {
	if p.process, err = tfplugin.Start(context.WithoutCancel(ctx), p.binary, p.env); err != nil || p.config == nil {
		return err
	}
	request, response := &tfplugin5.Configure_Request{TerraformVersion: "1.11.0", Config: p.config}, new(tfplugin5.Configure_Response)
	if err := p.process.Call(ctx, tfplugin.Configure, request, response); err != nil {
		return err
	}
	if problems := filterErrors(response.GetDiagnostics()); len(problems) > 0 {
		return fmt.Errorf("the provider rejects its configuration: %s", problems[0].text)
	}
	return nil
}

// call runs one request for tfType, with config encoded for the wire.
func (p *Provider) call(ctx context.Context, tfType string, config cty.Value,
	request func(context.Context, *tfplugin5.DynamicValue) error,
) error {
	ctx, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	encoded, err := encodeValue(config)
	if err != nil {
		return err
	}
	if p.process == nil {
		if err := p.start(ctx); err != nil {
			return err
		}
	}
	err = request(ctx, encoded)
	if status.Code(err) == codes.Unavailable {
		p.Close()
		p.Crashes = insertSorted(p.Crashes, tfType)
		return errCrashed
	}
	return err
}

// configure restarts the provider with a configuration.
func (p *Provider) configure(ctx context.Context, config cty.Value) (err error) {
	if p.config, err = encodeValue(config); err != nil {
		return err
	}
	p.Close()
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return p.start(ctx)
}

// validateResource returns the errors that the provider finds in a resource's configuration.
func (p *Provider) validateResource(ctx context.Context, tfType string, config cty.Value) (found []diagnostic, err error) {
	err = p.call(ctx, tfType, config, func(ctx context.Context, encoded *tfplugin5.DynamicValue) error {
		response := new(tfplugin5.ValidateResourceTypeConfig_Response)
		err := p.process.Call(ctx, tfplugin.Validate, &tfplugin5.ValidateResourceTypeConfig_Request{
			TypeName:           tfType,
			Config:             encoded,
			ClientCapabilities: &tfplugin5.ClientCapabilities{WriteOnlyAttributesAllowed: true},
		}, response)
		found = filterErrors(response.GetDiagnostics())
		return err
	})
	return found, err
}

// plan is a provider's response to a plan request.
type plan struct {
	state cty.Value
	// replacing are the attributes whose change replaces the resource.
	replacing []namePath
}

// planResource returns the provider's plan for config. prior is the prior state, or null for a new resource.
func (p *Provider) planResource(ctx context.Context, tfType string, prior, config cty.Value) (plan, error) {
	return p.planProposed(ctx, tfType, prior, config, config)
}

// getImportError returns the provider's error message for importing a malformed ID.
func (p *Provider) getImportError(ctx context.Context, tfType string) string {
	response := new(tfplugin5.ImportResourceState_Response)
	err := p.call(ctx, tfType, null, func(ctx context.Context, _ *tfplugin5.DynamicValue) error {
		return p.process.Call(ctx, tfplugin.Import, &tfplugin5.ImportResourceState_Request{TypeName: tfType, Id: "/made-up"}, response)
	})
	if problems := filterErrors(response.GetDiagnostics()); err == nil && problems != nil {
		return problems[0].text
	}
	return ""
}

func (p *Provider) planProposed(ctx context.Context, tfType string, prior, proposed, config cty.Value) (plan, error) {
	none := plan{state: null}
	proposedState, err := encodeValue(proposed)
	if err != nil {
		return none, err
	}
	priorState, err := encodeValue(prior)
	if err != nil {
		return none, err
	}
	response := new(tfplugin5.PlanResourceChange_Response)
	err = p.call(ctx, tfType, config, func(ctx context.Context, encoded *tfplugin5.DynamicValue) error {
		return p.process.Call(ctx, tfplugin.Plan, &tfplugin5.PlanResourceChange_Request{
			TypeName: tfType, PriorState: priorState, ProposedNewState: proposedState, Config: encoded,
		}, response)
	})
	if err != nil {
		return none, err
	}
	if problems := filterErrors(response.GetDiagnostics()); len(problems) > 0 {
		return none, fmt.Errorf("%w: %s", errRejected, problems[0].text)
	}
	var planned plan
	for _, path := range response.GetRequiresReplace() {
		planned.replacing = append(planned.replacing, newNamePath(path))
	}
	planned.state, err = decodeValue(response.GetPlannedState())
	return planned, err
}

func encodeValue(v cty.Value) (*tfplugin5.DynamicValue, error) {
	packed, err := msgpack.Marshal(v, v.Type())
	return &tfplugin5.DynamicValue{Msgpack: packed}, err
}

func decodeValue(v *tfplugin5.DynamicValue) (cty.Value, error) {
	form, err := msgpack.ImpliedType(v.GetMsgpack())
	if err != nil {
		return cty.NilVal, err
	}
	return msgpack.Unmarshal(v.GetMsgpack(), form)
}
