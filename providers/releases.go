package providers

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
)

// releaseTable has a header, and then a row for each release of a static package, in ascending order.
//
//go:embed releases.tsv
var releaseTable string

var releasesByPackage = sync.OnceValue(func() map[string][]mapping.Release {
	releases := map[string][]mapping.Release{}
	_, rows, _ := strings.Cut(releaseTable, "\n")
	for row := range strings.Lines(rows) {
		// A test checks that every row has three fields.
		fields := strings.Fields(row)
		releases[fields[0]] = append(releases[fields[0]], mapping.Release{PackageVersion: fields[1], ProviderVersion: fields[2]})
	}
	return releases
})

func listReleases(packageName string) []mapping.Release { return releasesByPackage()[packageName] }
