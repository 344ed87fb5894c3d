package translate_test

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

func TestArgumentsConvertToPulumiTypes(t *testing.T) {
	checkWidgets(t, map[string]widgetCase{
		"number to string":     {configured: `"text":5`, stored: `"text":"5"`, inputs: `"text":"5"`},
		"bool to string":       {configured: `"tags":{"a":true}`, stored: `"tags":{"a":"true"}`, inputs: `"tags":{"a":"true"}`},
		"string to number":     {configured: `"size":"5"`, stored: `"size":5`, inputs: `"size":5`},
		"leading zero":         {configured: `"size":"05"`, stored: `"size":5`, inputs: `"size":5`, fallbacks: names{"size"}},
		"string to bool":       {configured: `"on":"true"`, stored: `"on":true`, inputs: `"on":true`},
		"kind override":        {configured: `"delay":"30"`, stored: `"delay":"30"`, inputs: `"delay":30`},
		"a fraction":           {configured: `"size":0.10`, stored: `"size":0.1`, inputs: `"size":0.10`},
		"a long number":        {configured: `"size":9007199254740993`, stored: `"size":9007199254740993`, inputs: `"size":"9007199254740993"`},
		"non-numeric string":   {configured: `"size":"many"`, stored: `"size":5`, inputs: `"size":5`, fallbacks: names{"size"}},
		"list for a string":    {configured: `"text":["a"]`, stored: `"text":"a"`, inputs: `"text":"a"`, fallbacks: names{"text"}},
		"empty list for a map": {configured: `"tags":[]`, stored: `"tags":{}`},
		"a flattened block":    {configured: `"single":[{"port":1}]`, stored: `"single":[{"port":1}]`, inputs: `"single":{"port":1}`},
		"a block in JSON":      {configured: `"rule":{"port":1}`, stored: `"rule":[{"port":1}]`, inputs: `"rule":[{"port":1}]`},
		"a nested block":       {configured: `"nested":[{"port":1}]`, stored: `"nested":{"port":1}`, inputs: `"nested":{"port":1}`},
		"an empty block":       {configured: `"single":[{}]`, stored: `"single":[]`, inputs: `"single":{}`},
		"omitted blocks":       {configured: `"single":[],"rule":[],"nested":[]`, stored: `"single":[{"port":0}]`},
		"too many to flatten": {
			configured: `"single":[{"port":1},{"port":2}]`, stored: `"single":[{"port":1}]`, inputs: `"single":{"port":1}`,
			fallbacks: names{"single"}, differences: names{"single"},
		},
		"a dynamic value": {
			configured: `"any":{"my_key":[1,"?"]}`, stored: `"any":{"value":{"my_key":[1,2]},"type":["map",["list","number"]]}`,
			inputs: `"any":{"my_key":[1,2]}`, fallbacks: names{"any"},
		},
		"a dynamic value of another shape": {
			configured: `"any":{"a":1}`, stored: `"any":{"value":[1],"type":["list","number"]}`, inputs: `"any":{"a":1}`, differences: names{"any"},
		},
	})
}

func TestSensitiveArgumentsBecomeSecretInputs(t *testing.T) {
	marked := func(name string) *tfstate.Marks { return (*tfstate.Marks)(nil).WithChild(name, tfstate.FullyMarked) }
	checkWidgets(t, map[string]widgetCase{
		"by the schema":        {configured: `"password":"p"`, stored: `"password":"p"`, inputs: `"password":<"p">`},
		"by the configuration": {configured: `"tags":{"a":{"!":"p"},"b":"q"}`, stored: `"tags":{"a":"p","b":"q"}`, inputs: `"tags":{"a":<"p">,"b":"q"}`},
		"by the state":         {configured: `"text":"p"`, stored: `"text":"p"`, marks: marked("text"), inputs: `"text":<"p">`},
		"by all three":         {configured: `"password":{"!":"p"}`, stored: `"password":"p"`, marks: marked("password"), inputs: `"password":<"p">`},
		"a whole map":          {configured: `"tags":{"a":"p"}`, stored: `"tags":{"a":"p"}`, marks: marked("tags"), inputs: `"tags":<{"a":"p"}>`},
		"a fallback":           {configured: `"password":"?"`, stored: `"password":"p"`, inputs: `"password":<"p">`, fallbacks: names{"password"}},
	})
}

