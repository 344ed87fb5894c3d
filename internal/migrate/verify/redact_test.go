package verify

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

func TestRedactorRemovesStackSecrets(t *testing.T) {
	var export secretjson.Object
	export.AddString("name", "public")
	export.Add("keys", secretjson.MarkSecret([]byte(`{"a":["hunter2","hunter2 too"],"b":"say \"x\"","c":true}`)))
	got := newRedactor(&checkpoint.Checkpoint{Resources: []*graph.Resource{{Outputs: export.Text()}}}).Redact(`public: hunter2 too is not "say \"x\"", which is true of hunter2`)
	if expected := `public: [secret] is not "[secret]", which is true of [secret]`; got != expected {
		t.Errorf("got %s, expected %s", got, expected)
	}
}
