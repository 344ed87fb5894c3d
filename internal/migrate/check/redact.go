package check

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// redactMessage removes a resource's values, and its provider's, from message: providers quote what they reject, whole or in part.
func redactMessage(message string, r *graph.Resource) string {
	redactor := secretscan.NewRedactor("[value]")
	for _, owner := range []*graph.Resource{r, r.Provider} {
		if owner != nil {
			addValues(redactor, owner.Inputs.Parse(), false)
			addValues(redactor, owner.Outputs.Parse(), false)
			redactor.AddValue(owner.ID, false)
		}
	}
	return redactor.Redact(message)
}

// addValues registers the strings and numbers in n, and its property names in Pulumi's and Terraform's formats.
func addValues(redactor *secretscan.Redactor, n *jsontree.Node, isSecret bool) {
	switch opened := secretjson.UnwrapSecret(n); {
	case opened != n:
		addValues(redactor, opened, true)
	case n.IsNull(), n.Kind == jsontree.Bool:
	case n.Kind == jsontree.Object, n.Kind == jsontree.Array:
		for _, child := range n.Children {
			name := ""
			if n.Kind == jsontree.Object {
				name = string(child.Name())
			}
			// The bridge's metadata contains attribute names as values.
			if !slices.Contains([]string{"__pulumi_raw_state_delta", "__defaults", "__internal"}, name) {
				redactor.AddName(name)
				redactor.AddName(schema.ToSnakeCase(name))
				addValues(redactor, &child, isSecret)
			}
		}
	default:
		redactor.AddValue(n.Text(), isSecret)
	}
}
