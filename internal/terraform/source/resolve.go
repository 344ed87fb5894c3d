package source

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

// Resolver resolves Specs to locations. Its zero value runs no commands and makes no network requests.
type Resolver struct {
	Units terragrunt.Reader
	// credentialCache may be nil.
	credentialCache *credentialCache
}

// credentialCache stores the credentials that discovery omitted from its location strings. It is safe for concurrent use.
type credentialCache struct{ byLocation sync.Map }

// storeCredentials caches p.Credentials under p's location string.
func (l *credentialCache) storeCredentials(p location.Location) {
	if l != nil {
		l.byLocation.Store(p.String(), p.Credentials)
	}
}

func (l *credentialCache) loadCredentials(p location.Location) (location.Settings, bool) {
	if l == nil {
		return nil, false
	}
	cached, _ := l.byLocation.Load(p.String())
	credentials, ok := cached.(location.Settings)
	return credentials, ok
}

// ResolveSpec returns spec's location, and its directory if spec specifies one. It uses the network only through Terragrunt.
func (r Resolver) ResolveSpec(ctx context.Context, spec location.Spec) (p location.Location, dir string, err error) {
	p, err = location.Parse(spec.Location)
	if err != nil {
		return p, "", err
	}
	if p.Scheme == location.SchemeFile && fileio.IsDir(p.Path) {
		dir = p.Path
		p, err = r.ResolveDirectory(ctx, dir, spec.Workspace)
		return p.WithAWSIdentity(spec.Profile, spec.Role), dir, err
	}
	p, err = p.SelectWorkspace(spec.Workspace)
	if err == nil {
		p, err = r.restoreCredentials(p)
	}
	return p.WithAWSIdentity(spec.Profile, spec.Role), "", err
}

// restoreCredentials sets p.Credentials from the cache, or from the backend record that p's options specify.
func (r Resolver) restoreCredentials(p location.Location) (location.Location, error) {
	if cached, ok := r.credentialCache.loadCredentials(p); ok {
		p.Credentials = cached
		return p, nil
	}
	record := p.Options.Get(location.OptionCredentials)
	if record == "" {
		return p, nil
	}
	// If the record is missing, as on another machine, the default credential sources apply.
	b, found, err := backend.ReadRecord(record, filepath.Dir(filepath.Dir(record)))
	if err != nil || !found {
		return p, err
	}
	if err := b.CheckSettings(); err != nil {
		return p, err
	}
	recorded, err := b.ResolveRoot()
	if err != nil || recorded.GetServerKey() != p.GetServerKey() {
		return p, fmt.Errorf("the backend recorded in %s is not that of %s, so its credentials were not sent. "+
			"Remove %s from the location", record, p.FormatAddress(), location.OptionCredentials)
	}
	p.Credentials = recorded.Credentials
	return p, nil
}

// GetStateKey returns a key that is equal for Specs of the same state, regardless of credentials and access options.
// It uses neither the network nor Terragrunt.
func GetStateKey(spec location.Spec) string {
	if spec.Location == location.Stdin {
		return location.Stdin
	}
	p, err := location.Parse(spec.Location)
	fallbackKey := location.Redact(spec.Location)
	if err == nil && p.Scheme == location.SchemeFile && fileio.IsDir(p.Path) {
		fallbackKey = p.Path
		p, err = Resolver{}.ResolveDirectory(context.Background(), p.Path, spec.Workspace)
	} else if err == nil {
		p, err = p.SelectWorkspace(spec.Workspace)
	}
	if err != nil {
		return fallbackKey + " " + location.NormalizeWorkspace(spec.Workspace)
	}
	return p.GetStateKey()
}
