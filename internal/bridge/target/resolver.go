package target

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// Bridge is the requested bridge kind. For any other value than Static and Dynamic, the program's packages determine it.
type Bridge string

// The bridges.
const (
	Static  Bridge = "static"
	Dynamic Bridge = "dynamic"
)

// defaultBridgeVersion is the release of the dynamic bridge that a new project gets.
const defaultBridgeVersion = "1.1.4"

// Resolver resolves each provider's target from the options, the program's packages and the lock file.
type Resolver struct {
	Bridge        Bridge
	BridgeVersion string
	// Given mappings take precedence over the Builtin ones.
	Given, Builtin mapping.Set
	// Packages are the program's packages. The first that matches a provider takes precedence.
	Packages []report.Package
	// ProviderVersions are the user's and LockedVersions the lock file's, by source address or bare name.
	ProviderVersions, LockedVersions map[string]string
	// VersionConstraints are those of required_providers, for the providers that are not locked.
	VersionConstraints map[string]string

	targets []*Target
}

// GetTarget returns the target of provider. Its addresses in the Terraform and OpenTofu registries share one target.
func (c *Resolver) GetTarget(provider addr.Provider) *Target {
	for _, t := range c.targets {
		if t.Terraform.Matches(provider) || t.Terraform.Type == provider.Type && t.Mapping != nil && t.Mapping.MatchesProvider(provider) {
			return t
		}
	}
	t := &Target{Terraform: provider}
	c.targets = append(c.targets, t)
	c.resolveTarget(t)
	return t
}

// ListTargets returns the targets in the order of their first GetTarget call.
func (c *Resolver) ListTargets() []*Target { return c.targets }

// resolveTarget sets the mapping, bridge and version of t.
func (c *Resolver) resolveTarget(t *Target) {
	bridged := c.Given.Find(t.Terraform, mapping.BridgeJSON)
	described := c.Given.Find(t.Terraform, mapping.ProviderSchema)
	builtin := c.Builtin.Find(t.Terraform, mapping.Catalog, mapping.Native)
	t.Mapping, t.builtin = cmp.Or(bridged, builtin, described), builtin
	t.required = c.findRequirement(t.Terraform, builtin)
	if t.Mapping == nil {
		c.rejectUnmappedProvider(t)
		return
	}
	header, err := t.Mapping.Store.Header()
	if err != nil {
		t.Rejectf(report.CodeInvalidMapping, "The mapping of %s cannot be read: %v.", t.Terraform, err)
		return
	}
	t.header = header
	if t.IsNative() {
		t.Name = t.header.Package
		return
	}
	declared := c.findDeclaredPackage(t)
	if !c.shouldUseDynamicBridge(t, declared, builtin) && c.resolveStaticPackage(t, declared, described) {
		return
	}
	if bridged != nil && !bridged.HasDynamicFormat {
		t.Rejectf(report.CodeBridgeMismatch, "The mapping of %s is that of the static package %s, but the dynamic bridge is requested. "+
			"Pass the output of `tofu providers schema -json` instead, or use --bridge static.", t.Terraform, t.header.Package)
	}
	if t.Mapping == builtin && described == nil {
		c.rejectUnmappedPackage(t)
	}
	if bridged == nil && described != nil {
		// A schema's header is in memory.
		t.Mapping = described
		t.header, _ = described.Store.Header()
	}
	if declared.Provider == "" {
		declared = report.Package{}
	}
	c.resolveDynamicPackage(t, declared)
}

// findDeclaredPackage returns the program's package for a provider, or the zero Package.
func (c *Resolver) findDeclaredPackage(t *Target) report.Package {
	for _, p := range c.Packages {
		source, err := addr.ParseProvider(p.Provider)
		switch {
		case p.Provider == "" && p.Name == t.header.Package,
			addr.IsProviderPath(p.Provider) && (p.Name == t.Terraform.Type || path.Base(p.Provider) == "terraform-provider-"+t.Terraform.Type),
			err == nil && source.Type == t.Terraform.Type && (source.Matches(t.Terraform) || t.Mapping.MatchesProvider(source)):
			return p
		}
	}
	return report.Package{}
}

func (c *Resolver) shouldUseDynamicBridge(t *Target, declared report.Package, builtin *mapping.Mapping) bool {
	var static schema.CatalogHeader
	if builtin != nil {
		static, _ = builtin.Store.Header()
	}
	switch bridge := c.Bridge; {
	case bridge == Dynamic, t.Mapping.Origin == mapping.ProviderSchema, t.Mapping.DynamicOnly != "", t.header.Package == "":
		return true
	case bridge == Static:
		return false
	case declared != report.Package{}:
		return declared.Provider != ""
	case !t.Mapping.HasDynamicFormat:
		return false
	case static.Package != "":
		// The static package and the provider have unrelated version numbers.
		return getMajorVersion(t.header.PackageVersion) != getMajorVersion(static.PackageVersion)
	default:
		t.Warnings.Warnf(report.CodeBridgeAssumed, t.Terraform.Type, "The mapping does not specify its bridge, and has the dynamic bridge's format, "+
			"so that is assumed. If the program uses a static package, pass --bridge static or --to.")
		return true
	}
}

