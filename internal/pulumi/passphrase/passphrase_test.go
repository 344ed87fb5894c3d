package passphrase

import (
	"errors"
	"strings"
	"testing"
)

// Pulumi 3.284's key derivation produced these salts from the passphrase "right", and the ciphertexts from "hunter2".
const (
	v1Salt       = "v1:wTWlE6jBXcmE9Lk7bv2Rqw==:v1:rAyT2OmfZM0A4ejq:6phx2XolSZ/3rPVnzpGCgcUYpkiCAg=="
	v1Ciphertext = "v1:5lMR91QzwS4Pw7AU:/ixP8R/uMdUAC/DMWpuIxHo7j9tgeuE="
	v2Salt       = "v2:MtsAPzUC3Epr2rUASvjXdA==:v1:oLkckz4Kqb/rUTYr:9HIPJmDZbaloTJun3T4toHiMrm3/Ig=="
	v2Ciphertext = "v1:qXhJEI3NMWcC/WzF:Evz+ULFNnpQcHibnrrA9nd73T+tt4bw="
)

func TestKeyDecryptsEachSaltVersion(t *testing.T) {
	for salt, ciphertext := range map[string]string{v1Salt: v1Ciphertext, v2Salt: v2Ciphertext} {
		key, err := New("right").GetKey(salt)
		if err != nil {
			t.Fatalf("%s: %v", salt, err)
		}
		if plaintext, err := key.Decrypt(ciphertext); plaintext != "hunter2" || key.Salt != salt {
			t.Errorf("%s: plaintext is %q (%v), and the key's salt is %s", salt, plaintext, err, key.Salt)
		}
		if _, err := New("wrong").GetKey(salt); !errors.Is(err, ErrIncorrect) {
			t.Errorf("%s: error for a wrong passphrase is %v, expected ErrIncorrect", salt, err)
		}
	}
}

func TestKeyRejectsInvalidSalt(t *testing.T) {
	for salt, expected := range map[string]string{
		strings.Replace(v2Salt, "v2:", "v3:", 1):                               "has version v3",
		strings.Replace(v2Salt, "MtsAPzUC3Epr2rUASvjXdA==", "MtsAPzUC3Eo=", 1): "malformed",
		strings.Replace(v2Salt, "oLkckz4Kqb/rUTYr", "oLkc", 1):                 "malformed",
		"v2":      "malformed",
		"hunter2": "malformed",
	} {
		if _, err := New("right").GetKey(salt); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: error is %v, expected it to contain %q", salt, err, expected)
		}
	}
}

func TestGeneratedKeyHasVersion1Salt(t *testing.T) {
	key, err := New("right").GetGeneratedKey()
	if err != nil || !strings.HasPrefix(key.Salt, "v1:") {
		t.Errorf("key is %v (%v), expected a v1 salt", key, err)
	}
}
