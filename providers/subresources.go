package providers

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
)

// subresourceType describes a type that manages some attributes of a parent resource.
type subresourceType struct {
	// reference is the attribute that identifies the parent.
	reference  string
	attributes []string
}

// subresourceTable lists one provider's subresource types and their parent types.
type subresourceTable struct {
	children map[string]subresourceType
	// parents lists, by type, the attributes that a subresource may manage.
	parents map[string][]string
	// keys are the parent's attributes by which a subresource may reference it.
	keys []string
	// selectAttribute, if set, returns the attribute that an instance manages, for a type that can manage one of several.
	selectAttribute func(*translate.Instance) string
}

// excludeManagedAttributes excludes from the inputs the attributes that subresources in the state manage, such as a security group's rules.
// The provider reads those back into the parent, so in a program that sets both, each would revert the other's changes.
// Only a computed attribute can be omitted without causing a diff.
func (s subresourceTable) excludeManagedAttributes(in *translate.Instance) {
	s.observeSubresource(in)
	for _, name := range s.parents[in.Type()] {
		if a := in.Plan.Schema.Attribute(name); a == nil || !a.Computed || in.Attribute(name).IsZero() {
			continue
		}
		if slices.ContainsFunc(s.keys, func(key string) bool { return in.WasObserved("managed "+name, in.GetPublicText(key)) }) {
			in.SetInput(name, false)
		}
	}
}

func (s subresourceTable) observeSubresource(in *translate.Instance) {
	p, isSubresource := s.children[in.Type()]
	if !isSubresource {
		return
	}
	parent, only := in.GetPublicText(p.reference), ""
	if s.selectAttribute != nil {
		only = s.selectAttribute(in)
	}
	for _, name := range p.attributes {
		if parent != "" && (only == "" || only == name) {
			in.AddObservation("managed "+name, parent)
		}
	}
}

var googleSubresources = subresourceTable{
	keys: []string{"id", "name", "self_link", "dataset_id"},
	children: map[string]subresourceType{
		"google_bigquery_dataset_access":                 {"dataset_id", []string{"access"}},
		"google_bigquery_dataset_iam_binding":            {"dataset_id", []string{"access"}},
		"google_bigquery_dataset_iam_member":             {"dataset_id", []string{"access"}},
		"google_bigquery_dataset_iam_policy":             {"dataset_id", []string{"access"}},
		"google_compute_disk_resource_policy_attachment": {"disk", []string{"resource_policies"}},
		"google_compute_instance_group_membership":       {"instance_group", []string{"instances"}},
		"google_compute_region_security_policy_rule":     {"security_policy", []string{"rules"}},
		"google_compute_router_nat_address":              {"router_nat", []string{"nat_ips", "drain_nat_ips"}},
		"google_compute_security_policy_rule":            {"security_policy", []string{"rule"}},
		"google_container_node_pool":                     {"cluster", []string{"node_pool"}},
	},
	parents: map[string][]string{
		"google_bigquery_dataset":               {"access"},
		"google_compute_disk":                   {"resource_policies"},
		"google_compute_instance_group":         {"instances"},
		"google_compute_region_security_policy": {"rules"},
		"google_compute_router_nat":             {"nat_ips", "drain_nat_ips"},
		"google_compute_security_policy":        {"rule"},
		"google_container_cluster":              {"node_pool"},
	},
}

var entraSubresources = subresourceTable{
	keys: []string{"id", "object_id"},
	children: map[string]subresourceType{
		"azuread_administrative_unit_member": {"administrative_unit_object_id", []string{"members"}},
		"azuread_group_member":               {"group_object_id", []string{"members"}},
	},
	parents: map[string][]string{"azuread_administrative_unit": {"members"}, "azuread_group": {"members"}},
}

var githubSubresources = subresourceTable{
	keys: []string{"name"},
	children: map[string]subresourceType{
		"github_branch_default":    {"repository", []string{"default_branch"}},
		"github_repository_topics": {"repository", []string{"topics"}},
	},
	parents: map[string][]string{"github_repository": {"default_branch", "topics"}},
}
