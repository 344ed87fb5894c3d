package providers

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// checkEnumValues warns about a stored value that Terraform accepts and that is missing from the static package's enum.
func checkEnumValues(in *translate.Instance) {
	if !in.Provider.Static {
		return
	}
	for _, a := range in.Plan.Schema.Attributes {
		if a.Pulumi.Enum == nil || a.ReadOnly || in.IsUnset(a.Name) {
			continue
		}
		stored := in.Attribute(a.Name)
		isUnlisted := func(n jsontree.Node) bool {
			return n.Kind == jsontree.String && !n.IsEmpty() && !slices.Contains(a.Pulumi.Enum, n.Text())
		}
		if stored != nil && (isUnlisted(*stored) || slices.ContainsFunc(stored.Children, isUnlisted)) {
			in.WarnAboutProperty(report.CodePackageLimit, a.Name, "Pulumi's package defines %q as an enum that is missing the stored value. "+
				"YAML rejects that value: use --bridge dynamic, or a language in which you can cast the value.")
		}
	}
}
