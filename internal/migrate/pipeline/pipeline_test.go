package pipeline

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/semaphore"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/check"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/importer"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/verify"
)

// fixture is a fake Tools that records each step as "STEP NAME". It operates on a copy of the estate knots.
type fixture struct {
	t      *testing.T
	dir    string
	loader *load.Loader

	mu    sync.Mutex
	steps []string
	// failingStep is the step that fails, and interruptedStep the one during which the run is canceled.
	failingStep, interruptedStep, removedStack, backend string
	allow                                               finding.Allow
	cancel                                              func()
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Setenv("PULUMI_CONFIG_PASSPHRASE", "test")
	w := &fixture{t: t, dir: t.TempDir(), backend: "file:///one"}
	var err error
	w.loader, err = load.NewLoader()
	w.requireNoError(errors.Join(err, os.CopyFS(filepath.Join(w.dir, "knots"), os.DirFS("../../../golden/estates/knots"))))
	t.Cleanup(w.loader.Close)
	return w
}

func (w *fixture) requireNoError(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *fixture) recordStep(step, name string, code report.Code) []finding.Finding {
	w.mu.Lock()
	defer w.mu.Unlock()
	step += " " + name
	if w.steps = append(w.steps, step); step == w.interruptedStep {
		w.cancel()
	}
	if step == w.failingStep {
		return []finding.Finding{{Severity: report.SeverityError, Code: code}}
	}
	return nil
}

func (w *fixture) HasResources(_ context.Context, row *batch.StackSummary) bool {
	return row.String() != w.removedStack
}
func (w *fixture) IsMissingPlugin(context.Context, *batch.Summary, *StackPlan) bool { return false }

func (w *fixture) LocateStack(_ context.Context, s *StackPlan) error {
	s.Backend = w.backend
	return nil
}

func (w *fixture) InstallPlugin(_ context.Context, plugin report.Plugin) error {
	if w.recordStep("install plugin", plugin.Name+"@"+plugin.Version, "") != nil {
		return errors.New("no network")
	}
	return nil
}

func (w *fixture) InstallDependencies(_ context.Context, s *StackPlan) error {
	if w.recordStep("install", s.Project, "") != nil {
		return errors.New("no network")
	}
	return os.MkdirAll(filepath.Join(s.To, "node_modules"), 0o700)
}

func (w *fixture) CheckStacks(_ context.Context, _ *batch.Summary, stacks []*StackPlan, _ int) (results []check.Result, _ error) {
	for _, s := range stacks {
		findings := w.recordStep("check", s.String(), report.CodeChanged)
		results = append(results, check.Result{Passed: findings == nil, Findings: findings})
	}
	return results, nil
}

func (w *fixture) NewImportFunc(_ *batch.Summary, stacks []*StackPlan) (func(context.Context, int) importer.Result, error) {
	return func(_ context.Context, i int) (result importer.Result) {
		for _, f := range w.recordStep("import", stacks[i].String(), report.CodeImportFailed) {
			result.Diagnostics = append(result.Diagnostics, f.ToDiagnostic())
		}
		return result
	}, nil
}

func (w *fixture) VerifyStack(_ context.Context, s *StackPlan) verify.Result {
	findings := w.recordStep("verify", s.String(), report.CodeChanged)
	return verify.Result{Passed: findings == nil, Findings: findings}
}

// runMigration migrates the dev stacks.
func (w *fixture) runMigration() *Plan {
	w.t.Helper()
	ctx, cancel := context.WithCancel(w.t.Context())
	defer cancel()
	w.steps, w.cancel = nil, cancel
	run := &batch.Run{
		Loader: w.loader, Parallel: 1, Select: batch.Selection{"*/dev"}, Progress: func(int, int) {},
		Programs: filepath.Join(w.dir, "programs"), ProgramNaming: convert.NamingConvert,
	}
	run.Common.Options.Language = convert.LanguageTypeScript
	namer, err := batch.NewNamer(batch.DefaultProjectTemplate, batch.DefaultStackTemplate)
	w.requireNoError(err)
	manifest, err := run.FindRows(ctx, load.Query{Location: filepath.Join(w.dir, "knots")}, namer)
	w.requireNoError(err)
	run.OutputDirectory, err = batch.OpenOutputDirectory(filepath.Join(w.dir, "out"))
	w.requireNoError(err)
	defer run.OutputDirectory.Close()
	m := &Migration{Batch: run, Tools: w, Allow: w.allow, Parallelism: 1, MemoryBudget: 1, OnStep: func(*StackPlan, Step) {}}
	plan, err := m.PreparePlan(ctx, manifest)
	w.requireNoError(err)
	if err := m.ExecutePlan(ctx, plan); (err != nil) != slices.Contains(w.steps, w.interruptedStep) {
		w.t.Errorf("the run ended with %v", err)
	}
	w.failingStep, w.interruptedStep = "", ""
	return plan
}

