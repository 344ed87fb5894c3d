package target

import (
	"fmt"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// requirement is the provider version that Terraform runs. The zero value means unknown.
type requirement struct {
	// version is exact, unless isBound is set. It is then a version at a limit of the constraint, which need not exist.
	version string
	isBound bool
	// constraint is that of required_providers. It is empty if the lock file specifies the version.
	constraint string
}

func (r requirement) isLocked() bool { return r.version != "" && r.constraint == "" }

// getExactVersion returns the version, or "" if only its range is known.
func (r requirement) getExactVersion() string {
	if r.isBound {
		return ""
	}
	return r.version
}

// describeVersion returns the start of a sentence that gives the version.
func (r requirement) describeVersion() string {
	if r.constraint != "" {
		return "Terraform's required_providers specifies " + addr.Quote(r.constraint)
	}
	const maxLength = 40
	return "Terraform runs version " + r.version[:min(len(r.version), maxLength)]
}

// findRequirement returns the lock file's version of a provider, or else what required_providers implies.
// A constraint that allows the built-in version implies nothing, unless it allows only that.
func (c *Resolver) findRequirement(provider addr.Provider, builtin *mapping.Mapping) requirement {
	if locked := provider.Lookup(c.LockedVersions); locked != "" {
		return requirement{version: locked}
	}
	text := provider.Lookup(c.VersionConstraints)
	constraints, err := goversion.NewConstraint(text)
	if err != nil {
		return requirement{}
	}
	allows := func(constraints goversion.Constraints, candidate string) bool {
		parsed, err := goversion.NewVersion(candidate)
		return err == nil && constraints.Check(parsed)
	}
	for _, constraint := range constraints {
		if operator, operand := splitConstraint(constraint); (operator == "" || operator == "=") && allows(constraints, operand) {
			return requirement{version: operand, constraint: text}
		}
	}
	releases := listReleases(builtin)
	builtinVersion := readHeader(builtin).Version
	if builtinVersion == "" || allows(constraints, builtinVersion) {
		return requirement{}
	}
	// `init` selects the newest version that the constraint allows.
	for _, release := range slices.Backward(releases) {
		if allows(constraints, release.ProviderVersion) {
			return requirement{version: release.ProviderVersion, constraint: text}
		}
	}
	for _, constraint := range constraints {
		if operator, operand := splitConstraint(constraint); operator != "!=" && !allows(goversion.Constraints{constraint}, builtinVersion) {
			return requirement{version: findVersionWithinBound(operator, operand), isBound: true, constraint: text}
		}
	}
	return requirement{}
}

// splitConstraint returns the operator and the version of a constraint, the latter with all three numbers.
func splitConstraint(constraint *goversion.Constraint) (operator, operand string) {
	text := strings.TrimSpace(constraint.String())
	operand = strings.TrimLeft(text, "<>=!~ \t")
	// The constraint has parsed, so its version does.
	return strings.TrimSpace(strings.TrimSuffix(text, operand)), goversion.Must(goversion.NewVersion(operand)).String()
}

// findVersionWithinBound returns a version that orders like the nearest versions that satisfy operator and bound.
func findVersionWithinBound(operator, bound string) string {
	segments := goversion.Must(goversion.NewVersion(bound)).Segments()
	switch {
	case operator == ">":
		segments[2]++
	case operator == "<" && segments[0] > 0 && segments[1]+segments[2] == 0:
		segments[0]--
	}
	return fmt.Sprintf("%d.%d.%d", segments[0], segments[1], segments[2])
}
