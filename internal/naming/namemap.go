package naming

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

const nameMapVersion = 1

// stackParentKey is the value of "parent" that denotes the stack's root resource.
const stackParentKey = "stack"

// NameMap overrides the naming scheme. A field that an entry omits keeps the scheme's value.
type NameMap struct {
	Version int `json:"version"`
	// Resources is keyed by instance address.
	Resources map[string]NameMapResource `json:"resources,omitempty"`
	// Components is keyed by module instance address, or by a user-defined key.
	Components map[string]NameMapComponent `json:"components,omitempty"`
	// Providers is keyed by configuration address, or by a user-defined key.
	Providers map[string]NameMapProvider `json:"providers,omitempty"`
}

// Placement is a name and a parent.
type Placement struct {
	Name string `json:"name,omitempty"`
	// Parent is "stack", a key of Components, or the address of a module or resource instance.
	Parent string `json:"parent,omitempty"`
}

// NameMapResource overrides a resource instance.
type NameMapResource struct {
	Placement
	// Provider is a key of Providers, or a configuration's address.
	Provider string `json:"provider,omitempty"`
}

// NameMapComponent overrides a module's component, or declares a component that corresponds to no module.
type NameMapComponent struct {
	Type string `json:"type,omitempty"`
	Placement
	Inputs jsontext.Value `json:"inputs,omitzero"`
}

// NameMapProvider overrides a configuration's provider, or declares a second one for it.
type NameMapProvider struct {
	// Configuration is the address of the configuration that a second provider copies.
	Configuration string `json:"configuration,omitempty"`
	// Default makes this the package's default provider.
	Default bool `json:"default,omitzero"`
	Placement
	// Inputs replaces the provider's settings, in Pulumi's checkpoint format.
	Inputs jsontext.Value `json:"inputs,omitzero"`
}

func isModuleAddress(key string) bool { return strings.HasPrefix(key, "module.") }

// ParseNameMap parses and validates a name map.
func ParseNameMap(data []byte) (*NameMap, error) {
	m := new(NameMap)
	if err := codec.ParseVersionedJSON(data, nameMapVersion, m, json.RejectUnknownMembers(true)); err != nil {
		return nil, err
	}
	return m, m.validate()
}

func (m *NameMap) validate() error {
	var problems []error
	check := func(ok bool, key, problem string) {
		if !ok {
			problems = append(problems, fmt.Errorf("the entry %q %s", key, problem))
		}
	}
	isObject := func(inputs jsontext.Value) bool { return inputs == nil || inputs.Kind() == '{' }
	for _, key := range slices.Sorted(maps.Keys(m.Resources)) {
		parsed, err := addr.ParseInstance(key)
		check(err == nil && parsed.Type != "", key, "is not the address of a resource instance")
	}
	for _, key := range slices.Sorted(maps.Keys(m.Components)) {
		entry := m.Components[key]
		check(key != stackParentKey && key != "", key, "has an empty or reserved key")
		check(entry.Type != "" || isModuleAddress(key), key, `is missing a "type"`)
		check(!strings.Contains(entry.Type, "::") && !strings.Contains(entry.Type, "$"), key, `has a "type" with "::" or "$", which are URN separators`)
		check(isObject(entry.Inputs), key, `has "inputs" that are not an object`)
	}
	for _, key := range slices.Sorted(maps.Keys(m.Providers)) {
		entry := m.Providers[key]
		check(!entry.Default || entry.Placement == Placement{}, key, "is a default provider, which cannot have a name or a parent")
		check(isObject(entry.Inputs), key, `has "inputs" that are not an object`)
	}
	return errors.Join(problems...)
}
