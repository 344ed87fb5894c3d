//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// cloudMigration is the applied testdata/password and a mock of Pulumi Cloud.
type cloudMigration struct {
	cloud    *harness.MockCloud
	sandbox  *harness.Sandbox
	project  *harness.Project
	state    string
	password string
}

// newCloudMigrationFactory returns a function that creates a separate mock cloud and project for each test.
func newCloudMigrationFactory(t *testing.T) func(t *testing.T, defaultOrg string) *cloudMigration {
	t.Helper()
	local := harness.NewSandbox(t)
	estate := local.ApplyEstate(t, "testdata/password")
	template := local.CopyProject(t, "testdata/password")
	template.AddProvider(t, registry+"random", randomVersion)
	return func(t *testing.T, defaultOrg string) *cloudMigration {
		m := &cloudMigration{cloud: harness.NewMockCloud(t, defaultOrg), state: estate.Dir}
		m.password = estate.GetAttribute(t, "random_password", "db", "result")
		m.project = local.CopyProject(t, template.Dir)
		m.setSandbox(harness.NewSandbox(t).WithCloud(m.cloud))
		return m
	}
}

func (m *cloudMigration) setSandbox(sandbox *harness.Sandbox) {
	m.sandbox, m.project = sandbox, sandbox.OpenProject(m.project.Dir)
}

func (m *cloudMigration) runImport(t *testing.T, c *harness.Conversion, flags ...string) harness.CommandResult {
	t.Helper()
	return m.sandbox.RunTool(t, append([]string{"import", c.Checkpoint, "--to", m.project.Dir}, flags...)...)
}

func (m *cloudMigration) expectStacks(t *testing.T, expected ...string) {
	t.Helper()
	if got := m.cloud.ListStacks(); !slices.Equal(got, expected) {
		t.Errorf("the cloud has the stacks %q, expected %q", got, expected)
	}
}

const prod = "acme/password/prod"

// expectStackKey checks that the password is encrypted with the service's key for this stack.
func (m *cloudMigration) expectStackKey(t *testing.T) *harness.PulumiStack {
	t.Helper()
	stack := &harness.PulumiStack{Name: prod, Project: m.project}
	expectServiceManager(t, stack)
	expectStoredEncrypted(t, stack, m.password)
	return stack
}

func expectServiceManager(t *testing.T, stack *harness.PulumiStack) {
	t.Helper()
	manager := harness.DecodeJSON[harness.Checkpoint](t, stack.ExportCheckpoint(t)).Deployment.SecretsProviders
	if manager == nil || manager.Type != "service" {
		t.Fatalf("the secrets manager is %v, expected the service's", manager)
	}
	key := harness.DecodeJSON[struct{ Owner, Project, Stack string }](t, string(manager.State))
	if got := key.Owner + "/" + key.Project + "/" + key.Stack; got != stack.Name {
		t.Errorf("the secrets are encrypted with the key of %s, expected %s", got, stack.Name)
	}
}

func (m *cloudMigration) expectSelectedStack(t *testing.T, expected string) {
	t.Helper()
	got := m.sandbox.RunPulumi(t, m.project.Dir, "stack", "--show-name", "--fully-qualify-stack-names").ExpectExitCode(t, 0).Stdout
	if strings.TrimSpace(got) != expected {
		t.Errorf("the selected stack is %s, expected %s", got, expected)
	}
}

func TestCloudImportResolvesOrganization(t *testing.T) {
	t.Parallel()
	migration := newCloudMigrationFactory(t)

	t.Run("selected", func(t *testing.T) {
		m := migration(t, "")
		m.project.NewStack(t, prod)
		conversion := m.sandbox.ConvertState(t, m.state, "--to", m.project.Dir, "--no-protect")
		m.runImport(t, conversion).ExpectExitCode(t, 0).ExpectOutput(t, prod+" at http://api.mock.test", prod+" imported")
		m.expectStacks(t, prod)
		m.expectSelectedStack(t, prod)
		m.expectStackKey(t)
		m.sandbox.RunTool(t, "verify", conversion.ReportFile, "--to", m.project.Dir, "--live").ExpectExitCode(t, 0)
	})

	t.Run("named, while another stack is selected", func(t *testing.T) {
		m := migration(t, "")
		m.project.NewStack(t, "trial")
		for _, name := range []string{prod, "acme/prod"} {
			m.runImport(t, m.sandbox.ConvertState(t, m.state, "--to", m.project.Dir, "--stack", name)).ExpectExitCode(t, 0).ExpectOutput(t, prod)
		}
		m.expectStacks(t, prod, "alice/password/trial")
		m.expectSelectedStack(t, "alice/password/trial")
		m.expectStackKey(t)
	})

	t.Run("in PULUMI_STACK", func(t *testing.T) {
		m := migration(t, "")
		m.project.NewStack(t, "trial")
		m.setSandbox(m.sandbox.WithEnv("PULUMI_STACK", prod))
		m.runImport(t, m.sandbox.ConvertState(t, m.state, "--to", m.project.Dir)).ExpectExitCode(t, 0)
		m.expectStackKey(t)
	})

	t.Run("default organization, self-hosted", func(t *testing.T) {
		m := migration(t, harness.CloudOrg)
		m.setSandbox(m.sandbox.WithSelfHostedCloud(m.cloud))
		conversion := m.sandbox.ConvertState(t, m.state, "--project", "password", "--stack", "prod", "--bridge", "dynamic")
		m.runImport(t, conversion).ExpectExitCode(t, 0).ExpectOutput(t, prod+" at "+m.cloud.URL)
		m.expectStackKey(t)
	})

	t.Run("ambiguous", func(t *testing.T) {
		m := migration(t, harness.CloudOrg)
		m.project.NewStack(t, "alice/trial")
		conversion := m.sandbox.ConvertState(t, m.state, "--to", m.project.Dir, "--stack", "prod")
		m.runImport(t, conversion).ExpectExitCode(t, 1).ExpectOutput(t, "alice/password/prod", prod, "--org")
		m.runImport(t, conversion, "--org", harness.CloudOrg).ExpectExitCode(t, 0)
		m.expectStacks(t, prod, "alice/password/trial")
	})
}

