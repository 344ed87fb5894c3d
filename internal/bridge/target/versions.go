package target

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/blang/semver"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// schemaRemedy is the instruction for obtaining the schema of the version that Terraform runs.
const schemaRemedy = "Run `tofu init` in the Terraform directory, and pass --installed-providers."

// getMappedVersion returns the provider version that a dynamic target's mapping describes, or "" if it is not recorded.
func (t *Target) getMappedVersion() string {
	header := readHeader(t.Mapping)
	if t.Mapping.Origin == mapping.BridgeJSON {
		return header.PackageVersion
	}
	return header.Version
}

// selectDynamicVersion returns the provider version for the dynamic bridge: explicitVersion, or else Terraform's version.
// A mapping supports only its own major version, so its version replaces an older major version or an older range.
func (t *Target) selectDynamicVersion() string {
	mapped, required := t.getMappedVersion(), t.required
	isUpgrade := isOlder(required.version, mapped) && (required.isBound || getMajorVersion(required.version) != getMajorVersion(mapped))
	if t.explicitVersion == "" && (isUpgrade || required.version == "") {
		return mapped
	}
	return cmp.Or(t.explicitVersion, required.getExactVersion())
}

// checkMappedVersion compares the version that the dynamic bridge will run with the mapping's.
func (t *Target) checkMappedVersion() {
	mapped, isTerraformVersion := t.getMappedVersion(), t.Version == t.required.version && t.Mapping.Origin == mapping.Catalog
	remedy := "Run `tofu providers schema -json > schema.json` with that version, and pass --mapping schema.json."
	if isTerraformVersion {
		remedy = schemaRemedy
	}
	switch {
	case mapped == "" || mapped == t.Version:
	case getMajorVersion(t.Version) != getMajorVersion(mapped):
		t.Rejectf(report.CodeVersionMismatch, "The program uses %s %s, whose shapes differ from those of the mapped %s. %s",
			t.Terraform.Type, t.Version, mapped, remedy)
	case !isTerraformVersion:
		t.Warnings.Warnf(report.CodeVersionMismatch, t.Terraform.Type,
			"The program uses version %s, but the mapping is of %s. %s", t.Version, mapped, remedy)
	default:
		t.Warnings.Notef(report.CodeVersionMismatch, t.Terraform.Type, "Pulumi will run version %s, as Terraform does. "+
			"Names and shapes are those of the built-in %s. With --installed-providers, they are that version's own.", t.Version, mapped)
	}
}

// checkCatalogVersion compares the static package's version with the catalog's.
func (t *Target) checkCatalogVersion(isDeclared bool) {
	builtin := t.header.PackageVersion
	cause := fmt.Sprintf("%s, so Pulumi will run %s %s", t.required.describeVersion(), t.Name, t.Version)
	if isDeclared {
		cause = fmt.Sprintf("The program uses %s %s", t.Name, t.Version)
	}
	switch {
	case t.Version == builtin:
	case getMajorVersion(t.Version) != getMajorVersion(builtin):
		t.Rejectf(report.CodeVersionMismatch, "%s, whose types and shapes differ from those of the built-in %s. %s", cause, builtin, t.formatInstallRemedy())
	case isDeclared:
		t.Warnings.Warnf(report.CodeVersionMismatch, t.Terraform.Type,
			"%s, but the built-in mapping is of %s, and may be missing some properties. %s", cause, builtin, t.formatInstallRemedy())
	default:
		t.Warnings.Notef(report.CodeVersionMismatch, t.Terraform.Type, "%s. That plugin is not installed, so names are those of the built-in %s.", cause, builtin)
	}
}

// checkDynamicVersionChange rejects an older version than Terraform's, and reports a newer one.
func (t *Target) checkDynamicVersionChange() {
	if t.required.version == "" || t.required.getExactVersion() == t.Version {
		return
	}
	versionChange := fmt.Sprintf("%s, but Pulumi will run %s", t.required.describeVersion(), t.Version)
	switch {
	case isOlder(t.Version, t.required.version):
		t.Rejectf(report.CodeProviderDowngrade, "%s, as the project or --provider-version specifies. "+
			"An older provider drops the attributes that a newer one stored. Specify version %.40s there.", versionChange, t.required.version)
	case t.explicitVersion == "":
		remedy := schemaRemedy
		if t.Mapping.Origin != mapping.Catalog {
			remedy = "Pass --installed-providers instead of the mapping."
		}
		t.Warnings.Warnf(report.CodeProviderStep, t.Terraform.Type, "%s, the version of the mapping. "+
			"That can change or replace resources. To keep Terraform's version: %s", versionChange, remedy)
	default:
		t.reportUpgrade(versionChange+", as the project or --provider-version specifies.", t.Version, "specify Terraform's version there")
	}
}

