package convert

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/providerconfig"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/links"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// IsSensitiveVariable reports whether a root variable is sensitive or ephemeral, or is a string that the evaluator classifies as secret.
func (e evaluation) IsSensitiveVariable(name string) bool {
	variable := e.GetVariable(name)
	return variable != nil && (variable.Sensitive || variable.Ephemeral || variable.Value.Kind == symbolic.String && variable.Value.Sensitive)
}

// IsSensitiveOutput reports whether the output name is sensitive in the state that source reads. known is false if that state is unread.
func (e evaluation) IsSensitiveOutput(source addr.Instance, name string) (sensitive, known bool) {
	address := source.String()
	return slices.Contains(e.upstream.Sensitive[address], name), e.isProducerKnown(address)
}

// resolveLinks computes the input expressions of instances. It returns nil if no value has an origin.
func (b stackBuilder) resolveLinks(instances []instance) *links.Linker {
	in := links.Input{Outputs: b.outputs, OutputOrigins: b.collectOutputOrigins(), Secrecy: b.files, NameAll: b.request.isFolded()}
	in.IsYAML = runtimes[b.request.Language] == "yaml"
	hasOrigins := in.OutputOrigins != nil
	for i := range instances {
		hasOrigins = hasOrigins || instances[i].Result.Origins != nil
	}
	if !hasOrigins {
		return nil
	}
	// In an existing program, a trigger that differs from the program's would replace the resource.
	mayTrigger := b.request.Naming != NamingHCL && b.request.program == nil
	for i := range instances {
		o := &instances[i]
		if o.status != report.StatusConverted || o.bound.Resource.Delete {
			// A generated program also declares the resources of earlier waves.
			if res := o.bound.Resource; res != nil && res.FromCheckpoint && o.Plan != nil && b.request.ProgramDir != "" && !res.HasCiphertext() {
				in.Instances = append(in.Instances, &links.Instance{Addr: o.State.Addr, Resource: res, Schema: &o.Plan.Schema.Type, Aliases: o.Result.Aliases})
			}
			continue
		}
		o.linked = &links.Instance{
			Addr: o.State.Addr, Resource: o.bound.Resource, Schema: &o.Plan.Schema.Type,
			Origins: o.Result.Origins, TriggerOrigins: o.Result.TriggerOrigins, Aliases: o.Result.Aliases, Native: o.Config.Target.IsNative(),
			Stateless: o.Config.Target.IsNative() || o.Config.Target.Mapping.Stateless, CreateBeforeDestroy: o.createsBeforeDestroying(),
		}
		if mayTrigger && o.declared != nil {
			o.linked.TriggeredBy = o.declared.Triggers
		}
		in.Instances = append(in.Instances, o.linked)
	}
	in.Copies = b.secrets.NewScanner()
	return links.Resolve(in)
}

// isFolded reports whether the program may use configuration keys for values that differ between stacks.
func (r *request) isFolded() bool { return r.SharesProgram || runtimes[r.Language] != "yaml" }

// addOutlines sets s.outlines and s.scalars, from which a folded program derives its names. linker may be nil.
func (b stackBuilder) addOutlines(s *convertedStack, linker *links.Linker, instances []instance) {
	if linker == nil || !b.request.isFolded() {
		return
	}
	s.outlines = map[string]*links.Outline{"": linker.Outline(b.files.GetOutline(nil))}
	for i := range instances {
		for m := instances[i].State.Addr.Module; m != nil && runtimes[b.request.Language] != "yaml"; m = m.Parent {
			if _, isKnown := s.outlines[m.String()]; !isKnown {
				s.outlines[m.String()] = linker.Outline(b.files.GetOutline(m))
			}
		}
	}
	s.scalars = map[*providerconfig.Config]map[string]*graph.Expr{}
	for _, c := range b.configs {
		s.scalars[c] = linker.Scalars(c.GetOrigins())
	}
}

// collectOutputOrigins returns an Object of the stack's outputs that the files declare, or nil without files.
func (b stackBuilder) collectOutputOrigins() *symbolic.Value {
	if !b.files.IsEvaluated() || b.outputs == nil {
		return nil
	}
	object := &symbolic.Value{Kind: symbolic.Object}
	for _, output := range b.outputs.Parse().Elements() {
		name := string(output.Name())
		if declared := b.files.GetOutput(name); declared != nil {
			member := *declared
			member.Name = name
			object.Children = append(object.Children, member)
		}
	}
	return object
}
