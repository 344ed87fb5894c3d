package inputs

import (
	"crypto/sha1" //nolint:gosec // providers store this hash instead of a value
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// isNormalizedForm reports whether stored is a common provider normalization of configured. Case, duration, version and
// protocol normalizations apply only if isAttribute is set: a map entry, such as a tag, is stored verbatim.
func isNormalizedForm(configured string, stored *jsontree.Node, isAttribute bool) bool {
	text := stored.Text()
	switch {
	case stored.IsNull():
		return configured == "false" || configured == "0" || configured == ""
	case stored.Kind == jsontree.Number:
		a, err := strconv.ParseFloat(configured, 64)
		b, _ := strconv.ParseFloat(text, 64)
		return err == nil && a == b
	case stored.Kind != jsontree.String:
		return false
	}
	return isSameDocument(configured, text) || isDigest(configured, text) || isQualifiedName(configured, text) || isQualifiedName(text, configured) ||
		isAttribute && (normalizeName(configured) == normalizeName(text) || isSameDuration(configured, text) || isVersionPrefix(configured, text) ||
			isSameProtocol(configured, text))
}

// normalizeName converts text to lower case, and removes spaces and trailing dots and slashes: "West Europe" becomes "westeurope".
func normalizeName(text string) string {
	return strings.TrimRight(strings.ToLower(strings.Join(strings.Fields(text), "")), "./")
}

// rootCollectionPrefixes start the resource paths of two segments, such as Google's "b/BUCKET". Other such strings may be user-defined names.
var rootCollectionPrefixes = []string{"b/", "projects/", "folders/", "organizations/", "billingAccounts/"}

// isQualifiedName reports whether long is a URL, an ARN or a path that ends in short.
func isQualifiedName(long, short string) bool {
	start, found := strings.CutSuffix(long, short)
	isName := strings.Contains(start, "://") || strings.HasPrefix(start, "arn:") || strings.Count(start, "/") > 1 ||
		slices.Contains(rootCollectionPrefixes, start)
	return found && short != "" && isName && strings.ContainsAny(start[len(start)-1:], "/:")
}

func isVersionPrefix(configured, stored string) bool {
	return strings.HasPrefix(stored, configured+".") && strings.Trim(configured, "0123456789.") == ""
}

// protocolNumbers maps the IP protocol names in firewall rules to their numbers.
var protocolNumbers = map[string]string{"all": "-1", "icmp": "1", "tcp": "6", "udp": "17", "icmpv6": "58"}

func isSameProtocol(configured, stored string) bool {
	return stored != "" && protocolNumbers[strings.ToLower(configured)] == stored || configured != "" && protocolNumbers[stored] == configured
}

func isSameDuration(configured, stored string) bool {
	a, errA := time.ParseDuration(configured)
	b, errB := time.ParseDuration(stored)
	return errA == nil && errB == nil && a == b
}

// isDigest reports whether stored is a hash or the base64 encoding of configured, or of its base64-decoded content.
func isDigest(configured, stored string) bool {
	forms := [][]byte{[]byte(configured)}
	if decoded, err := base64.StdEncoding.DecodeString(configured); err == nil {
		forms = append(forms, decoded)
	}
	return slices.ContainsFunc(forms, func(form []byte) bool {
		short, long := sha1.Sum(form), sha256.Sum256(form) //nolint:gosec // see the import
		return slices.Contains([]string{hex.EncodeToString(short[:]), hex.EncodeToString(long[:]), base64.StdEncoding.EncodeToString(form)}, stored)
	})
}

// isSameDocument compares two JSON documents by the set of values at each path, since cloud APIs
// reorder lists, unwrap one-element lists, and add members.
func isSameDocument(configured, stored string) bool {
	a, errA := jsontree.Parse([]byte(configured))
	b, errB := jsontree.Parse([]byte(stored))
	if errA != nil || errB != nil || a.Kind < jsontree.Array {
		return false
	}
	if a.IsEmpty() {
		return b.IsEmpty()
	}
	configuredLeaves, storedLeaves := map[string]map[string]bool{}, map[string]map[string]bool{}
	collectLeaves(a, "", configuredLeaves)
	collectLeaves(b, "", storedLeaves)
	for path, values := range configuredLeaves {
		if !maps.Equal(values, storedLeaves[path]) {
			return false
		}
	}
	return true
}

func collectLeaves(n *jsontree.Node, path string, leaves map[string]map[string]bool) {
	if !n.IsNull() && len(n.Children) == 0 {
		if leaves[path] == nil {
			leaves[path] = map[string]bool{}
		}
		// A zero may be omitted, but must not change to another value.
		if !n.IsZero() {
			leaves[path][n.Text()] = true
		}
	}
	for i := range n.Children {
		inner := path
		if n.Kind == jsontree.Object {
			inner += "\x00" + string(n.Children[i].Name())
		}
		collectLeaves(&n.Children[i], inner, leaves)
	}
}
