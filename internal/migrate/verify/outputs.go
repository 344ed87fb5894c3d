package verify

import (
	"fmt"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// checkOutputs compares the stack's outputs with the program's. The engine does not count a difference in them as a change.
func (c *verification) checkOutputs(log *preview.Log) {
	var stored, exported preview.Value
	for _, step := range log.Results {
		if step.New != nil && step.New.Type == graph.StackType && step.New.Outputs.Elements() != nil {
			exported = step.New.Outputs
			if step.Old != nil {
				stored = step.Old.Outputs
			}
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(c.outputs))) {
		f := finding.Finding{Address: "output." + name}
		switch before, after := stored.GetMember(name), exported.GetMember(name); {
		case after == nil && exported.GetMember(schema.ToCamelCase(name)) != nil && stored.GetMember(schema.ToCamelCase(name)) == nil:
			f.Code, f.Remedy = report.CodeMissingOutput, fmt.Sprintf("Rename %s in the program.", schema.ToCamelCase(name))
			f.Cause = "The program exports the output in camel case, as `pulumi convert` does, so consumers that read it by this name break."
		case after == nil && c.isPartial() && !c.isFromMigratedResources(name):
			f.Severity, f.Code, f.Remedy = report.SeverityWarning, report.CodeStaysWithTerraform, "Export the output from the program before the last wave."
			f.Cause = "The program does not export the output, which may depend on a resource that Terraform still manages."
		case after == nil:
			f.Code, f.Remedy = report.CodeMissingOutput, "Export the output with this name."
			f.Cause = "The program does not export the output, so the first `pulumi up` removes it, and its consumers break."
		case before == nil, after.ContainsFunc(preview.IsHidden):
			continue
		case before.ContainsFunc(preview.IsHidden):
			f.Code, f.Remedy = report.CodeExposedOutput, "Export the output as a secret."
			f.Cause = "The output was sensitive in Terraform, but the program exports it as plaintext."
		case !preview.EqualValues(before, after):
			f.Severity, f.Code, f.Remedy = report.SeverityWarning, report.CodeChangedOutput, "Compare the two values with `pulumi preview --diff`."
			f.Cause = "The program exports a different value from Terraform's, and consumers of the output will read the new value."
		default:
			continue
		}
		c.addFinding(f)
	}
}

// isFromMigratedResources reports whether output consists only of the IDs, ARNs and generated secrets of converted
// resources. Any other value, including one of their inputs, may come from an unmigrated resource.
func (c *verification) isFromMigratedResources(output string) bool {
	if c.generatedValues == nil {
		c.generatedValues = c.findGeneratedValues()
	}
	var value *jsontree.Node
	if i := slices.IndexFunc(c.stored.Resources, func(r *graph.Resource) bool { return r.Kind == graph.Stack }); i >= 0 {
		value = secretjson.Text(c.stored.Resources[i].Outputs.RemoveMarkers()).Parse().GetMember(output)
	}
	return !value.IsEmpty() && !value.ContainsFunc(func(n *jsontree.Node) bool { return n.Kind < jsontree.Array && !c.generatedValues[n.Text()] })
}

func (c *verification) findGeneratedValues() map[string]bool {
	generated := map[string]bool{}
	for _, r := range c.stored.Resources {
		entry, converted := c.entries[r.URN]
		if !converted {
			continue
		}
		// A subresource, such as a bucket policy, has its parent's ID as an input, and may use it as its own ID.
		inputs := secretjson.Text(r.Inputs.RemoveMarkers()).Parse()
		isInput := func(value string) bool {
			return slices.ContainsFunc(inputs.Elements(), func(input jsontree.Node) bool { return input.Text() == value && graph.MayBeReference(&input) })
		}
		if r.HasDistinctiveID() && !isInput(r.ID) {
			generated[r.ID] = true
		}
		outputs := r.Outputs.Parse()
		for _, property := range entry.Digests.Properties {
			if value := secretjson.UnwrapSecret(outputs.GetMember(property)).Text(); value != "" && !isInput(value) {
				generated[value] = true
			}
		}
	}
	return generated
}
