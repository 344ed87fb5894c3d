package load

import (
	"context"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/statesecrets"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// Read is a reference from a configuration to another state's outputs.
type Read struct {
	// Through is a data source's address, or "dependency" for Terragrunt's block.
	Through string
	// State identifies the state that is read, and Config the Terragrunt unit. Neither is set if the files do not specify it.
	State, Config string
	Outputs       []string
}

// Reads identifies the states that a conversion passes to Options.Configuration.Producers, and adds Terragrunt's dependencies.
func (in *Input) Reads(remotes []config.RemoteState) []Read {
	var reads []Read
	for _, remote := range remotes {
		read := Read{Through: remote.Address, Outputs: remote.Outputs}
		if spec, found := in.locateRemoteState(remote); found {
			read.State = source.GetStateKey(spec)
		}
		reads = append(reads, read)
	}
	for _, dependency := range in.dependencies {
		reads = append(reads, Read{Through: "dependency", Config: dependency})
	}
	return reads
}

func (in *Input) locateRemoteState(remote config.RemoteState) (location.Spec, bool) {
	spec, err := backend.BuildSpec(in.Options.Source.Config, remote.Backend, remote.Config, remote.Workspace)
	return spec, err == nil && !remote.Unevaluated
}

// readLocalProducers collects the secrets of the remote states that are local files. A conversion fetches no other state.
func (l *Loader) readLocalProducers(ctx context.Context, in *Input, remotes []config.RemoteState) config.Upstream {
	upstream := config.Upstream{Sensitive: map[string][]string{}}
	for _, remote := range remotes {
		spec, found := in.locateRemoteState(remote)
		if !found || remote.Backend != "local" || strings.Contains(spec.Location, "://") {
			continue
		}
		// An unreadable state is omitted from upstream.Checked, so its outputs are treated as secrets.
		data, err := l.ReadState(ctx, Source(spec))
		if err != nil {
			continue
		}
		state, diags := tfstate.Read(data, in.Options.StatePassphrase)
		if diags.FirstError() != nil {
			continue
		}
		mappings := mapping.UnwrapAll(slices.Concat(in.Options.Mappings, providers.Builtin()))
		for _, secret := range statesecrets.FindInOutputs(ctx, state, mappings) {
			upstream.Secrets = append(upstream.Secrets, config.Secret(secret))
		}
		upstream.Checked = append(upstream.Checked, remote.Address)
		upstream.Sensitive[remote.Address] = statesecrets.ListSensitiveOutputs(state)
	}
	return upstream
}
