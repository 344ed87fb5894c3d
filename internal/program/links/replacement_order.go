package links

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// replacementOrder reproduces the order in which Terraform deletes under replace_triggered_by: the dependent first.
//
// The engine evaluates replacementTrigger only after the target has been deleted and created again. With replaceWith, it deletes
// the dependent before the target. That option is not transitive: it applies only if the target's own diff starts the replacement,
// and the engine does not first delete the dependent's own dependents.
type replacementOrder struct {
	*Linker
	byResource map[*graph.Resource]*Instance
	// createsFirst has the resources with create_before_destroy, and their dependencies. The engine deletes them last, in the right order.
	createsFirst map[*graph.Resource]bool
	// dependents has, for each resource, the addresses of the stateful resources that its replacement can replace.
	dependents map[*graph.Resource][]string
	// sources caches listSources.
	sources map[*Instance][]*Instance
}

// orderReplacements sets each resource's ReplaceWith, and warns where that cannot give Terraform's order.
func (l *Linker) orderReplacements() {
	if !slices.ContainsFunc(l.Instances, func(in *Instance) bool { return len(in.TriggeredBy) > 0 }) {
		return
	}
	o := replacementOrder{
		Linker: l, byResource: map[*graph.Resource]*Instance{}, createsFirst: map[*graph.Resource]bool{},
		dependents: map[*graph.Resource][]string{}, sources: map[*Instance][]*Instance{},
	}
	for _, in := range l.Instances {
		o.byResource[in.Resource] = in
		if in.CreateBeforeDestroy {
			o.markCreatesFirst(in.Resource)
		}
		if in.Stateless {
			continue
		}
		dependencies := references(in.Resource)
		if len(in.TriggeredBy) > 0 {
			// The engine deletes the resources that share a replaceWith target in arbitrary order.
			dependencies = in.Resource.Dependencies
		}
		for _, dependency := range dependencies {
			o.dependents[dependency] = append(o.dependents[dependency], in.Resource.Address)
		}
	}
	for _, in := range l.Instances {
		if len(in.TriggeredBy) > 0 && in.Resource.TriggerExpr != nil {
			o.orderInstance(in)
		}
	}
}

func (o *replacementOrder) markCreatesFirst(r *graph.Resource) {
	if !o.createsFirst[r] {
		o.createsFirst[r] = true
		for _, dependency := range r.Dependencies {
			o.markCreatesFirst(dependency)
		}
	}
}

func (o *replacementOrder) orderInstance(in *Instance) {
	// A link is absent from the trigger if it is null, or was dropped to break a cycle.
	isWatched, isAdded := makeSet(in.Resource.TriggerExpr.ListReferences()), map[*graph.Resource]bool{}
	isUsed, dependents := makeSet(listInputReferences(in.Resource)), o.dependents[in.Resource]
	var targets []*Instance
	for _, link := range in.TriggeredBy {
		target := o.byAddress[link.Instance.String()]
		if target == nil || !isWatched[target.Resource] || o.createsFirst[target.Resource] {
			continue
		}
		targets = append(targets, target)
		// The order relative to a stateless target has no effect, and the trigger alone deletes in's dependents before in.
		prefersTrigger := target.Stateless && !in.Stateless && len(dependents) > 0
		if !isAdded[target.Resource] && !prefersTrigger && isProviderLoaded(in, target, isUsed) && changesOnReplacement(target, link) {
			isAdded[target.Resource], in.Resource.ReplaceWith = true, append(in.Resource.ReplaceWith, target.Resource)
		}
	}
	if in.Stateless {
		return
	}
	for _, target := range targets {
		if problem := o.findOrderProblem(in, target, isAdded, isUsed); problem != "" {
			address := in.Resource.Address
			in.Diags.Warnf(report.CodeReplacementOrder, address, "%s Terraform deletes each dependent first, so Pulumi's update can fail on an object "+
				"that is in use. Before such a change, remove the dependents from the program and run `pulumi up`, then restore them with the change.", problem)
			return
		}
	}
}

