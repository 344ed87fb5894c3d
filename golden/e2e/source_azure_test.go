//go:build e2e

package e2e

import (
	"bufio"
	"encoding/base64"
	"errors"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/lease"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/sas"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
)

const (
	azuriteAccount = "acme"
	azuriteKey     = "dGhlIGtleSBvZiB0aGlzIHRlc3Q="
)

// startAzurite starts an empty storage account that stops when the test ends, and returns its endpoint.
func startAzurite(t *testing.T, sandbox *harness.Sandbox) string {
	t.Helper()
	node, err := exec.LookPath("node")
	expectNoError(t, err)
	cmd := sandbox.WithEnv("AZURITE_ACCOUNTS", azuriteAccount+":"+azuriteKey).NewCommand(t.Context(), t.TempDir(), node,
		harness.GetLabPath(t, "azurite/node_modules/azurite/dist/src/blob/main.js"),
		"--blobHost", "127.0.0.1", "--blobPort", "0", "--inMemoryPersistence", "--skipApiVersionCheck", "--disableTelemetry", "--silent")
	cmd.Cancel = func() error { return cmd.Process.Kill() }
	log, err := cmd.StdoutPipe()
	expectNoError(t, err)
	expectNoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, address, listens := strings.Cut(lines.Text(), "listens on "); listens {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return address + "/" + azuriteAccount
		}
	}
	t.Fatal("Azurite did not start")
	return ""
}

// OpenTofu's azurerm backend has no endpoint argument, so the test writes the backend's blobs with the Azure SDK.
func TestSourceReadsAzureBlobs(t *testing.T) {
	sandbox := harness.NewSandbox(t)
	endpoint := startAzurite(t, sandbox)
	fetcher := newSandboxedFetcher(t, sandbox.WithEnv("ARM_ACCESS_KEY", azuriteKey))
	at := func(key string) string {
		return "azblob://states/" + key + "?storage_account=" + azuriteAccount + "&endpoint=" + endpoint
	}

	credential, err := container.NewSharedKeyCredential(azuriteAccount, azuriteKey)
	expectNoError(t, err)
	states, err := container.NewClientWithSharedKeyCredential(endpoint+"/states", credential, nil)
	expectNoError(t, err)
	_, err = states.Create(t.Context(), nil)
	expectNoError(t, err)
	info := base64.StdEncoding.EncodeToString([]byte(`{"Who": "ada@build"}`))
	for key, mark := range map[string]string{"net.tfstate": "default", "net.tfstateenv:prod": "prod", "a #1/terraform.tfstate": "odd"} {
		_, err = states.NewBlockBlobClient(key).UploadBuffer(t.Context(), []byte(`{"outputs": {"mark": {"value": "`+mark+`"}}}`),
			&blockblob.UploadBufferOptions{Metadata: map[string]*string{"terraformlockid": &info}})
		expectNoError(t, err)
	}
	expectStates(t, fetcher, source.DiscoveryQuery{Location: at("")}, "a #1 default odd", "states/net default default", "states/net prod prod")
	if _, err := fetcher.Fetch(t.Context(), location.Spec{Location: at("gone")}); !errors.Is(err, store.ErrNoState) {
		t.Errorf("expected ErrNoState for a missing blob, got %v", err)
	}

	leaser, err := lease.NewBlobClient(states.NewBlobClient("net.tfstateenv:prod"), nil)
	expectNoError(t, err)
	_, err = leaser.AcquireLease(t.Context(), -1, nil)
	expectNoError(t, err)
	for workspace, expected := range map[string]string{"prod": "ada@build", "default": ""} {
		holder, locked, err := fetcher.ReadLock(t.Context(), location.Spec{Location: at("net.tfstate"), Workspace: workspace})
		if err != nil || holder != expected || locked != (expected != "") {
			t.Errorf("%s: locked is %v, by %q, error %v; expected the holder %q", workspace, locked, holder, err, expected)
		}
	}

	t.Setenv("ARM_ACCESS_KEY", base64.StdEncoding.EncodeToString([]byte("another key")))
	if _, err := new(source.Fetcher).Fetch(t.Context(), location.Spec{Location: at("net.tfstate")}); err == nil || !strings.Contains(err.Error(), "access was denied") {
		t.Errorf("expected an access error for the wrong key, got %v", err)
	}

	signed, err := states.GetSASURL(sas.ContainerPermissions{Read: true}, time.Now().Add(time.Hour), nil)
	expectNoError(t, err)
	_, token, _ := strings.Cut(signed, "?")
	t.Setenv("ARM_SAS_TOKEN", token)
	t.Setenv("ARM_ACCESS_KEY", "")
	expectMark(t, new(source.Fetcher), location.Spec{Location: at("net.tfstate")}, "default")
}
