package translate_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/inputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// newWidgetPlan returns a type with one attribute of each kind. It is the plugin SDK's unless framework is set.
func newWidgetPlan(framework bool) *schema.Plan {
	text, number := schema.Type{Kind: schema.String}, schema.Type{Kind: schema.Number}
	rule := schema.NewObject([]*schema.Attribute{
		{Name: "port", Type: number},
		{Name: "source", Type: text},
		{Name: "key_wo", Type: text},
		{Name: "key_wo_version", Type: number},
	})
	conflicts := func(name string) schema.Validation { return schema.Validation{Conflicts: []string{name}} }
	return schema.Compile(&schema.Resource{DefaultsProbed: true, Type: schema.NewObject([]*schema.Attribute{
		{Name: "id", Type: text, Computed: true, ReadOnly: framework},
		{Name: "arn", Type: text, Computed: true, ReadOnly: true},
		{Name: "name", Type: text, Computed: true, Validation: conflicts("name_prefix")},
		{Name: "name_prefix", Type: text, Computed: true, Validation: conflicts("name")},
		{Name: "kind", Type: text, Required: true},
		{Name: "text", Type: text},
		{Name: "mode", Type: text, Validation: schema.Validation{HasDefault: true}},
		{Name: "size", Type: number},
		{Name: "capacity", Type: number, Computed: true},
		{Name: "delay", Type: text, Pulumi: schema.Overlay{Scalar: schema.Number}},
		{Name: "on", Type: schema.Type{Kind: schema.Bool}},
		{Name: "password", Type: text, Sensitive: true},
		{Name: "token_wo", Type: text},
		{Name: "token_wo_version", Type: number},
		{Name: "tags", Type: schema.Type{Kind: schema.Map, Elem: &text}},
		{Name: "labels", Type: schema.Type{Kind: schema.Map, Elem: &text}, Computed: true},
		{Name: "list", Type: schema.Type{Kind: schema.List, Elem: &text}},
		{Name: "set", Type: schema.Type{Kind: schema.Set, Elem: &text}},
		{Name: "zones", Type: schema.Type{Kind: schema.Set, Elem: &text}, Computed: true},
		{Name: "rule", Type: schema.Type{Kind: schema.Set, Elem: &rule}, Block: true},
		{Name: "single", Type: schema.Type{Kind: schema.List, Elem: &rule}, Block: true, Pulumi: schema.Overlay{Flatten: true}},
		{Name: "nested", Type: rule, Block: true},
		{Name: "any", Type: schema.Type{Kind: schema.Dynamic}},
	})})
}

// fakeVariables reports var.guess as defaulted, and var.wrong as set but mismatching the state.
type fakeVariables struct{}

func (fakeVariables) IsDefault(name string) bool { return name == "guess" }
func (fakeVariables) IsTrusted(name string) bool { return name != "guess" && name != "wrong" }

// parseSymbolicValue reads JSON in which "?" is unknown, {"$NAME": VALUE} is a value that var.NAME decides, and {"!": VALUE} a sensitive one.
func parseSymbolicValue(n *jsontree.Node) symbolic.Value {
	if n.Kind == jsontree.Object && len(n.Children) == 1 {
		inner := parseSymbolicValue(&n.Children[0])
		key := string(n.Children[0].Name())
		if name, isVariable := strings.CutPrefix(key, "$"); isVariable {
			inner.Variables = []string{name}
			return inner
		}
		if key == "!" {
			inner.Sensitive = true
			return inner
		}
	}
	if n.Text() == "?" {
		return symbolic.Value{Kind: symbolic.Unknown}
	}
	kinds := map[jsontree.Kind]symbolic.Kind{
		jsontree.Bool: symbolic.Bool, jsontree.Number: symbolic.Number, jsontree.String: symbolic.String,
		jsontree.Array: symbolic.List, jsontree.Object: symbolic.Object,
	}
	value := symbolic.Value{Kind: kinds[n.Kind], Text: n.Text()}
	for i := range n.Children {
		child := parseSymbolicValue(&n.Children[i])
		if n.Kind == jsontree.Object {
			child.Name = string(n.Children[i].Name())
		}
		value.Children = append(value.Children, child)
	}
	return value
}

// widgetCase is a test case for newWidgetPlan. configured, stored and inputs are JSON objects without the outer braces.
type widgetCase struct {
	configured, stored               string
	framework, incomplete, stateOnly bool
	ignored                          [][]string
	ignoreAll                        bool
	marks                            *tfstate.Marks
	rule                             func(*translate.Instance)

	// inputs encloses each secret in < and >.
	inputs                                string
	fallbacks, differences, ignoreChanges []string
}

func (c widgetCase) buildRequest(t *testing.T) translate.Request {
	t.Helper()
	arguments, err := jsontree.Parse([]byte("{" + c.configured + "}"))
	if err != nil {
		t.Fatal(err)
	}
	plan := newWidgetPlan(c.framework)
	var rules translate.Rules
	if c.rule != nil {
		rules.Instance = append(rules.Instance, c.rule)
	}
	request := translate.Request{
		Object: &tfstate.Object{Attributes: []byte(`{"id":"1",` + cmp.Or(c.stored, `"arn":"a"`) + "}"), Sensitive: c.marks},
		Plan:   plan, Provider: translate.NewProvider("p", plan, rules),
	}
	if !c.stateOnly {
		request.Configured = &inputs.Configured{
			Arguments: new(parseSymbolicValue(arguments)), IsComplete: !c.incomplete, Ignored: c.ignored, IgnoreAll: c.ignoreAll, Variables: fakeVariables{},
		}
	}
	return request
}

func (c widgetCase) translateWidget(t *testing.T) translate.Result {
	t.Helper()
	result := new(translate.Translator).TranslateObject(c.buildRequest(t))
	if first := result.Diags.FirstError(); first != nil {
		t.Fatal(first.Message)
	}
	return result
}

func assertEqual[T any](t *testing.T, label string, got, expected T) {
	t.Helper()
	if diff := gocmp.Diff(expected, got); diff != "" {
		t.Errorf("%s (-expected +got):\n%s", label, diff)
	}
}

func checkWidgets(t *testing.T, cases map[string]widgetCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			result := c.translateWidget(t)
			observedValue := strings.NewReplacer(string(rune(secretjson.StartMarker)), "<", string(rune(secretjson.EndMarker)), ">")
			assertEqual(t, "inputs", observedValue.Replace(string(result.Inputs)), "{"+c.inputs+"}")
			assertEqual(t, "ignored", result.IgnoreChanges, c.ignoreChanges)
			var fallbacks, differs []string
			for _, f := range result.Fallbacks {
				fallbacks = append(fallbacks, f.Argument)
			}
			assertEqual(t, "fallbacks", fallbacks, c.fallbacks)
			if request := c.buildRequest(t); !c.stateOnly {
				for _, d := range inputs.Compare(request.Plan, request.Object, request.Configured, false).Differences {
					differs = append(differs, strings.Join(append([]string{d.Argument}, d.Variables...), " "))
				}
			}
			assertEqual(t, "differences", slices.Compact(differs), c.differences)
		})
	}
}
