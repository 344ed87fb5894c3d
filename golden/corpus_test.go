package golden

import (
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// listCorpusFiles returns the paths of state fixtures from other projects. They are third-party files, and are not committed.
func listCorpusFiles(t *testing.T) []string {
	dir := testkit.GetSharedDir(t, "corpus")
	var files []string
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "SOURCES.tsv" {
			files = append(files, path)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("no corpus in %s: %v", dir, err)
	}
	return files
}

func isBuiltInType(tfType string) bool {
	prefix, _, _ := strings.Cut(tfType, "_")
	return slices.Contains([]string{"aws", "google", "azurerm", "azuread", "vault", "random", "tls", "null", "local", "keycloak", "github", "time"}, prefix)
}

func TestCorpusStatesConvert(t *testing.T) {
	files := listCorpusFiles(t)
	for _, bridge := range []convert.Bridge{convert.BridgeStatic, convert.BridgeDynamic} {
		t.Run(string(bridge), func(t *testing.T) {
			opts := convert.Options{Bridge: bridge, Partial: true}
			total, converted := 0, 0
			for _, file := range files {
				state := testkit.ReadFile(t, file)
				c := testkit.Convert(t, state, opts)
				if c.Report.Outcome != report.OutcomeComplete && !slices.ContainsFunc(c.Report.Diagnostics, isError) {
					t.Errorf("%s is rejected without an error diagnostic", file)
				}
				var header struct {
					Version   int
					Resources []struct {
						Mode, Type string
						Instances  []json.RawMessage
					}
				}
				if json.Unmarshal(state, &header) != nil || header.Version != 4 {
					continue
				}
				for _, r := range header.Resources {
					if r.Mode == "managed" && isBuiltInType(r.Type) {
						total += len(r.Instances)
					}
				}
				converted += countConverted(t, file, state, opts, c)
			}
			t.Logf("%d of %d instances of built-in providers convert", converted, total)
			if total < 250 || converted*100 < total*98 {
				t.Errorf("expected at least 98%% of at least 250 instances to convert")
			}
		})
	}
}

func isError(d report.Diagnostic) bool { return d.Severity == report.SeverityError }

func countConverted(t *testing.T, file string, state []byte, opts convert.Options, c *testkit.Conversion) (count int) {
	if c.Checkpoint == nil {
		first := c.Report.Diagnostics[slices.IndexFunc(c.Report.Diagnostics, isError)]
		t.Logf("%s: %s: %s", file, first.Code, first.Address)
		return 0
	}
	validateCheckpoint(t, state, opts, c)
	for i, object := range readStoredObjects(t, state) {
		switch entry := c.Report.Resources[i]; {
		case !isBuiltInType(object.tfType):
		case entry.Status == report.StatusConverted:
			count++
		case entry.Status == report.StatusFailed:
			t.Logf("%s: %s: %s", file, entry.Address, entry.Reason)
		}
	}
	return count
}
