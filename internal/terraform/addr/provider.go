package addr

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// The two public registries. They serve the same providers.
const (
	TerraformRegistry = "registry.terraform.io"
	OpenTofuRegistry  = "registry.opentofu.org"
)

// legacyNamespace is the placeholder namespace of a provider from before Terraform 0.13.
const legacyNamespace = "-"

// Provider is a provider's source address.
type Provider struct {
	Host, Namespace, Type string
}

// ParseProvider parses "[[HOST/]NAMESPACE/]TYPE". With no namespace it is a legacy provider.
func ParseProvider(source string) (Provider, error) {
	parts := strings.Split(strings.ToLower(source), "/")
	valid := len(parts) <= 3
	for _, part := range parts {
		valid = valid && part != "" && strings.IndexFunc(part, func(r rune) bool { return !isNameRune(r) && r != '.' && r != ':' }) < 0
	}
	if !valid || !IsName(parts[len(parts)-1]) {
		return Provider{}, errors.New("a provider source must have the format HOST/NAMESPACE/TYPE")
	}
	full := [3]string{TerraformRegistry, legacyNamespace}
	copy(full[3-len(parts):], parts)
	return Provider{Host: full[0], Namespace: full[1], Type: full[2]}, nil
}

// IsProviderPath reports whether the dynamic bridge interprets source as the path of a local binary.
func IsProviderPath(source string) bool {
	return strings.HasPrefix(source, ".") || strings.HasPrefix(source, "/")
}

func (p Provider) String() string { return p.Host + "/" + p.Namespace + "/" + p.Type }

// IsPublic reports whether p comes from one of the two public registries.
func (p Provider) IsPublic() bool { return p.Host == TerraformRegistry || p.Host == OpenTofuRegistry }

// IsLegacy reports whether p has a legacy namespace, which does not identify the publisher.
func (p Provider) IsLegacy() bool {
	return p.IsPublic() && (p.Namespace == legacyNamespace || p.Namespace == "terraform-providers")
}

// Matches reports whether p and other can name the same provider.
func (p Provider) Matches(other Provider) bool {
	if p.Type != other.Type {
		return false
	}
	if p.IsLegacy() || other.IsLegacy() {
		return true
	}
	return p.Namespace == other.Namespace && (p.Host == other.Host || p.IsPublic() && other.IsPublic())
}

// Lookup returns p's value in a table whose keys are source addresses or bare names.
func (p Provider) Lookup(table map[string]string) string {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if other, err := ParseProvider(key); err == nil && other.Matches(p) {
			return table[key]
		}
	}
	return ""
}

// ProviderConfig is one configuration of a provider: a provider block, or the implied empty one.
type ProviderConfig struct {
	Module   *Module
	Provider Provider
	Alias    string
	// Key is set for a provider block with OpenTofu's for_each.
	Key Key
}

// String returns the short form that users write, such as "module.net.aws.east".
func (c ProviderConfig) String() string {
	return joinWithDot(c.Module.String(), joinWithDot(c.Provider.Type, c.Alias)) + c.Key.String()
}

// IsDefault reports whether c is the root module's unaliased configuration.
func (c ProviderConfig) IsDefault() bool { return c.Module == nil && c.Alias == "" }
