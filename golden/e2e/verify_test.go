//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// depotMigration is testdata/cutover, applied, with a generated program and an imported stack.
type depotMigration struct {
	sandbox    *harness.Sandbox
	cloud      string
	estate     *harness.Estate
	stack      *harness.PulumiStack
	conversion *harness.Conversion
}

func applyDepot(t *testing.T) *depotMigration {
	t.Helper()
	m := &depotMigration{sandbox: harness.NewSandbox(t), cloud: t.TempDir()}
	m.estate = m.sandbox.InitEstate(t, "testdata/cutover")
	harness.WriteFile(t, filepath.Join(m.estate.Dir, "terraform.tfvars"), fmt.Sprintf("folder = %q\n", m.cloud))
	m.estate.RunTofu(t, "apply", "-auto-approve").ExpectExitCode(t, 0)
	return m
}

func (m *depotMigration) generateAndImportProgram(t *testing.T) *depotMigration {
	t.Helper()
	m.stack, m.conversion = m.sandbox.GenerateProgram(t, m.estate.Dir, "store", "--plugin", "depot@"+harness.DepotVersion)
	m.stack.ImportConversion(t, m.conversion)
	return m
}

func (m *depotMigration) runVerify(t *testing.T, flags ...string) harness.CheckResult {
	t.Helper()
	return runRecordedVerify(t, m.stack, append(flags, m.conversion.ReportFile)...)
}

// getDeclaration returns the lines of the generated program that declare an instance.
func (m *depotMigration) getDeclaration(t *testing.T, address string) string {
	t.Helper()
	comment := "  # " + address + "\n"
	_, rest, _ := strings.Cut(harness.ReadFile(t, m.stack.Project.GetFilePath()), comment)
	rest, _, _ = strings.Cut(rest, "  # ")
	rest, _, _ = strings.Cut(rest, "outputs:")
	return comment + rest
}

// editProgram replaces text in an instance's declaration, or anywhere in the program if address is empty.
func (m *depotMigration) editProgram(t *testing.T, address, old, replacement string) {
	t.Helper()
	if address != "" {
		declaration := m.getDeclaration(t, address)
		if !strings.Contains(declaration, old) {
			t.Fatalf("the declaration does not contain %q:\n%s", old, declaration)
		}
		old, replacement = declaration, strings.Replace(declaration, old, replacement, 1)
	}
	harness.ReplaceInFile(t, m.stack.Project.GetFilePath(), old, replacement)
}

const (
	toolsCrate = "depot_crate.tools"
	spareCrate = "depot_crate.spare"
)

