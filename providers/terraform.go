package providers

import (
	"bytes"
	"cmp"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/outputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// newTerraformMapping maps the provider that is built into Terraform to the one built into Pulumi's engine.
func newTerraformMapping() *mapping.Mapping {
	return &mapping.Mapping{
		ProviderMetadata: mapping.ProviderMetadata{
			Sources: []addr.Provider{{Host: "terraform.io", Namespace: "builtin", Type: "terraform"}},
			Rules: translate.Rules{Instance: []func(*translate.Instance){
				rejectUnknownStashAttributes, unwrapTypedNulls, convertToStash, adjustStashOutput,
			}},
			Offline: true,
		},
		Origin: mapping.Native,
		Store:  terraformStore{},
	}
}

type terraformStore struct{}

func (terraformStore) Header() (schema.CatalogHeader, error) {
	return schema.CatalogHeader{Source: "builtin/terraform", Package: "pulumi"}, nil
}

func (terraformStore) Types() []string { return []string{"terraform_data"} }

func (terraformStore) Config() (*schema.Resource, error) { return nil, nil }

func (terraformStore) Resource(tfType string) (*schema.Resource, error) {
	if tfType != "terraform_data" {
		return nil, nil
	}
	dynamic := schema.Type{Kind: schema.Dynamic}
	const stash = "pulumi:index:Stash"
	return &schema.Resource{Token: stash, Type: schema.NewObject([]*schema.Attribute{
		{Name: "id", Type: schema.Type{Kind: schema.String}, Computed: true, ReadOnly: true},
		{Name: "input", Type: dynamic},
		{Name: "output", Type: dynamic, Computed: true, ReadOnly: true},
	})}, nil
}

// rejectUnknownStashAttributes fails an object with an attribute that a Stash cannot represent, such as the store block of
// Terraform 1.16. Other types preserve such values in their delta, but a Stash has none.
func rejectUnknownStashAttributes(in *translate.Instance) {
	for _, attribute := range in.Attributes() {
		name := string(attribute.Name())
		if name == "triggers_replace" || in.Plan.Schema.Attribute(name) != nil || containsOnlyNulls(&attribute) {
			continue
		}
		in.Failf(report.CodeUnknownAttribute, "Attribute %.60q has no equivalent in Pulumi's Stash, and the state may contain its only copy. "+
			"Move the value to the resource's input and apply. Or keep it as a secret in the stack's configuration, "+
			"and omit the resource with --exclude.", name)
	}
}

// unwrapTypedNulls replaces a null that is stored with its type, such as that of an unset string variable, with an untyped null.
func unwrapTypedNulls(in *translate.Instance) {
	if in.BareDynamics || in.Provider.PulumiHCL {
		return
	}
	for _, name := range []string{"input", "triggers_replace"} {
		if isTypedNull(in.Attribute(name)) {
			in.SetAttribute(name, jsontree.Node{})
		}
	}
}

func isTypedNull(n *jsontree.Node) bool {
	value := n.GetMember("value")
	return len(n.Elements()) == 2 && n.GetMember("type") != nil && value != nil && value.IsNull()
}

// adjustStashOutput records output as adjusted if it differs from input or will be rounded: a Stash's output is its input.
func adjustStashOutput(in *translate.Instance) {
	input, output := in.Attribute("input"), in.Attribute("output")
	if output.IsNull() {
		return
	}
	if !bytes.Equal(output.AppendTo(nil), input.AppendTo(nil)) || output.ContainsFunc(outputs.IsRounded) {
		in.SetAttribute("output", *cmp.Or(input, new(jsontree.Node)))
	}
}

// convertToStash writes terraform_data as the engine's Stash, which accepts only an
// input, and requires one. triggers_replace becomes the replacement trigger.
// Pulumi HCL boxes each value with its type, and pairs the trigger with a second one.
func convertToStash(in *translate.Instance) {
	if in.Attribute("input").IsNull() && !in.Provider.PulumiHCL {
		// A null property in a YAML program never reaches the engine, which then rejects the Stash.
		in.SetAttribute("input", jsontree.NewString(""))
		in.WarnAboutProperty(report.CodeStateExplicitly, "input", "The resource has no input, but a Stash requires one. Set %q to the empty string in the program.")
	}
	value := func(name string) secretjson.Text {
		// A YAML program omits null members too, and the engine distinguishes null from absent.
		if n := in.Attribute(name); !in.Provider.PulumiHCL && n != nil {
			if pruned, changed := removeNullMembers(*n); changed {
				in.SetAttribute(name, pruned)
			}
		}
		bare, ctyType := in.TranslateDynamicAttribute(name)
		if !in.Provider.PulumiHCL || ctyType == nil {
			return bare
		}
		var box secretjson.Object
		box.Add("type", ctyType)
		box.Add("value", bare)
		return box.Text()
	}
	var inputs, outputs secretjson.Object
	input, trigger := value("input"), value("triggers_replace")
	inputs.Add("input", input)
	outputs.Add("input", input)
	outputs.Add("output", input)
	switch {
	case in.Provider.PulumiHCL:
		trigger = append(append(secretjson.Text{'['}, trigger...), ",null]"...)
	case in.Attribute("triggers_replace").IsNull():
		trigger = nil
	}
	in.SetTriggerArgument("triggers_replace")
	// A Stash's output permanently retains its first value, whereas Terraform's tracks the input.
	in.AliasOutput("output", "input")
	in.SetNativeResult(inputs.Text(), outputs.Text(), trigger)
}

func removeNullMembers(n jsontree.Node) (pruned jsontree.Node, changed bool) {
	pruned = jsontree.Node{Kind: n.Kind, Key: n.Key}
	for _, child := range n.Children {
		if n.Kind == jsontree.Object && child.IsNull() {
			changed = true
			continue
		}
		child, childChanged := removeNullMembers(child)
		pruned.Children, changed = append(pruned.Children, child), changed || childChanged
	}
	if !changed {
		return n, false
	}
	return pruned, true
}
