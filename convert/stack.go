package convert

import (
	"context"
	"slices"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/providerconfig"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/naming"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/links"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// stackBuilder contains the inputs for building a convertedStack from instances.
type stackBuilder struct {
	request *request
	calls   map[string]symbolic.ModuleCall
	configs []*providerconfig.Config
	targets []*target.Target
	outputs secretjson.Text
	files   evaluation
	// secrets are the values whose copies must be marked as secret too.
	secrets *secretscan.Set
}

// convertedStack is the checkpoint of a converted state, with the data for generating its program.
type convertedStack struct {
	checkpoint  *checkpoint.Checkpoint
	fingerprint string
	outputs     secretjson.Text
	linked      links.Stack
	// configs maps a provider's URN to its Terraform configuration.
	configs map[string]*providerconfig.Config
	// calls, outlines and scalars describe the Terraform files, for a folded program.
	calls    map[string]symbolic.ModuleCall
	outlines map[string]*links.Outline
	scalars  map[*providerconfig.Config]map[string]*graph.Expr
}

// buildStack assigns URNs and dependencies to instances. s is nil after a fatal error. nameMap is set if Options.Preview was matched.
func (b stackBuilder) buildStack(ctx context.Context, instances []instance, problems *diagnosticCollector) (s *convertedStack, nameMap []byte) {
	if len(instances) == 0 && b.outputs == nil {
		return nil, nil
	}
	providers := b.buildProviders()
	in, diags := b.buildNamingInput(instances, providers)
	problems.add(diags)
	used := map[*providerconfig.Config]bool{}
	for o := range iterateConvertedObjects(instances) {
		used[o.Config] = true
	}
	if b.request.program != nil {
		in.NameMap = matchProgram(ctx, instances, b.request, problems)
		// A map of strings and parsed JSON always encodes.
		nameMap, _ = codec.EncodeJSON(in.NameMap)
	}
	resources, diags := naming.AssignNames(in)
	problems.add(diags)
	if diags.FirstError() != nil {
		return nil, nameMap
	}
	problems.add(b.collectProviderDiagnostics(used, providers))
	resources, linker, diags := b.linkResources(in, instances, resources)
	problems.add(diags)
	if problems.hasFatalError() {
		return nil, nameMap
	}
	s = &convertedStack{checkpoint: b.request.base, outputs: b.outputs, calls: b.calls, configs: map[string]*providerconfig.Config{}}
	if linker != nil {
		s.linked = linker.Finish()
		for _, linked := range linker.Instances {
			problems.add(linked.Diags)
		}
	}
	b.addOutlines(s, linker, instances)
	s.checkpoint.Resources = resources
	for _, c := range slices.Backward(b.configs) {
		if p := providers[c]; p != nil {
			s.configs[p.Resource.URN] = c
		}
	}
	s.fingerprint, diags = checkIntegrity(s.checkpoint)
	problems.add(diags)
	if diags != nil {
		return nil, nameMap
	}
	return s, nameMap
}

func (b stackBuilder) buildProviders() map[*providerconfig.Config]*naming.Provider {
	providers := map[*providerconfig.Config]*naming.Provider{}
	for _, c := range b.configs {
		if c.Settings != nil {
			providers[c] = &naming.Provider{
				Config: c.Source, LocalName: c.LocalName, Package: c.Target.Name,
				DefaultName: c.Target.FormatDefaultProviderName(), IsDefault: c.IsDefault,
				AsDefault: c.BuildDefaultState(), AsExplicit: c.BuildExplicitState(b.request.Runtime),
			}
		}
	}
	return providers
}

func (b stackBuilder) buildNamingInput(instances []instance, providers map[*providerconfig.Config]*naming.Provider) (naming.AssignInput, diag.List) {
	r := b.request
	in := naming.AssignInput{
		Project: r.Project, Stack: r.Stack, Scheme: naming.Scheme(r.Naming), NameMap: r.nameMap,
		Instances: make([]*naming.Instance, 0, len(instances)), Calls: b.calls,
		HasEmptyModules: len(r.Include)+len(r.Exclude) == 0 && r.Language == "", Outputs: b.outputs, Base: r.base.Resources,
	}
	for _, c := range b.configs {
		if providers[c] != nil {
			in.Providers = append(in.Providers, providers[c])
		}
	}
	var all diag.List
	resources := make([]graph.Resource, len(instances))
	for i := range instances {
		o := &instances[i]
		if o.Config == nil {
			in.DataSources = append(in.DataSources, o.State.Addr)
			continue
		}
		var diags diag.List
		resources[i], diags = o.buildResource(&r.Options)
		o.bound = naming.Instance{Object: o.State, Resource: &resources[i], Provider: providers[o.Config], Omitted: o.status != report.StatusConverted}
		in.Instances, all = append(in.Instances, &o.bound), append(all, diags...)
	}
	return in, all
}

// linkResources sets the dependencies of resources, merges them into the base, and sorts them topologically.
func (b stackBuilder) linkResources(in naming.AssignInput, instances []instance, resources []*graph.Resource) ([]*graph.Resource, *links.Linker, diag.List) {
	all := naming.LinkDependencies(in.Instances)
	if b.request.Base != nil {
		merged, diags := naming.MergeResources(in.Base, resources, graph.FormatURNPrefix(in.Project, in.Stack), b.request.listMappings().ListStatelessPackages())
		all = append(all, diags...)
		if diags.FirstError() != nil {
			return nil, nil, all
		}
		resources = merged
		naming.LinkByValue(resources, len(in.Base))
	}
	linker := b.resolveLinks(instances)
	sorted, diags := naming.SortTopologically(resources)
	return sorted, linker, append(all, diags...)
}

// checkIntegrity runs Pulumi's integrity check, and computes the fingerprint of c concurrently.
func checkIntegrity(c *checkpoint.Checkpoint) (fingerprint string, diags diag.List) {
	var fingerprinting sync.WaitGroup
	fingerprinting.Go(func() { fingerprint = c.ComputeFingerprint() })
	if err := c.VerifyIntegrity(); err != nil {
		diags.Errorf(report.CodeIntegrity, "", "The checkpoint fails Pulumi's integrity check: %v. "+
			"If --base was given, fix that stack with `pulumi state repair`; otherwise please report this.", err)
	}
	fingerprinting.Wait()
	return fingerprint, diags
}

// collectProviderDiagnostics returns the diagnostics of the provider configurations in used.
func (b stackBuilder) collectProviderDiagnostics(used map[*providerconfig.Config]bool, providers map[*providerconfig.Config]*naming.Provider) diag.List {
	var diags diag.List
	for _, t := range b.targets {
		if slices.ContainsFunc(b.configs, func(c *providerconfig.Config) bool { return used[c] && c.Target == t }) {
			diags = append(diags, t.Warnings...)
		}
	}
	isProgramKnown := b.request.Naming == NamingHCL || b.request.program != nil
	for _, c := range b.configs {
		if !used[c] {
			continue
		}
		diags = append(diags, c.ListDiagnostics()...)
		if provider := providers[c].Resource; !provider.IsDefaultProvider() && !isProgramKnown {
			diags.Warnf(report.CodeExplicitProvider, c.Address,
				"The program must declare a provider named %q with the same settings, and pass it to each resource. "+
					"Otherwise Pulumi moves them to the default provider, which may access another account, without showing a change.", provider.Name)
		}
	}
	return diags
}
