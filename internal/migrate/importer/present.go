package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/naming"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// isAlreadyImported reports whether destination contains every resource of the checkpoint.
// It returns an error if destination has a different object with the URN of one of them.
func (t *task) isAlreadyImported(ctx context.Context, destination *checkpoint.Checkpoint) (bool, error) {
	existing := naming.IndexByURN(destination.Resources)
	isStored := func(r *graph.Resource) bool { return r.Kind == graph.Custom && existing[r.URN] != nil }
	if !slices.ContainsFunc(t.checkpoint.Resources, isStored) {
		return false, nil
	}
	if destination.Encrypted {
		revealed, err := t.exportPlaintext(ctx)
		if err != nil {
			return false, err
		}
		existing = naming.IndexByURN(revealed.Resources)
	}
	missing, changed := 0, 0
	var conflicts []error
	var providers diag.List
	for _, r := range t.checkpoint.Resources {
		switch stored := existing[r.URN]; {
		case r.Delete, r.Kind == graph.Provider && stored == nil:
			// The first update deletes a deposed resource, and may rename a provider.
		case r.Kind == graph.Provider:
			naming.CheckProviderConflict(stored, r, &providers)
		case stored == nil:
			missing++
		case r.Kind != graph.Custom, r.Taint, stored.ID == r.ID && preview.EquivalentValues(stored.Outputs.Parse(), r.Outputs.Parse()):
		case stored.ID == r.ID && r.HasDistinctiveID():
			changed++
		default:
			// All passwords have the same ID, so only their values distinguish them.
			conflicts = append(conflicts, fmt.Errorf("the stack already contains a different object as %s. Exclude the converted one with `convert --exclude`, "+
				"rename it in a name map, or remove the stack's with `pulumi state delete`", r.URN))
		}
	}
	if changed > 0 {
		t.warnf(report.CodeStaleObject, "the stack already contains %d of these resources with different values, which are not overwritten", changed)
	}
	return missing == 0, errors.Join(wrapWithCode(report.CodeURNTaken, errors.Join(conflicts...)), t.collectDiagnostics(providers))
}

// exportPlaintext decrypts t.checkpoint, and returns the stack's export with plaintext secrets, since ciphertexts cannot be compared.
func (t *task) exportPlaintext(ctx context.Context) (*checkpoint.Checkpoint, error) {
	if err := t.decryptCheckpoint(nil); err != nil {
		return nil, err
	}
	export, err := t.stack.ExportWithSecrets(ctx)
	if err != nil {
		return nil, err
	}
	return checkpoint.Read(export, nil)
}
