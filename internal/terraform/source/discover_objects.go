package source

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// Backends accept any key, so objects with generic extensions are classified by their first bytes.
const (
	sniffLength       = 512
	maxSniffedObjects = 2000
)

var (
	genericExtensions  = []string{"", ".json", ".state", ".tf"}
	statePrefixPattern = regexp.MustCompile(`^\s*\{\s*"(version"\s*:\s*\d+\s*,\s*"(terraform_version|serial)"|` +
		`serial"\s*:\s*\d+\s*,\s*"lineage")`)
)

// listKeys returns the sorted keys under prefix in p's bucket.
func (d *discovery) listKeys(ctx context.Context, p location.Location, prefix string) ([]string, error) {
	return d.listings.GetRetryable(ctx, p.GetClientKey()+prefix, func() ([]string, error) { return d.clients.ListKeys(ctx, p, prefix) })
}

// findBucketStates returns the states under the prefix root, with all their workspaces.
func (d *discovery) findBucketStates(ctx context.Context, root location.Location) ([]candidate, error) {
	if prefix := d.query.WorkspacePrefix; prefix != "" && location.FormatDirectoryPrefix(prefix) != location.EnvMarker+"/" {
		root = root.WithOption(location.OptionWorkspacePrefix, strings.Trim(prefix, "/"))
	}
	locations, err := d.listObjects(ctx, root)
	if err != nil {
		return nil, err
	}
	var candidates []candidate
	var unclassified []location.Location
	for _, p := range locations {
		key, _ := p.SplitWorkspace()
		switch file := path.Base(key); {
		case strings.HasSuffix(p.Path, "/"), strings.HasSuffix(p.Path, location.LockSuffix):
		case getBackupReason(file) != "" && (p.Scheme != location.SchemeGCS || !strings.HasSuffix(file, location.StateSuffix)):
			d.recordSkipf(report.CodeBackup, p.FormatAddress(), "%s", getBackupReason(file))
		case slices.ContainsFunc(strings.Split(key, "/"), terragrunt.IsCacheDir):
			d.recordSkipf(report.CodeCachedCopy, p.FormatAddress(), "The object is in an uploaded copy of a working directory.")
		case strings.HasSuffix(file, location.StateSuffix), p.Path == root.Path:
			candidates = append(candidates, newObjectCandidate(root, p))
		case (slices.Contains(genericExtensions, path.Ext(file)) || p.Workspace != location.DefaultWorkspace) && len(unclassified) < maxSniffedObjects:
			unclassified = append(unclassified, p)
		default:
			d.recordSkipf(report.CodeNotState, p.FormatAddress(), "The key does not end in %s. If the object is a state, add it to a manifest.",
				location.StateSuffix)
		}
	}
	sniffed := make([]*candidate, len(unclassified))
	parallel.ForEach(ctx, len(unclassified), maxParallelReads, func(i int) { sniffed[i] = d.sniffObject(ctx, root, unclassified[i]) })
	for _, c := range sniffed {
		if c != nil {
			candidates = append(candidates, *c)
		}
	}
	return candidates, nil
}

// listObjects returns the objects under root, and their workspaces, which S3 stores under a separate prefix.
func (d *discovery) listObjects(ctx context.Context, root location.Location) ([]location.Location, error) {
	// The prefix "prod" matches a directory or a key of that name, but not "production".
	isUnder := func(key string) bool {
		return key == root.Path || strings.HasPrefix(key, location.FormatDirectoryPrefix(root.Path))
	}
	layouts, prefixes := []location.Location{root}, []string{root.Path}
	if root.Scheme == location.SchemeS3 {
		if root.Options.Has(location.OptionWorkspacePrefix) {
			defaultLayout := root.WithOption(location.OptionWorkspacePrefix)
			delete(defaultLayout.Options, location.OptionWorkspacePrefix)
			layouts = append(layouts, defaultLayout)
		}
		for _, layout := range layouts {
			if prefix := layout.GetWorkspacePrefix(); prefix != "" && !strings.HasPrefix(prefix, root.Path) {
				prefixes = append(prefixes, prefix)
			}
		}
	}
	var locations []location.Location
	seen := map[string]bool{}
	for i, prefix := range prefixes {
		keys, err := d.listKeys(ctx, root, prefix)
		if i > 0 && errors.Is(err, store.ErrDenied) {
			d.recordSkipf(report.CodeNotListed, root.Scheme+"://"+root.Host+"/"+prefix,
				"The credentials may not list this prefix, so only the default workspace was searched.")
		} else if err != nil {
			return nil, err
		}
		for _, key := range keys {
			p := locateObject(layouts, key)
			base, _ := p.SplitWorkspace()
			if !seen[key] && (isUnder(key) || (p.Scheme != location.SchemeGCS && isUnder(base))) {
				seen[key], locations = true, append(locations, p)
			}
		}
	}
	return locations, nil
}

