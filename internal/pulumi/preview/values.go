package preview

import (
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// unknownSentinel is the engine's encoding of a value that is unknown until an update.
const unknownSentinel = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

// IsUnknown reports whether a value is not known until an update.
func IsUnknown(n *jsontree.Node) bool { return n.Text() == unknownSentinel }

// IsHidden reports whether the preview hides the content of n: it is unknown, a secret or an asset.
func IsHidden(n *jsontree.Node) bool {
	return IsUnknown(n) || n.Text() == "[secret]" || n.GetMember(secretjson.SignatureKey) != nil
}

// IsAutoName reports whether n has the format of a bridge-generated name: resourceName, an optional separator, and 7 or 8 hex digits.
func IsAutoName(resourceName string, n *jsontree.Node) bool {
	suffix, found := strings.CutPrefix(strings.ToLower(n.Text()), strings.ToLower(resourceName))
	suffix = strings.TrimLeft(suffix, "-_")
	return found && (len(suffix) == 7 || len(suffix) == 8) && strings.Trim(suffix, "0123456789abcdef") == ""
}

// GetRootProperty returns the first step of a property path.
func GetRootProperty(path string) string {
	if end := strings.IndexAny(path, ".["); end > 0 {
		return path[:end]
	}
	return path
}
