package importer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/naming"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// computeReadBackDelay returns the delay between a write and its verification. A concurrent import on another machine that
// exported the stack before the write will overwrite it, after about as long as this import's writeDuration.
func computeReadBackDelay(writeDuration time.Duration) time.Duration {
	const minDelay, maxDelay = time.Second, 30 * time.Second
	return min(max(2*writeDuration, minDelay), maxDelay)
}

func (im *Importer) sleepWithContext(ctx context.Context, d time.Duration) {
	if im.Sleep != nil {
		im.Sleep(d)
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// verifyWrite exports the stack, and returns an error unless it contains every resource of written.
func (t *task) verifyWrite(ctx context.Context, written *checkpoint.Checkpoint) error {
	added := map[*graph.Resource]bool{}
	for _, r := range t.checkpoint.Resources {
		added[r] = true
	}
	stack, err := t.exportAfterWrite(ctx)
	if err != nil {
		return fmt.Errorf("the stack was written, but cannot be read back: %w. Import again to verify the write", err)
	}
	existing, own := naming.IndexByURN(stack.Resources), naming.IndexByURN(t.checkpoint.Resources)
	var missingURNs []string
	for _, r := range written.Resources {
		switch stored := existing[r.URN]; {
		case r.Delete:
		case stored == nil, stored.ID != r.ID,
			added[r] && isIdentifiedByValue(r) && !preview.EquivalentValues(stored.Outputs.Parse(), own[r.URN].Outputs.Parse()):
			missingURNs = append(missingURNs, r.URN)
		}
	}
	if missingURNs == nil {
		return nil
	}
	return fmt.Errorf("another process wrote to the stack concurrently, and the stack is missing %d of the resources that were written, such as %s. "+
		"Wait for the other import or update to finish, and import again", len(missingURNs), missingURNs[len(missingURNs)-1])
}

// isIdentifiedByValue reports whether only its values identify r, as for passwords, which all have the same ID.
func isIdentifiedByValue(r *graph.Resource) bool {
	return r.Kind == graph.Custom && !r.HasDistinctiveID()
}

// exportAfterWrite exports the stack, with plaintext secrets only if they must be compared.
func (t *task) exportAfterWrite(ctx context.Context) (*checkpoint.Checkpoint, error) {
	isIdentifiedBySecret := func(r *graph.Resource) bool { return isIdentifiedByValue(r) && (r.HasSecrets() || r.HasCiphertext()) }
	if slices.ContainsFunc(t.checkpoint.Resources, isIdentifiedBySecret) {
		return t.exportPlaintext(ctx)
	}
	stack, _, err := t.exportStack(ctx)
	return stack, err
}
