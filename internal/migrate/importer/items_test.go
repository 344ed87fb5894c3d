package importer

import (
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
)

func TestSelectMustMatchASingleCheckpoint(t *testing.T) {
	w := newFixture(t, fileBackend)
	file := w.convertInstances(newVPC("main", "vpc-1")).File
	for pattern, matches := range map[string]bool{"p": true, "p/d*": true, "p/prod": false, "other": false} {
		_, err := w.newImporter().LoadItems(Request{Path: file, Select: batch.Selection{pattern}})
		if matches != (err == nil) || err != nil && !strings.Contains(err.Error(), "matches no stack") {
			t.Errorf("%s: %v", pattern, err)
		}
	}
}
