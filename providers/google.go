package providers

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

const googleAttributionLabel = "goog-terraform-provisioned"

// observeGoogleLabels copies the sensitivity marks of a resource's labels to terraform_labels and effective_labels,
// which contain those labels, and records the provider's default labels.
func observeGoogleLabels(in *translate.Instance) {
	if in.Plan.Schema.Attribute("terraform_labels") == nil {
		return
	}
	for _, own := range []string{"labels", "resource_labels"} {
		if in.Plan.Schema.Attribute(own) == nil {
			continue
		}
		in.InheritMarks("terraform_labels", own)
		in.InheritMarks("effective_labels", own)
		// Pulumi's package marks the merged labels secret only because the resource's own might be secret.
		if !in.IsSecret(own) && in.Object.Sensitive.GetChild("terraform_labels") == nil {
			observeDefaults(in, in.Attribute("terraform_labels"), in.Attribute(own))
		}
		return
	}
}

// inferGoogleDefaultLabels infers default_labels from the observed labels. Without that setting the program would remove them.
func inferGoogleDefaultLabels(p *translate.Provider) {
	if labels := mergeObservedDefaults(p); labels != "" {
		p.InferSetting("default_labels", []byte(labels), "the resources have these labels without setting them")
	}
}

// removeGoogleAttribution removes Terraform's attribution label from terraform_labels, which leaves it on the resource as an
// unmanaged label. Pulumi's package uses another key, and would otherwise plan to delete this label from every resource.
func removeGoogleAttribution(in *translate.Instance) {
	if !in.Provider.Static {
		return
	}
	// Cloud Run and a few others keep their labels in a metadata block.
	for _, name := range []string{"terraform_labels", "metadata"} {
		if value := in.Attribute(name); value != nil {
			if edited, changed := removeAttributionLabel(*value); changed {
				in.SetAttribute(name, edited)
			}
		}
	}
}

func removeAttributionLabel(n jsontree.Node) (jsontree.Node, bool) {
	n.Children = slices.Clone(n.Children)
	if string(n.Name()) == "terraform_labels" {
		before := len(n.Children)
		n.Children = slices.DeleteFunc(n.Children, func(label jsontree.Node) bool { return string(label.Name()) == googleAttributionLabel })
		return n, len(n.Children) < before
	}
	changed := false
	for i, child := range n.Children {
		edited, childChanged := removeAttributionLabel(child)
		n.Children[i], changed = edited, changed || childChanged
	}
	return n, changed
}

// setGoogleAttributionStrategy prevents Pulumi's package from adding its own attribution label to existing resources.
func setGoogleAttributionStrategy(p *translate.Provider, name string, value *jsontree.Node) {
	if p.Static && name == "terraform_attribution_label_addition_strategy" {
		*value = jsontree.NewString("CREATION_ONLY")
	}
}

// googleMergedMaps are the provider's copies of a resource's labels and annotations, merged with its own.
// A refresh adds the keys that were set outside Terraform to the effective ones only.
var googleMergedMaps = []translate.MergedMap{
	{Source: "labels", Merged: "terraform_labels"}, {Source: "resource_labels", Merged: "terraform_labels"},
	{Source: "labels", Merged: "effective_labels"}, {Source: "resource_labels", Merged: "effective_labels"},
	{Source: "user_labels", Merged: "terraform_labels"}, {Source: "user_labels", Merged: "effective_labels"},
	{Source: "annotations", Merged: "effective_annotations"},
}

// addGoogleMergedMaps adds to provider 4 state the merged label and annotation maps that later providers store.
func addGoogleMergedMaps(in *translate.Instance) {
	for _, m := range googleMergedMaps {
		source := in.Attribute(m.Source)
		if in.Plan.Schema.Attribute(m.Merged) != nil && in.Attribute(m.Merged) == nil && !source.IsEmpty() && !in.Provider.IsOlderThanMapping {
			in.SetAttribute(m.Merged, *source)
			in.InheritMarks(m.Merged, m.Source)
		}
	}
}

// preserveGoogleExpirationPolicy makes a subscription's expiration_policy an input: an empty policy means "never", and no policy means 31 days.
func preserveGoogleExpirationPolicy(in *translate.Instance) {
	if in.Type() == "google_pubsub_subscription" && !in.IsUnset("expiration_policy") {
		in.SetInput("expiration_policy", true)
	}
}