// findOrderProblem describes a replacement through target for which the engine's order is not Terraform's, or returns "".
// isAdded is in's ReplaceWith, and isUsed the resources that its inputs refer to.
func (o *replacementOrder) findOrderProblem(in, target *Instance, isAdded, isUsed map[*graph.Resource]bool) string {
	address := target.Resource.Address
	if target.Stateless {
		for _, source := range o.listSources(target) {
			if !source.Stateless && isUsed[source.Resource] && !isAdded[source.Resource] && !o.createsFirst[source.Resource] {
				return "The replace_triggered_by argument follows " + source.Resource.Address + " through " + address + ", and Pulumi deletes that resource first."
			}
		}
		return ""
	}
	if !isProviderLoaded(in, target, isUsed) {
		return "The replace_triggered_by argument names " + address + ", which has another provider configuration, and Pulumi deletes that resource first."
	}
	if !isAdded[target.Resource] {
		return "The replace_triggered_by argument names an argument of " + address + ". If a change to that argument replaces " + address +
			", Pulumi deletes that resource first."
	}
	if dependents := o.dependents[in.Resource]; len(dependents) > 0 {
		return "When " + address + " is replaced, Pulumi deletes this resource before its own dependents (" + phrase.FormatShortList(slices.Compact(dependents)) + ")."
	}
	for _, source := range o.listSources(target) {
		// Any dependency can be replaced. Only a stateless one is replaced routinely, to rotate a name or a value.
		if source.Stateless && !isAdded[source.Resource] && !o.createsFirst[source.Resource] {
			return "If the replacement of " + source.Resource.Address + " replaces " + address + ", Pulumi deletes " + address + " before this resource."
		}
	}
	return ""
}

// listSources returns the instances that the inputs of in refer to, and for a stateless one those of its trigger too.
// A stateful resource's trigger is left out: a replacement that it starts has the right order, or a warning of its own.
func (o *replacementOrder) listSources(in *Instance) []*Instance {
	sources, isCached := o.sources[in]
	if !isCached {
		resources := listInputReferences(in.Resource)
		if in.Stateless {
			resources = references(in.Resource)
		}
		for _, r := range resources {
			if source := o.byResource[r]; source != nil {
				sources = append(sources, source)
			}
		}
		o.sources[in] = sources
	}
	return sources
}

// isProviderLoaded reports whether the engine has certainly loaded the provider of in when it replaces target. It does not load one
// for replaceWith, and fails with "unknown provider". It does load that of each resource whose inputs refer to target.
func isProviderLoaded(in, target *Instance, isUsed map[*graph.Resource]bool) bool {
	return in.Resource.Provider == target.Resource.Provider || isUsed[target.Resource]
}

// changesOnReplacement reports whether Terraform takes link as changed by every replacement of target. That holds for the whole
// instance, and for a read-only attribute, which is unknown in the plan. An argument can keep its value.
func changesOnReplacement(target *Instance, link symbolic.Link) bool {
	if len(link.Path) == 0 {
		return true
	}
	name := link.Path[0]
	if target.Native {
		// The output of a terraform_data is unknown when the resource is replaced.
		return name == idProperty || name == "output"
	}
	attribute := target.Schema.Attribute(name)
	if name == idProperty {
		return attribute == nil || attribute.Computed
	}
	// A provider can plan an optional attribute, or a map such as tags_all, from defaults that stay the same.
	return attribute != nil && attribute.ReadOnly && attribute.Kind != schema.Map
}

func listInputReferences(r *graph.Resource) []*graph.Resource {
	if r.InputsExpr == nil {
		return nil
	}
	return r.InputsExpr.ListReferences()
}

func makeSet(resources []*graph.Resource) map[*graph.Resource]bool {
	set := make(map[*graph.Resource]bool, len(resources))
	for _, r := range resources {
		set[r] = true
	}
	return set
}
