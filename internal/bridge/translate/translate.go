// Package translate converts one Terraform resource instance into a Pulumi resource: it applies the provider's
// [Rules], then combines the results of packages outputs and inputs. It contains no provider-specific logic.
package translate

import (
	"bytes"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/inputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/outputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// Request is one object to translate, with its plan, provider and configuration.
type Request struct {
	Object *tfstate.Object
	// Address is the object's address, for diagnostics.
	Address  string
	Plan     *schema.Plan
	Provider *Provider
	// BareDynamics is set for `show -json`, which stores dynamic values without their types.
	BareDynamics bool
	// Configured is nil if the configuration does not declare the object. Files is nil without a configuration.
	Configured *inputs.Configured
	Files      Files
	// ProgramIsGenerated is set if the program will send exactly these inputs, with the advised options.
	ProgramIsGenerated bool
}

// Result is an object as Pulumi stores it. It is incomplete if Diags contains an error.
type Result struct {
	ID                                  string
	Inputs, Outputs, ReplacementTrigger secretjson.Text
	Timeouts                            graph.Timeouts
	// CheckpointInputs is nil unless the checkpoint must store other inputs than the program sends.
	CheckpointInputs secretjson.Text
	// Origins has the shape of Inputs, and specifies the source of each value. It is nil if all were inferred from stored values.
	Origins *symbolic.Value
	// TriggerOrigins does the same for the replacement trigger.
	TriggerOrigins *symbolic.Value
	// Fallbacks are the arguments that came from the state although the configuration declares the object.
	Fallbacks []report.Fallback
	// Aliases maps a Terraform attribute to the property that references must use instead of the default one.
	Aliases map[string]string
	// Identity is an identifier of the cloud resource that is unique across accounts, if a rule set one.
	Identity string
	// Adjusted names the top-level attributes whose raw state a rule changed, or Pulumi will round.
	Adjusted []string
	// IgnoreChanges are the properties that a program must ignore to preview no changes.
	IgnoreChanges []string
	// MarkedOutputs are the properties that state marks sensitive or that copy a secret, and that the schema does not mark.
	MarkedOutputs []string
	// Unknown lists the attributes that are missing from the schema.
	Unknown []string
	// UnknownValues lists those of them whose value is not zero.
	UnknownValues []string
	// UnmappedArguments lists the paths of the configured arguments that are missing from the schema, and therefore from Inputs.
	UnmappedArguments []string
	// IsLegacySDK is set if the plugin SDK wrote the object.
	IsLegacySDK bool
	// Incomplete is set if a schema attribute is missing from the object.
	Incomplete bool
	// Provisional is set if a rule read a value that is available only after [Provider.ResolveSettings].
	Provisional  bool
	Observations []Observation
	Diags        diag.List
}

// Translator contains the buffers that translation reuses. It is not safe for concurrent use.
type Translator struct {
	// SecretScanner, if set, marks as secret every value that contains one of its secrets.
	SecretScanner *secretscan.Scanner

	parser, inputParser jsontree.Parser
	writer              outputs.Writer
}

// TranslateObject translates one object.
func (t *Translator) TranslateObject(req Request) Result {
	w := &t.writer
	w.Reset(req.Address, t.SecretScanner)
	w.BareDynamics = req.BareDynamics
	in := Instance{Request: req, writer: w, inputParser: &t.inputParser, marks: req.Object.Sensitive}
	if t.parseAttributes(&in) {
		in.translateAttributes()
	}
	for _, name := range w.Rounded {
		in.recordAdjustedAttribute(name)
	}
	in.result.Diags, in.result.Incomplete = w.Diags, w.Incomplete
	in.result.Unknown, in.result.UnknownValues = w.Unknown, w.UnknownValues
	return in.result
}

func (t *Translator) parseAttributes(in *Instance) bool {
	object, current := in.Object, in.Plan.Schema.Version
	attributes := object.Attributes
	if attributes == nil {
		attributes = outputs.ExpandFlatAttributes(object.Flat, in.Plan.Root)
		if object.SchemaVersion < current {
			in.Warnf(report.CodeOldFlatState, "The resource has Terraform 0.11's flat attributes and an old schema version. "+
				"Providers run their oldest migrations on flat attributes only, which Pulumi cannot pass. "+
				"If the preview shows a change, refresh the resource with a newer Terraform first.")
		}
	}
	var err error
	if in.attributes, err = t.parser.Parse(attributes); err != nil {
		t.writer.Diags.Errorf(report.CodeCorruptState, in.Address, "The stored attributes cannot be read: %v. Restore the state from a backup.", err)
	}
	return err == nil
}

func (in *Instance) translateAttributes() {
	w, s := in.writer, in.Plan.Schema
	in.checkSecretInID()
	in.result.ID = in.getStoredID()
	for _, rule := range in.Provider.rules.Instance {
		rule(in)
	}
	if in.result.ID == "" {
		in.result.ID = graph.MissingID
		if id := s.Attribute("id"); in.Provider.Static || id != nil && id.Kind == schema.String && (id.Computed || id.Required) {
			in.Warnf(report.CodeMissingID, "The resource has no ID that may be stored as plaintext, so its Pulumi ID is %q. "+
				"Do not pass its id to other resources before `pulumi refresh`.", graph.MissingID)
		}
	}
	if in.result.Outputs != nil {
		return
	}
	in.addMissingDefaults()

	w.Selector = outputs.InputSelector{
		NullBlocks:  in.Plan.Legacy && !in.Provider.Static,
		Legacy:      in.IsLegacySDK(),
		ZerosProbed: s.ZerosProbed, DefaultsProbed: s.DefaultsProbed, Upgraded: in.Object.SchemaVersion < s.Version,
		Overrides: in.inputOverrides, Excluded: in.excludedFields,
	}
	w.Assets = in.assets
	// The outputs must be an object even when every attribute is secret.
	if in.marks.IsFullyMarked() {
		in.marks = nil
		for i := range in.attributes.Children {
			in.marks = in.marks.WithChild(string(in.attributes.Children[i].Name()), tfstate.FullyMarked)
		}
	}
	in.result.Outputs, in.result.Inputs = w.WriteResource(in.attributes, in.Plan, in.marks, in.Object)
	in.buildConfiguredInputs()
	in.result.CheckpointInputs, in.result.IsLegacySDK = in.buildCheckpointInputs(), in.IsLegacySDK()

	if in.marks != nil || w.SecretCopyAttributes != nil {
		for _, a := range s.Attributes {
			// The engine does not allow a secret ID.
			marked := in.marks.GetChild(a.Name) != nil || a.PulumiName() != "id" && slices.Contains(w.SecretCopyAttributes, a.Name)
			if !a.Sensitive && marked && !in.Attribute(a.Name).IsNull() {
				in.result.MarkedOutputs = append(in.result.MarkedOutputs, a.PulumiName())
			}
		}
	}
}

// checkSecretInID handles an unmarked id that contains a secret. If the id equals an attribute that the schema marks sensitive,
// it becomes secret. Otherwise it is kept with a warning: Terraform displayed it, and programs pass it to other resources.
func (in *Instance) checkSecretInID() {
	id := in.Attribute("id")
	if id.IsEmpty() || id.Kind != jsontree.String || in.IsSecret("id") {
		return
	}
	for i := range in.attributes.Children {
		attribute := &in.attributes.Children[i]
		// A short value can be a substring of the id by coincidence.
		const shortest = len(`"abcdef"`)
		same := bytes.Equal(attribute.Raw, id.Raw)
		if attribute == id || !same && (attribute.Kind != jsontree.String || len(attribute.Raw) < shortest || !bytes.Contains(id.Raw, attribute.Raw[1:len(attribute.Raw)-1])) {
			continue
		}
		name := string(attribute.Name())
		if f := in.Plan.Root.Fields[name]; same && f != nil && f.Secret {
			in.marks = in.marks.WithChild("id", tfstate.FullyMarked)
			return
		}
		if in.IsSecret(name) {
			in.Warnf(report.CodeSecretInID, "The id contains the sensitive %s, and Pulumi stores IDs as plaintext. "+
				"Keep the checkpoint as private as the state.", name)
			return
		}
	}
}

// getStoredID returns the Pulumi ID that the bridge derives from the id attribute, or "".
func (in *Instance) getStoredID() string {
	id := in.Plan.Schema.Attribute("id")
	if id == nil || !id.Computed && !id.Required {
		return ""
	}
	if id.Kind != schema.String && id.PulumiName() != "id" {
		return ""
	}
	return in.GetPublicText("id")
}

// TranslateOutput translates an output of the root module.
func (t *Translator) TranslateOutput(output tfstate.Output) (secretjson.Text, diag.List) {
	w := &t.writer
	w.Reset("output."+output.Name, t.SecretScanner)
	if output.Value == nil {
		return secretjson.Text("null"), nil
	}
	value, err := t.parser.Parse(output.Value)
	if err != nil {
		w.Diags.Errorf(report.CodeCorruptState, w.Address, "The output value cannot be read: %v. Restore the state from a backup.", err)
		return nil, w.Diags
	}
	var marks *tfstate.Marks
	if output.Sensitive {
		marks = tfstate.FullyMarked
	}
	return w.WriteValue(value, schema.UntypedShape, marks), w.Diags
}