func TestVerifyReportsEachFault(t *testing.T) {
	t.Parallel()
	m := applyDepot(t).generateAndImportProgram(t)
	m.runVerify(t).ExpectFindings(t)

	type edit struct{ address, old, replacement string }
	for _, c := range []struct {
		name     string
		edits    []edit
		expected []string
	}{
		{"misnamed", []edit{{spareCrate, "  spare:", "  extra:"}}, []string{"error misnamed " + spareCrate}},
		{"provider mismatch", []edit{{"", m.cloud, t.TempDir()}},
			[]string{"error provider-mismatch depot.annex", "error provider-mismatch " + spareCrate}},
		{"missing ignoreChanges", []edit{{toolsCrate, "sealed: false", "sealed: true"}, {toolsCrate, "      ignoreChanges:\n        - sealed\n", ""}},
			[]string{"error missing-ignore-changes " + toolsCrate + " sealed"}},
		{"creation-only field", []edit{{spareCrate, "sizeGb: 1", "sizeGb: 1\n      seed: late"}}, []string{"error creation-only " + spareCrate + " seed"}},
		{"dropped protection", []edit{{spareCrate, "protect: true", "protect: false"}}, []string{"error protection-dropped " + spareCrate}},
		{"rebound provider", []edit{{spareCrate, "      provider: ${annex}\n", ""}}, []string{"error provider-rebound " + spareCrate}},
		{"missing output", []edit{{"", "  crate: ", "  box: "}}, []string{"error missing-output output.crate"}},
		{"changed output", []edit{{"", "  crate: ${tools.id}", "  crate: other"}}, []string{"warning changed-output output.crate"}},
		{"replacement order", []edit{{spareCrate, "      deleteBeforeReplace: true\n", ""}}, []string{"warning replacement-order " + spareCrate}},
		{"ignoreChanges without a refresh", []edit{{"", "options:\n  refresh: always\n", ""}}, []string{"warning ignore-without-refresh " + toolsCrate}},
	} {
		t.Run(c.name, func(t *testing.T) {
			harness.RestoreOnCleanup(t, m.stack.Project.GetFilePath())
			for _, e := range c.edits {
				m.editProgram(t, e.address, e.old, e.replacement)
			}
			checkResult := m.runVerify(t)
			checkResult.ExpectFindings(t, c.expected...)
			if c.name == "dropped protection" {
				checkResult.Run.ExpectOutput(t, "options: protect: true")
			}
		})
	}

	t.Run("provider mismatch in the stack's configuration", func(t *testing.T) {
		harness.RestoreOnCleanup(t, m.stack.GetSettingsPath())
		m.stack.RunPulumi(t, "config", "set", "depot:folder", t.TempDir()).ExpectExitCode(t, 0)
		m.runVerify(t).ExpectFindings(t, "error provider-mismatch "+toolsCrate, "error provider-rebound depot folder")
	})

	t.Run("a changed input and a new resource", func(t *testing.T) {
		harness.RestoreOnCleanup(t, m.stack.Project.GetFilePath())
		m.editProgram(t, spareCrate, "sizeGb: 1", "sizeGb: 1\n      sealed: false")
		m.editProgram(t, "", "outputs:", "  added:\n    type: depot:storage:Crate\n    properties: {sizeGb: 2}\noutputs:")
		m.runVerify(t).ExpectFindings(t, "error changed "+spareCrate+" sealed", "error created urn:pulumi:dev::store::depot:storage/crate:Crate::added")
	})

	t.Run("in neither the stack nor the program", func(t *testing.T) {
		harness.RestoreOnCleanup(t, m.stack.Project.GetFilePath())
		m.editProgram(t, "", m.getDeclaration(t, spareCrate), "")
		m.stack.RunPulumi(t, "state", "delete", "urn:pulumi:dev::store::depot:storage/crate:Crate::spare", "--force", "--yes").ExpectExitCode(t, 0)
		defer m.stack.ImportCheckpoint(t, m.conversion.Checkpoint)
		m.runVerify(t).ExpectFindings(t, "error not-imported "+spareCrate)
	})

	t.Run("read instead of declared", func(t *testing.T) {
		harness.RestoreOnCleanup(t, m.stack.Project.GetFilePath())
		m.editProgram(t, "", m.getDeclaration(t, spareCrate), "  spare:\n    type: depot:storage:Crate\n    get: {id: spare-parts}\n    options: {provider: '${annex}'}\n")
		m.runVerify(t).ExpectFindings(t, "error read-only "+spareCrate)
	})

	t.Run("a setting that only the stack has", func(t *testing.T) {
		m.stack.ImportCheckpoint(t, editCheckpoint(t, m.conversion.Checkpoint, func(r apitype.ResourceV3) {
			if strings.HasPrefix(r.URN.Name(), "default") {
				delete(r.Inputs, "folder")
			}
		}))
		defer m.stack.ImportCheckpoint(t, m.conversion.Checkpoint)
		m.runVerify(t).ExpectFindings(t, "warning provider-setting-added depot folder")
	})

	t.Run("sensitive output in plaintext", func(t *testing.T) {
		m.stack.ImportCheckpoint(t, editCheckpoint(t, m.conversion.Checkpoint, func(r apitype.ResourceV3) {
			if r.Type == resource.RootStackType {
				r.Outputs["crate"] = map[string]any{sig.Key: sig.Secret, "plaintext": `"hand-tools"`}
			}
		}))
		defer m.stack.ImportCheckpoint(t, m.conversion.Checkpoint)
		m.runVerify(t).ExpectFindings(t, "error exposed-output output.crate")
	})

	t.Run("auto-generated name", func(t *testing.T) {
		harness.RestoreOnCleanup(t, m.stack.Project.GetFilePath())
		m.editProgram(t, spareCrate, "      name: spare-parts\n", "")
		// The bridge reuses a name from the stored inputs, so remove it from the checkpoint too.
		m.stack.ImportCheckpoint(t, editCheckpoint(t, m.conversion.Checkpoint, func(r apitype.ResourceV3) {
			if r.ID == "spare-parts" {
				delete(r.Inputs, "name")
			}
		}))
		defer m.stack.ImportCheckpoint(t, m.conversion.Checkpoint)
		m.runVerify(t).ExpectFindings(t, "error auto-name "+spareCrate+" crate_name")
	})

	t.Run("dropped retention", func(t *testing.T) {
		harness.RestoreOnCleanup(t, m.conversion.ReportFile)
		harness.ReplaceInFile(t, m.conversion.ReportFile, `"address": "`+spareCrate+`",`, `"address": "`+spareCrate+`", "retainOnDelete": true,`)
		m.runVerify(t).ExpectFindings(t, "error retention-dropped "+spareCrate)
		harness.RestoreOnCleanup(t, m.stack.Project.GetFilePath())
		m.editProgram(t, spareCrate, "protect: true", "protect: true\n      retainOnDelete: true")
		m.runVerify(t).ExpectFindings(t)
	})

	t.Run("flags that match nothing", func(t *testing.T) {
		for flag, value := range map[string]string{"--allow": "depot_crate.spar", "--select": "shop"} {
			m.stack.RunTool(t, "verify", m.conversion.ReportFile, flag, value).ExpectExitCode(t, 1).ExpectOutput(t, flag, "matches no")
		}
		m.stack.RunRecorded(t, "verify", m.conversion.ReportFile, "--allow", "urn:pulumi:dev::store::a:b:C::d").ExpectExitCode(t, 1).ExpectOutput(t, "matches no resource")
	})

	t.Run("broken program", func(t *testing.T) {
		harness.RestoreOnCleanup(t, m.stack.Project.GetFilePath())
		m.editProgram(t, spareCrate, "${annex}", "${nowhere}")
		checkResult := m.runVerify(t, "--live")
		checkResult.ExpectFindings(t, "error preview-failed")
		checkResult.Run.ExpectOutput(t, `"nowhere" not found`)
	})

	t.Run("empty stack", func(t *testing.T) {
		backend := "file://" + t.TempDir()
		m.runVerify(t, "--backend", backend).ExpectFindings(t, "error not-imported")
		m.sandbox.WithEnv("PULUMI_BACKEND_URL", backend).OpenProject(m.stack.Project.Dir).NewStack(t, m.stack.Name)
		checkResult := m.runVerify(t, "--backend", backend, "--live")
		checkResult.ExpectFindings(t, "error not-imported "+toolsCrate, "error not-imported "+spareCrate, "error not-imported depot.annex")
		if live := checkResult.Stacks[0].Live; live != 0 {
			t.Errorf("%d resources count as live, though none was read", live)
		}
	})

	t.Run("deletion", func(t *testing.T) {
		harness.RestoreOnCleanup(t, m.stack.Project.GetFilePath())
		m.editProgram(t, "", m.getDeclaration(t, spareCrate), "")
		m.runVerify(t).ExpectFindings(t, "error deleted "+spareCrate)
		m.runVerify(t, "--allow", spareCrate).ExpectFindings(t, "allowed deleted "+spareCrate, "warning still-protected "+spareCrate)
	})

	t.Run("deleted outside Pulumi", func(t *testing.T) {
		object := filepath.Join(m.cloud, "spare-parts.json")
		harness.RestoreOnCleanup(t, object)
		harness.RemoveFile(t, object)
		before := harness.SnapshotFiles(t, m.sandbox.GetBackendDir(), m.stack.Project.Dir)
		m.runVerify(t).ExpectFindings(t)
		m.runVerify(t, "--live").ExpectFindings(t, "error not-live "+spareCrate)
		if diff := cmp.Diff(before, harness.SnapshotFiles(t, m.sandbox.GetBackendDir(), m.stack.Project.Dir)); diff != "" {
			t.Errorf("verify changed the backend or the project:\n%s", diff)
		}
	})

	t.Run("source state changed", func(t *testing.T) {
		m.estate.RunTofu(t, "taint", spareCrate).ExpectExitCode(t, 0)
		m.runVerify(t).ExpectFindings(t, "error source-moved")
	})
}

