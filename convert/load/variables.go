package load

import (
	"os"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

// listVariableSources lists the sources of a run's variables, in ascending precedence.
func listVariableSources(varFiles []string, unit *terragrunt.Unit, host *store.HCPVariables) []config.Variables {
	var own []config.Variables
	if unit.Opaque {
		own = append(own, config.Variables{Name: "Terragrunt", Opaque: true})
	}
	for _, file := range slices.Concat(unit.VarFiles, varFiles) {
		_, name := openVolume(file)
		own = append(own, config.Variables{Name: file, File: name})
	}
	return append([]config.Variables{encodeTerragruntInputs(unit.Inputs), readEnvironmentVariables()}, host.InsertRunVariables(own...)...)
}

func readEnvironmentVariables() config.Variables {
	values := map[string]config.Variable{}
	for _, entry := range os.Environ() {
		key, text, _ := strings.Cut(entry, "=")
		if name, isVariable := strings.CutPrefix(key, "TF_VAR_"); isVariable {
			values[name] = config.Variable{Text: text}
		}
	}
	return config.Variables{Name: "the environment's TF_VAR_ variables", Early: true, Values: values}
}

// encodeTerragruntInputs encodes inputs as Terragrunt does for the environment: strings unchanged, other values as JSON, and null omitted.
func encodeTerragruntInputs(inputs map[string]string) config.Variables {
	values := map[string]config.Variable{}
	for name, text := range inputs {
		switch value, err := jsontree.Parse([]byte(text)); {
		case err != nil:
			values[name] = config.Variable{Syntax: config.SyntaxHidden}
		case value.Kind == jsontree.String:
			values[name] = config.Variable{Text: value.Text()}
		case !value.IsNull():
			values[name] = config.Variable{Text: text}
		}
	}
	return config.Variables{Name: "Terragrunt's inputs", Early: true, Values: values}
}
