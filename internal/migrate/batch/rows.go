package batch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// CheckOutput rejects an output directory dir that is the source location, or whose new manifest would overwrite it.
func CheckOutput(dir, location string, writesManifest bool) error {
	if conversion.IsSameFile(dir, location) || writesManifest && conversion.IsSameFile(filepath.Join(dir, ManifestFile), location) {
		return errors.New("the output would replace or hide the source. Specify another directory with --out")
	}
	return nil
}

// FindRows reads the manifest at query.Location, or discovers the states there. It sets r.Skipped even on failure.
func (r *Run) FindRows(ctx context.Context, query load.Query, namer *Namer) (manifest *Manifest, err error) {
	if info, missing := os.Stat(query.Location); missing == nil && !info.IsDir() {
		if namer.varFiles != nil {
			return nil, errors.New("--var-file applies to discovered states. In a manifest, list each row's files under varFiles")
		}
		manifest, err = readManifest(query.Location)
	} else {
		manifest, err = r.discoverStates(ctx, query, namer)
	}
	if err == nil && len(manifest.Rows) == 0 {
		err = fmt.Errorf("no state was found in %s. For directories with a remote backend, run `tofu init` in each or specify the bucket; "+
			"for Terragrunt, pass --terragrunt", location.Redact(query.Location))
	}
	return manifest, err
}

func (r *Run) discoverStates(ctx context.Context, query load.Query, namer *Namer) (*Manifest, error) {
	query.Profile, query.Role = r.Common.Source.Profile, r.Common.Source.Role
	found, skipped, err := r.Loader.Discover(ctx, query)
	r.Skipped = skipped
	if err != nil {
		return nil, err
	}
	return namer.BuildManifest(found)
}

func readManifest(path string) (*Manifest, error) {
	data, err := fileio.ReadFile(path)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	manifest, err := ParseManifest(data, dir)
	if err != nil {
		if lineage, _, _ := tfstate.ReadLineageAndSerial(data, ""); lineage != "" {
			return nil, fmt.Errorf("%s is a single state, and not a manifest. Specify its directory, or use `tfstate2pulumi convert`", path)
		}
		return nil, fmt.Errorf("%s is not a manifest: %w. For a single state, use `tfstate2pulumi convert`", path, err)
	}
	return manifest, nil
}
