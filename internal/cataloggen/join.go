package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// configPath replaces the resource type in the paths of the provider's configuration.
const configPath = "provider"

// Provider is the schema of a Terraform provider.
type Provider struct {
	Name      string
	Config    *schema.Resource
	Resources map[string]*schema.Resource
}

type joiner struct {
	provider  Provider
	sdk       *SDKPackage
	overrides *overrideSet
	problems  []error
}

// SetDynamicNames sets each type's dynamic name, which needs no SDK.
func (p Provider) SetDynamicNames() {
	for tfType, name := range schema.ComputeDynamicNames(p.Name, slices.Sorted(maps.Keys(p.Resources))) {
		p.Resources[tfType].DynamicName = name
	}
}

// JoinSchemas sets the tokens and overlays of the provider's schemas.
// The error lists every type, class, attribute and property that remains unpaired.
func JoinSchemas(provider Provider, sdk *SDKPackage, overrides []Override) error {
	set, err := newOverrideSet(overrides)
	if err != nil {
		return err
	}
	for _, override := range overrides {
		if err := override.addPackageOnlyAttributes(provider); err != nil {
			return err
		}
	}
	j := &joiner{provider: provider, sdk: sdk, overrides: set}
	tfTypes := slices.Sorted(maps.Keys(provider.Resources))
	classes := j.assignClasses(tfTypes)

	j.joinObject(configPath, &provider.Config.Type, &sdk.Provider.Object)
	for _, tfType := range tfTypes {
		resource := provider.Resources[tfType]
		if class := classes[tfType]; class != nil {
			resource.Token = class.Token
			j.joinObject(tfType, &resource.Type, &class.Object)
		}
	}
	return errors.Join(append(j.problems, set.reportUnused()...)...)
}

func (j *joiner) addProblem(format string, args ...any) {
	j.problems = append(j.problems, fmt.Errorf(format, args...))
}
