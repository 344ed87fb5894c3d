// Package programtest generates synthetic projects with partly identical stacks, for property tests of package fold and the printers.
package programtest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/declare"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// FormatID returns the ID of a synthetic resource.
func FormatID(stack, name string) string { return "id:" + stack + ":" + name }

var (
	labels = []string{"this", "main", "class", "lambda", "name", "args", "a-b", "_1", "config", "index", "Key", "self", "pulumi", "random"}
	texts  = []string{"", "web", "0", "a b", `"q"`, "it's", "${x}", "{0}", "`", `\`, "x\ny\n", "\r\t\x00", "<&>", "日本", "secure", "true", `{"a":[1,"b"]}`}
	keys   = []string{"a", "b", "web", "10", "9", "x.y", `q"`, "constructor", "dev"}

	petSchema = &schema.Type{Kind: schema.Object, Attributes: []*schema.Attribute{
		{Name: "keepers", Type: schema.Type{Kind: schema.Map, Elem: &schema.Type{Kind: schema.String}}},
		{Name: "length", Type: schema.Type{Kind: schema.Number}},
		{Name: "prefix", Type: schema.Type{Kind: schema.String}},
	}}
	stashSchema = &schema.Type{Kind: schema.Object, Attributes: []*schema.Attribute{{Name: "input", Type: schema.Type{Kind: schema.Dynamic}, Required: true}}}
)

// choiceContext seeds a random choice. Each choice depends on only a subset of the fields, so that many instances get the same value.
type choiceContext struct{ block, module, key string }

type builder struct {
	seed     uint64
	stack    program.StackInput
	settings map[string]*graph.Setting
}

// GenerateStacks returns one to three stacks of a project.
func GenerateStacks(seed uint64) []program.StackInput {
	var stacks []program.StackInput
	for _, name := range []string{"dev", "prod", "qa"}[:1+seed%3] {
		b := &builder{seed: seed, settings: map[string]*graph.Setting{}}
		b.stack.Stack, b.stack.Calls = name, map[string]symbolic.ModuleCall{}
		b.stack.File = project.StackConfig{Name: name, OmitSecrets: true}
		b.stack.Targets = []*target.Target{{Package: report.Package{Name: "random", Version: "4.20.0"}}}
		b.generateModule(nil, nil, 0)
		outputs := b.generateObject(choiceContext{block: "outputs"}, func(choiceCtx choiceContext) graph.Expr { return b.generateValue(choiceCtx, 1) })
		b.stack.OutputsExpr, b.stack.Outputs = &outputs, outputs.EncodeValue()
		stacks = append(stacks, b.stack)
	}
	return stacks
}

func (b *builder) newRandom(parts ...string) *rand.Rand {
	var hash uint64
	for _, c := range []byte(strings.Join(parts, "\x00")) {
		hash = (hash ^ uint64(c)) * 1099511628211
	}
	return rand.New(rand.NewPCG(b.seed, hash)) //nolint:gosec // the sequence must be reproducible
}

// chooseIndex returns a number in [0, n). It is usually the same for all instances of a block.
func (b *builder) chooseIndex(choiceCtx choiceContext, choiceName string, n int) int {
	seedParts, random := []string{choiceCtx.block, choiceName}, b.newRandom(choiceCtx.block, choiceName, "deciders")
	for _, seedPart := range []string{b.stack.Stack, choiceCtx.module, choiceCtx.key} {
		if random.IntN(7) == 0 {
			seedParts = append(seedParts, seedPart)
		}
	}
	return b.newRandom(seedParts...).IntN(n)
}

func (b *builder) generateInstanceKeys(choiceCtx choiceContext) (all []addr.Key) {
	count := []int{1, 2, 3, 0}[b.chooseIndex(choiceCtx, "count", 4)]
	switch b.newRandom(choiceCtx.block, "repeat").IntN(3) {
	case 0:
		return make([]addr.Key, min(count, 1))
	case 1:
		for i := range count {
			all = append(all, addr.NewIntKey(uint64(i)))
		}
	default:
		first := b.chooseIndex(choiceCtx, "first key", len(keys)-count)
		for _, key := range slices.Sorted(slices.Values(keys[first : first+count])) {
			all = append(all, addr.NewStringKey(key))
		}
	}
	return all
}

// generateModule adds the blocks of m. All modules at the same depth have the same source.
func (b *builder) generateModule(m *addr.Module, component *graph.Resource, depth int) {
	random := b.newRandom("module", fmt.Sprint(depth))
	for i, label := range random.Perm(len(labels))[:2+random.IntN(3)] {
		choiceCtx := choiceContext{block: fmt.Sprint(depth, "/", i), module: m.String()}
		kind := b.newRandom(choiceCtx.block, "kind").IntN(5 - depth/2*2)
		for _, key := range b.generateInstanceKeys(choiceCtx) {
			choiceCtx.key = key.Text()
			r := &graph.Resource{Name: labels[label], Parent: component, Protect: b.chooseIndex(choiceCtx, "protect", 5) > 0}
			if component != nil {
				r.Name = component.Name + "-" + r.Name
			}
			if key.IsSet() {
				r.Name += "-" + key.Text()
			}
			if kind < 3 {
				b.generateResource(r, addr.Instance{Module: m, Name: labels[label], Key: key}, choiceCtx, kind == 0)
				continue
			}
			child := m.NewChild(labels[label], key)
			r.Kind, r.Address, r.Type = graph.Component, child.String(), fmt.Sprint("components:index:Level", depth)
			b.stack.Calls[child.Call()] = symbolic.ModuleCall{Source: "./inner"}
			b.generateModule(child, r, depth+1)
		}
	}
}

func (b *builder) generateResource(r *graph.Resource, address addr.Instance, choiceCtx choiceContext, isStash bool) {
	inputs := graph.Expr{Kind: graph.Object}
	add := func(name string, value graph.Expr) {
		value.Name = name
		inputs.Parts = append(inputs.Parts, value)
	}
	shape := petSchema
	if r.Type, address.Type = "random:index/randomPet:RandomPet", "random_pet"; isStash {
		r.Type, address.Type, shape = "pulumi:index:Stash", "terraform_data", stashSchema
		add("input", b.generateValue(choiceCtx, 0))
	} else {
		add("keepers", b.generateObject(choiceCtx.newChild("keepers"), b.generateString))
		if b.chooseIndex(choiceCtx, "has length", 2) == 0 {
			add("length", newLiteral(b.chooseIndex(choiceCtx, "length", 4)))
		}
		if b.chooseIndex(choiceCtx, "has prefix", 3) > 0 {
			add("prefix", b.generateString(choiceCtx.newChild("prefix")))
		}
	}
	r.Address, r.ID, r.InputsExpr, r.Dependencies = address.String(), FormatID(b.stack.Stack, r.Name), &inputs, inputs.ListReferences()
	if earlier := b.stack.Resources; len(earlier) > 0 && b.chooseIndex(choiceCtx, "waits", 6) == 0 {
		r.Dependencies = append(r.Dependencies, earlier[b.chooseIndex(choiceCtx, "for", len(earlier))].Resource)
	}
	r.Inputs = inputs.EncodeValue()
	b.stack.Resources = append(b.stack.Resources, declare.Resource{Resource: r, Addr: address, Schema: shape})
}

func (choiceCtx choiceContext) newChild(name string) choiceContext {
	choiceCtx.block += "/" + name
	return choiceCtx
}

func newLiteral[T any](value T) graph.Expr {
	text, _ := json.Marshal(value)
	return graph.Expr{Value: secretjson.Text(text).Parse()}
}

// computeValue sets the Value of the collection e from its parts.
func computeValue(e graph.Expr) graph.Expr {
	e.Value = secretjson.Text(e.EncodeValue().RemoveMarkers()).Parse()
	return e
}

func (b *builder) generateObject(choiceCtx choiceContext, member func(choiceContext) graph.Expr) graph.Expr {
	object := graph.Expr{Kind: graph.Object}
	first := b.chooseIndex(choiceCtx, "first key", len(keys)-3)
	for _, key := range slices.Sorted(slices.Values(keys[first : first+b.chooseIndex(choiceCtx, "size", 4)])) {
		object.Parts = append(object.Parts, member(choiceCtx.newChild(key)))
		object.Parts[len(object.Parts)-1].Name = key
	}
	return computeValue(object)
}

func (b *builder) generateValue(choiceCtx choiceContext, depth int) graph.Expr {
	switch b.chooseIndex(choiceCtx, "kind", 7-min(depth, 2)) {
	case 0:
		return newLiteral([]any{1, -2.5, true, false, 40}[b.chooseIndex(choiceCtx, "scalar", 5)])
	case 1:
		list := graph.Expr{Kind: graph.List}
		if first := b.chooseDeclaredResource(choiceCtx); first != nil {
			for _, r := range b.stack.Resources {
				if r.Addr.FormatResource() == first.Addr.FormatResource() {
					list.Parts = append(list.Parts, newReference(r.Resource))
				}
			}
		}
		return computeValue(list)
	case 5:
		return b.generateObject(choiceCtx, func(choiceCtx choiceContext) graph.Expr { return b.generateValue(choiceCtx, depth+1) })
	case 6:
		content := b.generateObject(choiceCtx, func(choiceCtx choiceContext) graph.Expr { return b.generateValue(choiceCtx, depth+1) })
		var decoded any
		_ = json.Unmarshal(content.Value.AppendTo(nil), &decoded)
		text, _ := json.Marshal(decoded)
		return graph.Expr{Kind: graph.ToJSON, Parts: []graph.Expr{content}, Value: newLiteral(string(text)).Value}
	default:
		return b.generateString(choiceCtx)
	}
}

func (b *builder) generateString(choiceCtx choiceContext) graph.Expr {
	joined, text := graph.Expr{Kind: graph.Concat}, ""
	for i := range 1 + b.chooseIndex(choiceCtx, "pieces", 3) {
		joined.Parts = append(joined.Parts, b.generateStringPart(choiceCtx.newChild(fmt.Sprint(i))))
		text += joined.Parts[i].Value.Text()
	}
	if joined.Value = new(jsontree.NewString(text)); len(joined.Parts) == 1 {
		return joined.Parts[0]
	}
	return joined
}

func (b *builder) generateStringPart(choiceCtx choiceContext) graph.Expr {
	switch kind := b.chooseIndex(choiceCtx, "piece", 9); {
	case kind < 3 && b.chooseDeclaredResource(choiceCtx) != nil:
		return newReference(b.chooseDeclaredResource(choiceCtx).Resource)
	case kind == 3:
		return newLiteral("-" + choiceCtx.key)
	case kind == 4:
		return newLiteral(b.stack.Stack + "-")
	case kind == 5:
		name := labels[b.chooseIndex(choiceCtx, "setting", 6)]
		if b.settings[name] == nil {
			isSecret := b.newRandom(name).IntN(3) == 0
			value := newLiteral(texts[b.chooseIndex(choiceContext{block: name}, "value", len(texts))])
			b.settings[name] = &graph.Setting{Name: name, Variable: name, Source: "var." + name, Value: value.Value, Secret: isSecret, Inlinable: !isSecret}
		}
		return graph.Expr{Kind: graph.Configured, Setting: b.settings[name], Value: b.settings[name].Value}
	default:
		return newLiteral(texts[b.chooseIndex(choiceCtx, "text", len(texts))])
	}
}

// chooseDeclaredResource returns a previously declared resource, or nil. It prefers one with the same instance key.
func (b *builder) chooseDeclaredResource(choiceCtx choiceContext) *declare.Resource {
	all := b.stack.Resources
	if len(all) == 0 {
		return nil
	}
	chosen := &all[max(0, len(all)-1-b.chooseIndex(choiceCtx, "distance", 6))]
	for i := range all {
		if all[i].Parent == chosen.Parent && all[i].Addr.Name == chosen.Addr.Name && all[i].Addr.Key.Text() == choiceCtx.key {
			return &all[i]
		}
	}
	return chosen
}

func newReference(r *graph.Resource) graph.Expr {
	return graph.Expr{Kind: graph.Reference, Resource: r, Path: []graph.Step{{Name: "id"}}, Value: newLiteral(r.ID).Value}
}
