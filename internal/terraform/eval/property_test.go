package eval_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/functions"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// convertToJSON returns a known value as decoded JSON.
func convertToJSON(v *symbolic.Value) any {
	switch v.Kind {
	case symbolic.Bool:
		return v.Text == "true"
	case symbolic.Number:
		return json.Number(v.Text)
	case symbolic.String:
		return v.Text
	case symbolic.List:
		list := []any{}
		for i := range v.Children {
			list = append(list, convertToJSON(&v.Children[i]))
		}
		return list
	case symbolic.Object:
		members := map[string]any{}
		for i := range v.Children {
			members[v.Children[i].Name] = convertToJSON(&v.Children[i])
		}
		return members
	case symbolic.Unknown:
		return "unknown: " + v.Text
	}
	return nil
}

func decodeJSON(t *testing.T, text string) (v any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&v); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

// checkOrigin recursively checks that v.Origin reproduces the value of v.
func checkOrigin(t *testing.T, v *symbolic.Value) {
	t.Helper()
	if v.Origin == nil {
		return
	}
	var joined strings.Builder
	for i := range v.Origin.Parts {
		joined.WriteString(v.Origin.Parts[i].Text)
		v.Origin.Parts[i].Walk(func(part *symbolic.Value) { checkOrigin(t, part) })
	}
	switch v.Origin.Kind {
	case symbolic.Template:
		checkEqual(t, formatWithOrigins(v), joined.String(), v.Text)
	case symbolic.Base64:
		checkEqual(t, formatWithOrigins(v), base64.StdEncoding.EncodeToString([]byte(joined.String())), v.Text)
	case symbolic.Document:
		checkEqual(t, formatWithOrigins(v), convertToJSON(&v.Origin.Parts[0]), decodeJSON(t, v.Text))
	case symbolic.Whole:
		if v.Origin.Link.Instance.Type == "sample" {
			checkEqual(t, formatWithOrigins(v), convertToJSON(v), getSampleValue(t, v.Origin.Link.Path))
		}
	}
}

const sampleJSON = `{"s":"a\"<e","accent":"\u0301x","empty":"","n":7,"b":true,"none":null,"l":["y","x","y"],"set":["p","q"],"m":{"k":"v","n":"1"}}`

var sampleType = cty.Object(map[string]cty.Type{
	"s": cty.String, "accent": cty.String, "empty": cty.String, "n": cty.Number, "b": cty.Bool, "none": cty.String,
	"l": cty.List(cty.String), "set": cty.Set(cty.String), "m": cty.Map(cty.String),
})

func getSampleValue(t *testing.T, path []string) any {
	v := decodeJSON(t, sampleJSON)
	for _, step := range path {
		switch container := v.(type) {
		case map[string]any:
			v = container[step]
		case []any:
			v = container[step[0]-'0']
		}
	}
	return v
}

// grammar lists the productions of a scalar (S), a sequence (L), a mapping (M) and a condition (B). Those before "" are terminal.
var grammar = map[byte][]string{
	'S': {
		`r.s`, `r.accent`, `r.empty`, `r.n`, `r.b`, `r.none`, `r.m.k`, `"k"`, `"e"`, `""`, `1`, `2.5`, `null`, "",
		`"${S}"`, `"a${S}${S}"`, `"%{ for v in L }${v},%{ endfor }"`, `"%{ if B }${S}%{ endif }"`, `(B ? S : S)`, `try(S, S)`,
		`format("%s-%v", S, S)`, `format("%3[2]s%%%[1]q", S, S)`, `join("-", L)`, `jsonencode(M)`, `jsonencode(L)`, `base64encode(S)`,
		`replace(S, "e", S)`, `replace(jsonencode(L), "k", S)`, `replace("ke${S}", "e", S)`,
		`coalesce(S, S)`, `lookup(M, "k", S)`, `element(L, 4)`, `L[0]`, `M["k"]`, `upper(S)`, `tostring(S)`, `length(L)`, `one(L)`, `(S + 1)`,
	},
	'L': {
		`r.l`, `r.set`, `[]`, `[r.s, "x"]`, "",
		`[S]`, `[S, S]`, `(B ? L : L)`, `concat(L, L)`, `flatten([L, [S]])`, `compact(L)`, `distinct(L)`, `toset(L)`, `tolist(L)`, `sort(L)`,
		`reverse(L)`, `slice(L, 0, 1)`, `coalescelist(L, L)`, `setunion(L, L)`, `setsubtract(L, L)`, `values(M)`, `keys(M)`, `[M, M][*].k`,
		`L[*]`, `S[*]`, `[for k, v in L : "${k}${v}" if B]`, `formatlist("%s:%s", L, S)`, `try(L, L)`, `tolist([M, M])`, `toset([M, M])`,
	},
	'M': {
		`r.m`, `{}`, `{ k = r.s }`, "",
		`{ k = S, j = S }`, `{ k = L }`, `{ (S) = S }`, `merge(M, M)`, `(B ? M : M)`, `tomap(M)`, `zipmap(["k"], [S])`,
		`{ for k, v in M : k => S }`, `{ for v in L : v => S... }`, `{ for v in L : v => v }`,
	},
	'B': {`true`, `false`, `r.b`, "", `(S == S)`, `(L != L)`, `(B && B)`, `(B || B)`, `!B`, `can(S)`, `contains(L, S)`},
}

