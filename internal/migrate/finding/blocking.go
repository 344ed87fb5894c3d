package finding

import "github.com/tfstate2pulumi/tfstate2pulumi/convert/report"

// blockingCodes are the conversion diagnostics for Terraform behaviour that Pulumi does not reproduce, and that no preview shows.
var blockingCodes = []report.Code{
	report.CodeActionTrigger, report.CodeDestroyProvisioner, report.CodeIgnoreChangesDropped, report.CodeLifecycleUnevaluated,
	report.CodePackageDefault, report.CodePendingChanges, report.CodeReplacementOrder,
}

// IsBlocking reports whether a conversion diagnostic fails verification until --allow accepts its address.
func IsBlocking(d report.Diagnostic) bool {
	return d.Is(blockingCodes...) && d.Address != ""
}
