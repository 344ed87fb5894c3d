package declare

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

// inheritCreateBeforeDestroy does as Terraform does: what such a resource depends on must outlive it too.
func (d *declarer) inheritCreateBeforeDestroy() {
	inherited := map[*graph.Resource]bool{}
	for i := range slices.Backward(d.Resources) {
		r := &d.Resources[i]
		r.CreateBeforeDestroy = r.CreateBeforeDestroy || inherited[r.Resource]
		for _, dependency := range r.Dependencies {
			inherited[dependency] = inherited[dependency] || r.CreateBeforeDestroy
		}
	}
}

// resource works out a custom resource's inputs and options.
func (d *declarer) resource(r Resource) {
	at := place{owner: r.Resource, shape: r.Schema, used: map[*graph.Resource]bool{}}
	at.allowed = make(map[*graph.Resource]bool, len(r.Dependencies))
	for _, dependency := range r.Dependencies {
		at.allowed[dependency] = d.hubs[dependency] != r.Resource
	}
	values := cmp.Or(r.Stored, r.Resource)
	inputs := values.InputsExpr
	if inputs == nil {
		inputs = storedObject(values.Inputs.Parse())
	}
	declared := d.declared[r.Resource]
	declared.Inputs = d.expr(inputs, at)
	declared.Inputs.Typed = true
	declared.After = d.unreferenced(r.Resource, at.used)

	options := declared.Options
	options.Add(model.OptionProtect, model.Flag(values.Protect))
	if values.RetainOnDelete {
		options.Add(model.OptionRetainOnDelete, model.Flag(true))
	}
	options.Add(model.OptionDeleteBeforeReplace, model.Flag(!r.CreateBeforeDestroy))
	addTexts(options, model.OptionIgnoreChanges, values.IgnoreChanges)
	addTexts(options, model.OptionSecretOutputs, values.AdditionalSecretOutputs)
	if values.Timeouts != (graph.Timeouts{}) {
		options.Add(model.OptionTimeouts, timeouts(values.Timeouts))
	}
	if values.ReplacementTrigger != nil {
		value := values.TriggerExpr
		if value == nil {
			value = &graph.Expr{Kind: graph.Stored, Value: values.ReplacementTrigger.Parse()}
		}
		// A reference in it implies no order, so it does not count as used.
		options.Add(model.OptionTrigger, d.expr(value, place{owner: r.Resource, isCompared: true, allowed: at.allowed, used: map[*graph.Resource]bool{}}))
	}
	d.addReplaceWith(options, r.ReplaceWith)
	if parent := d.declared[r.Parent]; parent != nil && parent != declared.Scope {
		options.Add(model.OptionParent, itself(parent))
	}
	if provider := d.declared[r.Provider]; provider != nil {
		options.Add(model.OptionProvider, itself(provider))
	}
}

func (d *declarer) addReplaceWith(options *model.Expr, targets []*graph.Resource) {
	list := model.Call(model.List)
	for _, target := range targets {
		if declared := d.declared[target]; declared != nil {
			list.Parts = append(list.Parts, itself(declared))
		}
	}
	if len(list.Parts) > 0 {
		options.Add(model.OptionReplaceWith, list)
	}
}

func itself(r *model.Resource) *model.Expr {
	kind := model.ResourceType
	if r.Role == model.Provider {
		kind = model.ProviderType
	}
	return &model.Expr{Kind: model.Reference, Resource: r, Type: &model.Type{Kind: kind}}
}

func addTexts(options *model.Expr, name string, texts []string) {
	if texts == nil {
		return
	}
	list := model.Call(model.List)
	for _, text := range texts {
		list.Parts = append(list.Parts, model.Text(text))
	}
	options.Add(name, list)
}

func timeouts(t graph.Timeouts) *model.Expr {
	object := &model.Expr{Kind: model.Object, Typed: true}
	for i, seconds := range []float64{t.Create, t.Update, t.Delete} {
		if seconds != 0 {
			object.Add([]string{"create", "update", "delete"}[i], model.Text(time.Duration(seconds*float64(time.Second)).String()))
		}
	}
	return object
}

// unreferenced returns the dependencies that neither a property nor another dependency implies.
func (d *declarer) unreferenced(r *graph.Resource, used map[*graph.Resource]bool) (explicit []*model.Resource) {
	implied := map[*graph.Resource]bool{}
	for source := range used {
		// A reference to one member is why Terraform recorded the whole group.
		implied[source], implied[d.hubs[source]] = true, true
	}
	for _, dependency := range r.Dependencies {
		if d.hubs[dependency] == r {
			implied[dependency] = true
		} else if dependency.Group == nil && d.declared[dependency] != nil {
			for _, indirect := range dependency.Dependencies {
				implied[indirect] = true
			}
		}
	}
	for _, dependency := range r.Dependencies {
		if !implied[dependency] && d.declared[dependency] != nil {
			explicit, d.awaited[dependency] = append(explicit, d.declared[dependency]), true
		}
	}
	return explicit
}

// awaitGroups makes a hub wait for its group, if anything waits for the hub. With loops, a program names the whole block anyway.
func (d *declarer) awaitGroups() {
	for _, r := range d.Resources {
		for _, member := range r.Group {
			if hub := d.declared[r.Resource]; d.flat && d.awaited[r.Resource] && d.declared[member] != nil {
				hub.After = append(hub.After, d.declared[member])
			}
		}
	}
}

// passProviders gives a component each provider that all its resources of that package have. They then inherit it.
func (d *declarer) passProviders(component *model.Resource, inherited []*model.Resource) {
	for _, child := range component.Children {
		if child.Role != model.Component {
			child.Options.Members = slices.DeleteFunc(child.Options.Members, func(m model.Member) bool {
				return m.Name == model.OptionProvider && slices.Contains(inherited, m.Value.Resource)
			})
			continue
		}
		given, all := model.Call(model.List), slices.Clip(inherited)
		for _, provider := range soleProviders(child) {
			if !slices.Contains(inherited, provider) && !provider.IsInside(child) {
				given.Parts, all = append(given.Parts, itself(provider)), append(all, provider)
			}
		}
		if given.Parts != nil {
			child.Options.Add(model.OptionProviders, given)
		}
		d.passProviders(child, all)
	}
}

func soleProviders(component *model.Resource) (providers []*model.Resource) {
	var packages []string
	byPackage := map[string]*model.Resource{}
	component.Walk(func(r *model.Resource) {
		if r.Role != model.Custom {
			return
		}
		var provider *model.Resource
		if option := r.Options.Member(model.OptionProvider); option != nil {
			provider = option.Resource
		}
		name, _, _ := strings.Cut(r.Token, ":")
		if other, isKnown := byPackage[name]; !isKnown {
			packages, byPackage[name] = append(packages, name), provider
		} else if other != provider {
			byPackage[name] = nil
		}
	})
	for _, name := range packages {
		if byPackage[name] != nil {
			providers = append(providers, byPackage[name])
		}
	}
	return providers
}