// locateObject returns key's location in the first of layouts in which it has a non-default workspace.
func locateObject(layouts []location.Location, key string) (p location.Location) {
	for _, p = range layouts {
		p.Path = key
		p.Workspace = p.InferWorkspace()
		if p.Workspace != location.DefaultWorkspace {
			break
		}
	}
	return p
}

func newObjectCandidate(root, p location.Location) candidate {
	key, _ := p.SplitWorkspace()
	dir, file := path.Split(key)
	if p.Scheme == location.SchemeGCS && strings.HasSuffix(file, location.StateSuffix) {
		file = location.StateFile
	}
	subdirectory, isDescendant := strings.CutPrefix(dir, location.FormatDirectoryPrefix(root.Path))
	rootName := path.Base(root.Host + "/" + root.Path)
	if !isDescendant {
		// root is an object key, or is under the workspace prefix.
		rootName = root.Host
	}
	return candidate{location: p, relativeDir: buildRelativeDir(rootName, subdirectory, file)}
}

// sniffObject returns a candidate if p's first bytes match statePrefixPattern, or cannot be read.
func (d *discovery) sniffObject(ctx context.Context, root, p location.Location) *candidate {
	c := newObjectCandidate(root, p)
	start, err := d.clients.ReadFirstBytes(ctx, p, sniffLength)
	c.err = err
	if c.err == nil && !statePrefixPattern.Match(codec.DecodeText(start)) {
		d.recordSkipf(report.CodeNotState, p.FormatAddress(), "The object's first bytes do not match the state format.")
		return nil
	}
	return &c
}

// listBucketWorkspaces returns the workspaces of the backend whose default workspace is root.
func (d *discovery) listBucketWorkspaces(ctx context.Context, root location.Location, selected string) ([]candidate, error) {
	prefixes := []string{root.Path}
	switch root.Scheme {
	case location.SchemeS3:
		prefixes = append(prefixes, root.GetWorkspacePrefix())
	case location.SchemeGCS:
		prefixes[0], _ = path.Split(root.Path)
	}
	workspaces := map[string]bool{}
	var candidates []candidate
	add := func(workspace string) {
		if !workspaces[workspace] {
			workspaces[workspace], candidates = true, append(candidates, candidate{location: root.WithWorkspace(workspace)})
		}
	}
	var deniedErr error
	for _, prefix := range prefixes {
		keys, err := d.listKeys(ctx, root, prefix)
		if errors.Is(err, store.ErrDenied) {
			// Terraform works without list permission, so the selected workspace is tried instead.
			deniedErr = cmp.Or(deniedErr, err)
			add(selected)
		} else if err != nil {
			return nil, err
		}
		for _, key := range keys {
			object := root
			object.Path = key
			workspace := object.InferWorkspace()
			if key == root.Path {
				workspace = location.DefaultWorkspace
			} else if root.Scheme == location.SchemeS3 && prefix == "" {
				workspace, _, _ = strings.Cut(key, "/")
			}
			if root.WithWorkspace(workspace).Path == key {
				add(workspace)
			}
		}
	}
	if deniedErr != nil {
		candidates[0].warnings.Warnf(report.CodeNotListed, root.FormatAddress(), "Other workspaces may have been missed: %v.", deniedErr)
	}
	return candidates, nil
}
