package importer

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
)

func TestImportCreatesStackIdempotently(t *testing.T) {
	w := newFixture(t, fileBackend)
	item := w.convertInstances(newVPC("main", "vpc-1"), newPassword("db", "first-secret"))
	var announced string
	w.expectStatus(Ready, item, enableDryRun, func(im *Importer) {
		im.OnPlan = func(stackLocation, action string) { announced = stackLocation + ": " + action }
	})
	testkit.ExpectEqual(t, "the announcement", announced, "p/dev at file:///stacks: create the stack, and import")
	if kept, _ := os.ReadDir(w.home); w.writeCount > 0 || len(kept) > 0 {
		t.Error("a dry run wrote to the backend or the home directory")
	}
	w.expectStatus(Imported, item)
	w.expectResources("p/dev", "db=none", "main=vpc-1")
	before := w.writeCount
	w.expectStatus(Present, item)
	testkit.ExpectEqual(t, "the writes after a second run", w.writeCount, before)
}

func TestImportWithoutProjectSavesStackFile(t *testing.T) {
	w := newFixture(t, fileBackend)
	item := w.convertInstances(newVPC("main", "vpc-1"))
	item.To = ""
	saved := w.expectStatus(Imported, item).Saved
	if len(saved) != 1 || !bytes.Contains(testkit.ReadFile(t, saved[0]), []byte(getStackKey().Salt)) {
		t.Errorf("saved %q, expected the file with the stack's salt", saved)
	}
}

func TestMergePreservesExistingResources(t *testing.T) {
	w := newFixture(t, fileBackend)
	w.expectStatus(Imported, w.convertInstances(newVPC("first", "vpc-1"), newPassword("db", "first-secret")))
	before, second := w.getExport("p/dev"), w.convertInstances(newVPC("second", "vpc-2"))
	w.expectRejection("Pass --merge", second)
	saved := w.expectStatus(Merged, second, enableMerge).Saved
	w.expectResources("p/dev", "db=none", "first=vpc-1", "second=vpc-2")
	if !bytes.Contains(w.findResource("p/dev", "db").Outputs, []byte("first-secret")) {
		t.Error("the stack's own secret is lost")
	}
	if len(saved) != 1 || !bytes.Equal(testkit.ReadFile(t, saved[0]), before) {
		t.Errorf("saved %q, expected the earlier export", saved)
	}
}

func TestMergeRejectsConflicts(t *testing.T) {
	otherRegionVPC := newVPC("far", "vpc-9")
	otherRegionVPC.Attributes = strings.ReplaceAll(otherRegionVPC.Attributes, "eu-west-1", "us-east-1")
	for name, c := range map[string]struct {
		added        testkit.Instance
		expectedText string
	}{
		"another object under a URN":   {newVPC("main", "vpc-2"), "already contains a different object"},
		"another password under a URN": {newPassword("db", "second-secret"), "already contains a different object"},
		"an object under another URN":  {newVPC("renamed", "vpc-1"), "already contains this object"},
		"a provider of another region": {otherRegionVPC, "has a different value of region"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t, fileBackend)
			w.expectStatus(Imported, w.convertInstances(newVPC("main", "vpc-1"), newPassword("db", "first-secret")))
			w.expectRejection(c.expectedText, w.convertInstances(c.added), enableMerge)
		})
	}
}

