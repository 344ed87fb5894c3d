package finding

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
)

// Kind counts the findings of one severity and code, and the stacks that have them.
type Kind struct {
	Severity      report.Severity
	Code          report.Code
	Stacks, Count int
}

// ConvertDiagnostic converts d to a finding whose Cause is the whole message, including the remedy.
func ConvertDiagnostic(d report.Diagnostic) Finding {
	return Finding{Severity: d.Severity, Code: report.Code(d.Code), Address: d.Address, Cause: d.Message, Range: d.Range}
}

// ConvertStackDiagnostic is ConvertDiagnostic without d.Address, which is the stack's name and is printed separately.
func ConvertStackDiagnostic(d report.Diagnostic) Finding {
	d.Address = ""
	return ConvertDiagnostic(d)
}

// CountKinds counts the errors and warnings in byStack. It sorts errors first, then by descending stack count.
func CountKinds(byStack [][]Finding) []Kind {
	totals := map[Kind]Kind{}
	for _, findings := range byStack {
		counts := map[Kind]int{}
		for _, f := range findings {
			if f.Severity == report.SeverityError || f.Severity == report.SeverityWarning {
				counts[Kind{Severity: f.Severity, Code: f.Code}]++
			}
		}
		for key, count := range counts {
			totals[key] = Kind{key.Severity, key.Code, totals[key].Stacks + 1, totals[key].Count + count}
		}
	}
	return slices.SortedFunc(maps.Values(totals), func(a, b Kind) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), b.Stacks-a.Stacks, b.Count-a.Count, cmp.Compare(a.Code, b.Code))
	})
}

// FormatTitle returns the title of code without its command-name prefix.
func FormatTitle(code report.Code) string {
	title := code.Title()
	if _, rest, found := strings.Cut(title, "`: "); found && title[0] == '`' {
		return strings.ToUpper(rest[:1]) + rest[1:]
	}
	return title
}
