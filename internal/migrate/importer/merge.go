package importer

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/naming"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

func (t *task) readCheckpoint() (err error) {
	if t.data, err = fileio.ReadFile(t.File); err != nil {
		return err
	}
	if t.SHA256 != "" && fmt.Sprintf("%x", sha256.Sum256(t.data)) != t.SHA256 {
		return fmt.Errorf("%s is not the file that the summary lists: it was edited, or a later batch was interrupted. Run the batch again", t.File)
	}
	if t.checkpoint, err = checkpoint.Read(t.data, nil); err == nil && len(t.checkpoint.Resources) == 0 {
		err = errors.New("the checkpoint has no resources")
	}
	if err != nil {
		return fmt.Errorf("%s cannot be imported: %w. Specify a file that `convert --out` wrote, or a batch's output directory", t.File, err)
	}
	t.encrypted, t.manager = t.checkpoint.Encrypted, t.checkpoint.Manager
	urn := resource.URN(t.checkpoint.Resources[0].URN)
	t.Project, t.Stack = string(urn.Project()), string(urn.Stack())
	if _, err := tokens.ParseStackName(t.Stack); err != nil || strings.HasPrefix(t.Stack, "-") || tokens.ValidateProjectName(t.Project) != nil {
		return fmt.Errorf("%s is for the stack %q, which is not a valid name. Convert again with a valid name", t.File, t.Project+"/"+t.Stack)
	}
	if name := (batch.Name{Project: t.Project, Stack: t.Stack}); t.Reported != (batch.Name{}) && t.Reported != name {
		return fmt.Errorf("%s is for %s, but its report is for %s. Specify the matching report with --report", t.File, name, t.Reported)
	}
	if t.Fingerprint != "" && t.Fingerprint != t.checkpoint.ComputeFingerprint() && !t.SkipSourceCheck {
		return fmt.Errorf("%s is not the checkpoint that its report describes, so it may come from an older state. Convert again; "+
			"or, if you have edited it, pass --skip-source-check", t.File)
	}
	t.extractBaseResources()
	return nil
}

// reparseCheckpoint parses t.data again, since a merge mutates t.checkpoint.
func (t *task) reparseCheckpoint(decrypt checkpoint.Cipher) error {
	read, err := checkpoint.Read(t.data, decrypt)
	if err != nil {
		return fmt.Errorf("%s cannot be imported: %w", t.File, err)
	}
	t.checkpoint = read
	t.extractBaseResources()
	return nil
}

// countResources counts the resources of c, except the root resource that an empty `pulumi up` creates.
func countResources(c *checkpoint.Checkpoint) int {
	return len(slices.DeleteFunc(slices.Clone(c.Resources), func(r *graph.Resource) bool { return r.Kind == graph.Stack }))
}

// mergeCheckpoint returns destination with the item's resources added.
func (t *task) mergeCheckpoint(destination *checkpoint.Checkpoint) (merged *checkpoint.Checkpoint, err error) {
	if err := t.decryptCheckpoint(destination.Manager); err != nil {
		return nil, err
	}
	if err := t.relinkBase(destination); err != nil {
		return nil, err
	}
	// Merge conflicts are reported first, so that --merge is not suggested where it would fail.
	resources, diags := naming.MergeResources(destination.Resources, t.checkpoint.Resources, graph.FormatURNPrefix(t.Project, t.Stack), mapping.UnwrapAll(providers.Builtin()).ListStatelessPackages())
	if err := t.collectDiagnostics(diags); err != nil {
		return nil, err
	}
	if stored := countResources(destination); stored > 0 && !t.Merge && !t.matchesBase(destination) {
		return nil, fmt.Errorf("the stack already contains %d resources. Pass --merge to add to them, or convert for another stack. "+
			"To redo an import, first run `pulumi stack rm --force --preserve-config`, which deletes no resource", stored)
	}
	if !isSameManager(t.manager, destination.Manager) && slices.ContainsFunc(resources[len(destination.Resources):], (*graph.Resource).HasCiphertext) {
		return nil, errOtherKey
	}
	naming.LinkByValue(resources, len(destination.Resources))
	merged = destination.MergeFeatures(t.checkpoint)
	merged.Resources, _ = naming.SortTopologically(resources)
	if err := merged.VerifyIntegrity(); err != nil {
		return nil, fmt.Errorf("the merged stack would fail Pulumi's integrity check: %w", err)
	}
	if merged.Manager, err = t.resolveStackManager(destination); err != nil {
		return nil, err
	}
	if merged.Manager == nil && merged.HasSecrets() {
		return nil, errors.New("the stack has no secrets manager. Configure one with `pulumi stack change-secrets-provider`")
	}
	return merged, t.requireServiceSecrets(merged, merged.Manager != nil && merged.Manager.Type == checkpoint.ServiceManagerType)
}

// collectDiagnostics records the warnings in diags, and returns its errors joined.
func (t *task) collectDiagnostics(diags diag.List) error {
	var problems []error
	for _, d := range diags {
		code, message := report.Code(d.Code), strings.TrimSuffix(d.Message, ".")
		if d.Severity == report.SeverityError {
			problems = append(problems, wrapWithCode(code, errors.New(message)))
		} else {
			t.warnf(code, "%s: %s", d.Address, message)
		}
	}
	return errors.Join(problems...)
}

// saveExport writes export beside the checkpoint, as a backup of the stack.
func (t *task) saveExport(export []byte) error {
	stem := cmp.Or(strings.TrimSuffix(strings.TrimSuffix(t.File, batch.CheckpointSuffix), ".json"), t.File)
	path := stem + ".before-" + time.Now().UTC().Format("20060102T150405.000Z") + ".json"
	if err := fileio.WriteAtomic(path, export); err != nil {
		return fmt.Errorf("the stack was not changed, since its export cannot be saved: %w", err)
	}
	t.Saved = append(t.Saved, path)
	return nil
}