func TestCloudImportUsesKeyOfEmptyStack(t *testing.T) {
	t.Parallel()
	migration := newCloudMigrationFactory(t)

	for name, passphrase := range map[string]string{"with --base": "", "with --base and a passphrase": harness.Passphrase} {
		t.Run(name, func(t *testing.T) {
			m := migration(t, "")
			m.setSandbox(m.sandbox.WithEnv("PULUMI_CONFIG_PASSPHRASE", passphrase))
			base := harness.WriteTempFile(t, "base.json", m.project.NewStack(t, prod).ExportCheckpoint(t))
			m.runImport(t, m.sandbox.ConvertState(t, m.state, "--to", m.project.Dir, "--base", base)).ExpectExitCode(t, 0)
			m.expectStackKey(t).RunPulumi(t, "preview", "--expect-no-changes").ExpectExitCode(t, 0)
		})
	}

	t.Run("--show-secrets, and Pulumi's own import", func(t *testing.T) {
		m := migration(t, "")
		stack := m.project.NewStack(t, prod)
		base := harness.WriteTempFile(t, "base.json", stack.ExportCheckpoint(t))
		// The checkpoint specifies no owner, so Pulumi must bind the secrets manager to the stack.
		flags := []string{"--project", "password", "--stack", "prod", "--base", base, "--show-secrets"}
		stack.ImportCheckpoint(t, m.sandbox.ConvertState(t, m.state, flags...).Checkpoint)
		m.expectStackKey(t)
	})

	t.Run("the stack command", func(t *testing.T) {
		m := migration(t, "")
		stack, checkpoint := m.project.NewStack(t, prod), filepath.Join(t.TempDir(), "state.json")
		m.sandbox.RunTool(t, "stack", "--from", m.state, "--to", m.project.Dir, "--out", checkpoint).ExpectExitCode(t, 0)
		stack.ImportCheckpoint(t, checkpoint)
		m.expectStackKey(t)
	})

	t.Run("a batch", func(t *testing.T) {
		m := migration(t, "")
		m.setSandbox(m.sandbox.WithEnv("PULUMI_CONFIG_PASSPHRASE", harness.Passphrase))
		m.project.NewStack(t, prod)
		row := `{"project": "password", "stack": "prod", "source": "` + m.state + `", "to": "` + m.project.Dir + `"}`
		out := filepath.Join(t.TempDir(), "out")
		m.sandbox.RunTool(t, "batch", harness.WriteTempFile(t, "manifest.json", `{"version": 1, "rows": [`+row+`]}`), "--out", out).ExpectExitCode(t, 0)
		m.sandbox.RunTool(t, "import", out).ExpectExitCode(t, 0)
		m.expectStackKey(t)
	})

	t.Run("an old CLI", func(t *testing.T) {
		m := migration(t, "")
		m.setSandbox(m.sandbox.WithEnv("PATH", harness.GetLabPath(t, "conda/old-pulumi/bin")+":"+m.sandbox.Getenv("PATH")))
		for bridge, expectedOutput := range map[string]string{"dynamic": "Install 3.133.0", "static": "Install 3.217.0"} {
			conversion := m.sandbox.ConvertState(t, m.state, "--project", "password", "--stack", prod, "--bridge", bridge)
			m.sandbox.RunTool(t, "import", conversion.Checkpoint).ExpectExitCode(t, 1).ExpectOutput(t, "3.125.0 is too old", expectedOutput)
		}
		m.expectStacks(t)
	})
}

func TestCloudProgramSecretsUseServiceKey(t *testing.T) {
	t.Parallel()
	estate := harness.NewSandbox(t).ApplyEstate(t, "testdata/secret-inputs")
	for name, passphrase := range map[string]string{"no passphrase": "", "a passphrase": harness.Passphrase} {
		t.Run(name, func(t *testing.T) {
			sandbox, dir := harness.NewSandbox(t).WithCloud(harness.NewMockCloud(t, "")), t.TempDir()
			user := sandbox.WithEnv("PULUMI_CONFIG_PASSPHRASE", passphrase)
			flags := []string{"--project", "net", "--stack", "acme/dev", "--program", dir, "--bridge", "dynamic"}
			conversion := user.ConvertState(t, estate.Dir, flags...)
			user.RunTool(t, "import", conversion.Checkpoint, "--to", dir).ExpectExitCode(t, 0)

			// The remaining commands run without the passphrase.
			stack := &harness.PulumiStack{Name: "acme/net/dev", Project: sandbox.OpenProject(dir)}
			expectServiceManager(t, stack)
			stack.RunPulumi(t, "preview", "--expect-no-changes").ExpectExitCode(t, 0)
			for path, text := range harness.SnapshotFiles(t, dir) {
				if strings.Contains(text, "hidden-quote") || strings.Contains(text, "encryptionsalt") {
					t.Errorf("%s contains a plaintext secret or an encryption salt:\n%s", path, text)
				}
			}
			user.ConvertState(t, estate.Dir, flags...)
		})
	}
}