// checkStaticVersionChange rejects a package that contains an older provider than Terraform's, and reports a newer one.
func (t *Target) checkStaticVersionChange() {
	contained := t.findProviderVersion(t.Version)
	if t.required.version == "" || contained == "" || t.required.getExactVersion() == contained {
		return
	}
	versionChange := fmt.Sprintf("%s, but Pulumi will run the package %s %s, which is mapped as version %s.", t.required.describeVersion(), t.Name, t.Version, contained)
	if isOlder(contained, t.required.version) {
		t.Rejectf(report.CodeProviderDowngrade, "%s An older provider drops the attributes that a newer one stored. "+
			"Upgrade the package in the project, omit --package-version, --plugin and --mapping, or pass --bridge dynamic.", versionChange)
		return
	}
	t.reportUpgrade(versionChange, contained, "pass --bridge dynamic --installed-providers")
}

// reportNoRelease reports that no known release of the static package contains Terraform's provider version.
func (t *Target) reportNoRelease(isStaticRequired bool) {
	last, isSameMajor := t.findLastRelease()
	cause := fmt.Sprintf("%s. The newest known release of the package %s, %s, contains the older %s.",
		t.required.describeVersion(), t.header.Package, last.PackageVersion, last.ProviderVersion)
	install := fmt.Sprintf("If there is a later release, run `pulumi plugin install resource %s`, and convert again.", t.header.Package)
	switch {
	case isStaticRequired:
		t.Rejectf(report.CodeProviderDowngrade, "%s %s Otherwise pass --bridge dynamic --installed-providers.", cause, install)
	case isSameMajor:
		t.Warnings.Warnf(report.CodeBridgeAssumed, t.Terraform.Type, "%s So the dynamic bridge will run the provider. %s", cause, install)
	default:
		t.Warnings.Notef(report.CodeBridgeAssumed, t.Terraform.Type, "%s So the dynamic bridge will run the provider.", cause)
	}
}

// reportUpgrade adds a note for a minor upgrade, and a warning for a major one, which may change the meaning of a configuration.
func (t *Target) reportUpgrade(versionChange, to, alternative string) {
	if getMajorVersion(to) == getMajorVersion(t.required.version) {
		t.Warnings.Notef(report.CodeProviderStep, t.Terraform.Type, "%s", versionChange)
		return
	}
	t.Warnings.Warnf(report.CodeProviderStep, t.Terraform.Type, "%s A new major version can change or replace resources. "+
		"Upgrade the provider in Terraform and apply first, or %s.", versionChange, alternative)
}

// getRuntimeVersion returns the version of the provider that Pulumi will run, or "" if that is not known.
func (t *Target) getRuntimeVersion() string {
	if t.IsDynamic() {
		return t.Version
	}
	return t.findProviderVersion(t.Version)
}

// UpgradesProvider reports whether Pulumi will run a newer version of the provider than Terraform does.
func (t *Target) UpgradesProvider() bool { return isOlder(t.required.version, t.getRuntimeVersion()) }

// KeepsOlderVersion reports whether Pulumi will run Terraform's version of the provider, under the mapping of a later one.
func (t *Target) KeepsOlderVersion() bool {
	return t.IsDynamic() && t.Version == t.required.version && isOlder(t.Version, t.getMappedVersion())
}

// isNewerThanMapping reports whether Terraform's provider may have types and attributes that are missing from the built-in mapping.
func (t *Target) isNewerThanMapping() bool {
	return t.Mapping.Origin == mapping.Catalog && (t.isProviderVariant() || isOlder(t.header.Version, t.required.version))
}

// NeedsSchema reports whether the schema of the version that Terraform runs would be more accurate than the current mapping.
func (t *Target) NeedsSchema() bool {
	switch {
	case t.Mapping == nil:
		return true
	case t.Mapping.Origin != mapping.Catalog:
		return false
	case !t.IsDynamic():
		return t.Problem == nil && t.required.isLocked() && t.isNewerThanMapping()
	case t.explicitVersion != "" && t.explicitVersion != t.required.version && !addr.IsProviderPath(t.Provider):
		// Another version will run, so the schema is needed only if the catalog has another major version.
		return getMajorVersion(t.explicitVersion) != getMajorVersion(t.header.Version)
	default:
		return t.required.isLocked() && t.required.version != t.header.Version || t.isProviderVariant()
	}
}

func (t *Target) checkVersion(version string) string {
	version = strings.TrimPrefix(version, "v")
	if _, err := semver.Parse(version); err != nil && version != "" {
		t.Rejectf(report.CodeInvalidVersion,
			"%.40q is not an exact version, such as 1.2.3. Pass one with --provider-version or --package-version.", version)
	}
	return version
}

func getMajorVersion(version string) string {
	major, _, _ := strings.Cut(strings.TrimPrefix(version, "v"), ".")
	return major
}

func isOlder(version, than string) bool {
	a, errA := semver.ParseTolerant(version)
	b, errB := semver.ParseTolerant(than)
	return errA == nil && errB == nil && a.LT(b)
}
