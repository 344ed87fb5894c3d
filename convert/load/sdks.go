package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/sdkversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// programSDKs lists the SDKs that a project's files declare. An ambiguous version is reported only if a resource needs the package.
type programSDKs struct {
	found []sdkversion.SDK
	err   error
	// pinnedPackages are the packages whose version the request or Pulumi.yaml specifies.
	pinnedPackages []string
}

func findSDKs(project *workspace.Project, request Request) programSDKs {
	var sdks programSDKs
	sdks.found, sdks.err = sdkversion.Find(project.LocateProgram())
	for _, p := range slices.Concat(request.Options.Packages, project.Packages) {
		sdks.pinnedPackages = append(sdks.pinnedPackages, p.Name)
	}
	for _, text := range request.Plugins {
		if name, _, hasVersion := strings.Cut(text, "@"); hasVersion {
			sdks.pinnedPackages = append(sdks.pinnedPackages, name)
		}
	}
	return sdks
}

func (s programSDKs) listPackages() []report.Package {
	var packages []report.Package
	for _, sdk := range s.found {
		packages = append(packages, report.Package{Name: sdk.Name, Version: chooseVersion(sdk)})
	}
	return packages
}

func chooseVersion(sdk sdkversion.SDK) string {
	return sdk.Versions.SelectVersion(getBuiltinVersion(sdk.Name))
}

// getBuiltinVersion returns the version of the built-in mapping of the package name, or "".
func getBuiltinVersion(name string) string {
	for _, m := range providers.Builtin() {
		// A mapping that cannot be read is reported with the resource that needs it.
		if info, _ := m.Info(); info.Package == name {
			return info.PackageVersion
		}
	}
	return ""
}

func (s programSDKs) hasAmbiguousVersions() bool {
	return s.err != nil || slices.ContainsFunc(s.found, func(sdk sdkversion.SDK) bool { return sdk.Ambiguity != "" })
}

// checkVersions reports each static package in targets whose version is ambiguous.
func (s programSDKs) checkVersions(targets []*target.Target) diag.List {
	var diags diag.List
	for _, t := range targets {
		if t.Name == "" || t.IsDynamic() || t.IsNative() || slices.Contains(s.pinnedPackages, t.Name) {
			continue
		}
		if s.err != nil {
			diags.Errorf(report.CodeSDKVersion, "", "the program's version of %s is not known: %v. "+
				"Fix the file, or pass --package-version %[1]s=VERSION.", t.Name, s.err)
			break
		}
		for _, sdk := range s.found {
			if sdk.Name == t.Name && sdk.Ambiguity != "" {
				diags = append(diags, explainAmbiguousVersion(sdk, t)...)
			}
		}
	}
	return diags
}

func explainAmbiguousVersion(sdk sdkversion.SDK, t *target.Target) diag.List {
	var diags diag.List
	explanation := fmt.Sprintf("%s. %s and convert again, or pass --package-version %s=VERSION.", sdk.Ambiguity, sdk.Remedy, sdk.Name)
	switch {
	case t.Problem != nil && t.Problem.Is(report.CodeVersionMismatch):
		diags = append(diags, *t.Problem)
		diags.Errorf(report.CodeSDKVersion, "", "%s %s was only assumed: %s", sdk.Name, chooseVersion(sdk), explanation)
	case t.Problem != nil:
		// The conversion reports it, with each instance.
	case sdk.Versions.HasOneMajor() || sdk.Versions.StartsInSameMajor(getBuiltinVersion(sdk.Name)):
		diags.Warnf(report.CodeSDKVersion, sdk.Name, "Version %s is assumed: %s", chooseVersion(sdk), explanation)
	default:
		diags.Errorf(report.CodeSDKVersion, "", "the program's major version of %s is not known: %s", sdk.Name, explanation)
	}
	return diags
}
