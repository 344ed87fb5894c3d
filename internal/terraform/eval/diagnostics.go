package eval

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// warnf adds a warning, unless an equal one was added. sourceRange may be nil.
func (e *Evaluation) warnf(code report.Code, address string, sourceRange *report.Range, format string, args ...any) {
	d := diag.New(report.SeverityWarning, code, address, format, args...)
	d.Range = sourceRange
	if key := fmt.Sprintln(address, sourceRange, d.Message); !e.warned[key] {
		e.warned[key] = true
		e.diagnostics = append(e.diagnostics, d)
	}
}

// reportFileError warns of err, which is about a file, and appends consequence to its message.
func (e *Evaluation) reportFileError(err error, consequence string) {
	var sourceRange *report.Range
	if located, isLocated := errors.AsType[*module.SourceError](err); isLocated {
		sourceRange = located.Range
	}
	e.warnf(report.CodeConfigUnreadable, "", sourceRange, "%v, so %s", err, consequence)
}

func (e *Evaluation) reportFileErrors(m *module.Module) {
	for _, err := range m.ReadErrors {
		e.reportFileError(err, "the file was skipped. Run `tofu validate` and fix the errors.")
	}
	for _, err := range m.DuplicateErrors {
		e.reportFileError(err, "the module was not evaluated. Run `tofu validate` and fix the errors.")
	}
}

// resolveRange returns r, which is in a file of this module, with a path relative to the root module.
func (s *scope) resolveRange(r hcl.Range) *report.Range {
	return module.ConvertRange(module.GetRelativePath(s.files.Dir, path.Join(s.module.Dir, r.Filename)), r)
}

// formatBlockAddress returns the address of a top-level block within its module, or "" if it has none.
func formatBlockAddress(b *module.Block) string {
	labels := strings.Join(b.Labels, ".")
	switch b.Kind {
	case "resource":
		return labels
	case "provider":
		return strings.TrimSuffix(labels+"."+module.EvalString(b.Attributes["alias"]), ".")
	case "variable":
		return "var." + labels
	case "data", "module", "output":
		return b.Kind + "." + labels
	}
	return ""
}
