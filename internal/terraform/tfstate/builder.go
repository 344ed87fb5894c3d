package tfstate

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// builder assembles a State from any supported format. It parses each distinct address once.
type builder struct {
	state        State
	diags        diag.List
	names        map[string]bool
	modules      map[string]*addr.Module
	providers    map[string]*addr.ProviderConfig
	dependencies map[string]*addr.Instance
	seen         map[objectID]bool
	// instanceCount is the number of instances scanned, including unreadable ones.
	instanceCount int
	// headerOnly is set if only lineage and serial are read.
	headerOnly bool
}

// output is a stored output, in any format. Its type member is redundant with the JSON value, and is ignored.
type output struct {
	Value     jsontext.Value `json:"value"`
	Sensitive bool           `json:"sensitive"`
}

var errSchemaVersion = errors.New("the schema version is not an integer from 0 to 2147483647")

type objectID struct {
	module, resourceType, name, deposed string
	key                                 addr.Key
	data                                bool
}

func newBuilder() *builder {
	return &builder{
		names:        map[string]bool{},
		modules:      map[string]*addr.Module{},
		providers:    map[string]*addr.ProviderConfig{},
		dependencies: map[string]*addr.Instance{},
		seen:         map[objectID]bool{},
	}
}

// reset discards the objects and diagnostics read so far.
func (b *builder) reset() {
	b.state, b.diags, b.instanceCount = State{}, nil, 0
	clear(b.seen)
}

func (b *builder) reportCorruption(address string, cause error) {
	b.diags.Errorf(report.CodeCorruptState, address,
		"The state is corrupt at this address: %v. Restore it from a backup, or pull it again with `tofu state pull`.", cause)
}

func (b *builder) countInstances(instances int) error {
	if b.instanceCount += instances; b.instanceCount > MaxObjects {
		return errTooManyInstances
	}
	return nil
}

func (b *builder) setOutputs(outputs map[string]output) {
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		b.state.Outputs = append(b.state.Outputs, Output{Name: name, Value: outputs[name].Value, Sensitive: outputs[name].Sensitive})
	}
}

// addObject appends object to the state, or reports err if that is not nil.
func (b *builder) addObject(object Object, err error) {
	a := object.Addr
	id := objectID{a.Module.String(), a.Type, a.Name, object.Deposed, a.Key, a.Data}
	switch {
	case err != nil:
	case b.seen[id]:
		err = errors.New("the instance appears twice")
	case object.Attributes == nil && object.Flat == nil && !a.Data:
		err = errors.New("the instance has no attributes")
	}
	if err != nil {
		b.reportCorruption(a.String(), err)
		return
	}
	b.seen[id] = true
	b.state.Objects = append(b.state.Objects, object)
}

func (b *builder) parseResourceAddress(module, mode, resourceType, name string) (addr.Instance, error) {
	if mode != "managed" && mode != "data" {
		return addr.Instance{}, fmt.Errorf("the mode %.40q is neither managed nor data", mode)
	}
	if !b.isName(resourceType) || !b.isName(name) {
		return addr.Instance{}, fmt.Errorf("%.100q is not a resource type and name", resourceType+"."+name)
	}
	parsed, known := b.modules[module]
	if !known {
		var err error
		if parsed, err = addr.ParseModule(module); err != nil {
			return addr.Instance{}, err
		}
		b.modules[module] = parsed
	}
	return addr.Instance{Module: parsed, Data: mode == "data", Type: resourceType, Name: name}, nil
}

func (b *builder) isName(text string) bool {
	if !b.names[text] && addr.IsName(text) {
		b.names[text] = true
	}
	return b.names[text]
}

func (b *builder) parseProvider(text string) (*addr.ProviderConfig, error) {
	if config := b.providers[text]; config != nil {
		return config, nil
	}
	config, err := addr.ParseProviderConfig(text)
	if err != nil {
		return nil, err
	}
	b.providers[text] = &config
	return &config, nil
}

// addDependencies adds addresses, which are relative to the module call, to object.Dependencies.
func (b *builder) addDependencies(object *Object, call string, addresses []string) {
	object.Dependencies = slices.Grow(object.Dependencies, len(addresses))
	for _, text := range addresses {
		if call != "" {
			text = call + "." + text
		}
		dependency := b.dependencies[text]
		if dependency == nil {
			if addr.IsEphemeral(text) {
				// An ephemeral resource exists only during a Terraform run.
				continue
			}
			parsed, err := addr.ParseInstance(text)
			if err != nil {
				b.diags.Warnf(report.CodeDanglingDependency, object.Addr.String(),
					"A dependency was dropped because %v. Declare it in the program if the order matters.", err)
				continue
			}
			dependency = &parsed
			b.dependencies[text] = dependency
		}
		object.Dependencies = append(object.Dependencies, dependency)
	}
}
