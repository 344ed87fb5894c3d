package eval_test

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

const declarations = `
variable "unset" {}
variable "env" { default = "dev" }
variable "on" { default = true }
variable "tags" { default = { team = "a" } }
variable "token" {
  default   = "hunter2"
  sensitive = true
}
variable "session" {
  default   = "hunter2"
  ephemeral = true
}
variable "zones" {
  type    = set(string)
  default = ["b", 1]
}
variable "role" {
  type    = object({ arn = string, duration = optional(number, 60), rules = optional(list(object({ on = optional(bool, true) })), [{}]) })
  default = { arn = "a" }
}
variable "legacy" {
  type    = "list"
  default = ["a", 1]
}
locals {
  regions = { prod = "eu-west-1", live = data.absent.here.name }
  ping    = local.pong
  pong    = local.ping
  broken  = {}.missing
}
resource "vpc" "main" {}
resource "net" "n" { count = 2 }
resource "net" "none" { count = 0 }
resource "net" "new" { count = 1 }
resource "net" "vague" { count = var.unset }
resource "net" "keyed" { for_each = var.unset }
ephemeral "random_password" "p" {}
data "absent" "here" {}
data "zones" "z" {}
data "terraform_remote_state" "r" {}
data "tfe_outputs" "o" {}
data "policy" "inner" {
  statement { resources = [net.n[0].id] }
}
data "policy" "p" {
  source = [data.policy.inner.json]
  statement {
    actions   = ["get"]
    resources = ["${vpc.main.id}/*", vpc.main.password]
  }
}
module "m" {
  source = "./m"
  in     = { id = vpc.main.id, port = vpc.main.port, ids = [net.n[1].id, net.n[0].id] }
  back   = module.m.id
}
module "each" {
  source   = "./m"
  for_each = { for n in net.n : n.id => n }
  in       = { id = each.key, ids = [each.value.id] }
}
module "vague" {
  source = "./m"
  count  = var.unset
}
`

const childModule = `
variable "in" { type = object({ id = string, port = optional(string), ids = set(string) }) }
variable "back" { default = null }
output "id" { value = var.in.id }
output "in" { value = var.in }
output "back" { value = var.back }
output "path" { value = path.module }
output "secret" {
  value     = "x"
  sensitive = true
}
`

const storedState = `
vpc.main {"id":"vpc-1","port":80,"password":"p\"w","tags":{"a":"b"},"ids":["x","y"],"list":["x","y"],"none":null}
net.n[0] {"id":"n-0"}
net.n[1] {"id":"n-1"}
net.keyed["a"] {"id":"k-a"}
data.zones.z {"sorted":["a","b"],"unsorted":["b","a"],"tags":{"k":"v"},"rule":[{"type":"string","value":"v"}]}
data.terraform_remote_state.r {"outputs":{"value":{"ids":["a"],"d":"x"},"type":["object",{"ids":["set","string"],"d":"string"}]},` +
	`"defaults":{"value":{"d":"x"},"type":["object",{"d":"string"}]}}
data.tfe_outputs.o {"values":{"value":{"a":"x"},"type":["object",{"a":"string"}]}}
data.policy.inner {"json":"{\"Resource\": \"n-0\"}"}
data.policy.p {"json":"{\"Version\": \"1\", \"Action\": \"get\", \"Resource\": [\"n-0\", \"vpc-1/*\", \"p\\\"w\"]}"}
`

func getResourceType(_ addr.Provider, resourceType string) cty.Type {
	if resourceType != "vpc" {
		return cty.NilType
	}
	return cty.Object(map[string]cty.Type{"tags": cty.Map(cty.String), "ids": cty.Set(cty.String), "list": cty.List(cty.String)})
}

func evaluateExpression(t testing.TB, expression string) *symbolic.Value {
	t.Helper()
	source := newSource(files{
		"main.tf": declarations, "m/main.tf": childModule, "output.tf": "output \"x\" {\nvalue = " + expression + "\n}",
		"hello.tftpl": "%{ for n in names }<${n}>%{ endfor }", "text.txt": "text", "self.tftpl": `${templatefile("self.tftpl", {})}`,
	})
	documents := func(addr.Provider, string) []string { return []string{"json"} }
	v := newEvaluation(t, source, eval.Input{State: parseState(t, storedState), GetResourceType: getResourceType, ListDocumentAttributes: documents}).EvaluateOutput("x")
	if v == nil {
		t.Fatalf("%s does not parse", expression)
	}
	return v
}

