package importer

import (
	"bytes"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

// prepareSecondWave imports a first wave, and converts a second with the stack's export as its base.
func (w *fixture) prepareSecondWave(stack string) Item {
	w.Helper()
	state := testkit.EncodeState(
		newVPC("kept", "vpc-1", "aws_vpc.late"), newVPC("gone", "vpc-2"), newPassword("db", "first-secret"),
		newVPC("late", "vpc-3"), newVPC("next", "vpc-4", "aws_vpc.kept", "aws_vpc.gone"), newPassword("cache", "second-secret"),
	)
	wave := []string{"aws_vpc.late", "aws_vpc.next", "random_password.cache"}
	w.expectStatus(Imported, w.convertRequest(load.Request{Options: convert.Options{Exclude: wave}}, state))
	w.updateStack(stack, func(c *checkpoint.Checkpoint) { c.Resources[0].Outputs = secretjson.Text(`{"old":1}`) })
	return w.convertRequest(load.Request{Options: convert.Options{Include: wave, Base: w.getExport(stack)}}, state)
}

func (w *fixture) listDependencies(stack, name string) (names []string) {
	w.Helper()
	for _, r := range w.findResource(stack, name).Dependencies {
		names = append(names, r.Name)
	}
	return names
}

func TestImportWithStaleBasePreservesStackChanges(t *testing.T) {
	for stack, backend := range map[string]workspace.Backend{"p/dev": fileBackend, "alice/p/dev": serviceBackend} {
		t.Run(string(backend), func(t *testing.T) {
			w := newFixture(t, backend)
			item := w.prepareSecondWave(stack)
			w.updateStack(stack, deleteResource("gone"))
			w.updateStack(stack, func(c *checkpoint.Checkpoint) {
				for _, r := range c.Resources {
					switch {
					case r.Kind == graph.Stack:
						r.Outputs = nil
					case r.Name == "kept":
						r.ID = "vpc-replaced"
					case r.Name == "db":
						r.Outputs = bytes.ReplaceAll(r.Outputs, []byte("first-secret"), []byte("newer-secret"))
					}
				}
			})
			w.expectStatus(Merged, w.convertInstances(newVPC("since", "vpc-5")), enableMerge)

			w.expectWarning(w.expectStatus(Merged, item), "no longer has 1 of the resources of --base")
			w.expectResources(stack, "cache=none", "db=none", "kept=vpc-replaced", "late=vpc-3", "next=vpc-4", "since=vpc-5")
			if !bytes.Contains(w.findResource(stack, "db").Outputs, []byte("newer-secret")) {
				t.Error("the base's password replaced the stack's")
			}
			if w.readStack(stack).Resources[0].Outputs.Parse().GetMember("old") != nil {
				t.Error("the import restored a deleted output")
			}
			testkit.ExpectEqual(t, "dependencies of next", w.listDependencies(stack, "next"), []string{"kept"})
			testkit.ExpectEqual(t, "dependencies of kept", w.listDependencies(stack, "kept"), []string{"late"})
			w.expectStatus(Present, item)
		})
	}
}

func TestImportWarnsWhenBaseStackIsDeleted(t *testing.T) {
	w := newFixture(t, serviceBackend)
	item := w.prepareSecondWave("alice/p/dev")
	w.putExport("alice/p/dev", nil)
	w.expectWarning(w.expectStatus(Imported, item), "no longer has 3")
	w.expectResources("alice/p/dev", "cache=none", "late=vpc-3", "next=vpc-4")
}

func TestImportWithUnrelatedBaseRequiresMerge(t *testing.T) {
	w := newFixture(t, fileBackend)
	item := w.prepareSecondWave("p/dev")
	w.putExport("p/dev", nil)
	w.expectStatus(Imported, w.convertInstances(newVPC("kept", "vpc-9")))
	w.expectRejection("Pass --merge", item)
}

func TestImportRejectsDeletedParent(t *testing.T) {
	w := newFixture(t, fileBackend)
	state := testkit.EncodeState(newVPC("parent", "vpc-1"), newVPC("child", "vpc-2"))
	names := []byte(`{"version": 1, "resources": {"aws_vpc.child": {"parent": "aws_vpc.parent"}}}`)
	w.expectStatus(Imported, w.convertRequest(load.Request{Options: convert.Options{Include: []string{"aws_vpc.parent"}}}, state))
	path := w.project + "/names.json"
	w.writeFile(path, names)
	item := w.convertRequest(load.Request{NameMap: path, Options: convert.Options{Include: []string{"aws_vpc.child"}, Base: w.getExport("p/dev")}}, state)
	before := w.getExport("p/dev")
	w.updateStack("p/dev", deleteResource("parent"))
	w.expectRejection("the parent of", item, enableMerge)
	w.putExport("p/dev", before)
	w.expectStatus(Merged, item)
	testkit.ExpectEqual(t, "the parent", w.findResource("p/dev", "child").Parent.Name, "parent")
}
