//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// measureSizes prints how the duration scales for inputs that a naive algorithm would process in quadratic time.
func (b *bench) measureSizes() {
	for _, size := range []struct {
		name    string
		command func(n int) []string
	}{
		{"Tags of one resource, half of them default tags", b.prepareTagsCase},
		{"Instances, each with its own `--include`", b.preparePatternsCase},
		{"Elements of a list, under `--match`", b.prepareElementsCase},
		{"Resources that differ only in one input, under `--match`", func(n int) []string { return b.prepareAmbiguousCase(n, true) }},
		{"Resources that differ only in their names, under `--match`", func(n int) []string { return b.prepareAmbiguousCase(n, false) }},
	} {
		figures := b.measureCommands(*runs, size.command(2000), size.command(20_000))
		timeRatio := figures[1].time.Seconds() / figures[0].time.Seconds()
		fmt.Printf("| %s | %s | %s | × %.1f | %s |\n", size.name, figures[0], figures[1], timeRatio, formatTarget("× 12", timeRatio <= 12))
	}
}

func encodeJSON[T any](value T) json.RawMessage {
	text, err := json.Marshal(value)
	panicOnError(err)
	return text
}

// writeState writes a state of resources of resourceType, named r0, r1 and so on.
func (b *bench) writeState(name, resourceType string, attributes ...map[string]any) string {
	provider, _, _ := strings.Cut(resourceType, "_")
	s := state{Version: 4, Lineage: name, Outputs: json.RawMessage("{}")}
	for i, values := range attributes {
		s.Resources = append(s.Resources, resource{
			Mode: "managed", Type: resourceType, Name: fmt.Sprint("r", i), Provider: "provider." + provider, Instances: []instance{{"attributes": encodeJSON(values)}},
		})
	}
	return b.writeFile(name+"/terraform.tfstate", encodeJSON(s))
}

// writePreview writes a preview whose resource names start with prefix.
func (b *bench) writePreview(name, token, prefix string, inputs ...map[string]any) string {
	var steps []any
	for i, values := range inputs {
		urn := fmt.Sprintf("urn:pulumi:dev::p::%s::%s%d", token, prefix, i)
		steps = append(steps, map[string]any{"op": "create", "urn": urn, "newState": map[string]any{"urn": urn, "type": token, "custom": true, "inputs": values}})
	}
	return b.writeFile(name+"/preview.json", encodeJSON(map[string]any{"steps": steps}))
}

func (b *bench) prepareTagsCase(n int) []string {
	own, all := map[string]string{}, map[string]string{}
	for i := range n {
		if all[fmt.Sprint("tag", i)] = fmt.Sprint("value", i); i%2 == 0 {
			own[fmt.Sprint("tag", i)] = fmt.Sprint("value", i)
		}
	}
	vpc := map[string]any{"id": "vpc-1", "arn": "arn:aws:ec2:eu-west-1:123456789012:vpc/vpc-1", "cidr_block": "10.0.0.0/16", "tags": own, "tags_all": all}
	return b.buildConvertCommand(b.writeState(fmt.Sprint("tags", n), "aws_vpc", vpc), "--show-secrets")
}

func (b *bench) preparePatternsCase(n int) []string {
	instances, flags := make([]map[string]any, n), []string{"--show-secrets"}
	for i := range instances {
		instances[i], flags = map[string]any{"id": fmt.Sprint(i)}, append(flags, fmt.Sprint("--include=null_resource.r", i))
	}
	return b.buildConvertCommand(b.writeState(fmt.Sprint("patterns", n), "null_resource", instances...), flags...)
}

func (b *bench) prepareElementsCase(n int) []string {
	name, stored := fmt.Sprint("elements", n), make([]string, n)
	for i := range stored {
		stored[i] = fmt.Sprint("element", i)
	}
	given := slices.Clone(stored)
	slices.Reverse(given)
	return b.buildConvertCommand(b.writeState(name, "random_shuffle", map[string]any{"id": "-", "input": stored, "result": stored}), "--show-secrets",
		"--match", b.writePreview(name, "random:index/randomShuffle:RandomShuffle", "r", map[string]any{"inputs": given}))
}

func (b *bench) prepareAmbiguousCase(n int, byInput bool) []string {
	name, prefix := fmt.Sprint("unnamed", byInput, n), "r"
	instances, inputs := make([]map[string]any, n), make([]map[string]any, n)
	for i := range n {
		triggers := map[string]string{"role": "worker"}
		if byInput {
			triggers["host"], prefix = fmt.Sprint("host", i), "other"
		}
		instances[i], inputs[i] = map[string]any{"id": fmt.Sprint(i + 1_000_000), "triggers": triggers}, map[string]any{"triggers": triggers}
	}
	return b.buildConvertCommand(b.writeState(name, "null_resource", instances...), "--show-secrets", "--match", b.writePreview(name, "null:index/resource:Resource", prefix, inputs...))
}
