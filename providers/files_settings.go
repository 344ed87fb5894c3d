package providers

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// fileSettings are the names, at any depth of a provider block, of the settings that name local files.
// Providers for the same API share them, so they apply to every provider.
var fileSettings = []string{
	// AWS
	"custom_ca_bundle", "shared_config_files", "shared_credentials_file", "shared_credentials_files", "web_identity_token_file",
	// Azure
	"client_certificate_path", "client_id_file_path", "client_secret_file_path", "oidc_token_file_path",
	// Kubernetes and Helm
	"config_path", "config_paths", "plugins_path", "registry_config_path", "repository_cache", "repository_config_path",
	// Vault and Keycloak
	"aws_shared_credentials_file", "aws_web_identity_token_file", "ca_cert_dir", "ca_cert_file", "cert_file", "jwt_token_file",
	"key_file", "keytab_path", "krb5conf_path", "password_file",
}

// rebaseFileSettings makes the file paths in a provider setting relative to the program's directory.
func rebaseFileSettings(p *translate.Provider, name string, value *jsontree.Node) {
	if !p.HasSetting(name) && !rebaseSetting(p.Files, value, slices.Contains(fileSettings, name)) {
		p.Diags.Warnf(report.CodeRelativePath, p.Address, "The setting %s contains a relative path, which Pulumi resolves from the program's directory. "+
			"Copy the file to that path there, or pass --provider-config '%s:%[1]s=VALUE'.", name, p.Address)
	}
}

// rebaseSetting returns false if a relative path in n could not be rebased.
func rebaseSetting(files translate.Files, n *jsontree.Node, isPath bool) bool {
	if isPath && n.Kind == jsontree.String && isRelative(n.Text()) {
		rebased, known := rebaseToProgram(files, n.Text())
		if known {
			n.Raw = jsontree.NewString(rebased).Raw
		}
		return known
	}
	done := true
	for i := range n.Children {
		child := &n.Children[i]
		containsPath := isPath || n.Kind == jsontree.Object && slices.Contains(fileSettings, string(child.Name()))
		done = rebaseSetting(files, child, containsPath) && done
	}
	return done
}
