package translate_test

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// inferInputs returns the inputs of an object of a plugin SDK type, whose zeros are excluded by default.
func inferInputs(t *testing.T, stored string, attributes ...*schema.Attribute) string {
	t.Helper()
	id := &schema.Attribute{Name: "id", Type: schema.Type{Kind: schema.String}, Computed: true}
	plan := schema.Compile(&schema.Resource{Type: schema.NewObject(append(attributes, id)), DefaultsProbed: true})
	if !plan.Schema.IsLegacySDK() {
		t.Fatal("the type is not detected as a plugin SDK type")
	}
	result := new(translate.Translator).TranslateObject(translate.Request{
		Object:   &tfstate.Object{Attributes: []byte(`{"id":"1",` + stored + `}`)},
		Plan:     plan,
		Provider: translate.NewProvider("p", plan, translate.Rules{}),
	})
	if first := result.Diags.FirstError(); first != nil {
		t.Fatal(first.Message)
	}
	return string(result.Inputs)
}

func TestRequiredAttributeIsAlwaysInput(t *testing.T) {
	text := schema.Type{Kind: schema.String}
	inner := schema.NewObject([]*schema.Attribute{{Name: "mode", Type: text, Required: true}})
	conflicting := &schema.Attribute{Name: "alias", Type: text, Validation: schema.Validation{Conflicts: []string{"x"}}}
	for name, c := range map[string]struct {
		attribute                  schema.Attribute
		stored, required, optional string
	}{
		"empty text": {schema.Attribute{Type: text}, `"x":""`, `{"x":""}`, `{}`},
		"zero":       {schema.Attribute{Type: schema.Type{Kind: schema.Number}}, `"x":0`, `{"x":0}`, `{}`},
		"false":      {schema.Attribute{Type: schema.Type{Kind: schema.Bool}}, `"x":false`, `{"x":false}`, `{}`},
		"empty list": {schema.Attribute{Type: schema.Type{Kind: schema.List, Elem: &text}}, `"x":[]`, `{"x":[]}`, `{}`},
		"a block of zeros": {
			schema.Attribute{Type: schema.Type{Kind: schema.List, Elem: &inner}, Block: true}, `"x":[{"mode":""}]`, `{"x":[{"mode":""}]}`, `{}`,
		},
		"in a conflict": {schema.Attribute{Type: text}, `"alias":"a","x":"b"`, `{"alias":"a","x":"b"}`, `{"alias":"a"}`},
	} {
		for required, expected := range map[bool]string{true: c.required, false: c.optional} {
			c.attribute.Name, c.attribute.Required = "x", required
			if got := inferInputs(t, c.stored, &c.attribute, conflicting); got != expected {
				t.Errorf("%s, required %t: the inputs are %s, expected %s", name, required, got, expected)
			}
		}
	}
}
