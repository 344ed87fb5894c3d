package providers

import (
	"testing"

	"github.com/blang/semver"
)

func TestReleasesAreSortedAndIncludeCatalogVersion(t *testing.T) {
	for _, m := range Builtin() {
		info, err := m.Info()
		if err != nil {
			t.Fatal(err)
		}
		var previous semver.Version
		includesCatalog := false
		for _, release := range listReleases(info.Package) {
			version := semver.MustParse(release.PackageVersion)
			if _, err := semver.Parse(release.ProviderVersion); err != nil || version.LTE(previous) {
				t.Errorf("%s %+v is malformed or out of order", info.Package, release)
			}
			previous = version
			includesCatalog = includesCatalog || release.PackageVersion == info.PackageVersion && release.ProviderVersion == info.ProviderVersion
		}
		if listReleases(info.Package) != nil && !includesCatalog {
			t.Errorf("the releases of %s are missing the catalog's %s", info.Package, info.PackageVersion)
		}
	}
}