var valueCases = map[string]string{
	`local.regions[terraform.workspace]`:                `"eu-west-1"`,
	`[path.root, path.module, path.cwd, module.m.path]`: `[".",".","/work/root","m"]`,
	`var.zones`:        `["1","b"]`,
	`var.role`:         `{arn:"a",duration:60,rules:[{on:true}]}`,
	`var.legacy`:       `["a","1"]`,
	`9007199254740993`: `9007199254740993`,
	`{ for k, z in var.zones : k => upper(z) }`:          `{1:"1",b:"B"}`,
	`{ for i, z in ["a", "b", "a"] : z => i... }`:        `{a:[0,2],b:[1]}`,
	`merge({ a = 1 }, null, { b = null })`:               `{a:1,b:null}`,
	`merge([{ a = 1 }, { a = 2 }]...)`:                   `{a:2}`,
	`coalesce("", null, 2)`:                              `"2"`,
	`lookup(tomap({ a = "x" }), "b", 1)`:                 `"1"`,
	`true ? [1] : ["a", "b"]`:                            `["1"]`,
	`true ? { a = 1 } : { a = "${net.none[0].id}/x" }`:   `{a:"1"}`,
	`true ? { a = 1, b = "x" } : {}`:                     `{a:"1",b:"x"}`,
	`true ? ["b", "a"] : var.zones`:                      `["a","b"]`,
	`true ? "taken" : data.absent.here.x`:                `"taken"`,
	`false && var.unset`:                                 `false`,
	`try(var.role.missing, tonumber("x"), "fallback")`:   `"fallback"`,
	`templatefile("hello.tftpl", { names = ["a", 1] })`:  `"<a><1>"`,
	`try(templatefile("hello.tftpl", {}), "fallback")`:   `"fallback"`,
	`file("${path.module}/text.txt")`:                    `"text"`,
	`[module.m.back, keys(module.each)]`:                 `["vpc-1",["n-0","n-1"]]`,
	`[net.n[*].id, net.none[*].id, net.vague[*].id]`:     `[["n-0","n-1"],[],[]]`,
	`[net.keyed["a"].id, try(net.none[0].id, "none")]`:   `["k-a","none"]`,
	`[try(vpc.main.tags.x, 1), try(vpc.main.ids[0], 2)]`: `[1,2]`,
	`[for k, v in vpc.main.ids : k]`:                     `["x","y"]`,
	`[for k, v in vpc.main.list : k]`:                    `[0,1]`,
	`[for k, v in data.zones.z.unsorted : k]`:            `[0,1]`,
	`[data.zones.z.sorted[0], data.zones.z.rule]`:        `["a",[{type:"string",value:"v"}]]`,
	`lookup(data.zones.z.tags, "x", "none")`:             `"none"`,
	`try(data.terraform_remote_state.r.outputs.x, 1)`:    `1`,

	`["Bearer ${var.token}", length(var.token), var.session]`:             `["Bearer hunter2"!,7!,"hunter2"!]`,
	`[nonsensitive(var.token), issensitive(var.token), issensitive("a")]`: `["hunter2",true,false]`,
	`merge({ a = 1 }, sensitive({ b = 2 })).b`:                            `2!`,
	`[module.m.secret, data.tfe_outputs.o.values.a, vpc.main.password]`:   `["x"!,"x"!,"p\"w"!]`,
	`ephemeralasnull({ a = var.session, b = 1 })`:                         `{a:null,b:1}`,
	`ephemeral.random_password.p.result`:                                  `?!`,

	`local.regions`:                          `{live:?,prod:"eu-west-1"}`,
	`try(local.regions, {})`:                 `{live:?,prod:"eu-west-1"}`,
	`merge(local.regions, { a = 1 }).a`:      `1`,
	`[for k, v in data.zones.z.sorted : k]`:  `[?,?]`,
	`[var.unset, var.undeclared, nowhere.x]`: `[?,?,?]`,
	`[local.ping, timestamp(), 1 / 0]`:       `[?,?,?]`,
}

func TestExpressionsEvaluateToExpectedValues(t *testing.T) {
	for expression, expected := range valueCases {
		checkEqual(t, expression, formatValue(evaluateExpression(t, expression)), expected)
	}
}

