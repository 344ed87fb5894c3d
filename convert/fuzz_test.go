package convert_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// expectValidResult fails the test unless the conversion produces a deployment that passes the integrity check, or a diagnostic.
func expectValidResult(t *testing.T, state []byte, opts convert.Options) {
	c := testkit.Convert(t, state, opts)
	if c.Checkpoint == nil && len(c.Report.Diagnostics) == 0 || opts.Base == nil && len(c.ListDiagnostics("integrity")) > 0 {
		t.Errorf("got %+v", c.Report)
	}
}

func FuzzState(f *testing.F) {
	for _, name := range []string{"dependencies", "deposed-only", "legacy-addresses", "every-problem"} {
		f.Add(testkit.ReadFile(f, "../golden/cases/"+name+"/terraform.tfstate"))
	}
	f.Fuzz(func(t *testing.T, state []byte) { expectValidResult(t, state, convert.Options{Partial: true}) })
}

func FuzzFlatAttributes(f *testing.F) {
	f.Add("id=sg-1\ningress.#=1\ningress.123.from_port=22\ningress.123.cidr_blocks.#=1\ningress.123.cidr_blocks.0=a\ntags.%=1\ntags.a.b=c")
	f.Add("tags=x\ntags.#=2\ningress.~1.self=true\n.=\ntimeouts.create=1m\nname.0.%=1")
	f.Fuzz(func(t *testing.T, lines string) {
		flat := map[string]string{}
		for line := range strings.SplitSeq(lines, "\n") {
			key, value, _ := strings.Cut(line, "=")
			flat[key] = value
		}
		text, _ := json.Marshal(flat)
		expectValidResult(t, []byte(`{"version":4,"resources":[{"mode":"managed","type":"aws_security_group","name":"x","provider":"provider.aws",`+
			`"instances":[{"attributes_flat":`+string(text)+`}]}]}`), convert.Options{})
	})
}

func FuzzNameMap(f *testing.F) {
	f.Add([]byte(`{"version":1,"resources":{"null_resource.a":{"name":"b","parent":"c","provider":"p"}},` +
		`"components":{"c":{"type":"a:b:C","parent":"module.m","inputs":{"x":1}},"module.m":{"name":"n"}},` +
		`"providers":{"p":{"configuration":"null","inputs":{}},"null":{"default":true}}}`))
	f.Add([]byte(`{"version":1,"resources":{"null_resource.a":{"parent":"null_resource.b"}},"providers":{"p":{"configuration":"null","default":true}}}`))
	state := testkit.EncodeState(
		testkit.Instance{Address: "null_resource.a"}, testkit.Instance{Address: "null_resource.a", Deposed: "1"},
		testkit.Instance{Address: "null_resource.b", Dependencies: []string{"null_resource.a"}}, testkit.Instance{Address: "module.m.null_resource.c"},
	)
	f.Fuzz(func(t *testing.T, nameMap []byte) { expectValidResult(t, state, convert.Options{NameMap: nameMap}) })
}

func FuzzBase(f *testing.F) {
	f.Add(testkit.ReadFile(f, "../golden/cases/base/base.json"))
	state := testkit.ReadFile(f, "../golden/cases/base/terraform.tfstate")
	f.Fuzz(func(t *testing.T, base []byte) {
		result, err := convert.Convert(t.Context(), state, convert.Options{Project: "p", Stack: "dev", Base: base})
		var out strings.Builder
		if err == nil && result.WriteCheckpoint(t.Context(), &out, convert.Secrets{Plaintext: true}) == nil && !json.Valid([]byte(out.String())) {
			t.Errorf("the checkpoint is not JSON:\n%s", &out)
		}
	})
}
