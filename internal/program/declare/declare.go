// Package declare works out what a program must say of each resource of a converted stack, in any language.
package declare

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/links"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// Input is a converted stack.
type Input struct {
	Stack string
	// Resources are in dependency order, and Providers serve them.
	Resources []Resource
	Providers []Provider
	Outputs   secretjson.Text
	// OutputsExpr computes the outputs, if their origins are known.
	OutputsExpr *graph.Expr
	// EarlierOutputs are those that the stack has already. Any that Outputs lacks stay.
	EarlierOutputs secretjson.Text
	// Outlines are by the addresses of module instances, the root's being empty, and Calls by those without keys.
	Outlines map[string]*links.Outline
	Calls    map[string]symbolic.ModuleCall
	// Producers are the stacks that other states have moved to, by the addresses of the data sources that read those.
	Producers map[string]Producer
}

// Resource is a custom resource.
type Resource struct {
	*graph.Resource
	// Addr has no type if the resource is not in the state. Schema is nil if its type is not known.
	Addr                addr.Instance
	Schema              *schema.Type
	CreateBeforeDestroy bool
	// Stored has the inputs and the options of a resource that the stack has already.
	Stored *graph.Resource
}

// Provider is a provider that the program declares.
type Provider struct {
	*graph.Resource
	Settings []translate.Setting
	Schema   *schema.Type
	// Scalars are the expressions of the values in its provider block, by their JSON.
	Scalars map[string]*graph.Expr
}

type declarer struct {
	Input
	// flat is set for a language that has no components, loops or functions of its own.
	flat     bool
	root     *model.Resource
	declared map[*graph.Resource]*model.Resource
	schemas  map[*graph.Resource]*schema.Type
	modules  map[string]*addr.Module
	settings map[*graph.Setting]*model.Setting
	// others are the references to other stacks, by their names.
	others map[string]*model.Resource
	// hubs holds the hub of each member of a routed group; awaited, the hubs on which something depends.
	hubs    map[*graph.Resource]*graph.Resource
	awaited map[*graph.Resource]bool
	// sources are the resources by the values that others may take from them. It is made at its first use.
	sources map[string][]graph.Identifier
	stale   map[string]bool
	diags   diag.List
}

// Stack declares a stack's resources. With flat, each is a block of its own, and text stays as it is.
func Stack(in Input, flat bool) (*model.Stack, diag.List) {
	in.Resources = slices.Clone(in.Resources)
	d := &declarer{
		Input: in, flat: flat, root: &model.Resource{Declaration: model.Declaration{Role: model.Component}, Module: &model.Module{Source: "."}},
		declared: map[*graph.Resource]*model.Resource{}, schemas: map[*graph.Resource]*schema.Type{}, modules: map[string]*addr.Module{},
		settings: map[*graph.Setting]*model.Setting{}, others: map[string]*model.Resource{}, stale: map[string]bool{},
		hubs: map[*graph.Resource]*graph.Resource{}, awaited: map[*graph.Resource]bool{},
	}
	d.inheritCreateBeforeDestroy()
	for _, r := range d.Resources {
		for m := r.Addr.Module; m != nil; m = m.Parent {
			d.modules[m.String()] = m
		}
	}
	for _, p := range d.Providers {
		d.place(p.Resource, model.Declaration{Role: model.Provider, Label: p.Name, Noun: "provider"}).Inputs = d.providerInputs(p)
	}
	for _, r := range d.Resources {
		d.placeCustom(r)
	}
	for _, r := range d.Resources {
		d.resource(r)
	}
	d.awaitGroups()
	d.passProviders(d.root, nil)
	d.root.Inputs = d.outputs()
	d.outline(d.root)
	return &model.Stack{Name: in.Stack, Root: d.root}, d.diags
}

// place adds a resource to the component that declares it, as a block of its own.
func (d *declarer) place(r *graph.Resource, what model.Declaration) *model.Resource {
	what.Token = r.Type
	placed := &model.Resource{
		Declaration: what, Name: r.Name, Address: r.Address, Block: r.Type + "::" + r.Name, Scope: d.scopeOf(r),
		Inputs: &model.Expr{Kind: model.Object, Typed: true}, Options: &model.Expr{Kind: model.Object, Typed: true},
	}
	if own, isPrefixed := strings.CutPrefix(r.Name, placed.Scope.Name+"-"); isPrefixed && placed.Scope != d.root {
		placed.Block, placed.Label = r.Type+"::"+own, own
	}
	d.declared[r], placed.Scope.Children = placed, append(placed.Scope.Children, placed)
	return placed
}

