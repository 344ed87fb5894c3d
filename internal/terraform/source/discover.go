package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
)

// maxParallelReads limits the concurrent requests of a discovery.
const maxParallelReads = 8

// DiscoveryQuery specifies where to search for states.
type DiscoveryQuery struct {
	// Location is a directory, a bucket prefix, tfe://HOST/ORGANIZATION, or one remote state.
	Location string
	// Profile and Role override those of every S3 location.
	Profile, Role string
	// WorkspacePrefix is an S3 bucket's workspace_key_prefix. "env:" is always recognized too.
	WorkspacePrefix string
	// Project, Name and Tags filter an organization's workspaces. Name is a glob, and a tag is NAME or KEY=VALUE.
	Project, Name string
	Tags          []string
}

// DiscoveredState is a state or, if Err is set, a directory whose backend could not be resolved.
type DiscoveredState struct {
	// Spec.Location is canonical, and can be fetched without Terragrunt. If Err is set, it is the directory.
	// Spec.Workspace is empty for a file that no backend references.
	Spec location.Spec
	// RelativeDir is a slash-separated relative path from which a project name is derived. It is never empty, and contains no "..".
	RelativeDir string
	// Workspace is "default" if there is none.
	Workspace string
	// Config is the directory that contains the state's .tf files or terragrunt.hcl, or "" if it is unknown.
	Config   string
	Warnings diag.List
	Err      error
}

// candidate is a DiscoveredState before deduplication.
type candidate struct {
	location            location.Location
	relativeDir, config string
	// standalone is set for a file that no backend references.
	standalone bool
	warnings   diag.List
	err        error
}

// discovery contains the data of one search for states.
type discovery struct {
	resolver Resolver
	clients  *store.Clients
	query    DiscoveryQuery
	// listings caches key listings, so that directories that share a bucket list its workspaces only once.
	listings parallel.OnceMap[string, []string]

	mu      sync.Mutex
	skipped diag.List
}

func (d *discovery) recordSkipf(code report.Code, address, format string, args ...any) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.skipped.Notef(code, address, format, args...)
}

// Discover lists the states under query.Location, sorted by directory and workspace.
// skipped has a note for each intentionally skipped entry. An empty result is not an error.
func (f *Fetcher) Discover(ctx context.Context, query DiscoveryQuery) (found []DiscoveredState, skipped diag.List, err error) {
	d := &discovery{resolver: f.newResolver(), clients: &f.Clients, query: query}
	candidates, err := d.findCandidates(ctx)
	err = cmp.Or(ctx.Err(), err)
	if err != nil {
		return nil, nil, err
	}
	found = d.deduplicateCandidates(candidates)
	slices.SortFunc(d.skipped, func(a, b report.Diagnostic) int {
		return cmp.Or(strings.Compare(a.Address, b.Address), strings.Compare(a.Message, b.Message))
	})
	return found, d.skipped, nil
}

func (d *discovery) findCandidates(ctx context.Context) ([]candidate, error) {
	q := d.query
	if q.Location == location.Stdin {
		return nil, errors.New("standard input contains only one state. Use `tfstate2pulumi convert -`")
	}
	p, err := location.Parse(q.Location)
	if err == nil {
		p, err = d.resolver.restoreCredentials(p)
	}
	if err != nil {
		return nil, err
	}
	if p.Scheme != location.SchemeTFE && (q.Project != "" || q.Name != "" || len(q.Tags) > 0) {
		return nil, errors.New("a project, name or tag selects the workspaces of tfe://HOST/ORGANIZATION only. Omit the filter")
	}
	if p.Scheme != location.SchemeS3 && q.WorkspacePrefix != "" {
		return nil, errors.New("a workspace prefix applies to s3://BUCKET only; a directory's backend specifies its own. Omit the prefix")
	}
	switch {
	case p.Scheme == location.SchemeTFE:
		if _, err := path.Match(q.Name, ""); err != nil {
			return nil, fmt.Errorf("%q is not a valid pattern for names. Use *, ? and [a-z]", q.Name)
		}
		return d.findOrganizationStates(ctx, p, store.WorkspaceFilter{Project: q.Project, Glob: q.Name, Tags: q.Tags})
	case p.IsHTTP():
		address, _, _ := strings.Cut(p.Path, "?")
		return []candidate{{location: p, relativeDir: path.Base(p.Host + "/" + address)}}, nil
	case p.Scheme == location.SchemeFile:
		return d.findTreeStates(ctx, p.Path)
	}
	return d.findBucketStates(ctx, p.WithAWSIdentity(q.Profile, q.Role))
}

// deduplicateCandidates returns one sorted entry for each distinct state.
func (d *discovery) deduplicateCandidates(candidates []candidate) []DiscoveredState {
	for i := range candidates {
		c := &candidates[i]
		c.relativeDir, c.location = sanitizeRelativeDir(c.relativeDir), c.location.WithAWSIdentity(d.query.Profile, d.query.Role)
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(strings.Compare(a.relativeDir, b.relativeDir), strings.Compare(a.location.Workspace, b.location.Workspace),
			strings.Compare(a.location.FormatAddress(), b.location.FormatAddress()))
	})
	// A backend's candidate takes precedence over a standalone file's, because it has the configuration.
	owners, identities := map[string]int{}, make([]string, len(candidates))
	for i, c := range candidates {
		identities[i] = c.location.GetStateKey()
		if owner, exists := owners[identities[i]]; !exists || (candidates[owner].standalone && !c.standalone) {
			owners[identities[i]] = i
		}
	}
	var found []DiscoveredState
	for i, c := range candidates {
		if owner := owners[identities[i]]; owner != i {
			if first := candidates[owner]; !c.standalone || first.location.Path != c.location.Path {
				d.recordSkipf(report.CodeDuplicate, cmp.Or(c.config, c.location.FormatAddress()), "This location resolves to the same state as %s: %s.",
					cmp.Or(first.config, first.relativeDir), first.location.FormatAddress())
			}
			continue
		}
		stateLocation := c.location.String()
		if c.location.Credentials != nil && !c.location.Options.Has(location.OptionCredentials) {
			d.resolver.credentialCache.storeCredentials(c.location)
			c.warnings.Warnf(report.CodeBackendCredentials, stateLocation,
				"The location omits the backend's credential settings (%s). This run uses them; "+
					"later runs need them in the environment.", c.location.Credentials.FormatNames())
		}
		spec := location.Spec{Location: stateLocation}
		if !c.standalone {
			spec.Workspace = location.NormalizeWorkspace(c.location.Workspace)
		}
		found = append(found, DiscoveredState{
			Spec: spec, RelativeDir: c.relativeDir, Workspace: location.NormalizeWorkspace(c.location.Workspace),
			Config: c.config, Warnings: c.warnings, Err: c.err,
		})
	}
	return found
}
