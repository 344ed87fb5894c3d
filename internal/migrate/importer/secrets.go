package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/pulumicli"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

var errOtherKey = errors.New("the checkpoint's secrets are encrypted with a different key from the stack's. " +
	"Set PULUMI_CONFIG_PASSPHRASE to the passphrase used for the conversion, or convert again")

// decryptCheckpoint reparses the checkpoint, and decrypts its secrets unless manager equals the checkpoint's.
func (t *task) decryptCheckpoint(manager *checkpoint.SecretsManager) error {
	if !t.encrypted || isSameManager(t.manager, manager) {
		return t.reparseCheckpoint(nil)
	}
	if t.manager.Salt() == "" || t.Passphrase == nil {
		// Ciphertext from --base is allowed, since the stack's current resources replace those that contain it.
		err := t.reparseCheckpoint(nil)
		if err == nil && slices.ContainsFunc(t.checkpoint.Resources, func(r *graph.Resource) bool { return !t.fromBase[r.URN] && r.HasCiphertext() }) {
			return errOtherKey
		}
		return err
	}
	decrypt, err := t.newDecrypter()
	if err != nil {
		return err
	}
	return t.reparseCheckpoint(decrypt)
}

// newDecrypter returns the decryption function for a passphrase-encrypted checkpoint.
func (t *task) newDecrypter() (checkpoint.Cipher, error) {
	if t.Passphrase == nil {
		return nil, errOtherKey
	}
	salt := t.manager.Salt()
	if err := t.Passphrase.DeriveKey(salt); err != nil {
		return nil, errors.New("the checkpoint was converted with a different passphrase. " +
			"Set PULUMI_CONFIG_PASSPHRASE to that passphrase, or convert again")
	}
	return func(ciphertext string) (string, error) { return t.Passphrase.Decrypt(salt, ciphertext) }, nil
}

func isSameManager(a, b *checkpoint.SecretsManager) bool {
	return a != nil && b != nil && a.Type == b.Type &&
		preview.EquivalentValues(secretjson.Text(a.State).Parse(), secretjson.Text(b.State).Parse())
}

// selectSecretsProvider returns the secrets provider for a new stack. It prefers that of an existing stack file, whose secrets no other can decrypt.
func (t *task) selectSecretsProvider() (string, error) {
	file, err := t.project.LoadStack(t.Stack)
	switch {
	case err != nil || file.SecretsProvider == "":
		return t.SecretsProvider, err
	case t.hasOnlyGeneratedSecrets(file) && file.SecretsProvider == workspace.PassphraseProvider && (t.SecretsProvider != "" || t.stackLocation.Backend.IsService()):
		return t.SecretsProvider, nil
	case t.SecretsProvider != "" && t.SecretsProvider != file.SecretsProvider && file.SecretKeys != nil:
		return "", errors.New("the stack file contains secrets encrypted with a provider other than --secrets-provider. " +
			"Import without that flag, then run `pulumi stack change-secrets-provider`")
	default:
		return cmp.Or(t.SecretsProvider, file.SecretsProvider), nil
	}
}

// resolveStackManager returns the stack's secrets manager, or nil. The export of a Pulumi Cloud stack specifies none until its first update.
func (t *task) resolveStackManager(stored *checkpoint.Checkpoint) (*checkpoint.SecretsManager, error) {
	if stored.Manager != nil {
		return stored.Manager, nil
	}
	file, err := t.project.LoadStack(t.Stack)
	switch {
	case err != nil:
		return nil, err
	case t.stackLocation.Backend.IsService() && (file.Manager == nil || file.SecretsProvider == workspace.PassphraseProvider && t.hasOnlyGeneratedSecrets(file)):
		return t.stackLocation.NewServiceManager(), nil
	default:
		return file.Manager, nil
	}
}

