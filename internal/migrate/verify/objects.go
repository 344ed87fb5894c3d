package verify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/digest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/pulumicli"
)

// reimportRemedy is the remedy for an import of the wrong state.
const reimportRemedy = "To redo the import, run `pulumi stack rm --force --preserve-config` on the stack, which deletes no resource, " +
	"then `tfstate2pulumi import` with each of its checkpoints. Do not run `pulumi up` or `pulumi destroy` before that."

// Exporter exports a stack's state. Its errors wrap pulumicli.ErrNoStack if the stack does not exist.
type Exporter interface {
	Export(ctx context.Context) ([]byte, error)
	ExportWithSecrets(ctx context.Context) ([]byte, error)
}

// CheckImportedObjects checks only that stack contains the objects of target.Reports. It runs no program.
func CheckImportedObjects(ctx context.Context, stack Exporter, target Target, skipSourceCheck bool) ([]finding.Finding, error) {
	c := newVerification(target, nil)
	if imported, err := c.checkStoredObjects(ctx, stack, skipSourceCheck); !imported {
		return c.Findings, err
	}
	for _, urn := range slices.Sorted(maps.Keys(c.entries)) {
		if !c.urns[urn] {
			c.addFinding(finding.Finding{Code: report.CodeNotImported, Address: c.getAddress(urn), Cause: "The stack does not contain the resource.", Remedy: "Run `tfstate2pulumi import`."})
		}
	}
	return c.Findings, nil
}

// checkStoredObjects compares the stack's objects with those of the reports. It reports whether the stack exists and was read.
func (c *verification) checkStoredObjects(ctx context.Context, stack Exporter, skipSourceCheck bool) (imported bool, err error) {
	c.stored, err = readStack(ctx, stack)
	if errors.Is(err, pulumicli.ErrNoStack) {
		c.addFinding(finding.Finding{Code: report.CodeNotImported, Cause: "The backend has no such stack.", Remedy: "Run `tfstate2pulumi import`, or pass the correct --backend and --org."})
		return false, nil
	}
	if err != nil {
		return false, err
	}
	c.urns = map[string]bool{}
	unchecked := false
	for _, stored := range c.stored.Resources {
		c.urns[stored.URN] = true
		entry, converted := c.entries[stored.URN]
		switch {
		case !converted || stored.Delete:
		case entry.Digests.Object == "" && entry.Digests.Properties == nil:
			unchecked = true
		default:
			c.compareObject(entry, stored, skipSourceCheck)
		}
	}
	if unchecked {
		c.addFinding(finding.Finding{
			Severity: report.SeverityWarning, Code: report.CodeObjectsUnchecked, Cause: "An older release wrote the report, so it has no digests to compare with the stack's objects.",
			Remedy: "Convert again, and use the new report. Nothing needs to be imported again.",
		})
	}
	return true, nil
}

// readStack exports with plaintext secrets only if the stack has any, since Pulumi Cloud logs each such request.
func readStack(ctx context.Context, stack Exporter) (*checkpoint.Checkpoint, error) {
	read := func(export func(context.Context) ([]byte, error)) (*checkpoint.Checkpoint, error) {
		text, err := export(ctx)
		if err != nil {
			return nil, err
		}
		stored, err := checkpoint.Read(text, nil)
		if err != nil {
			return nil, fmt.Errorf("the stack's export cannot be used: %w", err)
		}
		return stored, nil
	}
	stored, err := read(stack.Export)
	if err != nil || !stored.Encrypted {
		return stored, err
	}
	return read(stack.ExportWithSecrets)
}

func (c *verification) compareObject(entry report.Resource, stored *graph.Resource, skipSourceCheck bool) {
	outputs, history := stored.Outputs.Parse(), stored.GetHistory()
	// A refresh assigns an ID to an object that was imported without one.
	isSame := digest.HashIdentity(stored.ID, outputs, entry.Digests.Properties).HasPrefix(entry.Digests.Object) ||
		history.Modified && !history.Created && digest.HashIdentity(graph.MissingID, outputs, entry.Digests.Properties).HasPrefix(entry.Digests.Object)
	switch {
	case history.Created && entry.Tainted:
		// Pulumi has replaced it, as Terraform would have.
	case !isSame && history.Created:
		c.addAllowableFinding(stored.URN, finding.Finding{
			Code: report.CodeOtherObject, Cause: "The stack contains an object that Pulumi created, not Terraform's. Unless Pulumi replaced Terraform's object, that object is unmanaged.",
			Remedy: "Compare the two objects, and keep one.",
		})
	case !isSame:
		c.unmatched[stored.URN] = true
		c.addFinding(finding.Finding{
			Code: report.CodeOtherObject, Address: entry.Address, Remedy: reimportRemedy,
			Cause: "The stack contains a different object with this URN: one from another workspace, or one that Terraform has replaced since.",
		})
	case !history.Modified && !digest.HashOutputs(outputs).HasPrefix(entry.Digests.Values):
		f := finding.Finding{
			Code: report.CodeStaleObject, Address: entry.Address, Remedy: reimportRemedy,
			Cause: "The resource's values in the stack differ from the converted ones: it was imported from another version of the state, or from an edited checkpoint.",
		}
		if skipSourceCheck {
			f.Severity = report.SeverityWarning
		} else {
			c.unmatched[stored.URN] = true
		}
		c.addFinding(f)
	}
}
