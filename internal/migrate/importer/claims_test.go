package importer

import (
	"errors"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func (w *fixture) convertForStack(stack string, instances ...testkit.Instance) Item {
	w.Helper()
	return w.convertRequest(load.Request{Options: convert.Options{Stack: stack}}, testkit.EncodeState(instances...))
}

// convertConflictingItems returns two checkpoints that contain vpc-1 under different names.
func (w *fixture) convertConflictingItems() (dev, prod Item) {
	w.Helper()
	return w.convertForStack("dev", newVPC("main", "vpc-1")), w.convertForStack("prod", newVPC("shared", "vpc-1"), newVPC("own", "vpc-2"))
}

func registerBatch(selected []Item, others ...Item) func(*Importer) {
	return func(im *Importer) { im.RegisterBatch(selected, others) }
}

func TestImportRejectsResourceSharedWithinBatch(t *testing.T) {
	w := newFixture(t, fileBackend)
	dev, prod := w.convertConflictingItems()
	unrelated := w.convertForStack("test", newVPC("main", "vpc-3"))
	all := registerBatch([]Item{dev, prod, unrelated})
	w.expectRejection("aws_vpc.main is the same cloud resource as aws_vpc.shared of p/prod", dev, all)
	w.expectRejection("aws_vpc.shared is the same cloud resource as aws_vpc.main of p/dev", prod, all, enableDryRun)
	w.expectStatus(Imported, unrelated, all)

	w.expectWarning(w.expectStatus(Imported, dev, registerBatch([]Item{dev}, prod)), "Exclude the resource from that stack")
	w.expectRejection("that stack already contains", prod, registerBatch([]Item{prod}, dev), w.useSeparateHome)
	w.expectStatus(Present, dev, all)

	w.expectStatus(Imported, prod, all, allowShared)
	w.expectWarning(w.expectStatus(Present, dev, all), "both stacks contain it")
}

func TestImportRejectsPreviouslyClaimedResource(t *testing.T) {
	for name, release := range map[string]func(*fixture){
		"the resource is removed from the stack": func(w *fixture) { w.updateStack("p/dev", deleteResource("main")) },
		"the stack is removed":                   func(w *fixture) { w.putExport("p/dev", nil) },
		"the stack contains a different object": func(w *fixture) {
			w.putExport("p/dev", nil)
			w.expectStatus(Imported, w.convertInstances(newVPC("main", "vpc-5")))
		},
	} {
		t.Run("until "+name, func(t *testing.T) {
			w := newFixture(t, fileBackend)
			dev, prod := w.convertConflictingItems()
			w.expectStatus(Imported, dev)
			w.expectStatus(Merged, w.convertInstances(newVPC("later", "vpc-4")), enableMerge)
			w.expectRejection("that stack already contains", prod)
			release(w)
			testkit.ExpectEqual(t, "the warnings", w.expectStatus(Imported, prod, skipSourceCheck).Diagnostics, nil)
		})
	}
}

func TestImportDetectsClaimsAcrossOrganizations(t *testing.T) {
	w := newFixture(t, serviceBackend)
	w.expectStatus(Imported, w.convertForStack("dev", newVPC("main", "vpc-1")))
	w.expectRejection("aws_vpc.main of alice/p/dev", w.convertForStack("acme/dev", newVPC("main", "vpc-1")))
}

func TestImportFailsWhenConflictingStackIsUnreadable(t *testing.T) {
	w := newFixture(t, fileBackend)
	dev, prod := w.convertConflictingItems()
	w.beforeOperation = func(_, stack string) error {
		if stack == "p/dev" {
			return errors.New("access denied")
		}
		return nil
	}
	w.expectRejection("cannot be checked: access denied", prod, registerBatch([]Item{prod}, dev))
}
