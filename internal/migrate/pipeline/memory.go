package pipeline

import (
	"slices"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
)

// Estimated memory use of a preview.
const (
	engineBytes   = 512 << 20
	providerBytes = 512 << 20
	// fullSchemaBytes is for a dynamic package that is not restricted to the types in use, which for aws needs 2.1 GB in total.
	fullSchemaBytes = 1536 << 20
)

// GetMemoryBudget returns three quarters of the cgroup memory limit, or else of the system memory. It returns 0 if neither is known.
func GetMemoryBudget() int64 {
	total, _ := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	return int64(total / 4 * 3) //nolint:gosec // no machine has exabytes
}

// estimateMemory returns the estimated memory use in bytes of the processes for s.
func estimateMemory(s *StackPlan) int64 {
	bytes := int64(engineBytes + providerBytes*len(s.Converted.Providers))
	if slices.ContainsFunc(s.Converted.Packages, func(p report.Package) bool { return p.Provider != "" && p.Include == "" }) {
		bytes += fullSchemaBytes
	}
	return bytes
}

// getProviderLimit returns the maximum number of concurrent provider processes for the check step.
func (m *Migration) getProviderLimit() int {
	const maxProviders = 4
	return int(max(1, min(maxProviders, m.MemoryBudget/providerBytes)))
}
