package functions

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// evaluateCall evaluates call and formats the result as in calls.tsv: "error", "unknown", or the JSON, a tab and the type.
func evaluateCall(t *testing.T, call string, files Files, variables map[string]cty.Value) string {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(call), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	scope := &hcl.EvalContext{Variables: variables, Functions: map[string]function.Function{}}
	diags = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if called, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			scope.Functions[called.Name], ok = Lookup(called.Name, files)
			if !ok && !strings.HasPrefix(call, "convert(") { // A type expression parses as a call.
				t.Fatalf("undefined function %s", called.Name)
			}
		}
		return nil
	})
	value, more := expr.Value(scope)
	switch {
	case diags.Extend(more).HasErrors():
		return "error"
	case !value.IsWhollyKnown():
		return "unknown"
	}
	text, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	if err != nil {
		t.Fatalf("%s: %v", call, err)
	}
	return string(text) + "\t" + formatConsoleType(value.Type())
}

// formatConsoleType formats valueType as `tofu console` does, without white space.
func formatConsoleType(valueType cty.Type) string {
	parts := ""
	switch {
	case valueType.IsTupleType():
		for _, element := range valueType.TupleElementTypes() {
			parts += formatConsoleType(element) + ","
		}
		return "tuple([" + parts + "])"
	case valueType.IsObjectType():
		for _, name := range slices.Sorted(maps.Keys(valueType.AttributeTypes())) {
			parts += name + ":" + formatConsoleType(valueType.AttributeType(name)) + ","
		}
		return "object({" + parts + "})"
	case valueType.IsCollectionType():
		return strings.Fields(valueType.FriendlyName())[0] + "(" + formatConsoleType(valueType.ElementType()) + ")"
	}
	return valueType.FriendlyName()
}

// readRecording returns the lines of a file that the end-to-end tests record from OpenTofu's output.
func readRecording(t *testing.T, name string) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(data), "\r", "")), "\n")
}

func TestResultsMatchOpenTofu(t *testing.T) {
	files := Files{FS: os.DirFS("testdata"), Dir: "root"}
	// OpenTofu fails on these, but another release may not. The logarithm makes the library panic.
	versionDependent := []string{
		`signum(1.5)`, `signum(-1.5)`, `signum(1e30)`, `cidrsubnets("fd00::/16", 33)`, `log(10, -2)`,
		`contains(["a"], null)`, `contains(["a"], tostring(null))`, `provider::terraform::encode_tfvars(tomap({ a = 1 }))`,
		`provider::terraform::encode_expr(null)`, `provider::terraform::encode_expr(tostring(null))`,
	}
	for _, line := range readRecording(t, "calls.tsv") {
		call, expected, _ := strings.Cut(line, "\t")
		if expected == "error" && slices.Contains(versionDependent, call) {
			expected = "unknown"
		}
		if got := evaluateCall(t, call, files, nil); got != expected {
			t.Errorf("%s\n got %s\nexpected %s", call, got, expected)
		}
	}
}

func TestEveryOpenTofuFunctionIsCovered(t *testing.T) {
	nondeterministic := []string{"bcrypt", "plantimestamp", "timestamp", "uuid"}
	implementedByEvaluator := []string{"try", "can", "templatefile", "templatestring", "sensitive", "nonsensitive", "issensitive", "ephemeralasnull"}
	calls := readRecording(t, "calls.tsv")
	for _, name := range readRecording(t, "names.txt") {
		_, found := Lookup(name, Files{})
		short := strings.TrimPrefix(name, "core::")
		if found == slices.Contains(implementedByEvaluator, short) {
			t.Errorf("%s must be implemented by exactly one of this package and the evaluator", name)
		}
		tested := slices.ContainsFunc(calls, func(call string) bool { return strings.HasPrefix(call, short+"(") })
		if found && !tested && !slices.Contains(nondeterministic, short) {
			t.Errorf("calls.tsv has no call of %s", name)
		}
	}
	for _, name := range []string{"", "filenone", "core::core::abs", "core::provider::terraform::encode_expr", "provider::aws::arn_parse"} {
		if _, found := Lookup(name, Files{}); found {
			t.Errorf("Lookup(%q) succeeded, expected no function", name)
		}
	}
}

// expectValues checks that each call in cases returns the expected JSON, "error" or "unknown".
func expectValues(t *testing.T, variables map[string]cty.Value, cases map[string]string) {
	t.Helper()
	for call, expected := range cases {
		if got, _, _ := strings.Cut(evaluateCall(t, call, Files{}, variables), "\t"); got != expected {
			t.Errorf("%s = %.100s, expected %s", call, got, expected)
		}
	}
}

// The tested OpenTofu release is missing these functions, so the expected results come from the documentation.
func TestNewerFunctionsMatchDocumentation(t *testing.T) {
	expectValues(t, nil, map[string]string{
		`convert("true", bool)`: "true", `convert("x", number)`: "error", `convert([1, 1], set(string))`: `["1"]`,
		`convert({}, object({ a = optional(string, "b") }))`: `{"a":"b"}`, `convert(null, string)`: "null",
		`assumeequal("1", 1)`: "1", `assumeequal(1, 2)`: "error", `assumenotnull(1)`: "1", `assumenotnull(null)`: "error",
		`assumestringprefix("ab", "a")`: `"ab"`, `assumestringprefix("ab", "b")`: "error",
		`assumelistlength([1], 1, 1)`: "[1]", `assumelistlength([1], 2, 3)`: "error", `assumelistlengthmin([], 1)`: "error",
		`assumesetlengthmax([1, 1], 1)`: "[1]", `assumemaplengthmax({ a = 1 }, 0)`: "error",
	})
}

