package importer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
)

const (
	fileBackend    workspace.Backend = "file:///stacks"
	serviceBackend workspace.Backend = "https://pulumi.example.test"
)

// fixture simulates one machine, with a backend and a project named p.
type fixture struct {
	*testing.T
	*memoryBackend
	passphrase    *convert.Passphrase
	home, project string
}

func newFixture(t *testing.T, url workspace.Backend) *fixture {
	t.Helper()
	t.Setenv("PULUMI_HOME", t.TempDir())
	t.Setenv("PULUMI_BACKEND_URL", string(url))
	t.Setenv("PULUMI_STACK", "")
	w := &fixture{
		T: t, memoryBackend: &memoryBackend{url: url, minorVersion: 999, stacks: map[string][]byte{}}, home: t.TempDir(), project: t.TempDir(),
		passphrase: sharedPassphrase,
	}
	w.writeFile(filepath.Join(w.project, "Pulumi.yaml"), []byte("name: p\nruntime: yaml\n"))
	return w
}

func (w *fixture) requireNoError(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *fixture) writeFile(path string, data []byte) {
	w.Helper()
	w.requireNoError(os.WriteFile(path, data, 0o600))
}

func newVPC(name, id string, dependencies ...string) testkit.Instance {
	attributes := fmt.Sprintf(`{"id": %q, "arn": "arn:aws:ec2:eu-west-1:111111111111:vpc/%[1]s", "cidr_block": "10.0.0.0/16"}`, id)
	return testkit.Instance{Address: "aws_vpc." + name, Attributes: attributes, SchemaVersion: 1, Dependencies: dependencies}
}

func newPassword(name, value string) testkit.Instance {
	attributes := fmt.Sprintf(`{"id": "none", "length": 24, "result": %q}`, value)
	return testkit.Instance{Address: "random_password." + name, Attributes: attributes, SchemaVersion: 3}
}

// convertInstances converts instances for the stack p/dev.
func (w *fixture) convertInstances(instances ...testkit.Instance) Item {
	w.Helper()
	return w.convertRequest(load.Request{}, testkit.EncodeState(instances...))
}

func (w *fixture) convertRequest(request load.Request, state []byte) Item {
	w.Helper()
	return w.convertSpec(conversion.Spec{Request: request}, state)
}

// convertSpec runs a conversion as the command does, and returns the item to import.
func (w *fixture) convertSpec(spec conversion.Spec, state []byte) Item {
	w.Helper()
	dir := w.TempDir()
	spec.Source.Location, spec.Options.Project, spec.AllowPlaintext = filepath.Join(dir, "terraform.tfstate"), "p", true
	if spec.Options.Stack == "" {
		spec.Options.Stack = "dev"
	}
	w.writeFile(spec.Source.Location, state)
	outcome := conversion.Run(w.Context(), &load.Loader{Passphrase: w.passphrase}, spec)
	outputs := conversion.OutputFiles{Checkpoint: filepath.Join(dir, "checkpoint.json"), Program: spec.ProgramDir}
	outputs.Write(w.Context(), outcome)
	converted := outcome.BuildReport()
	if converted.Outcome != report.OutcomeComplete {
		w.Fatalf("the conversion failed: %v", converted.Diagnostics)
	}
	item := Item{
		File: outputs.Checkpoint, Source: converted.Source, Fingerprint: converted.Fingerprint, To: w.project,
		Reported: batch.Name{Project: converted.Project, Stack: converted.Stack}, Org: converted.Organization, Claims: ListClaims(converted),
	}
	if spec.ProgramDir != "" {
		item.To = spec.ProgramDir
	}
	return item
}

// newImporter returns an Importer for a new run of the command.
func (w *fixture) newImporter(flags ...func(*Importer)) *Importer {
	im := &Importer{
		Backend: w.memoryBackend, Checker: source.ChangeChecker{Fetcher: new(source.Fetcher)}, Passphrase: w.passphrase,
		Home: w.home, OnPlan: func(string, string) {}, Sleep: func(time.Duration) {},
	}
	for _, set := range flags {
		set(im)
	}
	return im
}

