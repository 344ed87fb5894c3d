package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
	sdk "github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
)

// PassphraseProvider is the value of --secrets-provider for the passphrase manager.
const PassphraseProvider = "passphrase"

// StackFile is the content of Pulumi.STACK.yaml. It is the zero value for a stack without a file.
type StackFile struct {
	// Config contains the plaintext values, and SecretKeys lists the keys of the secret values.
	Config     map[string]string
	SecretKeys []string
	// Ciphertexts contains the secrets that are not nested in a list or an object.
	Ciphertexts map[string]string
	Manager     *checkpoint.SecretsManager
	// SecretsProvider is the value of --secrets-provider for Manager.
	SecretsProvider string
}

// cloudKey is the state of a secrets manager that uses a cloud key management service.
type cloudKey struct {
	URL string `json:"url"`
	// EncryptedKey is base64 in the stack file, which is also the JSON encoding of bytes.
	EncryptedKey string `json:"encryptedkey"`
}

// LoadStack reads the file of stack, with the project's configuration as defaults.
func (p *Project) LoadStack(stack string) (StackFile, error) {
	if strings.ContainsAny(stack, `/\`) {
		return StackFile{}, nil
	}
	loaded, err := p.readStack(stack)
	if err != nil {
		return StackFile{}, err
	}
	file := StackFile{
		Config: p.getProjectConfig(), Ciphertexts: map[string]string{}, Manager: newSecretsManager(loaded), SecretsProvider: loaded.SecretsProvider,
	}
	if loaded.EncryptionSalt != "" && loaded.EncryptedKey == "" {
		file.SecretsProvider = PassphraseProvider
	}
	for key, value := range loaded.Config {
		text, err := value.Value(config.NopDecrypter)
		if !value.Secure() {
			if err == nil {
				file.Config[key.String()] = text
			}
			continue
		}
		file.SecretKeys = append(file.SecretKeys, key.String())
		delete(file.Config, key.String())
		if err == nil && !value.Object() {
			file.Ciphertexts[key.String()] = text
		}
	}
	slices.Sort(file.SecretKeys)
	return file, nil
}

func (p *Project) readStack(stack string) (*sdk.ProjectStack, error) {
	path := p.getStackFilePath(stack)
	loaded, err := sdk.LoadProjectStack(nil, p.project, path)
	if err != nil {
		// The parser's message can quote the file's values.
		return nil, errors.New(path + " cannot be read as a stack file. Check it with `pulumi config`")
	}
	return loaded, nil
}

// ResetSecrets removes all secrets from the file of stack, and sets its secrets manager. A nil manager selects the backend's default.
func (p *Project) ResetSecrets(stack string, manager *checkpoint.SecretsManager) error {
	file, err := p.readStack(stack)
	if err != nil {
		return err
	}
	for key, value := range file.Config {
		if value.Secure() {
			delete(file.Config, key)
		}
	}
	var cloud cloudKey
	if manager != nil && manager.Type == "cloud" && json.Unmarshal(manager.State, &cloud) != nil {
		return errors.New("the stack's secrets manager is malformed. Check the secrets_providers of `pulumi stack export`")
	}
	file.EncryptionSalt, file.SecretsProvider, file.EncryptedKey = manager.Salt(), cloud.URL, cloud.EncryptedKey
	if err := file.Save(p.getStackFilePath(stack)); err != nil {
		return fmt.Errorf("the stack's file cannot be written: %w", err)
	}
	return nil
}

// getProjectConfig returns the configuration values in Pulumi.yaml, such as aws:region.
func (p *Project) getProjectConfig() map[string]string {
	values := map[string]string{}
	for key, declared := range p.project.Config {
		if text, isText := declared.Value.(string); isText {
			values[key] = text
		} else if encoded, err := json.Marshal(declared.Value, json.Deterministic(true)); err == nil && declared.Value != nil {
			values[key] = string(encoded)
		}
	}
	return values
}

func newSecretsManager(file *sdk.ProjectStack) *checkpoint.SecretsManager {
	switch {
	case file.EncryptedKey != "":
		// Strings always encode.
		state, _ := json.Marshal(cloudKey{file.SecretsProvider, file.EncryptedKey})
		return &checkpoint.SecretsManager{Type: "cloud", State: state}
	case file.EncryptionSalt != "":
		return checkpoint.NewPassphraseManager(file.EncryptionSalt)
	default:
		return nil
	}
}
