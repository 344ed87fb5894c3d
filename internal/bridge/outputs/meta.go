package outputs

import (
	"bytes"
	"encoding/base64"
	"strconv"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// metaCache caches __meta by private data, which most objects of a type share.
type metaCache map[string]cachedMeta

type cachedMeta struct {
	schemaVersion int
	text          secretjson.Text
}

// getMeta returns the __meta of object as a JSON string, which is secret if the private data contains a secret.
// The bridges do not accept secrets, so the engine passes them the plaintext.
func (c *metaCache) getMeta(object *tfstate.Object, copies *secretscan.Scanner) secretjson.Text {
	const capacity = 256
	entry, found := (*c)[string(object.Private)]
	if found && entry.schemaVersion == object.SchemaVersion {
		return entry.text
	}
	if *c == nil || len(*c) == capacity {
		*c = metaCache{}
	}
	entry = cachedMeta{object.SchemaVersion, jsontree.AppendString(nil, encodeMeta(object))}
	if copies.ContainsSecret(object.Private) || hasCredentialMember(object.Private) {
		entry.text = secretjson.MarkSecret(entry.text)
	}
	(*c)[string(object.Private)] = entry
	return entry.text
}

// hasCredentialMember reports whether private has a member such as "token". Private data has no schema to mark sensitive values.
func hasCredentialMember(private []byte) bool {
	// Data that is not JSON has no members.
	root, _ := jsontree.Parse(private)
	return root.ContainsFunc(func(n *jsontree.Node) bool {
		return n.Kind == jsontree.String && !n.IsEmpty() && schema.IsCredentialName(schema.ToSnakeCase(string(n.Name())))
	})
}

// encodeMeta returns __meta in an encoding that both kinds of bridge read, since the state does not specify which one will:
// the plugin SDK bridge uses the whole object as private state, and the plugin framework bridge uses private_state.
func encodeMeta(object *tfstate.Object) []byte {
	text := append(make([]byte, 0, 64+3*len(object.Private)), '{')
	if bytes.HasPrefix(object.Private, []byte{'{'}) {
		if private, err := jsontree.Parse(object.Private); err == nil {
			for i := range private.Children {
				member := &private.Children[i]
				if name := string(member.Name()); name != "schema_version" && name != "private_state" {
					text = append(member.AppendTo(append(append(text, member.Key...), ':')), ',')
				}
			}
		}
	}
	text = strconv.AppendInt(append(text, `"schema_version":"`...), int64(object.SchemaVersion), 10)
	if len(object.Private) > 0 {
		text = base64.StdEncoding.AppendEncode(append(text, `","private_state":"`...), object.Private)
	}
	return append(text, `"}`...)
}