func enableMerge(im *Importer)     { im.Merge = true }
func enableDryRun(im *Importer)    { im.DryRun = true }
func allowShared(im *Importer)     { im.AllowShared = true }
func skipSourceCheck(im *Importer) { im.SkipSourceCheck = true }

func (w *fixture) expectStatus(status Status, item Item, flags ...func(*Importer)) Result {
	w.Helper()
	result := w.newImporter(flags...).Import(w.Context(), item)
	for _, d := range result.Diagnostics {
		if report.Code(d.Code).Title() == "" || d.Address == "" {
			w.Errorf("%+v needs a known code and an address", d)
		}
	}
	if result.Status != status {
		w.Fatalf("the status is %q, expected %q: %v", result.Status, status, result.Diagnostics)
	}
	return result
}

// joinMessages returns the messages of result that have severity, one per line.
func joinMessages(result Result, severity report.Severity) string {
	var lines []string
	for _, d := range result.Diagnostics {
		if d.Severity == severity {
			lines = append(lines, d.Message)
		}
	}
	return strings.Join(lines, "\n")
}

func (w *fixture) expectFailure(expectedText string, item Item, flags ...func(*Importer)) {
	w.Helper()
	if err := joinMessages(w.expectStatus(Failed, item, flags...), report.SeverityError); !strings.Contains(err, expectedText) {
		w.Errorf("the error is %q, expected it to contain %q", err, expectedText)
	}
}

// expectRejection asserts that the import fails with expectedText, and writes to no stack.
func (w *fixture) expectRejection(expectedText string, item Item, flags ...func(*Importer)) {
	w.Helper()
	before := w.writeCount
	w.expectFailure(expectedText, item, flags...)
	if w.writeCount != before {
		w.Error("a rejected import wrote to the backend")
	}
}

func (w *fixture) expectWarning(result Result, expectedText string) {
	w.Helper()
	if warnings := joinMessages(result, report.SeverityWarning); !strings.Contains(warnings, expectedText) {
		w.Errorf("the warnings are %q, expected one to contain %q", warnings, expectedText)
	}
}

// readStack returns the checkpoint of the stack name, decrypted with its secrets manager.
func (w *fixture) readStack(name string) *checkpoint.Checkpoint {
	w.Helper()
	c, err := decryptExport(w.getExport(name))
	w.requireNoError(err)
	return c
}

func (w *fixture) findResource(stack, name string) *graph.Resource {
	w.Helper()
	for _, r := range w.readStack(stack).Resources {
		if r.Name == name {
			return r
		}
	}
	w.Fatalf("%s has no %s", stack, name)
	return nil
}

// expectResources asserts the stack's custom resources, each formatted as NAME=ID.
func (w *fixture) expectResources(stack string, expected ...string) {
	w.Helper()
	var got []string
	for _, r := range w.readStack(stack).Resources {
		if r.Kind == graph.Custom {
			got = append(got, r.Name+"="+r.ID)
		}
	}
	slices.Sort(got)
	testkit.ExpectEqual(w, "the stack's resources", got, expected)
}

// updateStack applies change to stack, as `pulumi up` would.
func (w *fixture) updateStack(stack string, change func(*checkpoint.Checkpoint)) {
	w.Helper()
	c := w.readStack(stack)
	change(c)
	s := memoryStack{memoryBackend: w.memoryBackend, stackLocation: workspace.StackLocation{Name: workspace.Name{Stack: stack}}}
	w.requireNoError(s.storeCheckpoint(w.Context(), c))
}

func deleteResource(name string) func(*checkpoint.Checkpoint) {
	return func(c *checkpoint.Checkpoint) {
		c.Resources = slices.DeleteFunc(c.Resources, func(r *graph.Resource) bool { return r.Name == name })
	}
}
