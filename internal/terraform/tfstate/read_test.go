package tfstate_test

import (
	"bytes"
	"compress/gzip"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

const passphrase = "correct horse battery staple"

var tofuSummary = []string{
	"random_string.server by random v2 tainted",
	"random_string.server by random v2 deposed 43cd5166",
	`module.child["a.b"].terraform_data.first[0] by terraform v0`,
	`module.child["a.b"].terraform_data.second by terraform v0 after [module.child.terraform_data.first]`,
	"output big = 9007199254740993, sensitive false",
	`output hidden = "\u003cnot-a-real-secret\u003e", sensitive true`,
}

func TestAllOpenTofuFormatsParseToSameState(t *testing.T) {
	plaintext, _ := mustRead(t, testkit.ReadFile(t, "testdata/tofu/terraform.tfstate"), "")
	for name, warnings := range map[string][]string{
		"terraform.tfstate": nil, "encrypted.tfstate": nil, "encrypted-sha256.tfstate": nil, "show.json": {"show-json"},
	} {
		t.Run(name, func(t *testing.T) {
			state, codes := mustRead(t, testkit.ReadFile(t, "testdata/tofu/"+name), passphrase)
			testkit.ExpectEqual(t, "warnings", codes, warnings)
			testkit.ExpectEqual(t, "state", summarizeState(state), tofuSummary)
			testkit.ExpectEqual(t, "untyped dynamics", state.UntypedDynamics, name == "show.json")
			server, first := state.Objects[0], state.Objects[2]
			testkit.ExpectEqual(t, "attributes", string(server.Attributes), string(plaintext.Objects[0].Attributes))
			testkit.ExpectEqual(t, "marks", []bool{
				server.Sensitive.GetChild("keepers").GetChild("hidden").IsFullyMarked(), server.Sensitive.GetChild("keepers").GetChild("generation") == nil,
				first.Sensitive.GetChild("input").GetChild("1").IsFullyMarked(), first.Sensitive.GetChild("input").GetChild("0") == nil, state.Objects[3].Sensitive == nil,
			}, []bool{true, true, true, true, true})
			if !bytes.Contains(first.Attributes, []byte("9007199254740993")) {
				t.Errorf("a large number was rounded: %s", first.Attributes)
			}
		})
	}
}

func TestReadParsesTerraform011State(t *testing.T) {
	state, codes := mustRead(t, testkit.ReadFile(t, "testdata/terraform011/terraform.tfstate"), "")
	testkit.ExpectEqual(t, "warnings", codes, nil)
	testkit.ExpectEqual(t, "version", state.TerraformVersion, "0.11.14")
	testkit.ExpectEqual(t, "state", summarizeState(state), []string{
		"data.null_data_source.facts by null v0",
		"null_resource.all by null v0 after [data.null_data_source.facts module.child random_pet.name]",
		"null_resource.server by null v0 tainted",
		"null_resource.server by null v0 deposed 00000001",
		"random_pet.name[0] by random v0",
		"random_pet.name[1] by random v0",
		"random_string.code by random.spare v1",
		"module.child.null_resource.user by null v0 after [module.child.random_integer.port]",
		"module.child.random_integer.port by random v0",
		`output code = "shaDqG", sensitive true`,
		`output names = ["desired-mallard","magical-lobster"], sensitive false`,
		`output sizes = {"small":"1"}, sensitive false`,
	})
	testkit.ExpectEqual(t, "attributes", state.Objects[4].Flat,
		map[string]string{"id": "desired-mallard", "keepers.%": "1", "keepers.a.b": "dotted", "length": "2", "separator": "-"})
}

func TestReadHandlesFormatEdgeCases(t *testing.T) {
	for name, c := range map[string]struct {
		input              string
		expected, warnings []string
	}{
		"4: instance fields are reset between resources": {
			input: `{"version":4,"resources":[
				{"module":"module.m","mode":"managed","type":"a_b","name":"c","provider":"provider.a","instances":[
					{"index_key":"k","status":"tainted","schema_version":3,"attributes":{},"private":"e30=","depends_on":["a_b.e"]}]},
				{"mode":"managed","type":"a_b","name":"d","provider":"provider.a","instances":[{"attributes":{}}]},
				{"mode":"managed","type":"a_b","name":"none","provider":"provider.a"}]}`,
			expected: []string{`module.m.a_b.c["k"] by a v3 tainted private {} after [module.m.a_b.e]`, "a_b.d by a v0"},
		},
		"4: sorted keys": {
			input:    `{"resources":[{"instances":[{"attributes":{}}],"mode":"managed","name":"c","provider":"provider.a","type":"a_b"}],"version":4}`,
			expected: []string{"a_b.c by a v0"},
		},
		"4: nulls": {input: `{"version":4,"serial":null,"outputs":null,"resources":null}`},
		"4: a provider for each instance": {
			input:    buildStateV4(`{"provider":"provider[\"x/a\"].by_region[\"eu\"]","attributes_flat":{"id":"1"}}`),
			expected: []string{`a_b.c by a.by_region["eu"] v0`},
		},
		"3: meta": {
			input:    buildStateV3(`"root"`, `"a_b.c":{"primary":{"id":"1","meta":{"z":"","schema_version":2,"timeouts":{"create": 9007199254740993}}}}`),
			expected: []string{`a_b.c by a v2 private {"timeouts":{"create":9007199254740993},"z":""}`},
		},
		"3: references": {
			input: buildStateV3(`"root","m","n"`, `"a_b.c.10":{"provider":"module.m.provider.a.x","primary":{"id":"1"},
				"depends_on":["local.x","a_b.d.0","a_b.d.*","data.a_b.e.*","module.o.out"]}`),
			expected: []string{"module.m.module.n.a_b.c[10] by module.m.a.x v0 after [module.m.module.n.a_b.d module.m.module.n.data.a_b.e module.m.module.n.module.o]"},
		},
		"3: deposed only, and an object without an ID": {
			input:    buildStateV3(`"root"`, `"a_b.c":{"primary":null,"deposed":[{"id":"1"},{"id":"2"}]},"a_b.gone":{"primary":{"id":""}}`),
			expected: []string{"a_b.c by a v0 deposed 00000001", "a_b.c by a v0 deposed 00000002"},
		},
		"3: an alias before 0.11": {
			input:    buildStateV3(`"root","m"`, `"a_b.c":{"provider":"a.east","primary":{"id":"1"}}`),
			expected: []string{"module.m.a_b.c by a.east v0"},
			warnings: []string{"provider-assumed"},
		},
		"3: a state that specifies its backend": {
			input:    `{"version":3,"backend":{"type":"s3"},"modules":[{"path":["root"],"resources":{"a_b.c":{"primary":{"id":"1"}}}}]}`,
			expected: []string{"a_b.c by a v0"},
			warnings: []string{"cached-state"},
		},
		"show: empty": {input: `{"format_version":"1.0"}`},
		"show: Terraform 0.12": {
			input: `{"format_version":"0.1","values":{"root_module":{"child_modules":[{"address":"module.m","resources":[
				{"address":"a_b.c","mode":"managed","type":"a_b","name":"c","index":"0","provider_name":"a.east","values":{}}]}]}}}`,
			expected: []string{`module.m.a_b.c["0"] by a.east v0`},
			warnings: []string{"show-json"},
		},
		"show: an output with a malformed type": {
			input:    `{"format_version":"1.0","values":{"outputs":{"o":{"value":1,"type":["object",{},["x"]]}}}}`,
			expected: []string{"output o = 1, sensitive false"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			state, codes := mustRead(t, []byte(c.input), "")
			testkit.ExpectEqual(t, "state", summarizeState(state), c.expected)
			testkit.ExpectEqual(t, "warnings", codes, c.warnings)
		})
	}
}

func TestShowOutputAttributesMatchState(t *testing.T) {
	attributes := func(name string) map[string]string {
		state, _ := mustRead(t, testkit.ReadFile(t, "../../../golden/estates/vpn/"+name), "")
		found := map[string]string{}
		for _, o := range state.Objects {
			found[o.Addr.String()] = string(o.Attributes)
		}
		testkit.ExpectEqual(t, "instances of "+name, len(found), 19)
		return found
	}
	testkit.ExpectEqual(t, "attributes", attributes("show.json"), attributes("terraform.tfstate"))
}

func TestReadDecodesBOMUTF16AndGzip(t *testing.T) {
	plaintext := testkit.ReadFile(t, "testdata/tofu/terraform.tfstate")
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	if _, err := w.Write(plaintext); err != nil || w.Close() != nil {
		t.Fatal("gzip failed")
	}
	for name, data := range map[string][]byte{
		"BOM and CRLF": slices.Concat([]byte("\xef\xbb\xbf"), bytes.ReplaceAll(plaintext, []byte(`,"`), []byte(",\r\n\"")), []byte("\r\n")),
		"UTF-16":       encodeUTF16(t, string(plaintext)),
		"gzip":         zipped.Bytes(),
	} {
		state, codes := mustRead(t, data, "")
		testkit.ExpectEqual(t, name, summarizeState(state), tofuSummary)
		testkit.ExpectEqual(t, name+" warnings", codes, nil)
	}
	_, codes := mustRead(t, encodeUTF16(t, buildStateV4(`{"attributes":{"name":"Z├╝rich"}}`)), "")
	testkit.ExpectEqual(t, "warnings of text that PowerShell may have corrupted", codes, []string{"redirected-text"})
}

func encodeUTF16(t *testing.T, text string) []byte {
	data, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestReadLineageAndSerialMatchesRead(t *testing.T) {
	for _, name := range []string{"tofu/terraform.tfstate", "tofu/encrypted-sha256.tfstate", "tofu/show.json", "terraform011/terraform.tfstate"} {
		data := testkit.ReadFile(t, "testdata/"+name)
		state, _ := mustRead(t, data, passphrase)
		lineage, serial, err := tfstate.ReadLineageAndSerial(data, "")
		if err != nil || lineage != state.Lineage || serial != state.Serial || (serial == 0) != state.UntypedDynamics {
			t.Errorf("%s: got %q, %d, %v; Read returned %q, %d", name, lineage, serial, err, state.Lineage, state.Serial)
		}
	}

	_, rest, _ := strings.Cut(string(testkit.ReadFile(t, "testdata/tofu/encrypted-sha256.tfstate")), `"meta"`)
	withoutHeader := []byte(`{"meta"` + rest)
	if _, serial, err := tfstate.ReadLineageAndSerial(withoutHeader, passphrase); serial != 3 || err != nil {
		t.Errorf("with the header encrypted too: got %d, %v", serial, err)
	}
	for _, input := range []string{"", string(withoutHeader), `{"version":3,"serial":1,"lineage":"x","backend":{}}`, `{"version":4,"serial":-1,"lineage":"x"}`} {
		if _, _, err := tfstate.ReadLineageAndSerial([]byte(input), ""); err == nil {
			t.Errorf("%.50q was accepted", input)
		}
	}
}
