package outputs

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// isSecretCopy reports whether n, or one of its map keys, contains a known secret. Pulumi cannot encrypt a key, so the whole map is secret.
func (w *Writer) isSecretCopy(n *jsontree.Node, s *schema.Shape) bool {
	switch {
	case w.SecretScanner == nil || w.secretDepth > 0:
		return false
	case n.Kind == jsontree.Object && (s.Kind == schema.Map || s.Kind == schema.Untyped):
		return slices.ContainsFunc(n.Children, func(member jsontree.Node) bool { return w.SecretScanner.ContainsSecret(member.Name()) })
	default:
		return w.SecretScanner.ContainsSecret([]byte(n.Text()))
	}
}

// recordSecretCopy records that the current top-level attribute contains a copy of a secret.
func (w *Writer) recordSecretCopy() {
	if len(w.path) > 0 && w.path[0].node != nil {
		w.SecretCopyAttributes = append(w.SecretCopyAttributes, string(w.path[0].node.Name()))
	}
}
