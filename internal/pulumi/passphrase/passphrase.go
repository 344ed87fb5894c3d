// Package passphrase is Pulumi's passphrase secrets manager, with each key derived once.
//
// Pulumi's own manager caches keys by salt only, so it accepts an incorrect passphrase after it has seen the correct one.
package passphrase

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
	"golang.org/x/crypto/argon2"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
)

// ErrIncorrect reports a passphrase that differs from the one with which a salt was created.
var ErrIncorrect = errors.New("the passphrase is incorrect for the stack")

var errMalformedSalt = errors.New("the stack's encryptionsalt is malformed")

const (
	// A salt is "VERSION:SALT:CHECK", where CHECK is checkPlaintext, encrypted. VERSION selects the key derivation function.
	checkPlaintext = "pulumi"
	// saltSize is the length in bytes of a new SALT. Version v2 requires it, and v1 accepts any length.
	saltSize = 16

	// The Argon2id parameters of version v2.
	argon2Passes    = 3
	argon2MemoryKiB = 64 * 1024
	argon2Threads   = 4
)

var versionPattern = regexp.MustCompile(`^v\d{1,3}$`)

// Passphrase derives keys. It is safe for concurrent use.
type Passphrase struct {
	text            string
	keys            parallel.OnceMap[string, *Key] // by salt
	getGeneratedKey func() (*Key, error)
}

// Key encrypts and decrypts under one salt.
type Key struct {
	// Salt is the value of encryptionsalt in a stack file.
	Salt    string
	crypter config.Crypter
}

// New returns a Passphrase for text, which may be empty, as in Pulumi.
func New(text string) *Passphrase {
	p := &Passphrase{text: text}
	p.getGeneratedKey = sync.OnceValues(p.generateKey)
	return p
}

// GetGeneratedKey returns a key with a random salt, generated once. The salt has version v1, since a CLI before 3.281 rejects v2.
func (p *Passphrase) GetGeneratedKey() (*Key, error) { return p.getGeneratedKey() }

func (p *Passphrase) generateKey() (*Key, error) {
	salt := make([]byte, saltSize)
	if _, err := rand.Read(salt); err != nil {
		return nil, err
	}
	key := &Key{crypter: config.NewSymmetricCrypterFromPassphrase(p.text, salt)}
	check, err := key.Encrypt(checkPlaintext)
	key.Salt = "v1:" + base64.StdEncoding.EncodeToString(salt) + ":" + check
	return p.keys.Get(key.Salt, func() (*Key, error) { return key, err })
}

// GetKey returns the key for a stack's salt, or ErrIncorrect.
func (p *Passphrase) GetKey(salt string) (*Key, error) {
	return p.keys.Get(salt, func() (*Key, error) { return p.deriveKey(salt) })
}

func (p *Passphrase) deriveKey(salt string) (*Key, error) {
	version, rest, _ := strings.Cut(salt, ":")
	encoded, check, _ := strings.Cut(rest, ":")
	random, err := base64.StdEncoding.DecodeString(encoded)
	isWellFormed := err == nil && isCiphertext(check)
	key := &Key{Salt: salt}
	switch {
	case version == "v1" && isWellFormed:
		key.crypter = config.NewSymmetricCrypterFromPassphrase(p.text, random)
	case version == "v2" && isWellFormed && len(random) == saltSize:
		key.crypter = config.NewSymmetricCrypter(
			argon2.IDKey([]byte(p.text), random, argon2Passes, argon2MemoryKiB, argon2Threads, config.SymmetricCrypterKeyBytes))
	case version != "v1" && version != "v2" && versionPattern.MatchString(version):
		return nil, fmt.Errorf("the stack's encryptionsalt has version %s, and only v1 and v2 are supported. Upgrade tfstate2pulumi", version)
	default:
		return nil, errMalformedSalt
	}
	if word, err := key.Decrypt(check); err != nil || word != checkPlaintext {
		return nil, ErrIncorrect
	}
	return key, nil
}

// isCiphertext checks the length of the nonce, since a wrong one makes AES-GCM panic.
func isCiphertext(text string) bool {
	const nonceSize = 12
	parts := strings.Split(text, ":")
	if len(parts) != 3 {
		return false
	}
	nonce, err := base64.StdEncoding.DecodeString(parts[1])
	return err == nil && len(nonce) == nonceSize
}

// Encrypt returns ciphertext as Pulumi stores it.
func (k *Key) Encrypt(plaintext string) (string, error) {
	return k.crypter.EncryptValue(context.Background(), plaintext)
}

// Decrypt is the inverse of Encrypt.
func (k *Key) Decrypt(ciphertext string) (string, error) {
	if !isCiphertext(ciphertext) {
		return "", errors.New("the value is not a ciphertext of the passphrase secrets manager")
	}
	return k.crypter.DecryptValue(context.Background(), ciphertext)
}
