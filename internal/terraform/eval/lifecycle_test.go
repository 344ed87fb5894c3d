package eval_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

type lifecycles = map[string]symbolic.Lifecycle

func TestFactsIncludeLifecycleArguments(t *testing.T) {
	for text, expected := range map[string]symbolic.Lifecycle{
		"prevent_destroy = true":                             {PreventDestroy: true},
		`create_before_destroy = "true"`:                     {CreateBeforeDestroy: true},
		"destroy = false":                                    {SkipDestroy: true},
		"destroy = true":                                     {},
		"ignore_changes = all":                               {IgnoreAll: true},
		`ignore_changes = ["*"]`:                             {IgnoreAll: true},
		`ignore_changes = [tags["a.b"], tags.c, d[0].e.1.f]`: {IgnoreChanges: [][]string{{"tags", "a.b"}, {"tags", "c"}, {"d", "0", "e", "1", "f"}}},
		`ignore_changes = ["tags[\"a.b\"]", "d.0.e"]`:        {IgnoreChanges: [][]string{{"tags", "a.b"}, {"d", "0", "e"}}},
	} {
		source := newSource(files{"main.tf": "resource \"a_b\" \"c\" {\nlifecycle {\n" + text + "\n}\n}"})
		checkEqual(t, text, collectFacts(t, source).Resources, lifecycles{"a_b.c": expected})
	}
	for _, text := range []string{"prevent_destroy = var.unset", "ignore_changes = var.list", `ignore_changes = ["tags.%"]`, "ignore_changes = [a[*].b]"} {
		source := newSource(files{"main.tf": "resource \"a_b\" \"c\" {\nlifecycle {\n" + text + "\n}\n}"})
		checkEqual(t, text, collectFacts(t, source, "lifecycle-unevaluated a_b.c").Resources, lifecycles{"a_b.c": {}})
	}
}

func TestUnknownDestroyFlagSetsSkipDestroy(t *testing.T) {
	source := newSource(files{"main.tf": `resource "a_b" "c" {
		lifecycle { destroy = var.unset }
	}`})
	got := collectFacts(t, source, "lifecycle-unevaluated a_b.c")
	checkEqual(t, "resources", got.Resources, lifecycles{"a_b.c": {SkipDestroy: true}})
}

func TestRemovedBlocksMarkAddressesForgotten(t *testing.T) {
	source := newSource(files{
		"main.tf": `
			module "m" { source = "./m" }
			removed { from = a_b.bare }
			removed { from = resource.a_b.prefixed }
			removed { from = 5 }
			removed {
				from = module.gone
				lifecycle { destroy = false }
			}
			removed {
				from = a_b.destroyed
				lifecycle { destroy = true }
			}`,
		"m/main.tf.json": `{"removed":[{"from":"module.inner.a_b.c","lifecycle":{"destroy":false}}]}`,
	})
	forgotten := collectFacts(t, source, "config-unreadable").Forgotten
	expected := []string{"a_b.bare", "a_b.prefixed", "module.gone", "module.m.module.inner.a_b.c"}
	checkEqual(t, "forgotten", slices.Sorted(maps.Keys(forgotten)), expected)
}