// resolveStaticPackage chooses the static package's version. It returns false where the dynamic bridge is to run the
// provider, since no known release contains Terraform's version. described is the provider's own schema, or nil.
func (c *Resolver) resolveStaticPackage(t *Target, declared report.Package, described *mapping.Mapping) bool {
	if declared.Provider != "" {
		declared = report.Package{}
	}
	version := cmp.Or(declared.Version, t.header.PackageVersion)
	if declared.Version == "" && t.Mapping.Origin == mapping.Catalog {
		version = c.selectRelease(t)
	}
	if t.hasNoMatchingRelease {
		isStaticRequired := c.Bridge == Static || declared.Name != ""
		t.reportNoRelease(isStaticRequired)
		if !isStaticRequired {
			return false
		}
	}
	t.Package = report.Package{
		Name: t.header.Package, Version: t.checkVersion(version), DownloadURL: cmp.Or(declared.DownloadURL, t.header.PluginDownloadURL),
	}
	if t.Version == "" {
		t.Rejectf(report.CodeMissingVersion, "The version of the package %s is not known. Pass --package-version %[1]s=VERSION.", t.Name)
	}
	t.checkStaticVersionChange()
	if t.Mapping.Origin != mapping.Catalog {
		return true
	}
	t.checkCatalogVersion(declared.Version != "")
	if described != nil && t.isNewerThanMapping() && t.Problem == nil {
		t.Mapping = described
	}
	return true
}

func (c *Resolver) resolveDynamicPackage(t *Target, declared report.Package) {
	t.explicitVersion = strings.TrimPrefix(cmp.Or(t.Terraform.Lookup(c.ProviderVersions), declared.Version), "v")
	t.Package = report.Package{
		Name: cmp.Or(declared.Name, t.Terraform.Type), Version: t.checkVersion(t.selectDynamicVersion()), DownloadURL: declared.DownloadURL,
		Provider:      cmp.Or(declared.Provider, t.resolveSource().String()),
		BridgeVersion: t.checkVersion(cmp.Or(declared.BridgeVersion, c.BridgeVersion, defaultBridgeVersion)),
		Include:       declared.Include, Exclude: declared.Exclude,
	}
	if t.Mapping.Origin == mapping.BridgeJSON {
		t.Name = t.header.Package
	}
	switch {
	case addr.IsProviderPath(t.Provider):
		// The bridge cannot query a local provider's version.
		t.Version = "0.0.0"
	case t.Version == "" && t.required.isBound:
		t.Rejectf(report.CodeMissingVersion, "%s, and the exact version of %s is not known. "+
			"Run `tofu init` in the Terraform directory, and pass --installed-providers.", t.required.describeVersion(), t.Terraform)
	case t.Version == "":
		t.Rejectf(report.CodeMissingVersion, "The version of %s is not known, and a schema does not record it. "+
			"Pass --provider-version %s=VERSION, or keep .terraform.lock.hcl beside the state.", t.Terraform, t.Terraform.Type)
	default:
		t.checkDynamicVersionChange()
		t.checkMappedVersion()
	}
}

// rejectUnmappedPackage rejects t if its static package is requested and has no built-in mapping, instead of using the dynamic bridge.
func (c *Resolver) rejectUnmappedPackage(t *Target) {
	isStaticPackage := func(p report.Package) bool { return p.Provider == "" && p.Name == t.Terraform.Type }
	isRequested := c.Bridge == Static || c.Bridge != Dynamic && slices.ContainsFunc(c.Packages, isStaticPackage)
	if isRequested && t.header.Package == "" && t.Mapping.DynamicOnly == "" {
		t.Rejectf(report.CodeUnmappedProvider, "The static package of %s is requested, but only its mapping for the dynamic bridge is built in. "+
			"Run `pulumi plugin install resource %s VERSION` and pass `--plugin %[2]s@VERSION`, or pass --bridge dynamic.", t.Terraform, t.Terraform.Type)
	}
}

func (c *Resolver) rejectUnmappedProvider(t *Target) {
	version := ""
	if cmp.Or(t.Terraform.Lookup(c.ProviderVersions), t.required.getExactVersion()) == "" {
		version = " --provider-version " + t.Terraform.Type + "=VERSION"
	}
	const alternative = "If a Pulumi package is built from this same provider, " +
		"you can also run `pulumi plugin install resource NAME VERSION` and pass `--plugin NAME@VERSION`."
	t.Rejectf(report.CodeUnmappedProvider, "No mapping is built in for the provider %s. "+
		"Pass --installed-providers, which runs the binary that `tofu init` installed to get its schema. "+
		"Or run `tofu providers schema -json > schema.json` in the Terraform directory, and pass `--mapping schema.json%s`. "+
		"Both use Pulumi's dynamic bridge. %s", t.Terraform, version, alternative)
}