func TestVerifyReportsUnconvertedResource(t *testing.T) {
	t.Parallel()
	m := applyDepot(t)
	const unmappedAddress = "acme_thing.lost"
	harness.ReplaceInFile(t, m.estate.GetStatePath(), `"resources":[`,
		`"resources":[{"mode":"managed","type":"acme_thing","name":"lost","provider":"provider.acme","instances":[{"attributes":{"id":"1"}}]},`)
	project := m.sandbox.OpenProject(t.TempDir())
	m.stack = &harness.PulumiStack{Name: "dev", Project: project}
	m.conversion = &harness.Conversion{Checkpoint: filepath.Join(project.Dir, "checkpoint.json"), ReportFile: filepath.Join(project.Dir, "report.json")}
	m.sandbox.RunTool(t, "convert", m.estate.Dir, "--project", "store", "--stack", "dev", "--plugin", "depot@"+harness.DepotVersion, "--partial",
		"--program", project.Dir, "--out", m.conversion.Checkpoint, "--report", m.conversion.ReportFile).ExpectExitCode(t, 3)
	m.stack.ImportConversion(t, m.conversion)
	m.runVerify(t).ExpectFindings(t, "error not-converted "+unmappedAddress)
	m.runVerify(t, "--allow", unmappedAddress).ExpectFindings(t, "allowed not-converted "+unmappedAddress)
}

