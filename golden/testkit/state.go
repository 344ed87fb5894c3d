// Package testkit writes small states and reads checkpoints back, for tests.
package testkit

import (
	"encoding/json"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// Instance is one object of a state.
type Instance struct {
	Address string
	// Provider defaults to HashiCorp's provider of the type's prefix.
	Provider string
	// Attributes default to an id.
	Attributes    string
	SchemaVersion int
	Dependencies  []string
	// Sensitive lists paths of attribute names, keys and indexes.
	Sensitive           [][]any
	Tainted             bool
	Deposed             string
	CreateBeforeDestroy bool
	SkipDestroy         bool
}

type stateResource struct {
	Module    string          `json:"module,omitempty"`
	Mode      string          `json:"mode"`
	Type      string          `json:"type"`
	Name      string          `json:"name"`
	Provider  string          `json:"provider"`
	Instances []stateInstance `json:"instances"`
}

type stateInstance struct {
	IndexKey            any             `json:"index_key,omitempty"`
	Status              string          `json:"status,omitempty"`
	Deposed             string          `json:"deposed,omitempty"`
	SchemaVersion       int             `json:"schema_version"`
	Attributes          json.RawMessage `json:"attributes"`
	Sensitive           [][]pathStep    `json:"sensitive_attributes,omitempty"`
	Dependencies        []string        `json:"dependencies,omitempty"`
	CreateBeforeDestroy bool            `json:"create_before_destroy,omitempty"`
	SkipDestroy         bool            `json:"skip_destroy,omitempty"`
}

type pathStep struct {
	Type  string `json:"type"`
	Value any    `json:"value"`
}

// EncodeState returns a version 4 state. It panics on a malformed Instance.
func EncodeState(instances ...Instance) []byte {
	resources := make([]stateResource, len(instances))
	for i, in := range instances {
		resources[i] = in.buildResource()
	}
	state, err := json.Marshal(map[string]any{"version": 4, "serial": 1, "lineage": "test", "resources": resources})
	if err != nil {
		panic(err)
	}
	return state
}

func (in Instance) buildResource() stateResource {
	a, err := addr.ParseInstance(in.Address)
	if err != nil {
		panic(err)
	}
	r := stateResource{Module: a.Module.String(), Mode: "managed", Type: a.Type, Name: a.Name, Provider: in.Provider}
	if a.Data {
		r.Mode = "data"
	}
	if prefix, _, _ := strings.Cut(a.Type, "_"); r.Provider == "" {
		r.Provider = `provider["registry.terraform.io/hashicorp/` + prefix + `"]`
	}
	instance := stateInstance{
		Deposed: in.Deposed, SchemaVersion: in.SchemaVersion, Attributes: json.RawMessage(in.Attributes),
		Dependencies: in.Dependencies, CreateBeforeDestroy: in.CreateBeforeDestroy, SkipDestroy: in.SkipDestroy,
	}
	if in.Attributes == "" {
		instance.Attributes, _ = json.Marshal(map[string]string{"id": "id of " + in.Address})
	}
	if in.Tainted {
		instance.Status = "tainted"
	}
	if a.Key.IsString() {
		instance.IndexKey = a.Key.Text()
	} else if a.Key.IsSet() {
		instance.IndexKey = json.Number(a.Key.Text())
	}
	for _, path := range in.Sensitive {
		steps := []pathStep{{"get_attr", path[0]}}
		for _, key := range path[1:] {
			steps = append(steps, pathStep{"index", map[string]any{"value": key}})
		}
		instance.Sensitive = append(instance.Sensitive, steps)
	}
	r.Instances = []stateInstance{instance}
	return r
}
