package promises

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// layer is a group of directories, with the layers that it may import.
// It may also import its own packages and, transitively, the imports of those layers.
type layer struct {
	directories []string
	imports     []string
}

// layers defines the import rule. A package belongs to the layer with the longest directory prefix of its path.
var layers = map[string]layer{
	"cmd":        {[]string{"cmd"}, []string{"migrate"}},
	"migrate":    {[]string{"internal/migrate"}, []string{"load"}},
	"load":       {[]string{"convert/load"}, []string{"convert"}},
	"convert":    {[]string{"convert"}, []string{"program", "naming", "providers"}},
	"program":    {[]string{"internal/program"}, []string{"bridge"}},
	"naming":     {[]string{"internal/naming"}, []string{"bridge"}},
	"providers":  {[]string{"providers"}, []string{"bridge"}},
	"cataloggen": {[]string{"internal/cataloggen"}, []string{"bridge"}},
	"bridge":     {[]string{"internal/bridge"}, []string{"terraform", "pulumi"}},
	"terraform":  {[]string{"internal/terraform"}, []string{"leaves"}},
	"pulumi":     {[]string{"internal/pulumi"}, []string{"leaves"}},
	"leaves": {directories: []string{
		"convert/config", "convert/report", "internal/diag", "internal/fileio", "internal/jsontree", "internal/parallel", "internal/process", "internal/text",
	}},
}

// pureImports are the external packages, with their subpackages, that convert and its transitive imports may use.
// They call only functions of these packages that access no file, process or network.
var pureImports = []string{
	"archive/zip", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto", "embed", "encoding", "errors", "fmt",
	"go/token", "hash", "html", "index", "io", "iter", "maps", "math", "net/netip", "net/url", "path", "reflect", "regexp", "runtime",
	"slices", "sort", "strconv", "strings", "sync", "text", "time", "unicode", "unique", "unsafe",
	"github.com/apparentlymart/go-cidr",
	"github.com/blang/semver",
	"github.com/bmatcuk/doublestar/v4",
	"github.com/go-json-experiment/json",
	"github.com/google/uuid",
	"github.com/hashicorp/go-version",
	"github.com/hashicorp/hcl/v2",
	"github.com/hashicorp/terraform-json",
	"github.com/pulumi/inflector",
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype",
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource",
	"github.com/pulumi/pulumi/sdk/v3/go/common/snapshot",
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens",
	"github.com/rivo/uniseg",
	"github.com/zclconf/go-cty", "github.com/zclconf/go-cty-yaml",
	"golang.org/x/crypto", "golang.org/x/mod/semver", "golang.org/x/sync", "golang.org/x/text",
	"gopkg.in/yaml.v3",
}

// ioImports are subpackages of pureImports that perform I/O.
var ioImports = []string{"io/ioutil", "path/filepath", "github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"}

// pureUseExceptions are imports of I/O packages that are used only to compute paths and IP addresses.
var pureUseExceptions = []string{
	"internal/terraform/eval imports path/filepath",
	"internal/terraform/functions imports net",
	"internal/terraform/module imports path/filepath",
}

func TestImportsFollowLayerRules(t *testing.T) {
	imports := map[string][]string{}
	for _, p := range listPackages(t, root, "./cmd/...", "./convert/...", "./internal/...", "./providers/...") {
		imports[strings.TrimPrefix(p.ImportPath, module)] = p.Imports
	}
	for edge, rule := range findViolations(imports) {
		t.Errorf("%s: %s", edge, rule)
	}
}

func TestImportRuleFindsEachKindOfViolation(t *testing.T) {
	got := slices.Sorted(maps.Keys(findViolations(map[string][]string{
		"cmd/tool":               {"github.com/spf13/cobra", "os", module + "internal/text/codec"},
		"convert":                {"strings", module + "internal/bridge/schema"},
		"convert/report":         {module + "convert"},
		"internal/bridge/schema": {module + "internal/fileio"},
		"internal/fileio":        {"os"},
		"internal/migrate/batch": {"github.com/spf13/cobra", "os"},
		"internal/text/faketest": {module + "convert"},
		"internal/text/phrase":   {module + "internal/text/faketest"},
		"internal/misc":          {"fmt"},
		"internal/program":       {module + "internal/naming"},
		"internal/pulumi/stack":  {module + "internal/terraform/addr"},
	})))
	expected := []string{
		"convert/report imports convert",
		"internal/fileio imports os",
		"internal/migrate/batch imports github.com/spf13/cobra",
		"internal/misc exists",
		"internal/program imports internal/naming",
		"internal/pulumi/stack imports internal/terraform/addr",
		"internal/text/phrase imports internal/text/faketest",
	}
	if !slices.Equal(got, expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

// findViolations returns each import that breaks a rule, with the rule.
// The layer order is transitive, so checking the direct imports also covers the transitive ones.
func findViolations(imports map[string][]string) map[string]string {
	violations, reached := map[string]string{}, map[string]bool{}
	markReachable(imports, "convert", reached)
	for from, paths := range imports {
		if isTestHelper(from) {
			continue
		}
		own := findLayer(from)
		if own == "" {
			violations[from+" exists"] = "the package belongs to no layer"
			continue
		}
		for _, path := range paths {
			to, isInModule := strings.CutPrefix(path, module)
			edge := from + " imports " + to
			switch {
			case isInModule && isTestHelper(to):
				violations[edge] = "only tests may import a test helper package"
			case isInModule && !isImportAllowed(own, findLayer(to)):
				violations[edge] = "the layer " + own + " may import only lower layers"
			case !isInModule && reached[from] && (!isWithin(to, pureImports...) || isWithin(to, ioImports...)) && !slices.Contains(pureUseExceptions, edge):
				violations[edge] = "convert and its transitive imports may use only the external packages in pureImports"
			case isWithin(to, "github.com/spf13/cobra") && own != "cmd":
				violations[edge] = "only the cmd layer may import cobra"
			}
		}
	}
	return violations
}

// isTestHelper reports whether a package is a helper for tests, named as net/http/httptest is.
func isTestHelper(path string) bool { return strings.HasSuffix(path, "test") }

func markReachable(imports map[string][]string, from string, reached map[string]bool) {
	reached[from] = true
	for _, path := range imports[from] {
		if to, isInModule := strings.CutPrefix(path, module); isInModule && !reached[to] {
			markReachable(imports, to, reached)
		}
	}
}

func findLayer(path string) string {
	var found, longest string
	for name, l := range layers {
		for _, directory := range l.directories {
			if isWithin(path, directory) && len(directory) > len(longest) {
				found, longest = name, directory
			}
		}
	}
	return found
}

func isImportAllowed(from, to string) bool {
	return from == to || slices.ContainsFunc(layers[from].imports, func(below string) bool { return isImportAllowed(below, to) })
}
