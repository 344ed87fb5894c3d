package tfstate_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// buildLargeState returns the vpn estate's 19 instances, copied into each of 1,000 modules.
func buildLargeState(b *testing.B) []byte {
	var small struct {
		Resources []jsontext.Value `json:"resources"`
	}
	if err := json.Unmarshal(testkit.ReadFile(b, "../../../golden/estates/vpn/terraform.tfstate"), &small); err != nil {
		b.Fatal(err)
	}
	var resources []string
	for i := range 1000 {
		for _, resource := range small.Resources {
			resources = append(resources, fmt.Sprintf(`{"module":"module.copy_%d",%s`, i, bytes.TrimPrefix(resource, []byte("{"))))
		}
	}
	large := jsontext.Value(`{"version":4,"serial":1,"lineage":"large","resources":[` + strings.Join(resources, ",") + "]}")
	if err := large.Indent(jsontext.WithIndent("  ")); err != nil {
		b.Fatal(err)
	}
	return large
}

func BenchmarkRead(b *testing.B) {
	data := buildLargeState(b)
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if state, diags := tfstate.Read(data, ""); len(diags) > 0 || len(state.Objects) != 19000 {
			b.Fatalf("read %d objects: %v", len(state.Objects), diags)
		}
	}
}
