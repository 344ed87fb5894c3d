package terragrunt

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// Reader reads units. Its zero value never runs Terragrunt, and only parses the unit's files.
type Reader struct {
	// MayRun permits `terragrunt render`, which runs a repository's own commands. It needs Renders.
	MayRun  bool
	Renders *RenderCache
}

// RenderCache caches each unit's render. Its zero value is usable, and safe for concurrent use.
type RenderCache struct {
	byDir parallel.OnceMap[string, *renderedConfig]
}

// ListWarnings warns if the unrendered unit in dir includes a file that could select a state other than p.
func (u Reader) ListWarnings(dir string, p location.Location) (warnings diag.List) {
	if !u.MayRun && IsUnit(dir) && HasBlock(FindUnitFile(dir), "include") {
		warnings.Warnf(report.CodeTerragruntNotRun, p.FormatAddress(),
			"The unit includes a file that may specify another backend or workspace, which would make this state stale. "+
				"Pass --terragrunt to check.")
	}
	return warnings
}