// expectMigration migrates the dev stacks, and asserts the executed steps and the resulting stages.
func (w *fixture) expectMigration(steps, stages string) *Plan {
	w.t.Helper()
	plan := w.runMigration()
	var reached []string
	for _, s := range plan.Selected {
		reached = append(reached, string(s.GetStage()))
	}
	testkit.ExpectEqual(w.t, "steps", strings.ReplaceAll(strings.Join(w.steps, ", "), "/dev", ""), steps)
	testkit.ExpectEqual(w.t, "stages", strings.Join(reached, ", "), stages)
	return plan
}

func (w *fixture) replaceInFile(file, old, replacement string) {
	w.t.Helper()
	text := string(testkit.ReadFile(w.t, filepath.Join(w.dir, file)))
	if !strings.Contains(text, old) {
		w.t.Fatalf("%s does not contain %s", file, old)
	}
	w.requireNoError(os.WriteFile(filepath.Join(w.dir, file), []byte(strings.ReplaceAll(text, old, replacement)), 0o600))
}

func (w *fixture) fileContains(file, text string) bool {
	return strings.Contains(string(testkit.ReadFile(w.t, filepath.Join(w.dir, file))), text)
}

const (
	allSteps  = "install base, install user, check base, check user, import base, import user, verify base, verify user"
	userState = "knots/user/terraform.tfstate.d/dev/terraform.tfstate"
)

func TestRerunExecutesOnlyRemainingSteps(t *testing.T) {
	w := newFixture(t)
	w.interruptedStep = "install user"
	w.expectMigration("install base, install user", "ready, ready")
	w.interruptedStep = "import user/dev"
	w.expectMigration("install user, check base, check user, import base, import user", "imported, ready")
	w.interruptedStep = "verify user/dev"
	w.expectMigration("import user, verify base, verify user", "verified, imported")
	w.expectMigration("verify base, verify user", "verified, verified")

	w.backend = "file:///two"
	w.expectMigration("import base, import user, verify base, verify user", "verified, verified")
}

func TestRerunDiscardsSavedVerification(t *testing.T) {
	w := newFixture(t)
	w.expectMigration(allSteps, "verified, verified")
	w.interruptedStep = "verify base/dev"
	plan := w.expectMigration("verify base", "imported, imported")
	saved, err := ReadStatuses(plan.Summary)
	w.requireNoError(err)
	testkit.ExpectEqual(t, "a saved stage is verified", slices.ContainsFunc(saved, func(s *StackStatus) bool { return s.GetStage() == Verified }), false)
	w.failingStep = "verify user/dev"
	w.expectMigration("verify base, verify user", "verified, verify failed")
}

func TestRerunReimportsRemovedStack(t *testing.T) {
	w := newFixture(t)
	w.expectMigration(allSteps, "verified, verified")
	w.removedStack = "user/dev"
	w.expectMigration("import user, verify base, verify user", "verified, verified")

	w.removedStack = "base/dev"
	w.replaceInFile("programs/base/Pulumi.dev.yaml", "config:\n", "config:\n  postgresql:username: admin\n")
	w.expectMigration("import base, verify base, verify user", "verified, verified")
	testkit.ExpectEqual(t, "the added setting is kept", w.fileContains("programs/base/Pulumi.dev.yaml", "postgresql:username"), true)
}

func TestRerunDiscardsPreviousErrors(t *testing.T) {
	for _, step := range []string{"install user", "check user/dev", "import user/dev", "verify user/dev"} {
		w := newFixture(t)
		hasErrors := func(plan *Plan) bool { return finding.HasError(plan.Selected[1].ListFindings()) }
		w.failingStep = step
		testkit.ExpectEqual(t, step+" fails", hasErrors(w.runMigration()), true)
		w.interruptedStep = strings.Replace(step, "verify user", "verify base", 1)
		testkit.ExpectEqual(t, step+" fails before it has run again", hasErrors(w.runMigration()), false)
	}
}

