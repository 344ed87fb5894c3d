package batch

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// findings are the parts of a report that the summary aggregates across stacks.
type findings struct {
	blockers       []Blocker
	claims         []claim
	providers      []string
	estateWarnings []report.Diagnostic
}

type claim struct{ identity, address string }

func extractFindings(converted *report.Report) findings {
	var f findings
	codes := map[string]string{}
	for _, d := range converted.Diagnostics {
		switch {
		case d.Severity == report.SeverityError && codes[d.Address] == "":
			codes[d.Address] = d.Code
		case d.Is(report.CodeAutoApply, report.CodeAutoDestroy, report.CodeProducerUnreadable):
			f.estateWarnings = append(f.estateWarnings, d)
		}
	}
	for _, p := range converted.Providers {
		f.providers = append(f.providers, p.Address)
	}
	index := map[[3]string]int{}
	for _, entry := range converted.Resources {
		if entry.Identity != "" && entry.Deposed == "" {
			f.claims = append(f.claims, claim{entry.Identity, entry.Address})
		}
		if entry.Status != report.StatusFailed {
			continue
		}
		instance, _ := addr.ParseInstance(entry.Address)
		key := [3]string{trimRegistryHost(entry.Source), instance.Type, codes[entry.Address]}
		if _, known := index[key]; !known {
			index[key] = len(f.blockers)
			f.blockers = append(f.blockers, Blocker{Provider: key[0], Type: key[1], Code: key[2], Stacks: 1, Remedy: entry.Reason})
		}
		f.blockers[index[key]].Instances++
	}
	return f
}

// trimRegistryHost removes a public registry's host from source, so that Terraform and OpenTofu states are aggregated together.
func trimRegistryHost(source string) string {
	if p, err := addr.ParseProvider(source); err == nil && p.IsPublic() {
		return p.Namespace + "/" + p.Type
	}
	return source
}
