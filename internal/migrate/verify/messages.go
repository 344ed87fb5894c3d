package verify

import (
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// addMessages adds the errors of log as findings with code and remedy, and its warnings as provider warnings.
func (c *verification) addMessages(log *preview.Log, code report.Code, remedy string) {
	for _, problem := range log.Errors {
		message := strings.TrimSpace(problem.Message)
		if message != "preview failed" && message != "refresh failed" || len(log.Errors) == 1 {
			c.addFinding(finding.Finding{Code: code, Address: c.getAddress(problem.URN), Cause: finding.QuoteMessage(message), Remedy: remedy})
		}
	}
	for _, problem := range log.Warnings {
		f := finding.NewProviderWarning(problem.Message)
		f.Address = c.getAddress(problem.URN)
		// The refresh repeats the preview's warnings.
		if key := [2]string{f.Address, f.Cause}; !c.warned[key] && !isPluginPathWarning(problem) {
			c.warned[key] = true
			c.addFinding(f)
		}
	}
}

// isPluginPathWarning reports whether problem is the engine's warning that it loaded a plugin from $PATH.
func isPluginPathWarning(problem preview.Diagnostic) bool {
	return problem.URN == "" && strings.Contains(problem.Message, "from $PATH")
}
