package importer

import (
	"context"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/pulumicli"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

// Backend contains the Pulumi operations that an import needs.
type Backend interface {
	// OpenStack returns a client for stack, which need not exist, of the project in dir. stack may be ORG/STACK.
	OpenStack(dir, project, stack string) StackClient
	// CheckRequirement returns an error if the Pulumi CLI is too old for need.
	CheckRequirement(need pulumicli.Requirement) error
}

// StackClient accesses one stack of a Backend. Both export methods return pulumicli.ErrNoStack if the stack does not exist.
type StackClient interface {
	Locate(ctx context.Context) (workspace.StackLocation, error)
	// Create creates the stack. An empty secretsProvider is the backend's default.
	Create(ctx context.Context, secretsProvider string) error
	Export(ctx context.Context) ([]byte, error)
	ExportWithSecrets(ctx context.Context) ([]byte, error)
	// Import replaces the stack's whole state, including its secrets manager.
	Import(ctx context.Context, checkpoint []byte) error
	// SetSecret writes a secret to the stack file, encrypted with the secrets manager that the file specifies.
	SetSecret(ctx context.Context, key, value string) error
	// GetConfigValue returns the plaintext of a key of the stack's configuration.
	GetConfigValue(ctx context.Context, key string) (string, error)
}

// CLI implements Backend with the installed Pulumi CLI.
type CLI struct{ *pulumicli.CLI }

// OpenStack implements Backend.
func (c CLI) OpenStack(dir, project, stack string) StackClient {
	return c.NewStackClient(dir, project, stack)
}
