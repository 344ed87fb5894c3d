//go:build e2e

package harness

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// Each round resolves one more level of dependencies.
const maxSynthesisRounds = 12

// Object is a resource instance of a synthetic state.
type Object struct {
	Type       string
	Attributes map[string]any
}

// GetString returns a string attribute, or "" while it is unknown.
func (o Object) GetString(name string) string {
	text, _ := o.Attributes[name].(string)
	return text
}

// SynthesizeState replaces the estate's state with a synthetic one whose plan is empty, without calling a cloud API.
//
// It plans, stores the planned values, and repeats until they stop changing. In each round,
// cloud sets the attributes that a real cloud would compute, such as IDs. Attributes that are still unset
// are stored as zero values, as the plugin SDK stores them after a read.
func (e *Estate) SynthesizeState(t *testing.T, cloud func(objects []Object)) {
	t.Helper()
	requireNoError(t, os.RemoveAll(e.GetStatePath()))
	schemas := DecodeJSON[tfjson.ProviderSchemas](t, e.RunTofu(t, "providers", "schema", "-json").ExpectExitCode(t, 0).Stdout)
	planFile := WriteTempFile(t, "plan", "")
	var changedAddresses []string
	for range maxSynthesisRounds {
		e.RunTofu(t, "plan", "-refresh=false", "-no-color", "-out", planFile).ExpectExitCode(t, 0)
		changes := DecodeJSON[tfjson.Plan](t, e.RunTofu(t, "show", "-json", planFile).ExpectExitCode(t, 0).Stdout).ResourceChanges
		if changedAddresses = listChangedAddresses(changes); len(changedAddresses) == 0 {
			// This apply calls no cloud API. It records outputs, dependencies and sensitive paths.
			e.RunTofu(t, "apply", "-no-color", planFile).ExpectExitCode(t, 0)
			return
		}
		WriteFile(t, e.GetStatePath(), encodePlannedState(t, changes, schemas, cloud))
	}
	t.Fatalf("after %d rounds, these resources still change: %q", maxSynthesisRounds, changedAddresses)
}

// listChangedAddresses ignores the action, since a value that only becomes sensitive is an update too.
func listChangedAddresses(changes []*tfjson.ResourceChange) []string {
	var addresses []string
	for _, c := range changes {
		if !reflect.DeepEqual(c.Change.Before, c.Change.After) {
			addresses = append(addresses, c.Address)
		}
	}
	return addresses
}

type syntheticResource struct {
	Module    string              `json:"module,omitempty"`
	Mode      string              `json:"mode"`
	Type      string              `json:"type"`
	Name      string              `json:"name"`
	Provider  string              `json:"provider"`
	Instances []syntheticInstance `json:"instances"`
}

type syntheticInstance struct {
	Key           any            `json:"index_key,omitempty"`
	SchemaVersion uint64         `json:"schema_version"`
	Attributes    map[string]any `json:"attributes"`
	Private       []byte         `json:"private"`
}

func encodePlannedState(t *testing.T, changes []*tfjson.ResourceChange, schemas tfjson.ProviderSchemas, cloud func([]Object)) string {
	t.Helper()
	objects := make([]Object, len(changes))
	for i, c := range changes {
		attributes, planned := c.Change.After.(map[string]any)
		if !planned || c.Mode != tfjson.ManagedResourceMode {
			t.Fatalf("%s: cannot synthesize state for a data source or a resource that the plan deletes", c.Address)
		}
		objects[i] = Object{Type: c.Type, Attributes: attributes}
	}
	cloud(objects)

	resources := map[string]syntheticResource{}
	for i, c := range changes {
		schema := schemas.Schemas[c.ProviderName].ResourceSchemas[c.Type]
		storeZeros(objects[i].Attributes, schema.Block)
		instance := syntheticInstance{
			Key:           c.Index,
			SchemaVersion: schema.Version,
			Attributes:    objects[i].Attributes,
			Private:       fmt.Appendf(nil, `{"schema_version":"%d"}`, schema.Version),
		}
		address := c.ModuleAddress + " " + c.Type + "." + c.Name
		resources[address] = syntheticResource{
			Module:    c.ModuleAddress,
			Mode:      string(c.Mode),
			Type:      c.Type,
			Name:      c.Name,
			Provider:  fmt.Sprintf("provider[%q]", c.ProviderName),
			Instances: append(resources[address].Instances, instance),
		}
	}
	list, err := json.Marshal(slices.Collect(maps.Values(resources)))
	requireNoError(t, err)
	return fmt.Sprintf(`{"version": 4, "serial": 1, "lineage": "00000000-0000-0000-0000-000000000000", "resources": %s}`, list)
}

// storeZeros recursively sets the unset attributes in values to their zero values.
func storeZeros(values map[string]any, block *tfjson.SchemaBlock) {
	for name, attribute := range block.Attributes {
		// A cloud API does not return secrets, so they remain null after a read.
		if values[name] == nil && !attribute.WriteOnly && !attribute.Sensitive && attribute.AttributeNestedType == nil {
			values[name] = getZeroValue(attribute.AttributeType)
		}
	}
	for name, nested := range block.NestedBlocks {
		if nested.NestingMode != tfjson.SchemaNestingModeList && nested.NestingMode != tfjson.SchemaNestingModeSet {
			continue
		}
		items, _ := values[name].([]any)
		for _, item := range items {
			if members, isObject := item.(map[string]any); isObject {
				storeZeros(members, nested.Block)
			}
		}
		values[name] = append([]any{}, items...)
	}
}

func getZeroValue(t cty.Type) any {
	switch {
	case t == cty.String:
		return ""
	case t == cty.Number:
		return 0
	case t == cty.Bool:
		return false
	case t.IsMapType():
		return map[string]any{}
	case t.IsCollectionType():
		return []any{}
	}
	return nil
}