func TestUnknownValuesDoNotSelectFallback(t *testing.T) {
	for _, expression := range []string{
		`var.unset ? 1 : 1`, `coalesce(var.unset, "guess")`, `lookup(local.regions, "live", "guess")`, `can(var.unset.x)`,
		`try(file("missing.txt"), "guess")`, `try(templatefile("self.tftpl", {}), "guess")`, `try(provider::a::b(1), "guess")`,
		`try(local.broken, "guess")`, `try(module.nowhere.id, "guess")`, `try(module.vague[0].id, "guess")`,
		`try(net.new[0].id, "guess")`, `try(vpc.main.newer, "guess")`, `lookup(vpc.main, "newer", "guess")`,
		`try(data.zones.z.rule[0].type, "guess")`, `try(merge(vpc.main, {}).newer, "guess")`, `try([var.unset.x], "guess")`,
		`true ? ["b", "a"] : data.zones.z.sorted`, `data.zones.z.sorted == toset(["a", "b"])`, `length(toset([var.unset, "a"]))`,
		`[for k, v in (true ? var.zones : data.zones.z.sorted) : k][0]`,
		`[for x in [1] : x if var.unset]`, `{ (var.unset) = 1 }`, `tonumber(var.token)`, `{ a = 1 }[var.token]`,
	} {
		if v := evaluateExpression(t, expression); v.Kind != symbolic.Unknown || v.Text == "" || strings.Contains(v.Text, secret) {
			t.Errorf("%s is %s (%s)", expression, formatValue(v), v.Text)
		}
	}
}

var originCases = map[string]string{
	`"${vpc.main.id}"`:                                                `vpc.main.id`,
	`"a${"b${vpc.main.id}"}:${vpc.main.port}"`:                        `T("ab" vpc.main.id ":" vpc.main.port)`,
	`"${var.env}-${upper(var.env)}-${upper(vpc.main.id)}"`:            `T(var.env "-DEV-" D(vpc.main.id))`,
	`vpc.main.id != "" ? "vpc-1" : vpc.main.id`:                       `"vpc-1"`,
	`{ vpc-1 = "x" }[vpc.main.id]`:                                    `"x"`,
	`merge(var.tags, { a = vpc.main.id }, vpc.main.tags)`:             `{a:vpc.main.tags.a,team:var.tags.team}`,
	`lookup({ a = 1 }, "b", vpc.main.id)`:                             `vpc.main.id`,
	`lookup(vpc.main.tags, "b", vpc.main.id)`:                         `vpc.main.id`,
	`try(net.none[0].id, element(net.n[*].id, 3))`:                    `net.n[1].id`,
	`compact(flatten([net.n[*].id, [["", vpc.main.none, "x"]]]))`:     `[net.n[0].id,net.n[1].id,"x"]`,
	`distinct(concat([vpc.main.id], ["vpc-1", "x"]))`:                 `[vpc.main.id,"x"]`,
	`toset([vpc.main.id, "a", net.n[0].id])`:                          `["a",net.n[0].id,vpc.main.id]`,
	`setunion([vpc.main.id], ["a"])`:                                  `["a",vpc.main.id]`,
	`coalesce(vpc.main.none, "", vpc.main.id)`:                        `vpc.main.id`,
	`one(coalescelist(net.none[*].id, slice(net.n[*].id, 1, 2)))`:     `net.n[1].id`,
	`values(zipmap(["b", "a"], net.n[*].id))`:                         `[net.n[1].id,net.n[0].id]`,
	`[vpc.main.ids, vpc.main.list[1]]`:                                `[[vpc.main.ids.0~,vpc.main.ids.1~],vpc.main.list.1]`,
	`module.m.in`:                                                     `{id:vpc.main.id,ids:[net.n[0].id,net.n[1].id],port:T(vpc.main.port)}`,
	`module.each["n-1"].in`:                                           `{id:net.n[1].id,ids:[net.n[1].id],port:null}`,
	`format("%s:%d %% %05[2]d", vpc.main.id, vpc.main.port)`:          `T(vpc.main.id ":" vpc.main.port " % " D(vpc.main.port))`,
	`formatlist("%s/*", net.n[*].id)`:                                 `[T(net.n[0].id "/*"),T(net.n[1].id "/*")]`,
	`join(",", net.n[*].id)`:                                          `T(net.n[0].id "," net.n[1].id)`,
	`join("", slice(net.n[*].id, 0, 1))`:                              `net.n[0].id`,
	`base64encode(jsonencode({ a = [vpc.main.password], b = 1 }))`:    `B64(JSON({a:[vpc.main.password!],b:1})!)!`,
	`replace("a_X_b", "_X_", vpc.main.id)`:                            `T("a" vpc.main.id "b")`,
	`replace("${net.n[0].id}/_X_", "_X_", vpc.main.id)`:               `T(net.n[0].id "/" vpc.main.id)`,
	`replace(jsonencode(["_X_/*", net.n[0].id]), "_X_", vpc.main.id)`: `JSON([T(vpc.main.id "/*"),net.n[0].id])`,
	`replace(vpc.main.id, "absent", "")`:                              `D(vpc.main.id)`,
	`replace("a${vpc.main.id}", "-", "_")`:                            `D(vpc.main.id)`,
	`jsonencode({ (vpc.main.id) = 1 })`:                               `D(vpc.main.id)`,
	`templatefile("hello.tftpl", { names = net.n[*].id })`:            `T("<" net.n[0].id "><" net.n[1].id ">")`,
	`split("-", "${vpc.main.id}${net.n[0].id}")[0]`:                   `D(vpc.main.id net.n[0].id)`,
	`[vpc.main.port + 1, length(vpc.main.ids), length(net.n)]`:        `[D(vpc.main.port),D(vpc.main.ids),2]`,
	`[for k, v in vpc.main.tags : k]`:                                 `[D(vpc.main.tags)]`,
	`data.terraform_remote_state.r.outputs`: `{d:D(data.terraform_remote_state.r.outputs.d),` +
		`ids:[data.terraform_remote_state.r.outputs.ids.0~]}`,
	`data.policy.p.json`: `JSON({Action:"get",Resource:[net.n[0].id,T(vpc.main.id "/*"),vpc.main.password!],Version:"1"})!`,
}