func TestImportRejectsInvalidInput(t *testing.T) {
	rewrite := func(w *fixture, path, old, replacement string) {
		w.writeFile(path, bytes.Replace(testkit.ReadFile(w, path), []byte(old), []byte(replacement), 1))
	}
	for name, c := range map[string]struct {
		injectFault  func(*fixture, *Item)
		expectedText string
		// skippable errors are suppressed by --skip-source-check.
		skippable bool
	}{
		"not the batch's file":        {injectFault: func(_ *fixture, i *Item) { i.SHA256 = "00" }, expectedText: "not the file that the summary lists"},
		"another stack's report":      {injectFault: func(_ *fixture, i *Item) { i.Reported.Stack = "prod" }, expectedText: "its report is for p/prod"},
		"another conversion's report": {func(_ *fixture, i *Item) { i.Fingerprint = "1-0" }, "not the checkpoint that its report describes", true},
		"a changed state":             {func(w *fixture, i *Item) { rewrite(w, i.Source.Location, `"serial":1`, `"serial":2`) }, "has changed from serial", true},
		"a state of another lineage": {
			func(w *fixture, i *Item) { rewrite(w, i.Source.Location, `"test"`, `"other"`) }, "another lineage", true,
		},
		"no resources": {
			injectFault: func(w *fixture, i *Item) { w.writeFile(i.File, []byte(`{"version": 3, "deployment": {}}`)) }, expectedText: "the checkpoint has no resources",
		},
		"a stack's name that is a flag": {
			injectFault: func(w *fixture, i *Item) {
				w.writeFile(i.File, bytes.ReplaceAll(testkit.ReadFile(w, i.File), []byte("urn:pulumi:dev:"), []byte("urn:pulumi:-dev:")))
			},
			expectedText: "not a valid name",
		},
		"another project's directory": {
			injectFault: func(w *fixture, i *Item) { rewrite(w, filepath.Join(i.To, "Pulumi.yaml"), "name: p", "name: q") }, expectedText: "contains the project q",
		},
		"an update in progress": {
			injectFault: func(w *fixture, _ *Item) {
				w.putExport("p/dev", []byte(`{"version": 3, "deployment": {"pending_operations": [{"type": "creating"}]}}`))
			},
			expectedText: "pending operations",
		},
		"a backend that fails": {
			injectFault: func(w *fixture, _ *Item) {
				w.beforeOperation = func(string, string) error { return errors.New("access denied") }
			}, expectedText: "access denied",
		},
		"a stack without a secrets manager": {
			injectFault: func(w *fixture, _ *Item) { w.putExport("p/dev", []byte(`{"version": 3, "deployment": {}}`)) }, expectedText: "no secrets manager",
		},
		"no passphrase":      {injectFault: func(w *fixture, _ *Item) { w.passphrase = nil }, expectedText: "Set PULUMI_CONFIG_PASSPHRASE"},
		"another passphrase": {injectFault: func(w *fixture, _ *Item) { w.passphrase = convert.NewPassphrase("x") }, expectedText: "a different passphrase"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t, fileBackend)
			item := w.convertInstances(newVPC("main", "vpc-1"), newPassword("db", "first-secret"))
			c.injectFault(w, &item)
			w.expectRejection(c.expectedText, item)
			if c.skippable {
				w.expectStatus(Imported, item, skipSourceCheck)
			}
		})
	}
}

func TestMergeRejectsCorruptStack(t *testing.T) {
	w := newFixture(t, fileBackend)
	w.expectStatus(Imported, w.convertInstances(newVPC("first", "vpc-1")))
	w.updateStack("p/dev", func(c *checkpoint.Checkpoint) { c.Resources = append(c.Resources, c.Resources[len(c.Resources)-1]) })
	w.expectRejection("integrity check", w.convertInstances(newVPC("second", "vpc-2")), enableMerge)
}

func TestMergeFailsWhenBackupCannotBeSaved(t *testing.T) {
	w := newFixture(t, fileBackend)
	w.expectStatus(Imported, w.convertInstances(newVPC("first", "vpc-1")))
	item := w.convertInstances(newVPC("second", "vpc-2"))
	w.expectRejection("its export cannot be saved", item, enableMerge, func(im *Importer) {
		im.OnPlan = func(string, string) { w.requireNoError(os.RemoveAll(filepath.Dir(item.File))) }
	})
}

func TestSourceChangeAfterImportOnlyWarns(t *testing.T) {
	w := newFixture(t, fileBackend)
	item := w.convertInstances(newVPC("main", "vpc-1"))
	w.expectStatus(Imported, item)
	item.Source.Serial++
	w.expectWarning(w.expectStatus(Present, item), "has changed")
}

func TestImportRequiresMinimumCLIVersion(t *testing.T) {
	tainted := newVPC("main", "vpc-1")
	tainted.Tainted = true
	data := testkit.Instance{Address: "terraform_data.x", Provider: `provider["terraform.io/builtin/terraform"]`}
	for _, c := range []struct {
		purpose  string
		minor    uint64
		bridge   convert.Bridge
		instance testkit.Instance
	}{
		{"the dynamic bridge", 133, convert.BridgeDynamic, newVPC("main", "vpc-1")},
		{"tainted resources", 192, convert.BridgeStatic, tainted},
		{"terraform_data", 208, convert.BridgeStatic, data},
		{"importing secrets into Pulumi Cloud", 217, convert.BridgeStatic, newPassword("db", "first-secret")},
	} {
		t.Run(c.purpose, func(t *testing.T) {
			w := newFixture(t, serviceBackend)
			item := w.convertRequest(load.Request{Options: convert.Options{Bridge: c.bridge}}, testkit.EncodeState(c.instance))
			w.minorVersion = c.minor - 1
			w.expectRejection("too old for "+c.purpose, item)
			w.putExport("alice/p/dev", []byte(`{"version": 3, "deployment": {}}`))
			w.expectRejection("too old for "+c.purpose, item)
			w.minorVersion = c.minor
			w.expectStatus(Imported, item)
		})
	}
	t.Run("nothing new is needed", func(t *testing.T) {
		w := newFixture(t, fileBackend)
		w.minorVersion = 100
		w.expectStatus(Imported, w.convertInstances(newVPC("main", "vpc-1"), newPassword("db", "first-secret")))
	})
}
