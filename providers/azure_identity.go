package providers

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
)

func observeAzureSubscription(in *translate.Instance) {
	// A role or a policy can be assigned in any subscription, so only the contents of a resource group count.
	isInGroup := in.Attribute("resource_group_name") != nil || in.Type() == "azurerm_resource_group"
	if subscription := getAzureIDSegment(in.ID(), "subscriptions"); subscription != "" && isInGroup {
		observeLocation(in, "subscription", strings.ToLower(subscription))
	}
}

// resolveAzureSubscription infers a configuration's subscription from its resources, and rejects one that contains none of them.
// Without a subscription, the provider would use the environment's, and create each new resource there.
func resolveAzureSubscription(p *translate.Provider) {
	subscriptions := p.ListObservedValues("subscription")
	getConfigured := func() string { return strings.ToLower(strings.Join(p.ListStrings("subscription_id", ""), "")) }
	if len(subscriptions) == 1 && getConfigured() != subscriptions[0] {
		p.InferDefaultedSetting("subscription_id", subscriptions[0], "all of the provider's resources are in that subscription")
	}
	switch configured := getConfigured(); {
	case len(subscriptions) == 0, slices.Contains(subscriptions, configured):
	case configured == "":
		p.Diags.Warnf(report.CodeMixedAccounts, p.Address, "The resources are in the subscriptions %s, and subscription_id is not set. "+
			"Pass --provider-config '%s:subscription_id=ID'.", strings.Join(subscriptions, ", "), p.Address)
	default:
		p.RejectSetting(translate.Mismatch{
			Code: report.CodeAccountMismatch, Setting: "subscription_id", Configured: "is " + configured,
			Evidence: describeLocations(p, "subscription", subscriptions),
		})
	}
}
