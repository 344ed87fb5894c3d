package tfplugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	tfjson "github.com/hashicorp/terraform-json"
	"golang.org/x/mod/sumdb/dirhash"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

const (
	schemaTimeout = 2 * time.Minute
	initAdvice    = "`tofu init` in the Terraform directory, or `terragrunt init` in a unit"
)

// Release identifies a provider package. Equal releases have the same schema, regardless of where they are installed.
type Release struct {
	Source        addr.Provider
	Version, Hash string
}

func (r Release) getCacheEntry() fileio.CacheEntry {
	return fileio.GetCacheEntry("installed", r.Source.String(), r.Version, r.Hash)
}

// InstalledProvider is a Release installed in one Terraform data directory.
type InstalledProvider struct {
	Release
	dir string
}

// FindInstalledProvider returns the locked release of a provider. A release whose schema is cached need not be installed.
func FindInstalledProvider(requested addr.Provider, lock []module.LockedProvider, dataDir string) (InstalledProvider, error) {
	for _, locked := range lock {
		source, err := addr.ParseProvider(locked.Source)
		relative := filepath.Join(source.String(), locked.Version, runtime.GOOS+"_"+runtime.GOARCH)
		if err != nil || !source.Matches(requested) || !filepath.IsLocal(relative) {
			continue
		}
		p := InstalledProvider{Release{Source: source, Version: locked.Version}, filepath.Join(dataDir, "providers", relative)}
		for _, p.Hash = range locked.Hashes {
			if p.getCacheEntry().Exists() {
				return p, nil
			}
		}
		if p.Hash, err = p.computeHash(); err == nil && !slices.Contains(locked.Hashes, p.Hash) {
			err = p.newHashMismatchError()
		}
		return p, err
	}
	return InstalledProvider{}, fmt.Errorf("the lock file has no %s, so no installed binary can be verified. "+
		"Run "+initAdvice+", and pass that directory as the source or with --config", requested)
}

// computeHash returns the hash of the unpacked package, in the lock file's h1: format.
func (p InstalledProvider) computeHash() (string, error) {
	// A package from a plugin cache or a mirror is a symbolic link.
	dir, err := filepath.EvalSymlinks(p.dir)
	if err != nil {
		return "", fmt.Errorf("%s %.40s is not installed in %s. Run "+initAdvice, p.Source, p.Version, p.dir)
	}
	hash, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	if err != nil {
		return "", fmt.Errorf("%s cannot be read: %w. Run "+initAdvice, p.dir, err)
	}
	return hash, nil
}

func (p InstalledProvider) newHashMismatchError() error {
	return fmt.Errorf("the package in %s matches none of the lock file's hashes for %s, so it was not executed. "+
		"Delete the package, and run "+initAdvice, p.dir, p.Source)
}

// LoadSchema returns the schema in the format of `providers schema -json`, extended with the provider's version.
// The provider must start and respond within timeout, or within schemaTimeout if that is 0.
func (p InstalledProvider) LoadSchema(ctx context.Context, timeout time.Duration) ([]byte, error) {
	return p.getCacheEntry().GetOrFetch(func() ([]byte, error) {
		// FindInstalledProvider skips the hash check if a cache entry exists, and that entry may be corrupt.
		switch hash, err := p.computeHash(); {
		case err != nil:
			return nil, err
		case hash != p.Hash:
			return nil, p.newHashMismatchError()
		}
		schema, err := p.fetchSchema(ctx, cmp.Or(timeout, schemaTimeout))
		if err != nil {
			return nil, fmt.Errorf("cannot get the schema of %s: %w. Pass the output of `tofu providers schema -json` as --mapping", p.Source, err)
		}
		type entry struct {
			Provider  *tfjson.Schema            `json:"provider"`
			Resources map[string]*tfjson.Schema `json:"resource_schemas"`
			Version   string                    `json:"provider_version"`
		}
		return json.Marshal(map[string]map[string]entry{
			"provider_schemas": {p.Source.String(): {schema.ConfigSchema, schema.ResourceSchemas, p.Version}},
		})
	})
}

func (p InstalledProvider) fetchSchema(ctx context.Context, timeout time.Duration) (*tfjson.ProviderSchema, error) {
	files, err := os.ReadDir(p.dir)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(files, func(file os.DirEntry) bool {
		rest, found := strings.CutPrefix(file.Name(), "terraform-provider-"+p.Source.Type)
		return found && !file.IsDir() && (rest == "" || rest[0] == '_' || rest[0] == '.')
	})
	if i < 0 {
		return nil, errors.New("the provider package contains no executable")
	}
	// A context deadline would propagate to the provider, which could then report it as its own error.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(timeout, func() { cancel(fmt.Errorf("the provider did not respond within %s (--timeout)", timeout)) }).Stop()
	process, err := Start(ctx, filepath.Join(p.dir, files[i].Name()), os.Environ())
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer process.Stop()
	schema, err := process.GetSchema(ctx)
	return schema, cmp.Or(context.Cause(ctx), err)
}
