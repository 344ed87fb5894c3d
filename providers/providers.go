// Package providers contains the mappings from Terraform providers to Pulumi
// packages: the built-in ones, and those read from a file or a plugin.
//
// A mapping gives each resource type its Pulumi token and property names. The
// package also contains provider-specific rules, which apply to every mapping
// of that provider. It does no I/O.
package providers

import (
	"fmt"
	"slices"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// Mapping describes one provider's resource types. It is safe for concurrent use.
type Mapping struct{ wrapper }

// wrapper has an unexported name, so that embedding it exports nothing.
type wrapper = mapping.Wrapper

func wrapMapping(m *mapping.Mapping) *Mapping { return &Mapping{mapping.Wrap(m)} }

// provider is the built-in definition of one Terraform provider.
type provider struct {
	// sources are the current address, followed by former addresses and aliases.
	sources []string
	// catalog names a file of catalog/, such as "aws-6". It is empty for a provider that has rules only.
	catalog string
	rules   translate.Rules
	// defaults maps each attribute of merged tags or labels to the setting that supplies the default ones.
	defaults map[string]string
	// offline providers access no cloud account, so they require no configuration.
	offline bool
	// stateless providers' resources exist in state only.
	stateless bool
	// dynamicOnly is the reason that Pulumi's package of the same name is incompatible with the provider's state.
	dynamicOnly string
}

func (p provider) buildMetadata() mapping.ProviderMetadata {
	k := mapping.ProviderMetadata{Rules: addCommonRules(p.rules), Offline: p.offline || p.stateless, Stateless: p.stateless, Defaults: p.defaults, DynamicOnly: p.dynamicOnly}
	k.ListReleases, k.AddValidation = listReleases, addValidation
	if p.catalog == "" {
		k.Rules.Instance = append(k.Rules.Instance, checkUnlistedFiles)
	}
	for _, source := range p.sources {
		// A test checks that every built-in source parses.
		parsed, _ := addr.ParseProvider(source)
		k.Sources = append(k.Sources, parsed)
	}
	return k
}

var builtin = sync.OnceValue(func() []*Mapping {
	mappings := []*Mapping{wrapMapping(newTerraformMapping())}
	for _, p := range listProviders() {
		if p.catalog != "" {
			mappings = append(mappings, wrapMapping(&mapping.Mapping{ProviderMetadata: p.buildMetadata(), Origin: mapping.Catalog, Store: openCatalog(p.catalog)}))
		}
	}
	return mappings
})

// Builtin returns the embedded mappings. Conversion uses them by default.
func Builtin() []*Mapping { return slices.Clone(builtin()) }

// Parse reads the JSON that `pulumi package get-mapping terraform` writes, which
// contains one mapping, or that `tofu providers schema -json` writes, which contains
// one for each provider. It detects the format from the content.
func Parse(data []byte) ([]*Mapping, error) {
	text := codec.DecodeText(data)
	parsed, err := mapping.Parse(text)
	if err != nil {
		return nil, err
	}
	mappings := make([]*Mapping, len(parsed))
	for i, m := range parsed {
		if err := addProviderMetadata(m); err != nil {
			return nil, err
		}
		mappings[i] = wrapMapping(m)
	}
	return mappings, nil
}

func addProviderMetadata(m *mapping.Mapping) error {
	source := m.Sources[0]
	m.Rules = provider{}.buildMetadata().Rules
	for _, p := range listProviders() {
		k := p.buildMetadata()
		if !k.MatchesProvider(source) {
			continue
		}
		if k.DynamicOnly != "" && m.Origin == mapping.BridgeJSON && !m.HasDynamicFormat {
			return fmt.Errorf("%s. Pass the output of `tofu providers schema -json` instead, for the dynamic bridge", k.DynamicOnly)
		}
		// A schema keeps its own address first, since the dynamic bridge fetches the provider from it.
		if m.Origin == mapping.ProviderSchema {
			k.Sources = append([]addr.Provider{source}, slices.DeleteFunc(k.Sources, func(s addr.Provider) bool { return s.Type != source.Type })...)
		}
		m.ProviderMetadata = k
		if p.catalog != "" {
			m.BuiltinCatalog = openCatalog(p.catalog)
		}
	}
	return nil
}
