package statesecrets

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// collector gathers the secrets of one object, or of the outputs.
type collector struct {
	object *tfstate.Object
	// infersFromNames is set if there is no schema, so that attribute names determine what is sensitive.
	infersFromNames bool
	secrets         []secretscan.Secret
}

// valueContext is the name, schema and sensitivity of the value being visited.
type valueContext struct {
	// name is that of the innermost attribute, key or output.
	name   string
	schema *schema.Type
	marks  *tfstate.Marks
	// sensitive is set at and below an attribute that the schema marks sensitive, and isInherited only below it.
	sensitive, isInherited bool
}

func (position valueContext) enterElement(key string) valueContext {
	position.marks, position.isInherited = position.marks.GetChild(key), position.sensitive
	if position.schema != nil {
		position.schema = position.schema.Elem
	}
	return position
}

func (position valueContext) enterMember(name string) valueContext {
	parent := position.schema
	position = position.enterElement(name)
	position.name = name
	if parent == nil {
		return position
	}
	if a := parent.Attribute(name); a != nil {
		position.schema = &a.Type
		position.sensitive, position.isInherited = position.sensitive || isSensitive(a), position.isInherited && !isSensitive(a)
	}
	return position
}

func (c *collector) collectValue(n *jsontree.Node, position valueContext) {
	if position.schema == nil && position.marks == nil && !position.sensitive && !c.infersFromNames {
		return
	}
	switch n.Kind {
	case jsontree.String, jsontree.Number:
		c.collectScalar(n.Text(), position)
	case jsontree.Array:
		for i := range n.Children {
			c.collectValue(&n.Children[i], position.enterElement(strconv.Itoa(i)))
		}
	case jsontree.Object:
		if isDynamicWrapper(n, position) {
			c.collectValue(n.GetMember("value"), valueContext{name: position.name, marks: position.marks, sensitive: position.sensitive, isInherited: position.isInherited})
			// Without a schema, it may be an ordinary object of the same form.
			if position.marks.IsFullyMarked() || position.sensitive {
				return
			}
		}
		for i := range n.Children {
			if child := &n.Children[i]; !child.IsEmpty() && child.Kind != jsontree.Bool {
				c.collectValue(child, position.enterMember(string(child.Name())))
			}
		}
	case jsontree.Null, jsontree.Bool:
	}
}

// isDynamicWrapper reports whether n may be a dynamic value stored with its type. The state's marks omit that level.
func isDynamicWrapper(n *jsontree.Node, position valueContext) bool {
	mayBeDynamic := position.schema == nil || position.schema.Kind == schema.Dynamic
	return mayBeDynamic && len(n.Children) == 2 && n.GetMember("value") != nil && n.GetMember("type") != nil
}

func (c *collector) collectScalar(text string, position valueContext) {
	switch {
	case position.sensitive || position.marks.IsFullyMarked():
		secret := secretscan.Secret{Text: text, Credential: c.isCredential(position), InSensitiveCollection: position.isInherited}
		c.secrets = AppendSecretAndParts(c.secrets, secret)
	case c.infersFromNames && secretscan.IsCredentialName(position.name):
		c.secrets = AppendSecretAndParts(c.secrets, secretscan.Secret{Text: text})
	}
}

// isCredential classifies by the attribute name or, if that is generic, by the resource's type and name.
func (c *collector) isCredential(position valueContext) bool {
	if c.object != nil && !position.isInherited && (position.name == "value" || position.name == "result" || position.name == "input") {
		return secretscan.IsCredentialName(c.object.Addr.Type) || secretscan.IsCredentialName(c.object.Addr.Name)
	}
	return secretscan.IsCredentialName(position.name)
}

// passwordInText matches the password in a URL, a connection string or a settings file.
var passwordInText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`://[^/@\s:]*:([^/@\s]+)@|(?i:password|pwd|secret|token|accountkey|accesskey)=([^;&\s"']+)`)
})

// AppendSecretAndParts appends secret and the values that a configuration can extract from it: its
// base64-decoded content, and the credentials inside a JSON document, a URL or a connection string.
func AppendSecretAndParts(secrets []secretscan.Secret, secret secretscan.Secret) []secretscan.Secret {
	secrets = append(secrets, secret)
	text := secret.Text
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		// A document that is not JSON has no members.
		document, _ := jsontree.Parse([]byte(text))
		document.Walk(func(n *jsontree.Node) {
			if n.Kind == jsontree.String && secretscan.IsCredentialName(string(n.Name())) {
				secrets = AppendSecretAndParts(secrets, secretscan.Secret{Text: n.Text(), Credential: true})
			}
		})
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && len(decoded) > 0 && utf8.Valid(decoded) {
		secret.Text = string(decoded)
		return AppendSecretAndParts(secrets, secret)
	}
	// Skip the slow regular expression for most keys and certificates.
	if !strings.Contains(text, "://") && !strings.Contains(text, "=") || strings.HasPrefix(text, "-----BEGIN") {
		return secrets
	}
	for _, match := range passwordInText().FindAllStringSubmatch(text, -1) {
		password := match[1] + match[2]
		if unescaped, err := url.PathUnescape(match[1]); err == nil && unescaped != "" {
			password = unescaped
		}
		// In a script, this is more often a variable than a value.
		if !strings.HasPrefix(password, "$") {
			secrets = append(secrets, secretscan.Secret{Text: password, Credential: true})
		}
	}
	return secrets
}
