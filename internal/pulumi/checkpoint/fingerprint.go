package checkpoint

import (
	"bytes"
	"fmt"
	"hash/crc32"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// ComputeFingerprint returns a checksum of the resources. It excludes secrets, so it is independent of their encryption.
// It detects an accidentally swapped file, but is not cryptographic.
func (c *Checkpoint) ComputeFingerprint() string {
	var sum uint32
	var text []byte
	for _, r := range c.Resources {
		text = append(append(text[:0], r.URN...), r.ID...)
		text = appendWithoutSecrets(appendWithoutSecrets(text, r.GetStoredInputs(), r.FromCheckpoint), r.Outputs, r.FromCheckpoint)
		sum = crc32.Update(sum, crc32.IEEETable, text)
	}
	return fmt.Sprintf("%d-%08x", len(c.Resources), sum)
}

func appendWithoutSecrets(dst []byte, value secretjson.Text, mayContainCiphertext bool) []byte {
	if mayContainCiphertext && bytes.Contains(value, []byte(secretjson.SecretSignature)) {
		return value.Parse().AppendEdited(dst, func(dst []byte, n *jsontree.Node) ([]byte, bool) { return dst, secretjson.IsEnvelope(n) })
	}
	dst, _ = value.ReplaceSecrets(dst, func(dst, _ []byte) ([]byte, error) { return dst, nil })
	return dst
}
