package convert

import (
	"iter"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/objects"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/naming"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/links"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// instance is a translated object with its lifecycle settings and conversion status.
type instance struct {
	*objects.Object
	status report.Status
	// reason explains a skipped or failed status.
	reason string
	// declared is nil if the files do not configure the object.
	declared  *eval.Instance
	lifecycle symbolic.Lifecycle
	// retained is set if Terraform would remove it from the state without destroying it. forgotten is set if a removed block is the cause.
	retained, forgotten bool
	// bound is the instance's resource in the stack, with its provider.
	bound naming.Instance
	// linked is nil unless a program declares it, and some value has a known origin.
	linked *links.Instance
}

func newInstances(translated []objects.Object, exclusions []string, files evaluation) []instance {
	// An object that was deposed before destroy = false was set has no SkipDestroy, so it inherits that of the current object.
	marked := map[string]bool{}
	for i := range translated {
		if o := &translated[i]; o.State.SkipDestroy && o.State.Deposed == "" {
			marked[o.Address] = true
		}
	}
	instances := make([]instance, len(translated))
	for i := range instances {
		o := &translated[i]
		in := instance{Object: o, status: report.StatusConverted, reason: exclusions[i], forgotten: files.IsForgotten(o.State.Addr), declared: files.GetInstance(i)}
		if in.reason != "" {
			in.status = report.StatusSkipped
		}
		if in.declared != nil {
			in.lifecycle = in.declared.Lifecycle
		} else if files.Resources != nil {
			in.lifecycle = files.Resources[o.State.Addr.FormatResource()]
		}
		// Where state and configuration disagree, the object is retained.
		in.retained = o.State.SkipDestroy || marked[o.Address] || in.lifecycle.SkipDestroy || in.forgotten
		instances[i] = in
	}
	return instances
}

func iterateConvertedObjects(instances []instance) iter.Seq[*objects.Object] {
	return func(yield func(*objects.Object) bool) {
		for i := range instances {
			if instances[i].status == report.StatusConverted && !yield(instances[i].Object) {
				return
			}
		}
	}
}

func (in *instance) createsBeforeDestroying() bool {
	return in.State.CreateBeforeDestroy || in.lifecycle.CreateBeforeDestroy
}

// buildResource returns the instance as a resource without a URN. An omitted instance has only the fields that naming requires.
func (in *instance) buildResource(opts *Options) (graph.Resource, diag.List) {
	// A type without a token can still have name collisions, but only with the same Terraform type.
	res := graph.Resource{Address: in.Address, Type: in.State.Addr.Type, Delete: in.State.Deposed != ""}
	if in.Plan != nil {
		res.Type, res.ID, res.Outputs = in.Plan.Schema.Token, in.Result.ID, in.Result.Outputs
	}
	if in.status != report.StatusConverted {
		return res, nil
	}
	res.Inputs, res.ReplacementTrigger = in.Result.Inputs, in.Result.ReplacementTrigger
	res.CheckpointInputs = in.Result.CheckpointInputs
	res.Timeouts, res.AdditionalSecretOutputs = in.Result.Timeouts, in.Result.MarkedOutputs
	res.RetainOnDelete = in.retained
	res.Taint = in.State.Tainted && !res.Delete
	// Pulumi HCL enforces prevent_destroy itself, and not as protection.
	res.Protect = (!opts.NoProtect || in.lifecycle.PreventDestroy && opts.Naming != NamingHCL) && !res.Taint && !res.Delete
	var diags diag.List
	res.IgnoreChanges, diags = in.listIgnoredProperties()
	return res, diags
}

// listIgnoredProperties translates ignore_changes to Pulumi property paths, and adds those of in.Result.IgnoreChanges.
func (in *instance) listIgnoredProperties() (properties []string, diags diag.List) {
	paths := in.lifecycle.IgnoreChanges
	if in.lifecycle.IgnoreAll {
		paths = nil
		for _, a := range in.Plan.Schema.Attributes {
			if !a.ReadOnly && !a.Pulumi.Absent && a.Name != "id" {
				paths = append(paths, []string{a.Name})
			}
		}
	}
	properties = in.Result.IgnoreChanges
	for _, steps := range paths {
		ignored, wholeMap := in.Config.Settings.ListIgnoredProperties(in.Plan, steps, &in.Result)
		if wholeMap != nil && !slices.Contains(properties, wholeMap[0]) {
			diags.Warnf(report.CodePackageLimit, in.Address, "Pulumi's package cannot ignore the only key of a map, so the whole map is ignored. "+
				"Remove %s from ignoreChanges when you add a key, or pass --bridge dynamic.", strings.Join(wholeMap, " and "))
		}
		for _, property := range slices.Concat(ignored, wholeMap) {
			properties = appendUnique(properties, property)
		}
		if ignored != nil {
			continue
		}
		diags.Warnf(report.CodeIgnoreChangesDropped, in.Address, "ignore_changes specifies %s, which the Pulumi type does not have. "+
			"Check in the preview whether another property replaces it.", strings.Join(steps, "."))
	}
	return properties, diags
}
