package naming

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

const (
	// maxEdgeProduct is the maximum number of edges that one resource dependency expands to. Above it, they are routed through a hub instance.
	maxEdgeProduct = 4096
	// maxDependencyEdges limits the number of dependencies in one stack.
	maxDependencyEdges = 20_000_000
)

// instanceGroup is the instances of one resource inside one module instance.
type instanceGroup struct {
	address string
	// present lists the instances that the checkpoint will contain.
	present []*graph.Resource
	// hasConverted is set if this run converts any of the instances, and hasUnconverted if any remains in Terraform.
	hasConverted, hasUnconverted bool
	// dependentCount is the number of instances that depend on the group.
	dependentCount int
	routed         bool
}

type groupKey struct {
	resource       string
	moduleInstance string
}

type linker struct {
	groups map[groupKey]*instanceGroup
	// resources lists the resources under each module call, at any depth.
	resources map[string][]addr.Instance
	addresses map[*addr.Instance]string
	reported  map[[2]string]bool
	diags     diag.List
}

// LinkDependencies converts Terraform's dependencies between resources to Pulumi's dependencies between instances.
// An omitted instance is included if an earlier wave imported it into the stack.
func LinkDependencies(instances []*Instance) diag.List {
	l := &linker{
		groups: make(map[groupKey]*instanceGroup, 2*len(instances)), resources: map[string][]addr.Instance{},
		addresses: map[*addr.Instance]string{}, reported: map[[2]string]bool{},
	}
	for _, instance := range instances {
		l.indexInstance(instance)
	}
	dependencyGroups := make([][]*instanceGroup, len(instances))
	edges := 0
	for i, instance := range instances {
		dependencyGroups[i] = l.findDependencyGroups(instance)
		if edges += len(dependencyGroups[i]); edges > maxDependencyEdges {
			return l.reportTooManyEdges()
		}
	}
	edges = 0
	for i, instance := range instances {
		for _, g := range dependencyGroups[i] {
			l.addEdges(instance, g)
		}
		if edges += len(instance.Resource.Dependencies); edges > maxDependencyEdges {
			return l.reportTooManyEdges()
		}
	}
	orderDeposedObjects(instances)
	return l.diags
}

func (l *linker) reportTooManyEdges() diag.List {
	l.diags.Errorf(report.CodeTooLarge, "", "The state has more than %d dependencies between instances. Split it into smaller states.", maxDependencyEdges)
	return l.diags
}

func (i *Instance) isPresent() bool { return !i.Omitted || i.Resource.FromCheckpoint }

func (l *linker) indexInstance(instance *Instance) {
	a := instance.Object.Addr
	resource := a.FormatResource()
	if l.groups[groupKey{resource, ""}] == nil {
		for m := a.Module; m != nil; m = m.Parent {
			l.resources[m.Call()] = append(l.resources[m.Call()], a)
		}
	}
	for m := a.Module; ; m = m.Parent {
		key := groupKey{resource, m.String()}
		g := l.groups[key]
		if g == nil {
			g = &instanceGroup{address: resource}
			l.groups[key] = g
		}
		if !instance.Resource.Delete {
			g.hasConverted, g.hasUnconverted = g.hasConverted || !instance.Omitted, g.hasUnconverted || !instance.isPresent()
			if instance.isPresent() {
				g.present = append(g.present, instance.Resource)
			}
		}
		if m == nil {
			return
		}
	}
}

// findDependencyGroups returns the groups that instance depends on, each limited to the innermost module instance that both share.
func (l *linker) findDependencyGroups(instance *Instance) []*instanceGroup {
	enclosingModule := instance.Object.Addr.Module
	groups := make([]*instanceGroup, 0, len(instance.Object.Dependencies))
	add := func(resource string, module *addr.Module) bool {
		g := l.groups[groupKey{resource, enclosingModule.FindCommonAncestor(module).String()}]
		if g != nil {
			groups = append(groups, g)
			g.dependentCount++
		}
		return g != nil
	}
	for _, dependency := range instance.Object.Dependencies {
		address, known := l.addresses[dependency]
		if !known {
			address = dependency.FormatResource()
			l.addresses[dependency] = address
		}
		switch {
		case dependency.Data:
		case dependency.Type == "":
			for _, member := range l.resources[address] {
				add(member.FormatResource(), member.Module)
			}
		case !add(address, dependency.Module) && !instance.Omitted:
			l.reportDanglingDependency(address)
		}
	}
	return groups
}

// reportDanglingDependency adds only a note, since a dependency on a resource without instances imposes no order.
func (l *linker) reportDanglingDependency(address string) {
	if key := [2]string{"", address}; !l.reported[key] {
		l.reported[key] = true
		l.diags.Notef(report.CodeDanglingDependency, address, "The state has no instance of this resource, so the dependencies on it were dropped.")
	}
}

func (l *linker) addEdges(instance *Instance, g *instanceGroup) {
	r := instance.Resource
	if g.hasUnconverted && !instance.Omitted && l.markEdgeReported(instance, g.address) {
		l.diags.Warnf(report.CodeCutDependency, r.Address, "This resource depends on %s, which is not being converted, so Pulumi will not order the two. "+
			"Specify the referenced values in the program.", g.address)
	}
	if !instance.isPresent() {
		if g.hasConverted && l.markEdgeReported(instance, g.address) {
			l.diags.Warnf(report.CodeCutDependency, r.Address, "This resource is not being converted, but depends on %s, which is. "+
				"Replace the reference in Terraform by a data source or a value.", g.address)
		}
		return
	}
	targets := g.present
	if g.dependentCount > 1 && len(targets) > 1 && g.dependentCount*len(targets) > maxEdgeProduct {
		targets = l.routeThroughHub(g)
	}
	for _, target := range targets {
		if !r.FromCheckpoint || !target.FromCheckpoint {
			r.Dependencies = append(r.Dependencies, target)
		}
	}
}

// routeThroughHub makes the first instance of g depend on the others, and returns it. For m dependents and n instances,
// this preserves the order with m+n edges instead of m*n.
func (l *linker) routeThroughHub(g *instanceGroup) []*graph.Resource {
	if hub := g.present[0]; !g.routed {
		g.routed = true
		hub.Dependencies, hub.Group = append(hub.Dependencies, g.present[1:]...), append(hub.Group, g.present[1:]...)
		if key := [2]string{"", g.address}; !l.reported[key] {
			l.reported[key] = true
			l.diags.Notef(report.CodeDependenciesRouted, g.address, "To limit the number of edges, the dependents of this resource depend only on its first "+
				"instance, which depends on the others. The order is unchanged; the first `pulumi up` records the program's dependencies.")
		}
	}
	return g.present[:1]
}

// markEdgeReported records the edge between two resources, and reports whether it is new.
func (l *linker) markEdgeReported(from *Instance, to string) bool {
	key := [2]string{from.Object.Addr.FormatResource(), to}
	isSeen := l.reported[key]
	l.reported[key] = true
	return !isSeen
}

// orderDeposedObjects orders each deposed object after its replacement, as the engine does.
func orderDeposedObjects(instances []*Instance) {
	var deposed map[string][]*graph.Resource
	for _, instance := range instances {
		if r := instance.Resource; r.Delete && !instance.Omitted {
			if deposed == nil {
				deposed = map[string][]*graph.Resource{}
			}
			deposed[r.URN] = append(deposed[r.URN], r)
		}
	}
	for _, instance := range instances {
		if r := instance.Resource; !r.Delete && instance.isPresent() {
			for _, old := range deposed[r.URN] {
				old.After = append(old.After, r)
			}
		}
	}
}
