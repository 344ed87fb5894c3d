package eval_test

import (
	"io/fs"
	"os"
	"path"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// estate is a root module in the workspace prod. varFiles[0] is the variable file of prod.
type estate struct {
	files    fs.FS
	dir      string
	varFiles []string
}

var shop = []estate{
	{os.DirFS("../../../golden/estates"), "shop/platform", []string{"env/prod.tfvars", "env/dev.tfvars"}},
	{os.DirFS("../../../golden/estates"), "shop/app", []string{"prod.tfvars", "dev.tfvars"}},
}

func (e estate) evaluateWithVarFile(t testing.TB, varFile string) (*eval.Evaluation, *tfstate.State) {
	t.Helper()
	data, err := fs.ReadFile(e.files, path.Join(e.dir, "terraform.tfstate.d/prod/terraform.tfstate"))
	if err != nil {
		t.Fatal(err)
	}
	state, _ := tfstate.Read(data, "")
	source := &config.Source{Files: e.files, Dir: e.dir, Workspace: "prod"}
	if varFile != "" {
		source.Variables = []config.Variables{{File: path.Join(e.dir, varFile)}}
	}
	return newEvaluation(t, source, eval.Input{State: state}), state
}

func TestChangedValuesListTheirVariables(t *testing.T) {
	for _, e := range shop {
		baseline, state := e.evaluateWithVarFile(t, e.varFiles[0])
		checkEqual(t, "pending", *baseline.FindPendingChanges(), eval.PendingChanges{})
		checkEqual(t, "warnings", len(baseline.CollectFacts().Diagnostics), 0)
		for _, varFile := range []string{e.varFiles[1], ""} {
			mismatched, _ := e.evaluateWithVarFile(t, varFile)
			changed := 0
			for _, o := range state.Objects {
				changed += checkVariableAttribution(t, o.Addr.String(), &mismatched.EvaluateInstance(o.Addr).Arguments, &baseline.EvaluateInstance(o.Addr).Arguments)
			}
			if changed == 0 {
				t.Errorf("variable file %q changed no argument in %s", varFile, e.dir)
			}
		}
	}
}

// checkVariableAttribution counts the innermost differences between mismatched and baseline, and requires Variables at each.
func checkVariableAttribution(t *testing.T, valuePath string, mismatched, baseline *symbolic.Value) (changed int) {
	t.Helper()
	sameShape := mismatched.Kind == baseline.Kind && len(mismatched.Children) == len(baseline.Children)
	for i := 0; sameShape && i < len(mismatched.Children); i++ {
		sameShape = mismatched.Children[i].Name == baseline.Children[i].Name
	}
	switch {
	case formatValue(mismatched) == formatValue(baseline):
		return 0
	case !sameShape || mismatched.Children == nil:
		if mismatched.Variables == nil {
			t.Errorf("%s is %s instead of %s, but Variables is empty", valuePath, formatValue(mismatched), formatValue(baseline))
		}
		return 1
	}
	for i := range mismatched.Children {
		changed += checkVariableAttribution(t, valuePath+"."+mismatched.Children[i].Name, &mismatched.Children[i], &baseline.Children[i])
	}
	return changed
}

func BenchmarkEvaluateShopEstate(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		e, state := shop[0].evaluateWithVarFile(b, shop[0].varFiles[0])
		for _, o := range state.Objects {
			e.EvaluateInstance(o.Addr)
		}
	}
}