func generateExpression(random *rand.Rand, kind byte, depth int) string {
	forms := grammar[kind]
	for i, form := range forms {
		if form == "" && depth == 0 {
			forms = forms[:i]
		}
	}
	form := forms[random.IntN(len(forms))]
	if form == "" {
		return generateExpression(random, kind, 0)
	}
	var out strings.Builder
	for _, c := range []byte(form) {
		if grammar[c] != nil {
			out.WriteString(generateExpression(random, c, depth-1))
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

// evaluateWithHCL evaluates expression with HCL's own interpreter.
func evaluateWithHCL(t *testing.T, expression string) (expected any, valid bool) {
	sample, err := ctyjson.Unmarshal([]byte(sampleJSON), sampleType)
	expr, diags := hclsyntax.ParseExpression([]byte(expression), "", hcl.InitialPos)
	if err != nil || diags.HasErrors() {
		t.Fatal(expression, err, diags)
	}
	context := &hcl.EvalContext{
		Variables: map[string]cty.Value{"sample": cty.ObjectVal(map[string]cty.Value{"r": sample})},
		Functions: map[string]function.Function{"try": tryfunc.TryFunc, "can": tryfunc.CanFunc},
	}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			if builtin, found := functions.Lookup(call.Name, functions.Files{}); found {
				context.Functions[call.Name] = builtin
			}
		}
		return nil
	})
	// HCL panics on some expressions that are not valid.
	defer func() { _ = recover() }()
	result, diags := expr.Value(context)
	if diags.HasErrors() || !result.IsWhollyKnown() {
		return nil, false
	}
	text, err := ctyjson.SimpleJSONValue{Value: result}.MarshalJSON()
	if err != nil {
		return nil, false
	}
	return decodeJSON(t, string(text)), true
}

func TestRandomExpressionsMatchHCLAndOrigins(t *testing.T) {
	const count = 3000
	random := rand.New(rand.NewPCG(1, 2))
	var expressions []string
	var main strings.Builder
	main.WriteString(`resource "sample" "r" {}` + "\n")
	for i := range count {
		expressions = append(expressions, strings.ReplaceAll(generateExpression(random, "SSLM"[i%4], 1+i%3), "r.", "sample.r."))
		fmt.Fprintf(&main, "output \"o%d\" {\nvalue = %s\n}\n", i, expressions[i])
	}
	e := newEvaluation(t, newSource(files{"main.tf": main.String()}), eval.Input{
		State: parseState(t, "sample.r "+sampleJSON), GetResourceType: func(addr.Provider, string) cty.Type { return sampleType },
	})
	agreed, unknown := 0, 0
	for i, expression := range expressions {
		got := e.EvaluateOutput(fmt.Sprint("o", i))
		got.Walk(func(v *symbolic.Value) { checkOrigin(t, v) })
		switch expected, valid := evaluateWithHCL(t, expression); {
		case !valid:
		case reflect.DeepEqual(convertToJSON(got), expected):
			agreed++
		case strings.Contains(formatValue(got), "?"):
			unknown++
			t.Logf("%s is unknown: %v", expression, convertToJSON(got))
		default:
			t.Errorf("%s is %s, but HCL returns %#v", expression, formatValue(got), expected)
		}
	}
	if agreed < count/2 || unknown > count/200 {
		t.Errorf("of %d expressions, %d match HCL and %d are unknown", count, agreed, unknown)
	}
}
