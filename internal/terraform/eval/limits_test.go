package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// buildLocalChain returns a locals block in which each local evaluates step, with @ replaced by the previous local.
func buildLocalChain(first, step string, length int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "locals {\nl0 = %s\n", first)
	for i := range length {
		fmt.Fprintf(&text, "l%d = %s\n", i+1, strings.ReplaceAll(step, "@", fmt.Sprint("local.l", i)))
	}
	fmt.Fprintf(&text, "x = local.l%d\n}\n", length)
	return text.String()
}

func TestExceededLimitAffectsOnlyOneArgument(t *testing.T) {
	local := func(expression string) string { return "locals { x = " + expression + " }\n" }
	const loop = "[for x in range(1000) : "
	for name, locals := range map[string]string{
		"strings":        buildLocalChain(`"ab"`, `"${@}${@}"`, 39),
		"linked strings": buildLocalChain(`a.stored.id`, `"${@}${@}"`, 39),
		"lists":          buildLocalChain(`["a"]`, `concat(@, @)`, 39),
		"flattened":      buildLocalChain(`["a"]`, `flatten([@, @])`, 39),
		"objects":        buildLocalChain(`1`, `{ a = @, b = @ }`, 39),
		"converted":      buildLocalChain(`1`, `tolist([@, @])`, 39),
		"chosen":         buildLocalChain(`1`, `true ? [@, @] : []`, 39),
		"documents":      buildLocalChain(`a.stored.id`, `jsonencode([@, @])`, 39),
		"numbers":        buildLocalChain(`3`, `@ * @`, 39),
		"long chain":     buildLocalChain(`1`, `@`, 20_000),
		"deep value":     buildLocalChain(`1`, `[@]`, 1000),
		"exponent":       local(`"a${1e999999}"`),
		"text exponent":  local(`"a${"1e99999999" + 1}"`),
		"loops":          local(loop + loop + loop + "1]]]"),
		"product":        local(`setproduct(range(1000), range(1000), range(1000))`),
		"width":          local(`format("%9999999999d", 1)`),
		"template":       local(`templatefile("self.tftpl", {})`),
		"count":          local(`module.m`) + "module \"m\" {\nsource = \"./m\"\ncount = 1e12\n}\n",
		"itself":         local(`module.m`) + "module \"m\" {\nsource = \"./m\"\nin = module.m\n}\n",
	} {
		t.Run(name, func(t *testing.T) {
			e := newEvaluation(t, newSource(files{
				"main.tf":    locals + "resource \"a\" \"stored\" {\nbig = local.x\nsmall = upper(\"a\")\n}",
				"self.tftpl": `${templatefile("self.tftpl", {})}${templatefile("self.tftpl", {})}`,
				"m/main.tf":  "variable \"in\" {}\noutput \"out\" { value = var.in }",
			}), eval.Input{State: parseState(t, `a.stored {"id":"id"}`)})
			arguments := e.EvaluateInstance(mustParseAddress(t, "a.stored")).Arguments
			exceededLimit := false
			arguments.FindMember("big").Walk(func(v *symbolic.Value) {
				exceededLimit = exceededLimit || v.Kind == symbolic.Unknown && strings.Contains(v.Text, "limit")
			})
			if !exceededLimit {
				t.Errorf("no limit was exceeded: %.200s", arguments.FindMember("big").Text)
			}
			checkEqual(t, "the next argument", formatValue(arguments.FindMember("small")), `"A"`)
			checkEqual(t, "pending", len(e.FindPendingChanges().Create), 0)
		})
	}
}

// buildSubnetFixture returns a configuration in which each instance indexes a collection of all subnets, and its state.
func buildSubnetFixture(count int) (contents files, state string) {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, "subnet.s[%d] {\"id\":\"s-%[1]d\",\"zone\":\"z\",\"tags\":{\"a\":\"b\"}}\n", i)
		fmt.Fprintf(&lines, "route.r[%d]\nmodule.m[\"s-%[1]d\"].host.h\n", i)
	}
	return files{
		"main.tf": fmt.Sprintf(`
			variable "on" { default = true }
			resource "subnet" "s" { count = %d }
			locals { ids = var.on ? subnet.s[*].id : [] }
			resource "route" "r" {
				count = length(subnet.s)
				a     = subnet.s[count.index].id
				b     = element(concat(subnet.s[*].id, [""]), count.index)
				c     = try(local.ids[count.index], null)
				d     = lookup({ for s in subnet.s : s.id => s }, "s-${count.index}").id
			}
			module "m" {
				source   = "./m"
				for_each = toset(local.ids)
				ids      = local.ids
				id       = each.value
			}`, count),
		"m/main.tf": `
			variable "ids" { type = list(string) }
			variable "id" {}
			resource "host" "h" {
				first = var.ids[0]
				own   = var.id
			}`,
	}, lines.String()
}

func TestThousandsOfInstancesStayWithinLimits(t *testing.T) {
	contents, lines := buildSubnetFixture(3000)
	state := parseState(t, lines)
	e := newEvaluation(t, newSource(contents), eval.Input{State: state})
	for _, o := range state.Objects {
		if got := formatWithOrigins(&e.EvaluateInstance(o.Addr).Arguments); strings.ContainsAny(got, `?"`) {
			t.Fatalf("%s is %s", o.Addr, got)
		}
	}
}

func BenchmarkEvaluateInstances(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(3*count), func(b *testing.B) {
			contents, lines := buildSubnetFixture(count)
			source, state := newSource(contents), parseState(b, lines)
			b.ReportAllocs()
			for b.Loop() {
				e := newEvaluation(b, source, eval.Input{State: state})
				e.FindPendingChanges()
				for _, o := range state.Objects {
					e.EvaluateInstance(o.Addr)
				}
			}
		})
	}
}
