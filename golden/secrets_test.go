package golden

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/secrets/passphrase"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

const password = "hunter2"

func TestSecretsManagerSelectionDeterminesStorage(t *testing.T) {
	// Pulumi's passphrase manager generates the stack's salt, and decrypts the converter's ciphertext.
	salt, _, err := passphrase.NewPassphraseSecretsManager("right")
	if err != nil {
		t.Fatal(err)
	}
	saltState := `{"salt":"` + salt + `"}`
	own := &convert.Manager{Type: "passphrase", State: []byte(saltState)}
	cloud := &convert.Manager{Type: "cloud", State: []byte(`{"url":"awskms://key"}`)}
	base := []byte(`{"version":3,"deployment":{"secrets_providers":{"type":"passphrase","state":` + saltState + `}}}`)
	right, wrong := convert.NewPassphrase("right"), convert.NewPassphrase("wrong")
	const fresh = "fresh"

	for _, c := range []struct {
		name      string
		noSecrets bool
		base      []byte
		secrets   convert.Secrets
		storage   convert.Storage
		manager   string
		err       error
	}{
		{name: "a fresh salt", secrets: convert.Secrets{Passphrase: right}, storage: convert.StorageEncrypted, manager: fresh},
		{name: "a fresh salt in plaintext", secrets: convert.Secrets{Passphrase: right, Plaintext: true}, storage: convert.StoragePlaintext, manager: fresh},
		{name: "the stack's salt", secrets: convert.Secrets{Passphrase: right, Manager: own}, storage: convert.StorageEncrypted, manager: saltState},
		{name: "the base takes precedence", base: base, secrets: convert.Secrets{Passphrase: right, Manager: cloud}, storage: convert.StorageEncrypted, manager: saltState},
		{name: "the stack's salt without its passphrase", secrets: convert.Secrets{Manager: own}, err: convert.ErrPlaintext},
		{name: "a cloud key", secrets: convert.Secrets{Manager: cloud, AllowPlaintext: true}, storage: convert.StoragePlaintext, manager: string(cloud.State)},
		{name: "no plaintext where there is a key", secrets: convert.Secrets{Passphrase: right, AllowPlaintext: true}, storage: convert.StorageEncrypted, manager: fresh},
		{name: "a wrong passphrase", secrets: convert.Secrets{Passphrase: wrong, Manager: own}, err: convert.ErrWrongPassphrase},
		{name: "no manager", err: convert.ErrNoSecretsManager},
		{name: "no manager, in plaintext", secrets: convert.Secrets{Plaintext: true}, storage: convert.StorageUnmanaged},
		{name: "no fresh salt for an existing stack", secrets: convert.Secrets{Passphrase: right, ExistingStack: true}, err: convert.ErrNoSecretsManager},
		{name: "no fresh salt for a base", base: []byte(`{"version":3,"deployment":{}}`), secrets: convert.Secrets{Passphrase: right}, err: convert.ErrNoSecretsManager},
		{name: "no secrets need no manager", noSecrets: true, secrets: convert.Secrets{Passphrase: right}, storage: convert.StorageNone},
		{name: "no secrets preserve the stack's manager", noSecrets: true, secrets: convert.Secrets{Manager: own}, storage: convert.StorageNone, manager: saltState},
	} {
		t.Run(c.name, func(t *testing.T) {
			instance := testkit.Instance{Address: "random_password.x", Attributes: `{"id":"none","result":"` + password + `"}`}
			if c.noSecrets {
				instance.Attributes = `{"id":"none","result":null}`
			}
			result, err := convert.Convert(t.Context(), testkit.EncodeState(instance), convert.Options{Project: "p", Stack: "dev", Base: c.base})
			if err != nil {
				t.Fatal(err)
			}
			var out bytes.Buffer
			storage, _ := result.Storage(c.secrets)
			if err := result.WriteCheckpoint(t.Context(), &out, c.secrets); !errors.Is(err, c.err) || err != nil && out.Len() > 0 {
				t.Fatalf("got %v and %d bytes, expected %v", err, out.Len(), c.err)
			}
			if testkit.ExpectEqual(t, "storage", storage, c.storage); c.err != nil {
				return
			}
			readable := storage == convert.StoragePlaintext || storage == convert.StorageUnmanaged
			testkit.ExpectEqual(t, "the password is readable", bytes.Contains(out.Bytes(), []byte(password)), readable)

			var file struct{ Deployment apitype.DeploymentV3 }
			decodeJSON(t, out.Bytes(), &file)
			var state json.RawMessage
			if manager := file.Deployment.SecretsProviders; manager != nil {
				state = manager.State
			}
			if c.manager != fresh || state == nil || string(state) == saltState {
				testkit.ExpectEqual(t, "manager", string(state), c.manager)
			}
			if storage == convert.StorageEncrypted {
				testkit.ExpectEqual(t, "decrypted", decryptEnvelope(t, state, file.Deployment.Resources[2].Outputs["result"]), `"`+password+`"`)
			}
		})
	}
}

func decryptEnvelope(t *testing.T, managerState []byte, envelope any) string {
	var state struct{ Salt string }
	decodeJSON(t, managerState, &state)
	manager, err := passphrase.GetPassphraseSecretsManager("right", state.Salt)
	if err != nil {
		t.Fatal(err)
	}
	fields, _ := envelope.(map[string]any)
	ciphertext, _ := fields["ciphertext"].(string)
	plaintext, err := manager.Decrypter().DecryptValue(t.Context(), ciphertext)
	if err != nil {
		t.Fatal(err)
	}
	return plaintext
}
