package schema

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// IsCredential reports whether f is a credential, by its schema or by its name: providers often do not mark credentials sensitive.
func IsCredential(f *Field) bool {
	if f.Sensitive {
		return true
	}
	if f.Secret {
		// A package may mark an account ID secret. That ID grants no access, and without it the provider would use another account.
		subject, isID := strings.CutSuffix(f.Name, "_id")
		return !isID || IsCredentialName(subject)
	}
	if f.UnwrapCollections().Kind == Bool || f.UnwrapCollections().Kind == Number {
		return false
	}
	return IsCredentialName(f.Name)
}

// IsCredentialName reports whether the last word of the snake_case name denotes a credential.
func IsCredentialName(name string) bool {
	for _, suffix := range []string{"secret", "password", "passphrase", "token", "key", "credentials", "certificate", "jwt", "pem", "headers"} {
		if name == suffix || strings.HasSuffix(name, "_"+suffix) {
			return true
		}
	}
	return false
}

// ContainsCredential reports whether n, in Terraform's or Pulumi's shape, contains a credential field or a URL with a password.
func ContainsCredential(n *jsontree.Node, s *Shape) bool {
	if n.Kind == jsontree.String {
		return ContainsURLPassword(n.Text())
	}
	if s.Flatten && n.Kind == jsontree.Object {
		s = s.Elem
	}
	for i := range n.Children {
		child, inner := &n.Children[i], cmp.Or(s.Elem, s)
		if f := cmp.Or(s.Fields[string(child.Name())], s.Properties[string(child.Name())]); f != nil {
			if IsCredential(f) && !child.IsNull() {
				return true
			}
			inner = f.Shape
		} else if IsCredentialName(ToSnakeCase(string(child.Name()))) && child.Kind == jsontree.String && s.Kind != Map {
			return true
		}
		if ContainsCredential(child, inner) {
			return true
		}
	}
	return false
}

var passwordInURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\w[\w+.-]*://)?[^/@\s:]*:[^/@\s]+@[\w\[]`) })

// ContainsURLPassword reports whether text starts with "user:password@host", with or without a scheme.
func ContainsURLPassword(text string) bool {
	return strings.Contains(text, "@") && passwordInURL().MatchString(text)
}
