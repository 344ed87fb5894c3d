package importer

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"
)

// useSeparateHome simulates an import on another machine, which shares no lock with this one.
func (w *fixture) useSeparateHome(im *Importer) { im.Home = w.TempDir() }

func TestMergePreservesConcurrentChange(t *testing.T) {
	w := newFixture(t, fileBackend)
	w.expectStatus(Imported, w.convertInstances(newVPC("first", "vpc-1")))
	other := w.convertInstances(newVPC("other", "vpc-3"))
	w.expectStatus(Merged, w.convertInstances(newVPC("second", "vpc-2")), enableMerge, func(im *Importer) {
		im.OnPlan = func(string, string) { w.expectStatus(Merged, other, enableMerge, w.useSeparateHome) }
	})
	w.expectResources("p/dev", "first=vpc-1", "other=vpc-3", "second=vpc-2")
}

func TestOverwrittenMergeFails(t *testing.T) {
	for name, c := range map[string]struct{ own, otherResource func(*fixture) Item }{
		"by other resources": {
			func(w *fixture) Item { return w.convertInstances(newVPC("a", "vpc-2")) }, func(w *fixture) Item { return w.convertInstances(newVPC("b", "vpc-3")) },
		},
		"by another object": {
			func(w *fixture) Item { return w.convertInstances(newVPC("a", "vpc-2")) }, func(w *fixture) Item { return w.convertInstances(newVPC("a", "vpc-3")) },
		},
		"by another password": {
			func(w *fixture) Item { return w.convertInstances(newPassword("db", "one-secret")) },
			func(w *fixture) Item { return w.convertInstances(newPassword("db", "two-secret")) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t, fileBackend)
			w.expectStatus(Imported, w.convertInstances(newVPC("first", "vpc-1")))
			before := w.getExport("p/dev")
			w.expectStatus(Merged, c.otherResource(w), enableMerge)
			otherResource := w.getExport("p/dev")
			w.putExport("p/dev", before)
			// The concurrent merge exported the stack before this one wrote, and writes during the read-back delay.
			w.expectFailure("another process wrote to the stack", c.own(w), enableMerge, func(im *Importer) {
				im.Sleep = func(time.Duration) { w.putExport("p/dev", otherResource) }
			})
		})
	}
}

func TestImportFailsWhenReadBackFails(t *testing.T) {
	w := newFixture(t, fileBackend)
	written := false
	w.beforeOperation = func(operation, _ string) error {
		if written {
			return errors.New("connection reset")
		}
		written = operation == "import"
		return nil
	}
	w.expectFailure("cannot be read back", w.convertInstances(newVPC("main", "vpc-1")))
}

func TestLockSerializesImportsOnOneMachine(t *testing.T) {
	w := newFixture(t, fileBackend)
	w.expectStatus(Imported, w.convertInstances(newVPC("first", "vpc-1")))
	other := w.convertInstances(newVPC("other", "vpc-3"))
	w.expectStatus(Merged, w.convertInstances(newVPC("second", "vpc-2")), enableMerge, func(im *Importer) {
		im.Sleep = func(time.Duration) {
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			defer cancel()
			if err := w.newImporter(enableMerge).Import(ctx, other).Diagnostics.FirstError(); err == nil || !strings.Contains(err.Message, "cannot be locked") {
				t.Errorf("a second import did not wait for the first: %v", err)
			}
		}
	})
	w.expectStatus(Merged, other, enableMerge)
	w.expectResources("p/dev", "first=vpc-1", "other=vpc-3", "second=vpc-2")
}
