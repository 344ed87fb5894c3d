package importer

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
	sdk "github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

func TestImportStoresProviderSettingsFromStackFile(t *testing.T) {
	for _, backend := range []workspace.Backend{fileBackend, serviceBackend} {
		w := newFixture(t, backend)
		w.writeFile(filepath.Join(w.project, "Pulumi.yaml"), []byte("name: p\nruntime: yaml\noptions: {refresh: always}\n"))
		item := w.convertInstances(newVPC("main", "vpc-1"))
		w.expectStatus(Imported, item)
		stack, _ := w.OpenStack(w.project, "p", "dev").(*memoryStack)
		getSetting := func(name string) string {
			stored, err := decryptExport(w.getExport(stack.stackLocation.String()))
			w.requireNoError(err)
			inputs := stored.Resources[slices.IndexFunc(stored.Resources, (*graph.Resource).IsDefaultProvider)].Inputs
			return secretjson.UnwrapSecret(inputs.Parse().GetMember(name)).Text()
		}
		for key, value := range map[string]string{"aws:secretKey": "first-key", "aws:region": "us-east-1", "gcp:accessToken": "other", "p:token": "own"} {
			w.requireNoError(stack.SetSecret(t.Context(), key, value))
		}
		w.requireNoError(stack.editFile(func(file *sdk.ProjectStack) error {
			return file.Config.Set(config.MustParseKey("aws:profile"), config.NewValue("prod"), false)
		}))
		w.expectStatus(Present, item, enableDryRun)
		testkit.ExpectEqual(t, "secretKey after a dry run", getSetting("secretKey"), "")

		w.expectStatus(Present, item)
		for name, expected := range map[string]string{"secretKey": "first-key", "profile": "prod", "region": "eu-west-1", "accessToken": "", "token": ""} {
			testkit.ExpectEqual(t, name, getSetting(name), expected)
		}
		testkit.ExpectEqual(t, "the state contains the plaintext", bytes.Contains(w.getExport(stack.stackLocation.String()), []byte("first-key")), false)

		writeCount := w.writeCount
		w.expectStatus(Present, item)
		testkit.ExpectEqual(t, "write count after an import that changes nothing", w.writeCount, writeCount)

		w.requireNoError(stack.SetSecret(t.Context(), "aws:secretKey", "rotated-key"))
		w.requireNoError(w.newImporter().StoreProviderSettings(t.Context(), w.project, stack.stackLocation.Name))
		testkit.ExpectEqual(t, "secretKey after a rotation", getSetting("secretKey"), "rotated-key")
	}
}
