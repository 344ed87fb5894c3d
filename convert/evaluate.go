package convert

import (
	"context"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/configured"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// evaluation is the result of evaluating the Terraform files and the remote states that they read.
type evaluation struct {
	*configured.EvaluatedConfig
	upstream config.Upstream
}

func (r *request) evaluateConfiguration(ctx context.Context, state *tfstate.State, targets *target.Resolver, stateSecrets []secretscan.Secret) evaluation {
	in := configured.Input{State: state, Stack: r.Stack, Targets: targets, Mappings: r.listMappings(), StateSecrets: stateSecrets}
	// An existing program determines which of its inputs are secret.
	in.GeneratesProgram = r.ProgramDir != "" || r.Language != ""
	// Skip the files if the state is unreadable, because every resource would be reported as missing.
	if len(state.Objects)+len(state.Outputs) > 0 {
		in.Source = r.Configuration.Source
	}
	e := evaluation{EvaluatedConfig: configured.Evaluate(ctx, in)}
	if r.Configuration.Producers != nil {
		e.upstream = r.Configuration.Producers(ctx, e.RemoteStates)
	}
	return e
}

// isProducerKnown reports whether the state of the data source at address was read, so that all its secrets are known.
func (e evaluation) isProducerKnown(address string) bool {
	return slices.Contains(e.upstream.Checked, address)
}

func (e evaluation) listProducerSecrets() []secretscan.Secret {
	secrets := make([]secretscan.Secret, len(e.upstream.Secrets))
	for i, secret := range e.upstream.Secrets {
		secrets[i] = secretscan.Secret(secret)
	}
	return secrets
}
