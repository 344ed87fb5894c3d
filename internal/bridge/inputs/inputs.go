// Package inputs compares a resource's configured arguments with its stored attributes, and translates them into Pulumi's inputs.
// An argument that cannot be evaluated falls back to its stored value.
package inputs

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/outputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// Request is a resource instance whose arguments become Pulumi inputs.
type Request struct {
	Plan       *schema.Plan
	Configured *Configured
	// Attributes are the stored attributes, and Marks their sensitive paths.
	Attributes *jsontree.Node
	Marks      *tfstate.Marks
	// Overrides are top-level arguments that provider rules set.
	Overrides map[string]*symbolic.Value
	// Writer has translated Attributes. It supplies the stored value of each argument that falls back.
	Writer                              *outputs.Writer
	IsStatic, IsLegacySDK, BareDynamics bool
}

// Result contains a resource instance's inputs.
type Result struct {
	Inputs secretjson.Text
	// Origins has the shape of Inputs, and specifies the source of each value.
	Origins   symbolic.Value
	Fallbacks []report.Fallback
	// UnmappedArguments are the paths of configured arguments that are missing from the schema.
	UnmappedArguments []string
	// Placeholders are the write-only arguments without a known value, and IgnoreChanges the property paths of their versions.
	Placeholders, IgnoreChanges []string
}

// Build translates the arguments of request.Configured.
func Build(request Request) Result {
	c, b := request.newComparer(), builder{Request: request}
	built := b.buildValue(c.compareRoot(request.Attributes, request.Plan, request.Marks), nil)
	b.result.Inputs, b.result.Origins, b.result.UnmappedArguments = built.text, built.origins, c.unmapped
	return b.result
}

// NeedsFallback reports whether the stored value replaces value, which is that of the top-level argument name.
func (r Request) NeedsFallback(name string, value *symbolic.Value) bool {
	f := r.Plan.Root.Fields[name]
	if f == nil {
		return true
	}
	c := comparer{Configured: r.Configured, legacy: r.IsLegacySDK, bareDynamics: r.BareDynamics, defaultsProbed: r.Plan.Schema.DefaultsProbed}
	a := argument{value: value, name: name, field: f, shape: f.Shape, stored: r.Attributes.GetMember(name)}
	return c.compareChild(a, name, r.Configured.IgnoreAll || f.IsWriteOnly()).fallback != ""
}

func (r Request) newComparer() *comparer {
	return &comparer{
		Configured: r.Configured, legacy: r.IsLegacySDK, bareDynamics: r.BareDynamics, overrides: r.Overrides,
		initializesIgnoredMaps: r.IsStatic && r.IsLegacySDK,
	}
}