func TestExpressionsHaveExpectedOrigins(t *testing.T) {
	for expression, expected := range originCases {
		checkEqual(t, expression, formatWithOrigins(evaluateExpression(t, expression)), expected)
	}
	checkEqual(t, "origin of an unchanged list", formatOrigin(evaluateExpression(t, `tolist(vpc.main.list)`).Origin), "vpc.main.list")
	checkEqual(t, "origin of a reversed list", evaluateExpression(t, `reverse(vpc.main.list)`).Origin, nil)
}

func TestValuesListVariableDependencies(t *testing.T) {
	for expression, expected := range map[string]string{
		`"${var.env}-${var.unset}"`:              "env unset",
		`var.on ? "a" : var.env`:                 "on",
		`(var.on ? { a = 1 } : {}).a`:            "on",
		`try(var.tags.owner, "x")`:               "tags",
		`lookup(var.tags, "owner", "x")`:         "tags",
		`merge({ a = 1 }, var.tags).a`:           "tags",
		`{ a = var.env, b = 1 }.b`:               "",
		`[for x in [1] : x if var.on]`:           "on",
		`coalesce(var.env == "x" ? 1 : null, 2)`: "env",
		`cidrsubnet(var.unset, 1, 1)`:            "unset",
		`net.keyed["a"].id`:                      "",
	} {
		checkEqual(t, expression, strings.Join(evaluateExpression(t, expression).Variables, " "), expected)
	}
}

func FuzzEvaluate(f *testing.F) {
	for _, table := range []map[string]string{valueCases, originCases} {
		for expression := range table {
			f.Add("output \"x\" {\nvalue = "+expression+"\n}", `{"provider":{"p":{"a":"${upper(\"a\")}"}}}`)
		}
	}
	f.Fuzz(func(t *testing.T, native, json string) {
		source := newSource(files{"a.tf": declarations, "m/main.tf": childModule, "b.tf": native, "c.tf.json": json})
		state := parseState(t, storedState)
		e := newEvaluation(t, source, eval.Input{State: state, GetResourceType: getResourceType})
		for _, o := range state.Objects {
			e.EvaluateInstance(o.Addr)
		}
		if e.CollectFacts() == nil || e.FindPendingChanges() == nil {
			t.Fatal("invalid file content must produce only warnings")
		}
		if v := e.EvaluateOutput("x"); v != nil {
			v.Walk(func(leaf *symbolic.Value) { checkOrigin(t, leaf) })
		}
	})
}
