package conversion

import (
	"errors"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

// resolveStorage determines how the checkpoint will store secrets, before any output is written.
func resolveStorage(result *convert.Result, secrets convert.Secrets, spec Spec) (convert.Storage, diag.List) {
	var diags diag.List
	storage, err := result.Storage(secrets)
	switch {
	case errors.Is(err, convert.ErrNoSecretsManager):
		diags.Errorf(report.CodeNoSecretsManager, "", "%v. %s.", err, formatManagerRemedy(spec))
	case errors.Is(err, convert.ErrWrongPassphrase):
		diags.Errorf(report.CodeWrongPassphrase, "", "%v. Set PULUMI_CONFIG_PASSPHRASE to the passphrase used for `pulumi stack init`.", err)
	case errors.Is(err, convert.ErrPlaintext):
		diags.Errorf(report.CodePlaintextSecrets, "", "%v, and plaintext secrets are written only to a file specified with `convert --out`. "+
			"Pass --show-secrets; or, if the stack has a passphrase or no secrets yet, set PULUMI_CONFIG_PASSPHRASE.", err)
	case err != nil:
		diags.CheckError(report.CodeSecrets, err)
	case storage == convert.StorageEmptyPassphrase:
		diags.Warnf(report.CodeEmptyPassphrase, "", "The passphrase is empty, so anyone who can read the checkpoint or Pulumi.STACK.yaml can read "+
			"its secrets. Do not commit them. Set a non-empty PULUMI_CONFIG_PASSPHRASE and convert into a new directory; "+
			"for an existing stack, first run `pulumi stack change-secrets-provider passphrase`.")
	case storage == convert.StorageUnmanaged:
		diags.Warnf(report.CodeNoSecretsManager, "", "The checkpoint contains secrets but no secrets manager, "+
			"so `pulumi stack import` cannot import it unmodified. %s.", formatManagerRemedy(spec))
	}
	return storage, diags
}

func formatManagerRemedy(spec Spec) string {
	const cloud = "For Pulumi Cloud, run `pulumi login`, or specify the stack as --stack ORG/STACK"
	const export = "pass --base with the output of `pulumi stack export`"
	if spec.To != "" || spec.Base != "" {
		return "The stack's files specify no secrets manager, and importing with a different one would replace the stack's. " + cloud +
			". For another backend, create the stack with `pulumi stack init`, and pass --to with its project directory, or " + export +
			"; or, for a new stack, omit both flags and set PULUMI_CONFIG_PASSPHRASE"
	}
	return "Set PULUMI_CONFIG_PASSPHRASE, or pass --to with the Pulumi project directory, or " + export + ". " + cloud
}

// loadProgramManager returns the secrets manager of the stack file in dir, or nil. Reusing its salt makes a rerun generate an equivalent program.
func loadProgramManager(dir, stack string) *convert.Manager {
	project, err := workspace.LoadProject(dir)
	if dir == "" || err != nil {
		return nil
	}
	// An unreadable stack file is rejected later, as a conflicting output.
	file, _ := project.LoadStack(stack)
	if file.Manager == nil {
		return nil
	}
	return &convert.Manager{Type: file.Manager.Type, State: file.Manager.State}
}

// deriveKeyInBackground derives the encryption key concurrently with the parsing of a large state.
// The passphrase caches the key, or the error, until the checkpoint is encrypted.
func deriveKeyInBackground(in *load.Input) {
	const largeStateBytes = 1 << 20
	secrets, export := in.Secrets, in.Options.Base
	if secrets.Passphrase == nil || secrets.Plaintext || len(in.State) < largeStateBytes || len(export) > largeStateBytes {
		return
	}
	var manager *checkpoint.SecretsManager
	if m := secrets.Manager; m != nil {
		manager = &checkpoint.SecretsManager{Type: m.Type, State: m.State}
	}
	if base, err := checkpoint.Read(export, nil); err == nil && base.Manager != nil {
		manager = base.Manager
	}
	isNewStack := manager == nil && !secrets.ExistingStack && export == nil
	if salt := manager.Salt(); salt != "" || isNewStack {
		go func() { _ = secrets.Passphrase.DeriveKey(salt) }()
	}
}
