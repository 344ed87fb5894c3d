package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// This test detects a pin that was changed without regenerating its catalog.
func TestCatalogsMatchPinnedVersions(t *testing.T) {
	pins, err := loadPins(overridesJSON)
	if err != nil {
		t.Fatal(err)
	}
	files, err := filepath.Glob("../../providers/catalog/*.zip")
	if err != nil || len(files) != len(pins) {
		t.Fatalf("%d pins but %d catalogs: %v", len(pins), len(files), err)
	}
	for _, p := range pins {
		h, err := schema.OpenCatalog(os.DirFS("../../providers/catalog"), p.formatFileName()).Header()
		if err != nil {
			t.Fatal(err)
		}
		if h.Source != p.Source || h.Version != p.Version || h.BridgeVersion != p.Bridge.Version ||
			p.SDK+h.Package != "" && !strings.HasSuffix(p.SDK, "/"+h.Package+"@"+h.PackageVersion) {
			t.Errorf("%s has the outdated header %+v: run lab/catalog.sh %s", p.formatFileName(), h, p.getProviderName())
		}
	}
}

func TestLoadPinsRejectsInvalidEntries(t *testing.T) {
	for text, expected := range map[string]string{
		`[{"source": "a/b", "sdk": "@a/b@1.0.0", "bridge": {"version": "3.0.0"}}]`: "evidence",
		`[{"source": "a/b", "overrides": [{"rename": {}}]}]`:                       `"rename"`,
	} {
		if _, err := loadPins([]byte(text)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got error %v, expected one about %s", text, err, expected)
		}
	}
}

func TestSelectPinsFiltersByName(t *testing.T) {
	pins := []pin{{Source: "hashicorp/aws"}, {Source: "hashicorp/time", SDK: "@pulumiverse/time@0.1.1"}}
	selected, err := selectPins(pins, []string{"time"})
	if err != nil || len(selected) != 1 || selected[0].formatTarballName() != "pulumiverse-time-0.1.1.tgz" {
		t.Errorf("selecting time: got %+v, %v", selected, err)
	}
	if _, err := selectPins(pins, []string{"gcp"}); err == nil {
		t.Error("an unknown name was accepted")
	}
}
