package mapping

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// Wrapper lets a public type embed a Mapping without exporting its members.
type Wrapper struct{ mapping *Mapping }

// Wrap returns a Wrapper for m.
func Wrap(m *Mapping) Wrapper { return Wrapper{m} }

func (h Wrapper) unwrapMapping() *Mapping { return h.mapping }

// Unwrapper is a type that embeds a Wrapper.
type Unwrapper interface{ unwrapMapping() *Mapping }

// Unwrap returns the Mapping that public embeds.
func Unwrap(public Unwrapper) *Mapping { return public.unwrapMapping() }

// Set is a list of mappings. The first that matches a provider takes precedence.
type Set []*Mapping

// UnwrapAll applies Unwrap to each element of public.
func UnwrapAll[H Unwrapper](public []H) Set {
	set := make(Set, len(public))
	for i, wrapper := range public {
		set[i] = Unwrap(wrapper)
	}
	return set
}

// Find returns the first mapping that matches provider and has one of origins, or nil.
func (s Set) Find(provider addr.Provider, origins ...Origin) *Mapping {
	for _, m := range s {
		if slices.Contains(origins, m.Origin) && m.MatchesProvider(provider) {
			return m
		}
	}
	return nil
}

// ListStatelessPackages returns the names of the static and dynamic Pulumi packages whose resources exist only in state.
func (s Set) ListStatelessPackages() []string {
	var names []string
	for _, m := range s {
		if !m.Stateless {
			continue
		}
		names = append(names, m.Sources[0].Type)
		if header, err := m.Store.Header(); err == nil {
			names = append(names, header.Package)
		}
	}
	return names
}

// FindDefaultsSetting returns the provider setting whose default tags or labels are merged into attribute, or "".
func (s Set) FindDefaultsSetting(attribute string) string {
	for _, m := range s {
		if setting := m.Defaults[attribute]; setting != "" {
			return setting
		}
	}
	return ""
}
