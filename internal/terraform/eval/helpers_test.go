package eval_test

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// secret is a synthetic credential that no message may contain.
const secret = "hunter2"

// root is the root module's directory.
const root = "work/root"

type (
	files    = map[string]string
	settings = map[string]string
)

// newSource returns a Source with contents, whose keys are paths relative to the root module.
func newSource(contents files) *config.Source {
	all := fstest.MapFS{}
	for name, text := range contents {
		all[module.JoinPath(root, name)] = &fstest.MapFile{Data: []byte(text)}
	}
	return &config.Source{Files: all, Dir: root, DataDir: root + "/.terraform", Workspace: "prod"}
}

func newEvaluation(t testing.TB, source *config.Source, input eval.Input) *eval.Evaluation {
	t.Helper()
	tree, err := eval.Load(source)
	if err != nil {
		t.Fatal(err)
	}
	return tree.Evaluate(input)
}

func mustParseAddress(t testing.TB, text string) addr.Instance {
	t.Helper()
	a, err := addr.ParseInstance(text)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// parseState builds a state from lines of the form "ADDRESS JSON". An attribute named password is sensitive.
func parseState(t testing.TB, lines string) *tfstate.State {
	t.Helper()
	state := new(tfstate.State)
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		at, attributes, _ := strings.Cut(strings.TrimSpace(line), " ")
		state.Objects = append(state.Objects, tfstate.Object{
			Addr: mustParseAddress(t, at), Provider: new(addr.ProviderConfig), Attributes: []byte(cmp.Or(attributes, "{}")),
			Sensitive: (*tfstate.Marks)(nil).WithChild("password", tfstate.FullyMarked),
		})
	}
	return state
}

// formatValue formats v like JSON, with ? for an unknown value and ! after a sensitive one.
func formatValue(v *symbolic.Value) string { return renderValue(v, false) }

// formatWithOrigins is like formatValue, but prints the origin of each scalar that has one.
func formatWithOrigins(v *symbolic.Value) string { return renderValue(v, true) }

func renderValue(v *symbolic.Value, origins bool) string {
	if v == nil {
		return "absent"
	}
	var children []string
	for i := range v.Children {
		child := renderValue(&v.Children[i], origins)
		if v.Kind == symbolic.Object {
			child = v.Children[i].Name + ":" + child
		}
		children = append(children, child)
	}
	text := v.Text
	switch {
	case v.Kind == symbolic.List:
		return "[" + strings.Join(children, ",") + "]"
	case v.Kind == symbolic.Object:
		return "{" + strings.Join(children, ",") + "}"
	case origins && v.Origin != nil:
		text = formatOrigin(v.Origin)
	case v.Kind == symbolic.Null:
		text = "null"
	case v.Kind == symbolic.Unknown:
		text = "?"
	case v.Kind == symbolic.String:
		text = strconv.Quote(text)
	}
	if v.Sensitive {
		return text + "!"
	}
	return text
}

func formatOrigin(o *symbolic.Origin) string {
	if o.Kind == symbolic.Whole {
		return formatLink(o.Link)
	}
	var parts []string
	for i := range o.Parts {
		parts = append(parts, formatWithOrigins(&o.Parts[i]))
	}
	for _, link := range o.Links {
		parts = append(parts, formatLink(link))
	}
	names := [...]string{symbolic.Template: "T", symbolic.Document: "JSON", symbolic.Base64: "B64", symbolic.Derived: "D"}
	return fmt.Sprintf("%s(%s)", names[o.Kind], strings.Join(parts, " "))
}

func formatLink(link symbolic.Link) string {
	text := strings.Join(append([]string{cmp.Or(link.Instance.String(), "var."+link.Variable)}, link.Path...), ".")
	if link.InSet {
		return text + "~"
	}
	return text
}

func checkEqual[T any](t *testing.T, label string, got, expected T) {
	t.Helper()
	if diff := gocmp.Diff(expected, got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(symbolic.ProviderBlock{}, "Origins")); diff != "" {
		t.Errorf("%s (-expected +got):\n%s", label, diff)
	}
}

// collectFacts returns the facts of source and checks the expected warnings, each "CODE" or "CODE ADDRESS".
func collectFacts(t *testing.T, source *config.Source, warnings ...string) *symbolic.Facts {
	t.Helper()
	facts := newEvaluation(t, source, eval.Input{}).CollectFacts()
	var got []string
	for _, d := range facts.Diagnostics {
		got = append(got, strings.TrimSpace(d.Code+" "+d.Address))
		if strings.Contains(d.Message, secret) {
			t.Errorf("a message contains the secret: %s", d.Message)
		}
	}
	checkEqual(t, "warnings", got, warnings)
	return facts
}

// checkProvider checks the only provider block.
func checkProvider(t *testing.T, facts *symbolic.Facts, expected settings, unevaluated ...string) {
	t.Helper()
	providers := facts.Providers
	if len(providers) != 1 {
		t.Fatalf("got %d provider blocks", len(providers))
	}
	checkEqual(t, "settings", providers[0].Settings, expected)
	checkEqual(t, "unevaluated", providers[0].Unevaluated, unevaluated)
}
