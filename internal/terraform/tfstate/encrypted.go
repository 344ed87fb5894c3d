package tfstate

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

const (
	// maxIterations limits the key derivation iterations that a file can specify. OpenTofu's default is 600,000.
	maxIterations = 10_000_000
	// maxKeys bounds the passes over the ciphertext. A real file records one key, or a short chain.
	maxKeys = 8

	pullDecryptedAdvice = "In the Terraform directory, run `tofu state pull | tfstate2pulumi convert - ...`, which writes no plaintext to disk."
)

// envelope is OpenTofu's encrypted file.
type envelope struct {
	Version string `json:"encryption_version"`
	// Meta contains JSON for each key provider, keyed by a user-defined name.
	Meta map[string][]byte `json:"meta"`
	Data []byte            `json:"encrypted_data"`
}

// keyDerivation is the metadata of the pbkdf2 key provider.
type keyDerivation struct {
	Salt         []byte `json:"salt"`
	Iterations   uint32 `json:"iterations"`
	HashFunction string `json:"hash_function"`
	KeyLength    int    `json:"key_length"`
}

var hashFunctions = map[string]func() hash.Hash{"sha256": sha256.New, "sha512": sha512.New}

func decryptState(text []byte, passphrase string) ([]byte, *rejection) {
	var file envelope
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, newRejectionf(report.CodeEncryptedState, "The state is encrypted, and cannot be read: %v. %s", codec.DescribeJSONError(text, err), pullDecryptedAdvice)
	}
	derivations := file.listDerivations()
	var iterations uint64
	for _, d := range derivations {
		iterations += uint64(d.Iterations)
	}
	switch {
	case file.Version != "v0" || len(derivations) == 0:
		return nil, newRejectionf(report.CodeEncryptedState, "The state is encrypted, and not with a pbkdf2 passphrase, so only OpenTofu can decrypt it. %s", pullDecryptedAdvice)
	case iterations > maxIterations || len(derivations) > maxKeys:
		return nil, newRejectionf(report.CodeEncryptedState, "The state is encrypted, with more than the limit of %d iterations or %d keys. %s", maxIterations, maxKeys, pullDecryptedAdvice)
	case passphrase == "":
		return nil, newRejectionf(report.CodeStatePassphrase, "The state is encrypted. Set TFSTATE2PULUMI_STATE_PASSPHRASE to the passphrase of its pbkdf2 key provider, "+
			"or let OpenTofu decrypt it. %s", pullDecryptedAdvice)
	}
	for _, d := range derivations {
		if plaintext, err := d.decryptData(file.Data, passphrase); err == nil {
			return plaintext, nil
		}
	}
	return nil, newRejectionf(report.CodeStatePassphrase, "TFSTATE2PULUMI_STATE_PASSPHRASE does not decrypt the state. Either the passphrase is wrong, the file is corrupt, "+
		"or the encryption also uses `aad` or a second key provider, which only OpenTofu can supply. %s", pullDecryptedAdvice)
}

// listDerivations identifies the pbkdf2 key providers by their content, because their names can be aliased.
func (e *envelope) listDerivations() []keyDerivation {
	var found []keyDerivation
	for _, name := range slices.Sorted(maps.Keys(e.Meta)) {
		var d keyDerivation
		if json.Unmarshal(e.Meta[name], &d) == nil && d.Iterations > 0 && hashFunctions[d.HashFunction] != nil &&
			slices.Contains([]int{16, 24, 32}, d.KeyLength) {
			found = append(found, d)
		}
	}
	return found
}

// decryptData decrypts the output of the aes_gcm method, in which the nonce precedes the ciphertext.
func (d keyDerivation) decryptData(data []byte, passphrase string) ([]byte, error) {
	key, err := pbkdf2.Key(hashFunctions[d.HashFunction], passphrase, d.Salt, int(d.Iterations), d.KeyLength)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return nil, err
	}
	return gcm.Open(nil, nil, data, nil)
}
