package eval_test

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
)

func newEnvironmentVariables(texts settings) config.Variables {
	set := config.Variables{Name: "environment", Early: true, Values: map[string]config.Variable{}}
	for name, text := range texts {
		set.Values[name] = config.Variable{Text: text}
	}
	return set
}

func newVarFile(name string) config.Variables {
	return config.Variables{Name: name, File: root + "/" + name}
}

func TestVariablesFollowSourcePrecedence(t *testing.T) {
	var main string
	for _, name := range "acdefgh" {
		main += `variable "` + string(name) + `" { default = "default" }` + "\n"
	}
	source := newSource(files{
		"main.tf":               main + `provider "p" { x = [var.a, var.c, var.d, var.e, var.f, var.g, var.h] }`,
		"terraform.tfvars":      "d = \"tfvars\"\ne = \"tfvars\"",
		"terraform.tfvars.json": `{"e": "${json}", "f": "json"}`,
		"a.auto.tfvars":         "f = \"auto a\"\ng = \"auto a\"",
		"b.auto.tfvars.json":    `{"g": "auto b", "h": "auto b"}`,
		"prod.tfvars":           `h = "named"`,
	})
	source.Variables = []config.Variables{newEnvironmentVariables(settings{"c": "early", "d": "early"})}
	checkProvider(t, collectFacts(t, source, "var-file-unread"), settings{"x": `["default","early","tfvars","${json}","auto a","auto b","auto b"]`})
	source.Variables = append(source.Variables, newVarFile("prod.tfvars"))
	checkProvider(t, collectFacts(t, source), settings{"x": `["default","early","tfvars","${json}","auto a","auto b","named"]`})
}

func TestVariablesConvertToDeclaredTypes(t *testing.T) {
	source := newSource(files{"terraform.tfvars": "required = null\noptional = null", "main.tf": `
		variable "list" { type = list(string) }
		variable "untyped" {}
		variable "hcl" {}
		variable "number" { type = number }
		variable "optional" { default = 1 }
		variable "required" {
			default  = 1
			nullable = false
		}
		provider "p" {
			x = [var.list, var.untyped, var.hcl, var.optional, var.required]
			y = var.number
		}`})
	set := newEnvironmentVariables(settings{"list": `[1]`, "untyped": `["a"]`, "number": "many"})
	set.Values["hcl"] = config.Variable{Text: `{ n = 1 }`, Syntax: config.SyntaxHCL}
	source.Variables = []config.Variables{set}
	checkProvider(t, collectFacts(t, source), settings{"x": `[["1"],"[\"a\"]",{"n":1},null,1]`}, "y")
}

func TestUnreadableSourceMakesEarlierVariablesUnknown(t *testing.T) {
	source := newSource(files{
		"main.tf":          "variable \"a\" { default = 1 }\nvariable \"b\" {}\nprovider \"p\" {\na = var.a\nb = var.b\nc = 3\n}",
		"terraform.tfvars": `a = "hunter2`,
		"z.auto.tfvars":    "b = 2",
	})
	checkProvider(t, collectFacts(t, source, "config-unreadable"), settings{"b": "2", "c": "3"}, "a")
	source.Variables = []config.Variables{newVarFile("missing.tfvars")}
	checkProvider(t, collectFacts(t, source, "config-unreadable", "config-unreadable"), settings{"c": "3"}, "a", "b")
	source.Variables = []config.Variables{{Opaque: true}}
	checkProvider(t, collectFacts(t, source, "config-unreadable"), settings{"c": "3"}, "a", "b")
}

func TestEvaluationsOfOneTreeHaveIndependentVariables(t *testing.T) {
	tree, err := eval.Load(newSource(files{"env/prod.tfvars": `a = "given"`, "main.tf": `
		variable "a" { default = "default" }
		variable "b" { sensitive = true }`}))
	if err != nil {
		t.Fatal(err)
	}
	hidden := config.Variables{Name: "HCP", Values: map[string]config.Variable{"a": {Syntax: config.SyntaxHidden}}}
	for _, c := range []struct {
		sets          []config.Variables
		supply        eval.AssignmentStatus
		source, value string
	}{
		{nil, eval.Defaulted, "", `"default"`},
		{[]config.Variables{newVarFile("env/prod.tfvars")}, eval.Assigned, "env/prod.tfvars", `"given"`},
		{[]config.Variables{hidden}, eval.Unreadable, "HCP", "?"},
	} {
		e := tree.Evaluate(eval.Input{Variables: c.sets})
		a, b := e.EvaluateVariable("a"), e.EvaluateVariable("b")
		if a.Status != c.supply || a.Source != c.source || formatValue(&a.Value) != c.value || a.Sensitive {
			t.Errorf("got %+v, expected %+v", a, c)
		}
		if b.Status != eval.Missing || !b.Sensitive || e.EvaluateVariable("c") != nil {
			t.Errorf("got %+v", b)
		}
	}
}
