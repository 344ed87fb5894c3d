package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

func TestInstanceEvaluatesArgumentsAndMetaArguments(t *testing.T) {
	contents := files{"m/main.tf": "", "main.tf": `
		variable "unset" {}
		module "m" { source = "./m" }
		resource "a" "base" { count = 2 }
		resource "a" "b" {
			for_each   = { x = { ports = [1, 2] } }
			provider   = a.east
			depends_on = [a.base[0], module.m.out, ephemeral.x.y]
			name       = each.key
			nothing    = null
			broken     = { a = 1 }.b
			tags       = { known = 1, unknown = var.unset }
			rule { port = 0 }
			dynamic "rule" {
				for_each = each.value.ports
				content { port = rule.value }
			}
			dynamic "none" {
				for_each = []
				content {}
			}
			dynamic "vague" {
				for_each = var.unset
				content {}
			}
			_ { count = 3 }
			connection { host = self.name }
			provisioner "file" {}
			provisioner "local-exec" { when = destroy }
			lifecycle {
				prevent_destroy      = true
				replace_triggered_by = [a.base, a.base[1].id, a.base[5]]
			}
		}`}
	input := eval.Input{State: parseState(t, "a.base[0]\na.base[1] {\"id\":\"1\"}")}
	e := newEvaluation(t, newSource(contents), input)
	got := e.EvaluateInstance(mustParseAddress(t, `a.b["x"]`))
	checkEqual(t, "arguments", formatValue(&got.Arguments),
		`{broken:?,count:3,name:"x",none:null,nothing:null,rule:[{port:0},{port:1},{port:2}],tags:{known:1,unknown:?},vague:?}`)
	checkEqual(t, "variables", got.Arguments.FindMember("vague").Variables, []string{"unset"})
	checkEqual(t, "complete", got.Complete, true)
	checkEqual(t, "lifecycle", got.Lifecycle, symbolic.Lifecycle{PreventDestroy: true})
	checkEqual(t, "provisioners", got.Provisioners, []eval.Provisioner{{Type: "file"}, {Type: "local-exec", AtDestroy: true}})
	var triggers []string
	for _, link := range got.Triggers {
		triggers = append(triggers, formatLink(link))
	}
	checkEqual(t, "triggers", fmt.Sprint(triggers, got.UnknownTriggers), "[a.base[0] a.base[1] a.base[1].id] 1")

	stale := e.EvaluateInstance(mustParseAddress(t, `a.b["gone"]`)).Arguments
	checkEqual(t, "key present only in the state", formatValue(stale.FindMember("name"))+formatValue(stale.FindMember("rule")), `"gone"?`)
	checkEqual(t, "no block", e.EvaluateInstance(mustParseAddress(t, `module.m.a.b`)), nil)

	contents["override.tf"] = "{"
	got = newEvaluation(t, newSource(contents), input).EvaluateInstance(mustParseAddress(t, `a.b["x"]`))
	checkEqual(t, "with an invalid override file", fmt.Sprint(got.Complete, formatValue(got.Arguments.FindMember("name"))), "false?")
}

func TestJSONBlocksMatchStoredStructure(t *testing.T) {
	source := newSource(files{"main.tf.json": `{"resource": {"a": {"b": {
		"//": "comment", "depends_on": ["a.c"], "tags": {"k": "${1 + 1}"},
		"disk": {"//": "comment", "key": {"id": "k"}},
		"outer": {"dynamic": {"inner": {"for_each": "${[1]}", "iterator": "i", "content": {"n": "${i.value}"}}}}
	}, "c": {}}}}`})
	state := parseState(t, `a.b {"tags":{},"disk":[{"key":[]}],"outer":[]}`)
	got := newEvaluation(t, source, eval.Input{State: state}).EvaluateInstance(mustParseAddress(t, "a.b"))
	checkEqual(t, "arguments", formatValue(&got.Arguments), `{disk:[{key:[{id:"k"}]}],outer:[{inner:[{n:1}]}],tags:{k:2}}`)
}