func TestFunctionsPropagateUnknownArguments(t *testing.T) {
	expectValues(t, map[string]cty.Value{"u": cty.DynamicVal, "s": cty.UnknownVal(cty.String)}, map[string]string{
		`lookup({ a = 1, b = u }, "a", u)`: "1", `lookup({ b = u }, "a", 2)`: "2", `lookup(u, "a", 2)`: "unknown",
		`coalesce("a", u)`: `"a"`, `coalesce(s, "a")`: "unknown", `coalesce(1, u)`: "unknown", `coalesce(1, s)`: `"1"`,
		`length([u, u])`: "2", `length(toset([s, "a"]))`: "unknown", `length(flatten([u]))`: "unknown",
		`merge({ a = u }, { b = 1 }).b`: "1", `keys({ a = u })`: `["a"]`, `element([u, 1], 1)`: "1", `concat([u], [1])[1]`: "1",
		`alltrue([u, false])`: "false", `alltrue([u, true])`: "unknown", `anytrue([u, true])`: "true",
		`index([s, "a"], "a")`: "unknown", `index(["a", s], "a")`: "0", `contains([s], "a")`: "unknown",
		`one(toset([s, "a"]))`: "unknown", `sum([1, u])`: "unknown", `join(",", [s])`: "unknown", `upper(s, s)`: "error",
	})
}

func TestUnavailableOrOversizedResultsAreUnknown(t *testing.T) {
	files := Files{Dir: "root", FS: fstest.MapFS{
		"root/large": {Data: make([]byte, maxSize+1)}, "root/pipe": {Mode: fs.ModeNamedPipe}, "root/~/a": {}, "etc/a": {Data: []byte("a")},
	}}
	if text, err := files.ReadText("/etc/a"); text != "a" || err != nil {
		t.Errorf("ReadText of an absolute path returned %q, %v", text, err)
	}
	if got := evaluateCall(t, `filemd5("large")`, files, nil); got == "unknown" || got == "error" {
		t.Errorf("the hash of a large file is %s", got)
	}
	bomb := "a: &a [x, x]\n"
	for c := 'b'; c <= 'z'; c++ {
		bomb += strings.NewReplacer("N", string(c), "P", string(c-1)).Replace("N: &N [*P, *P, *P, *P]\n")
	}
	compressed, err := encodeBase64Gzip(strings.Repeat("a", maxSize+1))
	if err != nil {
		t.Fatal(err)
	}
	variables := map[string]cty.Value{
		"long": cty.StringVal(strings.Repeat("a", 1<<20)), "digits": cty.StringVal(strings.Repeat("9", 1<<20)),
		"deep": cty.StringVal(strings.Repeat("[", 100_000)), "bomb": cty.StringVal(bomb), "packed": cty.StringVal(compressed),
	}
	for _, call := range []string{
		`timestamp()`, `plantimestamp()`, `uuid()`, `bcrypt("a", 4)`, `pathexpand("~/a")`, `abspath(".")`,
		`file("none")`, `file("large")`, `file("pipe")`, `file(".")`, `file("~/a")`, `filebase64("none")`, `filesha1("none")`,
		`fileexists("none")`, `fileset("none", "*")`, `fileset(".", "none/*")`, `fileset(".", replace("aaaaaaaaaaaa", "a", "{a,b}"))`,
		`setproduct(range(1000), range(1000), range(1000))`, `format("%99999999999s", "a")`, `format("%.999999999f", 1)`,
		`format(replace(substr(long, 0, 999), "a", "%[1]s"), long)`, `formatlist("%999999s", range(1000))`, `format("%d", "1e99999999")`,
		`indent(99999999999, "a")`, `replace(long, "a", long)`, `replace(long, "/a/", long)`, `join(long, range(1000))`,
		`split("", long)`, `regexall("a", long)`, `regex("(a?){1000}b", long)`, `base64gunzip(packed)`,
		`yamldecode(bomb)`, `yamldecode(deep)`, `jsondecode(deep)`, `jsondecode(digits)`, `jsondecode("1e999999")`,
		`tostring(1e99999999)`, `upper(1e-99999999)`, `ceil("1e99999999")`, `sum(["1e99999999", 1])`, `tonumber(digits)`,
		`parseint(digits, 10)`, `pow(-1, 0.5)`, `concat([for i in range(20) : long])`, `toset(split("", substr(long, 0, 300000)))`,
		`provider::terraform::decode_tfvars("a = ${deep}")`, `provider::terraform::decode_tfvars("a = [for x in [1] : x]")`,
	} {
		if got := evaluateCall(t, call, files, variables); got != "unknown" {
			t.Errorf("%s = %.100s, expected unknown", call, got)
		}
	}
}
