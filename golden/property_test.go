package golden

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"testing"

	"pgregory.net/rapid"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// TestMain seeds the property tests. The same flags on the command line take precedence.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

const generatedType = "gen_thing"

// drawInstance returns a state of one instance of a generated type, and the options that map it.
func drawInstance(t *rapid.T, g *valueGenerator, schemaVersion int) ([]byte, convert.Options) {
	const source = "example.com/test/gen"
	block := drawBlock(t, 3)
	attributes := g.drawObject(block, nil, false)
	block.members["id"] = &schemaNode{kind: "string", use: rapid.SampledFrom([][]string{{"computed"}, {"optional", "computed"}}).Draw(t, "id")}
	secretID := g.drawChance("secret id", 8)
	if attributes["id"] = g.drawString(secretID); secretID {
		g.sensitivePaths = append(g.sensitivePaths, []any{"id"})
	}
	schema, _ := json.Marshal(map[string]any{"provider_schemas": map[string]any{source: map[string]any{
		"resource_schemas": map[string]any{generatedType: map[string]any{"version": 2, "block": block.encodeSchema()}},
	}}})
	mappings, err := providers.Parse(schema)
	if err != nil {
		t.Fatalf("%v\n%s", err, schema)
	}
	text, _ := json.Marshal(attributes)
	t.Logf("schema: %s\nattributes: %s\nmarks: %v", schema, text, g.sensitivePaths)
	state := testkit.EncodeState(testkit.Instance{
		Address: generatedType + ".x", Provider: `provider["` + source + `"]`, Attributes: string(text),
		Sensitive: g.sensitivePaths, SchemaVersion: schemaVersion,
	})
	return state, convert.Options{Mappings: mappings, ProviderVersions: map[string]string{"gen": "1.0.0"}}
}

func TestGeneratedValuesSatisfyBothInvariants(t *testing.T) {
	for name, old := range map[string]bool{"current": false, "old": true} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			state, opts := drawInstance(t, &valueGenerator{t: t, allowsOldSchema: old}, 1)
			converted := testkit.Convert(t, state, opts)
			if converted.Checkpoint == nil || validateCheckpoint(t, state, opts, converted) != 1 {
				t.Fatalf("not converted: %+v", converted.Report.Diagnostics)
			}
		}))
	}
}

var envelope = regexp.MustCompile(`"plaintext":"(?:[^"\\]|\\.)*"`)

func TestSensitiveValuesAppearOnlyInSecretEnvelopes(t *testing.T) {
	sensitiveCount := 0
	rapid.Check(t, func(t *rapid.T) {
		g := &valueGenerator{t: t, allowsOldSchema: rapid.Bool().Draw(t, "old")}
		// A version above the schema's makes the conversion fail, so that errors are searched too.
		state, opts := drawInstance(t, g, rapid.SampledFrom([]int{1, 2, 2, 3}).Draw(t, "version"))
		if rapid.IntRange(0, 9).Draw(t, "cut") == 9 {
			state = state[:rapid.IntRange(0, len(state)-1).Draw(t, "length")]
		}
		converted := testkit.Convert(t, state, opts)
		report, _ := json.Marshal(converted.Report)
		for _, output := range [][]byte{report, envelope.ReplaceAll(converted.Checkpoint, nil)} {
			if bytes.Contains(output, []byte(marker)) {
				t.Fatalf("a sensitive value appears in plaintext in:\n%s", output)
			}
		}
		if converted.Checkpoint != nil && g.markerCount > 0 {
			if sensitiveCount++; !bytes.Contains(converted.Checkpoint, []byte(marker)) {
				t.Fatalf("a sensitive value is missing from the checkpoint:\n%s", converted.Checkpoint)
			}
		}
	})
	if sensitiveCount == 0 {
		t.Error("no generated value was sensitive")
	}
}
