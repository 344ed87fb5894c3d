//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

type state struct {
	Version          int             `json:"version"`
	TerraformVersion string          `json:"terraform_version"`
	Serial           int             `json:"serial"`
	Lineage          string          `json:"lineage"`
	Outputs          json.RawMessage `json:"outputs"`
	Resources        []resource      `json:"resources"`
}

type resource struct {
	Module    string     `json:"module,omitempty"`
	Mode      string     `json:"mode"`
	Type      string     `json:"type"`
	Name      string     `json:"name"`
	Provider  string     `json:"provider"`
	Instances []instance `json:"instances"`
}

// instance preserves every JSON member unparsed.
type instance map[string]json.RawMessage

func (in instance) cloneWithDependencies(addresses []string) instance {
	changed := maps.Clone(in)
	changed["dependencies"], _ = json.Marshal(addresses)
	return changed
}

func rewriteResources(original []byte, change func([]resource) []resource) []byte {
	var s state
	panicOnError(json.Unmarshal(original, &s))
	s.Resources = change(s.Resources)
	text, err := json.MarshalIndent(s, "", "  ")
	panicOnError(err)
	return text
}

// replicateState returns a state with n copies of original, each in a separate module.
func replicateState(original []byte, n int) []byte {
	return rewriteResources(original, func(resources []resource) (all []resource) {
		for k := range n {
			for _, r := range resources {
				r.Module, r.Instances = fmt.Sprintf("module.copy_%d", k), slices.Clone(r.Instances)
				for i, in := range r.Instances {
					var addresses []string
					if json.Unmarshal(in["dependencies"], &addresses) != nil {
						continue
					}
					for j := range addresses {
						addresses[j] = r.Module + "." + addresses[j]
					}
					r.Instances[i] = in.cloneWithDependencies(addresses)
				}
				all = append(all, r)
			}
		}
		return all
	})
}

// topology is an arrangement of instances in modules and dependencies.
type topology struct {
	name string
	// describeInstance returns the module, name and dependencies of instance i.
	describeInstance func(i int) (module, name string, dependencies []string)
}

var topologies = []topology{
	{"Flat", func(i int) (string, string, []string) { return "", fmt.Sprintf("r%06d", i), nil }},
	{"Keyed modules", func(i int) (string, string, []string) {
		module := fmt.Sprintf(`module.m["k%06d"]`, i/2)
		if i%2 == 0 {
			return module, "first", nil
		}
		return module, "second", []string{"module.m.aws_vpc.first"}
	}},
	// Each instance depends on the next, so that the topological sort traverses the whole chain.
	{"One chain", func(i int) (string, string, []string) {
		return "", fmt.Sprintf("r%06d", i), []string{fmt.Sprintf("aws_vpc.r%06d", i+1)}
	}},
}

// buildState returns a state with n copies of the VPC in original.
func (s topology) buildState(original []byte, n int) []byte {
	return rewriteResources(original, func(resources []resource) []resource {
		vpc := resources[slices.IndexFunc(resources, func(r resource) bool { return r.Type == "aws_vpc" })]
		all := make([]resource, n)
		for i := range all {
			var dependencies []string
			all[i] = vpc
			all[i].Module, all[i].Name, dependencies = s.describeInstance(i)
			all[i].Instances = []instance{vpc.Instances[0].cloneWithDependencies(dependencies)}
		}
		return all
	})
}
