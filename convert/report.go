package convert

import (
	"context"
	"runtime"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/digest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
)

// Report returns the report. A conversion that failed has one too.
func (r *Result) Report() report.Report {
	summary := r.Summary()
	if r.stack != nil {
		addDigests(summary.Resources, r.instances)
	}
	return summary
}

// Summary returns the report without its digests, which are slow to compute. It is for display: `verify` and `retire` require Report.
func (r *Result) Summary() report.Report {
	summary := report.Report{
		Version: report.Version, Outcome: r.Outcome(), Source: r.opts.Source,
		Organization: r.opts.Organization, Project: r.opts.Project, Stack: r.opts.Stack,
		Packages: []report.Package{}, Plugins: []report.Plugin{}, Providers: []report.Provider{}, Outputs: []string{},
		Resources: make([]report.Resource, len(r.instances)), Diagnostics: make([]report.Diagnostic, len(r.diagnostics.list)),
	}
	summary.Source.Lineage, summary.Source.Serial = r.state.Lineage, r.state.Serial
	for _, output := range r.state.Outputs {
		summary.Outputs = append(summary.Outputs, output.Name)
	}
	for i, d := range r.diagnostics.list {
		d.Properties = slices.Clone(d.Properties)
		summary.Diagnostics[i] = d
	}
	for i := range r.instances {
		summary.Resources[i] = r.instances[i].buildReportEntry(r.stack != nil)
		if summary.Resources[i].Status == report.StatusConverted {
			addProvider(&summary, &r.instances[i])
		}
	}
	summary.MissingPlugins = listMissingPlugins(r.instances)
	if r.stack != nil {
		summary.Fingerprint = r.stack.fingerprint
		summary.FrozenOutputs = slices.Clone(r.stack.linked.FrozenOutputs)
	}
	return summary
}

func (in *instance) buildReportEntry(hasCheckpoint bool) report.Resource {
	entry := report.Resource{Address: in.Address, Deposed: in.State.Deposed, Status: in.status, Reason: in.reason}
	switch {
	case in.status == report.StatusFailed:
		entry.Source = in.State.Provider.Provider.String()
	case in.status == report.StatusSkipped:
	case !hasCheckpoint:
		entry.Status, entry.Reason = report.StatusSkipped, "The instance can be converted, but other errors stopped the run."
	default:
		r := in.bound.Resource
		entry.URN, entry.Identity = r.URN, in.HashIdentity()
		entry.Adjusted, entry.IgnoreChanges = slices.Clone(in.Result.Adjusted), slices.Clone(r.IgnoreChanges)
		entry.FromState = slices.Clone(in.Result.Fallbacks)
		entry.Protected, entry.Tainted, entry.RetainOnDelete = r.Protect, r.Taint, r.RetainOnDelete
		entry.CreateBeforeDestroy = in.createsBeforeDestroying()
		for _, target := range r.ReplaceWith {
			entry.ReplaceWith = append(entry.ReplaceWith, target.Address)
		}
		if in.linked != nil {
			entry.Frozen = slices.Clone(in.linked.Frozen)
		}
		if r.Provider != nil {
			entry.Provider = r.Provider.Address
		}
	}
	return entry
}

func addProvider(summary *report.Report, in *instance) {
	if provider := in.bound.Resource.Provider; provider != nil {
		summary.Providers = appendUnique(summary.Providers, report.Provider{Address: provider.Address, URN: provider.URN})
	}
	if t := in.Config.Target; !t.IsNative() {
		summary.Packages = appendUnique(summary.Packages, t.Package)
		summary.Plugins = appendUnique(summary.Plugins, t.GetPlugin())
	}
}

func listMissingPlugins(instances []instance) (plugins []report.Plugin) {
	visited := map[*target.Target]bool{}
	for i := range instances {
		in := &instances[i]
		if in.Config == nil || in.status == report.StatusSkipped || visited[in.Config.Target] {
			continue
		}
		visited[in.Config.Target] = true
		if plugin, isMissing := in.Config.Target.FindMissingPlugin(); isMissing {
			plugins = appendUnique(plugins, plugin)
		}
	}
	return plugins
}

// addDigests sets the digests of entries. entries[i] corresponds to instances[i].
func addDigests(entries []report.Resource, instances []instance) {
	isWave := slices.ContainsFunc(instances, func(in instance) bool { return in.status != report.StatusConverted && !in.State.Addr.Data })
	parallel.RunWorkers(context.Background(), len(instances), runtime.GOMAXPROCS(0), func() func(int) {
		var parser jsontree.Parser
		return func(i int) {
			in := &instances[i]
			if in.status == report.StatusConverted && in.State.Deposed == "" {
				entries[i].Digests = in.ComputeDigests(&parser)
			}
			if isWave && !in.State.Addr.Data {
				entries[i].Digests.Stored = digest.HashStateObject(in.State).String()
			}
		}
	})
}

func appendUnique[T comparable](list []T, value T) []T {
	// Consecutive instances usually share a provider, so search from the end.
	for _, known := range slices.Backward(list) {
		if known == value {
			return list
		}
	}
	return append(list, value)
}