func (d *declarer) placeCustom(r Resource) {
	_, noun, _ := strings.Cut(r.Addr.Type, "_")
	noun = cmp.Or(noun, schema.ToSnakeCase(r.Type[strings.LastIndex(r.Type, ":")+1:]))
	placed := d.place(r.Resource, model.Declaration{Label: r.Name, Noun: noun})
	if !d.flat && r.Addr.Type != "" && r.Addr.Module.String() == placed.Scope.Address {
		placed.Block, placed.Label, placed.Key = r.Addr.Type+"."+r.Addr.Name, r.Addr.Name, r.Addr.Key
	}
	d.schemas[r.Resource] = r.Schema
	for _, member := range r.Group {
		d.hubs[member] = r.Resource
	}
}

// scopeOf returns the nearest component above a resource, or the root.
func (d *declarer) scopeOf(r *graph.Resource) *model.Resource {
	parent := r.Parent
	for parent != nil && parent.Kind != graph.Component {
		parent = parent.Parent
	}
	if parent == nil {
		return d.root
	}
	if d.declared[parent] == nil {
		d.placeComponent(parent)
	}
	return d.declared[parent]
}

func (d *declarer) placeComponent(r *graph.Resource) {
	placed := d.place(r, model.Declaration{Role: model.Component, Label: r.Name})
	name := r.Type[strings.LastIndex(r.Type, ":")+1:]
	placed.Module = &model.Module{Source: path.Join(placed.Scope.Module.Source, placed.Block), Name: schema.ToSnakeCase(name)}
	m := d.modules[r.Address]
	if m == nil || m.Parent.String() != placed.Scope.Address {
		return
	}
	placed.Block, placed.Label, placed.Key = "module."+m.Name, m.Name, m.Key
	switch call := d.Calls[m.Call()]; {
	case call.Source == "":
		placed.Module.Source = path.Join(placed.Scope.Module.Source, placed.Block)
	case strings.HasPrefix(call.Source, "."):
		placed.Module.Source = path.Join(placed.Scope.Module.Source, strings.ReplaceAll(call.Source, `\`, "/"))
	default:
		placed.Module.Source = call.Source + "@" + call.Version + "/."
		// The type has a registry module's version, which is no part of its name.
		placed.Module.Name = schema.ToSnakeCase(strings.TrimSuffix(strings.Split(name, "?")[0], strings.ReplaceAll(call.Version, ".", "")))
	}
}

// outline gives a component, and those in it, what the files say of them.
func (d *declarer) outline(component *model.Resource) {
	for _, child := range component.Children {
		if child.Role == model.Component {
			d.outline(child)
		}
	}
	outline := d.Outlines[component.Address]
	if outline == nil || component != d.root && d.modules[component.Address] == nil {
		return
	}
	named := func(values []links.Named) []model.Named {
		all := make([]model.Named, len(values))
		for i, v := range values {
			if all[i] = (model.Named{Name: v.Name, Doc: v.Description}); v.Value != nil {
				all[i].Value = d.expr(v.Value, place{isAside: true, used: map[*graph.Resource]bool{}})
			}
		}
		return all
	}
	m := component.Module
	m.Variables, m.Locals, m.Outputs = named(outline.Variables), named(outline.Locals), named(outline.Outputs)
	if !d.flat {
		positions := map[string]int{}
		for i, block := range outline.Blocks {
			positions[block.Address] = i + 1
		}
		for _, child := range component.Children {
			if position := positions[child.Block]; position > 0 {
				child.DecidedBy = outline.Blocks[position-1].ExpansionVariables
			}
		}
		slices.SortStableFunc(component.Children, func(a, b *model.Resource) int { return positions[a.Block] - positions[b.Block] })
	}
}

func (d *declarer) providerInputs(p Provider) *model.Expr {
	inputs := &model.Expr{Kind: model.Object, Typed: true}
	at := place{owner: p.Resource, shape: p.Schema, isKnown: true, scalars: p.Scalars}
	for _, setting := range p.Settings {
		value := secretjson.Text(setting.Text)
		if !setting.IsJSON {
			value = jsontree.AppendString(nil, setting.Text)
		}
		if setting.Secret {
			value = secretjson.MarkSecret(value)
		}
		inputs.Add(setting.Property, d.value(value.Parse(), at.member(setting.Property)))
	}
	return inputs
}

func (d *declarer) outputs() *model.Expr {
	object := d.OutputsExpr
	if object == nil {
		object = storedObject(d.Outputs.Parse())
	}
	outputs := &model.Expr{Kind: model.Object, Typed: true}
	for _, output := range slices.Concat(object.Parts, storedObject(d.EarlierOutputs.Parse()).Parts) {
		if outputs.Member(output.Name) != nil {
			continue
		}
		// An output called "name" may be a reference, though such an input is none.
		unnamed := *output.Value
		unnamed.Key, output.Value = nil, &unnamed
		outputs.Add(output.Name, d.expr(&output, place{used: map[*graph.Resource]bool{}}))
	}
	return outputs
}
