package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/passphrase"
)

// Secrets specify how a checkpoint stores secret values.
//
// Importing a checkpoint replaces the stack's secrets manager by the checkpoint's.
// So the manager is the first of: that of Options.Base; Manager; and, for a stack
// that does not exist yet, Passphrase with a new salt.
type Secrets struct {
	// Manager is the target stack's secrets manager.
	Manager *Manager
	// ExistingStack prevents generating a new salt.
	ExistingStack bool
	// Passphrase encrypts the secrets, if the manager is a passphrase manager.
	Passphrase *Passphrase
	// Plaintext writes secrets unencrypted, in envelopes that `pulumi stack import` encrypts.
	Plaintext bool
	// AllowPlaintext writes them unencrypted only if they cannot be encrypted, such as with a cloud KMS key.
	AllowPlaintext bool
	// FreshSalt allows a new salt for an existing stack that has no manager yet, as on Pulumi Cloud.
	// Only `tfstate2pulumi import` then re-encrypts the secrets with the stack's manager.
	FreshSalt bool
	// WithProgram indicates that a Program is generated too. It can have secrets although the resources have none. Config implies it.
	WithProgram bool
	// Config is Program.Config of a generated program. The checkpoint stores it beside the deployment,
	// for `tfstate2pulumi import` to set under the stack's own manager.
	Config map[string]string
}

// Manager is the secrets_providers block of a Pulumi checkpoint.
type Manager struct {
	// Type is "passphrase", "cloud" or "service", and State is its JSON.
	Type  string
	State []byte
}

// Passphrase is a stack's passphrase. Deriving a key takes a quarter of a second,
// so share one among checkpoints: they then share one new salt too.
type Passphrase struct {
	keys    *passphrase.Passphrase
	isEmpty bool
}

// NewPassphrase returns a passphrase, which may be empty.
func NewPassphrase(text string) *Passphrase { return &Passphrase{passphrase.New(text), text == ""} }

// DeriveKey derives and caches the key for salt, a stack file's encryptionsalt. If salt is empty, it uses the new salt.
// Its error is ErrWrongPassphrase if the salt was created with another passphrase.
func (p *Passphrase) DeriveKey(salt string) (err error) {
	if salt == "" {
		_, err = p.keys.GetGeneratedKey()
	} else {
		_, err = p.keys.GetKey(salt)
	}
	return err
}

// Decrypt returns a secret that was encrypted under a stack file's encryptionsalt.
func (p *Passphrase) Decrypt(salt, ciphertext string) (string, error) {
	key, err := p.keys.GetKey(salt)
	if err != nil {
		return "", err
	}
	return key.Decrypt(ciphertext)
}

// Storage is how a checkpoint stores its secrets.
type Storage string

// The storage modes.
const (
	// StorageNone means that the checkpoint has no secrets.
	StorageNone Storage = "none"
	// StorageEncrypted means ciphertext only.
	StorageEncrypted Storage = "encrypted"
	// StorageEmptyPassphrase means ciphertext under the empty passphrase, which anyone can decrypt.
	StorageEmptyPassphrase Storage = "empty-passphrase"
	// StoragePlaintext means plaintext secrets, which import encrypts.
	StoragePlaintext Storage = "plaintext"
	// StorageUnmanaged means plaintext secrets and no manager: Pulumi cannot import the checkpoint unmodified.
	StorageUnmanaged Storage = "unmanaged"
)

var (
	// ErrNoSecretsManager reports secrets for which no secrets manager is known.
	ErrNoSecretsManager = errors.New("the state contains secrets, but no secrets manager is known")
	// ErrPlaintext reports secrets that cannot be encrypted, and may not be written in plaintext.
	ErrPlaintext = errors.New("the secrets cannot be encrypted here")
	// ErrWrongPassphrase reports a passphrase that is not the target stack's.
	ErrWrongPassphrase = passphrase.ErrIncorrect
)

// Storage returns how WriteCheckpoint would store secrets, or the error that it would return.
func (r *Result) Storage(s Secrets) (Storage, error) {
	encoding, err := r.resolveSecretEncoding(s)
	if encoding.encrypt != nil && s.Passphrase.isEmpty {
		return StorageEmptyPassphrase, err
	}
	return encoding.storage, err
}

// WriteCheckpoint writes the file for `pulumi stack import`, and encrypts secrets while it streams to w.
func (r *Result) WriteCheckpoint(ctx context.Context, w io.Writer, s Secrets) error {
	encoding, err := r.resolveSecretEncoding(s)
	if err != nil {
		return err
	}
	output := *r.stack.checkpoint
	output.Manager = encoding.manager
	if encoding.storage != StorageNone {
		output.Notes.Config = s.Config
	}
	return output.Write(ctx, w, encoding.encrypt)
}

type secretEncoding struct {
	storage Storage
	manager *checkpoint.SecretsManager
	encrypt checkpoint.Cipher
}

func (r *Result) resolveSecretEncoding(s Secrets) (secretEncoding, error) {
	if r.stack == nil {
		return secretEncoding{}, r.newFailureError()
	}
	manager := r.stack.checkpoint.Manager
	if manager == nil && s.Manager != nil {
		if !jsontext.Value(s.Manager.State).IsValid() {
			return secretEncoding{}, fmt.Errorf("the state of the %q secrets manager is not JSON", s.Manager.Type)
		}
		manager = &checkpoint.SecretsManager{Type: s.Manager.Type, State: s.Manager.State}
	}
	programHasSecrets := r.stack.linked.HasSecrets && (s.WithProgram || len(s.Config) > 0)
	if !programHasSecrets && !r.stack.checkpoint.HasSecrets() {
		if r.stack.checkpoint.Encrypted {
			return secretEncoding{storage: StorageEncrypted, manager: manager}, nil
		}
		return secretEncoding{storage: StorageNone, manager: manager}, nil
	}
	s.ExistingStack = s.ExistingStack || r.opts.Base != nil
	key, err := s.selectKey(manager)
	switch {
	case err != nil:
		return secretEncoding{}, err
	case key != nil && !s.Plaintext:
		return secretEncoding{StorageEncrypted, cmp.Or(manager, checkpoint.NewPassphraseManager(key.Salt)), key.Encrypt}, nil
	case key != nil:
		return secretEncoding{storage: StoragePlaintext, manager: checkpoint.NewPassphraseManager(key.Salt)}, nil
	case manager != nil && (s.Plaintext || s.AllowPlaintext):
		return secretEncoding{storage: StoragePlaintext, manager: manager}, nil
	case manager != nil:
		return secretEncoding{}, ErrPlaintext
	case s.Plaintext:
		return secretEncoding{storage: StorageUnmanaged}, nil
	default:
		return secretEncoding{}, ErrNoSecretsManager
	}
}

// selectKey returns the encryption key for manager, or nil if no key is required or available.
func (s Secrets) selectKey(manager *checkpoint.SecretsManager) (*passphrase.Key, error) {
	switch {
	case s.Passphrase == nil:
		return nil, nil
	case manager == nil && (!s.ExistingStack || s.FreshSalt):
		return s.Passphrase.keys.GetGeneratedKey()
	case manager.Salt() != "" && !s.Plaintext:
		return s.Passphrase.keys.GetKey(manager.Salt())
	default:
		return nil, nil
	}
}
