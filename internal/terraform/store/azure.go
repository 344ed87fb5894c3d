package store

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	azcloud "github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	azblob "github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/bloberror"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/lease"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

const azureSignInAdvice = "Run `az login`, check ARM_TENANT_ID and ARM_CLIENT_ID, or set ARM_ACCESS_KEY"

// azureEnvironment is one of Microsoft's clouds.
type azureEnvironment struct {
	domain string
	// audience is the audience of a CI system's OIDC token.
	audience string
	cloud    azcloud.Configuration
}

func getAzureEnvironment(p location.Location) (azureEnvironment, error) {
	switch strings.ToLower(cmp.Or(p.Options.Get(location.OptionEnvironment), os.Getenv("ARM_ENVIRONMENT"), location.AzurePublic)) {
	case location.AzurePublic, "global", "canary":
		return azureEnvironment{"blob.core.windows.net", "api://AzureADTokenExchange", azcloud.AzurePublic}, nil
	case "usgovernment", "usgovernmentl4", "usgovernmentl5", "dod":
		return azureEnvironment{"blob.core.usgovcloudapi.net", "api://AzureADTokenExchangeUSGov", azcloud.AzureGovernment}, nil
	case "china":
		return azureEnvironment{"blob.core.chinacloudapi.cn", "api://AzureADTokenExchangeChina", azcloud.AzureChina}, nil
	}
	return azureEnvironment{}, errors.New("the Azure environment must be public, usgovernment or china. " +
		"For another cloud, add ?endpoint=URL to the location")
}

// getAzureServiceURL returns the storage account's blob endpoint.
func getAzureServiceURL(p location.Location, environment azureEnvironment) (string, error) {
	if endpoint := p.Options.Get(location.OptionEndpoint); endpoint != "" {
		return strings.TrimSuffix(endpoint, "/"), nil
	}
	// Each of these variables selects another host, so the default host must not receive the account's credentials.
	for _, variable := range []string{"ARM_METADATA_HOSTNAME", "ARM_METADATA_HOST", "ARM_ENDPOINT"} {
		if os.Getenv(variable) != "" {
			return "", newUnsupportedVariableError(variable)
		}
	}
	if location.IsTrue(os.Getenv("ARM_USE_DNS_ZONE_ENDPOINT")) {
		return "", newUnsupportedVariableError("ARM_USE_DNS_ZONE_ENDPOINT")
	}
	return "https://" + p.Options.Get(location.OptionAccount) + "." + environment.domain, nil
}

type azureStore struct {
	client *container.Client
	// customerKey is nil unless the blobs are encrypted with a customer-provided key.
	customerKey *azblob.CPKInfo
}

func (cs *Clients) openAzure(_ context.Context, p location.Location) (remoteClient, error) {
	environment, err := getAzureEnvironment(p)
	if err != nil {
		return nil, err
	}
	service, err := getAzureServiceURL(p, environment)
	if err != nil {
		return nil, err
	}
	var store azureStore
	if text := getARMSetting(p.Credentials, "customer_provided_key"); text != "" {
		key, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return nil, errors.New("the customer's encryption key is not base64. Check ARM_CUSTOMER_PROVIDED_KEY")
		}
		store.customerKey = &azblob.CPKInfo{
			EncryptionAlgorithm: new(azblob.EncryptionAlgorithmTypeAES256), EncryptionKey: &text, EncryptionKeySHA256: new(hashCustomerKey(key)),
		}
	}
	transport := newTransport(nil)
	store.client, err = cs.newAzureClient(service+"/"+p.Host, p, environment, azcore.ClientOptions{
		Cloud:     environment.cloud,
		Transport: newSDKClient(transport),
		Retry:     policy.RetryOptions{MaxRetries: failureAttempts - 1, RetryDelay: cs.getRetryDelay(1), MaxRetryDelay: maxRetryDelay},
	})
	if err != nil {
		return nil, err
	}
	return &bucket{store: store, transport: transport}, nil
}

