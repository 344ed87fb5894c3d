package translate

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/inputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// Files resolves the file paths in arguments.
type Files interface {
	// RebasePath converts path, which is relative to Terraform's working directory, to be relative to the program's directory.
	// It returns false if either directory is unknown.
	RebasePath(path string) (string, bool)
	Exists(path string) bool
	// HashFile returns a file's SHA-256 in base64, or "" if it cannot be read.
	HashFile(path string) string
}

// GetArgument returns the configured value of the top-level argument name. It returns nil if that
// is null, is not wholly known, or falls back to the stored value.
func (in *Instance) GetArgument(name string) *symbolic.Value {
	if in.Configured == nil {
		return nil
	}
	value := in.Configured.Arguments.FindMember(name)
	if value == nil || value.Kind == symbolic.Null || inputs.HasUnknownValue(value) || in.newInputsRequest().NeedsFallback(name, value) {
		return nil
	}
	return value
}

// IsUnset reports whether the top-level argument name is known to be unset in the configuration.
func (in *Instance) IsUnset(name string) bool {
	if in.Configured == nil {
		return false
	}
	if value := in.Configured.Arguments.FindMember(name); value != nil {
		return inputs.IsUnset(value) && !in.newInputsRequest().NeedsFallback(name, value)
	}
	return in.Configured.IsComplete
}

// IsIgnored reports whether ignore_changes covers the whole of a top-level argument.
func (in *Instance) IsIgnored(name string) bool {
	return in.Configured != nil && in.Configured.IsIgnored(name)
}

// HasInput reports whether a top-level argument is configured, or else has a stored value to fall back on.
func (in *Instance) HasInput(name string) bool {
	return in.GetArgument(name) != nil || !in.Attribute(name).IsZero()
}

// SetArgument overrides the input name with value, regardless of configuration and state. A null value omits the input.
func (in *Instance) SetArgument(name string, value symbolic.Value) {
	if in.arguments == nil {
		in.arguments = map[string]*symbolic.Value{}
	}
	value.Name = name
	in.arguments[name] = &value
}

// AliasOutput records that references to the Terraform attribute must use the Pulumi property instead.
func (in *Instance) AliasOutput(attribute, property string) {
	if in.result.Aliases == nil {
		in.result.Aliases = map[string]string{}
	}
	in.result.Aliases[attribute] = property
}

// buildConfiguredInputs replaces the inputs that were inferred from stored values with the configured arguments.
func (in *Instance) buildConfiguredInputs() {
	request := in.newInputsRequest()
	if in.Configured == nil {
		if in.arguments == nil && !in.hasWriteOnlyVersion() {
			return
		}
		request.Configured = &inputs.Configured{Arguments: &symbolic.Value{Kind: symbolic.Object}}
	}
	built := inputs.Build(request)
	in.result.Inputs, in.result.UnmappedArguments = built.Inputs, built.UnmappedArguments
	in.result.IgnoreChanges = append(in.result.IgnoreChanges, built.IgnoreChanges...)
	for _, name := range built.Placeholders {
		in.reportWriteOnlyArgument(name)
	}
	if in.Configured != nil || in.arguments != nil || built.Placeholders != nil {
		in.result.Origins = &built.Origins
	}
	if in.Configured != nil {
		in.result.Fallbacks = built.Fallbacks
	}
}

func (in *Instance) newInputsRequest() inputs.Request {
	return inputs.Request{
		Plan: in.Plan, Configured: in.Configured, Attributes: in.attributes, Marks: in.marks, Overrides: in.arguments, Writer: in.writer,
		IsStatic: in.Provider.Static, IsLegacySDK: in.IsLegacySDK(), BareDynamics: in.BareDynamics,
	}
}

// hasWriteOnlyVersion reports whether the state shows that a write-only argument was set.
func (in *Instance) hasWriteOnlyVersion() bool {
	return slices.ContainsFunc(in.Plan.WriteOnly, func(f *schema.Field) bool {
		version := in.Plan.Root.FindVersionField(f)
		return version != nil && !in.Attribute(version.Name).IsZero()
	})
}

func (in *Instance) reportWriteOnlyArgument(name string) {
	in.Warnf(report.CodeWriteOnly, "The value of the write-only %s is in neither the configuration nor the state. The program reads it from a secret "+
		"setting of the stack, which is empty, and ignores its version, so that no update writes it. "+
		"Before you replace the resource or change that version, set the secret and remove the version from ignoreChanges.", name)
}
