// Package report defines the report of a conversion, its diagnostics, and their codes.
package report

// Version is the version of the report's format. Adding a field does not change it.
const Version = 1

// Report lists the result for every instance of a state. It never contains a secret value.
type Report struct {
	Version int     `json:"version"`
	Outcome Outcome `json:"outcome"`
	Source  Source  `json:"source"`
	Project string  `json:"project"`
	Stack   string  `json:"stack"`
	// Organization owns the stack on Pulumi Cloud, if one was specified or selected. It is copied from convert.Options.
	Organization string `json:"organization,omitempty"`
	// Fingerprint identifies the report's checkpoint. It does not depend on any secret.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Packages are the packages that the program requires, and Plugins the plugins that must be installed for them.
	Packages  []Package  `json:"packages"`
	Plugins   []Plugin   `json:"plugins"`
	Providers []Provider `json:"providers"`
	// MissingPlugins are the plugins whose mappings the conversion would have used, had they been installed.
	// An empty version means the latest release.
	MissingPlugins []Plugin `json:"missingPlugins,omitempty"`
	// Outputs lists the stack's outputs.
	Outputs []string `json:"outputs"`
	// FrozenOutputs lists the references in those outputs that a generated program replaces by constants.
	FrozenOutputs []FrozenLink `json:"frozenOutputs,omitempty"`
	Resources     []Resource   `json:"resources"`
	Diagnostics   []Diagnostic `json:"diagnostics"`
}

// Outcome is the overall result of a conversion.
type Outcome string

// The outcomes.
const (
	// OutcomeComplete means that every selected instance was converted.
	OutcomeComplete Outcome = "complete"
	// OutcomePartial means that the option Partial omitted some instances.
	OutcomePartial Outcome = "partial"
	// OutcomeFailed means that there is no checkpoint.
	OutcomeFailed Outcome = "failed"
)

// Source identifies the snapshot of state that was converted.
type Source struct {
	Lineage string `json:"lineage"`
	Serial  uint64 `json:"serial"`
	// Location and Workspace identify the state's origin. They are copied from convert.Options.
	Location  string `json:"location,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	// Config is the Terraform directory whose files were read, if any.
	Config string `json:"config,omitempty"`
	// Copy is set if Location is not the state's backend, so that later Terraform runs do not update it.
	Copy bool `json:"copy,omitzero"`
}

// Plugin is a Pulumi resource plugin.
type Plugin struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// Provider is a provider resource of the checkpoint.
type Provider struct {
	// Address is the Terraform provider configuration, such as "aws.east".
	Address string `json:"address"`
	URN     string `json:"urn"`
}

// Status is the conversion result of an instance.
type Status string

// The statuses.
const (
	StatusConverted Status = "converted"
	StatusSkipped   Status = "skipped"
	StatusFailed    Status = "failed"
)

// Resource is one object of the state.
type Resource struct {
	Address string `json:"address"`
	// Deposed is the key of an object that is pending deletion.
	Deposed string `json:"deposed,omitempty"`
	Status  Status `json:"status"`
	// Reason explains a skipped or failed Status.
	Reason string `json:"reason,omitempty"`
	// Source is the Terraform provider's address, given for an instance that failed.
	Source string `json:"source,omitempty"`
	URN    string `json:"urn,omitempty"`
	// Provider is the Address of one of the report's Providers.
	Provider string `json:"provider,omitempty"`
	// Identity is a hash that identifies the cloud resource, computed from its state.
	// Resources that exist in state only have none.
	Identity string `json:"identity,omitempty"`
	// Digests let later commands check that a stack or a state contains the same object.
	Digests Digests `json:"digests,omitzero"`
	// Adjusted lists the top-level attributes whose raw state the conversion modified.
	Adjusted []string `json:"adjusted,omitempty"`
	// FromState lists the arguments whose inputs came from the state although the files declare the instance.
	FromState []Fallback `json:"fromState,omitempty"`
	// Frozen lists the references that a generated program replaces by their current values.
	Frozen []FrozenLink `json:"frozen,omitempty"`
	// IgnoreChanges are the Pulumi properties that the program should ignore.
	IgnoreChanges       []string `json:"ignoreChanges,omitempty"`
	Protected           bool     `json:"protected,omitempty,omitzero"`
	Tainted             bool     `json:"tainted,omitempty,omitzero"`
	CreateBeforeDestroy bool     `json:"createBeforeDestroy,omitempty,omitzero"`
	// ReplaceWith are the addresses of the resources that the program should list in the replaceWith option.
	ReplaceWith []string `json:"replaceWith,omitempty"`
	// RetainOnDelete is set where Terraform would forget the object and never destroy it.
	RetainOnDelete bool `json:"retainOnDelete,omitempty,omitzero"`
}

// Fallback is an argument whose input is the stored value, in whole or in part.
type Fallback struct {
	// Argument is Terraform's name.
	Argument string `json:"argument"`
	Reason   string `json:"reason"`
}

// FrozenLink is a value that Terraform would compute again when its source changes, and Pulumi will not.
type FrozenLink struct {
	// Property is the Pulumi input, or the stack's output, that contains the value.
	Property string `json:"property"`
	// Source is the attribute of a resource or a data source, as Terraform writes it.
	Source string `json:"source"`
}

// Digests are hashes that identify an object in later commands. A hash that covers a secret has at most 16 bits.
type Digests struct {
	// Object identifies the resource's object. It covers the ID and the outputs that Properties lists.
	Object     string   `json:"object,omitempty"`
	Properties []string `json:"properties,omitempty"`
	// Values covers all outputs, and so distinguishes this version of the object from an earlier one.
	Values string `json:"values,omitempty"`
	// Stored identifies the object in the Terraform state. It is set only if some instances were not converted.
	Stored string `json:"stored,omitempty"`
}

// Package is a Pulumi package.
type Package struct {
	Name string `json:"name"`
	// Version is the package's, which under the dynamic bridge is the Terraform provider's.
	Version     string `json:"version,omitempty"`
	DownloadURL string `json:"downloadURL,omitempty"`
	// Provider is the source address or the path of the Terraform provider that
	// the dynamic bridge runs. It is empty for a static package.
	Provider      string `json:"provider,omitempty"`
	BridgeVersion string `json:"bridgeVersion,omitempty"`
	// Include and Exclude are the dynamic bridge's filters: Terraform types, separated by commas.
	Include string `json:"include,omitempty"`
	Exclude string `json:"exclude,omitempty"`
}
