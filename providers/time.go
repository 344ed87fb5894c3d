package providers

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
)

// excludeTimestamps excludes the creation time from the inputs. It can be configured but is
// usually computed, and a program that set it would never get a new time.
func excludeTimestamps(in *translate.Instance) {
	switch in.Type() {
	case "time_static":
		in.SetInput("rfc3339", false)
	case "time_rotating":
		in.Warnf(report.CodeExpiresOnRefresh, "Only a refresh detects that the resource has expired. Terraform refreshes before each plan; run `pulumi up --refresh`.")
		in.SetInput("rfc3339", false)
		isSet := func(unit string) bool { return !in.Attribute("rotation_" + unit).IsNull() }
		if slices.ContainsFunc([]string{"minutes", "hours", "days", "months", "years"}, isSet) {
			in.SetInput("rotation_rfc3339", false)
		}
	}
}
