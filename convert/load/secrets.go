package load

import (
	"errors"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

// SecretsFor returns the Secrets for writing result. They differ from Input.Secrets only if result has secrets and its stack
// is on Pulumi Cloud, where a stack's export and file specify no secrets manager until its first update.
func (in *Input) SecretsFor(result *convert.Result) convert.Secrets {
	secrets := in.Secrets
	storage, err := result.Storage(secrets)
	if storage != convert.StorageUnmanaged && !errors.Is(err, convert.ErrNoSecretsManager) {
		return secrets
	}
	opts := &in.Options
	backend := in.project.ResolveBackend()
	// Every other backend assigns a secrets manager when it creates a stack, and has no organizations.
	looksLikeCloud := opts.Organization != "" || opts.Base != nil
	if !backend.IsService() && (backend != "" || !looksLikeCloud) {
		return secrets
	}
	if secrets.Passphrase != nil && !secrets.AllowPlaintext && !secrets.Plaintext {
		// The service's manager would require plaintext secrets.
		secrets.FreshSalt = true
		return secrets
	}
	name := workspace.Name{Org: opts.Organization, Project: opts.Project, Stack: opts.Stack}
	secrets.Manager = toPublicManager(workspace.StackLocation{Backend: backend, Name: name}.NewServiceManager())
	return secrets
}
