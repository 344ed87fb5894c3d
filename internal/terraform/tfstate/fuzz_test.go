package tfstate_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

func FuzzRead(f *testing.F) {
	for _, name := range []string{"tofu/terraform.tfstate", "tofu/show.json", "tofu/encrypted.tfstate", "terraform011/terraform.tfstate"} {
		f.Add(testkit.ReadFile(f, "testdata/"+name))
	}
	for _, c := range rejectionCases {
		if len(c.input) < 1000 {
			f.Add([]byte(c.input))
		}
	}
	f.Fuzz(checkStateInvariants)
}

// FuzzInstance mutates only the members of one instance, in each format.
func FuzzInstance(f *testing.F) {
	f.Add(`"index_key":"a","attributes":{"id":"1"},"sensitive_attributes":[[{"type":"index","value":{"value":0}}]],"depends_on":["a_b.d"]`)
	f.Add(`"provider":"a.x","primary":{"id":"1","meta":{"schema_version":"1","k":{}}},"deposed":[null,{"id":"2"}],"depends_on":["data.a.b.*"]`)
	f.Add(`"index":0,"provider_name":"x/a","values":{"id":"1"},"sensitive_values":{"a":[false,{"b":true}]},"tainted":true`)
	f.Fuzz(func(t *testing.T, members string) {
		checkStateInvariants(t, []byte(buildStateV4("{"+members+"}")))
		checkStateInvariants(t, []byte(buildStateV3(`"root","m"`, `"a_b.c":{`+members+"}")))
		checkStateInvariants(t, []byte(buildShowOutput(`{"mode":"managed","type":"a_b","name":"c",`+members+"}")))
	})
}

// checkStateInvariants checks the invariants of any state that Read accepts.
func checkStateInvariants(t *testing.T, data []byte) {
	state, diags := tfstate.Read(data, "")
	if diags.FirstError() != nil {
		return
	}
	if lineage, serial, err := tfstate.ReadLineageAndSerial(data, ""); err != nil || lineage != state.Lineage || serial != state.Serial {
		t.Errorf("ReadLineageAndSerial returned %q, %d, %v; Read returned %q, %d", lineage, serial, err, state.Lineage, state.Serial)
	}
	for _, o := range state.Objects {
		attributes := jsontext.Value(o.Attributes)
		if o.Provider == nil || o.SchemaVersion < 0 || attributes != nil && (attributes.Kind() != '{' || !attributes.IsValid()) {
			t.Errorf("%s is incomplete: %+v", o.Addr, o)
		}
		if _, err := addr.ParseModule(o.Addr.Module.String()); err != nil {
			t.Error(err)
		}
	}
}
