package verify

import (
	"cmp"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// migration combines the reports of one stack.
type migration struct {
	// lastWaves contains the last report of each Terraform state.
	lastWaves []*report.Report
	// entries are the converted instances by URN. addresses maps the URNs of instances and providers to Terraform addresses.
	entries   map[string]report.Resource
	addresses map[string]string
	// providers maps each instance's URN to its provider's URN.
	providers map[string]string
	outputs   []string
	// failed and skipped are the addresses that no wave converted.
	failed, skipped []string
}

func newMigration(reports []*report.Report) *migration {
	m := &migration{entries: map[string]report.Resource{}, addresses: map[string]string{}, providers: map[string]string{}}
	for _, wave := range reports {
		m.lastWaves = slices.DeleteFunc(m.lastWaves, func(earlier *report.Report) bool { return earlier.Source.Lineage == wave.Source.Lineage })
		m.lastWaves = append(m.lastWaves, wave)
		m.addConvertedInstances(wave)
		m.outputs = append(m.outputs, wave.Outputs...)
	}
	m.findUnconvertedInstances(reports)
	return m
}

func (m *migration) addConvertedInstances(wave *report.Report) {
	urns := map[string]string{}
	for _, p := range wave.Providers {
		urns[p.Address], m.addresses[p.URN] = p.URN, p.Address
	}
	for _, entry := range wave.Resources {
		if entry.Status != report.StatusConverted {
			continue
		}
		m.addresses[entry.URN] = entry.Address
		if entry.Deposed == "" {
			m.entries[entry.URN], m.providers[entry.URN] = entry, urns[entry.Provider]
		}
	}
}

func (m *migration) findUnconvertedInstances(reports []*report.Report) {
	type object struct{ lineage, address, deposed string }
	converted, failed := map[object]bool{}, map[object]bool{}
	for _, wave := range reports {
		for _, entry := range wave.Resources {
			key := object{wave.Source.Lineage, entry.Address, entry.Deposed}
			converted[key] = converted[key] || entry.Status == report.StatusConverted
			failed[key] = failed[key] || entry.Status == report.StatusFailed
		}
	}
	for key := range failed {
		if failed[key] && !converted[key] {
			m.failed = append(m.failed, key.address)
		}
	}
	for _, report := range m.lastWaves {
		for _, entry := range report.Resources {
			key := object{report.Source.Lineage, entry.Address, entry.Deposed}
			if instance, err := addr.ParseInstance(entry.Address); err == nil && !instance.Data && !converted[key] && !failed[key] {
				m.skipped = append(m.skipped, entry.Address)
			}
		}
	}
	slices.Sort(m.failed)
	m.failed, m.skipped = slices.Compact(m.failed), slices.Compact(m.skipped)
}

// isPartial reports whether Terraform still manages any instance.
func (m *migration) isPartial() bool { return len(m.failed)+len(m.skipped) > 0 }

func (m *migration) getAddress(urn string) string { return cmp.Or(m.addresses[urn], urn) }

// checkUnconvertedInstances reports failed and skipped instances, which do not appear in a preview.
func (c *verification) checkUnconvertedInstances() {
	for _, address := range c.failed {
		c.addAllowableFinding(address, finding.Finding{
			Code: report.CodeNotConverted, Cause: "The resource failed to convert, so Pulumi will not manage it.",
			Remedy: "Fix the error in the report, and convert the resource in a later wave.",
		})
	}
	for _, address := range c.skipped {
		c.addFinding(finding.Finding{
			Severity: report.SeverityWarning, Code: report.CodeStaysWithTerraform, Address: address, Cause: "The resource was excluded, so Terraform still manages it.",
			Remedy: "Keep Terraform running until a later wave migrates the resource. If an earlier wave did, specify that wave's report too.",
		})
	}
}
