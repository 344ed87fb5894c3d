//go:build e2e

package e2e

import (
	"maps"
	"path"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// attributes maps attribute names to state values.
type attributes = map[string]any

const (
	googleProject = "shop-123456"
	googleCompute = "https://www.googleapis.com/compute/v1/"
)

// setGoogleAttributes sets the attributes that Google computes, and normalizes configured values as its API does.
func setGoogleAttributes(objects []harness.Object) {
	for _, o := range objects {
		maps.Copy(o.Attributes, computeGoogleAttributes(o))
	}
}

func computeGoogleAttributes(o harness.Object) attributes {
	const project = "projects/" + googleProject
	name := path.Base(o.GetString("name"))
	network := googleCompute + project + "/global/networks/" + path.Base(o.GetString("network"))
	switch o.Type {
	case "google_compute_network":
		id := project + "/global/networks/" + name
		return attributes{"id": id, "self_link": googleCompute + id, "routing_mode": "REGIONAL", "bgp_best_path_selection_mode": "LEGACY"}
	case "google_compute_subnetwork":
		region := o.GetString("region")
		if region == "" {
			region = "europe-west1"
		}
		id := project + "/regions/" + region + "/subnetworks/" + name
		return attributes{
			"id": id, "self_link": googleCompute + id, "network": network, "region": region,
			"purpose": "PRIVATE", "stack_type": "IPV4_ONLY", "private_ipv6_google_access": "DISABLE_GOOGLE_ACCESS",
		}
	case "google_compute_firewall":
		id := project + "/global/firewalls/" + name
		return attributes{"id": id, "self_link": googleCompute + id, "network": network, "direction": "INGRESS"}
	case "google_service_account":
		id := project + "/serviceAccounts/" + o.GetString("email")
		return attributes{"id": id, "name": id, "unique_id": "100000000000000000001"}
	case "google_project_iam_member":
		return attributes{"id": googleProject + "/" + o.GetString("role") + "/" + o.GetString("member"), "etag": "BwYAAAAAAAE="}
	case "google_storage_bucket":
		return attributes{
			"id": name, "url": "gs://" + name, "self_link": "https://www.googleapis.com/storage/v1/b/" + name,
			"project": googleProject, "project_number": 123456789012, "public_access_prevention": "inherited",
			"soft_delete_policy": []any{attributes{"retention_duration_seconds": 604800, "effective_time": "2026-01-01T00:00:00.000Z"}},
		}
	case "google_storage_bucket_iam_member":
		bucket := "b/" + path.Base(o.GetString("bucket"))
		return attributes{"id": bucket + "/" + o.GetString("role") + "/" + o.GetString("member"), "bucket": bucket, "etag": "CAI="}
	case "google_pubsub_topic":
		return attributes{"id": project + "/topics/" + name}
	case "google_pubsub_subscription":
		return attributes{
			"id": project + "/subscriptions/" + name, "ack_deadline_seconds": 10,
			"expiration_policy": []any{attributes{"ttl": "2678400s"}},
			"retry_policy":      []any{attributes{"minimum_backoff": "15s", "maximum_backoff": "600s"}},
		}
	case "google_secret_manager_secret":
		return attributes{"id": project + "/secrets/" + o.GetString("secret_id"), "name": formatGoogleSecretName(o.GetString("secret_id"))}
	case "google_secret_manager_secret_version":
		id := formatGoogleSecretName(path.Base(o.GetString("secret"))) + "/versions/1"
		return attributes{"id": id, "name": id, "version": "1"}
	}
	return nil
}

// formatGoogleSecretName uses the project number, whereas the secret's ID uses the project name.
func formatGoogleSecretName(secret string) string { return "projects/123456789012/secrets/" + secret }

// azureCollections maps each type to the ID segments between the resource group and the name.
var azureCollections = map[string]string{
	"azurerm_linux_virtual_machine":  "Microsoft.Compute/virtualMachines",
	"azurerm_managed_disk":           "Microsoft.Compute/disks",
	"azurerm_network_interface":      "Microsoft.Network/networkInterfaces",
	"azurerm_network_security_group": "Microsoft.Network/networkSecurityGroups",
	"azurerm_user_assigned_identity": "Microsoft.ManagedIdentity/userAssignedIdentities",
	"azurerm_virtual_network":        "Microsoft.Network/virtualNetworks",
}

// setAzureAttributes sets the attributes that Azure computes. As after a refresh, the network
// also lists the separately managed subnets, and the security group the separately managed rules.
func setAzureAttributes(objects []harness.Object) {
	byType := map[string][]harness.Object{}
	for _, o := range objects {
		o.Attributes["id"] = formatAzureID(o)
		storeAzureDefaults(o)
		byType[o.Type] = append(byType[o.Type], o)
	}
	groupOfSubnet := map[string]string{}
	for _, o := range byType["azurerm_subnet_network_security_group_association"] {
		groupOfSubnet[o.GetString("subnet_id")] = o.GetString("network_security_group_id")
	}

	var subnets, rules []any
	for _, o := range byType["azurerm_subnet"] {
		subnet := omitAttributes(o, "resource_group_name", "virtual_network_name", "ip_address_pool", "sharing_scope", "timeouts")
		subnet["security_group"], subnet["route_table_id"] = groupOfSubnet[o.GetString("id")], ""
		subnets = append(subnets, subnet)
	}
	for _, o := range byType["azurerm_network_security_rule"] {
		rules = append(rules, omitAttributes(o, "id", "resource_group_name", "network_security_group_name", "timeouts"))
	}
	byType["azurerm_virtual_network"][0].Attributes["subnet"] = subnets
	byType["azurerm_network_security_group"][0].Attributes["security_rule"] = rules
}

func formatAzureID(o harness.Object) string {
	const groups = "/subscriptions/" + harness.AzureSubscription + "/resourceGroups/"
	id := func(collection string, names ...string) string {
		return groups + o.GetString("resource_group_name") + "/providers/" + collection + "/" + strings.Join(names, "/")
	}
	switch o.Type {
	case "azurerm_resource_group":
		return groups + o.GetString("name")
	case "azurerm_subnet":
		return id(azureCollections["azurerm_virtual_network"], o.GetString("virtual_network_name"), "subnets", o.GetString("name"))
	case "azurerm_network_security_rule":
		return id(azureCollections["azurerm_network_security_group"], o.GetString("network_security_group_name"), "securityRules", o.GetString("name"))
	case "azurerm_subnet_network_security_group_association":
		return o.GetString("subnet_id")
	case "azurerm_virtual_machine_data_disk_attachment":
		return o.GetString("virtual_machine_id") + "/dataDisks/" + path.Base(o.GetString("managed_disk_id"))
	}
	return id(azureCollections[o.Type], o.GetString("name"))
}

func storeAzureDefaults(o harness.Object) {
	const address = "10.40.1.4"
	switch o.Type {
	case "azurerm_user_assigned_identity":
		maps.Copy(o.Attributes, attributes{
			"client_id":    "00000000-0000-0000-0000-000000000010",
			"principal_id": "00000000-0000-0000-0000-000000000011",
			"tenant_id":    harness.AzureTenant,
		})
	case "azurerm_network_interface":
		maps.Copy(o.Attributes, attributes{"private_ip_address": address, "private_ip_addresses": []any{address}})
		copyIntoBlocks(o, "ip_configuration", attributes{"private_ip_address": address, "primary": true})
	case "azurerm_managed_disk":
		maps.Copy(o.Attributes, attributes{"disk_iops_read_write": 500, "disk_mbps_read_write": 60})
	case "azurerm_linux_virtual_machine":
		maps.Copy(o.Attributes, attributes{
			"computer_name": o.GetString("name"), "private_ip_address": address, "private_ip_addresses": []any{address},
			"provision_vm_agent": true, "allow_extension_operations": true, "disk_controller_type": "SCSI",
			"patch_mode": "ImageDefault", "patch_assessment_mode": "ImageDefault",
		})
		copyIntoBlocks(o, "os_disk", attributes{"name": o.GetString("name") + "_OsDisk_1", "disk_size_gb": 30})
	}
}

func copyIntoBlocks(o harness.Object, name string, values attributes) {
	blocks, _ := o.Attributes[name].([]any)
	for _, block := range blocks {
		if members, isObject := block.(attributes); isObject {
			maps.Copy(members, values)
		}
	}
}

func omitAttributes(o harness.Object, names ...string) attributes {
	kept := maps.Clone(o.Attributes)
	for _, name := range names {
		delete(kept, name)
	}
	return kept
}
