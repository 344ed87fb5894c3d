package source

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

func (t *treeWalker) newStandaloneCandidate(dir, path string) candidate {
	p := location.Location{Scheme: location.SchemeFile, Path: path}
	p.Workspace = p.InferWorkspace()
	return candidate{location: p, relativeDir: t.buildRelativeDir(dir, filepath.Base(path)), standalone: true}
}

// findDirectoryStates returns the states of f's backend, and the standalone state files in f.
func (t *treeWalker) findDirectoryStates(ctx context.Context, f directoryInfo) []candidate {
	if reason := t.getSharedConfigReason(f); reason != "" {
		t.recordSkipf(report.CodeSharedConfiguration, f.dir, "%s", reason)
		return nil
	}
	b, err := backend.Backend{}, f.err
	if err == nil {
		b, err = t.resolver.resolveBackend(ctx, f.dir, t.getDataDir(f.dir))
	}
	// A template that renders may also have been applied, so its backend is searched.
	if err != nil && t.isTemplate(f) {
		t.recordSkipf(report.CodeStackTemplate, f.dir, templateReason)
		return nil
	}
	var candidates []candidate
	if err == nil {
		candidates, err = t.listBackendStates(ctx, b, f)
	}
	if err != nil {
		candidates = []candidate{{location: location.Location{Scheme: location.SchemeFile, Path: f.dir}, err: err}}
	}
	for i := range candidates {
		candidates[i].relativeDir = t.buildRelativeDir(f.dir, location.StateFile)
	}
	for _, path := range f.stateFiles {
		isBackendState := slices.ContainsFunc(candidates, func(c candidate) bool { return c.location.Path == path })
		switch {
		case isBackendState:
		case err != nil:
			t.recordSkipf(report.CodeStaleState, path, "The file may be stale, because the directory's backend could not be used. "+
				"If the file is current, add it to a manifest.")
		case b.Kind != backend.Local, filepath.Base(path) == location.StateFile && b.Config.FilterByName("path", "workspace_dir") != nil:
			t.recordSkipf(report.CodeStaleState, path, "The directory's %s backend stores its state in another location.", b.Kind)
		default:
			candidates = append(candidates, t.newStandaloneCandidate(f.dir, path))
		}
	}
	for i := range candidates {
		if f.hasConfig || f.isUnit {
			candidates[i].config = f.dir
		} else {
			candidates[i].standalone = !f.hasRecord
		}
	}
	return candidates
}

// getSharedConfigReason returns the reason why f is only shared configuration for Terragrunt units, or "".
func (t *treeWalker) getSharedConfigReason(f directoryInfo) string {
	if f.hasRecord || f.stateFiles != nil || f.err != nil {
		return ""
	}
	// Includes do not nest, so a file that includes another is a unit itself.
	if f.isUnit && f.hasDescendantUnits && !f.hasConfig && !terragrunt.HasBlock(terragrunt.FindUnitFile(f.dir), "include") {
		return "The directory's terragrunt.hcl appears to be a shared file that the units in its subdirectories include."
	}
	if !f.isUnit && t.hasUnits {
		if d, err := backend.ReadDeclaration(f.dir); err == nil && d.IsRemote() && d.AllLiteral && len(d.Literals) == 0 {
			return "The directory is a module whose empty backend block Terragrunt configures."
		}
	}
	return ""
}

// listBackendStates returns every workspace of b that has a state.
func (t *treeWalker) listBackendStates(ctx context.Context, b backend.Backend, f directoryInfo) (candidates []candidate, err error) {
	root, err := b.ResolveRoot()
	if err != nil {
		return nil, err
	}
	selected := backend.ReadSelectedWorkspace(t.getDataDir(f.dir))
	if f.isUnit {
		// Every workspace is listed, so an unknown selection can be ignored.
		workspace, _ := t.resolver.Units.ResolveWorkspace(ctx, f.dir, t.getDataDir(f.dir))
		selected = location.NormalizeWorkspace(workspace)
	}
	switch {
	case root.Scheme == location.SchemeFile:
		for _, p := range backend.ListLocalStates(b) {
			candidates = append(candidates, candidate{location: p})
		}
		if !f.isUnit && !f.hasRecord && len(b.Config) == 0 {
			// A directory with .tf files but no state or backend is usually a module, so it is skipped without a note.
			return candidates, nil
		}
	case root.IsHTTP():
		candidates = []candidate{{location: root}}
	case root.Scheme == location.SchemeTFE:
		candidates, err = t.listHCPWorkspaces(ctx, b, root, selected)
	default:
		candidates, err = t.listBucketWorkspaces(ctx, root.WithAWSIdentity(t.query.Profile, t.query.Role), selected)
	}
	for i := range candidates {
		c := &candidates[i]
		c.warnings = append(c.warnings, t.resolver.Units.ListWarnings(f.dir, c.location)...)
	}
	switch {
	case err != nil || candidates != nil:
	case t.isTemplate(f):
		t.recordSkipf(report.CodeStackTemplate, f.dir, templateReason)
	default:
		t.recordSkipf(report.CodeNoState, f.dir, "The backend has no state at %s, so the configuration was never applied.", root.FormatAddress())
	}
	return candidates, err
}
