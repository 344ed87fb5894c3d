package target

import (
	"cmp"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// readHeader returns the zero Header for a nil mapping, and for one that resolveTarget reports as unreadable.
func readHeader(m *mapping.Mapping) (header schema.CatalogHeader) {
	if m != nil {
		header, _ = m.Store.Header()
	}
	return header
}

// listReleases returns the known releases of a built-in mapping's static package, in ascending order. The catalog's is one.
func listReleases(builtin *mapping.Mapping) []mapping.Release {
	header := readHeader(builtin)
	if header.PackageVersion == "" || builtin.ListReleases == nil {
		return nil
	}
	if releases := builtin.ListReleases(header.Package); releases != nil {
		return releases
	}
	return []mapping.Release{{PackageVersion: header.PackageVersion, ProviderVersion: header.Version}}
}

// selectRelease returns the version of the static package that runs the provider by default: the catalog's, or else
// the first that contains Terraform's version. It returns "" if no known release does.
func (c *Resolver) selectRelease(t *Target) string {
	newest, header := t.required.version, readHeader(t.builtin)
	// Provider variants, such as google and google-beta, share one package.
	for _, source := range t.builtin.Sources {
		if other := c.findRequirement(source, t.builtin).version; newest == "" || isOlder(newest, other) {
			newest = other
		}
	}
	if !isOlder(header.Version, newest) {
		return header.PackageVersion
	}
	for _, release := range listReleases(t.builtin) {
		if getMajorVersion(release.ProviderVersion) == getMajorVersion(newest) && !isOlder(release.ProviderVersion, newest) {
			return release.PackageVersion
		}
	}
	t.hasNoMatchingRelease = true
	return ""
}

// findProviderVersion returns the provider version of a package version. For a release that is not listed, it returns
// that of the next one, which is an upper bound. It returns "" for a release after all known ones.
func (t *Target) findProviderVersion(packageVersion string) string {
	for _, release := range listReleases(t.builtin) {
		if getMajorVersion(release.PackageVersion) == getMajorVersion(packageVersion) && !isOlder(release.PackageVersion, packageVersion) {
			return release.ProviderVersion
		}
	}
	return ""
}

// findLastRelease returns the newest known release for the major version that Terraform runs, or else the newest of all.
func (t *Target) findLastRelease() (last mapping.Release, isSameMajor bool) {
	releases := listReleases(t.builtin)
	for _, release := range slices.Backward(releases) {
		if getMajorVersion(release.ProviderVersion) == getMajorVersion(t.required.version) {
			return release, true
		}
	}
	return releases[len(releases)-1], false
}

// FindUnlistedRelease returns the newest of the installed versions of the static package that may contain Terraform's
// provider version, where no known release does. The package's version is "" if there is none.
func (t *Target) FindUnlistedRelease(listInstalled func(name string) []string) report.Package {
	if !t.hasNoMatchingRelease {
		return report.Package{}
	}
	found := report.Package{Name: readHeader(t.builtin).Package}
	last, isSameMajor := t.findLastRelease()
	for _, version := range listInstalled(found.Name) {
		// A package's major version changes with its provider's.
		if isOlder(cmp.Or(found.Version, last.PackageVersion), version) && (getMajorVersion(version) == getMajorVersion(last.PackageVersion)) == isSameMajor {
			found.Version = version
		}
	}
	return found
}

// FindMissingPlugin returns the plugin whose mapping would describe the provider better than the target's, if there is one.
// Its version is "" for the latest release.
func (t *Target) FindMissingPlugin() (plugin report.Plugin, isMissing bool) {
	if t.hasNoMatchingRelease {
		_, isSameMajor := t.findLastRelease()
		// Pulumi cannot find the latest release of a plugin by its name alone if another server hosts it.
		header := readHeader(t.builtin)
		return report.Plugin{Name: header.Package}, isSameMajor && header.PluginDownloadURL == ""
	}
	if t.builtin == nil || t.IsNative() || t.IsDynamic() || t.Mapping.Origin == mapping.BridgeJSON || t.Version == "" {
		return report.Plugin{}, false
	}
	return t.GetPlugin(), t.Version != t.header.PackageVersion || t.isProviderVariant()
}

// MayUsePlugin reports whether an installed plugin could serve the provider better than the target's mapping.
func (t *Target) MayUsePlugin() bool {
	_, isMissing := t.FindMissingPlugin()
	return isMissing || t.hasNoMatchingRelease
}

// isProviderVariant reports whether the catalog is that of a related provider with fewer types: google's for google-beta.
func (t *Target) isProviderVariant() bool {
	return t.builtin != nil && t.Terraform.Type != t.builtin.Sources[0].Type
}