func TestMovedBlocksRewriteAddresses(t *testing.T) {
	moved := func(pairs ...string) (text string) {
		for _, pair := range pairs {
			from, to, _ := strings.Cut(pair, " ")
			text += fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", from, to)
		}
		return text
	}
	source := newSource(files{
		"main.tf": moved("a.second a.third", "a.first a.second", "a.list a.counted", `a.keyed[1] a.keyed["x"]`, "a.blocked a.taken",
			"module.old module.m", `module.single module.m["s"]`, `a.outer module.m["in"].a.new`, "b.other a.retyped") + `
			resource "a" "third" {}
			resource "a" "taken" {}
			resource "a" "retyped" {}
			resource "a" "lost" {}
			resource "a" "counted" { count = 2 }
			resource "a" "gained" { count = 1 }
			resource "a" "keyed" { for_each = { x = 1 } }
			module "m" {
				source   = "./m"
				for_each = toset(["k", "s", "in"])
			}
			output "x" { value = [a.third.id, a.gained[0].id, module.m["k"].id] }`,
		"m/main.tf": moved("a.old a.new") + "resource \"a\" \"new\" {}\noutput \"id\" { value = a.new.id }",
	})
	expected := map[string]string{
		"a.first": "a.third", "a.list[1]": "a.counted[1]", "a.keyed[1]": `a.keyed["x"]`, "a.gained": "a.gained[0]", "a.lost[0]": "a.lost",
		`module.old["k"].a.old`: `module.m["k"].a.new`, "module.single.a.new": `module.m["s"].a.new`, "a.outer": `module.m["in"].a.new`,
		"a.taken": "a.taken", "a.blocked": "", "b.other": "",
	}
	var lines string
	for from := range expected {
		lines += from + ` {"id":"x"}` + "\n"
	}
	e := newEvaluation(t, source, eval.Input{State: parseState(t, lines)})
	for from, to := range expected {
		got := ""
		if instance := e.EvaluateInstance(mustParseAddress(t, from)); instance != nil {
			got = instance.Address.String()
		}
		checkEqual(t, from, got, to)
	}
	checkEqual(t, "links", formatWithOrigins(e.EvaluateOutput("x")), `[a.first.id,a.gained.id,module.old["k"].a.old.id]`)
	checkEqual(t, "pending", fmt.Sprint(*e.FindPendingChanges()), "{[{a.counted[0] []}] [{a.blocked []}]}")
}

func TestEvaluationReportsPendingChangesAndDeclarations(t *testing.T) {
	contents := files{"m/main.tf": `resource "a" "b" {}`, "main.tf": `
		variable "n" { default = 1 }
		variable "unset" {}
		resource "a" "new" {}
		resource "a" "counted" { count = var.n }
		resource "a" "vague" { count = var.unset }
		resource "a" "disabled" {
			lifecycle { enabled = false }
		}
		data "a" "unread" {}
		ephemeral "a" "e" {}
		module "m" {
			source = "./m"
			count  = var.n
		}
		module "missing" { source = "./missing" }`}
	input := eval.Input{State: parseState(t, `
		a.counted[0]
		a.counted[1]
		a.vague[3]
		a.gone
		data.a.gone
		module.m[1].a.b
		module.missing.a.b`)}
	e := newEvaluation(t, newSource(contents), input)
	checkEqual(t, "create", fmt.Sprint(e.FindPendingChanges().Create), "[{a.new []} {module.m[0].a.b [n]}]")
	checkEqual(t, "destroy", fmt.Sprint(e.FindPendingChanges().Destroy), "[{a.counted[1] [n]} {a.gone []} {module.m[1].a.b [n]}]")
	for at, expected := range map[string]eval.Declaration{
		"a.new": eval.Declared, "data.a.unread": eval.Declared, "a.gone": eval.Undeclared, "ephemeral.a.e": eval.Ephemeral,
		"a.vague": eval.Optional, "a.disabled": eval.Optional, "module.m.a.b": eval.Optional,
	} {
		checkEqual(t, at, e.LookupDeclaration(at), expected)
	}

	contents["broken.tf"] = "{"
	destroyed := newEvaluation(t, newSource(contents), input).FindPendingChanges().Destroy
	checkEqual(t, "with an invalid file", fmt.Sprint(destroyed), "[{a.counted[1] [n]} {module.m[1].a.b [n]}]")
	checkEqual(t, "without a state", *newEvaluation(t, newSource(contents), eval.Input{}).FindPendingChanges(), eval.PendingChanges{})
}