func TestVerifyReportsDeposedObject(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	const server = "random_pet.server"
	stack, conversion := generateAndImportProgram(t, sandbox, sandbox.InitEstate(t, "../estates/lifecycle").Dir, "life", "--include", server)
	checkResult := func(flags ...string) harness.CheckResult {
		return runRecordedVerify(t, stack, append(flags, conversion.ReportFile)...).ExcludeCode("stays-with-terraform")
	}
	checkResult().ExpectFindings(t, "error tainted "+server, "error deposed "+server)
	checkResult("--allow", server+"#deposed").ExpectFindings(t, "error tainted "+server, "allowed deposed "+server)
}

func TestVerifyWarnsOfReportWithoutDigests(t *testing.T) {
	t.Parallel()
	m := applyDepot(t).generateAndImportProgram(t)
	digests := regexp.MustCompile(`"digests": \{[^}]*\},`)
	harness.WriteFile(t, m.conversion.ReportFile, digests.ReplaceAllString(harness.ReadFile(t, m.conversion.ReportFile), ""))
	m.runVerify(t).ExpectFindings(t, "warning objects-unchecked")
}

func TestVerifyReportsTaintedObject(t *testing.T) {
	t.Parallel()
	m := applyDepot(t)
	m.estate.RunTofu(t, "taint", spareCrate).ExpectExitCode(t, 0)
	m.generateAndImportProgram(t)
	m.runVerify(t).ExpectFindings(t, "error tainted "+spareCrate)
	m.runVerify(t, "--allow", toolsCrate).ExpectFindings(t, "error tainted "+spareCrate)
	m.runVerify(t, "--allow", spareCrate).ExpectFindings(t, "allowed tainted "+spareCrate)
}
