package importer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
	sdk "github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/passphrase"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/pulumicli"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

// memoryBackend is an in-memory Backend. Like Pulumi, it encrypts with the secrets manager of the imported checkpoint.
type memoryBackend struct {
	url workspace.Backend
	// minorVersion is the CLI's minor version.
	minorVersion uint64
	// beforeOperation, if set, is called before each operation on a stack. An error fails the operation.
	beforeOperation func(operation, stack string) error

	mu sync.Mutex
	// stacks contains the exports by full stack name, and writeCount counts the writes.
	stacks     map[string][]byte
	writeCount int
}

func (m *memoryBackend) CheckRequirement(need pulumicli.Requirement) error {
	if m.minorVersion < need.Minor {
		return fmt.Errorf("too old for %s", need.Feature)
	}
	return nil
}

func (m *memoryBackend) OpenStack(dir, project, stack string) StackClient {
	name := workspace.ParseStackName(stack)
	name.Project = project
	if m.url.IsService() {
		name.Org = cmp.Or(name.Org, "alice")
	}
	return &memoryStack{m, workspace.StackLocation{Backend: m.url, Name: name}, dir}
}

func (m *memoryBackend) getExport(name string) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.stacks[name]
}

// putExport stores export as the stack name. A nil export removes the stack.
func (m *memoryBackend) putExport(name string, export []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stacks[name] = export
	m.writeCount++
}

type memoryStack struct {
	*memoryBackend
	stackLocation workspace.StackLocation
	dir           string
}

func (s *memoryStack) beginOperation(operation string) error {
	if s.beforeOperation == nil {
		return nil
	}
	return s.beforeOperation(operation, s.stackLocation.String())
}

func (s *memoryStack) Locate(context.Context) (workspace.StackLocation, error) {
	return s.stackLocation, nil
}

func (s *memoryStack) editFile(edit func(*sdk.ProjectStack) error) error {
	path := filepath.Join(s.dir, "Pulumi."+s.stackLocation.Stack+".yaml")
	file, err := sdk.LoadProjectStack(nil, &sdk.Project{Name: "p"}, path)
	if err == nil {
		err = edit(file)
	}
	if err != nil {
		return err
	}
	return file.Save(path)
}

func (s *memoryStack) Create(ctx context.Context, provider string) error {
	var empty checkpoint.Checkpoint
	var err error
	switch {
	case strings.Contains(provider, "://"):
		empty.Manager = &checkpoint.SecretsManager{Type: "cloud", State: fmt.Appendf(nil, `{"url":%q,"encryptedkey":"a2V5"}`, provider)}
		err = s.editFile(func(file *sdk.ProjectStack) error {
			file.SecretsProvider, file.EncryptedKey, file.EncryptionSalt = provider, "a2V5", ""
			return nil
		})
	case provider == "passphrase" || !s.url.IsService():
		err = s.editFile(func(file *sdk.ProjectStack) error {
			file.EncryptionSalt = cmp.Or(file.EncryptionSalt, getStackKey().Salt)
			empty.Manager = checkpoint.NewPassphraseManager(file.EncryptionSalt)
			return nil
		})
	}
	if err != nil {
		return err
	}
	return s.storeCheckpoint(ctx, &empty)
}

func (s *memoryStack) storeCheckpoint(ctx context.Context, c *checkpoint.Checkpoint) error {
	if c.Manager == nil && c.HasSecrets() {
		return errors.New("the checkpoint has secrets but no secrets manager")
	}
	var export bytes.Buffer
	encrypt, _ := newCiphers(c.Manager)
	err := c.Write(ctx, &export, encrypt)
	s.putExport(s.stackLocation.String(), export.Bytes())
	return err
}

func (s *memoryStack) Export(context.Context) ([]byte, error) {
	if err := s.beginOperation("export"); err != nil {
		return nil, err
	}
	if export := s.getExport(s.stackLocation.String()); export != nil {
		return export, nil
	}
	return nil, pulumicli.ErrNoStack
}

func (s *memoryStack) ExportWithSecrets(ctx context.Context) ([]byte, error) {
	export, err := s.Export(ctx)
	if err != nil {
		return nil, err
	}
	c, err := decryptExport(export)
	if err != nil {
		return nil, err
	}
	var revealed bytes.Buffer
	err = c.Write(ctx, &revealed, nil)
	return revealed.Bytes(), err
}

func (s *memoryStack) Import(ctx context.Context, data []byte) error {
	c, err := decryptExport(data)
	if err := errors.Join(err, s.beginOperation("import")); err != nil {
		return err
	}
	if err := c.VerifyIntegrity(); err != nil {
		return err
	}
	return s.storeCheckpoint(ctx, c)
}

func (s *memoryStack) SetSecret(_ context.Context, key, value string) error {
	if err := s.beginOperation("set secret"); err != nil {
		return err
	}
	return s.editFile(func(file *sdk.ProjectStack) error {
		manager := s.stackLocation.NewServiceManager()
		if file.EncryptionSalt != "" {
			manager = checkpoint.NewPassphraseManager(file.EncryptionSalt)
		} else if file.EncryptedKey != "" {
			manager.Type = "cloud"
		}
		encrypt, _ := newCiphers(manager)
		ciphertext, err := encrypt(value)
		return errors.Join(err, file.Config.Set(config.MustParseKey(key), config.NewSecureValue(ciphertext), false))
	})
}

func (s *memoryStack) GetConfigValue(_ context.Context, key string) (string, error) {
	project, err := workspace.LoadProject(s.dir)
	if err != nil {
		return "", err
	}
	file, err := project.LoadStack(s.stackLocation.Stack)
	if err != nil {
		return "", err
	}
	_, decrypt := newCiphers(cmp.Or(file.Manager, s.stackLocation.NewServiceManager()))
	return decrypt(file.Ciphertexts[key])
}

func decryptExport(export []byte) (*checkpoint.Checkpoint, error) {
	c, err := checkpoint.Read(export, nil)
	if err != nil {
		return nil, err
	}
	_, decrypt := newCiphers(c.Manager)
	return checkpoint.Read(export, decrypt)
}

const testPassphrase = "correct horse"

// The tests share their keys, since key derivation is slow. A stack's salt differs from that of the conversions.
var (
	keyCache         = passphrase.New(testPassphrase)
	sharedPassphrase = convert.NewPassphrase(testPassphrase)
	getStackKey      = sync.OnceValue(func() *passphrase.Key {
		key, err := passphrase.New(testPassphrase).GetGeneratedKey()
		if err != nil {
			panic(err)
		}
		return key
	})
)

// newCiphers returns real ciphers for a passphrase manager. For any other, the ciphertext is manager.Type followed by the plaintext in base64.
func newCiphers(manager *checkpoint.SecretsManager) (encrypt, decrypt checkpoint.Cipher) {
	if manager == nil {
		return nil, nil
	}
	if key, err := keyCache.GetKey(manager.Salt()); err == nil {
		return key.Encrypt, key.Decrypt
	}
	encrypt = func(text string) (string, error) {
		return manager.Type + base64.StdEncoding.EncodeToString([]byte(text)), nil
	}
	decrypt = func(text string) (string, error) {
		encoded, isOwn := strings.CutPrefix(text, manager.Type)
		if !isOwn {
			return "", errors.New("the ciphertext is encrypted with a different key")
		}
		plaintext, err := base64.StdEncoding.DecodeString(encoded)
		return string(plaintext), err
	}
	return encrypt, decrypt
}
