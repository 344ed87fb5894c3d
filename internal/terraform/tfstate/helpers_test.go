package tfstate_test

import (
	"fmt"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// mustRead reads a state that may have warnings, and returns their codes.
func mustRead(t *testing.T, data []byte, passphrase string) (*tfstate.State, []string) {
	t.Helper()
	state, diags := tfstate.Read(data, passphrase)
	if first := diags.FirstError(); first != nil {
		t.Fatalf("%s %s: %s", first.Code, first.Address, first.Message)
	}
	var codes []string
	for _, d := range diags {
		codes = append(codes, d.Code)
	}
	return state, codes
}

// summarizeState returns one line for each object and output, without attributes.
func summarizeState(state *tfstate.State) []string {
	var lines []string
	for _, o := range state.Objects {
		line := fmt.Sprintf("%s by %s v%d", o.Addr, o.Provider, o.SchemaVersion)
		if o.Tainted {
			line += " tainted"
		}
		if o.Deposed != "" {
			line += " deposed " + o.Deposed
		}
		if len(o.Private) > 0 {
			line += " private " + string(o.Private)
		}
		if len(o.Dependencies) > 0 {
			line += fmt.Sprint(" after ", o.Dependencies)
		}
		lines = append(lines, line)
	}
	for _, output := range state.Outputs {
		value := jsontext.Value(output.Value).Clone()
		if value.Compact() != nil {
			value = jsontext.Value("nothing")
		}
		lines = append(lines, fmt.Sprintf("output %s = %s, sensitive %t", output.Name, value, output.Sensitive))
	}
	return lines
}

func buildStateV4(instances string) string {
	return `{"version":4,"resources":[{"mode":"managed","type":"a_b","name":"c","provider":"provider.a","instances":[` + instances + `]}]}`
}

func buildStateV3(path, resources string) string {
	return `{"version":3,"modules":[{"path":[` + path + `],"resources":{` + resources + `}}]}`
}

func buildShowOutput(resources string) string {
	return `{"format_version":"1.0","values":{"root_module":{"resources":[` + resources + `]}}}`
}
