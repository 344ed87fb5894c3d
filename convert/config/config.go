// Package config describes the Terraform files of a state and their input variables. Package load populates its types.
package config

import (
	"context"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
)

// Configuration contains the inputs of a Terraform run other than the state.
type Configuration struct {
	// Source is nil if only the state is available.
	Source *Source
	// LockedVersions are the lock file's provider versions, by source address.
	LockedVersions map[string]string
	// VersionConstraints are the version constraints of all modules for the providers that LockedVersions is missing,
	// by source address and joined by ", ". It is empty if the lock file has every provider of the state.
	VersionConstraints map[string]string
	// Producers is called once, with the states whose outputs the files read. It may be nil.
	Producers func(context.Context, []RemoteState) Upstream
}

// RemoteState is a data source that reads another state's outputs.
type RemoteState struct {
	Address string
	// Backend is "remote" for tfe_outputs.
	Backend string
	// Config contains the settings that can be evaluated, as JSON. It can contain credentials, so it must not be printed or stored.
	Config map[string]string
	// Workspace is empty if the data source specifies none.
	Workspace string
	// Outputs are the sorted names of the outputs that the module references statically.
	Outputs []string
	// Unevaluated is set if a setting that identifies the state could not be evaluated.
	Unevaluated bool
}

// Upstream describes the secrets in the outputs of the states that a configuration reads. Its values are plaintext.
type Upstream struct {
	Secrets []Secret
	// Checked are the addresses of the remote states that were read, so that all their secrets are among Secrets.
	Checked []string
	// Sensitive lists the sensitive outputs of those states, keyed by the same addresses. Secrets omits values that are too short.
	Sensitive map[string][]string
	// Diagnostics are added to the report.
	Diagnostics []report.Diagnostic
}

// Secret is a value that another state marks as sensitive.
type Secret struct {
	Text string
	// Credential is set if the value's name indicates a credential, such as "password".
	Credential bool
	// InSensitiveCollection is set if the value is only an element of a collection that a provider marks as sensitive.
	InSensitiveCollection bool
}
