package conversion

import (
	"maps"
	"path"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
)

// CheckUnusedVersions warns of each --package-version and --provider-version name that matches no package, such as a misspelled one.
func CheckUnusedVersions(o *Outcome, flags convert.Options) diag.List {
	var diags diag.List
	check := func(flag, name string, uses func(report.Package) bool) {
		if o.HasCheckpoint() && !slices.ContainsFunc(o.GetSummary().Packages, uses) {
			diags.Warnf(report.CodeVersionUnused, name, "%s specifies this name, but no converted resource uses it with the corresponding bridge. "+
				"Check the name, and --bridge.", flag)
		}
	}
	for _, given := range flags.Packages {
		check("--package-version", given.Name, func(p report.Package) bool { return p.Provider == "" && p.Name == given.Name })
	}
	for _, name := range slices.Sorted(maps.Keys(flags.ProviderVersions)) {
		check("--provider-version", name, func(p report.Package) bool { return p.Provider != "" && path.Base(p.Provider) == path.Base(name) })
	}
	return diags
}
