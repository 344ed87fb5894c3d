package module

import (
	"path"
	"slices"
	"strings"
)

// DefaultDataDir is the directory that `init` writes to unless TF_DATA_DIR is set.
const DefaultDataDir = ".terraform"

// splitFilename splits the name of a Terraform file. ok is false for other files, including hidden ones.
func splitFilename(name string) (stem, language, syntax string, ok bool) {
	rest := strings.TrimSuffix(name, ".json")
	language = path.Ext(rest)
	ok = (language == ".tf" || language == ".tofu") && name[0] != '.'
	return strings.TrimSuffix(rest, language), language, name[len(rest):], ok
}

// IsSource reports whether a name is that of a Terraform file.
func IsSource(name string) bool {
	_, _, _, ok := splitFilename(name)
	return ok
}

// selectSourceFiles returns the Terraform files among names, sorted. A .tofu file shadows the .tf file with the same stem.
func selectSourceFiles(names []string) (primary, overrides []string) {
	names = slices.Sorted(slices.Values(names))
	for _, name := range names {
		stem, language, syntax, ok := splitFilename(name)
		_, hasTofuVariant := slices.BinarySearch(names, stem+".tofu"+syntax)
		switch {
		case !ok, language == ".tf" && hasTofuVariant:
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, name)
		default:
			primary = append(primary, name)
		}
	}
	return primary, overrides
}
