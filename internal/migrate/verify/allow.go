package verify

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
)

// CheckAllow rejects an address in allow that matches no instance in the reports of targets.
// A URN may identify a resource that exists only in the stack, so CheckAllowedURNs validates URNs afterwards.
func CheckAllow(allow finding.Allow, targets []Target) error {
	var reports []*report.Report
	for _, target := range targets {
		reports = append(reports, target.Reports...)
	}
	return allow.CheckAddresses(reports)
}

// CheckAllowedURNs rejects a URN in allow that matches no resource in results. It accepts any URN if a stack could not be read.
func CheckAllowedURNs(allow finding.Allow, results []Result) error {
	return allow.CheckURNs(func(urn string) bool {
		return slices.ContainsFunc(results, func(r Result) bool { return r.urns == nil || r.urns[urn] })
	})
}
