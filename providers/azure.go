package providers

import (
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// azureSubresource is an attribute of parentType that duplicates the resources of childType.
type azureSubresource struct {
	parentType, attribute, childType string
	// idSegment follows the parent's ID in a child's ID.
	idSegment string
}

var azureSubresources = []azureSubresource{
	{"azurerm_key_vault", "access_policy", "azurerm_key_vault_access_policy", "/objectid/"},
	{"azurerm_network_security_group", "security_rule", "azurerm_network_security_rule", "/securityrules/"},
	{"azurerm_route_table", "route", "azurerm_route", "/routes/"},
	{"azurerm_virtual_network", "dns_servers", "azurerm_virtual_network_dns_servers", "/dnsservers/"},
	{"azurerm_virtual_network", "subnet", "azurerm_subnet", "/subnets/"},
}

// excludeAzureManagedAttributes excludes from the inputs the attributes that subresources in the state manage.
// An update of the parent would otherwise delete each subresource that was added since.
func excludeAzureManagedAttributes(in *translate.Instance) {
	for _, subresource := range azureSubresources {
		switch in.Type() {
		case subresource.childType:
			// Azure's IDs ignore case.
			id := strings.ToLower(in.ID())
			if end := strings.LastIndex(id, subresource.idSegment); end > 0 {
				in.AddObservation("managed "+subresource.attribute, id[:end])
			}
		case subresource.parentType:
			subresource.excludeManagedAttribute(in)
		}
	}
}

func (m azureSubresource) excludeManagedAttribute(in *translate.Instance) {
	a := in.Plan.Schema.Attribute(m.attribute)
	if a == nil || !a.Computed || in.Attribute(m.attribute).IsZero() || in.GetArgument(m.attribute) != nil || in.IsUnset(m.attribute) {
		return
	}
	switch {
	case in.WasObserved("managed "+m.attribute, strings.ToLower(in.ID())):
		in.SetInput(m.attribute, false)
	case m.attribute == "subnet":
		// A stored subnet has an id, which a program cannot set, and often belongs to another state.
		in.SetInput(m.attribute, false)
		in.WarnAboutProperty(report.CodeMissingArgument, m.attribute, "The state does not record whether the network manages its subnets, "+
			"so they are not inputs. If Terraform declared them inside the network, set %q in the program.")
	}
}

// excludeAzureUnsetNumbers excludes the sentinel -1, which means unset. Setting platform_fault_domain would also require a scale set.
func excludeAzureUnsetNumbers(in *translate.Instance) {
	for _, name := range []string{"max_bid_price", "platform_fault_domain"} {
		if in.Attribute(name).Text() == "-1" {
			in.SetInput(name, false)
		}
	}
}

// getAzureIDSegment returns the segment of id that follows step, such as "subscriptions". Azure IDs are case-insensitive.
func getAzureIDSegment(id, step string) string {
	parts := strings.Split(id, "/")
	for i := 1; i+1 < len(parts); i += 2 {
		if strings.EqualFold(parts[i], step) {
			return parts[i+1]
		}
	}
	return ""
}

// addAzureServiceBusNames sets the two outputs that Pulumi's package adds to queues and topics.
func addAzureServiceBusNames(in *translate.Instance) {
	if in.Type() != "azurerm_servicebus_queue" && in.Type() != "azurerm_servicebus_topic" {
		return
	}
	for _, added := range [][2]string{{"namespace_name", "namespaces"}, {"resource_group_name", "resourceGroups"}} {
		name, text := added[0], getAzureIDSegment(in.ID(), added[1])
		if in.Plan.Schema.Attribute(name) != nil && in.Attribute(name).IsEmpty() && text != "" {
			in.SetAttribute(name, jsontree.NewString(text))
		}
	}
}

// preserveAzureGlobalLocation makes an action group's default location an input. The static package would default it to the resource group's.
func preserveAzureGlobalLocation(in *translate.Instance) {
	if in.Provider.Static && in.Type() == "azurerm_monitor_action_group" && in.IsUnset("location") {
		in.SetInput("location", true)
		in.WarnAboutProperty(report.CodeStateExplicitly, "location", "Pulumi's package defaults %q to the resource group's. Set the stored value in the program.")
	}
}
