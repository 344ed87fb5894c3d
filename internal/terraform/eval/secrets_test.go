package eval_test

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
)

func TestConditionalPropagatesSensitivity(t *testing.T) {
	for expression, expected := range map[string]bool{
		`sensitive(true) ? "a" : "b"`:  true,
		`sensitive(false) ? "a" : "b"`: true,
		`true ? "a" : sensitive("b")`:  true,
		`true ? "a" : "b"`:             false,
	} {
		source := newSource(files{"main.tf": `output "x" { value = ` + expression + ` }`})
		checkEqual(t, "sensitivity of "+expression, newEvaluation(t, source, eval.Input{}).EvaluateOutput("x").Sensitive, expected)
	}
}
