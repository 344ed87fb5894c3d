package functions

import (
	"crypto/md5" //nolint:gosec // Required by Terraform's md5 function.
	"crypto/rsa"
	"crypto/sha1" //nolint:gosec // Required by Terraform's sha1 function.
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"

	"github.com/google/uuid"
	"golang.org/x/crypto/ssh"
)

// digest is a hash algorithm with its output encoding.
type digest struct {
	newHash func() hash.Hash
	encode  func([]byte) string
}

// findDigest returns the digest of the hash function name. Each also has a file variant, with the prefix "file".
func findDigest(name string) (digest, bool) {
	switch name {
	case "md5":
		return digest{md5.New, hex.EncodeToString}, true
	case "sha1":
		return digest{sha1.New, hex.EncodeToString}, true
	case "sha256":
		return digest{sha256.New, hex.EncodeToString}, true
	case "sha512":
		return digest{sha512.New, hex.EncodeToString}, true
	case "base64sha256":
		return digest{sha256.New, base64.StdEncoding.EncodeToString}, true
	case "base64sha512":
		return digest{sha512.New, base64.StdEncoding.EncodeToString}, true
	}
	return digest{}, false
}

func (d digest) hashString(text string) string {
	sum := d.newHash()
	sum.Write([]byte(text))
	return d.encode(sum.Sum(nil))
}

func generateUUIDv5(namespace, name string) (string, error) {
	named := map[string]uuid.UUID{"dns": uuid.NameSpaceDNS, "url": uuid.NameSpaceURL, "oid": uuid.NameSpaceOID, "x500": uuid.NameSpaceX500}
	if space, ok := named[namespace]; ok {
		return uuid.NewSHA1(space, []byte(name)).String(), nil
	}
	space, err := uuid.Parse(namespace)
	return uuid.NewSHA1(space, []byte(name)).String(), err
}

// maxKeySize is the byte length of a PEM file large enough for a 16,384-bit key.
const maxKeySize = 16 << 10

func decryptRSA(encoded, privateKey string) (string, error) {
	ciphertext, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return "", err
	}
	if len(privateKey) > maxKeySize {
		return "", ErrUnknown
	}
	parsed, err := ssh.ParseRawPrivateKey([]byte(privateKey))
	if err != nil {
		return "", err
	}
	key, ok := parsed.(*rsa.PrivateKey)
	if !ok {
		return "", errors.New("the private key is not an RSA key")
	}
	if key.N.BitLen() < 1024 {
		return "", ErrUnknown // Go rejects such keys, but older Terraform releases accepted them.
	}
	text, err := rsa.DecryptPKCS1v15(nil, key, ciphertext) //nolint:staticcheck // The function is defined with this padding.
	return string(text), err
}
