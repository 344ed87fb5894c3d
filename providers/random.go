package providers

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

// omitRandomBytesID gives random_bytes a placeholder ID. Pulumi's package uses the secret bytes as the ID, and IDs are stored as plaintext.
func omitRandomBytesID(in *translate.Instance) {
	if in.Type() == "random_bytes" {
		in.SetID(graph.MissingID)
		in.Warnf(report.CodeMissingID, "The resource's only identifier is secret, and IDs are stored as plaintext, so its Pulumi ID is %q. "+
			"Use its base64 or hex output instead of its id.", graph.MissingID)
	}
}