func TestUnknownWriteOnlyArgumentsGetPlaceholders(t *testing.T) {
	const version, placeholder = `"token_wo_version":1`, `"tokenWo":<"">,"tokenWoVersion":1`
	ignored := names{"tokenWoVersion"}
	checkWidgets(t, map[string]widgetCase{
		"known":      {configured: `"token_wo":{"$given":"t"},` + version, stored: version, inputs: `"tokenWo":<"t">,"tokenWoVersion":1`},
		"unknown":    {configured: `"token_wo":"?",` + version, stored: version, inputs: placeholder, ignoreChanges: ignored},
		"untrusted":  {configured: `"token_wo":{"$wrong":"t"},` + version, stored: version, inputs: placeholder, ignoreChanges: ignored},
		"state only": {stateOnly: true, stored: version, inputs: placeholder, ignoreChanges: ignored},
		"null from an unset variable": {
			configured: `"token_wo":{"$guess":null},` + version, stored: version, inputs: placeholder, ignoreChanges: ignored,
		},
		"unknown, and never written": {configured: `"token_wo":"?"`, stored: `"token_wo_version":0`},
		"unset":                      {configured: `"token_wo":null`, stored: `"token_wo_version":null`},
		"version 0": {
			configured: `"token_wo":"?","token_wo_version":0`, stored: `"token_wo_version":0`,
			inputs: `"tokenWo":<"">,"tokenWoVersion":0`, ignoreChanges: ignored,
		},
		"in a block": {
			configured: `"single":[{"key_wo":"?","key_wo_version":1}]`, stored: `"single":[{"key_wo_version":1}]`,
			inputs: `"single":{"keyWo":<"">,"keyWoVersion":1}`, ignoreChanges: names{"single.keyWoVersion"},
		},
	})
}

func TestNameAndPrefixInputsDoNotConflict(t *testing.T) {
	const generated = `"name":"app-1","name_prefix":"app-"`
	checkWidgets(t, map[string]widgetCase{
		"configured prefix":    {configured: `"name_prefix":"app-"`, stored: generated, inputs: `"namePrefix":"app-"`},
		"configured name":      {configured: `"name":"app-1"`, stored: generated, inputs: `"name":"app-1"`},
		"conflicting fallback": {configured: `"name":"?","name_prefix":"app-"`, stored: generated, inputs: `"namePrefix":"app-"`},
		"neither is set":       {stored: generated},
		"none is stored":       {stateOnly: true, stored: `"name":""`, ignoreChanges: names{"name"}},
		"state only":           {stateOnly: true, stored: generated, inputs: `"name":"app-1"`},
	})
}

func TestRulesOverrideInputs(t *testing.T) {
	setInput := func(keep bool) func(*translate.Instance) {
		return func(in *translate.Instance) { in.SetInput("text", keep) }
	}
	setArgument := func(value symbolic.Value) func(*translate.Instance) {
		return func(in *translate.Instance) { in.SetArgument("text", value) }
	}
	own := setArgument(symbolic.Value{Kind: symbolic.String, Text: "own"})
	checkWidgets(t, map[string]widgetCase{
		"argument overrides exclusion":    {configured: `"text":"a"`, stored: `"text":"a"`, rule: setInput(false), inputs: `"text":"a"`},
		"exclusion applies to a fallback": {configured: `"text":"?"`, stored: `"text":"a"`, rule: setInput(false)},
		"unset argument is included":      {stored: `"text":""`, rule: setInput(true), inputs: `"text":""`},
		"rule sets a value":               {configured: `"text":"a"`, stored: `"text":"a"`, rule: own, inputs: `"text":"own"`},
		"rule sets null":                  {configured: `"text":"a"`, stored: `"text":"a"`, rule: setArgument(symbolic.Value{})},
		"rule sets a value, state only":   {stateOnly: true, stored: `"size":1,"text":"a"`, rule: own, inputs: `"size":1,"text":"own"`},
	})
}

func TestInstanceReportsArgumentStatus(t *testing.T) {
	type seen struct{ Known, Unset, HasInput bool }
	for configured, expected := range map[string]seen{
		`"text":"new"`:            {Known: true, HasInput: true},
		`"text":"?"`:              {HasInput: true},
		`"text":{"$guess":"new"}`: {HasInput: true},
		`"text":{"$guess":null}`:  {HasInput: true},
		`"text":null`:             {Unset: true, HasInput: true},
		``:                        {Unset: true, HasInput: true},
	} {
		var got seen
		widgetCase{configured: configured, stored: `"text":"old"`, rule: func(in *translate.Instance) {
			got = seen{in.GetArgument("text") != nil, in.IsUnset("text"), in.HasInput("text")}
		}}.translateWidget(t)
		assertEqual(t, configured, got, expected)
	}
}

func TestOriginsMatchInputStructure(t *testing.T) {
	link := symbolic.Link{Variable: "v"}
	request := widgetCase{
		configured: `"name_prefix":"a","password":"p","single":[{"port":1}],"text":"?"`,
		stored:     `"name_prefix":"a","password":"p","single":[{"port":1}],"text":"t"`,
	}.buildRequest(t)
	request.Configured.Arguments.Walk(func(v *symbolic.Value) {
		if v.Kind < symbolic.List {
			v.Origin = &symbolic.Origin{Kind: symbolic.Whole, Link: link}
		}
	})
	origins := new(translate.Translator).TranslateObject(request).Origins
	assertEqual(t, "a renamed argument", origins.FindMember("namePrefix").Origin.Link.Variable, "v")
	assertEqual(t, "a flattened block", origins.FindMember("single").FindMember("port").Origin.Kind, symbolic.Whole)
	assertEqual(t, "a sensitive argument", origins.FindMember("password").Sensitive, true)
	assertEqual(t, "a fallback", origins.FindMember("text").Origin.Kind, symbolic.Derived)
}
