package providers

import (
	"embed"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// catalogs is read lazily, when a type is looked up.
//
//go:embed catalog/*.zip
var catalogs embed.FS

// openCatalog returns the catalog of a provider's major version, such as "aws-6".
func openCatalog(name string) *schema.Catalog {
	return schema.OpenCatalog(catalogs, "catalog/"+name+".zip")
}

func listProviders() []provider {
	const notBridged = "Pulumi's Kubernetes provider is not built from Terraform's and has different resource schemas"
	awsDefaults := map[string]string{"tags_all": "defaultTags"}
	googleDefaults := map[string]string{"terraform_labels": "defaultLabels", "effective_labels": "defaultLabels"}
	googleSources := []string{"hashicorp/google", "hashicorp/google-beta"}
	return []provider{
		{sources: []string{"hashicorp/archive"}, catalog: "archive-2", offline: true},
		{sources: []string{"hashicorp/aws"}, catalog: "aws-6", defaults: awsDefaults, rules: translate.Rules{
			Instance: []func(*translate.Instance){
				addAWSRegion, observeAWSAccount, adjustAWSTagsAll, adjustAWSUserData, computeAWSID, excludeAWSExternallyManagedBlocks, excludeAWSNullBlocks,
				awsSubresources.excludeManagedAttributes, deduplicateAWSVerificationMessages, setEmptyLambdaSource, restoreAWSIssuerScheme, excludeAutoscalingGroupZones, checkAWSPackageLimits,
				normalizeAWSPublicKey, preserveAWSPublicAddress,
			},
			Provider:  []func(*translate.Provider){resolveAWSRegion, checkAWSAccount, setAWSScope, inferAWSDefaultTags, checkAWSCustomEndpoints},
			Documents: awsDocuments,
		}},
		{sources: []string{"hashicorp/azuread"}, catalog: "azuread-3", rules: translate.Rules{
			Instance: []func(*translate.Instance){entraSubresources.excludeManagedAttributes},
		}},
		{sources: []string{"hashicorp/azurerm"}, catalog: "azurerm-4", rules: translate.Rules{
			Instance: []func(*translate.Instance){observeAzureSubscription, excludeAzureManagedAttributes, excludeAzureUnsetNumbers, addAzureServiceBusNames, preserveAzureGlobalLocation},
			Provider: []func(*translate.Provider){resolveAzureSubscription},
		}},
		{sources: []string{"hashicorp/cloudinit"}, catalog: "cloudinit-2", stateless: true},
		{sources: []string{"integrations/github", "hashicorp/github"}, catalog: "github-5", rules: translate.Rules{
			Instance: []func(*translate.Instance){githubSubresources.excludeManagedAttributes},
		}},
		{sources: googleSources, catalog: "google-7", defaults: googleDefaults, rules: translate.Rules{
			Instance: []func(*translate.Instance){
				addGoogleMergedMaps, observeGoogleLabels, removeGoogleAttribution, googleSubresources.excludeManagedAttributes, preserveGoogleExpirationPolicy, observeGoogleLocation,
			},
			Setting:    []func(*translate.Provider, string, *jsontree.Node){setGoogleAttributionStrategy},
			Provider:   []func(*translate.Provider){inferGoogleDefaultLabels, checkGoogleLocation},
			Documents:  googleDocuments,
			MergedMaps: googleMergedMaps,
		}},
		{sources: []string{"hashicorp/helm"}, catalog: "helm-3", dynamicOnly: notBridged},
		{sources: []string{"keycloak/keycloak", "mrparkers/keycloak"}, catalog: "keycloak-5"},
		{sources: []string{"hashicorp/kubernetes"}, catalog: "kubernetes-3", dynamicOnly: notBridged},
		{sources: []string{"hashicorp/local"}, catalog: "local-2", offline: true},
		{sources: []string{"hashicorp/null"}, catalog: "null-3", stateless: true},
		{sources: []string{"cyrilgdn/postgresql"}, catalog: "postgresql-1"},
		{sources: []string{"hashicorp/random"}, catalog: "random-3", stateless: true, rules: translate.Rules{
			Instance: []func(*translate.Instance){omitRandomBytesID},
		}},
		{sources: []string{"hashicorp/time"}, catalog: "time-0", stateless: true, rules: translate.Rules{
			Instance: []func(*translate.Instance){excludeTimestamps},
		}},
		{sources: []string{"hashicorp/tls"}, catalog: "tls-4", stateless: true},
		{sources: []string{"hashicorp/vault"}, catalog: "vault-5"},
	}
}
