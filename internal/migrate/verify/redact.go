package verify

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// redactLog removes the stack's secrets from the messages in log, since providers quote the values that they reject.
func redactLog(log *preview.Log, redactor *secretscan.Redactor) {
	for _, problems := range [][]preview.Diagnostic{log.Errors, log.Warnings} {
		for i := range problems {
			problems[i].Message = redactor.Redact(problems[i].Message)
		}
	}
}

// newRedactor returns a redactor of the secrets in stack.
func newRedactor(stack *checkpoint.Checkpoint) *secretscan.Redactor {
	redactor := secretscan.NewRedactor("[secret]")
	registerSecret := func(_, secret []byte) ([]byte, error) {
		secretjson.Text(secret).Parse().Walk(func(leaf *jsontree.Node) {
			if leaf.Kind == jsontree.String || leaf.Kind == jsontree.Number {
				redactor.AddValue(leaf.Text(), true)
			}
		})
		return nil, nil
	}
	for _, r := range stack.Resources {
		for _, values := range []secretjson.Text{r.Inputs, r.Outputs, r.UnknownMembers} {
			// registerSecret never returns an error.
			_, _ = values.ReplaceSecrets(nil, registerSecret)
		}
	}
	return redactor
}