func (cs *Clients) newAzureClient(
	address string, p location.Location, cloud azureEnvironment, base azcore.ClientOptions,
) (*container.Client, error) {
	c, account := p.Credentials, p.Options.Get(location.OptionAccount)
	options := &container.ClientOptions{ClientOptions: base}
	key, signature := getARMSetting(c, "access_key"), getARMSetting(c, "sas_token")
	// The Azure CLI's variables apply only to the account in AZURE_STORAGE_ACCOUNT.
	if key == "" && signature == "" && strings.EqualFold(cmp.Or(os.Getenv("AZURE_STORAGE_ACCOUNT"), account), account) {
		key, signature = os.Getenv("AZURE_STORAGE_KEY"), os.Getenv("AZURE_STORAGE_SAS_TOKEN")
	}
	switch {
	case key != "":
		shared, err := container.NewSharedKeyCredential(account, key)
		if err != nil {
			return nil, errors.New("the storage account's key is not base64. Check ARM_ACCESS_KEY")
		}
		return container.NewClientWithSharedKeyCredential(address, shared, options)
	case signature != "":
		return container.NewClientWithNoCredential(address+"?"+strings.TrimPrefix(signature, "?"), options)
	}
	identity, err := cs.newAzureCredential(c, cloud, base)
	if err != nil {
		return nil, fmt.Errorf("no Azure credentials were obtained: %w. %s", err, azureSignInAdvice)
	}
	return container.NewClient(address, conciseErrorCredential{identity}, options)
}

func (a azureStore) downloadObject(ctx context.Context, key string, length int64) ([]byte, error) {
	options := &azblob.DownloadStreamOptions{Range: azblob.HTTPRange{Count: length}, CPKInfo: a.customerKey}
	blob, err := a.client.NewBlobClient(key).DownloadStream(ctx, options)
	if err != nil {
		return nil, err
	}
	return readBody(blob.Body)
}

func (a azureStore) listPage(ctx context.Context, prefix, token string) (keys []string, next string, err error) {
	listing, err := a.client.NewListBlobsFlatPager(&container.ListBlobsFlatOptions{Prefix: toOptionalString(prefix),
		Marker: toOptionalString(token)}).NextPage(ctx)
	if err != nil {
		return nil, "", err
	}
	if listing.Segment == nil {
		return nil, "", errMalformedResponse
	}
	for _, blob := range listing.Segment.BlobItems {
		if blob.Name != nil {
			keys = append(keys, *blob.Name)
		}
	}
	if listing.NextMarker != nil {
		next = *listing.NextMarker
	}
	return keys, next, nil
}

func (azureStore) parseErrorResponse(err error) (errorResponse, bool) {
	response, ok := errors.AsType[*azcore.ResponseError](err)
	if !ok {
		return errorResponse{}, false
	}
	return errorResponse{status: response.StatusCode, code: response.ErrorCode, isBucketMissing: bloberror.HasCode(err, bloberror.ContainerNotFound)}, true
}

func (azureStore) getAccessAdvice() string {
	return "Use an identity with the role Storage Blob Data Reader, or set ARM_ACCESS_KEY to a key from `az storage account keys list`"
}

func (a azureStore) readLock(ctx context.Context, b *bucket, p location.Location) (holder string, locked bool, err error) {
	properties, err := a.client.NewBlobClient(p.Path).GetProperties(ctx, &azblob.GetPropertiesOptions{CPKInfo: a.customerKey})
	err = b.translateError(err)
	if errors.Is(err, ErrNoState) {
		return "", false, nil
	}
	if err != nil || properties.LeaseStatus == nil || *properties.LeaseStatus != lease.StatusTypeLocked {
		return "", false, err
	}
	for name, value := range properties.Metadata {
		if strings.EqualFold(name, "terraformlockid") && value != nil {
			// Metadata that cannot be decoded results in unknownHolder.
			info, _ := base64.StdEncoding.DecodeString(*value)
			return formatLockHolder(info), true, nil
		}
	}
	return unknownHolder, true, nil
}