// hasOnlyGeneratedSecrets reports whether file contains only the secrets that `convert --program` wrote.
// The checkpoint has a copy of these, so they can be re-encrypted with another secrets manager.
func (t *task) hasOnlyGeneratedSecrets(file workspace.StackFile) bool {
	if t.checkpoint.Notes.Config == nil || file.Manager != nil && !isSameManager(file.Manager, t.manager) {
		return false
	}
	if file.SecretKeys == nil {
		return true
	}
	if file.SecretsProvider != workspace.PassphraseProvider {
		return false
	}
	config, err := t.decryptProgramConfig()
	decrypt, keyErr := t.newDecrypter()
	return err == nil && keyErr == nil && !slices.ContainsFunc(file.SecretKeys, func(name string) bool {
		generated, found := config[name]
		value, err := decrypt(file.Ciphertexts[name])
		return !found || err != nil || value != generated
	})
}

// decryptProgramConfig returns the generated program's secrets as plaintext.
func (t *task) decryptProgramConfig() (map[string]string, error) {
	if !t.encrypted || t.manager.Salt() == "" {
		return t.checkpoint.Notes.Config, nil
	}
	decrypt, err := t.newDecrypter()
	if err != nil {
		return nil, err
	}
	decrypted, err := checkpoint.Read(t.data, decrypt)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be imported: %w", t.File, err)
	}
	return decrypted.Notes.Config, nil
}

// rekeyProgram sets the secrets manager of a generated stack file to manager. This removes the file's secrets, which configureProgram restores.
func (t *task) rekeyProgram(manager *checkpoint.SecretsManager) error {
	if t.checkpoint.Notes.Config == nil {
		return nil
	}
	file, err := t.project.LoadStack(t.Stack)
	if err != nil {
		return err
	}
	// A stack file that specifies no secrets manager uses Pulumi Cloud's.
	isNamed := isSameManager(file.Manager, manager) || file.Manager == nil && (manager == nil || manager.Type == checkpoint.ServiceManagerType)
	if isNamed || !t.hasOnlyGeneratedSecrets(file) || manager == nil && file.SecretsProvider != workspace.PassphraseProvider {
		return nil
	}
	return t.project.ResetSecrets(t.Stack, manager)
}

// configureProgram adds the generated program's missing secrets to the stack file, encrypted with manager.
func (t *task) configureProgram(ctx context.Context, manager *checkpoint.SecretsManager) error {
	if t.temporary {
		if len(t.checkpoint.Notes.Config) > 0 && t.manager.Salt() == "" {
			t.warnf(report.CodeProgramSecretsUnset, "the generated program's secrets are not set yet. "+
				"Import again, with --to and the program directory")
		}
		return nil
	}
	if err := t.rekeyProgram(manager); err != nil {
		return err
	}
	file, err := t.project.LoadStack(t.Stack)
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(slices.Sorted(maps.Keys(t.checkpoint.Notes.Config)), func(key string) bool {
		_, isPlaintext := file.Config[key]
		// Pulumi Cloud deleted the key with the previous stack of this name, so the existing ciphertexts cannot be decrypted.
		isUndecryptable := t.created && file.Manager == nil
		return isPlaintext || slices.Contains(file.SecretKeys, key) && !isUndecryptable
	})
	if len(missing) == 0 {
		return nil
	}
	config, err := t.decryptProgramConfig()
	if err != nil {
		return err
	}
	for _, key := range missing {
		if err := t.stack.SetSecret(ctx, key, config[key]); err != nil {
			return fmt.Errorf("the resources are imported, but the program's secret %s is not set: %w. Import again to finish", key, err)
		}
	}
	return nil
}

// requireServiceSecrets rejects a CLI version that could encrypt with the key of another Pulumi Cloud stack.
func (t *task) requireServiceSecrets(c *checkpoint.Checkpoint, isServiceManaged bool) error {
	if !isServiceManaged || !c.Encrypted && !c.HasSecrets() {
		return nil
	}
	return t.Backend.CheckRequirement(pulumicli.RequirementServiceSecrets)
}
