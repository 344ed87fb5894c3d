package batch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/statesecrets"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// readerTypes are the data sources that read another state's outputs.
var readerTypes = []string{"terraform_remote_state", "tfe_outputs"}

// producerIndex contains the secrets in the outputs of all rows, selected or not. A consumer is checked against all of them:
// its configuration may not specify which state it reads, and a secret can propagate through several states.
type producerIndex struct {
	run  *Run
	rows []Row

	once       sync.Once
	secrets    *secretscan.Set
	unreadable []unreadableRow
	// sensitiveOutputs contains the names of each readable row's sensitive outputs, keyed by StateRead.State.
	sensitiveOutputs map[string][]string
}

type unreadableRow struct {
	row *Row
	// state identifies the row's state, like StateRead.State.
	state string
	err   error
}

// extendUpstream adds to upstream the secrets of other rows that in.State contains, and a warning for rows that could not be read.
func (p *producerIndex) extendUpstream(ctx context.Context, upstream config.Upstream, in *load.Input, reads []load.Read) config.Upstream {
	if len(reads) == 0 && !mayHaveReaders(in.State) {
		return upstream
	}
	// The conversion reports any error in the state.
	state, _ := tfstate.Read(in.State, in.Options.StatePassphrase)
	isReader := func(o tfstate.Object) bool { return o.Addr.Data && slices.Contains(readerTypes, o.Addr.Type) }
	if len(reads) == 0 && !slices.ContainsFunc(state.Objects, isReader) {
		return upstream
	}
	p.once.Do(func() { p.readAllRows(ctx) })
	for _, secret := range statesecrets.FindInState(p.secrets, state) {
		upstream.Secrets = append(upstream.Secrets, config.Secret(secret))
	}
	if upstream.Sensitive == nil {
		upstream.Sensitive = map[string][]string{}
	}
	for _, read := range reads {
		if sensitive, found := p.sensitiveOutputs[read.State]; found {
			upstream.Sensitive[read.Through] = sensitive
			upstream.Checked = append(upstream.Checked, read.Through)
		}
	}
	upstream.Diagnostics = append(upstream.Diagnostics, p.checkUnreadableRows(reads)...)
	return upstream
}

// mayHaveReaders avoids a second parse for most states. It is true for a compressed or encrypted state, which cannot be searched as text.
func mayHaveReaders(state []byte) bool {
	has := func(text string) bool { return bytes.Contains(state, []byte(text)) }
	isReadable := !tfstate.IsCompressed(state) && has(`"resources"`) && !has(`"encrypted_data"`)
	return !isReadable || slices.ContainsFunc(readerTypes, has)
}

func (p *producerIndex) readAllRows(ctx context.Context) {
	secrets, errs := make([][]secretscan.Secret, len(p.rows)), make([]error, len(p.rows))
	sensitive := make([][]string, len(p.rows))
	parallel.ForEach(ctx, len(p.rows), p.run.Parallel, func(i int) { secrets[i], sensitive[i], errs[i] = p.readOutputSecrets(ctx, &p.rows[i]) })
	p.secrets = secretscan.New(slices.Concat(secrets...))
	p.sensitiveOutputs = map[string][]string{}
	for i, err := range errs {
		row := &p.rows[i]
		state := source.GetStateKey(location.Spec(p.run.buildSpec(row).Source))
		if err != nil {
			p.unreadable = append(p.unreadable, unreadableRow{row, state, err})
		} else if state != "" {
			p.sensitiveOutputs[state] = sensitive[i]
		}
	}
}

// readOutputSecrets returns the secrets in the outputs of row, and the names of its sensitive outputs.
func (p *producerIndex) readOutputSecrets(ctx context.Context, row *Row) ([]secretscan.Secret, []string, error) {
	if row.discoveryErr != nil {
		return nil, nil, row.discoveryErr
	}
	loader, spec := p.run.Loader, p.run.buildSpec(row)
	data, err := loader.ReadState(ctx, spec.Source)
	if err != nil {
		return nil, nil, err
	}
	state, diags := tfstate.Read(data, loader.StatePassphrase)
	if problem := diags.FirstError(); problem != nil {
		return nil, nil, errors.New(problem.Message)
	}
	// The row's own conversion reports a mapping that fails to load. Here it only reduces the set of detected secrets.
	mappings, _ := loader.LoadMappings(ctx, spec.Mappings, spec.Plugins)
	secrets := statesecrets.FindInOutputs(ctx, state, mapping.UnwrapAll(slices.Concat(mappings, providers.Builtin())))
	return secrets, statesecrets.ListSensitiveOutputs(state), nil
}

// checkUnreadableRows warns if reads may refer to a state that could not be scanned for secrets.
func (p *producerIndex) checkUnreadableRows(reads []load.Read) diag.List {
	missed := slices.DeleteFunc(slices.Clone(p.unreadable), func(u unreadableRow) bool {
		return len(reads) > 0 && !slices.ContainsFunc(reads, u.mayMatchRead)
	})
	if len(missed) == 0 {
		return nil
	}
	states := "the state of " + missed[0].row.String()
	if len(missed) > 1 {
		states += fmt.Sprintf(" and %d more", len(missed)-1)
	}
	var diags diag.List
	diags.Warnf(report.CodeProducerUnreadable, "", "The stack may read outputs of %s, which cannot be read: %s. "+
		"Secrets from that state may be stored as plaintext. Make that state readable, and run the batch again.",
		states, strings.TrimSuffix(missed[0].err.Error(), "."))
	return diags
}

func (u unreadableRow) mayMatchRead(read load.Read) bool {
	// If the configuration does not identify the state, any row may match.
	return read.State == "" || read.State == u.state || u.row.discoveryErr != nil
}