func TestBlockingDiagnosticPreventsImportUntilAllowed(t *testing.T) {
	w := newFixture(t)
	w.requireNoError(os.WriteFile(filepath.Join(w.dir, "knots/user/new.tf"), []byte(`resource "random_pet" "unapplied" {}`), 0o600))
	plan := w.expectMigration("install base, install user, check base, check user, import base, verify base", "verified, check failed")
	pending := slices.DeleteFunc(plan.Selected[1].ListFindings(), func(f finding.Finding) bool { return f.Code != report.CodePendingChanges })
	testkit.ExpectEqual(t, "pending-changes findings", len(pending), 1)
	w.allow = finding.Allow{"random_pet.unapplied#pending-changes"}
	w.expectMigration("check user, import user, verify base, verify user", "verified, verified")
}

func TestStepFailureAffectsOnlyFailingStack(t *testing.T) {
	w := newFixture(t)
	w.failingStep = "install user"
	w.expectMigration("install base, install user, check base, import base, verify base", "verified, install failed")
	w.failingStep = "check user/dev"
	w.expectMigration("install user, check user, verify base", "verified, check failed")
	w.failingStep = "import user/dev"
	w.expectMigration("check user, import user, verify base", "verified, import failed")
	w.failingStep = "verify user/dev"
	w.expectMigration("import user, verify base, verify user", "verified, verify failed")
}

func TestChangedStateIsReconvertedOnlyAfterStackRemoval(t *testing.T) {
	w := newFixture(t)
	w.expectMigration(allSteps, "verified, verified")
	w.replaceInFile(userState, `"serial":`, `"serial":9`)
	before := testkit.ReadFile(t, filepath.Join(w.dir, "out/user/dev.report.json"))
	w.failingStep = "verify user/dev"
	w.expectMigration("verify base, verify user", "verified, verify failed")
	testkit.ExpectEqual(t, "report of the imported checkpoint", testkit.ReadFile(t, filepath.Join(w.dir, "out/user/dev.report.json")), before)

	w.removedStack = "user/dev"
	w.expectMigration("install user, check user, import user, verify base, verify user", "verified, verified")
}

func TestRerunOverwritesOnlyUneditedFiles(t *testing.T) {
	w := newFixture(t)
	w.failingStep = "check user/dev"
	w.expectMigration("install base, install user, check base, check user, import base, verify base", "verified, check failed")
	w.replaceInFile("programs/user/options.ts", "export const", "// mine\nexport const")
	w.replaceInFile(userState, `"seen"`, `"looked"`)
	w.replaceInFile("knots/user/main.tf", `"seen"`, `"looked"`)
	w.failingStep = "check user/dev"
	w.expectMigration("install user, check user, verify base", "verified, check failed")
	if !w.fileContains("programs/user/index.ts", "looked") || !w.fileContains("programs/user/options.ts", "// mine") {
		t.Error("the program is stale, or the edit is lost")
	}

	w.replaceInFile("programs/user/index.ts", "const stack", "// mine\nconst stack")
	w.replaceInFile(userState, `"looked"`, `"watched"`)
	w.expectMigration("verify base", "verified, not converted")
	if !w.fileContains("programs/user/index.ts", "// mine") {
		t.Error("the edit is lost")
	}
}

func TestRerunRegeneratesAndInstallsDeletedProgram(t *testing.T) {
	w := newFixture(t)
	w.expectMigration(allSteps, "verified, verified")
	w.requireNoError(os.RemoveAll(filepath.Join(w.dir, "programs/user")))
	w.expectMigration("install user, verify base, verify user", "verified, verified")
	if !w.fileContains("programs/user/index.ts", "StackReference") {
		t.Error("the program does not read its producer's outputs")
	}
}

func TestMemoryBudgetLimitsConcurrency(t *testing.T) {
	w := newFixture(t)
	plan := w.expectMigration(allSteps, "verified, verified")
	r := &executor{Migration: &Migration{Parallelism: 2, MemoryBudget: estimateMemory(plan.Selected[1])}}
	r.memory = semaphore.NewWeighted(r.MemoryBudget)
	var callCount atomic.Int32
	r.forEachStack(t.Context(), plan.Selected, func(int) {
		if callCount.Add(1); r.memory.TryAcquire(1) {
			t.Error("the callback ran without acquiring the stack's memory estimate")
		}
	})
	testkit.ExpectEqual(t, "callback count", int(callCount.Load()), len(plan.Selected))
}
